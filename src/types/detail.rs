//! What a type knows beyond its kinds: constants, contents and links.

use std::sync::Arc;

use super::{Key, Kinds, Name, Place, Relation, Site, Type, Vector};
use crate::symbol::Symbol;

/// How many targets a pointer keeps apart, or functions a callable value.
const MAX_ALTERNATIVES: usize = 4;
/// How many different literals are remembered of one value.
const MAX_LITERALS: usize = 16;
/// How much one arm of a guard can say.
const MAX_ASSUMPTIONS: usize = 16;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Detail {
    None,
    Integer(i64),
    /// The bits of an `f64`.
    Float(u64),
    /// The contents of a string or atom.
    Literal(Symbol),
    /// The length of a text, or the width of a bit string.
    Size(u32),
    /// A literal text.
    Text {
        contents: Symbol,
        length: u32,
    },
    /// One of the five above on every path, but not the same.
    Several,
    /// Like `Several`, and one of these literals. Sorted.
    Among(Arc<Vec<Symbol>>),
    /// A value that [relations](super::Relation) can speak of, and what else is known of it.
    Named(Arc<(Name, Detail)>),
    Guard(Arc<Guard>),
    Pointer(Arc<Pointer>),
    /// The register is a reference to another, which `capture` made. Without a place, we have
    /// lost track of which.
    Shared(Option<Arc<Place>>),
    Vector(Arc<Vector>),
    Struct(Arc<Record>),
    Callable(Arc<Callable>),
    Exception(Arc<Exception>),
    Process(Arc<Process>),
}

