//! The machine's only ties to the outside: the standard streams and the passing of time.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::io;
use std::rc::{Rc, Weak};
use std::time::Duration;

use super::fault::{self, Result};
use super::heap::Heap;
use super::outcome::Crash;
use super::value::Value;
use crate::isa::Tag;

/// Where a program can write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    /// Standard output.
    Output,
    /// Standard error.
    Error,
}

/// What a running program needs of its surroundings.
pub trait Host {
    /// Writes all the bytes.
    ///
    /// # Errors
    ///
    /// Any error ends the run.
    fn write(&mut self, stream: Stream, bytes: &[u8]) -> io::Result<()>;

    /// Reads up to `limit` bytes of standard input, which are none at its end. Gives `None` if
    /// `patience` runs out first.
    ///
    /// # Errors
    ///
    /// Any error is thrown in the program.
    fn read(&mut self, limit: usize, patience: Option<Duration>) -> io::Result<Option<Vec<u8>>>;

    /// Lets time pass while every process waits.
    fn sleep(&mut self, duration: Duration);

    /// Tells the user of an exception that nothing caught.
    fn report(&mut self, crash: &Crash);
}

/// A [`Host`] whose streams are in memory, and which never really sleeps.
#[derive(Debug, Default)]
pub struct MemoryHost {
    /// What is left of standard input.
    pub input: VecDeque<u8>,
    /// What was written to standard output.
    pub output: Vec<u8>,
    /// What was written to standard error.
    pub error: Vec<u8>,
    /// The exceptions that nothing caught.
    pub crashes: Vec<Crash>,
}

impl Host for MemoryHost {
    fn write(&mut self, stream: Stream, bytes: &[u8]) -> io::Result<()> {
        match stream {
            Stream::Output => self.output.extend_from_slice(bytes),
            Stream::Error => self.error.extend_from_slice(bytes),
        }
        Ok(())
    }

    fn read(&mut self, limit: usize, _: Option<Duration>) -> io::Result<Option<Vec<u8>>> {
        Ok(Some(self.input.drain(..limit.min(self.input.len())).collect()))
    }

    fn sleep(&mut self, _: Duration) {}

    fn report(&mut self, crash: &Crash) {
        self.crashes.push(crash.clone());
    }
}

/// POSIX's `EIO` and `EBADF`, which a failed request throws as integers.
const IO_ERROR: i32 = 5;
pub(super) const BAD_DESCRIPTOR: i32 = 9;

#[derive(Debug)]
pub(super) struct Request {
    pub descriptor: i64,
    pub state: Progress,
}

#[derive(Debug)]
pub(super) enum Progress {
    Reading {
        limit: usize,
    },
    Done(Vec<u8>),
    Failed(i32),
    Cancelled,
    /// Its outcome has been taken.
    Spent,
}

impl Request {
    pub fn is_finished(&self) -> bool {
        !matches!(self.state, Progress::Reading { .. } | Progress::Spent)
    }

    /// Takes the outcome of a finished request.
    pub fn outcome(&mut self, heap: &mut Heap) -> Result<Value> {
        match std::mem::replace(&mut self.state, Progress::Spent) {
            Progress::Done(bytes) => Ok(Value::String(bytes.into())),
            Progress::Failed(number) => {
                let mut fault = fault::tagged(Tag::Integer, "");
                fault.value = Some(heap.alloc(Value::Integer(number.into())));
                Err(fault)
            }
            _ => Err(fault::named("IO_cancel", "I/O cancelled")),
        }
    }
}

/// The requests to read standard input, oldest first. Destroying a request withdraws it.
#[derive(Debug, Default)]
pub(super) struct Readers(VecDeque<Weak<RefCell<Request>>>);

impl Readers {
    pub fn push(&mut self, request: &Rc<RefCell<Request>>) {
        self.oldest();
        self.0.push_back(Rc::downgrade(request));
    }

    fn oldest(&mut self) -> Option<(Rc<RefCell<Request>>, usize)> {
        loop {
            if let Some(request) = self.0.front()?.upgrade()
                && let Progress::Reading { limit } = request.borrow().state
            {
                return Some((request.clone(), limit));
            }
            self.0.pop_front();
        }
    }

    pub fn is_empty(&mut self) -> bool {
        self.oldest().is_none()
    }

    /// Serves the oldest request, unless there is none or `patience` runs out first.
    pub fn serve(&mut self, host: &mut dyn Host, patience: Option<Duration>) -> bool {
        let Some((request, limit)) = self.oldest() else { return false };
        request.borrow_mut().state = match host.read(limit, patience) {
            Ok(Some(bytes)) => Progress::Done(bytes),
            Ok(None) => return false,
            Err(error) => Progress::Failed(error.raw_os_error().unwrap_or(IO_ERROR)),
        };
        true
    }
}
