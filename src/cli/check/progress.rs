//! A line on the terminal that shows how far a long run has come.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

/// A run shorter than this shows nothing.
const PATIENCE: Duration = Duration::from_millis(500);
const REFRESH: Duration = Duration::from_millis(100);

/// Runs `work`, which counts the files that it has finished out of `total`.
pub(super) fn shown<T>(total: usize, work: impl FnOnce(&AtomicUsize) -> T) -> T {
    let done = &AtomicUsize::new(0);
    if !io::stderr().is_terminal() {
        return work(done);
    }
    thread::scope(|scope| {
        // Dropping the sender at the end of the scope is what stops the thread.
        let (_running, finished) = mpsc::channel::<()>();
        scope.spawn(move || {
            let (start, mut wait, mut width) = (Instant::now(), PATIENCE, 0);
            while finished.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
                let (done, seconds) = (done.load(Relaxed), start.elapsed().as_secs());
                let line = format!("Checking: {done} of {total} files done, {seconds} s");
                let _ = write!(io::stderr(), "\r{line}");
                (wait, width) = (REFRESH, line.len());
            }
            if width > 0 {
                let _ = write!(io::stderr(), "\r{:width$}\r", "");
            }
        });
        work(done)
    })
}
