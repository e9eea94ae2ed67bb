//! The standard output and standard error of a running program.
//!
//! Output is buffered, but only for a moment: a thread writes out whatever has waited for
//! [`DELAY`]. The caller also flushes before the program waits or does anything else that can be
//! seen from outside. So whichever signal ends the process, SIGKILL included, its output is
//! complete up to an instant before, and no signal needs a handler.

use std::io::{self, IsTerminal, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, Thread};
use std::time::Duration;

use crate::machine::Stream;

const DELAY: Duration = Duration::from_millis(2);
const BUFFER_BYTES: usize = 64 << 10;

/// The bytes that wait to be written. They are all for one stream, so that the two stay in order.
struct Pending {
    stream: Stream,
    bytes: Vec<u8>,
    /// A failure to write, kept until it can be returned.
    failure: Option<io::Error>,
}

impl Pending {
    fn flush(&mut self) {
        let write = |out: &mut dyn Write| out.write_all(&self.bytes).and_then(|()| out.flush());
        let written = match self.stream {
            _ if self.bytes.is_empty() => return,
            Stream::Output => write(&mut io::stdout().lock()),
            Stream::Error => write(&mut io::stderr().lock()),
        };
        self.failure = self.failure.take().or(written.err());
        self.bytes.clear();
    }
}

fn lock(pending: &Mutex<Pending>) -> MutexGuard<'_, Pending> {
    pending.lock().unwrap_or_else(PoisonError::into_inner)
}

enum Flusher {
    /// Nothing has been written yet.
    Unstarted,
    Background(Thread),
    /// Each write is flushed: for a terminal, or if no thread can be started.
    Immediate,
}

impl Flusher {
    fn start(pending: &Arc<Mutex<Pending>>) -> Self {
        if io::stdout().is_terminal() {
            return Self::Immediate;
        }
        let pending = Arc::downgrade(pending);
        let flush = move || {
            while pending.upgrade().map(|pending| lock(&pending).flush()).is_some() {
                thread::park();
                thread::sleep(DELAY);
            }
        };
        let started = thread::Builder::new().spawn(flush);
        started.map_or(Self::Immediate, |handle| Self::Background(handle.thread().clone()))
    }
}

pub(super) struct Streams {
    pending: Arc<Mutex<Pending>>,
    flusher: Flusher,
}

impl Streams {
    pub fn new() -> Self {
        let pending = Pending { stream: Stream::Output, bytes: Vec::new(), failure: None };
        Self { pending: Arc::new(pending.into()), flusher: Flusher::Unstarted }
    }

    pub fn write(&mut self, stream: Stream, bytes: &[u8]) -> io::Result<()> {
        if let Flusher::Unstarted = self.flusher {
            self.flusher = Flusher::start(&self.pending);
        }
        let mut pending = lock(&self.pending);
        if pending.stream != stream {
            pending.flush();
            pending.stream = stream;
        }
        let was_empty = pending.bytes.is_empty();
        pending.bytes.extend_from_slice(bytes);
        match &self.flusher {
            Flusher::Background(thread) if pending.bytes.len() < BUFFER_BYTES => {
                if was_empty {
                    thread.unpark();
                }
            }
            _ => pending.flush(),
        }
        pending.failure.take().map_or(Ok(()), Err)
    }

    /// Any failure is returned by the next write, or by [`Self::finish`].
    pub fn flush(&mut self) {
        lock(&self.pending).flush();
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.flush();
        lock(&self.pending).failure.take().map_or(Ok(()), Err)
    }
}
