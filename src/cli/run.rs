//! `viua run`: the interpreter.

use std::io::{self, Write};

use super::executable::{ExecutableArgs, aborted};
use super::terminal::Terminal;
use super::{Failure, Verdict};
use crate::machine::{self, Ending};

/// Check a source and run it, or run a compiled module
#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// Give up, with status 3, after this many instructions [default: no limit]
    #[arg(long, value_name = "COUNT")]
    max_steps: Option<u64>,

    #[command(flatten)]
    executable: ExecutableArgs,
}

impl Args {
    pub fn run(&self) -> Result<Verdict, Failure> {
        let Some(executable) = self.executable.load()? else { return Ok(Verdict::Fault) };
        let (program, arguments) = (&executable.program, &executable.arguments);
        let mut terminal = Terminal::new(executable.reporter());
        let ending = machine::run(program, arguments, &mut terminal, self.max_steps);
        terminal.finish()?;
        match ending {
            Ok(Ending::Exit(status)) => Ok(Verdict::Exit(status)),
            Ok(Ending::Deadlock(blocked)) => {
                executable.reporter().deadlock(&mut io::stderr(), &blocked)?;
                Ok(Verdict::Fault)
            }
            Ok(Ending::OutOfSteps) => {
                writeln!(io::stderr(), "error: the program was still running at `--max-steps`")?;
                Ok(Verdict::Inconclusive)
            }
            Err(abort) => aborted(abort),
        }
    }
}
