//! Finds the activation for a context, and decides how many contexts a function can have.
//!
//! A call gets a context with all that its caller knows, while its callee's budget lasts. After that
//! it gets one without numbers, texts and lengths, which like calls share.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Activation, ActivationId};
use crate::analysis::cfg::Graphs;
use crate::analysis::domain::{Fact, State};
use crate::analysis::program::Site;
use crate::analysis::transfer::Context;
use crate::ir::BodyId;
use crate::limits::{Budget, Precision};
use crate::types::Type;

/// What making a context has cost, to be given back if it is dropped.
#[derive(Clone, Copy, Debug)]
pub(super) struct Charge {
    function: BodyId,
    site: Site,
    sort: Sort,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sort {
    Exact,
    /// Exact, but with unknown values, or in a round of a recursion that rests on a guess. Such
    /// contexts are many and alike.
    Undecided,
    General,
}

pub(super) struct Contexts<'t> {
    table: HashTable<(u64, ActivationId)>,
    precision: Precision,
    /// By function: its size, and what is left for its exact and for its general contexts.
    budgets: Vec<(u64, [Budget; 2])>,
    /// By call site: 0 if it has made no context, and otherwise one more than its undecided ones.
    sites: Vec<u8>,
    /// By function: how many of its activations are being run, one within another.
    running: Vec<u32>,
    pub charges: FxHashMap<ActivationId, Charge>,
    /// The state in which a callee starts, kept for its storage.
    pub scratch: State<'t>,
}

fn hash<'t>(context: Context, slots: &[Type<'t>], cells: &[Type<'t>], facts: &[Fact<'t>]) -> u64 {
    FxBuildHasher.hash_one((context, slots, cells, facts))
}

fn hash_of(Activation { context, entry, .. }: &Activation<'_>) -> u64 {
    hash(*context, entry.slots, entry.cells, entry.facts)
}

impl<'t> Contexts<'t> {
    pub fn new(program: &Graphs<'_>, precision: Precision) -> Self {
        let sizes = program.module.bodies().iter().map(|body| body.code.len());
        Self {
            table: HashTable::new(),
            precision,
            budgets: sizes.map(|size| (size as u64, [Budget::for_contexts(size); 2])).collect(),
            sites: vec![0; program.site_count()],
            running: vec![0; program.module.bodies().len()],
            charges: FxHashMap::default(),
            scratch: State::default(),
        }
    }

    pub fn find(
        &self,
        activations: &[Activation<'t>],
        context: Context,
        state: &State<'t>,
    ) -> Option<ActivationId> {
        let hash = hash(context, &state.slots, &state.cells, &state.facts);
        let is_same = |&(known, id): &(u64, ActivationId)| {
            known == hash
                && activations[id as usize].context == context
                && state.matches(&activations[id as usize].entry)
        };
        self.table.find(hash, is_same).map(|&(_, id)| id)
    }

    pub fn insert(&mut self, activations: &[Activation<'t>], id: ActivationId) {
        let hash = hash_of(&activations[id as usize]);
        self.table.insert_unique(hash, (hash, id), |it| it.0);
    }

    pub fn remove(&mut self, activations: &[Activation<'t>], id: ActivationId) {
        if let Ok(entry) =
            self.table.find_entry(hash_of(&activations[id as usize]), |it| it.1 == id)
        {
            entry.remove();
        }
        if let Some(Charge { function, site, sort }) = self.charges.remove(&id) {
            let (size, budgets) = &mut self.budgets[function.index()];
            budgets[usize::from(sort == Sort::General)].refund(*size);
            self.sites[site.0 as usize] -= u8::from(sort == Sort::Undecided);
        }
    }

    pub fn clear(&mut self) {
        self.table.clear();
    }

    pub fn enter(&mut self, function: BodyId) {
        self.running[function.index()] += 1;
    }

    pub fn leave(&mut self, function: BodyId) {
        self.running[function.index()] -= 1;
    }

    pub fn is_running(&self, function: BodyId) -> bool {
        self.running[function.index()] > 0
    }

    /// Pays for a new context of a function that a site calls, if there is enough left.
    pub fn charge(&mut self, function: BodyId, site: Site, sort: Sort) -> Option<Charge> {
        let ((size, budgets), made) =
            (&mut self.budgets[function.index()], &mut self.sites[site.0 as usize]);
        if *made == 0 {
            *made = 1;
            budgets.iter_mut().for_each(Budget::add_caller);
        }
        let is_allowed = sort != Sort::Undecided || *made <= self.precision.undecided_contexts;
        let is_paid = is_allowed && budgets[usize::from(sort == Sort::General)].spend(*size);
        *made += u8::from(is_paid && sort == Sort::Undecided);
        is_paid.then_some(Charge { function, site, sort })
    }
}
