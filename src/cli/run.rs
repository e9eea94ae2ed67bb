//! `viua run`: the interpreter.

use std::io;

use super::executable::ExecutableArgs;
use super::outcome::{Failure, Verdict};
use super::stdin::Stdin;
use super::terminal::Terminal;
use crate::machine::explore::{self, Schedule};
use crate::machine::{self, Ending};

/// Check a source and run it, or run a compiled module
#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// Repeat the run that `viua explore` reported
    #[arg(long, value_name = "SCHEDULE")]
    replay: Option<Schedule>,

    /// Give up, with status 3, after this many instructions [default: no limit]
    #[arg(long, value_name = "COUNT")]
    max_steps: Option<u64>,

    /// Print each instruction, with its source line and what it wrote, on standard error
    #[arg(long)]
    trace: bool,

    #[command(flatten)]
    executable: ExecutableArgs,
}

impl Args {
    pub fn run(&self) -> Result<Verdict, Failure> {
        let Some(executable) = self.executable.load()? else { return Ok(Verdict::Fault) };
        let (program, arguments) = (&executable.program, &executable.arguments);
        // A replay must read what the search did.
        let input = if self.replay.is_some() { Stdin::empty() } else { Stdin::standard() };
        let input = self.executable.input(input)?;
        let mut terminal = Terminal::new(executable.reporter(), input, self.trace);
        let ending = match &self.replay {
            Some(schedule) => {
                explore::replay(program, arguments, schedule, &mut terminal, self.max_steps)
            }
            None => machine::run(program, arguments, &mut terminal, self.max_steps).map(Some),
        };
        terminal.finish()?;
        match ending {
            Ok(Some(Ending::Exit(status))) => Ok(Verdict::Exit(status)),
            Ok(Some(Ending::Deadlock(blocked))) => {
                executable.reporter().deadlock(&mut io::stderr(), &blocked)?;
                Ok(Verdict::Fault)
            }
            Ok(Some(Ending::OutOfSteps)) => Ok(Verdict::Inconclusive),
            Ok(None) => Err(Failure::Usage(
                "the schedule does not fit this program; explore it again".into(),
            )),
            Err(abort) => executable.aborted(abort),
        }
    }
}
