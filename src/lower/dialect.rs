//! The two spellings, the mnemonics that only the older has, and what tells them apart.

use super::Result;
use super::brackets::{Phrase, Word};
use super::instruction::Operands;
use super::items::Header;
use crate::diagnostic::{Finding, Rule};
use crate::ir::{Access, BodyKind, Operand, Set, arity};
use crate::isa::{Op, Support};
use crate::source::Span;
use crate::syntax::SetName;

/// A spelling of the language. It decides only what the few ambiguous lines mean: the mnemonics
/// of both are always accepted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// That of Viua v0.13.0.
    Current,
    /// That of September and October 2017.
    Of2017,
}

/// A mnemonic of 2017 that lowers to an instruction of today.
#[derive(Clone, Copy, Debug)]
pub struct OldSpelling {
    /// The old name.
    pub mnemonic: &'static str,
    /// Today's instructions that it can become.
    pub becomes: &'static [Op],
    /// What it means, in Markdown.
    pub meaning: &'static str,
    pub(super) parsed_as: Op,
    pub(super) rewrite: Rewrite,
}

const fn old(
    mnemonic: &'static str,
    becomes: &'static [Op],
    rewrite: Rewrite,
    meaning: &'static str,
) -> OldSpelling {
    OldSpelling { mnemonic, becomes, meaning, parsed_as: becomes[0], rewrite }
}

/// Every 2017 mnemonic that has a counterpart under another name.
pub const OLD_SPELLINGS: &[OldSpelling] = &[
    old("istore", &[Op::Integer], Rewrite::None, "`istore T N` is `integer T N`."),
    old(
        "fstore",
        &[Op::Float],
        Rewrite::SinglePrecision,
        "`fstore T X` is `float T X`, with X rounded to 32 bits.",
    ),
    old("strstore", &[Op::String], Rewrite::None, "`strstore T S` is `string T S`."),
    old("vec", &[Op::Vector], Rewrite::None, "`vec` is `vector`, with the same operands."),
    old("param", &[Op::Copy], Rewrite::Pass, "`param %n S` is `copy %n arguments S`."),
    old("pamv", &[Op::Move], Rewrite::Pass, "`pamv %n S` is `move %n arguments S`."),
    old(
        "arg",
        &[Op::Move, Op::Copy],
        Rewrite::Fetch,
        "`arg T %n` is `copy T %n parameters`, or `move` where the parameter is read only once.",
    ),
    OldSpelling {
        parsed_as: Op::Izero,
        ..old(
            "argc",
            &[Op::Integer],
            Rewrite::Arity,
            "`argc T` is `integer T N`, N being the function's arity.",
        )
    },
    old(
        "ress",
        &[Op::Nop],
        Rewrite::Ress,
        "`ress local` is `nop`; no other `ress` has a counterpart.",
    ),
];

/// Every mnemonic of either spelling.
pub fn mnemonics<'a>() -> impl Iterator<Item = &'a str> {
    Op::ALL.iter().map(|op| op.mnemonic()).chain(OLD_SPELLINGS.iter().map(|old| old.mnemonic))
}

/// The instruction whose operands a mnemonic of either spelling takes.
pub fn operation(mnemonic: &str) -> Option<Op> {
    let old = || OLD_SPELLINGS.iter().find(|old| old.mnemonic == mnemonic);
    Op::from_mnemonic(mnemonic).or_else(|| Some(old()?.parsed_as))
}

/// The set that a word names.
#[inline(always)]
pub(super) fn set_of(name: SetName) -> Set {
    match name {
        SetName::Local | SetName::Current => Set::Local,
        SetName::Static => Set::Static,
        SetName::Global => Set::Global,
        SetName::Arguments => Set::Arguments,
        SetName::Parameters => Set::Parameters,
    }
}

/// How the operands of an old mnemonic differ from those that they were parsed as.
#[derive(Clone, Copy, Debug)]
pub(super) enum Rewrite {
    None,
    SinglePrecision,
    Pass,
    Fetch,
    Arity,
    Ress,
}

