//! A persistent array of values. Copies share whatever neither has changed, so a function with
//! 65,535 registers pays for a branch only what the branch writes.

use std::cell::Cell;
use std::iter::repeat_n;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::value::Value;
use crate::types::{Slot, Type};

const BITS: u32 = 4;
const FAN: usize = 1 << BITS;

#[derive(Clone, Debug)]
pub(super) struct Slots {
    root: Node,
    /// How far to shift a slot's number to get its index in the root.
    shift: u32,
}

#[derive(Clone, Debug)]
struct Node {
    children: Children,
    /// False only if no value below is [tracked](Value::is_tracked).
    may_be_tracked: Cell<bool>,
}

#[derive(Clone, Debug)]
enum Children {
    Values(Rc<[Value]>),
    Nodes(Rc<[Node]>),
}

/// The outcomes of merging parts of wide states. In a nest of loops, each loop's head merges much
/// the same parts as the last; without this, time and memory would grow with the depth squared.
#[derive(Debug, Default)]
pub(super) struct Merges {
    recent: FxHashMap<[usize; 2], Merge>,
    /// Those to drop next, unless they are asked for first.
    older: FxHashMap<[usize; 2], Merge>,
}

#[derive(Debug)]
struct Merge {
    /// Kept so that their addresses go on meaning the same contents.
    _inputs: [Node; 2],
    changed: Option<Node>,
}

impl Merges {
    const MAX_RECENT: usize = 256;

    pub fn clear(&mut self) {
        if !self.recent.is_empty() {
            *self = Self::default();
        }
    }

    fn get(&mut self, key: [usize; 2]) -> Option<&Merge> {
        if let Some(merge) = self.older.remove(&key) {
            self.insert(key, merge);
        }
        self.recent.get(&key)
    }

    fn insert(&mut self, key: [usize; 2], merge: Merge) {
        if self.recent.len() == Self::MAX_RECENT {
            std::mem::swap(&mut self.recent, &mut self.older);
            self.recent.clear();
        }
        self.recent.insert(key, merge);
    }
}

fn index(slot: Slot, shift: u32) -> usize {
    (slot >> shift) as usize % FAN
}

impl Slots {
    /// At least `count` empty slots.
    pub fn new(count: u32) -> Self {
        let node = |children| Node { children, may_be_tracked: Cell::new(false) };
        let width = |shift: u32| (count.div_ceil(1 << shift) as usize).min(FAN);
        let mut root =
            node(Children::Values(repeat_n(Value::initial(Type::EMPTY), width(0)).collect()));
        let mut shift = 0;
        while count > 1 << (shift + BITS) {
            shift += BITS;
            root = node(Children::Nodes(repeat_n(root, width(shift)).collect()));
        }
        Self { root, shift }
    }

    #[inline]
    pub fn get(&self, slot: Slot) -> &Value {
        let (mut node, mut shift) = (&self.root, self.shift);
        loop {
            match &node.children {
                Children::Values(values) => return &values[index(slot, 0)],
                Children::Nodes(nodes) => {
                    (node, shift) = (&nodes[index(slot, shift)], shift - BITS)
                }
            }
        }
    }

    /// Stores a value and returns the one that was there.
    #[inline]
    pub fn replace(&mut self, slot: Slot, value: Value) -> Value {
        let is_tracked = value.is_tracked();
        let (mut node, mut shift) = (&mut self.root, self.shift);
        loop {
            *node.may_be_tracked.get_mut() |= is_tracked;
            match &mut node.children {
                Children::Values(values) => {
                    return std::mem::replace(&mut Rc::make_mut(values)[index(slot, 0)], value);
                }
                Children::Nodes(nodes) => {
                    (node, shift) = (&mut Rc::make_mut(nodes)[index(slot, shift)], shift - BITS)
                }
            }
        }
    }

    /// Visits the tracked values, in order.
    pub fn for_each_tracked(&self, mut visit: impl FnMut(Slot, &Value)) {
        self.root.for_each_tracked(0, self.shift, &mut visit);
    }

