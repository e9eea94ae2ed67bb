//! How each activation is reached, and which exceptions nothing on the way to it would handle.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::analysis::calls::{ActivationId, Solver};
use crate::analysis::domain::Certainty;
use crate::analysis::events::Crossing;
use crate::analysis::fault::Tags;

/// An activation that no known code calls.
#[derive(Clone, Copy, Debug)]
pub struct Root {
    pub id: ActivationId,
    /// Whether it is ever called, as main and a library's functions are.
    pub is_real: bool,
}

/// The way from a caller into an activation. A joiner counts as a caller, since it gets the exception.
#[derive(Clone, Copy, Debug)]
pub struct Way {
    pub caller: ActivationId,
    pub crossing: Crossing,
    pub is_join: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Reach {
    /// The tags that some chain of calls leaves unhandled. It is empty if there is no chain.
    pub unhandled: Tags,
    /// The same, of the chains that some run takes.
    pub really_unhandled: Tags,
    /// The same, of the chains from a call that fails whenever it is reached.
    pub doomed: Tags,
    /// The last step of the surest chain.
    pub best: Option<Way>,
    pub ways: SmallVec<[Way; 1]>,
    pub is_root: bool,
}

#[derive(Debug)]
pub struct Reaches {
    /// Only those that lead to a fault are listed.
    suspects: FxHashMap<ActivationId, Reach>,
    unreached: Reach,
}

impl Reaches {
    pub fn new(solver: &Solver<'_, '_>, roots: &[Root]) -> Self {
        let activations = &solver.activations;
        let joined: FxHashSet<_> =
            activations.iter().flat_map(|it| it.joins()).map(|it| it.1).collect();
        let mut starts: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for edge in activations.iter().flat_map(|it| it.calls()) {
            edge.process
                .into_iter()
                .for_each(|process| starts.entry(process).or_default().push(edge.callee));
        }
        let ways_from = |caller: ActivationId| {
            let activation = &activations[caller as usize];
            let calls = activation.calls().iter().map(|edge| {
                // What a process throws goes to its joiner, and never to the code that started it.
                let catches = edge
                    .process
                    .map(|it| if joined.contains(&it) { Tags::CATCHABLE } else { Tags::NONE });
                (
                    edge.callee,
                    Crossing { catches: catches.unwrap_or(edge.crossing.catches), ..edge.crossing },
                    false,
                )
            });
            let joins = activation.joins().iter().flat_map(|(crossing, process)| {
                let is_alike = |callee: &&ActivationId| {
                    activations[**callee as usize].context.is_recovering
                        || !crossing.path.is_recovering
                };
                starts
                    .get(process)
                    .into_iter()
                    .flatten()
                    .filter(is_alike)
                    .map(|&callee| (callee, *crossing, true))
            });
            calls
                .chain(joins)
                .filter(|it| activations[it.0 as usize].is_suspect)
                .map(move |(callee, crossing, is_join)| (callee, Way { caller, crossing, is_join }))
                .collect::<SmallVec<[_; 8]>>()
        };

        let mut reaches: FxHashMap<ActivationId, Reach> = FxHashMap::default();
        for root in roots {
            let reach = reaches.entry(root.id).or_default();
            (reach.unhandled, reach.is_root) = (Tags::ALL, true);
            reach.really_unhandled = if root.is_real { Tags::ALL } else { Tags::NONE };
        }
        let (mut pending, mut seen) = (
            roots.iter().map(|root| root.id).collect::<VecDeque<_>>(),
            vec![false; activations.len()],
        );
        while let Some(caller) = pending.pop_front() {
            let is_first_visit = !std::mem::replace(&mut seen[caller as usize], true);
            let Reach { unhandled, really_unhandled, doomed, .. } = reaches[&caller];
            let cfg = solver.program.cfg(activations[caller as usize].context.function);
            for (callee, way) in ways_from(caller) {
                let Crossing { node, path, catches } = way.crossing;
                let (site, coverage) = (cfg.site(node), &solver.shared.coverage);
                let always_fails = activations[callee as usize].doom.is_some()
                    && Some(node) != cfg.epilogue
                    && !coverage.is_passed_by_like(site, path);
                let doomed = match path.certainty {
                    _ if always_fails => unhandled,
                    Certainty::Always => doomed,
                    _ => Tags::NONE,
                };
                let real = if path.certainty.is_guess() { Tags::NONE } else { really_unhandled };
                let reach = reaches.entry(callee).or_default();
                let old = [reach.unhandled, reach.really_unhandled, reach.doomed];
                let new = [unhandled, real, doomed].map(|tags| tags.without(catches));
                let is_better =
                    old[0] == Tags::NONE || old[1] == Tags::NONE && new[1] != Tags::NONE;
                if is_better && !reach.is_root {
                    reach.best = Some(way);
                }
                reach.ways.extend(is_first_visit.then_some(way));
                let new = [0, 1, 2].map(|at| old[at].with(new[at]));
                [reach.unhandled, reach.really_unhandled, reach.doomed] = new;
                pending.extend((new != old).then_some(callee));
            }
        }
        Self { suspects: reaches, unreached: Reach::default() }
    }

    pub fn of(&self, id: ActivationId) -> &Reach {
        self.suspects.get(&id).unwrap_or(&self.unreached)
    }

    /// The surest chain of calls that leads to an activation, the last call first.
    pub fn chain(&self, id: ActivationId) -> impl Iterator<Item = Way> {
        std::iter::successors(self.of(id).best, |way| self.of(way.caller).best)
            .take(self.suspects.len())
    }
}