/// What a condition's value says of other registers.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Guard {
    pub if_true: Vec<Assumption>,
    pub if_false: Vec<Assumption>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Assumption {
    pub fact: Fact,
    pub holds: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Fact {
    Empty(Place),
    Live(Place),
    True(Place),
    Related(Relation),
}

impl Fact {
    pub fn place_mut(&mut self) -> Option<&mut Place> {
        match self {
            Self::Empty(place) | Self::Live(place) | Self::True(place) => Some(place),
            Self::Related(_) => None,
        }
    }

    pub fn place(mut self) -> Option<Place> {
        self.place_mut().copied()
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Pointer {
    /// The kinds of its target, which cannot change. The rest is read from the target itself.
    pub pointee: Type,
    /// Where its target lies, each on some path. Sorted.
    pub targets: Vec<Place>,
    /// Whether on some path we know neither its target nor whether that is alive.
    pub untracked: bool,
    /// Why, on some path, its target is gone.
    pub expired: Option<Expiry>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Expiry {
    pub site: Site,
    /// Whether the target lives on, but in another process.
    pub foreign: bool,
}

/// The fields of a struct, the registers of a closure, or the statics and globals of a process.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Record {
    /// Sorted by key, and none the same as `rest`.
    fields: Vec<(Key, Type)>,
    /// What every other key holds.
    rest: Type,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Callable {
    /// The function that it calls, each on some path. Sorted.
    pub functions: Vec<Symbol>,
    pub registers: Record,
    pub register_count: Option<u16>,
    /// Whether data decides which function it calls, and not the path taken.
    pub is_mixed: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Exception {
    pub tag: Option<Symbol>,
    pub payload: Type,
    /// Whether the kernel may have raised it, in which case its message can be taken again.
    pub from_kernel: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Process {
    /// The function at which it started.
    pub entry: Option<Symbol>,
    pub result: Type,
    pub joined: Joined,
    /// Whether it is the running process, on every path.
    pub is_self: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Joined {
    /// Where it was joined, on some path.
    pub at: Option<Site>,
    /// Whether on some path it was not.
    pub maybe_not: bool,
}

impl Guard {
    pub fn testing(fact: Fact) -> Self {
        let mut guard = Self::default();
        guard.extend(fact);
        guard
    }

    /// Adds a fact that holds just when the condition is true.
    pub fn extend(&mut self, fact: Fact) {
        for (assumptions, holds) in [(&mut self.if_true, true), (&mut self.if_false, false)] {
            if assumptions.len() < MAX_ASSUMPTIONS {
                assumptions.push(Assumption { fact, holds });
            }
        }
    }

    pub fn negated(self) -> Self {
        Self { if_true: self.if_false, if_false: self.if_true }
    }

    /// The guard of a conjunction, whose being false says nothing.
    pub fn and(mut self, other: Self) -> Self {
        self.if_true.extend(other.if_true);
        self.if_true.truncate(MAX_ASSUMPTIONS);
        Self { if_true: self.if_true, if_false: Vec::new() }
    }
}

impl Pointer {
    /// Its target, if that is the same live one on every path.
    pub fn sole_target(&self) -> Option<Place> {
        match self.targets[..] {
            [target] if !self.untracked => Some(target),
            _ => None,
        }
    }

    pub fn may_be_live(&self) -> bool {
        self.untracked || !self.targets.is_empty()
    }

    pub(super) fn is_ambiguous(&self) -> bool {
        self.targets.len() + usize::from(self.untracked) + usize::from(self.expired.is_some()) > 1
    }
}

impl Record {
    /// A record in which every key holds `rest`.
    pub fn filled(rest: Type) -> Self {
        Self { fields: Vec::new(), rest }
    }

    pub fn get(&self, key: Key) -> &Type {
        self.position(key).map_or(&self.rest, |at| &self.fields[at].1)
    }

    pub fn set(&mut self, key: Key, ty: Type) {
        match (self.position(key), ty == self.rest) {
            (Ok(at), true) => drop(self.fields.remove(at)),
            (Ok(at), false) => self.fields[at].1 = ty,
            (Err(at), false) => self.fields.insert(at, (key, ty)),
            (Err(_), true) => {}
        }
    }

    pub fn fields(&self) -> &[(Key, Type)] {
        &self.fields
    }

    pub fn rest(&self) -> &Type {
        &self.rest
    }

    pub fn parts(&self) -> impl Iterator<Item = &Type> {
        self.fields.iter().map(|(_, ty)| ty).chain([&self.rest])
    }

    pub fn map(&self, mut change: impl FnMut(&Type) -> Type) -> Self {
        let rest = change(&self.rest);
        let fields = self.fields.iter().map(|(key, ty)| (*key, change(ty)));
        Self { fields: fields.filter(|(_, ty)| *ty != rest).collect(), rest }
    }

    fn position(&self, key: Key) -> Result<usize, usize> {
        self.fields.binary_search_by_key(&key, |&(key, _)| key)
    }

    fn join(&self, other: &Self) -> Self {
        let keys = |record: &Self| Vec::from_iter(record.fields.iter().map(|&(key, _)| key));
        // Which computed keys it has depends on data, not on which path is taken.
        let rest = self.rest.join(&other.rest);
        let rest = if rest.has_value() { rest.weakened() } else { rest };
        let fields = union(&keys(self), &keys(other))
            .into_iter()
            .map(|key| (key, self.get(key).join(other.get(key))));
        Self { fields: fields.filter(|(_, ty)| *ty != rest).collect(), rest }
    }
}

fn union<T: Ord + Copy>(a: &[T], b: &[T]) -> Vec<T> {
    let mut all = [a, b].concat();
    all.sort();
    all.dedup();
    all
}

fn common<T: PartialEq>(a: Option<T>, b: Option<T>) -> Option<T> {
    a.filter(|a| Some(a) == b.as_ref())
}

fn either<T: Ord>(a: Option<T>, b: Option<T>) -> Option<T> {
    a.into_iter().chain(b).min()
}

impl Detail {
    /// Visits the types directly within this one.
    #[inline]
    pub fn for_each_part(&self, mut visit: impl FnMut(&Type)) {
        match self {
            Self::Pointer(pointer) => visit(&pointer.pointee),
            Self::Vector(vector) => vector.parts().for_each(visit),
            Self::Struct(record) => record.parts().for_each(visit),
            Self::Callable(callable) => callable.registers.parts().for_each(visit),
            Self::Exception(exception) => visit(&exception.payload),
            Self::Process(process) => visit(&process.result),
            _ => {}
        }
    }

    pub fn any_part(&self, mut test: impl FnMut(&Type) -> bool) -> bool {
        let mut found = false;
        self.for_each_part(|part| found = found || test(part));
        found
    }

    /// Replaces the types directly within this one.
    pub fn map_parts(&self, mut change: impl FnMut(&Type) -> Type) -> Self {
        match self {
            Self::Pointer(it) => Self::Pointer(Arc::new(Pointer {
                pointee: change(&it.pointee),
                targets: it.targets.clone(),
                ..**it
            })),
            Self::Vector(it) => Self::Vector(Arc::new(it.map(change))),
            Self::Struct(it) => Self::Struct(Arc::new(it.map(change))),
            Self::Callable(it) => Self::Callable(Arc::new(Callable {
                functions: it.functions.clone(),
                registers: it.registers.map(change),
                ..**it
            })),
            Self::Exception(it) => {
                Self::Exception(Arc::new(Exception { payload: change(&it.payload), ..**it }))
            }
            Self::Process(it) => {
                Self::Process(Arc::new(Process { result: change(&it.result), ..**it }))
            }
            other => other.clone(),
        }
    }

    /// Whether it refers to something outside the value, and so can go out of date.
    pub(super) fn is_link(&self) -> bool {
        matches!(self, Self::Pointer(_) | Self::Shared(_) | Self::Guard(_) | Self::Named(_))
    }

    /// The kind of container whose contents it gives, if it does.
    pub(super) fn container(&self) -> Option<Kinds> {
        match self {
            Self::Vector(_) => Some(Kinds::VECTOR),
            Self::Struct(_) => Some(Kinds::STRUCT),
            _ => None,
        }
    }

    /// What is known apart from any name.
    pub fn unnamed(&self) -> &Self {
        match self {
            Self::Named(named) => &named.1,
            _ => self,
        }
    }

    /// The literals that it is one of, if those are known.
    pub fn literals(&self) -> Option<&[Symbol]> {
        match self.unnamed() {
            Self::Literal(contents) | Self::Text { contents, .. } => {
                Some(std::slice::from_ref(contents))
            }
            Self::Among(literals) => Some(literals),
            _ => None,
        }
    }

    /// Whether it is a constant on every path, but not the same.
    pub fn is_several(&self) -> bool {
        matches!(self.unnamed(), Self::Several | Self::Among(_))
    }

    fn is_constant(&self) -> bool {
        matches!(
            self,
            Self::Integer(_)
                | Self::Float(_)
                | Self::Literal(_)
                | Self::Size(_)
                | Self::Text { .. }
                | Self::Several
                | Self::Among(_)
        )
    }

    pub(super) fn join(&self, other: &Self) -> Self {
        match (self, other) {
            _ if self == other => self.clone(),
            // Writing to what may be a reference can change another register, so that must not be
            // forgotten.
            (Self::Shared(_), _) | (_, Self::Shared(_)) => Self::Shared(None),
            (Self::Named(a), Self::Named(b)) if a.0 == b.0 => {
                Self::Named(Arc::new((a.0, a.1.join(&b.1))))
            }
            (Self::Named(_), _) | (_, Self::Named(_)) => self.unnamed().join(other.unnamed()),
            (Self::Literal(_) | Self::Among(_), Self::Literal(_) | Self::Among(_)) => {
                let [a, b] = [self, other].map(|it| it.literals().unwrap_or_default());
                Some(union(a, b))
                    .filter(|all| all.len() <= MAX_LITERALS)
                    .map_or(Self::Several, |all| Self::Among(Arc::new(all)))
            }
            (
                Self::Size(a) | Self::Text { length: a, .. },
                Self::Size(b) | Self::Text { length: b, .. },
            ) if a == b => Self::Size(*a),
            _ if self.is_constant() && other.is_constant() => Self::Several,
            (Self::Pointer(a), Self::Pointer(b)) => {
                let mut targets = union(&a.targets, &b.targets);
                let untracked = a.untracked || b.untracked || targets.len() > MAX_ALTERNATIVES;
                targets.truncate(MAX_ALTERNATIVES);
                Self::Pointer(Arc::new(Pointer {
                    pointee: a.pointee.join(&b.pointee),
                    targets,
                    untracked,
                    expired: either(a.expired, b.expired),
                }))
            }
            (Self::Vector(a), Self::Vector(b)) => Self::Vector(Arc::new(a.join(b))),
            (Self::Struct(a), Self::Struct(b)) => Self::Struct(Arc::new(a.join(b))),
            (Self::Callable(a), Self::Callable(b)) => {
                let functions = union(&a.functions, &b.functions);
                let registers = a.registers.join(&b.registers);
                // One closure's empty slot must not be blamed on another's body.
                let registers = match functions.len() {
                    1 => registers,
                    2..=MAX_ALTERNATIVES => registers.map(Type::weakened),
                    _ => return Self::None,
                };
                Self::Callable(Arc::new(Callable {
                    functions,
                    registers,
                    register_count: common(a.register_count, b.register_count),
                    is_mixed: a.is_mixed || b.is_mixed,
                }))
            }
            (Self::Exception(a), Self::Exception(b)) => Self::Exception(Arc::new(Exception {
                tag: common(a.tag, b.tag),
                payload: a.payload.join(&b.payload),
                from_kernel: a.from_kernel || b.from_kernel,
            })),
            (Self::Process(a), Self::Process(b)) => Self::Process(Arc::new(Process {
                entry: common(a.entry, b.entry),
                result: a.result.join(&b.result),
                joined: Joined {
                    at: either(a.joined.at, b.joined.at),
                    maybe_not: a.joined.maybe_not || b.joined.maybe_not,
                },
                is_self: a.is_self && b.is_self,
            })),
            _ => Self::None,
        }
    }

    /// Keeps only what holds on every path.
    pub(super) fn weakened(&self) -> Self {
        match self.map_parts(Type::weakened) {
            Self::Pointer(pointer) if pointer.is_ambiguous() => Self::Pointer(Arc::new(Pointer {
                pointee: pointer.pointee.clone(),
                targets: Vec::new(),
                untracked: true,
                expired: None,
            })),
            Self::Callable(mut callable) if callable.functions.len() > 1 => {
                Arc::make_mut(&mut callable).is_mixed = true;
                Self::Callable(callable)
            }
            Self::Process(mut process) if process.joined.maybe_not => {
                Arc::make_mut(&mut process).joined.at = None;
                Self::Process(process)
            }
            other => other,
        }
    }
}
