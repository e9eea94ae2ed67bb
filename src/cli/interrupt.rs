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
}

impl Handlers {
    fn install() -> io::Result<Self> {
        let handlers = Self { is_idle: Arc::new(true.into()), caught: Arc::default() };
        for &signal in SIGNALS {
            flag::register_usize(signal, handlers.caught.clone(), signal as usize)?;
            flag::register_conditional_default(signal, handlers.is_idle.clone())?;
        }
        Ok(handlers)
    }
}

/// Runs `work`, and only then lets a signal that came meanwhile end the process.
pub(super) fn deferred(work: impl FnOnce() -> io::Result<()>) -> io::Result<()> {
    static HANDLERS: Mutex<Option<Handlers>> = Mutex::new(None);
    let mut installed = HANDLERS.lock().unwrap_or_else(PoisonError::into_inner);
    let handlers = match &mut *installed {
        Some(handlers) => handlers,
        none => none.insert(Handlers::install()?),
    };
    handlers.is_idle.store(false, SeqCst);
    let outcome = work();
    handlers.is_idle.store(true, SeqCst);
    match handlers.caught.load(SeqCst) {
        0 => outcome,
        signal => low_level::emulate_default_handler(signal as c_int),
    }
}
