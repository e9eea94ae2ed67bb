//! Compares and joins abstract states.

use std::cell::Cell;

use super::{Certainty, FIRST_CELL, Fact, State};
use crate::analysis::cfg::slot;
use crate::analysis::engine::{Likeness, Merge};
use crate::isa::Kinds;
use crate::types::{Contents, Grain, Head, Pointer, Target, Type, Types, VIEW_BIT, same_variant};

/// How far into two values a difference of shape keeps their states apart.
const SHAPE_DEPTH: u8 = 2;
/// A value with more parts than this has too many shapes to keep apart.
const SHAPE_PARTS: usize = 48;

impl<'t> State<'t> {
    /// The slots in `records` hold the machine's own records, in which every length matters.
    pub fn likeness(
        &self,
        types: &Types<'t>,
        other: &Self,
        records: std::ops::Range<u32>,
    ) -> Likeness {
        // Joined with a path that knows other processes, a solitary one would get their messages.
        let class = |state: &Self| (state.path.is_recovering, is_solitary(state[slot::PROCESS]));
        if class(self) != class(other) {
            return Likeness::Incompatible;
        }
        if self.cells.len() != other.cells.len() || self.registers != other.registers {
            return Likeness::Different;
        }
        let (differing, changed_symbols) = self.differing_facts(other);
        let mut likeness = if differing > 1 { Likeness::Alike } else { Likeness::Same };
        for (first, ours, theirs) in
            [(0, &self.slots, &other.slots), (FIRST_CELL, &self.cells, &other.cells)]
        {
            let pairs = ours.iter().zip(theirs).enumerate();
            for (at, (&a, &b)) in pairs.filter(|(_, (a, b))| !a.is_empty() || !b.is_empty()) {
                let (root, is_same) = (first + at as u32, a == b);
                if is_same && a.contents().symbols & changed_symbols == 0 {
                    continue;
                }
                let shapes =
                    Shapes { ours: self, theirs: other, minds_lengths: records.contains(&root) };
                likeness = likeness.max(match shapes.are_alike(a, b, SHAPE_DEPTH) {
                    true if is_same => Likeness::Same,
                    true => Likeness::Alike,
                    false if root == slot::PROCESS => Likeness::Related,
                    false => return Likeness::Different,
                });
            }
        }
        if self.targets != 0 && !self.has_like_targets(types, other) {
            return Likeness::Different;
        }
        likeness
    }

    /// How many facts differ in two states, and a bit for each symbolic value that may then differ.
    fn differing_facts(&self, other: &Self) -> (usize, u64) {
        let (mut differing, mut nested) = (0u64, 0);
        for (id, (a, b)) in self.facts.iter().zip(&other.facts).enumerate() {
            differing |= u64::from(a != b) << id;
            nested |= u64::from(a.ty.contents().symbols != 0) << id;
        }
        (differing.count_ones() as usize, if differing == 0 { 0 } else { differing | nested })
    }

    /// Whether the pointers that two states have in common lead to like values. One that looks into
    /// a list is about to tell its element's variant, which the list's own shape does not show.
    fn has_like_targets(&self, types: &Types<'t>, other: &Self) -> bool {
        let shapes = Shapes { ours: self, theirs: other, minds_lengths: false };
        self.slots.iter().zip(&other.slots).all(|(a, b)| match a.pointer() {
            Some(Pointer { target: Target::Root(root), path: path @ [_, ..], .. }) if a == b => {
                let targets = self.load(types, root, path).zip(other.load(types, root, path));
                targets.is_none_or(|(a, b)| shapes.are_alike(a, b, 1))
            }
            _ => true,
        })
    }

    /// Makes this state cover another, and says whether that changed it.
    pub fn merge(&mut self, types: &Types<'t>, other: &Self, how: Merge) -> bool {
        let (old, escaped) = (self.clone(), Cell::new(other.escaped));
        let join = |a: Type<'t>, b: Type<'t>| {
            if a == b {
                return a;
            }
            let (a, b) = (old.strip(types, a), other.strip(types, b));
            if types.includes(a, b) {
                return a;
            }
            let (a, b) = (old.with_view(types, a, b), other.with_view(types, b, a));
            let joined = match how {
                Merge::Join => old.bounded(types, types.join(a, b)),
                Merge::Widen => old.bounded(types, types.widen(a, b)),
                Merge::Havoc => Type::Any(a.kinds() | b.kinds()),
            };
            escaped.update(|it| it | (a.roots() | b.roots()) & !joined.roots());
            joined
        };
        self.cells.resize(self.cells.len().max(other.cells.len()), Type::NEVER);
        for (root, (a, &b)) in
            (0..).zip(self.slots.iter_mut().zip(&other.slots)).filter(|it| it.1.0 != it.1.1)
        {
            *a = match a.record().zip(b.record()) {
                // Each field of these is a register of its own.
                Some((a, b)) if root == slot::STATICS || root == slot::PROCESS => types.record(
                    a.head,
                    join(a.rest, b.rest),
                    a.zip(b).map(|(key, a, b)| (key, join(a, b))),
                ),
                _ => join(*a, b),
            };
        }
        let cells = other.cells.iter().copied().chain(std::iter::repeat(Type::NEVER));
        self.cells.iter_mut().zip(cells).for_each(|(a, b)| *a = join(*a, b));

        // A joined state is reached if either is. Its inputs stay free if each choice of them
        // reaches one of the two.
        let (ours, theirs) = (old.path.certainty, other.path.certainty);
        let differing = old.facts.iter().zip(&other.facts).filter(|(a, b)| a.ty != b.ty).count();
        let are_real = !ours.is_guess() && !theirs.is_guess();
        self.facts.truncate(other.facts.len());
        for (a, b) in self.facts.iter_mut().zip(&other.facts).filter(|(a, b)| *a != *b) {
            let ty =
                if a.ty.is_never() || b.ty.is_never() { Type::NEVER } else { join(a.ty, b.ty) };
            let is_exact = are_real && differing == 1 && joins_exactly(a.ty, b.ty, ty);
            let truth = a.truth.filter(|_| a.truth == b.truth);
            *a = Fact { ty, is_free: a.is_free && b.is_free && is_exact, truth };
        }
        self.relations.retain(|relation| other.relations.contains(relation));
        self.targets |= other.targets;
        self.escaped |= escaped.get() & !VIEW_BIT;
        self.written |= other.written;
        self.written_elsewhere |= other.written_elsewhere;
        self.registers = self.registers.max(other.registers);
        self.collect_garbage();

        // At a loop's head, the paths of the older state have been followed already.
        if how != Merge::Join || theirs < ours {
            self.path = other.path;
        }
        let is_same_fact = |(a, b): (&Fact<'t>, &Fact<'t>)| (a.ty, a.truth) == (b.ty, b.truth);
        self.slots != old.slots
            || self.cells != old.cells
            || self.relations != old.relations
            || (self.written, self.written_elsewhere) != (old.written, old.written_elsewhere)
            || self.facts.len() != old.facts.len()
            || !self.facts.iter().zip(&old.facts).all(is_same_fact)
    }

