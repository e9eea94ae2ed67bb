//! The abstract state: what each register may hold on some set of paths.
//!
//! | Module | Its job |
//! |---|---|
//! | `path` | How sure it is that a state is ever reached, and how it was |
//! | `facts`, `condition` | Symbolic values, and what branches have said of them |
//! | `places`, `weak`, `points_to` | Reading and writing through pointers, and keeping pointers up to date |
//! | `likeness`, `merge` | Comparing and joining states |
//! | `boundary` | What crosses from a caller to a callee and back |
//! | `snapshot`, `pool` | Keeping states small, and using their storage again |
//! | `mail` | What processes send to each other |
//! | `variables` | What a function's uses require of its unknown inputs |

mod boundary;
mod condition;
mod facts;
mod likeness;
mod mail;
mod merge;
mod path;
mod places;
mod points_to;
mod pool;
mod snapshot;
mod variables;
mod weak;

use std::hash::BuildHasher;
use std::ops::{Index, IndexMut};

use rustc_hash::FxBuildHasher;

pub use self::boundary::{Handover, Link};
pub use self::condition::Orderings;
use self::condition::Relation;
pub use self::facts::Fact;
pub use self::mail::{Correspondence, Mail, ProcessId, Topic};
pub use self::path::{Certainty, Doubt, Path, Step, StepKind, Trace, Traces};
pub use self::places::{Address, Location, Place};
pub use self::points_to::Fate;
pub use self::pool::Pool;
pub use self::snapshot::{Outcome, Snapshot};
pub use self::variables::{Use, Variable, Variables};
use crate::analysis::cfg::slot;
use crate::isa::Kinds;
use crate::limits;
use crate::types::{Contents, HIGH_ROOT, Head, Type, Types, VIEW_BIT, root_bit};

/// The root of the first cell. Lower roots are slots.
pub const FIRST_CELL: u32 = HIGH_ROOT;

#[derive(Clone, Debug)]
pub struct State<'t> {
    /// The registers and the rest of the frame, as the function's layout orders them.
    pub slots: Vec<Type<'t>>,
    /// Values outside the frame: those of callers that pointers lead to, and those that `capture`
    /// has shared. A vacant cell is [`Type::NEVER`].
    pub cells: Vec<Type<'t>>,
    /// What is known of each symbolic value.
    pub facts: Vec<Fact<'t>>,
    relations: Vec<Relation<'t>>,
    /// The roots that pointers may lead into.
    targets: u64,
    /// The roots that pointers with unknown targets may lead into.
    escaped: u64,
    /// The roots whose contents may have been changed through a pointer since the function began.
    written: u64,
    /// The kinds of the values in unknown places that may have been changed since then.
    written_elsewhere: Kinds,
    /// How many of the cells and symbolic values are the caller's.
    inherited: (u8, u8),
    /// How many local registers are allocated.
    pub registers: u32,
    pub path: Path,
}

impl<'t> Index<u32> for State<'t> {
    type Output = Type<'t>;

    #[inline]
    fn index(&self, root: u32) -> &Type<'t> {
        self.slots.get(root as usize).unwrap_or_else(|| {
            self.cells.get(root.wrapping_sub(FIRST_CELL) as usize).unwrap_or(&Type::UNKNOWN)
        })
    }
}

impl IndexMut<u32> for State<'_> {
    #[inline]
    fn index_mut(&mut self, root: u32) -> &mut Self::Output {
        match root.checked_sub(FIRST_CELL) {
            None => &mut self.slots[root as usize],
            Some(cell) => &mut self.cells[cell as usize],
        }
    }
}

impl Default for State<'_> {
    fn default() -> Self {
        Self {
            slots: Vec::new(),
            cells: Vec::new(),
            facts: Vec::new(),
            relations: Vec::new(),
            targets: 0,
            escaped: 0,
            written: 0,
            written_elsewhere: Kinds::NONE,
            inherited: (0, 0),
            registers: 0,
            path: Path::START,
        }
    }
}

impl<'t> State<'t> {
    /// Puts a value at a root. What was there is not destroyed: pointers to it are left as they are.
    #[inline]
    pub fn put(&mut self, root: u32, value: Type<'t>) {
        self.targets |= value.roots();
        self[root] = value;
    }

    /// Like [`Self::put`], for a root that is no cell.
    #[inline(always)]
    pub fn put_slot(&mut self, slot: u32, value: Type<'t>) {
        self.targets |= value.roots();
        self.slots[slot as usize] = value;
    }

    /// Whether a pointer may lead into a root.
    #[inline]
    pub fn is_target(&self, root: u32) -> bool {
        self.targets & root_bit(root) != 0
    }

    /// Whether the function may have changed a value in an unknown place.
    pub fn has_written_elsewhere(&self) -> bool {
        !self.written_elsewhere.is_none()
    }

    /// A hash of its values, but for the process's own record.
    pub fn digest_without_process(&self) -> u64 {
        let (before, after) = self.slots.split_at(slot::PROCESS as usize);
        FxBuildHasher.hash_one((before, &after[1..], &self.cells, &self.facts))
    }

