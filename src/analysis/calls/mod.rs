//! Summaries: what each function does in each context in which it is called.
//!
//! A *call context* is a function and the abstract state in which it starts. Each is analysed once,
//! as an [`Activation`], and its exits answer every call that has the same context. `contexts`
//! decides when a call gets a context of its own and when it shares a more general one.
//!
//! A caller waits for its callee on a stack of our own, so the depth of calls has no limit.
//! Activations that call each other go on a worklist until their exits stop growing.

mod activation;
mod contexts;
mod exits;
mod messages;
mod partitions;
mod resolve;
mod run;

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

pub use self::activation::Activation;
use self::contexts::{Contexts, Key};
use self::run::Run;
use super::cfg::{Graphs, NodeId};
use super::domain::State;
use super::events::Detail;
use super::program::Site;
use super::signatures::Signatures;
use super::transfer::{Context, Shared};
use crate::ir::BodyId;
use crate::isa::Kinds;
use crate::limits::{self, Precision};
use crate::types::Types;

pub type ActivationId = u32;

/// How one analysis is to be made.
#[derive(Clone, Copy, Debug)]
pub struct Plan {
    pub precision: Precision,
    pub follows: Follows,
    pub notes: Detail,
    /// Whether to keep every state, for people to look at.
    pub keeps_states: bool,
}

/// Which calls are followed into their callees. The others go by signatures.
#[derive(Clone, Copy, Debug)]
pub enum Follows {
    All,
    /// Those of short functions that give a boolean, since no signature says what that means.
    Predicates,
    None,
}

/// A place where a limit on work left code unchecked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Shortfall {
    pub site: Site,
    /// The function that was not analysed in full.
    pub function: BodyId,
    pub limit: Limit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Limit {
    Steps,
    Contexts,
    Cells,
    Blocks,
    MessageRounds,
}

/// What waits on the stack.
enum Task<'a, 't> {
    Run(Box<Run<'a, 't>>),
    /// An activation that has been run once, and whose cycle, if it is on one, has yet to settle.
    /// `oldest` is the earliest open activation that it depends on.
    Settle {
        id: ActivationId,
        oldest: ActivationId,
    },
}

pub struct Solver<'a, 't> {
    pub program: &'a Graphs<'a>,
    pub types: &'a Types<'t>,
    signatures: &'a Signatures<'t>,
    follows: Follows,
    keeps_states: bool,
    /// See [`Env::switches`](super::transfer::Env::switches).
    pub switches: &'a [NodeId],
    pub shared: Shared<'t>,
    pub activations: Vec<Activation<'t>>,
    pub shortfalls: Vec<Shortfall>,
    /// Each state that reached an instruction, if the plan keeps them.
    pub states: Vec<(ActivationId, NodeId, State<'t>)>,
    contexts: Contexts,
    /// The open activations, oldest first.
    open: Vec<ActivationId>,
    /// For each open activation, how often its exits have grown and who has used them.
    users: FxHashMap<ActivationId, (u32, FxHashSet<ActivationId>)>,
    /// The open activations that have used exits which have grown since.
    outdated: BTreeSet<ActivationId>,
}

impl<'a, 't> Solver<'a, 't> {
    pub fn new(
        program: &'a Graphs<'a>,
        types: &'a Types<'t>,
        signatures: &'a Signatures<'t>,
        plan: Plan,
    ) -> Self {
        Self {
            program,
            types,
            signatures,
            follows: plan.follows,
            keeps_states: plan.keeps_states,
            switches: &[],
            shared: Shared::new(program, plan.notes),
            activations: Vec::new(),
            shortfalls: Vec::new(),
            states: Vec::new(),
            contexts: Contexts::new(program, plan.precision),
            open: Vec::new(),
            users: FxHashMap::default(),
            outdated: BTreeSet::new(),
        }
    }

    /// Forgets every activation, so that a function can be analysed afresh.
    pub fn forget(&mut self) {
        self.activations.drain(..).for_each(|it| self.contexts.forget(it.context.function));
        self.shared.mail.forget_readers();
    }