    /// Replaces each value for which `merge`, given its counterpart in `other`, returns a new one.
    /// Parts that the two share are skipped. Returns whether anything changed.
    pub fn merge(
        &mut self,
        other: &Self,
        known: Option<&mut Merges>,
        mut merge: impl FnMut(&Value, &Value) -> Option<Value>,
    ) -> bool {
        self.root.merge(&other.root, known.filter(|_| self.shift > BITS), &mut merge)
    }
}

impl Node {
    fn for_each_tracked(
        &self,
        first: Slot,
        shift: u32,
        visit: &mut impl FnMut(Slot, &Value),
    ) -> bool {
        let mut found = false;
        match &self.children {
            _ if !self.may_be_tracked.get() => {}
            Children::Values(values) => {
                for (slot, value) in
                    (first..).zip(values.iter()).filter(|(_, value)| value.is_tracked())
                {
                    found = true;
                    visit(slot, value);
                }
            }
            Children::Nodes(nodes) => {
                for (index, node) in (0..).zip(nodes.iter()) {
                    found |= node.for_each_tracked(first + (index << shift), shift - BITS, visit);
                }
            }
        }
        self.may_be_tracked.set(found);
        found
    }

    fn address(&self) -> usize {
        match &self.children {
            Children::Values(values) => values.as_ptr().addr(),
            Children::Nodes(nodes) => nodes.as_ptr().addr(),
        }
    }

    fn shares_with(&self, other: &Self) -> bool {
        self.address() == other.address()
    }

    fn is_same_as(&self, other: &Self) -> bool {
        match (&self.children, &other.children) {
            (Children::Values(ours), Children::Values(theirs)) => ours == theirs,
            (Children::Nodes(ours), Children::Nodes(theirs)) => {
                ours.iter().zip(theirs.iter()).all(|(a, b)| a.shares_with(b))
            }
            _ => false,
        }
    }

    /// The merge, unless that is this node. It is made apart, so that the parent stays shared then.
    fn merged(
        &self,
        other: &Self,
        mut known: Option<&mut Merges>,
        merge: &mut impl FnMut(&Value, &Value) -> Option<Value>,
    ) -> Option<Self> {
        let key = [self.address(), other.address()];
        if let Some(earlier) = known.as_mut().and_then(|known| known.get(key)) {
            return earlier.changed.clone();
        }
        let mut merged = self.clone();
        let is_changed = merged.merge(other, known.as_deref_mut(), merge);
        // Taking an equal node in its place lets later merges skip it.
        let changed = is_changed.then(|| {
            if known.is_some() && merged.is_same_as(other) { other.clone() } else { merged }
        });
        if let Some(known) = known {
            known.insert(
                key,
                Merge { _inputs: [self.clone(), other.clone()], changed: changed.clone() },
            );
        }
        changed
    }

    fn merge(
        &mut self,
        other: &Self,
        mut known: Option<&mut Merges>,
        merge: &mut impl FnMut(&Value, &Value) -> Option<Value>,
    ) -> bool {
        if self.shares_with(other) {
            return false;
        }
        let mut changed = false;
        match (&mut self.children, &other.children) {
            (Children::Values(ours), Children::Values(theirs)) => {
                for (index, theirs) in theirs.iter().enumerate() {
                    if let Some(merged) = merge(&ours[index], theirs) {
                        Rc::make_mut(ours)[index] = merged;
                        changed = true;
                    }
                }
            }
            (Children::Nodes(ours), Children::Nodes(theirs)) => {
                for (index, theirs) in theirs.iter().enumerate() {
                    if ours[index].shares_with(theirs) {
                        continue;
                    }
                    if let Some(merged) = ours[index].merged(theirs, known.as_deref_mut(), merge) {
                        Rc::make_mut(ours)[index] = merged;
                        changed = true;
                    }
                }
            }
            _ => unreachable!("the states of one function have one size"),
        }
        *self.may_be_tracked.get_mut() |= other.may_be_tracked.get();
        changed
    }
}
