//! Reading inputs, and writing outputs, but never over an input or a source.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard, PoisonError};

pub(super) use super::atomic::replace;
use super::atomic::replace_all;
use super::outcome::Failure;
use crate::bytecode::Image;
use crate::imports::Library;
use crate::source::{MAX_SOURCE_BYTES, Source};

/// The name of standard input, or of standard output.
pub(super) const STREAM: &str = "-";

/// What the name of a source ends in.
pub(super) const SOURCE_EXTENSIONS: [&str; 2] = ["asm", "viua"];

pub(super) fn has_source_extension(path: &Path) -> bool {
    path.extension().is_some_and(|extension| SOURCE_EXTENSIONS.iter().any(|it| extension == *it))
}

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

/// Reads a source that is to be assembled, and names the mistake if it is a module instead.
pub(super) fn read_assembly(path: &Path) -> Result<Source, Failure> {
    let (name, bytes) = (path.to_string_lossy(), read(path)?);
    if Image::is_module(&bytes) {
        return Err(Failure::Usage(format!(
            "`{name}` is a compiled module; name a source first, and the modules to link after it"
        )));
    }
    refuse_native(path, &bytes)?;
    Ok(Source::from_bytes(name, bytes))
}

/// Fails if the bytes are those of a shared object, which no command can read.
pub(super) fn refuse_native(path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    if !bytes.starts_with(b"\x7fELF") {
        return Ok(());
    }
    Err(Failure::Usage(format!(
        "`{}` is native code; put a native module on the library path, and name it in \
         `.import: [[dynamic]]`",
        path.display()
    )))
}

pub(super) fn read_library(path: &Path) -> Result<Library, Failure> {
    Ok(Library { path: path.to_string_lossy().into(), bytes: read(path)?.into() })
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

/// Keeps the list from growing in a process that runs for days and writes no file.
pub(super) fn forget_inputs() {
    inputs().unresolved.clear();
}

/// Fails if writing `output` would destroy a source, or any input.
pub(super) fn refuse_to_replace(output: &Path) -> Result<(), Failure> {
    refuse_to_replace_unless(output, |head| head.is_empty() || Image::is_module(head))
}

/// A file that is named like a source is taken for one, unless its first bytes say that it
/// `is_output` of an earlier run.
fn refuse_to_replace_unless(
    output: &Path,
    is_output: impl Fn(&[u8]) -> bool,
) -> Result<(), Failure> {
    let target = output.canonicalize().ok().filter(|path| path.is_file() && !is_stream(output));
    let Some(target) = target else { return Ok(()) };
    let refuse = |what| {
        Err(Failure::Usage(format!("the output `{}` would replace {what}", output.display())))
    };
    let Inputs { unresolved, resolved } = &mut *inputs();
    resolved.extend(unresolved.drain(..).filter_map(|input| input.canonicalize().ok()));
    if resolved.contains(&target) {
        return refuse("an input");
    }
    let mut head = Vec::new();
    if [output, &target].into_iter().any(has_source_extension) {
        let read = File::open(&target).and_then(|file| file.take(64).read_to_end(&mut head));
        if read.is_err() || !is_output(&head) {
            return refuse("a source; remove that first if you mean to");
        }
    }
    Ok(())
}

/// Writes to standard output, or to a file that is neither a source nor an input.
pub(super) fn write(
    path: &Path,
    contents: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), Failure> {
    refuse_to_replace(path)?;
    write_unchecked(path, contents)
}

/// Like [`write()`], but may also replace a generated source, which starts with `heading`.
pub(super) fn write_over(
    path: &Path,
    heading: &str,
    contents: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), Failure> {
    refuse_to_replace_unless(path, |head| head.is_empty() || head.starts_with(heading.as_bytes()))?;
    write_unchecked(path, contents)
}

fn write_unchecked(
    path: &Path,
    contents: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), Failure> {
    if !is_stream(path) {
        return replace(path, contents);
    }
    let mut stdout = io::stdout().lock();
    Ok(contents(&mut stdout).and_then(|()| stdout.flush())?)
}

/// Writes several files, making their folders. None is replaced until all have been written.
pub(super) fn write_all<T: Sync>(
    outputs: &[(PathBuf, T)],
    contents: impl Fn(&T, &mut dyn Write) -> io::Result<()> + Sync,
) -> Result<(), Failure> {
    outputs.iter().try_for_each(|(path, _)| refuse_to_replace(path))?;
    outputs.iter().try_for_each(|(path, _)| make_folder_of(path))?;
    replace_all(outputs, contents)
}

/// Makes the folder that a file is to be written in, and those above it.
pub(super) fn make_folder_of(file: &Path) -> Result<(), Failure> {
    let Some(folder) = file.parent() else { return Ok(()) };
    fs::create_dir_all(folder).map_err(|source| Failure::Write { path: folder.into(), source })
}
