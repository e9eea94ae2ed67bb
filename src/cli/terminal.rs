//! The real surroundings of a running program.

use std::io::{self, BufWriter, Write};
use std::thread;
use std::time::Duration;

use super::stdin::Stdin;
use super::streams::Streams;
use super::system::OperatingSystem;
use crate::machine::{Crash, Host, Stream, System, Traced, Unfinished};
use crate::report::run::Reporter;

pub(super) struct Terminal<'a> {
    reporter: Reporter<'a>,
    input: Stdin,
    streams: Streams,
    system: OperatingSystem,
    is_tracing: bool,
}

impl<'a> Terminal<'a> {
    pub fn new(reporter: Reporter<'a>, input: Stdin, is_tracing: bool) -> Self {
        Self { reporter, input, streams: Streams::new(), system: OperatingSystem, is_tracing }
    }

    pub fn finish(self) -> io::Result<()> {
        self.streams.finish()
    }

    fn complain(&mut self, write: impl FnOnce(Reporter<'_>, &mut dyn Write) -> io::Result<()>) {
        self.streams.flush();
        // There is nowhere left to say that standard error is broken.
        let _ = write(self.reporter, &mut BufWriter::new(io::stderr().lock()));
    }
}

impl Host for Terminal<'_> {
    fn write(&mut self, stream: Stream, bytes: &[u8]) -> io::Result<()> {
        self.streams.write(stream, bytes)
    }

    fn read(&mut self, limit: usize, patience: Option<Duration>) -> io::Result<Option<Vec<u8>>> {
        if self.input.is_drained() {
            self.streams.flush();
        }
        self.input.read(limit, patience)
    }

    fn sleep(&mut self, duration: Duration) {
        self.streams.flush();
        thread::sleep(duration);
    }

    fn report(&mut self, crash: &Crash) {
        self.complain(|reporter, out| reporter.crash(out, crash));
    }

    fn report_unfinished(&mut self, processes: &[Unfinished]) {
        self.complain(|reporter, out| {
            writeln!(out, "error: the program was still running at `--max-steps`")?;
            reporter.unfinished(out, processes)
        });
    }

    fn system(&mut self) -> Option<&mut dyn System> {
        self.streams.flush();
        Some(&mut self.system)
    }

    fn random_seed(&mut self) -> u64 {
        fastrand::u64(..)
    }

    fn is_tracing(&self) -> bool {
        self.is_tracing
    }

    fn trace(&mut self, traced: &Traced) -> io::Result<()> {
        let mut line = Vec::new();
        self.reporter.traced(&mut line, traced)?;
        self.streams.write(Stream::Error, &line)
    }
}
