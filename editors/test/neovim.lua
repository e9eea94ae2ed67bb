-- Drives the server from Neovim, set up by the very lines that the manual gives.
-- Run from the repository's root, with `viua` on the PATH: nvim --clean --headless -l editors/test/neovim.lua

local manual = table.concat(vim.fn.readfile("docs/editors.md"), "\n")
assert(loadstring(manual:match("```lua\n(.-)```")))()

local folder = vim.fn.tempname()

local function open(name, lines)
  local path = folder .. "/" .. name
  vim.fn.mkdir(vim.fs.dirname(path), "p")
  vim.fn.writefile(lines, path)
  vim.cmd.edit(path)
end

local function await(what, condition)
  assert(vim.wait(30000, condition, 10), "gave up waiting for " .. what)
end

local function has_text(text)
  return function()
    return table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, true), "\n"):find(text, 1, true) ~= nil
  end
end

local program = {
  ".function: main/0",
  "allocate_registers %2 local",
  "    .name: 1 greeting",
  '    print (text %greeting local "😀") local ',
  '    iinc (text %greeting local "é") local',
  "    izero %0 local",
  "    return",
  ".end",
}

for name, case in pairs({
  ["empty.viua"] = { {}, true },
  ["by_content.asm"] = { program, true },
  ["x86.asm"] = { { "mov eax, 1" }, false },
}) do
  open(name, case[1])
  assert((vim.bo.filetype == "viua") == case[2], name .. " is " .. vim.bo.filetype)
end
open("project/viua.toml", {})
open("project/new.asm", {})
assert(vim.bo.filetype == "viua", "a file under a viua.toml is " .. vim.bo.filetype)

open("project/main.viua", program)
local function errors()
  return vim.diagnostic.get(0, { severity = vim.diagnostic.severity.ERROR })
end
await("a finding", function()
  return #errors() > 0
end)
assert(errors()[1].code == "type-mismatch" and errors()[1].lnum == 4, vim.inspect(errors()))

vim.api.nvim_buf_set_text(0, 4, 4, 4, 8, { "print" })
await("an unsaved edit to clear it", function()
  return #vim.diagnostic.get(0) == 0
end)

local client = vim.lsp.get_clients({ bufnr = 0 })[1]
vim.api.nvim_win_set_cursor(0, { 4, 18 })
local position = vim.lsp.util.make_position_params(0, client.offset_encoding)
local hover = client:request_sync("textDocument/hover", position, 30000).result.contents.value
assert(hover:find("%greeting local: text", 1, true), hover)

vim.lsp.inlay_hint.enable()
await("inlay hints", function()
  return #vim.lsp.inlay_hint.get({ bufnr = 0 }) > 0
end)
await("semantic tokens", function()
  local token = (vim.lsp.semantic_tokens.get_at_pos(0, 3, 18) or {})[1]
  return token ~= nil and token.type == "variable"
end)

vim.lsp.buf.rename("face")
await("a rename", has_text('print (text %face local "é") local'))
vim.lsp.buf.format({ timeout_ms = 30000 })
assert(has_text('\n    allocate_registers %2 local\n    .name: 1 face\n    print (text %face local "😀") local\n')())

print("Neovim: all checks passed\n")
