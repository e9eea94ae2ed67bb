//! How a command ends: its verdict or its failure, and the exit status for each.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use super::threads;
use crate::report::printable;

/// How a command that did its job ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Verdict {
    Success,
    /// The program that it was given has a fault.
    Fault,
    /// A budget ran out before there was an answer.
    Inconclusive,
    /// The program that it ran chose this status.
    Exit(u8),
}

/// Why a command could not do its job. The exit status is 2, unless the program is to blame.
#[derive(Debug, thiserror::Error)]
pub(super) enum Failure {
    #[error("cannot read `{}`: {source}", path.display())]
    Read { path: PathBuf, source: io::Error },
    #[error("cannot write `{}`: {source}", path.display())]
    Write { path: PathBuf, source: io::Error },
    #[error("cannot write the output: {0}")]
    Output(#[from] io::Error),
    #[error("{0}")]
    Usage(String),
    /// Like a source that does not parse, a damaged module is a fault of the program.
    #[error("{0}")]
    Damaged(String),
    /// The command carried on past its failures, and has already named them.
    #[error("some of the work failed")]
    Reported,
}

/// Runs a command on the process's arguments.
pub(super) fn execute<A: clap::Parser>(
    command: impl FnOnce(A) -> Result<Verdict, Failure>,
) -> ExitCode {
    let outcome = match A::try_parse() {
        Ok(args) => {
            threads::start();
            command(args)
        }
        Err(wrong_call) if wrong_call.use_stderr() => wrong_call.exit(),
        // clap itself would exit with 0 even if the help could not be written.
        Err(help) => help.print().map(|()| Verdict::Success).map_err(Failure::from),
    };
    match outcome {
        Ok(Verdict::Success) => ExitCode::SUCCESS,
        Ok(Verdict::Fault) => ExitCode::from(1),
        Ok(Verdict::Inconclusive) => ExitCode::from(3),
        Ok(Verdict::Exit(status)) => ExitCode::from(status),
        Err(failure) => {
            complain(&failure);
            ExitCode::from(if matches!(failure, Failure::Damaged(_)) { 1 } else { 2 })
        }
    }
}

pub(super) fn complain(failure: &Failure) {
    match failure {
        Failure::Reported => {}
        // Whoever closed the pipe has seen enough.
        Failure::Output(error) if error.kind() == io::ErrorKind::BrokenPipe => {}
        _ => _ = writeln!(io::stderr(), "error: {}", printable(&failure.to_string())),
    }
}

pub(super) fn warn(message: &str) -> io::Result<()> {
    writeln!(io::stderr(), "warning: {}", printable(message))
}
