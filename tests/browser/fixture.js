// Generates the site that the tests open.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const viua = process.env.VIUA ?? fileURLToPath(new URL("../../target/debug/viua", import.meta.url));

// Eight lines. The long one wraps, so a listing is taller than its line count suggests.
const counter = (n) => `; Counts to ${n}.
.function: count_${n}/0
    allocate_registers %2 local
    print (text %1 local "${"a long line ".repeat(20)}") local
    integer %0 local ${n}
    return
.end

`;
const long = Array.from({ length: 200 }, (_, n) => counter(n)).join("");

const faulty = `.function: faulty/0
    allocate_registers %1 local
    iinc (text %0 local "five") local
    return
.end
`;

const sources = {
  "long.asm": long,
  "faulty.asm": long.replaceAll("count_", "tally_") + faulty,
  "計算.asm": "; <img src=x onerror='window.attacked=true'>\n.function: żółw/0\n    return\n.end\n",
  "統計.asm": ".function: other/0\n    return\n.end\n",
};

export const FAULTY_LINE = 1603;

/** Returns a new folder, whose subfolder `site` has the site. */
export function generateSite() {
  const folder = mkdtempSync(join(tmpdir(), "viua-site-"));
  for (const [name, text] of Object.entries(sources)) writeFileSync(join(folder, name), text);
  const run = spawnSync(viua, ["doc", "--format=html", "--out=site", "."], { cwd: folder, encoding: "utf8" });
  assert.equal(run.status, 1, run.stderr ?? String(run.error));
  return folder;
}
