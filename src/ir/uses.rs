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
    pub fn use_graph(&self) -> Graph {
        let mut graph = Graph::default();
        self.body_ids().for_each(|user| graph.push(self.used_by(user).map(|used| used.0)));
        graph
    }
}
