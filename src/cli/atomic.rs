//! Replaces files whole or not at all.

use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use super::interrupt;
use super::outcome::Failure;
use crate::parallel;

/// Like [`replace`] for several regular files. None is replaced until all have been written.
pub(super) fn replace_all<T: Sync>(
    outputs: &[(PathBuf, T)],
    contents: impl Fn(&T, &mut dyn Write) -> io::Result<()> + Sync,
) -> Result<(), Failure> {
    interrupt::deferred(|| {
        let staged = parallel::map(outputs.iter().collect(), |(path, item)| {
            Staged::new(path, |file| contents(item, file))
        });
        staged.into_iter().collect::<Result<Vec<_>, _>>()?.into_iter().try_for_each(Staged::commit)
    })?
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
