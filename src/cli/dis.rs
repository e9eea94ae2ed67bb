//! `viua dis`: the disassembler.

use std::path::PathBuf;

use super::output::for_stdout;
use super::{Failure, Verdict, files, warn};
use crate::disassemble::disassemble;

/// Print a compiled module as assembly that assembles to the same bytes
#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// The executable or library, or - for standard input
    module: PathBuf,

    /// Where to write the assembly, or - for standard output
    #[arg(short, long, value_name = "FILE", default_value = files::STREAM)]
    out: PathBuf,
}

impl Args {
    pub fn run(&self) -> Result<Verdict, Failure> {
        let path = self.module.display();
        let disassembly = disassemble(&files::read(&self.module)?)
            .map_err(|error| Failure::Damaged(format!("cannot disassemble `{path}`: {error}")))?;
        for caveat in &disassembly.caveats {
            warn(&format!("`{path}` will not assemble to the same bytes: {caveat}"))?;
        }
        files::write_assembly(&self.out, |out| {
            disassembly.pieces.iter().try_for_each(|text| {
                let text = if files::is_stream(&self.out) { for_stdout(text) } else { text.into() };
                out.write_all(text.as_bytes())
            })
        })?;
        Ok(Verdict::Success)
    }
}
