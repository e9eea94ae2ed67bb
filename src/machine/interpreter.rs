//! Runs one process at a time, until it needs something of the others. What then happens is up to
//! a scheduler: the one of `run`, or the one of `explore`.

use std::borrow::Cow;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::fault::{self, Fault, Result};
use super::heap::{Heap, Registers};
use super::host::Host;
use super::object::{Handle, Object};
use super::outcome::{Abort, Crash, Identity, Need};
use super::process::{Call, Process};
use super::program::{Names, Program};
use super::requests::{Readers, Request};
use super::value::{Pid, Slot, Value};
use super::{natives, show};
use crate::isa::{Op, Tag};
use crate::symbol::Symbol;

/// What a scheduler keeps of a process even after its end.
const PROCESS_WEIGHT: usize = 32;

/// What a message counts as, from when it is sent until it is received or discarded.
pub(super) const MESSAGE_WEIGHT: usize = 2 * size_of::<Slot>();

/// What a process waits for.
#[derive(Clone, Debug)]
pub(super) enum Wait {
    Message,
    End(Pid),
    Request(Handle<Request>),
    /// Only its timeout.
    Time,
}

impl Wait {
    pub fn need(&self) -> Need {
        match self {
            Self::Message => Need::Message,
            Self::End(pid) => Need::End(*pid),
            Self::Request(_) => Need::Request,
            Self::Time => Need::Time,
        }
    }
}

/// What a process leaves to the one that joins it.
#[derive(Debug)]
pub(super) enum End {
    Returned(Slot),
    Crashed(Slot, Box<Crash>),
}

/// Why a process stopped running.
#[derive(Debug)]
pub(super) enum Event {
    /// It used up its steps.
    Preempted,
    Spawned(Box<Process>),
    Sent(Pid, Slot),
    /// It needs an [`Answer`], within so many milliseconds if any are given.
    Waits(Wait, Option<u32>),
    Ended(End),
    Aborted(Box<Abort>),
}

/// How a wait ends.
#[derive(Debug)]
pub(super) enum Answer {
    Message(Slot),
    Joined(End),
    NotJoinable(Pid),
    Finished(Handle<Request>),
    TimedOut(Need),
}

/// Why the next instruction does not simply follow.
#[derive(Debug)]
pub(super) enum Trap {
    Fault(Fault),
    Throw(Slot),
    Event(Event),
}

impl From<Fault> for Trap {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

impl From<Abort> for Trap {
    fn from(abort: Abort) -> Self {
        Self::Event(Event::Aborted(Box::new(abort)))
    }
}

pub(super) type Step = std::result::Result<(), Trap>;

/// What all the processes of a run have in common.
pub(super) struct Machine<'a> {
    pub program: &'a Program,
    pub host: &'a mut dyn Host,
    pub heap: Heap,
    pub names: Cow<'a, Names>,
    pub readers: Readers,
    /// The value of each literal that has been used.
    pub literals: FxHashMap<(Op, Symbol), Object>,
    /// A buffer for printing.
    pub printed: Vec<u8>,
    /// How many instructions have run.
    pub steps: u64,
    /// Seeded on first use.
    pub random: Option<fastrand::Rng>,
    /// That of the last port that was opened, or else of standard error.
    pub last_descriptor: i64,
    is_tracing: bool,
    processes: u32,
}

impl<'a> Machine<'a> {
    pub fn new(program: &'a Program, host: &'a mut dyn Host) -> Self {
        Self {
            program,
            is_tracing: host.is_tracing(),
            host,
            heap: Heap::default(),
            names: Cow::Borrowed(&program.names),
            readers: Readers::default(),
            literals: FxHashMap::default(),
            printed: Vec::new(),
            steps: 0,
            random: None,
            last_descriptor: 2,
            processes: 0,
        }
    }

    pub fn new_process(&mut self, call: Call, is_joinable: bool) -> Box<Process> {
        let identity = Identity { pid: Pid(self.processes), function: call.function.body };
        self.processes += 1;
        self.heap.meter.add(PROCESS_WEIGHT);
        Box::new(Process::new(identity, call, is_joinable, &self.heap.meter))
    }

