//! `viua completions`.

use std::io::{self, Write};

use clap::{Command, ValueEnum};
use clap_complete::Shell;

use super::outcome::{Failure, Verdict};

/// Print a completion script for a shell
#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// The shell that is to read it
    shell: Shell,

    /// The program to complete
    #[arg(default_value = "viua")]
    program: Program,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Program {
    Viua,
    Asm,
}

impl Args {
    /// `viua` and `asm` are the definitions of the two programs' arguments.
    pub fn run(&self, viua: Command, asm: Command) -> Result<Verdict, Failure> {
        let mut command = match self.program {
            Program::Viua => viua,
            Program::Asm => asm,
        };
        let name = command.get_name().to_owned();
        // The generator panics if its writer fails.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut command, name, &mut script);
        io::stdout().write_all(&script)?;
        Ok(Verdict::Success)
    }
}
