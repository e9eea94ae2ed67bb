//! The real standard streams and clock, for a running program.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufWriter, IsTerminal, StdoutLock, Write};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use crate::machine::{Crash, Host, Reporter, Stream};

pub(super) struct Terminal<'a> {
    reporter: Reporter<'a>,
    stdout: BufWriter<StdoutLock<'static>>,
    is_interactive: bool,
    /// A failure to flush, kept until it can be returned.
    failure: Option<io::Error>,
    /// Standard input is read on a thread, so that waiting for it can time out.
    chunks: Option<Receiver<io::Result<Vec<u8>>>>,
    unread: VecDeque<u8>,
}

impl<'a> Terminal<'a> {
    pub fn new(reporter: Reporter<'a>) -> Self {
        Self {
            reporter,
            stdout: BufWriter::with_capacity(64 << 10, io::stdout().lock()),
            is_interactive: io::stdout().is_terminal(),
            failure: None,
            chunks: None,
            unread: VecDeque::new(),
        }
    }

    /// Shows what has been printed so far, before anything else is waited for or written.
    fn catch_up(&mut self) {
        if let Err(error) = self.stdout.flush() {
            self.failure = Some(error);
        }
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.catch_up();
        self.failure.map_or(Ok(()), Err)
    }
}

fn read_in_background() -> Receiver<io::Result<Vec<u8>>> {
    let (sender, receiver) = mpsc::sync_channel(0);
    thread::spawn(move || {
        let mut stdin = io::stdin().lock();
        loop {
            let chunk = stdin.fill_buf().map(<[u8]>::to_vec);
            stdin.consume(chunk.as_ref().map_or(0, Vec::len));
            if sender.send(chunk).is_err() {
                break;
            }
        }
    });
    receiver
}

impl Host for Terminal<'_> {
    fn write(&mut self, stream: Stream, bytes: &[u8]) -> io::Result<()> {
        if stream == Stream::Output {
            self.stdout.write_all(bytes)?;
        }
        if stream == Stream::Error || self.is_interactive {
            self.catch_up();
        }
        if stream == Stream::Error {
            io::stderr().write_all(bytes)?;
        }
        self.failure.take().map_or(Ok(()), Err)
    }

    fn read(&mut self, limit: usize, patience: Option<Duration>) -> io::Result<Option<Vec<u8>>> {
        if self.unread.is_empty() && limit > 0 {
            self.catch_up();
            let chunks = self.chunks.get_or_insert_with(read_in_background);
            match chunks.recv_timeout(patience.unwrap_or(Duration::MAX)) {
                Ok(chunk) => self.unread = chunk?.into(),
                Err(RecvTimeoutError::Timeout) => return Ok(None),
                Err(RecvTimeoutError::Disconnected) => {}
            }
        }
        Ok(Some(self.unread.drain(..limit.min(self.unread.len())).collect()))
    }

    fn sleep(&mut self, duration: Duration) {
        self.catch_up();
        thread::sleep(duration);
    }

    fn report(&mut self, crash: &Crash) {
        self.catch_up();
        // There is nowhere left to say that standard error is broken.
        let _ = self.reporter.crash(&mut BufWriter::new(io::stderr().lock()), crash);
    }
}
