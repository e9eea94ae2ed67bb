//! The standard input of a running program.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

const CHUNK_BYTES: usize = 64 << 10;

pub(super) struct Stdin {
    source: Source,
    unread: VecDeque<u8>,
}

enum Source {
    /// Standard input, which nothing has read yet.
    Standard,
    /// Standard input, read on a thread so that waiting for it can time out.
    Background(Receiver<io::Result<Vec<u8>>>),
    Direct(Box<dyn Read>),
}

fn read_chunk(reader: &mut dyn Read) -> io::Result<Vec<u8>> {
    let mut chunk = vec![0; CHUNK_BYTES];
    let size = reader.read(&mut chunk)?;
    chunk.truncate(size);
    Ok(chunk)
}

impl Source {
    fn start_reading() -> Self {
        let (sender, receiver) = mpsc::sync_channel(0);
        let read = move || while sender.send(read_chunk(&mut io::stdin())).is_ok() {};
        match thread::Builder::new().spawn(read) {
            Ok(_) => Self::Background(receiver),
            Err(_) => Self::Direct(Box::new(io::stdin())),
        }
    }

    fn next_chunk(&mut self, patience: Option<Duration>) -> io::Result<Option<Vec<u8>>> {
        match self {
            Self::Standard => {
                *self = Self::start_reading();
                self.next_chunk(patience)
            }
            Self::Direct(reader) => read_chunk(reader).map(Some),
            Self::Background(chunks) => {
                match chunks.recv_timeout(patience.unwrap_or(Duration::MAX)) {
                    Ok(chunk) => chunk.map(Some),
                    Err(RecvTimeoutError::Timeout) => Ok(None),
                    Err(RecvTimeoutError::Disconnected) => Ok(Some(Vec::new())),
                }
            }
        }
    }
}

impl Stdin {
    fn new(source: Source) -> Self {
        Self { source, unread: VecDeque::new() }
    }

    pub fn standard() -> Self {
        Self::new(Source::Standard)
    }

    pub fn empty() -> Self {
        Self::new(Source::Direct(Box::new(io::empty())))
    }

    /// Reads the first chunk at once, so that the user hears of a file that cannot be read.
    pub fn file(path: &Path) -> io::Result<Self> {
        let mut file = File::open(path)?;
        let unread = read_chunk(&mut file)?.into();
        Ok(Self { source: Source::Direct(Box::new(file)), unread })
    }

    /// Whether a read may have to wait.
    pub fn is_drained(&self) -> bool {
        self.unread.is_empty()
    }

    /// As [`Host::read`](crate::machine::Host::read).
    pub fn read(
        &mut self,
        limit: usize,
        patience: Option<Duration>,
    ) -> io::Result<Option<Vec<u8>>> {
        if self.is_drained() && limit > 0 {
            let Some(chunk) = self.source.next_chunk(patience)? else { return Ok(None) };
            self.unread = chunk.into();
        }
        Ok(Some(self.unread.drain(..limit.min(self.unread.len())).collect()))
    }
}
