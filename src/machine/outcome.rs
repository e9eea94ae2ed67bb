//! What the machine tells its host and its caller: how runs and processes end, and what they did.

use std::io;
use std::rc::Rc;

use super::MAX_MEMORY;
use super::value::Pid;
use crate::bytecode::FormatError;
use crate::ir::{BodyId, Register};

/// Why a program, or a module that it imports, cannot be run.
#[derive(Clone, Debug, thiserror::Error)]
pub enum LoadError {
    /// The source has errors, or it or the module is a library.
    #[error("it is not an executable with a main function")]
    NotExecutable,
    /// No folder of the library path has the module.
    #[error(
        "module `{0}` was not found; name its folder with `-L`, in `VIUA_LIBRARY_PATH` or in the `library-path` of viua.toml"
    )]
    Missing(String),
    /// The module is a shared object, and not part of the standard library.
    #[error("`{0}` is a native module, which only the Viua kernel can load")]
    Native(String),
    /// The module is the standard library's network module.
    #[error("`{0}` uses the network, which only the Viua kernel can do")]
    Network(String),
    /// The module's file is truncated or corrupt.
    #[error("`{path}` is damaged {error}")]
    Damaged {
        /// The file.
        path: String,
        /// What is wrong with it, and where.
        error: FormatError,
    },
    /// The module's file is unreadable, or no library.
    #[error("module `{name}` cannot be loaded: {problem}")]
    Unusable {
        /// The module's name.
        name: String,
        /// What is wrong with it.
        problem: String,
    },
}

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
    /// The frame in which it was raised.
    pub snapshot: Snapshot,
    /// If the exception came through `join`, the end of the process that first raised it.
    pub origin: Option<Rc<Crash>>,
}

/// The registers of a frame, in the order parameters, locals, statics, globals.
#[derive(Clone, Debug, Default)]
pub struct Snapshot {
    /// Each register, and the start of its value in words.
    pub registers: Vec<(Register, String)>,
    /// How many more hold a value.
    pub omitted: usize,
}

/// An instruction that has run.
#[derive(Clone, Debug)]
pub struct Traced {
    /// The process that ran it.
    pub process: Pid,
    /// Which instruction it is.
    pub at: Location,
    /// What it did.
    pub effects: Vec<Effect>,
}

/// Something that an instruction did. Values are put into words, and long ones cut short.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Effect {
    /// It left this value in one of its operands.
    Wrote(Register, String),
    /// It returned this value.
    Returned(String),
    /// It raised an exception with this tag.
    Threw(String),
}

/// A process that had not ended when the limit on steps was reached.
#[derive(Clone, Debug)]
pub struct Unfinished {
    /// The process.
    pub process: Identity,
    /// What it waits for, unless it can run.
    pub need: Option<Need>,
    /// The instruction that it waits in or would run next, then each call and `enter` that led there.
    pub trace: Vec<Location>,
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
    /// The end of its sleep.
    Time,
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
    /// It imports a native module that the machine does not have.
    #[error(transparent)]
    Import(LoadError),
    /// It calls a native function that the host does not allow.
    #[error("`{function}` is not allowed here")]
    Refused {
        /// The function's name.
        function: &'static str,
        /// The call.
        at: Location,
    },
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
