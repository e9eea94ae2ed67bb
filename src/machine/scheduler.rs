//! The scheduler of `viua run`: processes take turns, and time is counted in instructions.

use std::collections::{BTreeSet, VecDeque};
use std::mem;
use std::time::Duration;

use rustc_hash::FxHashMap;

use super::host::Host;
use super::interpreter::{Answer, End, Event, Machine, Wait};
use super::outcome::{Abort, Blocked, Ending};
use super::process::Process;
use super::program::Program;
use super::value::{Pid, Slot};

/// How many instructions a process may run before the next one has its turn.
const TURN: u64 = 1024;
/// How long an instruction counts as taking.
const NANOSECONDS_PER_STEP: u64 = 100;
/// What a live process takes besides its registers.
const LIVE_WEIGHT: usize = size_of::<Process>() + size_of::<Task>();

/// Runs a program until every process has ended, or none can continue.
///
/// `arguments` is the command line, starting with the program's name.
///
/// # Errors
///
/// If the machine cannot go on, whatever the program might catch.
pub fn run(
    program: &Program,
    arguments: &[Vec<u8>],
    host: &mut dyn Host,
    max_steps: Option<u64>,
) -> Result<Ending, Abort> {
    program.check_start()?;
    schedule(Machine::new(program, host), arguments, max_steps)
}

fn schedule(
    machine: Machine<'_>,
    arguments: &[Vec<u8>],
    max_steps: Option<u64>,
) -> Result<Ending, Abort> {
    let mut scheduler = Scheduler {
        machine,
        tasks: Vec::new(),
        results: FxHashMap::default(),
        ready: VecDeque::new(),
        timers: BTreeSet::new(),
        awaiting_requests: Vec::new(),
        idle: 0,
        status: 0,
        live: 0,
        most_live: 0,
    };
    let main = scheduler.machine.main_process(arguments);
    scheduler.admit(main);
    loop {
        while let Some((pid, answer)) = scheduler.ready.pop_front() {
            let until = (scheduler.machine.steps + TURN).min(max_steps.unwrap_or(u64::MAX));
            if scheduler.machine.steps >= until {
                scheduler.report_unfinished();
                return Ok(Ending::OutOfSteps);
            }
            scheduler.take_turn(pid, answer, until)?;
            scheduler.poll();
        }
        if !scheduler.idle() {
            return Ok(scheduler.finish());
        }
    }
}

/// A process that has not ended.
struct Task {
    process: Box<Process>,
    mailbox: VecDeque<Slot>,
    /// What it is blocked on, and until when.
    waiting: Option<(Wait, Option<u64>)>,
    /// The processes that have waited for its end, in order.
    joiners: Vec<Pid>,
}

struct Scheduler<'a> {
    machine: Machine<'a>,
    /// By process number. The running process is taken out.
    tasks: Vec<Option<Box<Task>>>,
    /// The ends of the processes that are still to be joined.
    results: FxHashMap<Pid, End>,
    ready: VecDeque<(Pid, Option<Answer>)>,
    timers: BTreeSet<(u64, Pid)>,
    awaiting_requests: Vec<Pid>,
    /// The nanoseconds for which no process has run.
    idle: u64,
    status: u8,
    live: usize,
    most_live: usize,
}

