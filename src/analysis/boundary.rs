//! The states in which a function is entered and left.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHashSet;

use super::fault::{Fault, Step};
use super::summary::{Effects, Throws};
use super::value::Value;
use crate::ir::BodyId;
use crate::types::{Name, Place, Relations, Site, Type};

/// How a function is entered.
#[derive(Clone, Debug)]
pub(super) struct Entry {
    pub function: BodyId,
    /// The process's registers, then the caller's slots that the call can reach.
    pub shared: Vec<Value>,
    pub arguments: Vec<Value>,
    pub relations: Relations,
    pub manner: Manner,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Manner {
    pub registers: Registers,
    /// Whether there may be more arguments than those given.
    pub more_arguments: bool,
    pub wants_result: bool,
    /// Whether it is main, called by the kernel.
    pub starts_program: bool,
    /// Whether the call lies in a loop.
    pub in_loop: bool,
    /// The function whose static registers it uses.
    pub statics_of: BodyId,
}

impl Manner {
    /// A plain call that asks for the result.
    pub fn of_call(statics_of: BodyId) -> Self {
        Self {
            registers: Registers::None,
            more_arguments: false,
            wants_result: true,
            starts_program: false,
            in_loop: false,
            statics_of,
        }
    }
}

/// The local registers that a function starts with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Registers {
    None,
    /// Those of the closure at this place among the shared slots.
    OfClosure(Place),
    /// Those of some closure, or of a function that enters this block.
    Unknown,
}

impl Entry {
    fn identity(&self) -> impl Iterator<Item = (&Type, bool, bool)> {
        self.shared
            .iter()
            .chain(&self.arguments)
            .map(|value| (&value.ty, value.linked, value.captured))
    }
}

/// Entries are equal if they lead to the same outcome, wherever their values were made.
impl PartialEq for Entry {
    fn eq(&self, other: &Self) -> bool {
        (self.function, self.manner, self.shared.len())
            == (other.function, other.manner, other.shared.len())
            && self.identity().eq(other.identity())
            && self.relations == other.relations
    }
}

impl Eq for Entry {}

impl Hash for Entry {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.function.hash(hasher);
        self.identity().for_each(|(ty, ..)| ty.hash(hasher));
    }
}

/// The state in which a function returns. The result is [in hand](super::state::IN_HAND).
#[derive(Clone, Debug)]
pub(super) struct Exit {
    pub shared: Vec<Value>,
    pub passed: Vec<Value>,
    pub result: Value,
    /// A `return` that can give no result.
    pub empty_return: Option<Site>,
    pub relations: Relations,
}

impl Exit {
    pub fn join(&mut self, other: &Self) {
        let ours = self.shared.iter_mut().chain(&mut self.passed).chain([&mut self.result]);
        for (ours, theirs) in
            ours.zip(other.shared.iter().chain(&other.passed).chain([&other.result]))
        {
            if let Some(joined) = ours.joined(theirs, Type::join) {
                *ours = joined;
            }
        }
        self.empty_return = self.empty_return.or(other.empty_return);
        self.relations.join(&other.relations);
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Outcome {
    /// The join of every way out.
    pub exit: Option<Exit>,
    /// When confirming, each way out by itself with the last branch that leads to it. Empty if
    /// there is just one, or too many.
    pub ways_out: Vec<(Exit, Option<Step>)>,
    /// The names that it gives, so that they no longer mean what they did to the caller.
    pub names: FxHashSet<Name>,
    pub throws: Throws,
    pub effects: Effects,
    pub faults: Vec<Fault>,
}
