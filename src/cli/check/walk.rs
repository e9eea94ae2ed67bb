//! Finds the files that `viua check` is to check.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use ignore::{DirEntry, WalkBuilder};
use rustc_hash::FxHashSet;

use crate::cli::config::{Configs, Governed, Patterns, real_folder};
use crate::cli::{Failure, files};

/// What the search reads in each folder that it enters, and in those above.
const IGNORE_FILES: [&str; 2] = [".gitignore", ".ignore"];

#[derive(Debug, clap::Args)]
pub(in crate::cli) struct SelectionArgs {
    /// Sources, modules, folders to search for *.asm, or - for standard input
    #[arg(default_value = ".", value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// Also skip what this .gitignore-style pattern matches
    #[arg(long, value_name = "PATTERN")]
    exclude: Vec<String>,

    /// Skip excluded files even when they are named
    #[arg(long)]
    force_exclude: bool,

    /// Check standard input as if it were this file
    #[arg(long, value_name = "PATH")]
    stdin_filename: Option<PathBuf>,
}

/// A file to check.
#[derive(Debug)]
pub(in crate::cli) struct Input {
    /// What the user calls it.
    pub path: PathBuf,
    pub governed: Governed,
    pub is_stdin: bool,
    /// Only standard input is listed although excluded, since `--fix` must still pass it on.
    pub is_excluded: bool,
}

impl Input {
    pub fn read(&self) -> Result<Vec<u8>, Failure> {
        files::read(if self.is_stdin { Path::new(files::STREAM) } else { &self.path })
    }
}

/// What a search found.
#[derive(Debug, Default)]
pub(in crate::cli) struct Selection {
    /// In the order of their paths, each once.
    pub inputs: Vec<Input>,
    /// The folders that could not be read.
    pub failures: Vec<Failure>,
    pub has_searched: bool,
}

struct Filter {
    configs: Arc<Configs>,
    exclude: Patterns,
}

impl Filter {
    /// Whether a walk takes the file, or enters the folder.
    fn admits(&self, entry: &DirEntry) -> bool {
        let Some(kind) = entry.file_type() else { return false };
        // A broken link is taken, so that it is reported as unreadable.
        let leads_to_other_kind = || entry.path().metadata().is_ok_and(|target| !target.is_file());
        let is_source = || {
            entry.path().extension().is_some_and(|extension| extension == "asm")
                && (kind.is_file() || kind.is_symlink() && !leads_to_other_kind())
        };
        let is_wanted = if kind.is_dir() { entry.file_name() != ".git" } else { is_source() };
        // A faulty configuration is reported once a source turns out to need it.
        let is_excluded = |Governed { path, config }| {
            [&self.exclude, &config.exclude]
                .iter()
                .any(|patterns| patterns.matches(&path, kind.is_dir()))
        };
        is_wanted && !self.configs.governing(entry.path()).is_ok_and(is_excluded)
    }

    fn excludes_named(&self, named: &Path, is_folder: bool) -> Result<bool, Failure> {
        let Governed { path, config } = self.configs.governing(named)?;
        // A walk would never have come to a `viua.toml` in a folder that an outer one excludes.
        let is_excluded_further_out = |folder| {
            self.configs.governing(folder).is_ok_and(|outer| {
                !Arc::ptr_eq(&outer.config, &config) && outer.config.exclude.matches(folder, true)
            })
        };
        Ok(self.exclude.covers(&path, is_folder)
            || config.exclude.covers(&path, is_folder)
            || path.ancestors().skip(1).any(is_excluded_further_out))
    }
}

impl SelectionArgs {
    pub fn has_paths(&self) -> bool {
        !self.paths.is_empty()
    }

    pub fn select(&self, configs: &Arc<Configs>) -> Result<Selection, Failure> {
        let exclude = Patterns::new(&real_folder(Path::new(".")), &self.exclude)
            .map_err(|(_, error)| Failure::Usage(format!("--exclude: {error}")))?;
        let filter = Arc::new(Filter { configs: configs.clone(), exclude });
        let stdin_alone = [PathBuf::from(files::STREAM)];
        let paths = match (&self.stdin_filename, &self.paths[..]) {
            (Some(_), [only]) if only == Path::new(".") => &stdin_alone[..],
            (Some(_), paths) if !paths.contains(&stdin_alone[0]) => {
                return Err(Failure::Usage("--stdin-filename needs `-` among the paths".into()));
            }
            (_, paths) => paths,
        };
        let mut selection = Selection::default();
        for path in paths {
            let is_stdin = files::is_stream(path);
            let path = self.stdin_filename.as_ref().filter(|_| is_stdin).unwrap_or(path);
            let is_folder = !is_stdin && path.is_dir();
            let is_excluded = self.force_exclude && filter.excludes_named(path, is_folder)?;
            if is_folder && !is_excluded {
                selection.walk(path, &filter)?;
            } else if is_stdin || !is_excluded {
                let input = input(path, &filter.configs)?;
                selection.inputs.push(Input { is_stdin, is_excluded, ..input });
            }
        }
        // Standard input stands in for the file whose name it was given.
        let inputs = &mut selection.inputs;
        inputs.sort_by_key(|input| !input.is_stdin);
        let mut seen = FxHashSet::default();
        inputs.retain(|input| seen.insert(input.governed.path.as_os_str().to_owned()));
        inputs.sort_by(|a, b| a.path.as_os_str().cmp(b.path.as_os_str()));
        inputs.iter().for_each(|input| files::protect(&input.governed.path));
        Ok(selection)
    }
}

impl Selection {
    fn walk(&mut self, folder: &Path, filter: &Arc<Filter>) -> Result<(), Failure> {
        self.has_searched = true;
        let protect_ignore_files =
            |folder: &Path| IGNORE_FILES.iter().for_each(|name| files::protect(folder.join(name)));
        real_folder(folder).ancestors().for_each(protect_ignore_files);
        let shared = filter.clone();
        let walk = WalkBuilder::new(folder)
            .hidden(false)
            .require_git(false)
            .filter_entry(move |entry| shared.admits(entry))
            .build();
        for entry in walk {
            match entry {
                Ok(entry) if entry.depth() == 0 => {}
                Ok(entry) if entry.file_type().is_some_and(|kind| kind.is_dir()) => {
                    protect_ignore_files(entry.path());
                }
                Ok(entry) => self.inputs.push(input(entry.path(), &filter.configs)?),
                Err(error) => self.failures.extend(unreadable(folder, &error)),
            }
        }
        Ok(())
    }
}

/// Gives `None` for a line of `.gitignore` that is no pattern, which git passes over too.
fn unreadable(root: &Path, error: &ignore::Error) -> Option<Failure> {
    let path = if let ignore::Error::WithPath { path, .. } = error { path } else { root };
    Some(Failure::Read { path: path.into(), source: error.io_error()?.kind().into() })
}

fn input(path: &Path, configs: &Configs) -> Result<Input, Failure> {
    let governed = configs.governing(path)?;
    let path =
        path.strip_prefix(".").ok().filter(|rest| !files::is_stream(rest)).unwrap_or(path).into();
    Ok(Input { path, governed, is_stdin: false, is_excluded: false })
}
