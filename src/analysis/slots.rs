//! A persistent array of values. Copies share whatever neither has changed, so a function with
//! 65,535 registers pays for a branch only what the branch writes.

use std::cell::Cell;
use std::iter::repeat_n;
use std::rc::Rc;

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
        mut merge: impl FnMut(&Value, &Value) -> Option<Value>,
    ) -> bool {
        self.root.merge(&other.root, &mut merge)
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

    fn shares_with(&self, other: &Self) -> bool {
        match (&self.children, &other.children) {
            (Children::Values(ours), Children::Values(theirs)) => Rc::ptr_eq(ours, theirs),
            (Children::Nodes(ours), Children::Nodes(theirs)) => Rc::ptr_eq(ours, theirs),
            _ => false,
        }
    }

    fn merge(
        &mut self,
        other: &Self,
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
                    // Merged apart, so that our array stays shared if nothing changes.
                    let mut merged = ours[index].clone();
                    if merged.merge(theirs, merge) {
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
