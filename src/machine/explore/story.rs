//! A run, told as who sent what to whom.

use std::io::{self, Write};

use super::{Counterexample, Failure};
use crate::machine::outcome::{Identity, Location};
use crate::machine::report::{Reporter, abridged, excerpt};

/// How many events of a long run are shown at each of its ends.
const SHOWN_AT_EACH_END: usize = 250;

/// What a process did to another, or got from one. Messages are as a container would print them.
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

impl Reporter<'_> {
    /// Writes the events of a failing run, and then its failure.
    ///
    /// # Errors
    ///
    /// Those of `out`.
    pub fn counterexample(&self, out: &mut dyn Write, run: &Counterexample) -> io::Result<()> {
        let numbered: Vec<_> = (1..).zip(&run.story).collect();
        abridged(out, &numbered, SHOWN_AT_EACH_END, |out, (number, happening)| {
            let act = match &happening.act {
                Act::Starts(child) => format!("starts {}", self.name(*child)),
                Act::Sends(message, to) => {
                    format!("sends {} to {}", excerpt(message, 100), self.name(*to))
                }
                Act::Receives(message, from) => {
                    format!("receives {} from {}", excerpt(message, 100), self.name(*from))
                }
                Act::Joins(child) => format!("joins {}", self.name(*child)),
                Act::JoinsTooLate(child) => format!("finds {} already joined", self.name(*child)),
                Act::TimesOut => "times out".into(),
            };
            let (process, place) = (self.name(happening.process), self.place(happening.at));
            writeln!(out, "{number:>3}. {process} {act}\n       {place}")
        })?;
        match &run.failure {
            Failure::Crash(crash) => self.crash(out, crash),
            Failure::Deadlock(blocked) => self.deadlock(out, blocked),
        }
    }
}
