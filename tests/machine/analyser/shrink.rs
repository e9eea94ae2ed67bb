//! Makes a failing program small enough to read.

use std::time::{Duration, Instant};

use super::listing::Listing;

/// After this long, the smallest program so far will do.
const PATIENCE: Duration = Duration::from_secs(40);

/// Removes bodies and runs of steps for as long as the program `still_fails`.
pub fn shrink(listing: Listing, still_fails: impl Fn(&Listing) -> bool) -> Listing {
    let mut shrinker = Shrinker { listing, still_fails, deadline: Instant::now() + PATIENCE };
    loop {
        let before = shrinker.listing.lines().count();
        for length in [64, 16, 6, 3, 1, 2, 4, 5] {
            shrinker.remove_runs(length);
        }
        if shrinker.listing.lines().count() == before {
            return shrinker.listing;
        }
    }
}

struct Shrinker<F> {
    listing: Listing,
    still_fails: F,
    deadline: Instant,
}

impl<F: Fn(&Listing) -> bool> Shrinker<F> {
    /// Keeps a change if the program still fails with it.
    fn attempt(&mut self, change: impl FnOnce(&mut Listing)) -> bool {
        if Instant::now() > self.deadline {
            return false;
        }
        let mut smaller = self.listing.clone();
        change(&mut smaller);
        let is_kept = (self.still_fails)(&smaller);
        if is_kept {
            self.listing = smaller;
        }
        is_kept
    }

    /// Callers come before their callees, which can then go whole: main, and the rest backwards.
    fn remove_runs(&mut self, length: usize) {
        self.remove_runs_from(0, length);
        for body in (0..self.listing.bodies.len()).rev() {
            if !self.attempt(|it| _ = it.bodies.remove(body)) && body > 0 {
                self.remove_runs_from(body, length);
            }
        }
    }

    fn remove_runs_from(&mut self, body: usize, length: usize) {
        let count = |it: &Self| it.listing.bodies.get(body).map_or(0, |body| body.steps.len());
        // The last step ends the body, and stays.
        let mut end = count(self).saturating_sub(1);
        while end > 0 {
            let start = end.saturating_sub(length);
            let is_removed = self.attempt(|it| _ = it.bodies[body].steps.drain(start..end));
            end = if is_removed || start == 0 { start } else { end - length.div_ceil(6) };
        }
    }
}

#[test]
fn keeps_only_what_the_failure_needs() {
    let body = |name: &str| super::listing::Body {
        header: format!(".block: {name}"),
        steps: (0..100).map(|number| format!("{name}{number}")).collect(),
    };
    let needed =
        |it: &Listing| ["b7", "b70"].iter().all(|step| it.lines().any(|line| line == *step));
    let shrunk = shrink(Listing { bodies: vec![body("a"), body("b"), body("c")] }, needed);
    assert_eq!(shrunk.lines().collect::<Vec<_>>(), [".block: b", "b7", "b70", "b99", ".end"]);
}
