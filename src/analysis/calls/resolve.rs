//! Takes a call to the activation that answers it, and the caller on by that one's exits.

use super::activation::CallEdge;
use super::contexts::{Key, Sort};
use super::run::Run;
use super::{ActivationId, Limit, Shortfall, Solver};
use crate::analysis::domain::{Certainty, Doubt, Path, State};
use crate::analysis::transfer::{Call, Context, Entry, Env, Purpose, Transfer};

impl<'a, 't> Solver<'a, 't> {
    /// Goes on after a call, or gives the activation that must be run first.
    pub(super) fn call(
        &mut self,
        run: &mut Run<'a, 't>,
        mut call: Box<Call<'t>>,
        mut state: Box<State<'t>>,
    ) -> Option<ActivationId> {
        let found = match call.entry.take().filter(|(context, _)| self.follows(context.function)) {
            Some((context, entry)) => {
                let (site, function) = (run.cfg.site(call.crossing.node), context.function);
                let found = self.activation_for(run, &call, &mut state, context, entry);
                run.is_lossless &= found.is_ok();
                found
                    .map_err(|limit| self.shortfalls.push(Shortfall { site, function, limit }))
                    .ok()
            }
            None => None,
        };
        match found {
            Some((callee, true)) => {
                run.waiting = Some((call, state, callee));
                return Some(callee);
            }
            Some((callee, false)) => self.resume(run, &call, state, callee),
            None => self.transfer(run, call.crossing.node, state).assume_call(&call),
        }
        None
    }

    /// The activation that answers a call, and whether it is new.
    fn activation_for(
        &mut self,
        run: &mut Run<'a, 't>,
        call: &Call<'t>,
        state: &mut State<'t>,
        context: Context,
        entry: Entry<'t>,
    ) -> Result<(ActivationId, bool), Limit> {
        let handover = match entry {
            Entry::Handover(handover) => handover,
            Entry::Fresh(state) => {
                let key = Key::new(context, &state);
                let known = self.contexts.find(&self.activations, key);
                return Ok((known.unwrap_or_else(|| self.add(key)), known.is_none()));
            }
        };
        let (mut entry, link) = (self.shared.pool.take(), &mut run.link);
        state.hand_over(self.types, handover, &mut entry, link).ok_or(Limit::Cells)?;
        let site = run.cfg.site(call.crossing.node);
        let mut found = Err(Limit::Contexts);
        let (certainty, is_recursive) =
            (call.crossing.path.certainty, self.contexts.is_running(context.function));
        // Like a loop's, a recursion's rounds are worth following one by one while they are decided,
        // or while they go down a value and so must end.
        let descends = || entry.weight() < self.activations[run.id as usize].entry.weight();
        let is_open_ended = is_recursive && certainty.is_guess() && !descends();
        let is_decided = entry.facts.is_empty() && !is_open_ended;
        // A walk over unknown data would otherwise bring back every shape that the data could have.
        link.hides_shapes = is_recursive && certainty != Certainty::Always;
        for sort in [if is_decided { Sort::Exact } else { Sort::Undecided }, Sort::General] {
            if sort == Sort::General {
                entry.generalise(self.types, link);
                run.is_lossless = false;
            }
            let key = Key::new(context, &entry);
            if let Some(known) = self.contexts.find(&self.activations, key) {
                found = Ok((known, false));
                break;
            }
            if let Some(charge) = self.contexts.charge(context.function, site, sort) {
                let id = self.add(key);
                if self.program.footprint(context.function).uses_process {
                    self.contexts.charges.insert(id, charge);
                }
                found = Ok((id, true));
                break;
            }
        }
        self.shared.pool.give(entry);
        found
    }

    /// Takes a caller's state on by each of its callee's exits.
    pub(super) fn resume(
        &mut self,
        run: &mut Run<'a, 't>,
        call: &Call<'t>,
        state: Box<State<'t>>,
        id: ActivationId,
    ) {
        let Self { program, types, signatures, switches, shared, activations, users, .. } = self;
        let (callee, crossing) = (&mut activations[id as usize], call.crossing);
        if callee.uses_mail || callee.is_open {
            callee.history.get_or_insert_default().callers.push(run.id);
        }
        run.uses_mail |= callee.uses_mail || callee.is_open;
        let process =
            if let Purpose::Spawn(process, _) = call.purpose { Some(process) } else { None };
        let link = process.is_none().then_some(&run.link);
        run.calls.push(CallEdge { crossing, callee: id, process });
        run.is_lossless &= callee.is_lossless && !callee.is_open;
        if callee.is_open {
            run.oldest = run.oldest.min(id);
            users.entry(id).or_default().1.insert(run.id);
        }
        let env = Env { program, types, signatures, cfg: run.cfg, context: run.context, switches };
        if link.is_some() && (callee.has_lost || callee.exits.is_empty()) {
            let guess = Certainty::Guess(Doubt::Condition, run.cfg.site(crossing.node));
            let certainty = if callee.has_lost_guess { guess } else { crossing.path.certainty };
            run.events.lose(Path { certainty, ..crossing.path });
        }
        if callee.exits.is_empty() && callee.doom.is_none() {
            shared.coverage.pass(run.cfg.site(crossing.node), crossing.path.is_recovering);
        }
        let (events, edges) = (&mut run.events, &mut run.edges);
        let node = crossing.node;
        match (link, callee.exits.split_last()) {
            _ if callee.is_cut_short => {
                Transfer::new(env, shared, events, edges, node, state).assume_call(call);
            }
            (None, _) => Transfer::new(env, shared, events, edges, node, state)
                .resume_after_spawn(call, callee.exits),
            (Some(link), Some((last, others))) => {
                let can_work = callee.doom.is_none();
                for exit in others {
                    let state = shared.pool.copy(&state);
                    let transfer = Transfer::new(env, shared, events, edges, node, state);
                    transfer.resume(call, link, &callee.entry, exit, can_work);
                }
                let transfer = Transfer::new(env, shared, events, edges, node, state);
                transfer.resume(call, link, &callee.entry, last, can_work);
                if !others.is_empty() {
                    run.worklist.note_fork();
                }
            }
            (Some(_), None) => {}
        }
    }
}
