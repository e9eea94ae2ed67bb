//! Work on many items at once.

use rayon::prelude::*;

/// Maps the items in parallel, keeping their order. A single item starts no thread.
pub(crate) fn map<T: Send, U: Send>(items: Vec<T>, work: impl Fn(T) -> U + Send + Sync) -> Vec<U> {
    match items.len() {
        ..=1 => items.into_iter().map(work).collect(),
        _ => items.into_par_iter().map(work).collect(),
    }
}

/// Does two things, at the same time if that is worth a thread.
pub(crate) fn join<A: Send, B: Send>(
    is_worthwhile: bool,
    first: impl FnOnce() -> A + Send,
    second: impl FnOnce() -> B + Send,
) -> (A, B) {
    if is_worthwhile { rayon::join(first, second) } else { (first(), second()) }
}

/// Frees something large on another thread, if there is one.
pub(crate) fn drop_elsewhere(value: impl Send + 'static) {
    if rayon::current_num_threads() > 1 {
        rayon::spawn(move || drop(value));
    }
}
