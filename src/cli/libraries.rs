//! Finds the compiled or native module that a name stands for, as the kernel does.

use std::io;
use std::path::{Path, PathBuf};

use super::files;
use crate::imports::{Found, Libraries, Library, SourceOptions, describes_native_module};

/// Modules named on the command line, and the folders in which to look for others.
#[derive(Debug, Default)]
pub(super) struct LibraryPath {
    pub given: Vec<Library>,
    pub folders: Vec<PathBuf>,
    /// The real path of the library's own earlier build, to which a cycle of imports leads back.
    pub earlier_build: Option<PathBuf>,
}

/// The file of a built module.
pub(super) enum Built {
    Bytecode(PathBuf),
    Native,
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

    /// `a::b` is `a/b.module`, or else `a/b.so`, in the first folder that has either.
    pub fn built(&self, name: &str) -> Option<Built> {
        self.folders.iter().map(|folder| folder.join(name.replace("::", "/"))).find_map(|stem| {
            let [bytecode, native] = ["module", "so"].map(|kind| stem.with_extension(kind));
            if bytecode.is_file() {
                return Some(Built::Bytecode(bytecode));
            }
            native.is_file().then(|| {
                files::protect(native);
                Built::Native
            })
        })
    }

    fn open(&self, module: &Path) -> io::Result<Found> {
        if self.earlier_build.is_some() && self.earlier_build == module.canonicalize().ok() {
            return Ok(Found::Itself);
        }
        files::read_library(module).map(Found::Bytecode).map_err(io::Error::other)
    }

    /// The source on the library path that describes a native module.
    fn description(&self, name: &str) -> Option<Found> {
        let mut paths =
            source_names(name).flat_map(|file| self.folders.iter().map(move |it| it.join(&file)));
        let source = files::read_source(&paths.find(|path| path.is_file())?).ok()?;
        describes_native_module(&source).then(|| Found::Source(source, SourceOptions::default()))
    }
}

impl Libraries for LibraryPath {
    fn given(&self) -> &[Library] {
        &self.given
    }

    fn find(&self, name: &str, _: &str) -> io::Result<Option<Found>> {
        Ok(match self.built(name) {
            Some(Built::Bytecode(path)) => Some(self.open(&path)?),
            Some(Built::Native) => self.description(name).or(Some(Found::Native)),
            None => self.description(name),
        })
    }
}

/// What the source of a module may be called.
pub(super) fn source_names(module: &str) -> impl Iterator<Item = PathBuf> {
    let stem = module.replace("::", "/");
    // By default, `asm --lib vector.asm` writes `Vector.module`.
    let uncapitalised = stem.split_at_checked(1).map(|(first, rest)| first.to_lowercase() + rest);
    let other = uncapitalised.filter(|other| *other != stem);
    [Some(stem), other].into_iter().flatten().flat_map(|stem| {
        files::SOURCE_EXTENSIONS.map(|extension| PathBuf::from(format!("{stem}.{extension}")))
    })
}
