//! The two kinds of open file that native functions make.

use std::fmt;
use std::io::{self, BufRead, BufReader, Read, Seek, Write};

use super::MAX_MEMORY;
use super::host::File;
use super::meter::{Charge, Meter};
use super::requests::{BAD_DESCRIPTOR, Progress, error_number};

/// No read takes more. That much exhausts the memory, which ends the run.
const MAX_READ: u64 = MAX_MEMORY as u64 + 1;
const BUFFER_BYTES: usize = 8 << 10;

/// What `std::io::fstream::open/1` returns. If the file did not open, it reads as empty and ignores
/// what is written.
pub(super) struct FileStream(Option<(BufReader<Box<dyn File>>, Charge)>);

impl FileStream {
    pub fn new(file: Option<Box<dyn File>>, meter: &Meter) -> Self {
        Self(file.map(|it| (BufReader::with_capacity(BUFFER_BYTES, it), meter.hold(BUFFER_BYTES))))
    }

    pub fn is_open(&self) -> bool {
        self.0.is_some()
    }

    pub fn peek(&mut self) -> io::Result<Option<u8>> {
        let Some((file, _)) = &mut self.0 else { return Ok(None) };
        Ok(file.fill_buf()?.first().copied())
    }

    /// Reads past the next delimiter, and gives what came before it.
    pub fn read_until(&mut self, delimiter: u8) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        if let Some((file, _)) = &mut self.0 {
            file.take(MAX_READ).read_until(delimiter, &mut bytes)?;
        }
        bytes.pop_if(|last| *last == delimiter);
        Ok(bytes)
    }

    pub fn read(&mut self, limit: u64) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        if let Some((file, _)) = &mut self.0 {
            file.take(limit.min(MAX_READ)).read_to_end(&mut bytes)?;
        }
        Ok(bytes)
    }

    /// As on the kernel, every write goes to the start of the file.
    pub fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        let Some((file, _)) = &mut self.0 else { return Ok(()) };
        file.rewind()?;
        file.get_mut().write_all(bytes)
    }
}

impl fmt::Debug for FileStream {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FileStream").field("is_open", &self.is_open()).finish()
    }
}

/// What `std::posix::io::open/1` returns. Its requests finish at once.
pub(super) struct Port {
    pub descriptor: i64,
    /// `None` once it is closed.
    pub file: Option<Box<dyn File>>,
}

impl Port {
    /// Reads up to `limit` bytes, but waits no longer than one `read` system call would.
    pub fn read(&mut self, limit: u64) -> Progress {
        let Some(file) = &mut self.file else { return Progress::Failed(BAD_DESCRIPTOR) };
        let (mut file, mut bytes) = (file.take(limit.min(MAX_READ)), Vec::new());
        let mut buffer = [0; BUFFER_BYTES];
        loop {
            match file.read(&mut buffer) {
                Ok(BUFFER_BYTES) => bytes.extend(buffer),
                Ok(count) => return Progress::Done([&bytes, &buffer[..count]].concat()),
                Err(error) => return Progress::Failed(error_number(&error)),
            }
        }
    }

    pub fn close(&mut self) -> Progress {
        self.file.take().map_or(Progress::Failed(BAD_DESCRIPTOR), |_| Progress::Closed)
    }
}

impl fmt::Debug for Port {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Port").field("descriptor", &self.descriptor).finish_non_exhaustive()
    }
}
