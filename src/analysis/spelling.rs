//! The little that findings take from the source text.

use crate::diagnostic::Finding;
use crate::ir::{Instruction, Operand, Register};
use crate::source::{Sources, Span};

/// An operand in backquotes, as its author would know it: by its name, if it has one.
pub fn operand_name(sources: &Sources, instruction: Instruction<'_>, position: usize) -> String {
    let Operand::Register(Register { access, set, index }) = instruction.operands[position] else {
        return String::new();
    };
    let written = sources.slice(instruction.operand_spans[position]).strip_prefix(['%', '*', '@']);
    let name =
        written.and_then(|rest| rest.split_whitespace().next()).filter(|&name| name != "iota");
    format!(
        "`{}{} {}`",
        access.sigil(),
        name.map_or_else(|| index.to_string(), String::from),
        set.name()
    )
}

/// Adds the fix that changes an `allocate_registers` count, if that is written as a number.
pub fn with_new_count(
    finding: Finding,
    allocation: Instruction<'_>,
    sources: &Sources,
    count: usize,
) -> Finding {
    let operand = allocation.operand_spans[0];
    let digits = sources
        .slice(operand)
        .strip_prefix('%')
        .map_or(0, |rest| rest.bytes().take_while(u8::is_ascii_digit).count());
    if digits == 0 || allocation.maybe_unused || count > u16::MAX.into() {
        return finding;
    }
    let start = operand.start as usize + 1;
    finding.fix(Span::new(start, start + digits), count.to_string())
}
