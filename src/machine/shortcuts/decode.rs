//! Which instructions have a shortcut.

use std::cmp::Ordering;

use crate::ir::{self, Access, Register, Set};
use crate::isa::Op;
use crate::machine::code::{Address, Instruction, Operand};
use crate::machine::value::Atom;
use crate::semantics::{Arithmetic, Comparison};
use crate::symbol::Symbol;

/// An operand that is `%n local` or `*n local`, as in [`Operand`].
#[derive(Clone, Copy, Debug)]
pub(in crate::machine) struct Source {
    pub local: u16,
    pub pointer: u16,
}

/// A local register to write, and two operands to read.
#[derive(Clone, Copy, Debug)]
pub(in crate::machine) struct Binary {
    pub target: u16,
    pub left: Source,
    pub right: Source,
}

/// Whether a comparison is true when its left operand is less, equal and greater.
#[derive(Clone, Copy, Debug)]
pub(in crate::machine) struct Outcomes([bool; 3]);

impl Outcomes {
    fn of(comparison: Comparison) -> Self {
        Self([Ordering::Less, Ordering::Equal, Ordering::Greater].map(|it| comparison.accepts(it)))
    }

    #[inline(always)]
    pub fn given(&self, ordering: Option<Ordering>) -> bool {
        ordering.is_some_and(|ordering| self.0[(ordering as isize + 1) as usize])
    }
}

/// A `u16` is a local register, unless it is called an argument, a parameter or a size.
#[derive(Clone, Copy, Debug)]
#[repr(u8)]
pub(in crate::machine) enum Shortcut {
    None,
    Integer {
        target: u16,
        value: i64,
    },
    Float {
        target: u16,
        value: f64,
    },
    Atom {
        target: u16,
        value: Atom,
    },
    Count {
        counter: Source,
        step: i64,
    },
    Add(Binary),
    Subtract(Binary),
    Multiply(Binary),
    Divide(Binary),
    Compare(Outcomes, Binary),
    /// A comparison, and the `if` on its result that follows it.
    CompareAndBranch {
        outcomes: Outcomes,
        operands: Binary,
        then: Address,
        otherwise: Address,
    },
    Branch {
        condition: u16,
        then: Address,
        otherwise: Address,
    },
    Jump(Address),
    Move {
        target: u16,
        source: u16,
    },
    Copy {
        target: u16,
        source: Source,
    },

    Push {
        vector: Source,
        value: u16,
    },
    PopLast {
        target: u16,
        vector: Source,
    },
    PointAtElement(Binary),
    SetField {
        fields: Source,
        key: Source,
        value: u16,
    },
    PointAtField(Binary),

    Frame {
        size: u16,
    },
    MoveArgument {
        argument: u16,
        source: u16,
    },
    CopyArgument {
        argument: u16,
        source: u16,
    },
    Call {
        target: Option<u16>,
        function: Symbol,
    },
    Allocate {
        size: u16,
    },
    MoveParameter {
        target: u16,
        parameter: u16,
    },
    Return,
}

/// The `n` of `%n set`.
fn index_in(set: Set, operand: &Operand) -> Option<u16> {
    let is_in_set = |it: &Register| it.access == Access::Direct && it.set == set;
    operand.form.register().filter(is_in_set).map(|register| register.index)
}

fn local(operand: &Operand) -> Option<u16> {
    index_in(Set::Local, operand)
}

fn source(&Operand { local, pointer, .. }: &Operand) -> Option<Source> {
    (local != pointer).then_some(Source { local, pointer })
}

impl Shortcut {
    /// The shortcut for the instruction at an address.
    pub fn at(address: usize, instructions: &[Instruction]) -> Self {
        Self::find(address, instructions).unwrap_or(Self::None)
    }

    fn find(address: usize, instructions: &[Instruction]) -> Option<Self> {
        let Instruction { op, operands: [a, b, c, _], .. } = &instructions[address];
        let binary = || Some(Binary { target: local(a)?, left: source(b)?, right: source(c)? });
        // A jump to itself raises an exception.
        let destination =
            |it: &Operand| Some(it.form.target().filter(|&to| to != address)? as Address);
        if let Some(operation) = op.and_then(Arithmetic::of) {
            return binary().map(match operation {
                Arithmetic::Add => Self::Add,
                Arithmetic::Subtract => Self::Subtract,
                Arithmetic::Multiply => Self::Multiply,
                Arithmetic::Divide => Self::Divide,
            });
        }
        if let Some(outcomes) = op.and_then(Comparison::of).map(Outcomes::of) {
            let (operands, is_tested) = (binary()?, instructions[address + 1].op == Some(Op::If));
            return Some(match is_tested.then(|| Self::at(address + 1, instructions)) {
                Some(Self::Branch { condition, then, otherwise })
                    if condition == operands.target =>
                {
                    Self::CompareAndBranch { outcomes, operands, then, otherwise }
                }
                _ => Self::Compare(outcomes, operands),
            });
        }
        Some(match (*op)? {
            Op::Izero => Self::Integer { target: local(a)?, value: 0 },
            Op::Integer => Self::Integer { target: local(a)?, value: b.integer().ok()? },
            Op::Float => Self::Float { target: local(a)?, value: b.float().ok()? },
            Op::Atom => Self::Atom { target: local(a)?, value: Atom(b.form.symbol()?) },
            Op::Iinc => Self::Count { counter: source(a)?, step: 1 },
            Op::Idec => Self::Count { counter: source(a)?, step: -1 },
            Op::If => Self::Branch {
                condition: local(a)?,
                then: destination(b)?,
                otherwise: destination(c)?,
            },
            Op::Jump => Self::Jump(destination(a)?),
            Op::Move => match (index_in(Set::Arguments, a), index_in(Set::Parameters, b)) {
                (Some(argument), _) => Self::MoveArgument { argument, source: local(b)? },
                (_, Some(parameter)) => Self::MoveParameter { target: local(a)?, parameter },
                _ => Self::Move { target: local(a)?, source: local(b)? },
            },
            Op::Copy => match index_in(Set::Arguments, a) {
                Some(argument) => Self::CopyArgument { argument, source: local(b)? },
                None => Self::Copy { target: local(a)?, source: source(b)? },
            },
            Op::Vpush => Self::Push { vector: source(a)?, value: local(b)? },
            Op::Vpop if c.is_void() => Self::PopLast { target: local(a)?, vector: source(b)? },
            Op::Vat => Self::PointAtElement(binary()?),
            Op::Structinsert => {
                Self::SetField { fields: source(a)?, key: source(b)?, value: local(c)? }
            }
            Op::Structat => Self::PointAtField(binary()?),
            Op::Frame => Self::Frame { size: a.form.count()? },
            Op::Call => {
                let ir::Operand::Name(function) = b.form else { return None };
                Self::Call { target: if a.is_void() { None } else { Some(local(a)?) }, function }
            }
            Op::AllocateRegisters => Self::Allocate { size: a.form.register()?.index },
            Op::Return => Self::Return,
            _ => return None,
        })
    }
}
