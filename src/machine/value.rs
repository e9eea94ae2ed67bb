//! What a register, an element or a field holds.
//!
//! A [`Value`] is a kind and one word. Numbers and other scalars lie in the word itself, so
//! arithmetic and calls allocate nothing. Anything larger is an object in the heap.

use std::fmt;

use crate::semantics::Number;
use crate::symbol::Symbol;

/// A process's number. Processes are numbered in the order in which they start.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pid(pub u32);

impl Pid {
    /// The process that runs the main function.
    pub const MAIN: Self = Self(0);

    pub(super) fn index(self) -> usize {
        self.0 as usize
    }
}

impl fmt::Display for Pid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "process {}", self.0)
    }
}

/// The number of a cell of the heap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Id(pub u32);

/// What the word of a value means. From [`Kind::Object`] on, it is an [`Id`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
// A narrower kind is sometimes loaded with its padding, and a wider one together with the word. Such
// a load waits until the stores before it have finished.
#[repr(u32)]
pub(super) enum Kind {
    #[default]
    Empty,
    Integer,
    Float,
    Boolean,
    Atom,
    Function,
    Pid,
    Pointer,
    SentPointer,
    Object,
    /// A scalar that was given a cell because a pointer was made to it.
    Pinned,
    /// What `capture` leaves in each of the registers that share a value.
    Shared,
}

// A struct of two scalars is passed in processor registers, which an enum of these would not be.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Value {
    kind: Kind,
    word: u64,
}

impl Value {
    pub const EMPTY: Self = Self { kind: Kind::Empty, word: 0 };

    #[inline(always)]
    pub fn in_cell(kind: Kind, id: Id) -> Self {
        Self { kind, word: id.0.into() }
    }

    #[inline(always)]
    pub fn kind(self) -> Kind {
        self.kind
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.kind == Kind::Empty
    }

    /// Whether a program sees this very value, and not what a cell holds for it or an empty slot.
    #[inline(always)]
    pub fn is_resolved(self) -> bool {
        (Kind::Integer..=Kind::Object).contains(&self.kind)
    }

    #[inline(always)]
    pub fn is_scalar(self) -> bool {
        (Kind::Integer..Kind::Object).contains(&self.kind)
    }

    /// Whether a boolean or an integer counts as true.
    #[inline(always)]
    pub fn as_condition(self) -> Option<bool> {
        matches!(self.kind, Kind::Boolean | Kind::Integer).then_some(self.word != 0)
    }

    /// Its cell, unless it is a scalar or empty.
    #[inline(always)]
    pub fn cell(self) -> Option<Id> {
        (self.kind >= Kind::Object).then_some(Id(self.word as u32))
    }

    #[inline(always)]
    pub fn get<T: Scalar>(self) -> Option<T> {
        (self.kind == T::KIND).then(|| T::from_word(self.word))
    }

    #[inline(always)]
    pub fn number(self) -> Option<Number> {
        self.get().map(Number::Integer).or(self.get().map(Number::Float))
    }
}

/// A value together with the duty to free its cell, if it has one.
#[derive(Debug, Default)]
#[must_use]
pub(super) struct Slot(Value);

impl Slot {
    pub const EMPTY: Self = Self(Value::EMPTY);

    /// Only the heap calls this with a value that has a cell, as it counts the owners of each.
    #[inline(always)]
    pub fn owning(value: Value) -> Self {
        Self(value)
    }

    #[inline(always)]
    pub fn peek(&self) -> Value {
        self.0
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// An empty slot that keeps a number, for a list of unused storage.
    #[inline(always)]
    pub fn link(next: u32) -> Self {
        Self(Value { kind: Kind::Empty, word: next.into() })
    }

    #[inline(always)]
    pub fn linked(&self) -> u32 {
        self.0.word as u32
    }

    #[inline(always)]
    pub fn take(&mut self) -> Self {
        let taken = Self(self.0);
        self.0.kind = Kind::Empty;
        taken
    }
}

impl<T: Scalar> From<T> for Slot {
    #[inline(always)]
    fn from(scalar: T) -> Self {
        Self(Value { kind: T::KIND, word: scalar.into_word() })
    }
}

impl From<Number> for Slot {
    #[inline(always)]
    fn from(number: Number) -> Self {
        match number {
            Number::Integer(value) => value.into(),
            Number::Float(value) => value.into(),
        }
    }
}

/// An atom is the symbol of its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Atom(pub Symbol);

/// A function value holds only a name, which is looked up at each call.
#[derive(Clone, Copy, Debug)]
pub(super) struct FunctionName(pub Symbol);

/// Points at one value, and at no later occupant of its cell.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pointer {
    pub cell: Id,
    pub generation: u32,
}

/// A pointer that has left its process, or that was made to an empty element. It has no target.
#[derive(Clone, Copy, Debug)]
pub(super) struct SentPointer {
    pub maker: Pid,
}

/// A type that fits the word of a [`Value`].
pub(super) trait Scalar: Copy {
    const KIND: Kind;

    fn from_word(word: u64) -> Self;

    fn into_word(self) -> u64;
}

macro_rules! scalars {
    ($($type:ty: $kind:ident, |$word:ident| $from:expr, |$scalar:ident| $into:expr;)*) => {$(
        impl Scalar for $type {
            const KIND: Kind = Kind::$kind;

            #[inline(always)]
            fn from_word($word: u64) -> Self {
                $from
            }

            #[inline(always)]
            fn into_word(self) -> u64 {
                let $scalar = self;
                $into
            }
        }
    )*};
}

scalars! {
    i64: Integer, |word| word as i64, |value| value as u64;
    f64: Float, |word| f64::from_bits(word), |value| value.to_bits();
    bool: Boolean, |word| word != 0, |value| value.into();
    Atom: Atom, |word| Atom(Symbol::from_index(word as u32)), |atom| atom.0.index() as u64;
    FunctionName: Function,
        |word| FunctionName(Symbol::from_index(word as u32)), |name| name.0.index() as u64;
    Pid: Pid, |word| Pid(word as u32), |pid| pid.0.into();
    Pointer: Pointer,
        |word| Pointer { cell: Id(word as u32), generation: (word >> 32) as u32 },
        |pointer| u64::from(pointer.generation) << 32 | u64::from(pointer.cell.0);
    SentPointer: SentPointer,
        |word| SentPointer { maker: Pid(word as u32) }, |pointer| pointer.maker.0.into();
}
