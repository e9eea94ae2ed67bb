//! The instruction set, as one table that every other stage reads.

mod kinds;
mod operand;
mod set;
mod table;
mod tag;

use std::fmt;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

pub use self::kinds::Kinds;
pub use self::operand::{DefaultSet, Form, Modes, Omitted, Param, Role};
pub use self::set::OpSet;
pub use self::table::Op;
pub use self::tag::Tag;

/// The most operands that an instruction has.
pub const MAX_OPERANDS: usize = 4;

/// What an instruction stores in its target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Yields {
    /// It has no target.
    Nothing,
    /// A new value of one of these kinds.
    Value(Kinds),
    /// A new value of the type of its left operand.
    LikeLeft,
    /// A pointer to the thing described.
    PointerTo(&'static str),
    /// The value described, whose type depends on the program.
    Varies(&'static str),
}

/// Where execution goes after an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Control {
    /// To the next instruction.
    Next,
    /// To one of its targets.
    Jump,
    /// Into a block, and to the next instruction when that leaves.
    Enter,
    /// Out of the body.
    Exit,
}

/// Whether today's kernel can run an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Support {
    /// It can.
    Implemented,
    /// The opcode is reserved, but no kernel implements it.
    Reserved,
    /// The instruction existed in 2017 and has no opcode today.
    Removed,
}

/// An exception that an instruction can raise although its operands have the right types.
#[derive(Clone, Copy, Debug)]
pub struct Throws {
    /// The exception's tag.
    pub tag: Tag,
    /// The condition, to follow "when".
    pub when: &'static str,
}

/// Everything that is known of one instruction.
#[derive(Clone, Copy, Debug)]
pub struct Row {
    /// Its name in source.
    pub mnemonic: &'static str,
    /// Its operands, in source and encoding order.
    pub params: &'static [Param],
    /// What it stores in its target.
    pub yields: Yields,
    /// Where execution goes next.
    pub control: Control,
    /// What it can raise of its own.
    pub throws: Option<Throws>,
    /// The other exceptions that can come out of it, in Markdown.
    pub relays: Option<&'static str>,
    /// What the analyser learns from it beyond its operands' and result's types, in Markdown.
    pub concludes: Option<&'static str>,
    /// Whether it deals with processes, messages or the watchdog.
    pub uses_process: bool,
    /// Whether the kernel lets it move an empty register, and fails only where the result is read.
    pub passes_emptiness: bool,
    /// How many slots its frame needs, whichever function it names.
    pub least_slots: u16,
    /// Whether the kernel can run it.
    pub support: Support,
    /// What it does, in Markdown.
    pub prose: &'static str,
}

/// The form to write: `add <target> [<left>] <right>`.
impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.mnemonic)?;
        self.params.iter().try_for_each(|param| write!(f, " {param}"))
    }
}

impl Op {
    /// The instruction's row of the table.
    pub const fn row(self) -> &'static Row {
        &table::ROWS[self as usize]
    }

    /// The instruction's name in source.
    pub fn mnemonic(self) -> &'static str {
        self.row().mnemonic
    }

    /// The instruction with this name.
    pub fn from_mnemonic(mnemonic: &str) -> Option<Self> {
        static BY_MNEMONIC: LazyLock<FxHashMap<&str, Op>> =
            LazyLock::new(|| Op::ALL.iter().map(|&op| (op.mnemonic(), op)).collect());
        BY_MNEMONIC.get(mnemonic).copied()
    }

    /// The byte that encodes the instruction, unless it was removed.
    pub fn opcode(self) -> Option<u8> {
        (self.row().support != Support::Removed).then_some(self as u8)
    }

    /// The instruction that a byte encodes.
    pub fn from_opcode(opcode: u8) -> Option<Self> {
        Self::ALL.get(usize::from(opcode)).copied().filter(|op| op.opcode().is_some())
    }
}

impl fmt::Display for Op {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.mnemonic())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn opcodes_run_from_nop_to_halt() {
        assert_eq!((Op::Nop.opcode(), Op::Halt.opcode()), (Some(0), Some(146)));
        let count = |support| Op::ALL.iter().filter(|op| op.row().support == support).count();
        assert_eq!((count(Support::Implemented), count(Support::Reserved)), (123, 24));
    }

    #[test]
    fn an_instruction_yields_exactly_when_it_has_a_target() {
        for op in Op::ALL {
            let row = op.row();
            let has_target = row.params.first().is_some_and(|param| param.role == Role::Write);
            assert_eq!(has_target, row.yields != Yields::Nothing, "{op}");
            assert!(row.params.len() <= MAX_OPERANDS, "{op}");
            assert_eq!(Op::from_mnemonic(row.mnemonic), Some(*op));
        }
    }
}
