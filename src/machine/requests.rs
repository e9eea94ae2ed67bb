//! I/O requests, and the queue of those that read standard input.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::{Rc, Weak};
use std::time::Duration;
use std::{io, mem};

use super::MAX_MEMORY;
use super::fault::{self, Result};
use super::heap::Heap;
use super::host::Host;
use super::object::Handle;
use super::value::{Pid, Slot};
use crate::isa::Tag;

/// POSIX's `EIO` and `EBADF`, which a failed request throws as integers.
const IO_ERROR: i32 = 5;
pub(super) const BAD_DESCRIPTOR: i32 = 9;
/// How much input is asked for while looking for the end of a line.
const CHUNK: usize = 64 << 10;

pub(super) fn error_number(error: &io::Error) -> i32 {
    error.raw_os_error().unwrap_or(IO_ERROR)
}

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
    /// With as much of the line as has come.
    ReadingLine(Vec<u8>),
    Done(Vec<u8>),
    Closed,
    Failed(i32),
    Cancelled,
    /// Its outcome has been taken.
    Spent,
}

impl Request {
    pub fn is_reading(&self) -> bool {
        matches!(self.state, Progress::Reading { .. } | Progress::ReadingLine(_))
    }

    pub fn is_finished(&self) -> bool {
        !self.is_reading() && !matches!(self.state, Progress::Spent)
    }

    /// Takes the outcome of a finished request.
    pub fn outcome(&mut self, heap: &mut Heap) -> Result<Slot> {
        match mem::replace(&mut self.state, Progress::Spent) {
            Progress::Done(bytes) => Ok(heap.string(bytes)),
            Progress::Closed => Ok(true.into()),
            Progress::Failed(number) => {
                let mut fault = fault::tagged(Tag::Integer, "");
                fault.value = i64::from(number).into();
                Err(fault)
            }
            _ => Err(fault::named("IO_cancel", "I/O cancelled")),
        }
    }
}

/// The requests to read standard input, oldest first. Destroying a request withdraws it.
#[derive(Debug, Default)]
pub(super) struct Readers {
    queue: VecDeque<Weak<RefCell<Request>>>,
    /// Input that came after the end of a line.
    unread: VecDeque<u8>,
    first_reader: Option<Pid>,
    has_second_reader: bool,
    has_had_input: bool,
}

impl Readers {
    /// Makes a request, and queues it if it reads standard input.
    pub fn submit(&mut self, request: Request, reader: Pid) -> Handle<Request> {
        let request = Rc::new(RefCell::new(request));
        if request.borrow().is_reading() {
            self.oldest();
            self.queue.push_back(Rc::downgrade(&request));
            self.has_second_reader |= *self.first_reader.get_or_insert(reader) != reader;
        }
        request
    }

    /// Whether processes have competed for the input, so that their order could matter.
    pub fn is_contested(&self) -> bool {
        self.has_second_reader && self.has_had_input
    }

    fn oldest(&mut self) -> Option<Handle<Request>> {
        loop {
            match self.queue.front()?.upgrade() {
                Some(request) if request.borrow().is_reading() => return Some(request),
                _ => _ = self.queue.pop_front(),
            }
        }
    }

    pub fn is_empty(&mut self) -> bool {
        self.oldest().is_none()
    }

    /// Gives some input to the oldest request, unless there is none or `patience` runs out first.
    pub fn serve(&mut self, host: &mut dyn Host, patience: Option<Duration>) -> bool {
        let Some(request) = self.oldest() else { return false };
        let state = &mut request.borrow_mut().state;
        let limit = if let Progress::Reading { limit } = *state { limit } else { CHUNK };
        if self.unread.is_empty() {
            match host.read(limit, patience) {
                Ok(Some(bytes)) => self.unread = bytes.into(),
                Ok(None) => return false,
                // A line has no way to report an error, and ends there.
                Err(_) if matches!(state, Progress::ReadingLine(_)) => {}
                Err(error) => {
                    *state = Progress::Failed(error_number(&error));
                    return true;
                }
            }
        }
        self.has_had_input |= !self.unread.is_empty();
        let Progress::ReadingLine(line) = state else {
            *state = Progress::Done(self.unread.drain(..limit.min(self.unread.len())).collect());
            return true;
        };
        let end = memchr::memchr(b'\n', self.unread.make_contiguous());
        let is_complete = end.is_some() || self.unread.is_empty() || line.len() > MAX_MEMORY;
        line.extend(self.unread.drain(..end.unwrap_or(self.unread.len())));
        self.unread.pop_front();
        if is_complete {
            *state = Progress::Done(mem::take(line));
        }
        true
    }
}
