//! Analyses code again when a message that it has read has grown.
//!
//! This happens in the innermost call that holds both the reader and the sender, so the rest of
//! the program is not gone through again for each exchange.

use rustc_hash::FxHashSet;

use super::{ActivationId, Limit, Shortfall, Solver};
use crate::limits;

impl Solver<'_, '_> {
    /// Drops the activations that one has made and that rest on outdated messages. Says whether it
    /// rests on any itself, and so is to be run again.
    pub(super) fn drop_misinformed(&mut self, root: ActivationId) -> bool {
        if self.shared.mail.misinformed.last().is_none_or(|&last| last < root) {
            return false;
        }
        let mut pending = Vec::from_iter(self.shared.mail.misinformed.split_off(&root));
        let mut misinformed = FxHashSet::default();
        while let Some(id) = pending.pop() {
            if id >= root && misinformed.insert(id) {
                let history = &self.activations[id as usize].history;
                pending.extend(history.iter().flat_map(|it| &it.callers));
            }
        }
        let is_repeated = misinformed.remove(&root);
        if is_repeated && !self.spend_round(root) {
            return false;
        }

        for &id in &misinformed {
            self.contexts.remove(&self.activations, id);
            let activation = &mut self.activations[id as usize];
            (activation.exits, activation.history) = (&[], None);
        }
        self.states.retain(|(id, ..)| !misinformed.contains(id));
        if is_repeated {
            self.activations[root as usize].exits = &[];
            self.close(root + 1);
            self.users.remove(&root);
        }
        is_repeated
    }

    /// Says whether an activation has a round left. If not, it may do and send anything.
    fn spend_round(&mut self, id: ActivationId) -> bool {
        let activation = &mut self.activations[id as usize];
        let rounds = &mut activation.history.get_or_insert_default().message_rounds;
        *rounds += 1;
        let has_one = *rounds <= limits::MESSAGE_ROUNDS;
        if !has_one {
            let (function, limit) = (activation.context.function, Limit::MessageRounds);
            let site = self.program.site(function, 0);
            self.shortfalls.push(Shortfall { site, function, limit });
            activation.is_cut_short = true;
            self.shared.mail.open(self.types);
            self.shared.mail.misinformed.split_off(&id);
        }
        has_one
    }
}
