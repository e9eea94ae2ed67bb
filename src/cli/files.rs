//! Reading inputs, and writing outputs whole or not at all, and never over an input.

use std::collections::BTreeSet;
use std::fs::{self, File, Metadata};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::{Failure, interrupt};
use crate::imports::Library;
use crate::source::{MAX_SOURCE_BYTES, Source};

/// The name of standard input, or of standard output.
pub(super) const STREAM: &str = "-";

pub(super) fn is_stream(path: &Path) -> bool {
    path.as_os_str() == STREAM
}

/// Reads a file or standard input, stopping just past the size limit.
pub(super) fn read(path: &Path) -> Result<Vec<u8>, Failure> {
    let bytes = if is_stream(path) {
        read_stdin()
    } else {
        protect(path);
        File::open(path).and_then(|file| read_limited(&file, file.metadata()?.len()))
    };
    bytes.map_err(|source| Failure::Read { path: path.into(), source })
}

fn read_stdin() -> io::Result<Vec<u8>> {
    static IS_SPENT: AtomicBool = AtomicBool::new(false);
    if IS_SPENT.swap(true, Relaxed) {
        return Err(io::Error::other("standard input can stand for only one file"));
    }
    // A link to whatever file the shell has put there.
    protect("/dev/stdin");
    read_limited(io::stdin(), 0)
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

/// Every file that this process depends on. Most runs replace no file, so links are resolved late.
struct Inputs {
    unresolved: Vec<PathBuf>,
    resolved: BTreeSet<PathBuf>,
}

fn inputs() -> MutexGuard<'static, Inputs> {
    static INPUTS: Mutex<Inputs> =
        Mutex::new(Inputs { unresolved: Vec::new(), resolved: BTreeSet::new() });
    INPUTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Counts a file as an input, as reading it would.
pub(super) fn protect(path: impl Into<PathBuf>) {
    inputs().unresolved.push(path.into());
}

/// Fails if writing `output` would destroy an input.
pub(super) fn refuse_to_replace(output: &Path) -> Result<(), Failure> {
    let target = output.canonicalize().ok().filter(|path| path.is_file() && !is_stream(output));
    let Some(target) = target else { return Ok(()) };
    let Inputs { unresolved, resolved } = &mut *inputs();
    resolved.extend(unresolved.drain(..).filter_map(|input| input.canonicalize().ok()));
    if resolved.contains(&target) {
        let output = output.display();
        return Err(Failure::Usage(format!("the output `{output}` would replace an input")));
    }
    Ok(())
}

/// Writes to standard output, or to a file that is no input.
pub(super) fn write(
    path: &Path,
    contents: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), Failure> {
    if is_stream(path) {
        let mut stdout = io::stdout().lock();
        return Ok(contents(&mut stdout).and_then(|()| stdout.flush())?);
    }
    refuse_to_replace(path)?;
    replace(path, contents)
}

/// Writes a file so that a failure or an interrupt leaves the old one as it was, and nothing else.
pub(super) fn replace(
    path: &Path,
    contents: impl FnOnce(&mut dyn Write) -> io::Result<()>,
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
                inherit(temporary.as_file(), &existing)?;
            }
            contents(temporary.as_file_mut())?;
            temporary.persist(&target).map(drop).map_err(|error| error.error)
        })
    };
    write().map_err(|source| Failure::Write { path: path.into(), source })
}

/// Gives a file the owner and the permissions of the one that it replaces.
fn inherit(file: &File, old: &Metadata) -> io::Result<()> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only root may give a file away, and anyone else's write is still wanted.
        let _ = fchown(file, Some(old.uid()), Some(old.gid()));
    }
    file.set_permissions(old.permissions())
}
