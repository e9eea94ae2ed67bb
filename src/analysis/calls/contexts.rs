//! Finds the activation for a context, and decides how many contexts a function can have.
//!
//! A call gets a context with all that its caller knows, while its callee's budget lasts. After that
//! it gets one without numbers, texts and lengths, which like calls share.

use std::hash::{Hash, Hasher};

use hashbrown::HashTable;
use rustc_hash::{FxHashMap, FxHasher};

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

/// The contexts of one function. Keeping them together keeps them in the cache while it is called.
struct Function {
    activations: HashTable<(u32, ActivationId)>,
    size: u32,
    /// How many of its activations are being run, one within another.
    running: u32,
    /// What is left for its exact and for its general contexts.
    budgets: [Budget; 2],
    /// How many steps all its runs have taken.
    steps: u64,
    /// How many places have called it while it was not running.
    callers: u32,
}

pub(super) struct Contexts {
    precision: Precision,
    functions: Vec<Function>,
    /// By call site: 0 if it has made no context, and otherwise one more than its undecided ones.
    sites: Vec<u8>,
    pub charges: FxHashMap<ActivationId, Charge>,
}

/// A context and the state in which it starts, to be looked up.
#[derive(Clone, Copy)]
pub(super) struct Key<'a, 't> {
    pub context: Context,
    pub state: &'a State<'t>,
    hash: u32,
}

impl<'a, 't> Key<'a, 't> {
    pub fn new(context: Context, state: &'a State<'t>) -> Self {
        let filled = state.slots.iter().chain(&state.cells).filter(|it| !it.is_empty());
        Self { context, state, hash: hash(context, filled, &state.facts) }
    }
}

fn hash<'a, 't: 'a>(
    context: Context,
    filled: impl Iterator<Item = &'a Type<'t>>,
    facts: &[Fact<'t>],
) -> u32 {
    let mut hasher = FxHasher::default();
    context.hash(&mut hasher);
    filled.for_each(|value| value.hash(&mut hasher));
    facts.iter().for_each(|fact| fact.ty.hash(&mut hasher));
    hasher.finish() as u32
}

/// The table looks at both ends of a hash.
fn table_hash(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl Contexts {
    pub fn new(program: &Graphs<'_>, precision: Precision) -> Self {
        let function = |size: usize| Function {
            activations: HashTable::new(),
            size: size as u32,
            running: 0,
            budgets: [Budget::for_contexts(size); 2],
            steps: 0,
            callers: 0,
        };
        Self {
            precision,
            functions: program.module.bodies().iter().map(|it| function(it.code.len())).collect(),
            sites: vec![0; program.site_count()],
            charges: FxHashMap::default(),
        }
    }

    pub fn find<'t>(
        &self,
        activations: &[Activation<'t>],
        key: Key<'_, 't>,
    ) -> Option<ActivationId> {
        let is_same = |&(hash, id): &(u32, ActivationId)| {
            hash == key.hash
                && activations[id as usize].context == key.context
                && key.state.matches(&activations[id as usize].entry)
        };
        let known = &self.functions[key.context.function.index()].activations;
        known.find(table_hash(key.hash), is_same).map(|&(_, id)| id)
    }

    pub fn insert(&mut self, key: Key<'_, '_>, id: ActivationId) {
        let known = &mut self.functions[key.context.function.index()].activations;
        known.insert_unique(table_hash(key.hash), (key.hash, id), |it| table_hash(it.0));
    }

    pub fn remove(&mut self, activations: &[Activation<'_>], id: ActivationId) {
        let Activation { context, entry, .. } = &activations[id as usize];
        let function = &mut self.functions[context.function.index()];
        let hash = table_hash(hash(*context, entry.filled(), entry.facts));
        if let Ok(entry) = function.activations.find_entry(hash, |it| it.1 == id) {
            entry.remove();
        }
        if let Some(Charge { site, sort }) = self.charges.remove(&id) {
            function.budgets[usize::from(sort == Sort::General)].refund(function.size.into());
            self.sites[site.0 as usize] -= u8::from(sort == Sort::Undecided);
        }
    }

    /// Starts again with full budgets, and with only some of the activations.
    pub fn restart(&mut self, precision: Precision, is_kept: impl Fn(ActivationId) -> bool) {
        for function in &mut self.functions {
            function.activations.retain(|&mut (_, id)| is_kept(id));
            function.budgets = [Budget::for_contexts(function.size as usize); 2];
            (function.steps, function.callers) = (0, 0);
        }
        self.sites.fill(0);
        self.charges.clear();
        self.precision = precision;
    }

    pub fn forget(&mut self, function: BodyId) {
        self.functions[function.index()].activations = HashTable::new();
    }

    pub fn enter(&mut self, function: BodyId) {
        self.functions[function.index()].running += 1;
    }

    pub fn leave(&mut self, function: BodyId, steps: u64) {
        let function = &mut self.functions[function.index()];
        function.running -= 1;
        function.steps += steps;
    }

    /// How finely to keep a function's paths apart, given the work that it has taken so far.
    pub fn precision(&self, function: BodyId) -> Precision {
        let Function { size, steps, callers, .. } = self.functions[function.index()];
        self.precision.after(steps, size.into(), callers.into())
    }

    pub fn is_running(&self, function: BodyId) -> bool {
        self.functions[function.index()].running > 0
    }

    /// Pays for a new context of a function that a site calls, if there is enough left.
    pub fn charge(&mut self, function: BodyId, site: Site, sort: Sort) -> Option<Charge> {
        let precision = self.precision(function);
        let Function { size, budgets, callers, running, .. } =
            &mut self.functions[function.index()];
        let made = &mut self.sites[site.0 as usize];
        if *made == 0 {
            *made = 1;
            *callers += u32::from(*running == 0);
            budgets.iter_mut().for_each(Budget::add_caller);
        }
        let is_allowed = sort != Sort::Undecided || *made <= precision.undecided_contexts;
        let is_paid =
            is_allowed && budgets[usize::from(sort == Sort::General)].spend((*size).into());
        *made += u8::from(is_paid && sort == Sort::Undecided);
        is_paid.then_some(Charge { site, sort })
    }
}
