//! What a search can find.

use super::schedule::Schedule;
use crate::machine::outcome::{Blocked, Crash, Identity, Location};

/// How many processes one explored run may start.
pub const MAX_PROCESSES: usize = 4096;

/// What a process did to another, or got from one. Messages are put into words, and long ones cut short.
#[derive(Clone, Debug)]
pub enum Act {
    /// `process`
    Starts(Identity),
    /// `send`
    Sends(String, Identity),
    /// `receive`
    Receives(String, Identity),
    /// `join`
    Joins(Identity),
    /// A `join` of a process that has been joined.
    JoinsTooLate(Identity),
    /// A `receive` or `join` that gives up.
    TimesOut,
}

/// One event of a run.
#[derive(Clone, Debug)]
pub struct Happening {
    /// Who acted.
    pub process: Identity,
    /// With which instruction.
    pub at: Location,
    /// What it did.
    pub act: Act,
}

/// What went wrong in a run.
#[derive(Clone, Debug)]
pub enum Failure {
    /// An exception ended a process, and no other took it with `join`.
    Crash(Crash),
    /// These processes wait for ever.
    Deadlock(Vec<Blocked>),
}

/// A failing run.
#[derive(Clone, Debug)]
pub struct Counterexample {
    /// What [`replay`](super::replay) needs to repeat it.
    pub schedule: Schedule,
    /// What happened in it.
    pub story: Vec<Happening>,
    /// How it ended.
    pub failure: Failure,
}

/// What kept a search from covering every order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    /// [`Budget::runs`](super::Budget::runs)
    Runs,
    /// [`Budget::steps`](super::Budget::steps)
    Steps,
    /// One run was stopped after this many steps, which is more than all the earlier ones took.
    LongRun(u64),
    /// [`MAX_PROCESSES`]
    Processes,
    /// A run called a native function in a way that could change the outside world.
    Outside {
        /// The function's name.
        function: &'static str,
        /// The call.
        at: Location,
    },
    /// The program imports the network module.
    Network,
    /// Several processes read standard input, and the order of their reads is not searched.
    SharedInput,
}

/// What a search found.
#[derive(Clone, Debug)]
pub enum Conclusion {
    /// No order fails.
    Safe,
    /// The shortest failing run that was found: the one in which the fewest waits end.
    Fails(Counterexample),
    /// No failure was found, but some orders were not tried.
    Inconclusive(Limit),
}
