//! The fixed-point engine. It knows no instruction.
//!
//! States wait in *cells* at the start of nodes. Components are finished in topological order, and
//! a cyclic one is swept in reverse postorder until nothing changes. Usually a node has one cell.
//! To confirm a fault it has several, which keep apart the paths that differ in the slots that
//! matter, so that each path's constants and conditions survive the joins.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hash::Hasher;

use rustc_hash::FxHasher;

use super::fault::Step;
use super::flow::{Flow, NodeId};
use super::plan::KeySlot;
use super::slots::Merges;
use super::state::State;
use super::value::Value;
use crate::graph::Graph;
use crate::types::Type;

/// How many cells a node may have. Further paths share one more, in which nothing is certain.
const MAX_CELLS_PER_NODE: usize = 40;
/// How many of them constants tell apart. Further paths are told apart only by their types.
const MAX_CELLS_BY_VALUE: usize = 16;
/// How many slots tell a node's cells apart.
const MAX_KEY_SLOTS: usize = 64;

pub(super) type CellId = u32;

#[derive(Debug)]
pub(super) struct Cell {
    pub node: NodeId,
    /// The cell from which a state first came, and the step that it took, if any.
    pub arrival: Option<(CellId, Option<Step>)>,
    /// How often it has run. Only what its last run found rests on its final state.
    pub runs: u32,
    state: Option<State>,
    key: u64,
    is_queued: bool,
    next_of_node: Option<CellId>,
}

/// Reused from function to function.
#[derive(Debug, Default)]
pub(super) struct Solver {
    pub cells: Vec<Cell>,
    /// Every edge between cells, if `records_edges`.
    edges: Vec<(CellId, CellId)>,
    /// Whether paths that differ had to share a cell.
    pub has_overflowed: bool,
    records_edges: bool,
    /// Sorted.
    key_slots: Vec<KeySlot>,
    first_of_node: Vec<Option<CellId>>,
    /// By component, sweep and rank.
    queue: BinaryHeap<Reverse<(u32, u32, u32, CellId)>>,
    /// The component, sweep and rank of the running cell.
    position: (u32, u32, u32),
    /// The cells of the current cycle, whose states are kept until it is finished.
    kept: Vec<CellId>,
    merges: Merges,
}

impl Solver {
    pub fn start(
        &mut self,
        flow: &Flow,
        entry: State,
        key_slots: Vec<KeySlot>,
        records_edges: bool,
    ) {
        self.cells.clear();
        self.edges.clear();
        self.queue.clear();
        self.kept.clear();
        self.merges.clear();
        self.has_overflowed = false;
        self.first_of_node.clear();
        self.first_of_node.resize(flow.nodes.len(), None);
        (self.key_slots, self.records_edges, self.position) = (key_slots, records_edges, (0, 0, 0));
        self.arrive(flow, 0, entry, None, |_, _| {});
    }

    /// The edges between cells: those that were taken if they were recorded, or else all.
    pub fn graph(&self, flow: &Flow) -> Graph {
        let mut edges = self.edges.clone();
        if !self.records_edges {
            for (id, cell) in (0..).zip(&self.cells) {
                let onward =
                    flow.successors(cell.node).iter().flat_map(|&node| self.cells_of(node));
                edges.extend(onward.map(|to| (id, to)));
            }
        }
        edges.sort_unstable();
        edges.dedup();
        let mut edges = edges.into_iter().peekable();
        let mut graph = Graph::default();
        for cell in 0..self.cells.len() as CellId {
            graph.push(std::iter::from_fn(|| {
                edges.next_if(|&(from, _)| from == cell).map(|(_, to)| to)
            }));
        }
        graph
    }

    pub fn keeps_paths_apart(&self) -> bool {
        !self.key_slots.is_empty()
    }

    pub fn reached(&self, node: NodeId) -> bool {
        self.first_of_node[node as usize].is_some()
    }

    pub fn cell_count(&self, node: NodeId) -> usize {
        self.cells_of(node).count()
    }

    fn cells_of(&self, node: NodeId) -> impl Iterator<Item = CellId> {
        std::iter::successors(self.first_of_node[node as usize], |&id| {
            self.cells[id as usize].next_of_node
        })
    }

