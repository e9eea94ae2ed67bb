//! One run, in which a [`Schedule`] decides how each wait ends.
//!
//! Every process runs until it blocks. Then one waiting process is picked, and a decision made:
//! which sender's message it takes, or whether it times out. One more choice, to *postpone*, rules
//! those out, and leaves it waiting for a sender that has sent nothing yet. That is worth trying
//! only if such a sender exists, so each send marks the earlier waits that it could have ended.

use std::collections::{BTreeMap, VecDeque};

use rustc_hash::FxHashMap;

use super::order::{Clock, Moment, Order};
use super::outcome::{Act, Failure, Happening, Limit, MAX_PROCESSES};
use super::schedule::Schedule;
use crate::machine::interpreter::{Answer, End, Event, Machine, Wait};
use crate::machine::outcome::{Abort, Identity, Need};
use crate::machine::process::Process;
use crate::machine::value::{Pid, Slot};

/// How many steps a process may take before the next one has its turn.
const TURN: u64 = 1024;
/// After this many steps a decision is made even though not every process has blocked. It halves
/// each time, so that a process which never blocks does not hold up every decision.
pub(super) const PATIENCE: u64 = 1 << 16;
/// What starting a process, sending and waiting count as, for the bookkeeping that they need.
const STEPS_PER_EVENT: u64 = 20;

/// How a run stopped.
#[derive(Debug)]
pub(super) enum Stop {
    Passed,
    Failed(Failure),
    /// A postponed wait never ended, so this is only part of a run that is tried elsewhere.
    Redundant,
    OutOfSteps,
    /// It met a limit other than those on steps and length.
    Limited(Limit),
    /// It needs more waits than were allowed.
    TooLong,
    /// The schedule names a choice that does not exist.
    Mismatch,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Decision {
    /// How many choices there were. The one after them is to postpone.
    pub choices: u32,
    /// Whether something that came later could have ended the wait instead.
    pub has_late_match: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Choice {
    Receive(Pid),
    Join(Pid),
    /// Another process has joined it first.
    JoinTooLate(Pid),
    TimeOut,
}

/// An event that others can come to depend on.
#[derive(Clone, Debug)]
struct Stamp {
    moment: Moment,
    clock: Clock,
}

/// A wait that has ended: its process, and how many that had ended before.
type WaitId = (Pid, usize);

struct Waiting {
    need: Need,
    has_timeout: bool,
    ruled_out: Vec<Choice>,
}

struct Task {
    identity: Identity,
    is_joinable: bool,
    process: Option<Box<Process>>,
    /// Its latest event.
    now: Stamp,
    waiting: Option<Waiting>,
    /// Of each wait that has ended, the decision if it was a `receive`.
    waits: Vec<Option<u32>>,
    /// The messages from each sender that has any.
    channels: BTreeMap<Pid, VecDeque<(Slot, Stamp)>>,
    /// How many waits had ended once the last message from each sender was taken.
    taken_until: FxHashMap<Pid, usize>,
    last_receive_timeout: Option<Moment>,
    /// The processes that have waited for its end.
    joiners: Vec<Pid>,
    /// The joins that timed out before its end, with their decisions.
    join_timeouts: Vec<(Moment, WaitId, u32)>,
    end: Option<End>,
    /// The join that took its end, with its decision.
    joined: Option<(Stamp, WaitId, u32)>,
}

pub(super) struct Execution<'a> {
    pub machine: Machine<'a>,
    pub decisions: Vec<Decision>,
    /// How many waits have ended.
    pub length: usize,
    /// What happened, if that is wanted.
    pub story: Option<Vec<Happening>>,
    tasks: Vec<Task>,
    order: Order,
    ready: VecDeque<(Pid, Option<Answer>)>,
    /// Waiting processes that may have got a new choice, and those that may time out.
    matched: VecDeque<Pid>,
    timed: VecDeque<Pid>,
}

impl<'a> Execution<'a> {
    pub fn new(machine: Machine<'a>, arguments: &[Vec<u8>]) -> Self {
        let mut execution = Self {
            machine,
            decisions: Vec::new(),
            length: 0,
            story: None,
            tasks: Vec::new(),
            order: Order::default(),
            ready: VecDeque::new(),
            matched: VecDeque::new(),
            timed: VecDeque::new(),
        };
        let main = execution.machine.main_process(arguments);
        let start = Stamp { moment: execution.order.moment_after([]), clock: Clock::default() };
        execution.admit(main, start);
        execution
    }

