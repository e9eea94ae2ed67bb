//! `viua check`: the pipeline of `asm --verify`, over many files.

mod progress;
pub(super) mod walk;

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;
use similar::{Algorithm, TextDiff};

use self::walk::{Input, Selection, SelectionArgs};
use super::config::Configs;
use super::libraries::Companions;
use super::options::SourceArgs;
use super::output::{ReportArgs, for_stdout};
use super::program::Program;
use super::{Failure, Verdict, complain, files, warn};
use crate::diagnostic::{Finding, Outline};
use crate::report::{self, FileReport, counted, printable};
use crate::{Checked, Source, fix};

/// Check sources without assembling them
#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// Apply the safe fixes; fixed standard input goes to standard output
    #[arg(long)]
    fix: bool,

    /// Print the safe fixes as a patch instead, and exit with 1 if there are any
    #[arg(long)]
    diff: bool,

    /// Write the findings to this file, or - for standard output
    #[arg(short, long, value_name = "FILE", default_value = files::STREAM)]
    output_file: PathBuf,

    /// Exit with 0 whatever is found
    #[arg(long)]
    exit_zero: bool,

    #[command(flatten)]
    report: ReportArgs,

    #[command(flatten)]
    selection: SelectionArgs,

    #[command(flatten)]
    source: SourceArgs,
}

/// What is kept of a file once it has been checked.
#[derive(Debug, Default)]
struct Outcome {
    /// `None` for a clean file, whose text is then not kept.
    found: Option<Found>,
    /// How many fixes were applied, or shown.
    edits: usize,
    /// A patch, or the fixed text of standard input.
    printed: Vec<u8>,
    /// Why the fixes could not be written.
    failure: Option<Failure>,
}

#[derive(Debug)]
struct Found {
    path: String,
    source: Source,
    findings: Vec<Finding>,
    outline: Outline,
}

impl Args {
    pub fn run(&self) -> Result<Verdict, Failure> {
        let configs = Arc::new(self.source.configs()?);
        let Selection { inputs, mut failures, has_searched } = self.selection.select(&configs)?;
        // Before any file is fixed.
        files::refuse_to_replace(&self.output_file)?;
        if has_searched && inputs.is_empty() && failures.is_empty() {
            warn("there is no .asm file to check at these paths")?;
        }
        let companions = Companions::new(&inputs);
        let results: Vec<_> = progress::shown(inputs.len(), |done| {
            let checked =
                inputs.par_iter().map(|input| self.check_input(input, &configs, &companions));
            checked.inspect(|_| _ = done.fetch_add(1, Relaxed)).collect()
        });
        let outcomes: Vec<_> = results
            .into_iter()
            .filter_map(|result| result.map_err(|failure| failures.push(failure)).ok())
            .collect();

        let unfixed = outcomes.iter().filter_map(|outcome| outcome.failure.as_ref());
        let complaints: Vec<_> = failures.iter().chain(unfixed).collect();
        complaints.iter().copied().for_each(complain);
        let tally = Tally::of(&outcomes, failures.len());
        let is_stdout_taken = self.diff || self.fix && inputs.iter().any(|input| input.is_stdin);
        self.print(&outcomes, &tally, is_stdout_taken)?;
        if !complaints.is_empty() {
            return Err(Failure::Reported);
        }
        let has_fault = tally.errors > 0 || self.diff && tally.edits > 0;
        Ok(if has_fault && !self.exit_zero { Verdict::Fault } else { Verdict::Success })
    }

    fn check_input(
        &self,
        input: &Input,
        configs: &Configs,
        companions: &Companions<'_>,
    ) -> Result<Outcome, Failure> {
        let bytes = input.read()?;
        let is_filter = input.is_stdin && self.fix && !self.diff;
        let mut outcome = Outcome {
            printed: if is_filter { bytes.clone() } else { Vec::new() },
            ..Outcome::default()
        };
        if input.is_excluded {
            return Ok(outcome);
        }
        let (options, libraries) = self.source.for_analysis(&input.governed, configs, companions);
        let program = Program::new(&input.path, bytes, options);
        let mut checked = program.check(&libraries);
        let Program { mut source, options, .. } = program;

        if (self.fix || self.diff)
            && let Some(fixed) = fix::fix(&source, &checked.findings, &options, &libraries)
        {
            let text = fixed.source.text();
            if self.diff {
                outcome.printed = patch(&source, text).into();
            } else if is_filter {
                outcome.printed = text.into();
            } else {
                let written = files::replace(&input.path, |file| file.write_all(text.as_bytes()));
                outcome.failure = written.err();
            }
            if outcome.failure.is_none() {
                outcome.edits = fixed.edits;
                if !self.diff {
                    (source, checked) = (fixed.source, fixed.checked);
                }
            }
        }
        let Checked { findings, outline, .. } = checked;
        outcome.found = (!findings.is_empty()).then(|| Found {
            path: self.report.path_of(&source).into(),
            source,
            findings,
            outline,
        });
        Ok(outcome)
    }

