//! A line on the terminal that shows that a long run is still going.

use std::io::{self, IsTerminal, Write};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use crate::report::counted;

/// A run shorter than this shows nothing.
const PATIENCE: Duration = Duration::from_millis(500);
const REFRESH: Duration = Duration::from_millis(100);

/// Runs `work` on this many files.
pub(super) fn shown<T>(files: usize, work: impl FnOnce() -> T) -> T {
    if !io::stderr().is_terminal() {
        return work();
    }
    thread::scope(|scope| {
        // Dropping the sender at the end of the scope is what stops the thread.
        let (_running, finished) = mpsc::channel::<()>();
        // The work goes ahead without the line if there is no thread to be had.
        let _ = thread::Builder::new().spawn_scoped(scope, move || {
            let (start, mut wait, mut width) = (Instant::now(), PATIENCE, 0);
            while finished.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
                let (files, seconds) = (counted(files, "file"), start.elapsed().as_secs());
                let line = format!("Checking {files}: {seconds} s");
                let _ = write!(io::stderr(), "\r{line}");
                (wait, width) = (REFRESH, line.len());
            }
            if width > 0 {
                let _ = write!(io::stderr(), "\r{:width$}\r", "");
            }
        });
        work()
    })
}