    pub fn run(
        &mut self,
        schedule: &Schedule,
        max_steps: u64,
        max_length: usize,
    ) -> Result<Stop, Abort> {
        self.machine.program.check_start()?;
        let mut departures = schedule.departures.iter().peekable();
        let mut patience = PATIENCE;
        let stop = 'run: loop {
            let deadline = self.machine.steps + patience;
            while self.machine.steps < deadline
                && let Some((pid, answer)) = self.ready.pop_front()
            {
                if self.machine.steps >= max_steps {
                    return Ok(Stop::OutOfSteps);
                }
                if let Some(stop) = self.take_turn(pid, answer)? {
                    break 'run stop;
                }
            }
            if !self.ready.is_empty() {
                patience = TURN.max(patience / 2);
            }
            let Some((pid, choices)) = self.next_decision() else {
                if self.ready.is_empty() {
                    break self.conclude();
                }
                continue;
            };
            if self.length >= max_length {
                return Ok(Stop::TooLong);
            }
            let decision = self.decisions.len() as u32;
            self.decisions.push(Decision { choices: choices.len() as u32, has_late_match: false });
            let picked =
                departures.next_if(|(at, _)| *at == decision).map_or(0, |it| it.1 as usize);
            match (choices.get(picked), &mut self.tasks[pid.index()].waiting) {
                (Some(&choice), _) => self.end_wait(pid, choice, decision),
                (None, Some(waiting)) if picked == choices.len() => {
                    waiting.ruled_out.extend(choices)
                }
                _ => return Ok(Stop::Mismatch),
            }
        };
        Ok(if departures.peek().is_some() { Stop::Mismatch } else { stop })
    }

    pub fn report_unfinished(&mut self) {
        let unfinished = self.tasks.iter().filter_map(|task| {
            let need = task.waiting.as_ref().map(|waiting| waiting.need);
            Some(task.process.as_ref()?.unfinished(need, &self.machine.program.code))
        });
        self.machine.host.report_unfinished(&unfinished.collect::<Vec<_>>());
    }

    fn admit(&mut self, process: Box<Process>, now: Stamp) {
        self.ready.push_back((process.identity.pid, None));
        self.tasks.push(Task {
            identity: process.identity,
            is_joinable: process.is_joinable,
            process: Some(process),
            now,
            waiting: None,
            waits: Vec::new(),
            channels: BTreeMap::new(),
            taken_until: FxHashMap::default(),
            last_receive_timeout: None,
            joiners: Vec::new(),
            join_timeouts: Vec::new(),
            end: None,
            joined: None,
        });
    }

    /// A new event of a process, which also comes after `causes`.
    fn advance(&mut self, pid: Pid, causes: impl IntoIterator<Item = Moment>) -> Stamp {
        let now = &mut self.tasks[pid.index()].now;
        now.moment = self.order.moment_after(causes.into_iter().chain([now.moment]));
        self.machine.steps += STEPS_PER_EVENT + now.clock.size() as u64 / 8;
        now.clone()
    }

    fn tell(&mut self, pid: Pid, act: impl FnOnce(&Self) -> Act) {
        if self.story.is_some()
            && let Some(process) = &self.tasks[pid.index()].process
        {
            let happening = Happening {
                process: process.identity,
                at: process.location(&self.machine.program.code),
                act: act(self),
            };
            self.story.get_or_insert_default().push(happening);
        }
    }

    fn identity(&self, pid: Pid) -> Identity {
        self.tasks[pid.index()].identity
    }

    fn take_turn(&mut self, pid: Pid, mut answer: Option<Answer>) -> Result<Option<Stop>, Abort> {
        let until = self.machine.steps + TURN;
        while let Some(process) = &mut self.tasks[pid.index()].process {
            match self.machine.resume(process, answer.take(), until) {
                Event::Preempted => {
                    self.ready.push_back((pid, None));
                    break;
                }
                Event::Spawned(_) if self.tasks.len() >= MAX_PROCESSES => {
                    return Ok(Some(Stop::Limited(Limit::Processes)));
                }
                Event::Spawned(child) => {
                    self.tell(pid, |_| Act::Starts(child.identity));
                    let now = self.advance(pid, []);
                    let moment = self.order.moment_after([now.moment]);
                    self.admit(child, Stamp { moment, ..now });
                }
                Event::Sent(to, message) => self.send(pid, to, message),
                Event::Waits(wait, timeout) => {
                    answer = self.begin_wait(pid, wait, timeout.is_some());
                    if answer.is_none() {
                        break;
                    }
                }
                Event::Ended(end) => return Ok(self.retire(pid, end)),
                Event::Aborted(abort) => return Err(*abort),
            }
        }
        Ok(None)
    }

