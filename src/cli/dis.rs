//! `viua dis`: the disassembler.

use std::io::{self, Write};
use std::path::PathBuf;

use super::files;
use super::outcome::{Failure, Verdict, warn};
use super::output::for_stdout;
use crate::disassemble::{self, Selection, disassemble_part};
use crate::report::printable;

/// Print a compiled module as assembly that assembles to the same bytes
#[derive(Debug, clap::Args)]
#[command(version)]
pub(super) struct Args {
    /// The executable or library, or - for standard input
    module: PathBuf,

    /// Where to write the assembly, or - for standard output
    #[arg(short, long, value_name = "FILE", default_value = files::STREAM)]
    out: PathBuf,

    /// List the size and offset of each function and block first, as comments
    #[arg(short, long)]
    info: bool,

    /// Show an executable's generated `__entry` function, as comments
    #[arg(short = 'e', long)]
    with_entry: bool,

    /// Show only this function or block
    #[arg(short = 'F', long, value_name = "NAME")]
    function: Option<String>,

    /// Wait for Enter after each line
    #[arg(short = 'L', long, conflicts_with = "out")]
    line_by_line: bool,

    /// Say what is written
    #[arg(short, long)]
    verbose: bool,
}

impl Args {
    pub fn run(&self) -> Result<Verdict, Failure> {
        let (path, bytes) = (self.module.display(), files::read(&self.module)?);
        files::refuse_native(&self.module, &bytes)?;
        let selection =
            Selection { only: self.function.as_deref(), sizes: self.info, entry: self.with_entry };
        let disassembly = disassemble_part(&bytes, selection).map_err(|error| {
            let message = format!("cannot disassemble `{path}`: {error}");
            match error {
                disassemble::Error::Damaged(_) => Failure::Damaged(message),
                disassemble::Error::NoSuchBody { .. } => Failure::Usage(message),
            }
        })?;
        for caveat in &disassembly.caveats {
            warn(&format!("`{path}` will not assemble to the same bytes: {caveat}"))?;
        }
        if self.line_by_line {
            return Ok(step_through(&disassembly.text()).map(|()| Verdict::Success)?);
        }
        files::write_over(&self.out, disassemble::HEADING, |out| {
            disassembly.pieces.iter().try_for_each(|text| {
                let text = if files::is_stream(&self.out) { for_stdout(text) } else { text.into() };
                out.write_all(text.as_bytes())
            })
        })?;
        if self.verbose {
            let lines: usize = disassembly.pieces.iter().map(|text| text.lines().count()).sum();
            let out = self.out.to_string_lossy();
            writeln!(io::stderr(), "wrote `{}`: {lines} lines", printable(&out))?;
        }
        Ok(Verdict::Success)
    }
}

/// Prints a line for each one that is read, and all the rest once the input ends.
fn step_through(text: &str) -> io::Result<()> {
    let (mut stdout, mut answers) = (io::stdout().lock(), io::stdin().lines().fuse());
    for line in text.split_inclusive('\n') {
        stdout.write_all(for_stdout(line).as_bytes())?;
        stdout.flush()?;
        answers.next().transpose()?;
    }
    Ok(())
}
