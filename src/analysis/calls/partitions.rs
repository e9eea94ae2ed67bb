//! Abstract states, as the engine sees them.

use crate::analysis::cfg::{Cfg, NodeId};
use crate::analysis::domain::State;
use crate::analysis::engine::{Lattice, Likeness, Merge};
use crate::types::Types;

pub(super) struct States<'a, 't> {
    pub types: &'a Types<'t>,
    /// The graph that they go through, unless they have left it.
    pub cfg: Option<&'a Cfg>,
}

impl<'t> Lattice for States<'_, 't> {
    type State = Box<State<'t>>;

    fn tidy(&self, state: &mut Self::State, node: NodeId) {
        if let Some(cfg) = self.cfg {
            state.tidy(cfg.layout.locals.start, cfg.node(node).live);
        }
    }

    fn likeness(&self, a: &Self::State, b: &Self::State) -> Likeness {
        a.likeness(
            self.types,
            b,
            self.cfg.map_or(0..0, |cfg| cfg.layout.frame..cfg.layout.arguments.start),
        )
    }

    fn merge(&self, into: &mut Self::State, other: &Self::State, how: Merge) -> bool {
        into.merge(self.types, other, how)
    }

    fn yields_to(&self, state: &Self::State, other: &Self::State) -> bool {
        state.path.is_recovering && !other.path.is_recovering
    }
}
