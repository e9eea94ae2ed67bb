//! `viua lsp`: the language server on the standard streams, with the files that `viua check` sees.

use std::path::{Path, PathBuf};

use lsp_server::Connection;

use super::config::{self, Configs, real_folder};
use super::exclude::Exclusions;
use super::files;
use super::options::SourceArgs;
use super::outcome::{Failure, Verdict, complain};
use super::walk::{Input, SelectionArgs};
use super::workspace::Workspace;
use crate::diagnostic::Rule;
use crate::lsp::{self, Host, Job};
use crate::{Checked, Options, Source, Target, check};

/// Serve an editor, over standard input and output
#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// Some clients pass this; there is no other transport
    #[arg(long, hide = true)]
    stdio: bool,

    #[command(flatten)]
    source: SourceArgs,
}

impl Args {
    pub fn run(&self) -> Result<Verdict, Failure> {
        let (connection, threads) = Connection::stdio();
        let outcome = lsp::serve(connection, &Disk { args: &self.source });
        // After a failed handshake, the reading thread may still be waiting for input.
        if !matches!(outcome, Err(lsp::Error::Handshake(_))) {
            threads
                .join()
                .map_err(|source| Failure::Read { path: files::STREAM.into(), source })?;
        }
        // The protocol asks for status 1 after an `exit` without a `shutdown`.
        Ok(outcome.map(|()| Verdict::Success).unwrap_or_else(|error| {
            complain(&Failure::Usage(error.to_string()));
            Verdict::Fault
        }))
    }
}

struct Disk<'a> {
    args: &'a SourceArgs,
}

impl Disk<'_> {
    fn try_check(&self, job: &Job<'_>) -> Result<Checked, Failure> {
        let exclusions = Exclusions::new(self.args.configs()?, &[])?;
        let workspace = Workspace::new(self.args, &exclusions);
        let open = |path: &Path, source: &Source| {
            Input::named(path, &exclusions.configs).map(|input| workspace.open(&input, source))
        };
        // Another buffer's faulty configuration is reported with that buffer.
        job.open.iter().for_each(|(path, source)| _ = open(path, source));
        let options = open(job.path, job.source)?;
        let options =
            Options { target: Target::Either, depth: job.depth, verify_only: true, ..options };

        // `viua check` looks for an import among all its files as a last resort. Reading them all
        // at each edit would be slow, so only those with a missing module's name are read.
        let mut opened: Vec<_> = job.open.iter().map(|&(path, _)| path).collect();
        loop {
            let checked = check(job.source, &options, &workspace);
            let failures = checked.findings.iter().filter(|it| it.rule == Rule::InvalidImport);
            let modules = failures.map(|it| checked.sources.slice(it.span).trim_matches('"'));
            let known = opened.len();
            for stem in modules.filter_map(|module| module.rsplit("::").next()) {
                for path in (job.companions)() {
                    let is_named = path.file_stem().is_some_and(|it| it.eq_ignore_ascii_case(stem));
                    if is_named && !opened.contains(&path.as_path()) {
                        opened.push(path);
                        self.read(path).inspect(|source| _ = open(path, source));
                    }
                }
            }
            if opened.len() == known {
                return Ok(checked);
            }
        }
    }
}

impl Host for Disk<'_> {
    fn real_path(&self, path: &Path) -> PathBuf {
        let unsaved = || Some(real_folder(path.parent()?).join(path.file_name()?));
        path.canonicalize().ok().or_else(unsaved).unwrap_or_else(|| path.into())
    }

    fn path_of(&self, name: &str) -> Option<PathBuf> {
        let path = Path::new(name);
        files::has_source_extension(path).then(|| real_folder(Path::new(".")).join(path))
    }

    fn is_in_project(&self, path: &Path) -> bool {
        path.ancestors().skip(1).any(|folder| folder.join(config::FILE_NAME).is_file())
    }

    fn sources_in(&self, folder: &Path) -> Vec<PathBuf> {
        let select = |configs: Result<Configs, _>| SelectionArgs::of(folder).select(configs?);
        // One faulty configuration must not hide every file from a search or a rename.
        let selection = select(self.args.configs()).or_else(|_| select(Configs::fixed(None)));
        let inputs = selection.map(|selection| selection.inputs).unwrap_or_default();
        inputs.iter().map(|input| input.real_path().into()).collect()
    }

    fn read(&self, path: &Path) -> Option<Source> {
        files::read_source(path).ok()
    }

    fn check(&self, job: &Job<'_>) -> Result<Checked, String> {
        let checked = self.try_check(job).map_err(|failure| failure.to_string());
        files::forget_inputs();
        checked
    }
}
