//! What the generator knows of the registers at a point of a program, on every path to it.

use crate::analyser::listing::REGISTERS;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Integer,
    Float,
    Text,
    Boolean,
    /// Of the program's element type.
    Vector,
    /// With one field, `k`, of the element type.
    Struct,
    /// A tagged struct: `None`, `One` with a `value`, or `Two` with a `value` and an `extra`.
    Variant,
    /// A tagged struct: `Nil`, or `Cons` with a `head` of the element type and a `tail`.
    List,
    /// A function or closure, of the program's callback type with this index.
    Callback(usize),
    /// Two callbacks, in a vector or under the keys `f` and `g`.
    Table {
        callback: usize,
        is_keyed: bool,
    },
    /// Whatever an enclosing statement keeps there. No other statement may touch it.
    Reserved,
}

impl Type {
    /// Whether it can be printed, and given to another process.
    pub fn is_data(self) -> bool {
        !matches!(self, Self::Callback(_) | Self::Table { .. } | Self::Reserved)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Value(u32),
    ElementOf(u32),
    /// A value of the caller.
    Outside,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Value {
    pub id: u32,
    /// For a pointer, that of its target.
    pub kind: Type,
    pub points_at: Option<Target>,
    /// The fewest elements that a vector can have.
    pub length: u32,
    /// Whether a loop, a deferred call or a closure's next call relies on its staying where it is.
    pub is_pinned: bool,
}

/// `None` is a register that must not be read: it may be empty, or hold anything.
#[derive(Clone, Debug, Default)]
pub struct State(pub [Option<Value>; REGISTERS.end]);

impl State {
    pub fn holding(&self, test: impl Fn(Value) -> bool) -> Vec<usize> {
        let fits = |value: Value| value.kind != Type::Reserved && test(value);
        REGISTERS.filter(|&register| self.0[register].is_some_and(fits)).collect()
    }

    pub fn writable(&self) -> Vec<usize> {
        REGISTERS.filter(|&register| self.0[register].is_none_or(|it| !it.is_pinned)).collect()
    }

    pub fn set(&mut self, register: usize, value: Option<Value>) {
        self.0[register] = value;
        self.forget_dangling();
    }

    pub fn forget_pointers_to(&mut self, target: Target) {
        for register in self.holding(|it| it.points_at == Some(target)) {
            self.0[register] = None;
        }
    }

    pub fn forget_dangling(&mut self) {
        let is_dangling = |value: Value| match value.points_at {
            Some(Target::Value(id) | Target::ElementOf(id)) => {
                self.holding(|it| it.id == id).is_empty()
            }
            _ => false,
        };
        for register in self.holding(is_dangling) {
            self.0[register] = None;
        }
    }

    /// What holds whichever of two paths was taken. `fresh` names a value that differs between them.
    pub fn join(&self, other: &Self, mut fresh: impl FnMut() -> u32) -> Self {
        let mut joined = Self(std::array::from_fn(|register| {
            let (a, b) = self.0[register].zip(other.0[register])?;
            let id = if a.id == b.id { a.id } else { fresh() };
            let value = Value { id, length: a.length.min(b.length), ..a };
            (a.kind == b.kind && a.points_at == b.points_at).then_some(value)
        }));
        joined.forget_dangling();
        joined
    }
}
