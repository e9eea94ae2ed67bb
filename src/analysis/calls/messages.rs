//! Analyses code again when a message that it has read has grown.
//!
//! This happens in the innermost call that holds both the reader and the sender, so the rest of
//! the program is not gone through again for each exchange.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{ActivationId, Limit, Shortfall, Solver};
use crate::limits;

impl Solver<'_, '_> {
    /// Whether an activation that is otherwise done must be run again. If so, those that it has
    /// made and that rest on outdated messages are dropped.
    pub(super) fn must_hear_again(&mut self, root: ActivationId) -> bool {
        let corrections = self.shared.mail.corrections;
        let Some(history) = &mut self.activations[root as usize].history else { return false };
        if std::mem::replace(&mut history.corrections, corrections) == corrections {
            return false;
        }
        let first = self.talkers.partition_point(|&id| id < root);
        let mut misinformed = self.misinformed(&self.talkers[first..]);
        if !misinformed.remove(&root) {
            return false;
        }
        let activation = &mut self.activations[root as usize];
        let rounds = &mut activation.history.get_or_insert_default().message_rounds;
        *rounds += 1;
        if *rounds > limits::MESSAGE_ROUNDS {
            let (function, limit) = (activation.context.function, Limit::MessageRounds);
            let site = self.program.site(function, 0);
            self.shortfalls.push(Shortfall { site, function, limit });
            self.talkers.truncate(first);
            return false;
        }

        activation.exits = &[];
        self.close(root + 1);
        self.users.remove(&root);
        for &id in &misinformed {
            self.contexts.remove(&self.activations, id);
            let activation = &mut self.activations[id as usize];
            (activation.exits, activation.history) = (&[], None);
        }
        let made = self.talkers.split_off(first);
        self.talkers.extend(made.into_iter().filter(|id| !misinformed.contains(id)));
        self.states.retain(|(id, ..)| !misinformed.contains(id));
        true
    }

    /// Those of some activations that have read something which has grown since, or call one that has.
    fn misinformed(&self, among: &[ActivationId]) -> FxHashSet<ActivationId> {
        let has_stale_read = |id: &ActivationId| {
            let mut reads = self.activations[*id as usize].history.iter().flat_map(|it| &it.reads);
            reads.any(|&(topic, version)| self.shared.mail.version(topic) != version)
        };
        let mut pending: Vec<_> = among.iter().copied().filter(has_stale_read).collect();
        let mut callers: FxHashMap<ActivationId, Vec<ActivationId>> = FxHashMap::default();
        for &caller in among.iter().filter(|_| !pending.is_empty()) {
            for edge in self.activations[caller as usize].calls() {
                callers.entry(edge.callee).or_default().push(caller);
            }
        }
        let mut misinformed = FxHashSet::default();
        while let Some(id) = pending.pop() {
            if misinformed.insert(id) {
                pending.extend(callers.get(&id).into_iter().flatten());
            }
        }
        misinformed
    }
}