impl Scheduler<'_> {
    fn now(&self) -> u64 {
        self.idle.saturating_add(self.machine.steps * NANOSECONDS_PER_STEP)
    }

    fn admit(&mut self, process: Box<Process>) {
        self.live += 1;
        if self.live > self.most_live {
            self.most_live = self.live;
            self.machine.heap.meter.add(LIVE_WEIGHT);
        }
        self.ready.push_back((process.identity.pid, None));
        let task = Task { process, mailbox: VecDeque::new(), waiting: None, joiners: Vec::new() };
        self.tasks.push(Some(Box::new(task)));
    }

    fn take_turn(&mut self, pid: Pid, mut answer: Option<Answer>, until: u64) -> Result<(), Abort> {
        let Some(mut task) = self.tasks[pid.index()].take() else { return Ok(()) };
        loop {
            match self.machine.resume(&mut task.process, answer.take(), until) {
                Event::Preempted => break self.ready.push_back((pid, None)),
                Event::Spawned(child) => self.admit(child),
                Event::Sent(to, message) if to == pid => task.mailbox.push_back(message),
                Event::Sent(to, message) => self.deliver(to, message),
                Event::Waits(wait, timeout) => {
                    answer = self.answer_now(&mut task, &wait, timeout);
                    if answer.is_none() {
                        break self.block(&mut task, wait, timeout);
                    }
                }
                Event::Ended(end) => {
                    self.retire(*task, end);
                    return Ok(());
                }
                Event::Aborted(abort) => return Err(*abort),
            }
        }
        self.tasks[pid.index()] = Some(task);
        Ok(())
    }

    fn deliver(&mut self, to: Pid, message: Slot) {
        match self.tasks[to.index()].as_deref_mut() {
            Some(Task { waiting: Some((Wait::Message, _)), .. }) => {
                self.wake(to, Answer::Message(message));
            }
            Some(task) => task.mailbox.push_back(message),
            None => self.machine.discard_message(message),
        }
    }

    fn answer_now(&mut self, task: &mut Task, wait: &Wait, timeout: Option<u32>) -> Option<Answer> {
        match wait {
            Wait::Message => {
                let timed_out = (timeout == Some(0)).then(|| Answer::TimedOut(wait.need()));
                task.mailbox.pop_front().map(Answer::Message).or(timed_out)
            }
            &Wait::End(pid) => {
                let is_self = pid == task.process.identity.pid;
                let live = if is_self { Some(&*task) } else { self.tasks[pid.index()].as_deref() };
                if live.is_some_and(|target| target.process.is_joinable) {
                    return None;
                }
                Some(self.results.remove(&pid).map_or(Answer::NotJoinable(pid), Answer::Joined))
            }
            Wait::Request(request) => {
                request.borrow().is_finished().then(|| Answer::Finished(request.clone()))
            }
            Wait::Time => None,
        }
    }

    fn block(&mut self, task: &mut Task, wait: Wait, timeout: Option<u32>) {
        let pid = task.process.identity.pid;
        match wait {
            Wait::Message | Wait::Time => {}
            Wait::End(target) => {
                if let Some(target) = &mut self.tasks[target.index()]
                    && target.joiners.last() != Some(&pid)
                {
                    target.joiners.push(pid);
                }
            }
            Wait::Request(_) => self.awaiting_requests.push(pid),
        }
        let deadline = timeout.map(|ms| self.now().saturating_add(u64::from(ms) * 1_000_000));
        self.timers.extend(deadline.map(|deadline| (deadline, pid)));
        task.waiting = Some((wait, deadline));
    }

    fn wait_of(&self, pid: Pid) -> Option<&Wait> {
        self.tasks[pid.index()].as_ref()?.waiting.as_ref().map(|(wait, _)| wait)
    }

    fn wake(&mut self, pid: Pid, answer: Answer) {
        let waiting = self.tasks[pid.index()].as_mut().and_then(|task| task.waiting.take());
        if let Some((_, Some(deadline))) = waiting {
            self.timers.remove(&(deadline, pid));
        }
        self.ready.push_back((pid, Some(answer)));
    }

    fn retire(&mut self, task: Task, end: End) {
        let (pid, is_joinable) = (task.process.identity.pid, task.process.is_joinable);
        self.live -= 1;
        task.process.free(&mut self.machine.heap);
        task.mailbox.into_iter().for_each(|message| self.machine.discard_message(message));
        if !is_joinable {
            let status = self.discard(end);
            self.status = if pid == Pid::MAIN { status } else { self.status };
            return;
        }
        let mut end = Some(end);
        for joiner in task.joiners {
            if matches!(self.wait_of(joiner), Some(&Wait::End(target)) if target == pid) {
                self.wake(joiner, end.take().map_or(Answer::NotJoinable(pid), Answer::Joined));
            }
        }
        self.results.extend(end.map(|end| (pid, end)));
    }

    /// Disposes of an end that nobody joins, and gives the exit status that it stands for.
    fn discard(&mut self, end: End) -> u8 {
        let (value, status) = match end {
            // The entry function leaves no result, but a watchdog that replaces it can.
            End::Returned(result) => {
                let (heap, value) = (&self.machine.heap, result.peek());
                let status = match value.get::<i64>() {
                    Some(status) => status as u8,
                    None => u8::from(!value.is_empty() && !heap.is_true(heap.resolve(value))),
                };
                (result, status)
            }
            End::Crashed(exception, crash) => {
                self.machine.host.report(&crash);
                (exception, 1)
            }
        };
        self.machine.heap.free(value);
        status
    }

    /// Wakes the processes whose requests have finished or whose time is up.
    fn poll(&mut self) {
        while self.machine.readers.serve(self.machine.host, Some(Duration::ZERO)) {}
        for pid in mem::take(&mut self.awaiting_requests) {
            match self.wait_of(pid) {
                Some(Wait::Request(request)) if request.borrow().is_finished() => {
                    self.wake(pid, Answer::Finished(request.clone()));
                }
                Some(Wait::Request(_)) => self.awaiting_requests.push(pid),
                _ => {}
            }
        }
        while let Some(&(deadline, pid)) = self.timers.first()
            && deadline <= self.now()
            && let Some(wait) = self.wait_of(pid)
        {
            self.wake(pid, Answer::TimedOut(wait.need()));
            self.awaiting_requests.retain(|&waiter| waiter != pid);
        }
    }

    /// Waits for input or for the next timeout, unless neither can come.
    fn idle(&mut self) -> bool {
        let pause = self.timers.first().map(|&(deadline, _)| deadline.saturating_sub(self.now()));
        let patience = pause.map(Duration::from_nanos);
        let has_input = if self.awaiting_requests.is_empty() || self.machine.readers.is_empty() {
            let Some(patience) = patience else { return false };
            self.machine.host.sleep(patience);
            false
        } else {
            self.machine.readers.serve(self.machine.host, patience)
        };
        if !has_input {
            self.idle = self.idle.saturating_add(pause.unwrap_or(0));
        }
        self.poll();
        true
    }

    fn report_unfinished(&mut self) {
        let unfinished = self.tasks.iter().flatten().map(|task| {
            let need = task.waiting.as_ref().map(|(wait, _)| wait.need());
            task.process.unfinished(need, &self.machine.program.code)
        });
        self.machine.host.report_unfinished(&unfinished.collect::<Vec<_>>());
    }

    fn finish(mut self) -> Ending {
        let mut unjoined: Vec<_> = self.results.drain().collect();
        unjoined.sort_by_key(|&(pid, _)| pid);
        for (_, end) in unjoined {
            self.discard(end);
        }
        let blocked = self.tasks.iter().flatten().filter_map(|task| {
            let (wait, _) = task.waiting.as_ref()?;
            Some(task.process.blocked(wait.need(), &self.machine.program.code))
        });
        let blocked: Vec<Blocked> = blocked.collect();
        if blocked.is_empty() { Ending::Exit(self.status) } else { Ending::Deadlock(blocked) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::imports::NoLibraries;
    use crate::machine::{MAX_MEMORY, MemoryHost};
    use crate::{Depth, Options, Source, check};

    /// Whether repeating some lines uses up the last megabyte of memory.
    fn exhausts_memory(lines: &str) -> bool {
        let text = format!(
            ".function: f/0;return;.end;.function: main/0;allocate_registers %4 local;vector %1;\
             .mark: again;{lines};jump again;izero %0;return;.end"
        );
        let options = Options { depth: Depth::None, ..Options::default() };
        let checked = check(&Source::new("a", text.replace(';', "\n")), &options, &NoLibraries);
        let program = Program::from_source(checked, &NoLibraries).unwrap();
        let mut host = MemoryHost::default();
        let machine = Machine::new(&program, &mut host);
        machine.heap.meter.add(MAX_MEMORY - (1 << 20));
        match schedule(machine, &[], Some(400_000)) {
            Ok(Ending::OutOfSteps) => false,
            Err(Abort::Memory) => true,
            other => panic!("{lines}: {other:?}"),
        }
    }

    #[test]
    fn whatever_piles_up_meets_the_memory_limit() {
        let endless = [
            "vpush %1 (izero %2)",
            "send (self %2) (izero %3)",
            "frame %0;defer f/0",
            "frame %0;process %2 f/0",
            "text %1 %1;textconcat %1 %1 %1",
        ];
        endless.into_iter().for_each(|lines| assert!(exhausts_memory(lines), "{lines}"));
    }

    #[test]
    fn whatever_is_freed_stops_counting() {
        let steady = [
            "send (self %2) (text %3 \"a text that is not short\");receive %3;textconcat %3 %3 %3",
            "vpush (vector %2) (struct %3);copy %3 %2;frame %1;move %0 arguments %3 local;call f/0",
            "structinsert (struct %2) (atom %3 'a') (izero %0);structat %3 %2 %3",
            "capture (closure %2 f/0) %1 (bits %3 0xff);delete %3",
        ];
        steady.into_iter().for_each(|lines| assert!(!exhausts_memory(lines), "{lines}"));
    }
}
