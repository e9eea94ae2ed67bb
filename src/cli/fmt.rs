//! `viua fmt`: the formatter over many files.

use std::io::{self, Write};
use std::path::PathBuf;

use super::config::Configs;
use super::files;
use super::outcome::{Failure, Verdict, complain, warn};
use super::output::patch;
use super::walk::{Input, Selection, SelectionArgs};
use crate::format::format;
use crate::report::{counted, printable};
use crate::source::Position;
use crate::{Source, parallel};

/// Format sources in place
#[derive(Debug, clap::Args)]
#[command(
    mut_arg("paths", |it| it.help("Sources, folders to search for *.asm and *.viua, or - for standard input")),
    mut_arg("stdin_filename", |it| it.help("Format standard input as if it were this file")),
)]
pub(super) struct Args {
    /// Write nothing, and exit with 1 if any file would change
    #[arg(long)]
    check: bool,

    /// Print the changes as a patch instead, and exit with 1 if there are any
    #[arg(long)]
    diff: bool,

    #[command(flatten)]
    selection: SelectionArgs,

    /// Take `exclude` from this configuration [default: the nearest viua.toml above each source]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,

    /// Ignore every viua.toml
    #[arg(long, conflicts_with = "config")]
    isolated: bool,
}

/// What became of one file.
struct Outcome {
    is_changed: bool,
    /// What goes to standard output for it.
    printed: Vec<u8>,
}

impl Args {
    pub fn run(&self) -> Result<Verdict, Failure> {
        let configs = match self.isolated || self.config.is_some() {
            true => Configs::fixed(self.config.as_deref())?,
            false => Configs::default(),
        };
        let Selection { inputs, mut failures, has_searched, .. } =
            self.selection.select(configs)?;
        if has_searched && inputs.is_empty() && failures.is_empty() {
            warn("there is no source to format at these paths")?;
        }
        let (mut changed, mut unchanged) = (0, 0);
        let mut stdout = io::stdout().lock();
        for outcome in parallel::map(inputs.iter().collect(), |input| self.format(input)) {
            match outcome {
                Ok(Outcome { is_changed, printed }) => {
                    stdout.write_all(&printed)?;
                    *(if is_changed { &mut changed } else { &mut unchanged }) += 1;
                }
                Err(failure) => failures.push(failure),
            }
        }
        stdout.flush()?;
        failures.iter().for_each(complain);

        // A filter says nothing but its output, and a patch has standard output to itself.
        let is_filter = inputs.iter().any(|input| input.is_stdin) && !self.is_dry();
        match self.summary(changed, unchanged).filter(|_| !is_filter) {
            Some(summary) if self.diff => writeln!(io::stderr(), "{summary}")?,
            Some(summary) => writeln!(stdout, "{summary}")?,
            None => {}
        }
        if !failures.is_empty() {
            return Err(Failure::Reported);
        }
        Ok(if self.is_dry() && changed > 0 { Verdict::Fault } else { Verdict::Success })
    }

    fn is_dry(&self) -> bool {
        self.check || self.diff
    }

    fn format(&self, input: &Input) -> Result<Outcome, Failure> {
        let bytes = input.read()?;
        if input.is_excluded {
            let printed = if self.is_dry() { Vec::new() } else { bytes };
            return Ok(Outcome { is_changed: false, printed });
        }
        let source = Source::from_bytes(input.path.to_string_lossy(), bytes);
        let text = format(&source).map_err(|finding| {
            let Position { line, column } = source.position(finding.span.start);
            let place = format!("{}:{line}:{column}", source.name());
            Failure::Usage(format!("cannot format {place}: {}", finding.message))
        })?;
        let is_changed = text != source.text();
        let printed = match (self.is_dry(), is_changed) {
            (true, true) if self.diff => patch(&input.path, &source, &text),
            (true, true) => format!("Would reformat: {}\n", printable(source.name())),
            (false, _) if input.is_stdin => text,
            (false, true) => {
                files::replace(&input.path, |file| file.write_all(text.as_bytes()))?;
                String::new()
            }
            (_, false) => String::new(),
        };
        Ok(Outcome { is_changed, printed: printed.into() })
    }

    fn summary(&self, changed: usize, unchanged: usize) -> Option<String> {
        let states = match self.is_dry() {
            true => [(changed, "would be reformatted"), (unchanged, "already formatted")],
            false => [(changed, "reformatted"), (unchanged, "left unchanged")],
        };
        let parts = states.into_iter().filter(|&(count, _)| count > 0);
        let parts: Vec<_> =
            parts.map(|(n, state)| format!("{} {state}", counted(n, "file"))).collect();
        (!parts.is_empty()).then(|| parts.join(", ") + ".")
    }
}
