//! Finds the compiled or native module that a name stands for, as the kernel does.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Once;

use super::files;
use super::outcome::warn;
use crate::imports::{Found, Libraries, Library, SourceOptions, describes_native_module};

/// Modules named on the command line, and the folders in which to look for others.
#[derive(Debug, Default)]
pub(super) struct LibraryPath {
    pub given: Vec<Library>,
    pub folders: Vec<PathBuf>,
    /// The real path of the library's own earlier build, to which a cycle of imports leads back.
    pub earlier_build: Option<PathBuf>,
    /// The folders that follow an empty entry of `VIUA_LIBRARY_PATH`.
    lost_to_kernel: Vec<PathBuf>,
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
        let entries: Vec<_> = std::env::split_paths(&variable).collect();
        let is_empty = |entry: &PathBuf| entry.as_os_str().is_empty();
        let after_gap = entries.windows(2).filter(|pair| is_empty(&pair[0]));
        let lost_to_kernel = after_gap.map(|pair| pair[1].clone()).collect();
        let folders = entries.into_iter().filter(|entry| !is_empty(entry)).collect();
        Self { folders, lost_to_kernel, ..Self::default() }
    }

    /// `a::b` is `a/b.module`, or else `a/b.so`, in the first folder that has either.
    pub fn built(&self, name: &str) -> Option<Built> {
        let (folder, built) = self.folders.iter().find_map(|it| Some((it, built_in(it, name)?)))?;
        if self.lost_to_kernel.contains(folder) {
            static WARNING: Once = Once::new();
            WARNING.call_once(|| {
                let _ = warn(&format!(
                    "the kernel will not find `{name}`: it misreads `{}` because an empty entry \
                     comes before it in VIUA_LIBRARY_PATH; remove the extra `:`",
                    folder.display()
                ));
            });
        }
        Some(built)
    }

    /// Names a built module that the user may have meant by one that is missing.
    pub fn near_miss(&self, name: &str) -> Option<String> {
        let here = PathBuf::from(".");
        if built_in(&here, name).is_some() {
            return Some(
                "it is in the current folder, which is searched only if named: pass `-L .`".into(),
            );
        }
        let folders = || self.folders.iter().chain([&here]);
        // By default, `asm --lib base.asm` writes `Base.module`.
        let (first, rest) = name.split_at_checked(1)?;
        let other_cases = [first.to_uppercase(), first.to_lowercase()].map(|first| first + rest);
        for other in other_cases.iter().filter(|other| *other != name) {
            if let Some(Built::Bytecode(path)) = folders().find_map(|it| built_in(it, other)) {
                return Some(format!(
                    "there is `{}`, but the case of a name matters: import `{other}`, or assemble \
                     the library with `--out {}.module`",
                    path.display(),
                    name.replace("::", "/")
                ));
            }
        }
        None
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

    fn advice(&self, name: &str, _: &str) -> Option<String> {
        if let Some(advice) = self.near_miss(name) {
            return Some(advice);
        }
        let folders = || self.folders.iter().map(PathBuf::as_path).chain([Path::new(".")]);
        let mut sources =
            source_names(name).flat_map(|file| folders().map(move |it| it.join(&file)));
        let source = sources.find(|path| path.is_file())?;
        Some(format!(
            "`{}` is not built: assemble it with `--lib` into a folder of the library path, or \
             build the whole program with `viua build`",
            source.display()
        ))
    }
}

fn built_in(folder: &Path, name: &str) -> Option<Built> {
    let stem = folder.join(name.replace("::", "/"));
    let [bytecode, native] = ["module", "so"].map(|kind| stem.with_extension(kind));
    if bytecode.is_file() {
        return Some(Built::Bytecode(bytecode));
    }
    native.is_file().then(|| {
        files::protect(native);
        Built::Native
    })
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