    fn send(&mut self, from: Pid, to: Pid, message: Slot) {
        self.tell(from, |it| Act::Sends(it.machine.describe(message.peek()), it.identity(to)));
        let stamp = self.advance(from, self.tasks[to.index()].last_receive_timeout);
        let receiver = &mut self.tasks[to.index()];
        let channel = receiver.channels.entry(from).or_default();
        if channel.is_empty() {
            let since =
                stamp.clock.get(to).max(receiver.taken_until.get(&from).map_or(0, |&it| it));
            for &decision in receiver.waits[since..].iter().flatten() {
                self.decisions[decision as usize].has_late_match = true;
            }
            self.matched.push_back(to);
        }
        channel.push_back((message, stamp));
    }

    /// Marks a join's decision, unless the event with this clock is a consequence of it.
    fn rival(&mut self, clock: &Clock, (pid, index): WaitId, decision: u32) {
        self.decisions[decision as usize].has_late_match |= clock.get(pid) <= index;
    }

    /// The answer, if no other process can have any bearing on it.
    fn begin_wait(&mut self, pid: Pid, wait: Wait, has_timeout: bool) -> Option<Answer> {
        let need = wait.need();
        match wait {
            Wait::Message => {}
            // A process may be held up for any time anyway, so a sleep rules out no order.
            Wait::Time => return Some(Answer::TimedOut(need)),
            Wait::End(target) if !self.tasks[target.index()].is_joinable => {
                return Some(Answer::NotJoinable(target));
            }
            Wait::End(target) => {
                self.tasks[target.index()].joiners.push(pid);
                if let Some((_, wait, decision)) = self.tasks[target.index()].joined {
                    self.rival(&self.tasks[pid.index()].now.clock.clone(), wait, decision);
                }
            }
            Wait::Request(request) => {
                // All the input is there from the start, so that every run sees the same.
                let machine = &mut self.machine;
                while request.borrow().is_reading() && machine.readers.serve(machine.host, None) {}
                if request.borrow().is_finished() {
                    return Some(Answer::Finished(request));
                } else if has_timeout {
                    return Some(Answer::TimedOut(need));
                }
            }
        }
        self.tasks[pid.index()].waiting =
            Some(Waiting { need, has_timeout, ruled_out: Vec::new() });
        self.matched.push_back(pid);
        self.timed.extend(has_timeout.then_some(pid));
        None
    }

    fn retire(&mut self, pid: Pid, end: End) -> Option<Stop> {
        let timeouts = std::mem::take(&mut self.tasks[pid.index()].join_timeouts);
        let stamp = self.advance(pid, timeouts.iter().map(|&(moment, ..)| moment));
        for (_, wait, decision) in timeouts {
            self.rival(&stamp.clock, wait, decision);
        }
        let task = &mut self.tasks[pid.index()];
        task.process.take()?.free(&mut self.machine.heap);
        self.matched.extend(&task.joiners);
        match end {
            End::Crashed(_, crash) if !task.is_joinable => {
                Some(Stop::Failed(Failure::Crash(*crash)))
            }
            end => {
                task.end = Some(end);
                None
            }
        }
    }

    /// A process that has a choice, and its choices. Those that can only time out come last.
    fn next_decision(&mut self) -> Option<(Pid, Vec<Choice>)> {
        while let Some(pid) = self.matched.pop_front() {
            let mut choices = self.matches(pid);
            if !choices.is_empty() {
                choices.extend(self.can_time_out(pid).then_some(Choice::TimeOut));
                return Some((pid, choices));
            }
        }
        while let Some(pid) = self.timed.pop_front() {
            if self.can_time_out(pid) {
                return Some((pid, vec![Choice::TimeOut]));
            }
        }
        None
    }

    /// The ways, other than a timeout, in which a process's wait can end now, oldest first.
    fn matches(&mut self, pid: Pid) -> Vec<Choice> {
        let task = &self.tasks[pid.index()];
        let Some(waiting) = &task.waiting else { return Vec::new() };
        let mut choices: Vec<_> = match waiting.need {
            Need::Message => {
                let mut senders: Vec<_> = task.oldest_messages().collect();
                senders.sort_unstable();
                senders.into_iter().map(|(_, sender)| Choice::Receive(sender)).collect()
            }
            Need::End(pid) if self.tasks[pid.index()].end.is_some() => vec![Choice::Join(pid)],
            Need::End(pid) if self.tasks[pid.index()].joined.is_some() => {
                vec![Choice::JoinTooLate(pid)]
            }
            _ => Vec::new(),
        };
        self.machine.steps += choices.len() as u64;
        choices.retain(|choice| !waiting.ruled_out.contains(choice));
        choices
    }

    /// The events so far that would prevent a timeout, were they to come before it.
    fn preventers(&self, pid: Pid, need: Need) -> Vec<Moment> {
        match need {
            Need::End(target) => {
                let target = &self.tasks[target.index()];
                Vec::from_iter(target.process.is_none().then_some(target.now.moment))
            }
            _ => self.tasks[pid.index()].oldest_messages().map(|(moment, _)| moment).collect(),
        }
    }

