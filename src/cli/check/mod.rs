//! `viua check`: the pipeline of `asm --verify`, over many files.

mod progress;

use std::io::{self, BufWriter, Write};
use std::mem::ManuallyDrop;
use std::path::PathBuf;

use super::batch::Batch;
use super::files;
use super::options::SourceArgs;
use super::outcome::{Failure, Verdict, complain, warn};
use super::output::{ReportArgs, patch};
use super::walk::{Input, Selection, SelectionArgs};
use super::workspace::Workspace;
use crate::report::{Report, counted};
use crate::{CheckedFiles, Depth, fix};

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

impl Args {
    pub fn run(&self) -> Result<Verdict, Failure> {
        let Selection { inputs, mut failures, has_searched, exclusions } =
            self.selection.select(self.source.configs()?)?;
        // Before any file is fixed.
        files::refuse_to_replace(&self.output_file)?;
        if has_searched && inputs.is_empty() && failures.is_empty() {
            warn("there is no .asm or .viua file to check at these paths")?;
        }
        // `--fix` passes standard input on byte for byte, even if it is excluded or not UTF-8.
        let filtered = inputs.iter().find(|input| input.is_stdin && self.fix && !self.diff);
        let piped = filtered.map(Input::read).transpose()?;
        let read = |input: &Input| match &piped {
            Some(bytes) if input.is_stdin => Ok(bytes.clone()),
            _ => input.read(),
        };
        let included = inputs.iter().filter(|input| !input.is_excluded);
        let workspace = Workspace::new(&self.source, &exclusions);
        // The process is about to end, and freeing every file piece by piece takes a while.
        let batch =
            ManuallyDrop::new(Batch::read(workspace, included, read, Depth::Check, &mut failures));
        let mut checked = ManuallyDrop::new(progress::shown(inputs.len(), || batch.check()));

        let mut tally =
            Tally { files: batch.files.len(), failures: failures.len(), ..Tally::default() };
        let mut printed = piped.clone().unwrap_or_default();
        if self.fix || self.diff {
            tally.edits = self.apply_fixes(&batch, &mut checked, &mut printed, &mut failures);
        }
        tally.count(&checked);
        failures.iter().for_each(complain);
        io::stdout().write_all(&printed).and_then(|()| io::stdout().flush())?;
        self.print(&checked, &failures, &tally, self.diff || filtered.is_some())?;
        if !failures.is_empty() {
            return Err(Failure::Reported);
        }
        let has_fault = tally.errors > 0 || self.diff && tally.edits > 0;
        Ok(if has_fault && !self.exit_zero { Verdict::Fault } else { Verdict::Success })
    }

    /// Writes the fixes to the files, or a patch or the fixed standard input to `printed`. Leaves
    /// `checked` true of what is then on the disk, and returns how many edits there were.
    fn apply_fixes(
        &self,
        batch: &Batch<'_>,
        checked: &mut CheckedFiles,
        printed: &mut Vec<u8>,
        failures: &mut Vec<Failure>,
    ) -> usize {
        let Some(mut fixed) =
            fix::fix(checked, batch.files.len(), |texts| batch.check_texts(texts))
        else {
            return 0;
        };
        let earlier_failures = failures.len();
        let changes = batch.files.iter().zip(&mut fixed.sources).zip(&mut fixed.edits);
        for ((file, new), edits) in changes.filter(|(_, edits)| **edits > 0) {
            if self.diff {
                printed.extend(patch(&file.input.path, &file.source, new.text()).bytes());
            } else if file.input.is_stdin {
                *printed = new.text().into();
            } else if let Err(failure) =
                files::replace(&file.input.path, |out| out.write_all(new.text().as_bytes()))
            {
                failures.push(failure);
                (*new, *edits) = (file.source.clone(), 0);
            }
        }
        if failures.len() > earlier_failures {
            *checked = batch.check_texts(&fixed.sources);
        } else if !self.diff {
            *checked = fixed.checked;
        }
        fixed.edits.iter().sum()
    }

    fn print(
        &self,
        checked: &CheckedFiles,
        failures: &[Failure],
        tally: &Tally,
        is_stdout_taken: bool,
    ) -> Result<(), Failure> {
        let failures: Vec<_> = failures.iter().map(Failure::to_string).collect();
        let report = |out: &mut dyn Write, colour| {
            let mut out = BufWriter::with_capacity(64 << 10, out);
            let report = Report { failures: &failures, ..Report::from(checked) };
            self.report.write(&mut out, colour, report)?;
            out.flush()
        };
        let (mut stdout, mut stderr) = (io::stdout(), io::stderr());
        let is_to_file = !files::is_stream(&self.output_file);
        if is_to_file {
            let colour = self.report.colours(None::<&io::Stdout>);
            files::make_folder_of(&self.output_file)?;
            files::write(&self.output_file, |file| report(file, colour))?;
        } else if is_stdout_taken {
            report(&mut stderr, self.report.colours(Some(&io::stderr())))?;
        } else {
            report(&mut stdout, self.report.colours(Some(&io::stdout())))?;
        }
        let is_beside_report =
            self.report.format().is_for_people() && !is_to_file && !is_stdout_taken;
        let out: &mut dyn Write = if is_beside_report { &mut stdout } else { &mut stderr };
        Ok(writeln!(out, "{}", tally.summary(self.diff))?)
    }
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
    fn count(&mut self, checked: &CheckedFiles) {
        self.errors = checked.findings.iter().filter(|finding| finding.is_error()).count();
        self.warnings = checked.findings.len() - self.errors;
        let named = checked.iter().take(self.files);
        self.fixable = named.map(|file| fix::available(file.findings).count()).sum();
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
