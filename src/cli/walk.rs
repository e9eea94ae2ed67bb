//! Finds the files that a command is to work on.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::config::{Configs, Governed, real_folder};
use super::exclude::Exclusions;
use super::files;
use super::ignores::Ignores;
use super::outcome::Failure;

#[derive(Debug, Default, clap::Args)]
pub(super) struct SelectionArgs {
    /// Sources, modules, folders to search for *.asm and *.viua, or - for standard input
    #[arg(default_value = ".", value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// Also skip what this .gitignore-style pattern, or this absolute path, matches
    #[arg(long, value_name = "PATTERN")]
    exclude: Vec<String>,

    /// Skip excluded files even when they are named
    #[arg(long)]
    force_exclude: bool,

    /// Check standard input as if it were this file
    #[arg(long, value_name = "PATH")]
    stdin_filename: Option<PathBuf>,
}

/// A file to work on.
#[derive(Debug)]
pub(super) struct Input {
    /// What the user calls it.
    pub path: PathBuf,
    pub governed: Governed,
    pub is_stdin: bool,
    /// Only standard input is listed although excluded, since `--fix` must still pass it on.
    pub is_excluded: bool,
    /// The real path of the file, if `path` is a symbolic link to it.
    link_target: Option<PathBuf>,
}

impl Input {
    pub fn named(path: &Path, configs: &Configs) -> Result<Self, Failure> {
        Self::new(path, path.is_symlink(), configs)
    }

    fn new(path: &Path, is_link: bool, configs: &Configs) -> Result<Self, Failure> {
        let governed = configs.governing(path)?;
        let short = path.strip_prefix(".").ok().filter(|rest| !files::is_stream(rest));
        Ok(Self {
            path: short.unwrap_or(path).into(),
            governed,
            is_stdin: files::is_stream(path),
            is_excluded: false,
            link_target: is_link.then(|| path.canonicalize().ok()).flatten(),
        })
    }

    /// The one path of the file, however it was reached.
    pub fn real_path(&self) -> &Path {
        self.link_target.as_ref().unwrap_or(&self.governed.path)
    }

    pub fn read(&self) -> Result<Vec<u8>, Failure> {
        let bytes = files::read(if self.is_stdin { Path::new(files::STREAM) } else { &self.path })?;
        files::refuse_native(&self.path, &bytes).map(|()| bytes)
    }
}

/// What a search found.
#[derive(Debug)]
pub(super) struct Selection {
    /// In the order of their paths, each once.
    pub inputs: Vec<Input>,
    /// The folders that could not be read.
    pub failures: Vec<Failure>,
    pub has_searched: bool,
    pub exclusions: Exclusions,
}

impl SelectionArgs {
    /// The sources under one folder.
    pub fn of(folder: &Path) -> Self {
        Self { paths: vec![folder.into()], ..Self::default() }
    }

    pub fn has_paths(&self) -> bool {
        !self.paths.is_empty()
    }

    pub fn select(&self, configs: Configs) -> Result<Selection, Failure> {
        let exclusions = Exclusions::new(configs, &self.exclude)?;
        let stdin_alone = [PathBuf::from(files::STREAM)];
        let paths = match (&self.stdin_filename, &self.paths[..]) {
            (Some(_), [only]) if only == Path::new(".") => &stdin_alone[..],
            (Some(_), paths) if !paths.contains(&stdin_alone[0]) => {
                return Err(Failure::Usage("--stdin-filename needs `-` among the paths".into()));
            }
            (_, paths) => paths,
        };
        let mut selection =
            Selection { inputs: Vec::new(), failures: Vec::new(), has_searched: false, exclusions };
        for path in paths {
            let is_stdin = files::is_stream(path);
            let path = self.stdin_filename.as_ref().filter(|_| is_stdin).unwrap_or(path);
            let is_folder = !is_stdin && path.is_dir();
            let is_excluded = self.force_exclude && selection.exclusions.hides(path, is_folder);
            if is_folder && !is_excluded {
                selection.walk(path)?;
            } else if is_stdin || !is_excluded {
                let isolated = Configs::fixed(None)?;
                let configs = if is_excluded { &isolated } else { &selection.exclusions.configs };
                selection.inputs.push(Input {
                    is_stdin,
                    is_excluded,
                    ..Input::named(path, configs)?
                });
            }
        }
        // Standard input stands in for the file whose name it was given, and a file for its links.
        let inputs = &mut selection.inputs;
        inputs.sort_by_key(|input| (!input.is_stdin, input.link_target.is_some()));
        let mut seen = FxHashSet::default();
        inputs.retain(|input| seen.insert(input.real_path().as_os_str().to_owned()));
        inputs.sort_by(|a, b| a.path.as_os_str().cmp(b.path.as_os_str()));
        inputs.iter().for_each(|input| files::protect(&input.governed.path));
        Ok(selection)
    }
}

impl Selection {
    fn walk(&mut self, root: &Path) -> Result<(), Failure> {
        self.has_searched = true;
        let real_root = real_folder(root);
        let mut pending = vec![(root.to_owned(), Ignores::above(&real_root), real_root)];
        while let Some((folder, outer, real)) = pending.pop() {
            let entries = folder.read_dir().and_then(Iterator::collect::<Result<Vec<_>, _>>);
            let entries = entries.unwrap_or_else(|source| {
                self.failures.push(Failure::Read { path: folder, source });
                Vec::new()
            });
            let ignores = outer.entering(&real);
            for entry in entries {
                let (name, Ok(kind)) = (entry.file_name(), entry.file_type()) else { continue };
                // A dangling link, such as an editor's lock, is no source.
                let is_file = || kind.is_file() || kind.is_symlink() && entry.path().is_file();
                let is_wanted = match kind.is_dir() {
                    true => name != ".git",
                    false => files::has_source_extension(name.as_ref()) && is_file(),
                };
                let (path, real) = (entry.path(), real.join(name));
                if !is_wanted
                    || ignores.hide(&real, kind.is_dir())
                    || self.exclusions.skips(&path, kind.is_dir())
                {
                    continue;
                }
                if kind.is_dir() {
                    pending.push((path, ignores.clone(), real));
                } else {
                    self.inputs.push(Input::new(
                        &path,
                        kind.is_symlink(),
                        &self.exclusions.configs,
                    )?);
                }
            }
        }
        Ok(())
    }
}