    /// The first process. The entry function finds the command line in local register 1.
    pub fn main_process(&mut self, arguments: &[Vec<u8>]) -> Box<Process> {
        let call = Call {
            function: self.program.function(self.program.entry),
            arguments: Registers::NONE,
        };
        let mut process = self.new_process(call, false);
        process.identity.function = self.program.main;
        let heap = &mut self.heap;
        let command_line = arguments.iter().map(|bytes| heap.string(&bytes[..])).collect();
        let locals = heap.new_set(2);
        if let Some(place) = locals.place(1) {
            heap[place] = heap.alloc(Object::Vector(command_line));
        }
        process.stack.frame.locals = locals;
        process
    }

    /// Runs a process, after ending its wait with `answer`, until [`Self::steps`] reaches `until`.
    pub fn resume(&mut self, process: &mut Process, answer: Option<Answer>, until: u64) -> Event {
        let event = self.run_to_event(process, answer, until);
        process.update_charge();
        event
    }

    #[inline]
    fn run_to_event(&mut self, process: &mut Process, answer: Option<Answer>, until: u64) -> Event {
        let mut cpu = Cpu { machine: self, process };
        let mut step = answer.map_or(Ok(()), |answer| cpu.accept(answer));
        loop {
            if cpu.machine.heap.meter.is_exhausted() {
                return Event::Aborted(Box::new(Abort::Memory));
            }
            step = match step {
                Ok(()) if cpu.machine.steps >= until => return Event::Preempted,
                Ok(()) if cpu.machine.is_tracing => cpu.run_traced(),
                Ok(()) => cpu.run(until),
                Err(Trap::Fault(fault)) => {
                    Err(Trap::Throw(cpu.machine.heap.alloc(Object::Exception(fault))))
                }
                Err(Trap::Throw(exception)) => cpu.raise(exception),
                Err(Trap::Event(event)) => return event,
            };
        }
    }

    /// Destroys a message that will never be received.
    pub fn discard_message(&mut self, message: Slot) {
        self.heap.meter.subtract(MESSAGE_WEIGHT);
        self.heap.free(message);
    }

    /// The start of a value, as reports show it.
    pub fn describe(&self, value: Value) -> String {
        show::describe(&self.heap, &self.program.module.symbols, value)
    }

    /// As much of a value as `print` could show.
    pub fn printed(&self, value: Value) -> String {
        let mut bytes = Vec::new();
        if show::print(&self.heap, &self.program.module.symbols, value, &mut bytes).is_err() {
            bytes.extend(b"...");
        }
        String::from_utf8_lossy(&bytes).into()
    }
}

/// A process while it runs. The modules of `instructions` hold its other methods.
pub(super) struct Cpu<'m, 'a> {
    pub machine: &'m mut Machine<'a>,
    pub process: &'m mut Process,
}

impl Cpu<'_, '_> {
    /// Finishes the instruction that the process waits in.
    fn accept(&mut self, answer: Answer) -> Step {
        let step = self.store(answer);
        if self.machine.is_tracing { self.trace_answer(step) } else { step }
    }

    fn store(&mut self, answer: Answer) -> Step {
        let (heap, destination) = (&mut self.machine.heap, self.process.destination);
        let result: Result<Slot> = match answer {
            Answer::Message(message) => {
                heap.meter.subtract(MESSAGE_WEIGHT);
                Ok(message)
            }
            Answer::Joined(End::Returned(result)) => Ok(result),
            Answer::Joined(End::Crashed(exception, crash)) => {
                if let Ok(exception) = heap.view_mut::<fault::Exception>(exception.peek()) {
                    exception.origin.get_or_insert_with(|| Rc::new(*crash));
                }
                return Err(Trap::Throw(exception));
            }
            Answer::NotJoinable(pid) => Err(fault::tagged(
                Tag::CannotBeJoined,
                self.machine.printed(Slot::from(pid).peek()),
            )),
            Answer::Finished(request) => request.borrow_mut().outcome(heap),
            Answer::TimedOut(Need::Message) => Err(fault::plain("no message received")),
            Answer::TimedOut(Need::End(_)) => Err(fault::plain("process did not join")),
            Answer::TimedOut(Need::Request) => Err(fault::plain("I/O not completed")),
            Answer::TimedOut(Need::Time) if destination.is_some() => Err(natives::no_result()),
            Answer::TimedOut(Need::Time) => Ok(Slot::EMPTY),
        };
        Ok(self.deliver(destination, result?)?)
    }
}
