//! Programs for other assemblers, with the mix of statements that `program` has.

use super::Text;

/// What `program` would be for x86-64, in the syntax of GNU as.
pub fn x86(text: &mut Text, lines: usize) {
    put!(text, ".text");
    let mut function = 0;
    while text.lines < lines {
        function += 1;
        put!(text, ".globl step_{function}", "step_{function}:", "    movq %rdi, %rax");
        text.indent = "    ";
        for tag in 0..text.random.usize(4..=12) {
            let constant = text.constant();
            let (slot, callee) = (constant * 8, text.random.usize(1..=function));
            match text.random.u8(..4) {
                0 => put!(text, "movq ${constant}, %rcx", "addq %rcx, %rax"),
                1 => put!(
                    text,
                    "movq %rax, {slot}(%rsp)",
                    "leaq {constant}(%rax,%rcx,2), %rdx",
                    "subq %rdx, %rax",
                ),
                2 => put!(
                    text,
                    "cmpq ${constant}, %rax",
                    "jge .Labove_{function}_{tag}",
                    "incq %rax",
                    "jmp .Lend_{function}_{tag}",
                    ".Labove_{function}_{tag}:",
                    "decq %rax",
                    ".Lend_{function}_{tag}:",
                ),
                _ => put!(text, "movq %rax, %rdi", "call step_{callee}"),
            }
        }
        text.indent = "";
        put!(text, "    ret", "");
    }
}

/// What `program` would be in WebAssembly's text format, with one instruction to a line.
pub fn wat(text: &mut Text, lines: usize) {
    put!(text, "(module", "(memory 1)");
    let mut function = 0;
    while text.lines < lines {
        function += 1;
        put!(text, "(func $step_{function} (param $total i64) (result i64)");
        text.indent = "    ";
        put!(text, "(local $step i64)");
        for tag in 0..text.random.usize(4..=12) {
            let (constant, callee) = (text.constant(), text.random.usize(1..=function));
            match text.random.u8(..5) {
                0 => put!(
                    text,
                    "local.get $total",
                    "i64.const {constant}",
                    "i64.add",
                    "local.set $total"
                ),
                1 => put!(
                    text,
                    "i32.const {constant}",
                    "local.get $total",
                    "i64.store offset=8",
                    "i32.const {constant}",
                    "i64.load offset=8",
                    "local.set $step",
                ),
                2 => put!(
                    text,
                    "local.get $total",
                    "i64.const {constant}",
                    "i64.lt_s",
                    "if (result i64)",
                    "local.get $step",
                    "else",
                    "local.get $total",
                    "end",
                    "local.set $total",
                ),
                3 => put!(
                    text,
                    "loop $again_{tag}",
                    "local.get $step",
                    "i64.const 1",
                    "i64.sub",
                    "local.tee $step",
                    "i64.eqz",
                    "br_if $again_{tag}",
                    "end",
                ),
                _ => put!(text, "local.get $total", "call $step_{callee}", "local.set $total"),
            }
        }
        put!(text, "local.get $total)");
        text.indent = "";
        put!(text, "");
    }
    put!(text, ")");
}
