//! One run of an activation: takes its states through its graph.

use super::activation::{CallEdge, Calls};
use super::exits::Exits;
use super::partitions::States;
use super::{ActivationId, Limit, Shortfall, Solver};
use crate::analysis::cfg::{Cfg, NONE, NodeId};
use crate::analysis::domain::{Certainty, Doubt, Link, Path, State, Trace};
use crate::analysis::engine::{Merge, Worklist};
use crate::analysis::events::Events;
use crate::analysis::fault::Problem;
use crate::analysis::transfer::{Answers, Call, Context, Edge, Env, Transfer};
use crate::isa::Tag;
use crate::limits::{self, Budget};

pub(super) struct Run<'a, 't> {
    pub id: ActivationId,
    /// The earliest open activation whose exits it has used.
    pub oldest: ActivationId,
    pub cfg: &'a Cfg,
    pub context: Context,
    pub worklist: Worklist<'a, Box<State<'t>>>,
    /// The ways on from the last instruction, which have yet to be dealt with.
    pub edges: Vec<Edge<'t>>,
    pub events: Events<'t>,
    exits: Exits<'t>,
    pub calls: Calls,
    steps: Budget,
    /// A call whose callee is being run.
    pub waiting: Option<(Box<Call<'t>>, Box<State<'t>>, ActivationId)>,
    /// How the latest callee's state corresponds to its own.
    pub link: Link<'t>,
    /// The latest step of any path when it began.
    first_trace: Trace,
    /// See [`Activation::is_lossless`](super::Activation). This covers only its calls and exits.
    pub is_lossless: bool,
    /// Whether a callee has used the mail, or may yet.
    pub uses_mail: bool,
    /// How much the mail had been used when it began.
    mail_uses: u64,
    /// The node at which the steps ran out.
    cut_short_at: Option<NodeId>,
}

impl<'t> Run<'_, 't> {
    /// Pays for a state's waiting for others, and for some earlier work on types.
    fn can_afford(&mut self, state: &State<'t>, work: u64) -> bool {
        let slots = state.slots.len();
        self.worklist.held() * slots <= limits::held_slots(self.cfg.nodes.len())
            && self.steps.spend(slots as u64 / 16 + work)
    }
}