    /// Prepares to analyse the program again with another precision, and with no notes.
    ///
    /// Lossless activations would only come out the same, so they stay. Those of the bodies that are
    /// `is_in_doubt` do not, because what has got past their instructions must be found anew.
    pub fn refine(&mut self, precision: Precision, is_in_doubt: &[bool]) {
        for activation in &mut self.activations {
            activation.is_lossless &= !is_in_doubt[activation.context.function.index()];
            if !activation.is_lossless {
                activation.history = None;
            }
        }
        self.contexts.restart(precision, |id| self.activations[id as usize].is_lossless);
        let in_doubt = self.program.module.body_ids().filter(|id| is_in_doubt[id.index()]);
        self.shared.coverage.forget(in_doubt.flat_map(|id| self.program.sites(id)));
        (self.shared.mail, self.shared.notes) = <_>::default();
    }

    /// Analyses a function from a state, with all that it calls and all the processes that it starts.
    pub fn solve(&mut self, context: Context, state: &State<'t>) -> ActivationId {
        let key = Key::new(context, state);
        if let Some(known) = self.contexts.find(&self.activations, key) {
            return known;
        }
        let root = self.add(key);
        let mut stack = vec![Task::Run(self.start(root))];
        while let Some(task) = stack.pop() {
            match task {
                Task::Run(mut run) => match self.advance(&mut run) {
                    Some(callee) => {
                        stack.push(Task::Run(run));
                        stack.push(Task::Run(self.start(callee)));
                    }
                    None => {
                        let (id, oldest) = (run.id, run.oldest);
                        self.finish(run);
                        match stack.last_mut() {
                            Some(Task::Settle { oldest: known, .. }) => *known = oldest.min(*known),
                            _ => stack.push(Task::Settle { id, oldest }),
                        }
                    }
                },
                // The cycle is larger, and settles when its oldest member has been run.
                Task::Settle { id, oldest } if oldest < id => match stack.last_mut() {
                    Some(Task::Run(caller)) => caller.oldest = caller.oldest.min(oldest),
                    _ => self.close(id),
                },
                Task::Settle { id, oldest } => {
                    match self.outdated.last().copied().filter(|&last| last >= id) {
                        Some(member) => {
                            self.outdated.remove(&member);
                            stack.extend([
                                Task::Settle { id, oldest },
                                Task::Run(self.start(member)),
                            ]);
                        }
                        None if self.drop_misinformed(id) => stack.push(Task::Run(self.start(id))),
                        None => self.close(id),
                    }
                }
            }
        }
        root
    }

    fn follows(&self, function: BodyId) -> bool {
        let body = &self.program.module[function];
        match self.follows {
            Follows::All => true,
            Follows::Predicates => {
                body.code.len() <= limits::PREDICATE_SIZE
                    && self
                        .signatures
                        .get(body.name)
                        .is_some_and(|known| known.signature.result.kinds() == Kinds::BOOLEAN)
                    && self
                        .open
                        .iter()
                        .all(|&id| self.activations[id as usize].context.function != function)
                    && self.open.len() <= limits::UNFOLDED_DEPTH.into()
            }
            Follows::None => false,
        }
    }

    /// Adds an activation, which has yet to be run.
    fn add(&mut self, key: Key<'_, 't>) -> ActivationId {
        let Key { context, state, .. } = key;
        let id = self.activations.len() as ActivationId;
        self.activations.push(Activation::new(context, state.snapshot(self.types)));
        self.contexts.insert(key, id);
        self.open.push(id);
        id
    }

    /// Makes the exits of an activation, and of those opened since, final.
    fn close(&mut self, first: ActivationId) {
        while let Some(id) = self.open.pop_if(|id| *id >= first) {
            self.activations[id as usize].is_open = false;
            if !self.users.is_empty() {
                self.users.remove(&id);
            }
        }
    }
}
