//! The order in which abstract states go through a graph, and when they are merged. Knows no opcode.
//!
//! States wait at nodes and go on in the order of the nodes, so all the paths to a node arrive
//! before any leaves it. A jump back waits until the rest of its loop is done. States that wait
//! together are joined if they are alike, and otherwise stay apart as *partitions*.
//!
//! There is one mechanism for loops. A loop's head lets states through unchanged for a number of
//! rounds. After that it keeps a state for each partition, and widens it until it covers all that
//! arrive.

use std::collections::BTreeMap;

use smallvec::SmallVec;

use super::cfg::{Cfg, NONE, NodeId};
use crate::limits::{self, Precision};

/// What the engine needs of abstract states.
pub trait Lattice {
    type State: Clone;

    /// Drops what cannot matter from a node on, so that more states are alike.
    fn tidy(&self, state: &mut Self::State, node: NodeId);

    fn likeness(&self, a: &Self::State, b: &Self::State) -> Likeness;

    /// Makes `into` cover `other`, and says whether that changed it.
    fn merge(&self, into: &mut Self::State, other: &Self::State, how: Merge) -> bool;

    /// Whether `state` is of no interest where `other` also is.
    fn yields_to(&self, state: &Self::State, other: &Self::State) -> bool;
}

/// How much would be lost by joining two states.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    /// Nothing.
    Same,
    /// Only numbers, texts and lengths.
    Alike,
    /// Also which other processes there are.
    Related,
    /// Which registers are filled, or with which variants.
    Different,
    /// They must not be joined.
    Incompatible,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Merge {
    Join,
    Widen,
    /// Whatever still changes becomes unknown.
    Havoc,
}

impl Merge {
    /// How to merge into something that has grown this many times.
    pub fn after(growths: u32) -> Self {
        if growths < limits::WIDENINGS { Self::Widen } else { Self::Havoc }
    }
}

/// The partition that a state should be merged into, if any.
pub fn partition_for<'a, L: Lattice<State: 'a>>(
    lattice: &L,
    partitions: impl ExactSizeIterator<Item = &'a L::State>,
    state: &L::State,
    distinct_paths: usize,
) -> Option<usize> {
    let count = partitions.len();
    let (likeness, at) = partitions.map(|other| lattice.likeness(other, state)).zip(0..).min()?;
    let is_merged = match likeness {
        Likeness::Same => true,
        Likeness::Alike => count >= distinct_paths,
        Likeness::Related => count >= limits::RELATED_PARTITIONS,
        Likeness::Different => count >= limits::PARTITIONS,
        Likeness::Incompatible => false,
    };
    is_merged.then_some(at)
}

#[derive(Debug)]
struct Loop<S> {
    rounds_left: u32,
    /// How many times a state had forked when the last round began.
    forks: u32,
    /// Each partition's widened state, and how many times it has grown.
    partitions: Vec<(S, u32)>,
}

/// The states of one function that have yet to go on.
#[derive(Debug)]
pub struct Worklist<'a, S> {
    cfg: &'a Cfg,
    precision: Precision,
    waiting: BTreeMap<u64, (NodeId, SmallVec<[S; 1]>)>,
    /// The states that waited at one node, and are now going on from it.
    leaving: (NodeId, SmallVec<[S; 1]>),
    loops: Vec<Loop<S>>,
    forks: u32,
    /// How many states are waiting or kept at loops' heads.
    held: usize,
    /// Whether any states have been joined or widened.
    pub has_merged: bool,
}

impl<'a, S: Clone> Worklist<'a, S> {
    pub fn new(cfg: &'a Cfg, precision: Precision) -> Self {
        let new_loop = |_| Loop { rounds_left: limits::ROUNDS, forks: 0, partitions: Vec::new() };
        let loops = cfg.latches.iter().map(new_loop).collect();
        Self {
            cfg,
            precision,
            waiting: BTreeMap::new(),
            leaving: (0, SmallVec::new()),
            loops,
            forks: 0,
            held: 0,
            has_merged: false,
        }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.waiting.is_empty() && self.leaving.1.is_empty()
    }

    pub fn precision(&self) -> Precision {
        self.precision
    }

    pub fn held(&self) -> usize {
        self.held
    }

    /// Notes that a state went more than one way, which makes the rounds of loops dearer.
    pub fn note_fork(&mut self) {
        self.forks += 1;
    }

