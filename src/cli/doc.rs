//! `viua doc` and `viua types`.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};

use clap::{ColorChoice, ValueEnum};

use super::batch::Batch;
use super::exclude::Exclusions;
use super::files;
use super::options::SourceArgs;
use super::outcome::{Failure, Verdict, complain};
use super::output::ReportArgs;
use super::walk::{Input, Selection, SelectionArgs};
use super::workspace::Workspace;
use crate::diagnostic::Finding;
use crate::docgen::{Listing, Project, Reference, markdown, site, terminal};
use crate::report::printable;
use crate::{CheckedFiles, Depth};

const BUFFER_BYTES: usize = 64 << 10;

/// Document the instructions, or the functions of your own sources
#[derive(Debug, clap::Args)]
#[command(mut_arg("paths", |paths| paths.default_value(None).help(
    "Files, folders to search for *.asm and *.viua, or - for standard input [default: the instructions]"
)))]
pub(super) struct DocArgs {
    /// What to generate
    #[arg(long, default_value = "markdown")]
    format: DocFormat,

    /// The folder for `html`, or a file for the other formats [default: -, for standard output]
    #[arg(short, long, value_name = "PATH", required_if_eq("format", "html"))]
    out: Option<PathBuf>,

    #[command(flatten)]
    selection: SelectionArgs,

    #[command(flatten)]
    source: SourceArgs,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum DocFormat {
    /// One Markdown page
    #[value(alias = "md")]
    Markdown,
    /// One JSON object
    Json,
    /// A static site, which always includes the instructions
    Html,
}

/// Print a source with the type of each register that a line writes or refines
#[derive(Debug, clap::Args)]
pub(super) struct TypesArgs {
    /// The source or module, or - for standard input
    file: PathBuf,

    /// How to print it
    #[arg(long, default_value = "text")]
    format: TypesFormat,

    /// List the abstract states that reach each instruction instead (see docs/analyser.md)
    #[arg(long, conflicts_with = "format")]
    states: bool,

    /// When to use colours [default: going by VIUAVM_ASM_COLOUR, NO_COLOR and the terminal]
    #[arg(long, value_name = "WHEN", alias = "colour")]
    color: Option<ColorChoice>,

    #[command(flatten)]
    source: SourceArgs,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum TypesFormat {
    /// Numbered lines, with types beside them and findings under them
    Text,
    /// One JSON object
    Json,
}

/// Analyses some files, keeping what the analyser believes.
fn describe(
    inputs: &[Input],
    args: &SourceArgs,
    exclusions: &Exclusions,
    depth: Depth,
    mut failures: Vec<Failure>,
) -> Result<ManuallyDrop<CheckedFiles>, Failure> {
    let workspace = Workspace::new(args, exclusions);
    let batch = Batch::read(workspace, inputs.iter(), Input::read, depth, &mut failures);
    if !failures.is_empty() {
        failures.iter().for_each(complain);
        return Err(Failure::Reported);
    }
    // The process is about to end, and freeing every type and name takes time.
    Ok(ManuallyDrop::new(ManuallyDrop::new(batch).check()))
}

/// Prints the errors from `offset` on, which explain why a signature is missing. Warnings are for
/// `viua check`.
fn conclude(checked: &mut CheckedFiles, offset: u32) -> Result<Verdict, Failure> {
    let verdict = if checked.has_errors() { Verdict::Fault } else { Verdict::Success };
    checked.findings.retain(|it: &Finding| it.is_error() && it.span.start >= offset);
    ReportArgs::default().print(&*checked)?;
    Ok(verdict)
}

fn write_json(out: &mut impl Write, value: &impl serde::Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *out, value)?;
    writeln!(out)
}

impl DocArgs {
    pub fn run(&self) -> Result<Verdict, Failure> {
        let Selection { mut inputs, failures, exclusions, .. } =
            self.selection.select(self.source.configs()?)?;
        inputs.retain(|input| !input.is_excluded);
        let mut checked = describe(&inputs, &self.source, &exclusions, Depth::Describe, failures)?;
        if inputs.is_empty() && self.selection.has_paths() {
            let message = "there is no .asm or .viua file to document at these paths";
            return Err(Failure::Usage(message.into()));
        }
        let project = ManuallyDrop::new(Project::new(checked.iter().take(inputs.len()).collect()));
        let out = self.out.as_deref().unwrap_or(Path::new(files::STREAM));
        match self.format {
            DocFormat::Html => write_site(out, &project)?,
            _ => files::write(out, |out| self.write_page(out, &project))?,
        }
        conclude(&mut checked, 0)
    }

    fn write_page(&self, out: impl Write, project: &Project<'_>) -> io::Result<()> {
        let mut out = BufWriter::with_capacity(BUFFER_BYTES, out);
        match (self.format, project.files.is_empty()) {
            (DocFormat::Json, true) => write_json(&mut out, &Reference::default())?,
            (DocFormat::Json, false) => write_json(&mut out, project)?,
            (_, true) => write!(out, "{}", markdown::reference(&Reference::default()))?,
            (_, false) => write!(out, "{}", markdown::project(project))?,
        }
        out.flush()
    }
}

fn write_site(folder: &Path, project: &Project<'_>) -> Result<(), Failure> {
    if files::is_stream(folder) {
        return Err(Failure::Usage("a site needs a folder, not standard output".into()));
    }
    fs::create_dir_all(folder).map_err(|source| Failure::Write { path: folder.into(), source })?;
    // A dry run, so that a refusal leaves the folder as it was.
    site::generate(project, |name, _| refuse_foreign(&folder.join(name)))?;
    site::generate(project, |name, contents| {
        files::write(&folder.join(name), |file| {
            let mut out = BufWriter::with_capacity(BUFFER_BYTES, file);
            contents(&mut out).and_then(|()| out.flush())
        })
    })?;
    let start = folder.join("index.html");
    Ok(writeln!(io::stderr(), "The site starts at {}", printable(&start.to_string_lossy()))?)
}

/// Fails if a file of the site would replace one that is not from an earlier site.
fn refuse_foreign(path: &Path) -> Result<(), Failure> {
    let mut head = Vec::new();
    match File::open(path).and_then(|file| file.take(site::HEAD_BYTES).read_to_end(&mut head)) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        Err(source) => Err(Failure::Write { path: path.into(), source }),
        Ok(_) if site::is_generated(&head) => files::refuse_to_replace(path),
        Ok(_) => Err(Failure::Usage(format!(
            "`{}` was not written by `viua doc`; remove it, or choose another folder",
            path.display()
        ))),
    }
}

impl TypesArgs {
    pub fn run(&self) -> Result<Verdict, Failure> {
        let exclusions = Exclusions::new(self.source.configs()?, &[])?;
        let input = Input::named(&self.file, &exclusions.configs)?;
        let depth = if self.states { Depth::States } else { Depth::Describe };
        let mut checked = describe(&[input], &self.source, &exclusions, depth, Vec::new())?;
        let Some(file) = checked.iter().next() else { return Ok(Verdict::Success) };
        let (listing, imports_start) = (Listing::new(file), file.source.span().end + 1);
        let mut out = BufWriter::with_capacity(BUFFER_BYTES, io::stdout().lock());
        match self.format {
            _ if self.states => out.write_all(file.descriptions.states.as_bytes())?,
            TypesFormat::Text => {
                let colour = ReportArgs::with_colour(self.color).colours(Some(&io::stdout()));
                terminal::listing(&mut out, &listing, colour)?;
            }
            TypesFormat::Json => write_json(&mut out, &listing)?,
        }
        out.flush()?;
        conclude(&mut checked, imports_start)
    }
}