    /// Makes a state that is the only way on as certain as can be. Its guesses, whatever they were,
    /// are right for every run that gets this far.
    pub fn make_certain(&mut self, certainty: Certainty) {
        if self.path.certainty.is_guess() {
            self.facts.iter_mut().for_each(|fact| fact.is_free = false);
        }
        self.path.certainty = self.path.certainty.min(certainty);
    }

    /// Before two pointers into one root are joined, each notes what it leads to, because their
    /// joined path will say less.
    fn with_view(&self, types: &Types<'t>, value: Type<'t>, other: Type<'t>) -> Type<'t> {
        if value.roots() & other.roots() & !VIEW_BIT == 0
            || value.pointer().is_none() && !value.is_union()
        {
            return value;
        }
        types.join_all(value.variants().iter().map(|&variant| match variant.pointer() {
            Some(pointer @ Pointer { target: Target::Root(_), path, .. }) => {
                let view = self.strip(types, self.target_of(types, pointer));
                let is_cyclic = view.contents().has(Contents::VIEW);
                types.pointer(
                    pointer.target,
                    path,
                    if is_cyclic { Type::Any(view.kinds()) } else { view },
                )
            }
            _ => variant,
        }))
    }
}

/// Whether a process's record holds nothing but its identity.
fn is_solitary(process: Type<'_>) -> bool {
    process.record().is_some_and(|it| it.fields().len() == 1)
}

fn joins_exactly<'t>(a: Type<'t>, b: Type<'t>, joined: Type<'t>) -> bool {
    match a.interval().zip(b.interval()) {
        Some((a, b)) => a.joins_exactly(b) && joined.interval() == Some(a.join(b)),
        None => joined == a || joined == b,
    }
}

struct Shapes<'a, 't> {
    ours: &'a State<'t>,
    theirs: &'a State<'t>,
    minds_lengths: bool,
}

impl<'t> Shapes<'_, 't> {
    /// Whether joining two values would lose no more than numbers, texts and lengths.
    fn are_alike(&self, a: Type<'t>, b: Type<'t>, depth: u8) -> bool {
        let (a, b) = (self.ours.resolve(a), self.theirs.resolve(b));
        let is_unknown = |ty| matches!(ty, Type::Any(kinds) | Type::Variable(_, kinds) if !kinds.intersects(Kinds::EMPTY));
        let inner = |a, b| depth == 0 || self.are_alike(a, b, depth - 1);
        match (a, b) {
            _ if a == b && a.contents().symbols == 0 => true,
            // Zero is what flags are cleared to, and what must not be divided by.
            (Type::Integer(a), Type::Integer(b)) => (a == 0) == (b == 0),
            (Type::Boolean(_), Type::Boolean(_)) => false,
            _ if is_unknown(a) && !b.is_empty() || is_unknown(b) && !a.is_empty() => {
                a.kinds().intersects(b.kinds())
            }
            _ if a.is_union() || b.is_union() => a.kinds() == b.kinds(),
            _ if a.parts().len().max(b.parts().len()) > SHAPE_PARTS => a.head() == b.head(),
            _ => match (
                a.record().zip(b.record()),
                a.vector().zip(b.vector()),
                a.pointer().zip(b.pointer()),
            ) {
                (Some((a, b)), ..) => {
                    let are_closed = a.rest.is_empty() && b.rest.is_empty();
                    a.head == b.head
                        && (!are_closed || a.keys().eq(b.keys()))
                        && a.zip(b).all(|(_, a, b)| a.is_empty() == b.is_empty() && inner(a, b))
                }
                (_, Some((left, right)), _)
                    if self.minds_lengths || left.is_tuple() && right.is_tuple() =>
                {
                    left.items.len() == right.items.len()
                        && left.items.iter().zip(right.items).all(|(&a, &b)| inner(a, b))
                }
                (_, Some((left, right)), _) => {
                    (left.length == Type::Integer(0)) == (right.length == Type::Integer(0))
                }
                (.., Some(_)) => same_variant(a, b, Grain::Keys),
                _ if [a, b].iter().any(|it| matches!(it.head(), Some(Head::Folded(_)))) => {
                    a.kinds() == b.kinds()
                }
                _ => same_variant(a, b, Grain::Tags),
            },
        }
    }
}
