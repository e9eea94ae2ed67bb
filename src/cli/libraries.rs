//! Which file the name of a module stands for.

use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::check::walk::Input;
use super::config::{self, Configs, Governed, real_folder};
use super::files;
use super::options::SourceArgs;
use crate::Source;
use crate::imports::{Found, Libraries, Library};
use crate::lower::lower;

/// Modules named on the command line, and the folders in which to look for others.
#[derive(Debug, Default)]
pub(super) struct LibraryPath {
    pub given: Vec<Library>,
    pub folders: Vec<PathBuf>,
    /// The real path of the library's own earlier build, to which a cycle of imports leads back.
    pub earlier_build: Option<PathBuf>,
}

impl LibraryPath {
    /// The folders of `VIUA_LIBRARY_PATH`.
    pub fn from_environment() -> Self {
        let variable = std::env::var_os("VIUA_LIBRARY_PATH").unwrap_or_default();
        let folders = std::env::split_paths(&variable)
            .filter(|folder| !folder.as_os_str().is_empty())
            .collect();
        Self { folders, ..Self::default() }
    }

    fn open(&self, module: &Path) -> io::Result<Found> {
        if self.earlier_build.is_some() && self.earlier_build == module.canonicalize().ok() {
            return Ok(Found::Itself);
        }
        files::read_library(module).map(Found::Bytecode).map_err(io::Error::other)
    }
}

impl Libraries for LibraryPath {
    fn given(&self) -> &[Library] {
        &self.given
    }

    fn find(&self, name: &str) -> io::Result<Option<Found>> {
        for stem in self.folders.iter().map(|folder| folder.join(name.replace("::", "/"))) {
            let [bytecode, native] = ["module", "so"].map(|kind| stem.with_extension(kind));
            if bytecode.is_file() {
                return self.open(&bytecode).map(Some);
            }
            if native.is_file() {
                files::protect(native);
                return Ok(Some(Found::Native));
            }
        }
        Ok(None)
    }
}

/// The files of one run, among which an import is sought as a last resort.
#[derive(Default)]
pub(super) struct Companions<'a> {
    inputs: &'a [Input],
    /// Built when the first import needs it.
    by_name: OnceLock<FxHashMap<&'a OsStr, Vec<&'a Path>>>,
}

impl<'a> Companions<'a> {
    pub fn new(inputs: &'a [Input]) -> Self {
        Self { inputs, by_name: OnceLock::new() }
    }

    /// The file whose path ends in `tail`, if there is just one.
    fn ending_in(&self, tail: &Path) -> Option<PathBuf> {
        let by_name = self.by_name.get_or_init(|| {
            let mut by_name = FxHashMap::<_, Vec<_>>::default();
            for input in self.inputs.iter().filter(|input| !input.is_stdin) {
                let path = input.governed.path.as_path();
                by_name.entry(path.file_name().unwrap_or_default()).or_default().push(path);
            }
            by_name
        });
        let mut found = by_name.get(tail.file_name()?)?.iter().filter(|path| path.ends_with(tail));
        found.next().filter(|_| found.next().is_none()).map(PathBuf::from)
    }
}

/// The libraries of a file that is only analysed, for which a source is as good as a module.
pub(super) struct SourcesFirst<'a, 'c> {
    pub importer: &'a Governed,
    pub built: LibraryPath,
    pub args: &'a SourceArgs,
    pub configs: &'a Configs,
    pub companions: &'a Companions<'c>,
}

impl SourcesFirst<'_, '_> {
    /// The source of `a::b` is `a/b.asm` under a library folder, or else above the importer.
    fn source_of(&self, name: &str) -> Option<PathBuf> {
        let above = project_folders(&self.importer.path);
        let folders = || self.built.folders.iter().map(PathBuf::as_path).chain(above.clone());
        source_names(name)
            .flat_map(|file| folders().map(move |folder| folder.join(&file)))
            .find(|path| path.is_file())
    }
}

impl Libraries for SourcesFirst<'_, '_> {
    fn find(&self, name: &str) -> io::Result<Option<Found>> {
        let built = self.built.find(name);
        let path = match built {
            Ok(Some(Found::Native)) => None,
            Ok(None) => self
                .source_of(name)
                .or_else(|| source_names(name).find_map(|tail| self.companions.ending_in(&tail))),
            _ => self.source_of(name),
        };
        let Some(path) = path else { return built };
        let governed = self.configs.governing(&path).map_err(io::Error::other)?;
        let dialect = self.args.settings_of(&governed).options.dialect;
        let name = governed.path.strip_prefix(real_folder(Path::new("."))).unwrap_or(&path);
        let bytes = files::read(&path).map_err(io::Error::other)?;
        let source = Source::from_bytes(name.to_string_lossy(), bytes);
        // A program may well be named after the library that it tries out.
        let is_program = || {
            lower(&source, dialect, &mut Vec::new()).is_some_and(|it| it.mains().next().is_some())
        };
        if matches!(built, Ok(Some(_))) && is_program() {
            return built;
        }
        let is_importer = governed.path == self.importer.path;
        Ok(Some(if is_importer { Found::Itself } else { Found::Source(source, dialect) }))
    }
}

/// What the source of a module may be called.
fn source_names(module: &str) -> impl Iterator<Item = PathBuf> {
    let file = format!("{}.asm", module.replace("::", "/"));
    // By default, `asm --lib vector.asm` writes `Vector.module`.
    let uncapitalised = file.split_at_checked(1).map(|(first, rest)| first.to_lowercase() + rest);
    [Some(file), uncapitalised].into_iter().flatten().map(PathBuf::from)
}

/// The folder of a file, and those above it up to the root of its project.
fn project_folders(file: &Path) -> impl Iterator<Item = &Path> + Clone {
    let mut folders = file.ancestors().skip(1);
    let is_marked =
        |folder: &Path| [config::FILE_NAME, ".git"].iter().any(|it| folder.join(it).exists());
    let root = folders.clone().position(is_marked).or_else(|| {
        let here = real_folder(Path::new("."));
        folders.position(|folder| folder == here)
    });
    file.ancestors().skip(1).take(root.unwrap_or(0) + 1)
}
