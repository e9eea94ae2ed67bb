//! `viua dis`: the disassembler.

use std::io::{self, Write};
use std::path::PathBuf;

use super::{Failure, Verdict, files};
use crate::disassemble::disassemble;

/// Print a compiled module as assembly that assembles to the same bytes
#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// The executable or library
    module: PathBuf,

    /// Where to write the assembly [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    out: Option<PathBuf>,
}

impl Args {
    pub fn run(&self) -> Result<Verdict, Failure> {
        let path = self.module.display();
        let disassembly = match disassemble(&files::read(&self.module)?) {
            Ok(disassembly) => disassembly,
            Err(error) => {
                writeln!(io::stderr(), "error: cannot disassemble `{path}`: {error}")?;
                return Ok(Verdict::Fault);
            }
        };
        for caveat in &disassembly.caveats {
            writeln!(
                io::stderr(),
                "warning: `{path}` will not assemble to the same bytes: {caveat}"
            )?;
        }
        let text = disassembly.text.as_bytes();
        match &self.out {
            Some(out) => {
                files::refuse_to_replace(out, [self.module.as_path()])?;
                files::write(out, |file| file.write_all(text))?;
            }
            None => io::stdout().write_all(text).and_then(|()| io::stdout().flush())?,
        }
        Ok(Verdict::Success)
    }
}
