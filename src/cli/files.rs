//! Reading sources and modules, and writing outputs whole or not at all.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::{Failure, interrupt};
use crate::imports::{Found, Libraries, Library};
use crate::source::{MAX_SOURCE_BYTES, Source};

/// Reads a file, stopping just past the size limit.
pub(super) fn read(path: &Path) -> Result<Vec<u8>, Failure> {
    File::open(path)
        .and_then(|file| read_limited(&file, file.metadata()?.len()))
        .map_err(|source| Failure::Read { path: path.into(), source })
}

pub(super) fn read_stdin() -> Result<Vec<u8>, Failure> {
    read_limited(io::stdin(), 0).map_err(|source| Failure::Read { path: "-".into(), source })
}

fn read_limited(input: impl Read, expected_size: u64) -> io::Result<Vec<u8>> {
    let too_large =
        || io::Error::other(format!("it is larger than {} MiB", MAX_SOURCE_BYTES >> 20));
    if expected_size > MAX_SOURCE_BYTES as u64 {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(expected_size as usize);
    input.take(MAX_SOURCE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > MAX_SOURCE_BYTES { Err(too_large()) } else { Ok(bytes) }
}

pub(super) fn read_source(path: &Path) -> Result<Source, Failure> {
    Ok(Source::from_bytes(path.to_string_lossy(), read(path)?))
}

pub(super) fn read_library(path: &Path) -> Result<Library, Failure> {
    Ok(Library { path: path.to_string_lossy().into(), bytes: read(path)? })
}

/// Fails if writing `output` would destroy one of the command's own inputs.
pub(super) fn refuse_to_replace<'a>(
    output: &Path,
    inputs: impl IntoIterator<Item = &'a Path>,
) -> Result<(), Failure> {
    let Some(target) = output.canonicalize().ok().filter(|path| path.is_file()) else {
        return Ok(());
    };
    if inputs.into_iter().any(|input| input.canonicalize().is_ok_and(|input| input == target)) {
        let output = output.display();
        return Err(Failure::Usage(format!("the output `{output}` would replace an input")));
    }
    Ok(())
}

/// Writes a file so that a failure or an interrupt leaves the old one as it was, and nothing else.
pub(super) fn write(
    path: &Path,
    contents: impl FnOnce(&mut File) -> io::Result<()>,
) -> Result<(), Failure> {
    let write = || {
        let existing = fs::metadata(path).ok();
        let target = match &existing {
            // A device or pipe, such as /dev/null, must not be replaced.
            Some(existing) if !existing.is_file() => return contents(&mut File::create(path)?),
            // Renaming would go through even where the file is read-only.
            Some(_) => File::options().write(true).open(path).and_then(|_| path.canonicalize())?,
            None => std::path::absolute(path)?,
        };
        interrupt::deferred(|| {
            // Opened by hand, because temporary files are otherwise private to their owner.
            let mut temporary = tempfile::Builder::new()
                .make_in(target.parent().unwrap_or(&target), |path| File::create_new(path))?;
            if let Some(existing) = existing {
                temporary.as_file().set_permissions(existing.permissions())?;
            }
            contents(temporary.as_file_mut())?;
            temporary.persist(&target).map(drop).map_err(|error| error.error)
        })
    };
    write().map_err(|source| Failure::Write { path: path.into(), source })
}

/// Modules named on the command line, and the folders in which to look for others.
#[derive(Debug, Default)]
pub(super) struct LibraryPath {
    pub given: Vec<Library>,
    pub folders: Vec<PathBuf>,
}

impl LibraryPath {
    /// The folders of `VIUA_LIBRARY_PATH`.
    pub fn from_environment() -> Self {
        let variable = std::env::var_os("VIUA_LIBRARY_PATH").unwrap_or_default();
        let folders = std::env::split_paths(&variable)
            .filter(|folder| !folder.as_os_str().is_empty())
            .collect();
        Self { given: Vec::new(), folders }
    }
}

impl Libraries for LibraryPath {
    fn given(&self) -> &[Library] {
        &self.given
    }

    fn find(&self, name: &str) -> io::Result<Option<Found>> {
        for stem in self.folders.iter().map(|folder| folder.join(name.replace("::", "/"))) {
            let bytecode = stem.with_extension("module");
            if bytecode.is_file() {
                return read_library(&bytecode)
                    .map(|library| Some(Found::Bytecode(library)))
                    .map_err(io::Error::other);
            }
            if stem.with_extension("so").is_file() {
                return Ok(Some(Found::Native));
            }
        }
        Ok(None)
    }
}
