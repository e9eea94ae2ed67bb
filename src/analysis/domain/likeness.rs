//! How much would be lost by joining two states, which decides whether they stay apart.

use super::{FIRST_CELL, State};
use crate::analysis::cfg::slot;
use crate::analysis::engine::Likeness;
use crate::isa::Kinds;
use crate::types::{Grain, Head, Pointer, Target, Type, Types, same_variant};

/// How far into two values a difference of shape keeps their states apart.
const SHAPE_DEPTH: u8 = 2;
/// A value with more parts than this has too many shapes to keep apart.
const SHAPE_PARTS: usize = 48;

impl<'t> State<'t> {
    /// The slots in `records` hold the machine's own records, in which every length matters.
    pub fn likeness(
        &self,
        types: &Types<'t>,
        other: &Self,
        records: std::ops::Range<u32>,
    ) -> Likeness {
        // Joined with a path that knows other processes, a solitary one would get their messages.
        let class = |state: &Self| (state.path.is_recovering, is_solitary(state[slot::PROCESS]));
        if class(self) != class(other) {
            return Likeness::Incompatible;
        }
        if self.cells.len() != other.cells.len() || self.registers != other.registers {
            return Likeness::Different;
        }
        let (differing, changed_symbols) = self.differing_facts(other);
        let mut likeness = if differing > 1 { Likeness::Alike } else { Likeness::Same };
        for (first, ours, theirs) in
            [(0, &self.slots, &other.slots), (FIRST_CELL, &self.cells, &other.cells)]
        {
            let pairs = ours.iter().zip(theirs).enumerate();
            for (at, (&a, &b)) in pairs.filter(|(_, (a, b))| !a.is_empty() || !b.is_empty()) {
                let (root, is_same) = (first + at as u32, a == b);
                if is_same && a.contents().symbols & changed_symbols == 0 {
                    continue;
                }
                let shapes =
                    Shapes { ours: self, theirs: other, minds_lengths: records.contains(&root) };
                likeness = likeness.max(match shapes.are_alike(a, b, SHAPE_DEPTH) {
                    true if is_same => Likeness::Same,
                    true => Likeness::Alike,
                    false if root == slot::PROCESS => Likeness::Related,
                    false => return Likeness::Different,
                });
            }
        }
        if self.targets != 0 && !self.has_like_targets(types, other) {
            return Likeness::Different;
        }
        likeness
    }

    /// How many facts differ in two states, and a bit for each symbolic value that may then differ.
    fn differing_facts(&self, other: &Self) -> (usize, u64) {
        let (mut differing, mut nested) = (0u64, 0);
        for (id, (a, b)) in self.facts.iter().zip(&other.facts).enumerate() {
            differing |= u64::from(a != b) << id;
            nested |= u64::from(a.ty.contents().symbols != 0) << id;
        }
        (differing.count_ones() as usize, if differing == 0 { 0 } else { differing | nested })
    }

    /// Whether the pointers that two states have in common lead to like values. One that looks into
    /// a list is about to tell its element's variant, which the list's own shape does not show.
    fn has_like_targets(&self, types: &Types<'t>, other: &Self) -> bool {
        let shapes = Shapes { ours: self, theirs: other, minds_lengths: false };
        self.slots.iter().zip(&other.slots).all(|(a, b)| match a.pointer() {
            Some(Pointer { target: Target::Root(root), path: path @ [_, ..], .. }) if a == b => {
                let targets = self.load(types, root, path).zip(other.load(types, root, path));
                targets.is_none_or(|(a, b)| shapes.are_alike(a, b, 1))
            }
            _ => true,
        })
    }
}

/// Whether a process's record holds nothing but its identity.
fn is_solitary(process: Type<'_>) -> bool {
    process.record().is_some_and(|it| it.fields().len() == 1)
}

struct Shapes<'a, 't> {
    ours: &'a State<'t>,
    theirs: &'a State<'t>,
    minds_lengths: bool,
}

impl<'t> Shapes<'_, 't> {
    /// Whether joining two values would lose no more than numbers, texts and lengths.
    fn are_alike(&self, a: Type<'t>, b: Type<'t>, depth: u8) -> bool {
        let (a, b) = (self.ours.resolve(a), self.theirs.resolve(b));
        let is_unknown = |ty| matches!(ty, Type::Any(kinds) | Type::Variable(_, kinds) if !kinds.intersects(Kinds::EMPTY));
        let inner = |a, b| depth == 0 || self.are_alike(a, b, depth - 1);
        match (a, b) {
            _ if a == b && a.contents().symbols == 0 => true,
            // Zero is what flags are cleared to, and what must not be divided by.
            (Type::Integer(a), Type::Integer(b)) => (a == 0) == (b == 0),
            (Type::Boolean(_), Type::Boolean(_)) => false,
            _ if is_unknown(a) && !b.is_empty() || is_unknown(b) && !a.is_empty() => {
                a.kinds().intersects(b.kinds())
            }
            _ if a.is_union() || b.is_union() => a.kinds() == b.kinds(),
            _ if a.parts().len().max(b.parts().len()) > SHAPE_PARTS => a.head() == b.head(),
            _ => match (
                a.record().zip(b.record()),
                a.vector().zip(b.vector()),
                a.pointer().zip(b.pointer()),
            ) {
                (Some((a, b)), ..) => {
                    let are_closed = a.rest.is_empty() && b.rest.is_empty();
                    a.head == b.head
                        && (!are_closed || a.keys().eq(b.keys()))
                        && a.zip(b).all(|(_, a, b)| a.is_empty() == b.is_empty() && inner(a, b))
                }
                (_, Some((left, right)), _)
                    if self.minds_lengths || left.is_tuple() && right.is_tuple() =>
                {
                    left.items.len() == right.items.len()
                        && left.items.iter().zip(right.items).all(|(&a, &b)| inner(a, b))
                }
                (_, Some((left, right)), _) => {
                    (left.length == Type::Integer(0)) == (right.length == Type::Integer(0))
                }
                (.., Some(_)) => same_variant(a, b, Grain::Keys),
                _ if [a, b].iter().any(|it| matches!(it.head(), Some(Head::Folded(_)))) => {
                    a.kinds() == b.kinds()
                }
                _ => same_variant(a, b, Grain::Tags),
            },
        }
    }
}
