//! Runs one process at a time, until it needs something of the others. What then happens is up to
//! a scheduler: the one of `run`, or the one of `explore`.

use std::borrow::Cow;
use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::fault::{self, Fault, Result};
use super::heap::{Heap, Id, Owned, Registers, Slot};
use super::outcome::{Abort, Crash, Identity, Need};
use super::process::{Call, Process};
use super::program::{Names, Program};
use super::show::{Style, show};
use super::streams::{Host, Readers, Request};
use super::value::{Pid, Value};
use crate::isa::{Op, Tag};
use crate::symbol::Symbol;

/// What a scheduler keeps of a process even after its end.
const PROCESS_WEIGHT: usize = 32;

/// What a process waits for.
#[derive(Clone, Debug)]
pub(super) enum Wait {
    Message,
    End(Pid),
    Request(Rc<RefCell<Request>>),
}

impl Wait {
    pub fn need(&self) -> Need {
        match self {
            Self::Message => Need::Message,
            Self::End(pid) => Need::End(*pid),
            Self::Request(_) => Need::Request,
        }
    }
}

/// What a process leaves to the one that joins it.
#[derive(Debug)]
pub(super) enum End {
    Returned(Slot),
    Crashed(Owned, Box<Crash>),
}

/// Why a process stopped running.
#[derive(Debug)]
pub(super) enum Event {
    /// It used up its steps.
    Preempted,
    Spawned(Box<Process>),
    Sent(Pid, Owned),
    /// It needs an [`Answer`], within so many milliseconds if any are given.
    Waits(Wait, Option<u32>),
    Ended(End),
    Aborted(Box<Abort>),
}

/// How a wait ends.
#[derive(Debug)]
pub(super) enum Answer {
    Message(Owned),
    Joined(End),
    NotJoinable(Pid),
    Finished(Rc<RefCell<Request>>),
    TimedOut(Need),
}

/// Why the next instruction does not simply follow.
#[derive(Debug)]
pub(super) enum Trap {
    Fault(Fault),
    Throw(Owned),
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
    pub literals: FxHashMap<(Op, Symbol), Value>,
    /// A buffer for printing.
    pub printed: Vec<u8>,
    /// How many instructions have run.
    pub steps: u64,
    processes: u32,
}

impl<'a> Machine<'a> {
    pub fn new(program: &'a Program, host: &'a mut dyn Host) -> Self {
        Self {
            program,
            host,
            heap: Heap::new(),
            names: Cow::Borrowed(&program.names),
            readers: Readers::default(),
            literals: FxHashMap::default(),
            printed: Vec::new(),
            steps: 0,
            processes: 0,
        }
    }

    pub fn new_process(&mut self, call: Call, is_joinable: bool) -> Box<Process> {
        let identity = Identity { pid: Pid(self.processes), function: call.function };
        self.processes += 1;
        self.heap.charge(PROCESS_WEIGHT);
        Box::new(Process::new(identity, call, is_joinable))
    }

    /// The first process. The entry function finds the command line in local register 1.
    pub fn main_process(&mut self, arguments: &[Vec<u8>]) -> Box<Process> {
        let call = Call { function: self.program.entry, arguments: Registers::NONE };
        let mut process = self.new_process(call, false);
        process.identity.function = self.program.main;
        let heap = &mut self.heap;
        let strings =
            arguments.iter().map(|bytes| Some(heap.alloc(Value::String(bytes[..].into()))));
        let command_line = Value::Vector(strings.collect());
        process.stack.frame.locals = heap.new_set(2);
        heap.slots(process.stack.frame.locals)[1] = Some(heap.alloc(command_line));
        process
    }

    /// Runs a process, after ending its wait with `answer`, until [`Self::steps`] reaches `until`.
    pub fn resume(&mut self, process: &mut Process, answer: Option<Answer>, until: u64) -> Event {
        let mut cpu = Cpu { machine: self, process };
        let mut step = answer.map_or(Ok(()), |answer| cpu.accept(answer));
        loop {
            if cpu.machine.heap.is_exhausted() {
                return Event::Aborted(Box::new(Abort::Memory));
            }
            step = match step {
                Ok(()) if cpu.machine.steps >= until => return Event::Preempted,
                Ok(()) => cpu.run(until),
                Err(Trap::Fault(fault)) => {
                    Err(Trap::Throw(cpu.machine.heap.alloc(Value::Exception(fault))))
                }
                Err(Trap::Throw(exception)) => cpu.raise(exception),
                Err(Trap::Event(event)) => return event,
            };
        }
    }

    /// A value as reports show it.
    pub fn describe(&self, id: Id, style: Style) -> String {
        let mut bytes = Vec::new();
        if show(&self.heap, &self.program.module.symbols, id, style, &mut bytes).is_err() {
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
    fn run(&mut self, until: u64) -> Step {
        let module = &self.machine.program.module;
        while self.machine.steps < until && !self.machine.heap.is_exhausted() {
            let next = &mut self.process.stack.frame.next;
            let (code, index) = (&module[next.body].code, next.index as usize);
            self.machine.steps += 1;
            if index >= code.len() {
                return Err(fault::plain("execution ran off the end of a body").into());
            }
            next.index += 1;
            let instruction = code.at(index);
            self.execute(instruction.op, instruction.operands)?;
        }
        Ok(())
    }

    fn accept(&mut self, answer: Answer) -> Step {
        let heap = &mut self.machine.heap;
        let result: Result<Slot> = match answer {
            Answer::Message(message) => Ok(Some(message)),
            Answer::Joined(End::Returned(result)) => Ok(result),
            Answer::Joined(End::Crashed(exception, crash)) => {
                if let Value::Exception(exception) = &mut heap[exception.id()] {
                    exception.origin.get_or_insert_with(|| Rc::new(*crash));
                }
                return Err(Trap::Throw(exception));
            }
            Answer::NotJoinable(pid) => {
                let pid = heap.alloc(Value::Pid(pid));
                let message = self.machine.describe(pid.id(), Style::Printed);
                self.machine.heap.free(Some(pid));
                Err(fault::tagged(Tag::CannotBeJoined, message))
            }
            Answer::Finished(request) => {
                request.borrow_mut().outcome(heap).map(|outcome| Some(heap.alloc(outcome)))
            }
            Answer::TimedOut(need) => Err(fault::plain(match need {
                Need::Message => "no message received",
                Need::End(_) => "process did not join",
                Need::Request => "I/O not completed",
            })),
        };
        Ok(self.deliver(self.process.destination, result?)?)
    }
}
