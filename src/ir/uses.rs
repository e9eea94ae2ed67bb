//! Which bodies name which.

use crate::graph::Graph;
use crate::ir::{BodyId, Module, Operand};

impl Module {
    /// The bodies that one names: in calls, function values, closures, processes, deferred calls,
    /// watchdogs, entered blocks and handlers. One that is named twice is given twice.
    pub fn used_by(&self, user: BodyId) -> impl Iterator<Item = BodyId> {
        self[user].code.operands().iter().filter_map(|operand| match operand {
            Operand::Name(name) => self.definition(*name),
            _ => None,
        })
    }

    /// The graph of [`Self::used_by`], whose nodes are the bodies' indexes.
    pub(crate) fn use_graph(&self) -> Graph {
        let mut graph = Graph::default();
        self.body_ids().for_each(|user| graph.push(self.used_by(user).map(|used| used.0)));
        graph
    }

    /// For each body, whether a run that starts at `main` can need it, by the [`Self::use_graph`].
    ///
    /// A module that is loaded at run time can name any body, whatever the copy at hand names. So
    /// every body is live if the program `is_open` to such modules.
    pub(crate) fn live_bodies(&self, uses: &Graph, main: BodyId, is_open: bool) -> Vec<bool> {
        if is_open { vec![true; self.bodies().len()] } else { uses.reachable([main.0]) }
    }
}
