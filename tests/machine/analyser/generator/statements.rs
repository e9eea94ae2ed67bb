//! The choice of what to write next.

use super::Generator;
use crate::analyser::features::Feature::{self, *};

const MAX_NESTING: u32 = 3;

/// A statement's weight, the feature that it needs, and its writer. One that finds no suitable
/// register writes nothing and gives `None`.
type Choice = (u32, Option<Feature>, fn(&mut Generator<'_>) -> Option<()>);

const SIMPLE: &[Choice] = &[
    (3, None, |it| it.define()),
    (6, None, |it| it.compute()),
    (4, None, |it| it.shuffle()),
    (1, None, |it| it.leave_early()),
    (4, Some(Pointers), |it| it.point()),
    (6, Some(Containers), |it| it.container()),
    (3, Some(Closures), |it| it.call_back()),
    (3, Some(Tables), |it| it.call_through_table()),
    (2, Some(Statics), |it| it.use_lazily("static")),
    (1, Some(Globals), |it| it.use_lazily("global")),
    (3, Some(Globals), |it| it.use_global()),
    (2, Some(Lists), |it| it.prepend()),
    (1, Some(Messages), |it| it.send_to_self()),
];

/// Those that hold other statements.
const COMPOUND: &[Choice] = &[
    (3, None, |it| it.branch()),
    (3, Some(CommandLine), |it| it.branch()),
    (3, Some(Flags), |it| it.fill_if_flagged()),
    (4, Some(Loops), |it| it.repeat()),
    (4, Some(Calls), |it| it.call()),
    (2, Some(TailCalls), |it| it.call()),
    (3, Some(Recursion), |it| it.call_recursive()),
    (3, Some(Defer), |it| it.defer()),
    (3, Some(Exceptions), |it| it.guard()),
    (2, Some(BranchedHandlers), |it| it.guard()),
    (2, Some(Effects), |it| it.guard()),
    (2, Some(SharedCaptures), |it| it.share_with_closure()),
    (4, Some(Variants), |it| it.match_variant()),
    (3, Some(Lists), |it| it.walk_list()),
    (3, Some(Processes), |it| it.fork_and_join()),
    (3, Some(Messages), |it| it.use_server()),
    (2, Some(Watchdogs), |it| it.spawn_watched()),
];

impl Generator<'_> {
    pub(super) fn statements(&mut self) {
        for _ in 0..self.random.u32(1..5) {
            (0..8).find_map(|_| self.statement());
        }
    }

    fn statement(&mut self) -> Option<()> {
        if self.allowance == 0 || self.scope.nesting >= MAX_NESTING || !self.one_in(3) {
            return self.write_one_of(SIMPLE);
        }
        (self.allowance, self.scope.nesting) = (self.allowance - 1, self.scope.nesting + 1);
        let written = self.write_one_of(COMPOUND);
        self.allowance += u32::from(written.is_none());
        self.scope.nesting -= 1;
        written
    }

    fn write_one_of(&mut self, choices: &[Choice]) -> Option<()> {
        let allowed =
            choices.iter().filter(|(_, feature, _)| feature.is_none_or(|it| self.has(it)));
        let writers: Vec<_> =
            allowed.flat_map(|&(weight, _, write)| (0..weight).map(move |_| write)).collect();
        self.pick(&writers)?(self)
    }
}