impl Rewrite {
    pub fn apply(self, op: Op, operands: &mut Operands, body: &Header<'_>) -> Result<Op> {
        match (self, operands.values) {
            (Self::SinglePrecision, [_, Operand::Float(value), ..]) => {
                operands.values[1] = Operand::Float(f64::from(value.get() as f32).into());
            }
            (Self::Pass, _) => put_in_frame(operands, 0, Set::Arguments)?,
            (Self::Fetch, [Operand::Void, ..]) => {
                operands.count = 0;
                return Ok(Op::Nop);
            }
            (Self::Fetch, _) => {
                return put_in_frame(operands, 1, Set::Parameters).map(|()| Op::Copy);
            }
            (Self::Arity, _) => {
                let count =
                    arity(body.name).filter(|_| body.kind != BodyKind::Block).ok_or_else(|| {
                        no_counterpart(
                            operands.spans[0],
                            "`argc` works only in a function whose name gives its arity",
                        )
                    })?;
                operands.values[1] = Operand::Integer(count.into());
                operands.count = 2;
                return Ok(Op::Integer);
            }
            _ => {}
        }
        Ok(op)
    }
}

fn put_in_frame(operands: &mut Operands, position: usize, set: Set) -> Result<()> {
    match &mut operands.values[position] {
        Operand::Register(register) if register.access == Access::Direct => {
            register.set = set;
            Ok(())
        }
        _ => Err(no_counterpart(
            operands.spans[position],
            "today's kernel takes a frame slot only as a fixed `%n`",
        )),
    }
}

pub(super) fn check_ress(phrase: &Phrase, words: &[Word<'_>]) -> Result<()> {
    if matches!(words, [set] if set.is("local")) {
        return Ok(());
    }
    let finding = no_counterpart(
        phrase.span,
        "today's kernel has no current register set for `ress` to switch",
    );
    Err(finding.help("name the set on each register instead, as in `%1 global`").into())
}

pub(super) fn no_counterpart(span: Span, message: &str) -> Box<Finding> {
    Finding::new(Rule::UnsupportedInstruction, span, message).into()
}

/// Whether 2017 had no instruction with this mnemonic.
#[inline]
pub fn is_newer_than_2017(op: Op) -> bool {
    matches!(op, Op::Integer | Op::Float | Op::String | Op::Vector | Op::AllocateRegisters)
        || matches!(op, Op::Ptrlive | Op::Pideq | Op::Structat)
        || matches!(op, Op::BitsOfInteger | Op::IntegerOfBits | Op::Bitswidth)
        || (Op::Bitseq..=Op::Saturatingudiv).contains(&op)
        || (Op::Exception..=Op::IoCancel).contains(&op)
}

/// What a file's text says of its dialect.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Evidence {
    /// It has `allocate_registers`, which settles the matter.
    pub allocates: bool,
    /// It has something else that 2017 did not.
    pub new: bool,
    /// It has something that only 2017 did.
    pub old: bool,
    /// The largest second operand of a `frame`.
    pub largest_frame_hint: u16,
}

impl Evidence {
    #[inline]
    pub fn saw(&mut self, op: Op) {
        self.allocates |= op == Op::AllocateRegisters;
        self.old |= op.row().support == Support::Removed;
        self.new |= is_newer_than_2017(op);
    }

    #[inline(always)]
    pub fn saw_set(&mut self, set: SetName) {
        self.old |= set == SetName::Current;
        self.new |= matches!(set, SetName::Arguments | SetName::Parameters);
    }

    pub fn merge(&mut self, other: Self) {
        self.allocates |= other.allocates;
        self.new |= other.new;
        self.old |= other.old;
        self.largest_frame_hint = self.largest_frame_hint.max(other.largest_frame_hint);
    }

    /// The dialect, if the text settles it.
    pub fn verdict(self) -> Option<Dialect> {
        match (self.allocates, self.new, self.old) {
            (true, ..) | (_, true, false) => Some(Dialect::Current),
            (_, false, true) => Some(Dialect::Of2017),
            _ => None,
        }
    }
}