    /// The next cell to run, and its state.
    pub fn next(&mut self, flow: &Flow) -> Option<(CellId, State)> {
        let Reverse((component, sweep, rank, id)) = self.queue.pop()?;
        if component != self.position.0 {
            self.kept.drain(..).for_each(|finished| self.cells[finished as usize].state = None);
        }
        self.position = (component, sweep, rank);
        let node = self.cells[id as usize].node;
        let is_joined_again =
            flow.node(node).in_cycle && (self.keeps_paths_apart() || !flow.has_one_way_in(node));
        let cell = &mut self.cells[id as usize];
        cell.is_queued = false;
        cell.runs += 1;
        if !is_joined_again {
            return Some((id, cell.state.take()?));
        } else if cell.runs == 1 {
            self.kept.push(id);
        }
        Some((id, cell.state.clone()?))
    }

    /// Brings a state to the start of a node, showing `meet` each pair of values that it joins.
    /// Returns how much work that was.
    pub fn arrive(
        &mut self,
        flow: &Flow,
        node: NodeId,
        state: State,
        arrival: Option<(CellId, Option<Step>)>,
        mut meet: impl FnMut(&Value, &Value),
    ) -> u32 {
        let id = self.cell_for(flow, node, &state, arrival);
        if self.records_edges {
            self.edges.extend(arrival.map(|(from, _)| (from, id)));
        }
        let join_types = match (self.keeps_paths_apart(), flow.node(node).in_cycle) {
            (true, _) => join_alike,
            (_, true) => join_in_loop,
            _ => Type::join,
        };
        let cell = &mut self.cells[id as usize];
        let (changed, waiting) = match &mut cell.state {
            Some(waiting) => {
                let changed = waiting.merge(
                    &state,
                    flow.node(node).in_cycle.then_some(&mut self.merges),
                    |ours, theirs| {
                        meet(ours, theirs);
                        ours.joined(theirs, join_types)
                    },
                );
                (changed, waiting)
            }
            empty => (true, empty.insert(state)),
        };
        let work = std::mem::take(&mut waiting.work);
        if changed && !std::mem::replace(&mut cell.is_queued, true) {
            let (component, rank) =
                (flow.node(node).component, flow.node(node).rank.unwrap_or_default());
            let (current_component, sweep, current_rank) = self.position;
            let sweep = if component == current_component {
                sweep + u32::from(rank <= current_rank)
            } else {
                0
            };
            self.queue.push(Reverse((component, sweep, rank, id)));
        }
        work
    }

    fn cell_for(
        &mut self,
        flow: &Flow,
        node: NodeId,
        state: &State,
        arrival: Option<(CellId, Option<Step>)>,
    ) -> CellId {
        let expired = self.key_slots.partition_point(|key| key.until < flow.node(node).component);
        let (mut types, mut values) = (FxHasher::default(), FxHasher::default());
        for key in self.key_slots[expired..].iter().take(MAX_KEY_SLOTS) {
            let ty = &state.get(key.slot).ty;
            types.write_u64(ty.shape());
            if key.by_value {
                ty.hash_value(&mut values);
            }
        }
        let (coarse, fine) = (types.finish(), types.finish() ^ values.finish());

        let cell_with = |key| self.cells_of(node).find(|&id| self.cells[id as usize].key == key);
        if let Some(id) = cell_with(fine) {
            return id;
        }
        let (count, newest) = (self.cell_count(node), self.first_of_node[node as usize]);
        let key = if count < MAX_CELLS_BY_VALUE { fine } else { coarse };
        if let Some(id) = cell_with(key) {
            return id;
        } else if let Some(id) = newest.filter(|_| count > MAX_CELLS_PER_NODE) {
            self.has_overflowed = true;
            return id;
        }
        let id = self.cells.len() as CellId;
        self.cells.push(Cell {
            node,
            arrival,
            runs: 0,
            state: None,
            key,
            is_queued: false,
            next_of_node: newest,
        });
        self.first_of_node[node as usize] = Some(id);
        id
    }
}

/// A constant that differs from round to round is forgotten at once, which saves a sweep.
fn join_in_loop(a: &Type, b: &Type) -> Type {
    a.join(b).without_several_values()
}

/// Paths that share a cell although they differ can no longer be told apart, so a fault on just
/// one of them could not be confirmed.
fn join_alike(a: &Type, b: &Type) -> Type {
    if a.shape() == b.shape() { a.join(b) } else { a.mix(b) }
}
