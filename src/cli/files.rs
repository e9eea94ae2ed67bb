//! Reading inputs, and writing outputs whole or not at all, and never over an input.

use std::collections::BTreeSet;
use std::fs::{self, File, Metadata};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::TempPath;

use super::interrupt;
use super::outcome::Failure;
use crate::bytecode::Image;
use crate::imports::Library;
use crate::parallel;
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
    let target = output.canonicalize().ok().filter(|path| path.is_file() && !is_stream(output));
    let Some(target) = target else { return Ok(()) };
    refuse_input(output, &target)?;
    let is_source = [output, &target].into_iter().any(has_source_extension);
    if is_source && holds_text(&target) {
        let output = output.display();
        return Err(Failure::Usage(format!(
            "the output `{output}` would replace a source; remove that first if you mean to"
        )));
    }
    Ok(())
}

fn refuse_input(output: &Path, real: &Path) -> Result<(), Failure> {
    let Inputs { unresolved, resolved } = &mut *inputs();
    resolved.extend(unresolved.drain(..).filter_map(|input| input.canonicalize().ok()));
    if resolved.contains(real) {
        let output = output.display();
        return Err(Failure::Usage(format!("the output `{output}` would replace an input")));
    }
    Ok(())
}

fn holds_text(path: &Path) -> bool {
    let mut head = Vec::new();
    let read = File::open(path).and_then(|file| file.take(8).read_to_end(&mut head));
    read.is_err() || !head.is_empty() && !Image::is_module(&head)
}

/// Writes to standard output, or to a file that is neither a source nor an input.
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

/// Like [`write()`] for assembly text, which may replace a source that is not an input.
pub(super) fn write_assembly(
    path: &Path,
    contents: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), Failure> {
    match path.canonicalize() {
        Ok(real) if !is_stream(path) => {
            refuse_input(path, &real).and_then(|()| replace(path, contents))
        }
        _ => write(path, contents),
    }
}

/// Writes several files, making their folders. None is replaced until all have been written.
pub(super) fn write_all<T: Sync>(
    outputs: &[(PathBuf, T)],
    contents: impl Fn(&T, &mut dyn Write) -> io::Result<()> + Sync,
) -> Result<(), Failure> {
    outputs.iter().try_for_each(|(path, _)| refuse_to_replace(path))?;
    outputs.iter().try_for_each(|(path, _)| make_folder_of(path))?;
    interrupt::deferred(|| {
        let staged = parallel::map(outputs.iter().collect(), |(path, item)| {
            Staged::new(path, |file| contents(item, file))
        });
        staged.into_iter().collect::<Result<Vec<_>, _>>()?.into_iter().try_for_each(Staged::commit)
    })?
}

/// Makes the folder that a file is to be written in, and those above it.
pub(super) fn make_folder_of(file: &Path) -> Result<(), Failure> {
    let Some(folder) = file.parent() else { return Ok(()) };
    fs::create_dir_all(folder).map_err(|source| Failure::Write { path: folder.into(), source })
}

/// Writes a file so that a failure or an interrupt leaves the old one as it was, and nothing else.
pub(super) fn replace(
    path: &Path,
    contents: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), Failure> {
    // Writing to a pipe can block for ever, so it must stay open to an interrupt.
    if let Some(stream) = open_stream(path).transpose() {
        let written = stream.and_then(|mut stream| contents(&mut stream));
        return written.map_err(|source| Failure::Write { path: path.into(), source });
    }
    interrupt::deferred(|| Staged::new(path, contents)?.commit())?
}

/// Opens what must be written to and not replaced: a device, a pipe, or the file that standard
/// output or standard error is redirected to, as `/dev/stdout` can name it.
fn open_stream(path: &Path) -> io::Result<Option<File>> {
    let Ok(existing) = fs::metadata(path) else { return Ok(None) };
    if !existing.is_file() {
        return File::create(path).map(Some);
    }
    #[cfg(unix)]
    {
        use std::os::fd::AsFd;
        use std::os::unix::fs::MetadataExt;
        for stream in [io::stdout().as_fd(), io::stderr().as_fd()] {
            let stream = File::from(stream.try_clone_to_owned()?);
            let open = stream.metadata()?;
            if (open.dev(), open.ino()) == (existing.dev(), existing.ino()) {
                return Ok(Some(stream));
            }
        }
    }
    // Any other descriptor that the shell opened, as in `-o /dev/fd/3 3>>log`.
    let is_descriptor = ["/dev/fd", "/proc/self/fd"].iter().any(|folder| path.starts_with(folder));
    is_descriptor.then(|| File::options().append(true).open(path)).transpose()
}

/// New contents, complete and on the disk, beside the file that they are to replace.
struct Staged<'a> {
    path: &'a Path,
    /// Where `path` leads, past any links.
    target: PathBuf,
    temporary: TempPath,
}

impl<'a> Staged<'a> {
    fn new(
        path: &'a Path,
        contents: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<Self, Failure> {
        let stage = || {
            let existing = fs::metadata(path).ok();
            let target = match existing {
                // Renaming would go through even where the file is read-only.
                Some(_) => {
                    File::options().write(true).open(path).and_then(|_| path.canonicalize())?
                }
                None => past_links(path)?,
            };
            // Opened by hand, because temporary files are otherwise private to their owner.
            let mut temporary = tempfile::Builder::new()
                .make_in(target.parent().unwrap_or(&target), |path| File::create_new(path))?;
            existing.iter().try_for_each(|old| inherit(temporary.as_file(), old))?;
            contents(temporary.as_file_mut())?;
            // Otherwise a crash soon after the rename could leave neither the old nor the new.
            existing.iter().try_for_each(|_| temporary.as_file().sync_data())?;
            Ok(Self { path, target, temporary: temporary.into_temp_path() })
        };
        stage().map_err(|source| Failure::Write { path: path.into(), source })
    }

    fn commit(self) -> Result<(), Failure> {
        let renamed = self.temporary.persist(&self.target);
        renamed.map_err(|error| Failure::Write { path: self.path.into(), source: error.error })
    }
}

/// The file that a path leads to. Unlike `canonicalize`, it follows a link to a missing file.
fn past_links(path: &Path) -> io::Result<PathBuf> {
    const MAX_LINKS: usize = 40;
    let mut path = std::path::absolute(path)?;
    for _ in 0..MAX_LINKS {
        let Ok(target) = path.read_link() else { return Ok(path) };
        path.set_file_name(target);
    }
    Err(io::Error::other("its symbolic links form a loop"))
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
