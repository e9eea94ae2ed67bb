//! The machine's only ties to the outside: streams, time, files and other programs.

use std::collections::VecDeque;
use std::io::{self, Read, Seek, Write};
use std::time::Duration;

use super::outcome::{Crash, Traced, Unfinished};

/// The seed of the random numbers, unless a host gives another.
const FIXED_SEED: u64 = 1;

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

    /// Tells the user where each process was when the limit on steps was reached.
    fn report_unfinished(&mut self, _: &[Unfinished]) {}

    /// The operating system. Without one, a program that needs it ends in
    /// [`Abort::Refused`](super::Abort::Refused). The machine asks again before each change that it
    /// makes outside, so that the host can flush its output first.
    fn system(&mut self) -> Option<&mut dyn System> {
        None
    }

    /// The seed of the run's random numbers.
    fn random_seed(&mut self) -> u64 {
        FIXED_SEED
    }

    /// Whether to call [`Self::trace`]. It is asked once, at the start of a run.
    fn is_tracing(&self) -> bool {
        false
    }

    /// Tells the user of an instruction that has run.
    ///
    /// # Errors
    ///
    /// Any error ends the run.
    fn trace(&mut self, _: &Traced) -> io::Result<()> {
        Ok(())
    }
}

/// An open file.
pub trait File: Read + Write + Seek {}

impl<T: Read + Write + Seek> File for T {}

/// What a path leads to, after following links.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    /// A regular file.
    Regular,
    /// A directory.
    Directory,
    /// A device, a pipe or a socket.
    Special,
}

/// The error with which a [`System`] or its files decline to do something. The program does not see
/// it: the run ends in [`Abort::Refused`](super::Abort::Refused).
#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("refused")]
pub struct Refusal;

impl Refusal {
    pub(super) fn is(error: &io::Error) -> bool {
        error.get_ref().is_some_and(|inner| inner.is::<Self>())
    }
}

impl From<Refusal> for io::Error {
    fn from(refusal: Refusal) -> Self {
        Self::other(refusal)
    }
}

/// What the standard library's native functions need. Paths and commands are the program's bytes.
///
/// The program is given each error, except for a [`Refusal`].
pub trait System {
    /// Opens an existing file for reading, and perhaps for writing, without changing it.
    fn open(&mut self, path: &[u8], is_writable: bool) -> io::Result<Box<dyn File>>;

    /// What a path leads to, if anything.
    fn kind(&mut self, path: &[u8]) -> Option<FileKind>;

    /// The path of each entry of a directory, starting with the directory's own.
    fn list(&mut self, directory: &[u8]) -> io::Result<Vec<Vec<u8>>>;

    /// Runs a shell command, and gives its status as `waitpid` reports it.
    fn run_shell(&mut self, command: &[u8]) -> io::Result<i32>;

    /// Runs the program at a path with an empty environment, and gives its standard output.
    fn capture_output(&mut self, program: &[u8], arguments: &[Vec<u8>]) -> io::Result<Vec<u8>>;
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
