//! The ways out of an activation.

use smallvec::SmallVec;

use super::partitions::States;
use super::{ActivationId, Solver};
use crate::analysis::domain::{Certainty, Doubt, Outcome, State};
use crate::analysis::engine::{Lattice, Merge, partition_for};
use crate::analysis::transfer::{Cause, Ending, Exit};
use crate::types::Types;

/// Exits that can still grow.
#[derive(Debug, Default)]
pub(super) struct Exits<'t>(SmallVec<[Exit<Box<State<'t>>>; 2]>);

impl<'t> Exits<'t> {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Adds one, and says whether that made them grow.
    pub fn add(
        &mut self,
        types: &Types<'t>,
        exit: Exit<Box<State<'t>>>,
        how: Merge,
        distinct_paths: usize,
    ) -> bool {
        let (exits, states) = (&mut self.0, States { types, cfg: None });
        if exits.is_empty() {
            exits.push(exit);
            return true;
        }
        let alike: SmallVec<[_; 8]> =
            (0..exits.len()).filter(|&at| exits[at].ending == exit.ending).collect();
        if alike.iter().any(|&at| states.yields_to(&exit.state, &exits[at].state)) {
            return false;
        }
        let known = alike.iter().map(|&at| &exits[at].state);
        match partition_for(&states, known, &exit.state, distinct_paths) {
            Some(at) => states.merge(&mut exits[alike[at]].state, &exit.state, how),
            None => {
                exits.retain(|known| {
                    known.ending != exit.ending || !states.yields_to(&known.state, &exit.state)
                });
                exits.push(exit);
                true
            }
        }
    }

    /// What one round of a recursion makes certain, a later one may not.
    fn doubt_if_several(&mut self) {
        let foretold = self.0.iter().filter(|it| it.ending != Ending::Throw(Cause::Possible));
        if foretold.count() > 1 {
            for Exit { state, site, .. } in &mut self.0 {
                if state.path.certainty == Certainty::Always {
                    state.path.certainty = Certainty::Guess(Doubt::Condition, *site);
                }
            }
        }
    }
}

impl<'t> Solver<'_, 't> {
    /// Stores the exits of a run. Those of an activation on a cycle only ever grow.
    pub(super) fn store_exits(&mut self, id: ActivationId, mut exits: Exits<'t>) {
        let (types, activation) = (self.types, &mut self.activations[id as usize]);
        if let Some((growths, users)) = self.users.get_mut(&id) {
            let known = activation.exits.iter().map(|exit| exit.map(Outcome::unpack));
            let mut has_grown = activation.is_cut_short;
            for exit in std::mem::replace(&mut exits, Exits(known.collect())).0 {
                has_grown |= exits.add(types, exit, Merge::after(*growths), 0);
            }
            exits.doubt_if_several();
            if has_grown {
                *growths += 1;
                self.outdated.extend(users.drain());
            }
        }
        activation.exits =
            types.keep_all(exits.0.iter().map(|exit| exit.map(|it| it.outcome(types))));
        exits.0.into_iter().for_each(|exit| self.shared.pool.give(exit.state));
    }
}