    /// Whether the state that is being run can go on to a node without waiting for any other.
    #[inline(always)]
    pub fn lets_pass(&mut self, from: NodeId, to: NodeId) -> bool {
        !self.cfg.node(to).is_join || self.lets_pass_join(from, to)
    }

    fn lets_pass_join(&mut self, from: NodeId, to: NodeId) -> bool {
        let node = self.cfg.node(to);
        let is_first = self.leaving.1.is_empty()
            && self.waiting.first_key_value().is_none_or(|(&turn, _)| self.turn(from, to) < turn);
        is_first && (node.loop_index == NONE || self.begins_round(from, to))
    }

    pub fn push(
        &mut self,
        lattice: &impl Lattice<State = S>,
        from: NodeId,
        to: NodeId,
        mut state: S,
    ) {
        lattice.tidy(&mut state, to);
        let turn = self.turn(from, to);
        let (_, partitions) = self.waiting.entry(turn).or_insert_with(|| (to, SmallVec::new()));
        if partitions.iter().any(|other| lattice.yields_to(&state, other)) {
            return;
        }
        self.held -= partitions.len();
        partitions.retain(|other| !lattice.yields_to(other, &state));
        match partition_for(lattice, partitions.iter(), &state, self.precision.distinct_paths) {
            Some(at) => {
                lattice.merge(&mut partitions[at], &state, Merge::Join);
                self.has_merged = true;
            }
            None => partitions.push(state),
        }
        self.held += partitions.len();
    }

    /// The next state to run, and its node.
    pub fn pop(&mut self, lattice: &impl Lattice<State = S>) -> Option<(NodeId, S)> {
        while self.leaving.1.is_empty() {
            let (turn, (node, mut states)) = self.waiting.pop_first()?;
            self.held -= states.len();
            if self.cfg.node(node).loop_index != NONE {
                let from = if turn == self.turn(node, node) { node } else { node.wrapping_sub(1) };
                let is_crowded = states.len() > 1;
                self.forks += u32::from(is_crowded);
                if !self.begins_round(from, node) {
                    states = self.widen(lattice, node, states);
                }
            }
            states.reverse();
            self.leaving = (node, states);
        }
        Some((self.leaving.0, self.leaving.1.pop()?))
    }

    /// When a state that takes an edge may go on. Inner loops come round before outer ones.
    #[inline]
    fn turn(&self, from: NodeId, to: NodeId) -> u64 {
        match self.cfg.latches.get(self.cfg.node(to).loop_index as usize) {
            Some(&latch) if to <= from && from != NONE => u64::from(latch) << 32 | u64::from(!to),
            _ => u64::from(to) << 32,
        }
    }

    /// Spends a round of a loop, if it has any left.
    fn begins_round(&mut self, from: NodeId, head: NodeId) -> bool {
        let known = &mut self.loops[self.cfg.node(head).loop_index as usize];
        let was_undecided = head <= from && from != NONE && known.forks != self.forks;
        let cost = match self.precision.undecided_rounds {
            0 => limits::ROUNDS + 1,
            rounds if was_undecided => limits::ROUNDS / rounds,
            _ => 1,
        };
        let left = known.rounds_left.checked_sub(cost);
        (known.rounds_left, known.forks) = (left.unwrap_or(0), self.forks);
        left.is_some()
    }

    /// Widens a loop's partitions to cover some states, and gives those that grew.
    fn widen(
        &mut self,
        lattice: &impl Lattice<State = S>,
        head: NodeId,
        states: SmallVec<[S; 1]>,
    ) -> SmallVec<[S; 1]> {
        let partitions = &mut self.loops[self.cfg.node(head).loop_index as usize].partitions;
        self.has_merged = true;
        let mut grown: SmallVec<[usize; 4]> = SmallVec::new();
        for state in states {
            let known = partition_for(lattice, partitions.iter().map(|it| &it.0), &state, 0);
            let at = known.unwrap_or(partitions.len());
            match partitions.get_mut(at) {
                Some((known, growths)) => {
                    if !lattice.merge(known, &state, Merge::after(*growths)) {
                        continue;
                    }
                    *growths += 1;
                }
                None => {
                    partitions.push((state, 0));
                    self.held += 1;
                }
            }
            grown.extend((!grown.contains(&at)).then_some(at));
        }
        grown.into_iter().map(|at| partitions[at].0.clone()).collect()
    }
}
