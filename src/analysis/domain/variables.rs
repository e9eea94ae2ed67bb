//! What a function's uses require of its unknown inputs.
//!
//! When a signature is inferred, each parameter starts as a [`Type::Variable`]. Taking a field, an
//! element or a pointer's target from one gives another, and each use notes the kinds that it
//! accepts. That makes a graph, which has a cycle where a loop or a recursion walks the data.

use smallvec::SmallVec;

use crate::analysis::program::Site;
use crate::isa::Kinds;
use crate::types::Type;

/// A way to get from one unknown value to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Use<'t> {
    /// The field or the element that a pointer's step leads to.
    Part(Type<'t>),
    /// Of a vector's elements, those that one `vpop` takes.
    Popped(Site),
    /// What it points to.
    Target,
    /// What calling it or joining it gives.
    Result,
    /// The same value, where its field `key` is the atom `tag`, or else none of the tested atoms.
    Variant { key: Type<'t>, tag: Option<Type<'t>> },
}

#[derive(Clone, Debug, Default)]
pub struct Variable<'t> {
    /// The kinds that each use accepts.
    pub demands: SmallVec<[Kinds; 2]>,
    pub uses: Vec<(Use<'t>, u32)>,
    /// The arguments of each call of it.
    pub calls: Vec<Vec<Type<'t>>>,
    /// Whether a branch asks if it is true, which a struct is not if it is empty.
    pub is_tested: bool,
    /// The variable that it was taken from, and where.
    origin: Option<(u32, Option<Site>)>,
    /// A variable that it has turned out to be the same as.
    same_as: Option<u32>,
}

#[derive(Debug, Default)]
pub struct Variables<'t>(Vec<Variable<'t>>);

impl<'t> Variables<'t> {
    pub fn fresh(&mut self) -> u32 {
        self.0.push(Variable::default());
        self.0.len() as u32 - 1
    }

    /// The variable that stands for all those that are the same as this one.
    pub fn find(&self, mut id: u32) -> u32 {
        while let Some(other) = self.0[id as usize].same_as {
            id = other;
        }
        id
    }

    pub fn get(&self, id: u32) -> &Variable<'t> {
        &self.0[self.find(id) as usize]
    }

    pub fn get_mut(&mut self, id: u32) -> &mut Variable<'t> {
        let id = self.find(id);
        &mut self.0[id as usize]
    }

    pub fn demand(&mut self, id: u32, kinds: Kinds) {
        let demands = &mut self.get_mut(id).demands;
        if !kinds.contains(Kinds::COPYABLE) && !demands.contains(&kinds) {
            demands.push(kinds);
        }
    }

    /// The variable that a use of another gives.
    ///
    /// An instruction that takes apart what it took from a value earlier is walking a list or a
    /// tree, so the part has the type of the whole.
    pub fn take(&mut self, id: u32, how: Use<'t>, site: Option<Site>) -> u32 {
        let id = self.find(id);
        let origins =
            std::iter::successors(self.0[id as usize].origin, |it| self.0[it.0 as usize].origin);
        let has_use = |whole| self.get(whole).uses.iter().any(|it| it.0 == how);
        let mut earlier =
            origins.filter(|&(whole, at)| site.is_some() && at == site && has_use(whole));
        if let Some((whole, _)) = earlier.next() {
            self.unify(whole, id);
        }
        if let Some(&(_, known)) = self.get(id).uses.iter().find(|it| it.0 == how) {
            return self.find(known);
        }
        let part = self.fresh();
        self.0[part as usize].origin = Some((id, site));
        self.get_mut(id).uses.push((how, part));
        part
    }

    pub fn unify(&mut self, a: u32, b: u32) {
        let mut pending = vec![(a, b)];
        while let Some((a, b)) = pending.pop() {
            let (a, b) = (self.find(a), self.find(b));
            if a == b {
                continue;
            }
            let (older, newer) = (a.min(b), a.max(b));
            let merged = Variable {
                same_as: Some(older),
                origin: self.0[newer as usize].origin,
                ..<_>::default()
            };
            let Variable { demands, uses, calls, is_tested, .. } =
                std::mem::replace(&mut self.0[newer as usize], merged);
            demands.into_iter().for_each(|kinds| self.demand(older, kinds));
            let kept = &mut self.0[older as usize];
            kept.calls.extend(calls);
            kept.is_tested |= is_tested;
            for (how, part) in uses {
                match kept.uses.iter().find(|it| it.0 == how) {
                    Some(&(_, known)) => pending.push((known, part)),
                    None => kept.uses.push((how, part)),
                }
            }
        }
    }
}
