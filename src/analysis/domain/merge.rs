//! Joins abstract states.

use std::cell::Cell;

use super::{Certainty, Fact, State};
use crate::analysis::cfg::slot;
use crate::analysis::engine::Merge;
use crate::types::{Contents, Pointer, Target, Type, Types, VIEW_BIT};

impl<'t> State<'t> {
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

fn joins_exactly<'t>(a: Type<'t>, b: Type<'t>, joined: Type<'t>) -> bool {
    match a.interval().zip(b.interval()) {
        Some((a, b)) => a.joins_exactly(b) && joined.interval() == Some(a.join(b)),
        None => joined == a || joined == b,
    }
}