    /// Makes a cell, if there is room, and gives its root.
    pub fn new_cell(&mut self, value: Type<'t>) -> Option<u32> {
        let own = usize::from(self.inherited.0)..self.cells.len();
        let vacant = own.into_iter().find(|&cell| self.cells[cell].is_never());
        let cell = vacant.or((self.cells.len() < 2 * limits::CELLS).then_some(self.cells.len()))?;
        self.cells.resize(self.cells.len().max(cell + 1), Type::NEVER);
        self.put(FIRST_CELL + cell as u32, value);
        Some(FIRST_CELL + cell as u32)
    }

    /// Empties the local slots from `first` on that are not `live`, and drops what only they held.
    pub fn tidy(&mut self, first: u32, live: u64) {
        loop {
            let (mut dead, mut is_held) = (!live, false);
            while dead != 0 {
                let root = first + dead.trailing_zeros();
                let Some(value) = self.slots.get_mut(root as usize) else { break };
                dead &= dead - 1;
                match value {
                    Type::Any(Kinds::EMPTY) => {}
                    _ if self.targets & root_bit(root) != 0 => is_held = true,
                    // A write to a shared register goes to the cell, so it must stay shared.
                    Type::Node(_) if value.variants().iter().any(is_shared) => {}
                    _ => *value = Type::EMPTY,
                }
            }
            let before = self.targets;
            self.collect_garbage();
            if !is_held || before == self.targets {
                return;
            }
        }
    }

    /// Drops the cells and symbolic values that nothing refers to.
    fn collect_garbage(&mut self) {
        if self.targets == 0 && self.facts.is_empty() && self.cells.is_empty() {
            return;
        }
        let (inherited_cells, inherited_symbols) = self.inherited;
        let add = |(roots, symbols): (u64, u64), value: &Type<'t>| match value.is_relative() {
            true => (roots | value.roots(), symbols | value.contents().symbols),
            false => (roots, symbols),
        };
        let mut reached = self.slots.iter().fold((0, 0), add);
        if self.facts.is_empty() && self.cells.is_empty() {
            self.targets = reached.0 | self.escaped;
            return self.relations.retain(|relation| relation.is_about_live(&[]));
        }
        let is_kept_cell = |cell: usize, roots: u64| {
            cell < inherited_cells.into() || roots & root_bit(FIRST_CELL + cell as u32) != 0
        };
        let is_kept_fact =
            |id: usize, symbols: u64| id < inherited_symbols.into() || symbols >> id & 1 != 0;
        loop {
            let known = reached;
            for (cell, value) in self.cells.iter().enumerate() {
                reached = if is_kept_cell(cell, reached.0) { add(reached, value) } else { reached };
            }
            for (id, fact) in self.facts.iter().enumerate() {
                reached =
                    if is_kept_fact(id, reached.1) { add(reached, &fact.ty) } else { reached };
            }
            if known == reached {
                break;
            }
        }
        let (roots, symbols) = reached;
        self.targets = roots | self.escaped;
        let cells = self.cells.iter_mut().enumerate().filter(|it| !is_kept_cell(it.0, roots));
        cells.for_each(|(_, cell)| *cell = Type::NEVER);
        while self.cells.len() > inherited_cells.into()
            && self.cells.pop_if(|it| it.is_never()).is_some()
        {}
        let facts = self.facts.iter_mut().enumerate().filter(|it| !is_kept_fact(it.0, symbols));
        facts.for_each(|(_, fact)| *fact = Fact::VACANT);
        while self.facts.len() > inherited_symbols.into()
            && self.facts.pop_if(|it| it.ty.is_never()).is_some()
        {}
        let facts = &self.facts;
        self.relations.retain(|relation| relation.is_about_live(facts));
    }

    /// Notes that pointers which led into the roots `before` are now part of `after`. Those whose
    /// targets have been forgotten on the way can still be written through.
    #[inline]
    pub fn note_escapes(&mut self, before: u64, after: Type<'t>) {
        let (before, after) = (before & !VIEW_BIT, after.roots() & !VIEW_BIT);
        // Of many pointers in one value, the targets are forgotten as soon as they are joined.
        let are_few = before == 0 || after.count_ones() as usize <= limits::VARIANTS / 2;
        self.escaped |= if are_few { before & !after } else { before | after };
    }

    /// Like [`Self::put`], for a value that can be past the limits on the size of a type.
    pub fn put_bounded(&mut self, types: &Types<'t>, root: u32, value: Type<'t>) {
        self.put(root, self.bounded(types, value));
        self.note_escapes(value.roots(), self[root]);
    }

    /// A value within the limits on the size of a type.
    #[inline]
    fn bounded(&self, types: &Types<'t>, value: Type<'t>) -> Type<'t> {
        let Contents { depth, weight, .. } = value.contents();
        if depth <= limits::DEPTH && weight <= limits::WEIGHT {
            return value;
        }
        let folded = types.fold(self.strip(types, value));
        if folded.contents().weight <= limits::WEIGHT { folded } else { Type::Any(folded.kinds()) }
    }
}

/// Whether a register's value lies in a cell.
#[inline]
pub fn is_shared(value: &Type<'_>) -> bool {
    matches!(value.head(), Some(Head::Shared(_)))
}
