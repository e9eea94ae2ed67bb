//! The threads that parallel work runs on.

use std::thread;
use std::time::Duration;

use rayon::{ThreadBuilder, ThreadPoolBuilder};

/// A run that ends sooner than this starts no workers.
const DELAY: Duration = Duration::from_micros(500);

/// Makes the calling thread the first worker of a pool, and starts the others in the background.
///
/// rayon's own pool panics if the system refuses a thread. Here the other workers only take work
/// from the first, so any that cannot start are not missed.
pub(super) fn start() {
    let mut workers = Vec::new();
    let keep = |worker: ThreadBuilder| {
        workers.push(worker);
        Ok(())
    };
    // Dropping the pool would end it.
    std::mem::forget(ThreadPoolBuilder::new().use_current_thread().spawn_handler(keep).build());
    let Some(last) = workers.pop() else { return };
    let _ = thread::Builder::new().spawn(move || {
        thread::sleep(DELAY);
        for worker in workers {
            let _ = thread::Builder::new().spawn(move || worker.run());
        }
        last.run();
    });
}
