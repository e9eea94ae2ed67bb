//! How runs and processes end.

use std::io;
use std::rc::Rc;

use super::MAX_MEMORY;
use super::program::LoadError;
use super::value::Pid;
use crate::ir::BodyId;

/// An instruction of a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Location {
    /// The function or block that holds it.
    pub body: BodyId,
    /// Its index there.
    pub index: u32,
}

/// A process, and the function with which it started.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Identity {
    /// Its number.
    pub pid: Pid,
    /// Its function.
    pub function: BodyId,
}

/// The end of a process by an exception.
#[derive(Clone, Debug)]
pub struct Crash {
    /// The process.
    pub process: Identity,
    /// The exception's tag.
    pub tag: String,
    /// The exception, as `print` shows it.
    pub message: String,
    /// The instruction that raised it, then each call and `enter` that led there.
    pub trace: Vec<Location>,
    /// If the exception came through `join`, the end of the process that first raised it.
    pub origin: Option<Rc<Crash>>,
}

/// What a blocked process needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    /// A message.
    Message,
    /// The end of a process.
    End(Pid),
    /// The outcome of an I/O request.
    Request,
}

/// A process that can never continue.
#[derive(Clone, Copy, Debug)]
pub struct Blocked {
    /// The process.
    pub process: Identity,
    /// What it waits for.
    pub need: Need,
    /// Where it waits.
    pub at: Location,
}

/// Why the machine gave up on a program.
#[derive(Debug, thiserror::Error)]
pub enum Abort {
    /// Its output cannot be written.
    #[error("cannot write the output: {0}")]
    Output(#[from] io::Error),
    /// It imports a native module.
    #[error(transparent)]
    Import(LoadError),
    /// It needs more than [`MAX_MEMORY`].
    #[error("the program needs more than {} MiB of memory", MAX_MEMORY >> 20)]
    Memory,
}

/// How a run ended.
#[derive(Debug)]
pub enum Ending {
    /// Every process ended. The status is 1 if the main one died of an exception.
    Exit(u8),
    /// The processes that are left wait for what cannot come.
    Deadlock(Vec<Blocked>),
    /// The limit on steps was reached.
    OutOfSteps,
}
