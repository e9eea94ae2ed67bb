//! A failing run that `viua explore` found, told as who sent what to whom.

use std::io::{self, Write};

use super::{Reporter, abridged, excerpt};
use crate::machine::explore::{Act, Counterexample, Failure};

/// How many events of a long run are shown at each of its ends.
const SHOWN_AT_EACH_END: usize = 250;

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
