//! What callers know of a function without looking inside it.

use std::ops::{BitOr, BitOrAssign};

use crate::isa::Tag;
use crate::symbol::Symbol;
use crate::types::{Exception, Kinds, Site, Sources, Type};

/// How many different tags, or receiving processes, are kept apart.
const MAX_DISTINCT: usize = 16;

/// What a call can do besides returning.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Effects(u8);

impl Effects {
    pub const NONE: Self = Self(0);
    /// It uses statics, globals or the watchdog.
    pub const PROCESS_STATE: Self = Self(1);
    /// It changes a value through a pointer whose target it does not know.
    pub const POINTER_WRITES: Self = Self(2);
    /// It may store in a register that a closure shares.
    pub const SHARED_WRITES: Self = Self(4);
    pub const RECEIVES: Self = Self(8);
    /// It runs code whose messages we do not know.
    pub const UNKNOWN_SENDS: Self = Self(16);
    /// It can end other than by returning, or not end.
    pub const DIVERGES: Self = Self(32);
    /// Those of a function that we cannot see.
    pub const ALL: Self = Self(63);
    /// Those that a process has on its parent.
    pub const MESSAGES: Self = Self(Self::RECEIVES.0 | Self::UNKNOWN_SENDS.0);

    pub fn has(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub fn only(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for Effects {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Effects {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Tags(u32);

impl Tags {
    pub fn insert(&mut self, tag: Tag) {
        const { assert!(Tag::ALL.len() <= 32) };
        self.0 |= 1 << tag as u32;
    }

    pub fn extend(&mut self, other: Self) {
        self.0 |= other.0;
    }

    pub fn iter(self) -> impl Iterator<Item = Tag> {
        Tag::ALL.iter().copied().filter(move |&tag| self.0 >> tag as u32 & 1 == 1)
    }
}

/// The exceptions that can leave a function.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Throws {
    /// Those of its `throw`s, one for each tag.
    pub thrown: Vec<Exception>,
    /// Those that the kernel raises on certain values.
    pub kernel: Tags,
    /// Those that it raises only if a value of unknown type has the wrong one.
    pub doubtful: Tags,
    pub unknown: bool,
}

impl Throws {
    /// The same exceptions as another process gets them, with nothing certain of their values.
    pub fn foreign(&self) -> Self {
        let weak = |it: &Exception| Exception {
            payload: it.payload.weakened().map_sources(&|_| Sources::NONE),
            ..*it
        };
        Self { thrown: self.thrown.iter().map(weak).collect(), ..*self }
    }

    pub fn add(&mut self, exception: Exception) {
        let has_room = self.thrown.len() < MAX_DISTINCT;
        match self.thrown.iter_mut().find(|known| known.tag == exception.tag) {
            Some(known) => {
                known.payload = known.payload.join(&exception.payload);
                known.from_kernel |= exception.from_kernel;
            }
            None if has_room && exception.tag.is_some() => self.thrown.push(exception),
            None => self.unknown = true,
        }
    }
}

/// What is sent, by the function at which the receiving process started, if that is known.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Messages(Vec<(Option<Symbol>, Type)>);

impl Messages {
    pub fn add(&mut self, receiver: Option<Symbol>, message: &Type) {
        let is_listed = self.0.iter().any(|(listed, _)| *listed == receiver);
        let receiver = receiver.filter(|_| is_listed || self.0.len() < MAX_DISTINCT);
        match self.0.iter_mut().find(|(listed, _)| *listed == receiver) {
            Some((_, known)) => *known = known.mix(message),
            None => self.0.push((receiver, message.clone())),
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &(Option<Symbol>, Type)> {
        self.0.iter()
    }

    /// What a process that started at `entry` can receive.
    pub fn received_by(&self, entry: Option<Symbol>) -> Type {
        let may_reach = |(receiver, _): &&(Option<Symbol>, Type)| {
            receiver.is_none() || entry.is_none() || *receiver == entry
        };
        self.0.iter().filter(may_reach).fold(Type::NEVER, |all, (_, message)| all.mix(message))
    }
}

/// How a function uses its parameters, by their bit in [`Sources`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Demands {
    /// The kinds that every use accepts.
    safe: [Kinds; 8],
    /// The kinds that some use of a part of it accepts. Only a hint, for people.
    parts: [Kinds; 8],
    /// Those whose value, and not just type, can make a fault.
    pub by_value: u8,
}

impl Default for Demands {
    fn default() -> Self {
        Self { safe: [Kinds::ANY; 8], parts: [Kinds::NONE; 8], by_value: 0 }
    }
}

impl Demands {
    #[inline]
    pub fn record(&mut self, Sources { direct, inner }: Sources, accepted: Kinds) {
        bits(direct).for_each(|bit| self.safe[bit] &= accepted);
        if !accepted.contains(Kinds::COPYABLE) {
            bits(inner).for_each(|bit| self.parts[bit] |= accepted);
        }
    }

    /// Records that a value is passed as `parameter` of a function with the demands `callee`.
    pub fn inherit(&mut self, sources: Sources, callee: &Self, parameter: usize) {
        self.record(sources, callee.safe(parameter));
        self.record(sources.of_part(), callee.parts(parameter));
        if callee.by_value & Sources::bit(parameter) != 0 {
            self.by_value |= sources.direct;
        }
    }

    pub fn safe(&self, parameter: usize) -> Kinds {
        self.safe[Sources::bit(parameter).trailing_zeros() as usize]
    }

    pub fn parts(&self, parameter: usize) -> Kinds {
        self.parts[Sources::bit(parameter).trailing_zeros() as usize]
    }
}

#[inline]
fn bits(mut mask: u8) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        lowest
    })
}

/// The outcome of analysing a function with unknown arguments.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Summary {
    /// What each argument is known to be once the function has returned, and the use that showed
    /// it.
    pub needs: Vec<(Type, Option<Site>)>,
    pub demands: Demands,
    pub result: Type,
    /// A `return` that can give no result.
    pub empty_return: Option<Site>,
    pub throws: Throws,
    pub sends: Messages,
    pub effects: Effects,
    /// Whether knowing the arguments' types would say more of what it returns, throws or sends.
    pub is_polymorphic: bool,
}

impl Summary {
    /// The start of the fixed point for a recursive function: it does nothing, and never returns.
    pub fn bottom() -> Self {
        Self {
            needs: Vec::new(),
            demands: Demands::default(),
            result: Type::NEVER,
            empty_return: None,
            throws: Throws::default(),
            sends: Messages::default(),
            effects: Effects::NONE,
            is_polymorphic: false,
        }
    }
}
