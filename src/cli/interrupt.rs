//! Holds back an interrupt for the moment that it takes to replace a file.

use std::ffi::c_int;
use std::io;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, Mutex, PoisonError};

use signal_hook::consts::signal;
use signal_hook::{flag, low_level};

const SIGNALS: &[c_int] = &[
    signal::SIGINT,
    signal::SIGTERM,
    #[cfg(unix)]
    signal::SIGHUP,
    // What a write past `ulimit -f` raises.
    #[cfg(unix)]
    signal::SIGXFSZ,
];

struct Handlers {
    /// While it is set, signals do what they always do.
    is_idle: Arc<AtomicBool>,
    caught: Arc<AtomicUsize>,
    writers: usize,
}

impl Handlers {
    fn install() -> io::Result<Self> {
        let handlers = Self { is_idle: Arc::new(true.into()), caught: Arc::default(), writers: 0 };
        let ignored = ignored_signals().unwrap_or(0);
        for &signal in SIGNALS.iter().filter(|&&signal| ignored >> (signal - 1) & 1 == 0) {
            flag::register_usize(signal, handlers.caught.clone(), signal as usize)?;
            flag::register_conditional_default(signal, handlers.is_idle.clone())?;
        }
        Ok(handlers)
    }

    /// The last write to finish lets through any signal that came meanwhile.
    fn finish_write(&mut self) -> io::Result<()> {
        self.writers -= 1;
        self.is_idle.store(self.writers == 0, SeqCst);
        match self.caught.load(SeqCst) {
            signal @ 1.. if self.writers == 0 => {
                low_level::emulate_default_handler(signal as c_int)
            }
            _ => Ok(()),
        }
    }
}

/// One bit for each signal that this process was started to ignore, as `nohup` does for `SIGHUP`.
/// A handler would make such a signal fatal. Only Linux tells this to safe code.
fn ignored_signals() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"))?;
    u64::from_str_radix(mask.trim(), 16).ok()
}

/// Runs `work`, and only then lets a signal that came meanwhile end the process.
pub(super) fn deferred<T>(work: impl FnOnce() -> T) -> io::Result<T> {
    // Not held during the work, which may run beside other writes or even take one on.
    static HANDLERS: Mutex<Option<Handlers>> = Mutex::new(None);
    let lock = || HANDLERS.lock().unwrap_or_else(PoisonError::into_inner);
    {
        let mut installed = lock();
        let handlers = match &mut *installed {
            Some(handlers) => handlers,
            none => none.insert(Handlers::install()?),
        };
        if handlers.caught.load(SeqCst) != 0 {
            return Err(io::ErrorKind::Interrupted.into());
        }
        handlers.writers += 1;
        handlers.is_idle.store(false, SeqCst);
    }
    let outcome = work();
    lock().as_mut().map_or(Ok(()), Handlers::finish_write).map(|()| outcome)
}

#[cfg(test)]
mod tests {
    #[test]
    fn one_write_may_start_within_another() {
        assert!(super::deferred(|| super::deferred(|| ())).is_ok_and(|inner| inner.is_ok()));
    }
}
