//! Operands, with every shorthand resolved.

use std::fmt;

use crate::symbol::Symbol;

/// How many static registers each function has.
pub const STATIC_REGISTERS: u16 = 16;
/// How many global registers each process has.
pub const GLOBAL_REGISTERS: u16 = 255;
/// The fewest registers that a closure gets.
pub const MIN_CLOSURE_REGISTERS: u16 = 16;

/// How an operand reaches its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Access {
    /// `%n`: register n.
    Direct,
    /// `@n`: the register whose index register n of the same set holds.
    Indirect,
    /// `*n`: the target of the pointer in register n.
    Pointer,
}

impl Access {
    /// The character that spells it.
    pub fn sigil(self) -> char {
        match self {
            Self::Direct => '%',
            Self::Indirect => '@',
            Self::Pointer => '*',
        }
    }
}

/// A register set, with the number that encodes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Set {
    /// Shared by all the functions of a process.
    Global = 0,
    /// Those of the running call.
    Local = 1,
    /// Kept by a function from call to call, per process.
    Static = 2,
    /// The slots of the pending frame.
    Arguments = 3,
    /// The slots of the frame that started the running call.
    Parameters = 4,
}

impl Set {
    /// Every set, in encoding order.
    pub const ALL: [Self; 5] =
        [Self::Global, Self::Local, Self::Static, Self::Arguments, Self::Parameters];

    /// The word that spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Global => "global",
            Self::Local => "local",
            Self::Static => "static",
            Self::Arguments => "arguments",
            Self::Parameters => "parameters",
        }
    }
}

/// A register operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Register {
    /// `%`, `@` or `*`.
    pub access: Access,
    /// The set that it belongs to.
    pub set: Set,
    /// Its index in the set.
    pub index: u16,
}

impl Register {
    /// `%index set`
    pub const fn direct(set: Set, index: u16) -> Self {
        Self { access: Access::Direct, set, index }
    }

    /// `%index local`
    pub const fn local(index: u16) -> Self {
        Self::direct(Set::Local, index)
    }
}

impl fmt::Display for Register {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{} {}", self.access.sigil(), self.index, self.set.name())
    }
}

/// An `f64` kept as bytes, so that it is comparable and does not widen [`Operand`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Float(pub [u8; 8]);

impl Float {
    /// The number.
    pub fn get(self) -> f64 {
        f64::from_le_bytes(self.0)
    }
}

impl From<f64> for Float {
    fn from(value: f64) -> Self {
        Self(value.to_le_bytes())
    }
}

/// One operand. Its [`Form`](crate::isa::Form) in the instruction table says what a symbol means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    /// A register. The count of `allocate_registers` is one too, because it is encoded with a set.
    Register(Register),
    /// `void`
    Void,
    /// A number of registers, or the index of a closure's slot.
    Count(u16),
    /// `true` or `false`
    Boolean(bool),
    /// An integer literal.
    Integer(i32),
    /// A float literal.
    Float(Float),
    /// Milliseconds, at most `u32::MAX - 1`, or `None` for `infinity`.
    Timeout(Option<u32>),
    /// What stood between quotes, with escapes undecoded (see [`escape`](super::escape)), or the
    /// binary digits of a bits literal, most significant first and filling whole bytes.
    Literal(Symbol),
    /// The name of a function, block, module, class or method.
    Name(Symbol),
    /// The index of an instruction of the same body.
    Target(u32),
    /// A jump target written as an offset into the module's code. Only lowering sees these.
    Offset(u32),
}

impl Operand {
    /// The register, if this is one.
    pub fn register(self) -> Option<Register> {
        match self {
            Self::Register(register) => Some(register),
            _ => None,
        }
    }

    /// The name or literal, if this is one.
    pub fn symbol(self) -> Option<Symbol> {
        match self {
            Self::Literal(symbol) | Self::Name(symbol) => Some(symbol),
            _ => None,
        }
    }

    /// The count or slot, if this is one.
    pub fn count(self) -> Option<u16> {
        match self {
            Self::Count(count) => Some(count),
            _ => None,
        }
    }

    /// The index of the instruction jumped to, if this is a jump target.
    pub fn target(self) -> Option<usize> {
        match self {
            Self::Target(index) => Some(index as usize),
            _ => None,
        }
    }
}

impl From<Register> for Operand {
    fn from(register: Register) -> Self {
        Self::Register(register)
    }
}
