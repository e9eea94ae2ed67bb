//! The surroundings of an explored run: the same in every run, and never changed by one.

use std::io::{self, Cursor, Read, Seek, SeekFrom, Write};
use std::rc::Rc;
use std::time::Duration;

use rustc_hash::FxHashMap;

use crate::machine::MAX_MEMORY;
use crate::machine::host::{File, FileKind, Host, Refusal, Stream, System};
use crate::machine::outcome::{Crash, Traced, Unfinished};

/// Stands between a program and a real host. It reads each file, each directory and the input only
/// once, and refuses whatever would change anything.
pub(super) struct Sandbox<'a> {
    host: &'a mut dyn Host,
    /// Whether the host is given the program's output and reports.
    is_audible: bool,
    /// As much of standard input as any run has read.
    input: Vec<u8>,
    is_input_complete: bool,
    input_position: usize,
    files: FxHashMap<Opening, Remembered<Rc<[u8]>>>,
    /// The size of all those files.
    file_bytes: usize,
    kinds: FxHashMap<Vec<u8>, Option<FileKind>>,
    listings: FxHashMap<Vec<u8>, Remembered<Vec<Vec<u8>>>>,
}

/// A path, and whether it was opened for writing too.
type Opening = (Vec<u8>, bool);

/// An `io::Result` that can be given many times. `Err(None)` is a refusal.
type Remembered<T> = Result<T, Option<(io::ErrorKind, Option<i32>)>>;

fn remember<T>(result: io::Result<T>) -> Remembered<T> {
    result.map_err(|error| (!Refusal::is(&error)).then(|| (error.kind(), error.raw_os_error())))
}

fn recall<T: Clone>(remembered: &Remembered<T>) -> io::Result<T> {
    remembered.clone().map_err(|error| match error {
        None => Refusal.into(),
        Some((kind, number)) => number.map_or(kind.into(), io::Error::from_raw_os_error),
    })
}

impl<'a> Sandbox<'a> {
    pub fn new(host: &'a mut dyn Host, is_audible: bool) -> Self {
        Self {
            host,
            is_audible,
            input: Vec::new(),
            is_input_complete: false,
            input_position: 0,
            files: FxHashMap::default(),
            file_bytes: 0,
            kinds: FxHashMap::default(),
            listings: FxHashMap::default(),
        }
    }

    /// The host for another run, which reads the input from its start.
    pub fn rewound(&mut self) -> &mut dyn Host {
        self.input_position = 0;
        self
    }

    fn load(&mut self, path: &[u8], is_writable: bool) -> io::Result<Rc<[u8]>> {
        // Reading a pipe or a device can change it, and need not give the same twice.
        if self.kind(path) == Some(FileKind::Special) {
            return Err(Refusal.into());
        }
        let file = self.host.system().ok_or(Refusal)?.open(path, is_writable)?;
        let mut bytes = Vec::new();
        let room = MAX_MEMORY.saturating_sub(self.file_bytes);
        // A file that opens but cannot be read has no contents to remember.
        match file.take(room as u64 + 1).read_to_end(&mut bytes) {
            Ok(size) if size <= room => self.file_bytes += size,
            _ => return Err(Refusal.into()),
        }
        Ok(bytes.into())
    }
}

impl Host for Sandbox<'_> {
    fn write(&mut self, stream: Stream, bytes: &[u8]) -> io::Result<()> {
        if self.is_audible { self.host.write(stream, bytes) } else { Ok(()) }
    }

    fn read(&mut self, limit: usize, _: Option<Duration>) -> io::Result<Option<Vec<u8>>> {
        let (start, end) = (self.input_position, self.input_position.saturating_add(limit));
        while self.input.len() < end.min(MAX_MEMORY) && !self.is_input_complete {
            let chunk = self.host.read(limit, None).ok().flatten().unwrap_or_default();
            self.is_input_complete = chunk.is_empty();
            self.input.extend(chunk);
        }
        self.input_position = end.min(self.input.len());
        Ok(Some(self.input[start..self.input_position].into()))
    }

    fn sleep(&mut self, _: Duration) {}

    fn report(&mut self, crash: &Crash) {
        if self.is_audible {
            self.host.report(crash);
        }
    }

    fn report_unfinished(&mut self, processes: &[Unfinished]) {
        if self.is_audible {
            self.host.report_unfinished(processes);
        }
    }

    fn system(&mut self) -> Option<&mut dyn System> {
        Some(self)
    }

    fn is_tracing(&self) -> bool {
        self.is_audible && self.host.is_tracing()
    }

    fn trace(&mut self, traced: &Traced) -> io::Result<()> {
        self.host.trace(traced)
    }
}

impl System for Sandbox<'_> {
    fn open(&mut self, path: &[u8], is_writable: bool) -> io::Result<Box<dyn File>> {
        let key = (path.to_vec(), is_writable);
        if !self.files.contains_key(&key) {
            let contents = remember(self.load(path, is_writable));
            self.files.insert(key.clone(), contents);
        }
        Ok(Box::new(ReadOnly(Cursor::new(recall(&self.files[&key])?))))
    }

    fn kind(&mut self, path: &[u8]) -> Option<FileKind> {
        *self.kinds.entry(path.into()).or_insert_with(|| self.host.system()?.kind(path))
    }

    fn list(&mut self, directory: &[u8]) -> io::Result<Vec<Vec<u8>>> {
        recall(self.listings.entry(directory.into()).or_insert_with(|| {
            remember(self.host.system().map_or(Err(Refusal.into()), |it| it.list(directory)))
        }))
    }

    fn run_shell(&mut self, _: &[u8]) -> io::Result<i32> {
        Err(Refusal.into())
    }

    fn capture_output(&mut self, _: &[u8], _: &[Vec<u8>]) -> io::Result<Vec<u8>> {
        Err(Refusal.into())
    }
}

/// The remembered contents of a file.
struct ReadOnly(Cursor<Rc<[u8]>>);

impl Read for ReadOnly {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer)
    }
}

impl Seek for ReadOnly {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.0.seek(position)
    }
}

impl Write for ReadOnly {
    fn write(&mut self, _: &[u8]) -> io::Result<usize> {
        Err(Refusal.into())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