    fn can_time_out(&mut self, pid: Pid) -> bool {
        let task = &self.tasks[pid.index()];
        let Some(waiting) = task.waiting.as_ref().filter(|waiting| waiting.has_timeout) else {
            return false;
        };
        let preventers = self.preventers(pid, waiting.need);
        !waiting.ruled_out.contains(&Choice::TimeOut)
            && !self.order.any_precedes(preventers, task.now.moment, &mut self.machine.steps)
    }

    fn end_wait(&mut self, pid: Pid, choice: Choice, decision: u32) {
        let task = &mut self.tasks[pid.index()];
        let Some(Waiting { need, .. }) = task.waiting.take() else { return };
        let wait = (pid, task.waits.len());
        task.waits.push((need == Need::Message).then_some(decision));
        let answer = match choice {
            Choice::Receive(sender) => self.receive(pid, sender),
            Choice::Join(target) => self.join(wait, target, decision),
            Choice::JoinTooLate(target) => {
                let cause = self.tasks[target.index()].joined.as_ref().map(|it| it.0.clone());
                self.resume_after(pid, cause);
                self.tell(pid, |it| Act::JoinsTooLate(it.identity(target)));
                Some(Answer::NotJoinable(target))
            }
            Choice::TimeOut => Some(self.time_out(wait, need, decision)),
        };
        self.length += 1;
        self.ready.push_back((pid, answer));
    }

    fn resume_after(&mut self, pid: Pid, cause: Option<Stamp>) -> Stamp {
        self.tasks[pid.index()].now.clock.tick(pid, cause.as_ref().map(|cause| &cause.clock));
        self.advance(pid, cause.map(|cause| cause.moment))
    }

    fn receive(&mut self, pid: Pid, sender: Pid) -> Option<Answer> {
        let task = &mut self.tasks[pid.index()];
        let channel = task.channels.get_mut(&sender)?;
        let (message, sent) = channel.pop_front()?;
        if channel.is_empty() {
            task.channels.remove(&sender);
        }
        task.taken_until.insert(sender, task.waits.len());
        self.resume_after(pid, Some(sent));
        self.tell(pid, |it| {
            Act::Receives(it.machine.describe(message.peek()), it.identity(sender))
        });
        Some(Answer::Message(message))
    }

    fn join(&mut self, wait @ (pid, _): WaitId, target: Pid, decision: u32) -> Option<Answer> {
        let stamp = self.resume_after(pid, Some(self.tasks[target.index()].now.clone()));
        self.tell(pid, |it| Act::Joins(it.identity(target)));
        for &other in &self.tasks[target.index()].joiners {
            if self.tasks[other.index()]
                .waiting
                .as_ref()
                .is_some_and(|it| it.need == Need::End(target))
            {
                self.decisions[decision as usize].has_late_match = true;
                self.matched.push_back(other);
            }
        }
        let target = &mut self.tasks[target.index()];
        target.joined = Some((stamp, wait, decision));
        target.end.take().map(Answer::Joined)
    }

    fn time_out(&mut self, wait @ (pid, _): WaitId, need: Need, decision: u32) -> Answer {
        let Stamp { moment, .. } = self.resume_after(pid, None);
        for preventer in self.preventers(pid, need) {
            self.order.require(moment, preventer);
        }
        match need {
            Need::End(target) => {
                self.tasks[target.index()].join_timeouts.push((moment, wait, decision))
            }
            _ => self.tasks[pid.index()].last_receive_timeout = Some(moment),
        }
        self.tell(pid, |_| Act::TimesOut);
        Answer::TimedOut(need)
    }

    /// Judges a run in which nothing more can happen.
    fn conclude(&mut self) -> Stop {
        let mut blocked = Vec::new();
        for task in &self.tasks {
            match task.process.as_ref().zip(task.waiting.as_ref()) {
                Some((_, waiting)) if !waiting.ruled_out.is_empty() => return Stop::Redundant,
                Some((process, waiting)) => {
                    blocked.push(process.blocked(waiting.need, &self.machine.program.code))
                }
                None => {}
            }
        }
        let unjoined = self.tasks.iter_mut().find_map(|task| match task.end.take()? {
            End::Crashed(_, crash) => Some(Failure::Crash(*crash)),
            End::Returned(_) => None,
        });
        let deadlock = (!blocked.is_empty()).then_some(Failure::Deadlock(blocked));
        unjoined.or(deadlock).map_or(Stop::Passed, Stop::Failed)
    }
}

impl Task {
    /// When each sender sent the oldest of its messages.
    fn oldest_messages(&self) -> impl Iterator<Item = (Moment, Pid)> {
        self.channels.iter().filter_map(|(&sender, queue)| Some((queue.front()?.1.moment, sender)))
    }
}
