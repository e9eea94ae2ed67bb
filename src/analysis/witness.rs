//! Rebuilds a path to a fault from the solver's cells, keeping only the steps that matter.

use rustc_hash::FxHashSet;

use super::fault::{Step, StepKind};
use super::flow::{Flow, Node};
use super::solver::{Cell, CellId, Solver};
use crate::graph::Graph;

/// How far back from a fault to look, and how far down another arm, in cells.
const MAX_SEARCH: usize = 128;
/// How many steps to show in one function: the last ones.
const MAX_STEPS: usize = 6;

pub(super) struct Witnesses<'a> {
    flow: &'a Flow,
    solver: &'a Solver,
    graph: Graph,
}

impl<'a> Witnesses<'a> {
    pub fn new(flow: &'a Flow, solver: &'a Solver) -> Self {
        Self { flow, solver, graph: solver.graph(flow) }
    }

    fn node(&self, cell: CellId) -> &Node {
        self.flow.node(self.solver.cells[cell as usize].node)
    }

    fn is_sole_cell(&self, cell: CellId) -> bool {
        self.solver.cell_count(self.solver.cells[cell as usize].node) == 1
    }

    /// The steps that lead to a cell, in order.
    pub fn steps_to(&self, mut cell: CellId) -> Vec<Step> {
        let mut later = FxHashSet::default();
        let (mut steps, mut last_exit) = (Vec::new(), None);
        let paths_differ = !self.is_sole_cell(cell);
        while let Some((from, step)) =
            self.solver.cells[cell as usize].arrival.filter(|_| later.len() < MAX_SEARCH)
        {
            later.insert(cell);
            last_exit = last_exit.or(step.filter(|&step| self.leaves_loop(step, from, cell)));
            steps.extend(step.and_then(|step| self.shown(step, from, cell, &later)));
            cell = from;
        }
        // If nothing else sets this path apart, it is how it left a loop.
        steps.extend(
            last_exit.filter(|exit| steps.is_empty() && (paths_differ || !exit.is_free_choice())),
        );
        steps.reverse();
        let mut rounds: Vec<(Step, u32)> = Vec::new();
        for step in steps.iter_mut().filter(|step| matches!(step.kind, StepKind::Round(_))) {
            let round = rounds
                .iter()
                .rfind(|(earlier, _)| earlier.site == step.site)
                .map_or(2, |&(_, round)| round + 1);
            step.kind = StepKind::Round(round);
            rounds.push((*step, round));
        }
        // Of several rounds in a row, the last says it all.
        steps.reverse();
        steps.dedup_by_key(|step| step.site);
        steps.truncate(MAX_STEPS);
        steps.reverse();
        steps
    }

    /// Whether every path into a cell's loop either leaves it again or comes to the cell.
    pub fn is_met_in_first_round(&self, mut cell: CellId) -> bool {
        let (component, mut later) = (self.node(cell).component, FxHashSet::default());
        let is_outside = |cell: &CellId| self.node(*cell).component != component;
        if !self.is_sole_cell(cell) {
            return false;
        }
        loop {
            let Cell { node, arrival, .. } = self.solver.cells[cell as usize];
            later.insert(cell);
            // A handler is another way to go on.
            if !self.flow.handlers(node).is_empty() || later.len() > MAX_SEARCH {
                return false;
            }
            let Some((from, step)) = arrival.filter(|(from, _)| !is_outside(from)) else {
                return true;
            };
            if step.is_some_and(|step| step.is_free_choice())
                && !self.graph.successors(from).iter().any(is_outside)
                && !self.rejoins(from, cell, &later)
            {
                return false;
            }
            cell = from;
        }
    }

    /// How to show the step from one cell to the next, if at all.
    fn shown(
        &self,
        step: Step,
        from: CellId,
        to: CellId,
        later: &FxHashSet<CellId>,
    ) -> Option<Step> {
        let (source, target) = (self.node(from), self.node(to));
        let kind = match step.kind {
            StepKind::Branch { .. } | StepKind::Round(_) if target.rank <= source.rank => {
                StepKind::Round(0)
            }
            StepKind::Round(_) => return None,
            StepKind::Branch { is_forced: false, .. } if self.rejoins(from, to, later) => {
                return None;
            }
            // Going round again would have changed nothing.
            _ if self.leaves_loop(step, from, to) && self.is_sole_cell(from) => return None,
            kind => kind,
        };
        Some(Step { kind, ..step })
    }

    /// Whether the branch's other arm comes back to the path.
    fn rejoins(&self, from: CellId, to: CellId, later: &FxHashSet<CellId>) -> bool {
        let mut seen: Vec<_> =
            self.graph.successors(from).iter().copied().filter(|&other| other != to).collect();
        let mut next = 0;
        while let Some(&cell) = seen.get(next).filter(|_| next < MAX_SEARCH) {
            if later.contains(&cell) {
                return true;
            }
            for &onward in self.graph.successors(cell) {
                if cell != from && !seen.contains(&onward) {
                    seen.push(onward);
                }
            }
            next += 1;
        }
        false
    }

    fn leaves_loop(&self, step: Step, from: CellId, to: CellId) -> bool {
        let source = self.node(from);
        matches!(step.kind, StepKind::Branch { .. })
            && source.in_cycle
            && self.node(to).component != source.component
    }
}