impl<'a, 't> Solver<'a, 't> {
    pub(super) fn transfer<'b>(
        &'b mut self,
        run: &'b mut Run<'a, 't>,
        node: NodeId,
        state: Box<State<'t>>,
    ) -> Transfer<'b, 't> {
        let Self { program, types, signatures, switches, shared, .. } = self;
        let env = Env { program, types, signatures, cfg: run.cfg, context: run.context, switches };
        Transfer::new(env, shared, &mut run.events, &mut run.edges, node, state)
    }

    pub(super) fn start(&mut self, id: ActivationId) -> Box<Run<'a, 't>> {
        let (context, entry) =
            (self.activations[id as usize].context, self.activations[id as usize].entry);
        let cfg = self.program.cfg(context.function);
        if let Some(site) = cfg.cut_short_at {
            self.shortfalls.push(Shortfall {
                site,
                function: context.function,
                limit: Limit::Blocks,
            });
        }
        self.states.retain(|(known, ..)| *known != id);
        self.contexts.enter(context.function);
        self.shared.mail.misinformed.remove(&id);
        let mut run = Box::new(Run {
            id,
            oldest: id,
            cfg,
            context,
            worklist: Worklist::new(cfg, self.contexts.precision(context.function)),
            edges: Vec::with_capacity(4),
            events: Events::default(),
            exits: Exits::default(),
            calls: Calls::new(),
            steps: Budget::for_steps(cfg.nodes.len()),
            waiting: None,
            link: Link::default(),
            first_trace: self.shared.traces.latest(),
            is_lossless: true,
            uses_mail: false,
            mail_uses: self.shared.mail.uses,
            cut_short_at: None,
        });
        let mut state = self.shared.pool.take();
        state.restore(&entry);
        let mut transfer = self.transfer(&mut run, 0, state);
        transfer.begin();
        let state = transfer.state;
        run.edges.push(Edge::To { from: NONE, to: 0, state });
        run
    }

    /// Goes on until the run is done, or needs an activation that has yet to be run.
    pub(super) fn advance(&mut self, run: &mut Run<'a, 't>) -> Option<ActivationId> {
        self.shared.mail.reader = run.id;
        if let Some((call, state, callee)) = run.waiting.take() {
            self.resume(run, &call, state, callee);
        }
        let states = States { types: self.types, cfg: Some(run.cfg) };
        while run.cut_short_at.is_none() {
            match run.edges.pop() {
                Some(Edge::To { to, .. }) if to as usize >= run.cfg.nodes.len() => {}
                Some(Edge::To { from, to, state }) => {
                    let is_alone = run.edges.is_empty() && run.worklist.is_empty();
                    if is_alone
                        && state.path.certainty == Certainty::Always
                        && run.worklist.lets_pass(from, to)
                    {
                        self.execute(run, to, state, Answers::default());
                    } else if run.can_afford(&state, self.types.take_work()) {
                        run.worklist.push(&states, from, to, state);
                    } else {
                        run.cut_short_at = Some(to);
                    }
                }
                Some(Edge::Again { node, state, answers }) => {
                    run.worklist.note_fork();
                    self.execute(run, node, state, answers);
                }
                Some(Edge::Call { call, state }) => {
                    if let Some(callee) = self.call(run, call, state) {
                        return Some(callee);
                    }
                }
                Some(Edge::Exit(exit)) => {
                    let (count, precision) = (run.exits.len(), run.worklist.precision());
                    run.exits.add(self.types, exit, Merge::Join, precision.distinct_paths);
                    run.is_lossless &= run.exits.len() > count;
                }
                None => {
                    let (node, mut state) = run.worklist.pop(&states)?;
                    if run.worklist.is_empty() {
                        reassure(&mut state, &run.events);
                    }
                    self.execute(run, node, state, Answers::default());
                }
            }
        }
        None
    }

    /// Runs a state until it ends, or must wait for others.
    fn execute(
        &mut self,
        run: &mut Run<'a, 't>,
        mut node: NodeId,
        state: Box<State<'t>>,
        answers: Answers,
    ) {
        let Self { program, types, signatures, switches, shared, states, keeps_states, .. } = self;
        let env = Env { program, types, signatures, cfg: run.cfg, context: run.context, switches };
        let mut transfer = Transfer::new(env, shared, &mut run.events, &mut run.edges, node, state);
        transfer.answers = answers;
        let next = loop {
            if !run.steps.spend(1) {
                run.cut_short_at = Some(node);
                return;
            }
            if *keeps_states {
                states.push((run.id, node, (*transfer.state).clone()));
            }
            let next = transfer.step(node);
            if transfer.is_idling {
                transfer.is_idling = false;
                run.worklist.note_fork();
            }
            match next {
                Ok(next) if transfer.edges.is_empty() && run.worklist.lets_pass(node, next) => {
                    node = next
                }
                next => break next,
            }
        };
        transfer.go_on(next);
    }

    /// If every run of an activation fails, the tag of that fault.
    fn doom(&self, context: Context, events: &Events<'t>, calls: &Calls) -> Option<Option<Tag>> {
        let is_sure = |path: Path| {
            path.certainty == Certainty::Always && path.is_recovering == context.is_recovering
        };
        let faults = events.faults.iter().filter(|it| is_sure(it.path) && !it.is_handled);
        let mut faults = faults.filter(|it| {
            !it.problem.is_lint() && !matches!(it.problem, Problem::NothingSent { .. })
        });
        let doom_of = |edge: &CallEdge| {
            self.activations[edge.callee as usize]
                .doom
                .filter(|&tag| !edge.crossing.catches.has(tag))
        };
        let mut sure_calls =
            calls.iter().filter(|it| is_sure(it.crossing.path) && it.process.is_none());
        faults.next().map(|it| it.problem.tag()).or_else(|| sure_calls.find_map(doom_of))
    }

    /// Stores what a run has found in its activation.
    pub(super) fn finish(&mut self, run: Box<Run<'a, 't>>) {
        let uses_mail = run.uses_mail || run.mail_uses != self.shared.mail.uses;
        let is_lossless =
            run.is_lossless && !run.worklist.has_merged && run.cut_short_at.is_none() && !uses_mail;
        let Run {
            id, cfg, context, events, exits, calls, first_trace, cut_short_at, steps, ..
        } = *run;
        self.contexts.leave(context.function, steps.spent_of(Budget::for_steps(cfg.nodes.len())));
        if let Some(node) = cut_short_at {
            let (site, function) = (cfg.site(node), context.function);
            self.shortfalls.push(Shortfall { site, function, limit: Limit::Steps });
        }
        let doom = self.doom(context, &events, &calls);
        let is_suspect = |edge: &CallEdge| {
            let callee = &self.activations[edge.callee as usize];
            callee.is_suspect || callee.is_open
        };
        let is_suspect =
            !events.faults.is_empty() || !events.joins.is_empty() || calls.iter().any(is_suspect);

        let activation = &mut self.activations[id as usize];
        activation.is_suspect |= is_suspect;
        activation.is_cut_short |= cut_short_at.is_some();
        (activation.has_lost, activation.has_lost_guess) = (events.has_lost, events.has_lost_guess);
        (activation.doom, activation.is_lossless) = (doom, is_lossless);
        activation.uses_mail |= uses_mail;
        if activation.is_suspect || activation.uses_mail {
            let history = activation.history.get_or_insert_default();
            (history.events, history.calls) = (events, calls);
        } else {
            self.shared.traces.forget_since(first_trace);
        }
        self.store_exits(id, exits);
    }
}

/// A state that is the only way on is reached by every run that gets anywhere, unless some other
/// guess has led elsewhere.
fn reassure(state: &mut State<'_>, events: &Events<'_>) {
    let is_switched = matches!(state.path.certainty, Certainty::Guess(Doubt::Switch, _));
    if !is_switched && !events.has_ended_guess {
        state.make_certain(if events.has_ended {
            Certainty::ForSomeInput
        } else {
            Certainty::Always
        });
    }
}