    fn print(
        &self,
        outcomes: &[Outcome],
        tally: &Tally,
        is_stdout_taken: bool,
    ) -> Result<(), Failure> {
        let mut stdout = io::stdout();
        outcomes.iter().try_for_each(|outcome| stdout.write_all(&outcome.printed))?;
        stdout.flush()?;

        let found = outcomes.iter().filter_map(|outcome| outcome.found.as_ref());
        let files: Vec<_> = found
            .map(|Found { path, source, findings, outline }| FileReport {
                path,
                source,
                findings,
                outline,
            })
            .collect();
        let format = self.report.format;
        let report = |out: &mut dyn Write, colour| {
            let mut out = BufWriter::with_capacity(64 << 10, out);
            report::write(&mut out, format, colour, &files)?;
            out.flush()
        };
        let mut stderr = io::stderr();
        let is_to_file = !files::is_stream(&self.output_file);
        if is_to_file {
            let colour = self.report.colours(None::<&io::Stdout>);
            files::write(&self.output_file, |file| report(file, colour))?;
        } else if is_stdout_taken {
            report(&mut stderr, self.report.colours(Some(&io::stderr())))?;
        } else {
            report(&mut stdout, self.report.colours(Some(&io::stdout())))?;
        }
        let is_beside_report = format.is_for_people() && !is_to_file && !is_stdout_taken;
        let out: &mut dyn Write = if is_beside_report { &mut stdout } else { &mut stderr };
        Ok(writeln!(out, "{}", tally.summary(self.diff))?)
    }
}

/// A unified diff, for `patch -p0`.
fn patch(old: &Source, new: &str) -> String {
    let [before, after]: [Vec<_>; 2] =
        [old.text(), new].map(|text| text.split_inclusive('\n').collect());
    let diff = TextDiff::configure()
        .algorithm(Algorithm::Patience)
        .newline_terminated(true)
        .diff_slices(&before, &after);
    // `patch` ends a name at the first space, unless a tab ends it.
    let name =
        format!("{}{}", printable(old.name()), if old.name().contains(' ') { "\t" } else { "" });
    for_stdout(&diff.unified_diff().header(&name, &name).to_string()).into_owned()
}

/// The figures of the closing count.
#[derive(Debug, Default)]
struct Tally {
    files: usize,
    failures: usize,
    errors: usize,
    warnings: usize,
    fixable: usize,
    edits: usize,
}

impl Tally {
    fn of(outcomes: &[Outcome], failures: usize) -> Self {
        let mut tally = Self { files: outcomes.len(), failures, ..Self::default() };
        for outcome in outcomes {
            let findings = outcome.found.as_ref().map_or(&[][..], |found| &found.findings);
            let errors = findings.iter().filter(|finding| finding.is_error()).count();
            tally.errors += errors;
            tally.warnings += findings.len() - errors;
            tally.fixable += fix::available(findings).count();
            tally.edits += outcome.edits;
        }
        tally
    }

    fn summary(&self, is_diff: bool) -> String {
        let Self { files, failures, errors, warnings, fixable, edits } = *self;
        let findings = match errors + warnings {
            0 => "no findings".into(),
            _ => format!("{}, {}", counted(errors, "error"), counted(warnings, "warning")),
        };
        let sentences = [
            Some(format!("Checked {}: {findings}.", counted(files, "file"))),
            (edits > 0 && !is_diff).then(|| format!("Fixed {}.", counted(edits, "place"))),
            (fixable > 0).then(|| format!("{fixable} fixable with `viua check --fix`.")),
            (failures > 0).then(|| format!("{} failed.", counted(failures, "other path"))),
        ];
        sentences.into_iter().flatten().collect::<Vec<_>>().join(" ")
    }
}
