//! What to suggest for a value of the wrong type.

use crate::ir::Instruction;
use crate::isa::{Kinds, Op, Yields};

/// The instructions that do one job for different types.
const SIBLINGS: [&[Op]; 6] = [
    &[Op::Eq, Op::Texteq, Op::Streq, Op::Atomeq, Op::Pideq],
    &[Op::Add, Op::Textconcat, Op::Wrapadd],
    &[Op::Sub, Op::Wrapsub],
    &[Op::Mul, Op::Wrapmul],
    &[Op::Vlen, Op::Textlength],
    &[Op::Vat, Op::Textat, Op::Bitat],
];

const CONVERSIONS: [Op; 8] = [
    Op::Itof,
    Op::Ftoi,
    Op::Stoi,
    Op::Stof,
    Op::IntegerOfBits,
    Op::BitsOfInteger,
    Op::ExceptionValue,
    Op::Text,
];

/// The instruction that does what this one does, for the value that its first source holds.
pub fn sibling(instruction: Instruction<'_>, position: usize, found: Kinds) -> Option<Op> {
    let family =
        SIBLINGS.iter().find(|family| position == 1 && family.contains(&instruction.op))?;
    family.iter().copied().find(|op| op.row().params[position].accepts.contains(found))
}

/// How to get from what was found in `name` to what is expected.
pub fn conversion(found: Kinds, expected: Kinds, name: &str) -> String {
    let converts = |op: &&Op| {
        let row = op.row();
        row.params[1].accepts.contains(found)
            && !matches!(row.yields, Yields::Value(kinds) if !expected.contains(kinds))
    };
    match CONVERSIONS.iter().find(converts) {
        _ if found == Kinds::POINTER && name.starts_with("`%") => {
            format!("write {} to use its target", name.replacen('%', "*", 1))
        }
        _ if found == Kinds::POINTER => "copy its target out first, with `copy` and `*`".into(),
        _ if expected == Kinds::POINTER => "make a pointer to it with `ptr`".into(),
        Some(Op::ExceptionValue) => "take the thrown value out of it with `exception_value`".into(),
        Some(op) => format!("convert it with `{op}` first"),
        None => format!("store a value of the right type in {name}, or use another register"),
    }
}
