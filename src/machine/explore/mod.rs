//! Searches the orders in which a program's messages can arrive.
//!
//! The search keeps no states. Each run starts afresh and follows a [`Schedule`]; every choice that
//! it passes by becomes the schedule of a later run. Runs with fewer departures from the first
//! choices come first, so that a failure near the usual order is found early.

mod execution;
mod order;
mod outcome;
mod sandbox;
mod schedule;

use rustc_hash::FxHashSet;

use self::execution::{Decision, Execution, PATIENCE, Stop};
pub use self::outcome::{
    Act, Conclusion, Counterexample, Failure, Happening, Limit, MAX_PROCESSES,
};
use self::sandbox::Sandbox;
pub use self::schedule::Schedule;
use super::host::{Host, MemoryHost};
use super::interpreter::Machine;
use super::outcome::{Abort, Ending, LoadError};
use super::program::Program;

/// The least that is spent on looking for a shorter failing run.
const SHORTENING: Budget = Budget { runs: 2_000, steps: 10_000_000 };

/// How much a search may do, or has done.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget {
    /// Runs started.
    pub runs: u64,
    /// Instructions, and some more for each event, in all the runs together.
    pub steps: u64,
}

impl Default for Budget {
    fn default() -> Self {
        Self { runs: 1_000_000, steps: 400_000_000 }
    }
}

/// How far a search has come.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    /// What it has used.
    pub spent: Budget,
    /// How many different orders have run to a good end.
    pub orders: u64,
    /// How many runs are known to be left.
    pub queued: usize,
}

/// A schedule: that of `parent`, and one more departure.
#[derive(Clone, Copy)]
struct Branch {
    parent: usize,
    departure: (u32, u32),
}

/// Every schedule that has been found, in the order in which to run them. The first has no
/// departure.
struct Tree {
    branches: Vec<Branch>,
    /// The decisions whose postponement is among them, each under the branch that first reached it.
    postponed: FxHashSet<(usize, u32)>,
    capacity: usize,
    is_truncated: bool,
}

impl Tree {
    /// A branch and its ancestors, latest first, without the root.
    fn lineage(&self, branch: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(branch), |&it| Some(self.branches[it].parent))
            .take_while(|&it| it > 0)
    }

    fn schedule(&self, branch: usize) -> Schedule {
        let mut departures: Vec<_> =
            self.lineage(branch).map(|it| self.branches[it].departure).collect();
        departures.reverse();
        Schedule { departures }
    }

    /// Adds what a run passed by. One that `was_cut` short cannot tell which matches come late.
    fn grow(&mut self, branch: usize, decisions: &[Decision], was_cut: bool) {
        let mut later_owners: Vec<_> = self.lineage(branch).collect();
        let mut parent = 0;
        for (at, decision) in (0..).zip(decisions) {
            parent =
                later_owners.pop_if(|it| self.branches[*it].departure.0 < at).unwrap_or(parent);
            let others = if parent == branch { 1..decision.choices } else { 0..0 };
            let postpones =
                (was_cut || decision.has_late_match) && self.postponed.insert((parent, at));
            for choice in others.chain(postpones.then_some(decision.choices)) {
                if self.branches.len() >= self.capacity {
                    self.is_truncated = true;
                    return;
                }
                self.branches.push(Branch { parent, departure: (at, choice) });
            }
        }
    }
}

/// Tries every order of a program's messages and timeouts, until one fails or the budget is spent.
/// `watch` is called after each run. The program has no input and no files.
///
/// # Errors
///
/// If the machine cannot go on in some run.
pub fn explore(
    program: &Program,
    arguments: &[Vec<u8>],
    budget: Budget,
    watch: &mut dyn FnMut(Progress),
) -> Result<(Conclusion, Progress), Abort> {
    explore_on(&mut MemoryHost::default(), program, arguments, budget, watch)
}

/// Like [`explore`], but the program can read the host's input and files. Each is read once, so
/// that every run sees the same. Nothing is written to the host, and no command is run.
///
/// # Errors
///
/// If the machine cannot go on in some run.
pub fn explore_on(
    host: &mut dyn Host,
    program: &Program,
    arguments: &[Vec<u8>],
    mut budget: Budget,
    watch: &mut dyn FnMut(Progress),
) -> Result<(Conclusion, Progress), Abort> {
    let mut sandbox = Sandbox::new(host, false);
    let mut tree = Tree {
        branches: vec![Branch { parent: 0, departure: (0, 0) }],
        postponed: FxHashSet::default(),
        capacity: budget.runs.try_into().unwrap_or(usize::MAX),
        is_truncated: false,
    };
    let mut progress = Progress { spent: Budget { runs: 0, steps: 0 }, orders: 0, queued: 1 };
    let mut shortest: Option<(usize, Schedule)> = None;
    let (mut limit, mut is_input_shared) = (None, false);
    while progress.queued > 0 && progress.spent.runs < budget.runs {
        let left = budget.steps.saturating_sub(progress.spent.steps);
        if left == 0 {
            limit.get_or_insert(Limit::Steps);
            break;
        }
        // A run that never ends must leave something for the others.
        let max_steps = if limit.is_some() {
            left.min((budget.steps / 1000).max(4 * PATIENCE))
        } else {
            left.div_ceil(2)
        };
        let max_length =
            shortest.as_ref().map_or(usize::MAX, |(length, _)| length.saturating_sub(1));
        let branch = progress.spent.runs as usize;
        let schedule = tree.schedule(branch);
        let mut execution = Execution::new(Machine::new(program, sandbox.rewound()), arguments);
        let stop = match execution.run(&schedule, max_steps, max_length) {
            Err(Abort::Refused { function, at }) => Stop::Limited(Limit::Outside { function, at }),
            Err(Abort::Import(LoadError::Network(_))) => Stop::Limited(Limit::Network),
            other => other?,
        };
        let was_cut = matches!(
            stop,
            Stop::Failed(_) | Stop::TooLong | Stop::Limited(Limit::Outside { .. } | Limit::Network)
        );
        tree.grow(branch, &execution.decisions, was_cut);
        is_input_shared |= execution.machine.readers.is_contested();
        let (spent, steps) = (&mut progress.spent, execution.machine.steps);
        let is_long = steps > spent.steps;
        *spent = Budget { runs: spent.runs + 1, steps: spent.steps + steps };
        match stop {
            Stop::Passed => progress.orders += 1,
            Stop::Failed(_) => {
                if shortest.is_none() {
                    budget.runs = budget.runs.min(spent.runs + spent.runs.max(SHORTENING.runs));
                    budget.steps =
                        budget.steps.min(spent.steps + spent.steps.max(SHORTENING.steps));
                }
                if shortest.as_ref().is_none_or(|(length, _)| execution.length < *length) {
                    shortest = Some((execution.length, schedule));
                }
            }
            Stop::OutOfSteps if is_long => limit = Some(Limit::LongRun(steps)),
            Stop::OutOfSteps | Stop::Mismatch => _ = limit.get_or_insert(Limit::Steps),
            Stop::Limited(met) => limit = Some(met),
            Stop::Redundant | Stop::TooLong => {}
        }
        progress.queued = tree.branches.len() - spent.runs as usize;
        watch(progress);
    }

    let limit = limit.or((tree.is_truncated || progress.queued > 0).then_some(Limit::Runs));
    let limit = limit.or(is_input_shared.then_some(Limit::SharedInput));
    let conclusion = match shortest {
        Some((_, schedule)) => retell(&mut sandbox, program, arguments, schedule)?,
        None => limit.map_or(Conclusion::Safe, Conclusion::Inconclusive),
    };
    Ok((conclusion, progress))
}

/// Repeats a failing run, this time keeping what happens.
fn retell(
    sandbox: &mut Sandbox<'_>,
    program: &Program,
    arguments: &[Vec<u8>],
    schedule: Schedule,
) -> Result<Conclusion, Abort> {
    let mut execution = Execution::new(Machine::new(program, sandbox.rewound()), arguments);
    execution.story = Some(Vec::new());
    let Stop::Failed(failure) = execution.run(&schedule, u64::MAX, usize::MAX)? else {
        unreachable!("a schedule gives the same run each time")
    };
    let story = execution.story.unwrap_or_default();
    Ok(Conclusion::Fails(Counterexample { schedule, story, failure }))
}

/// Repeats one run of a search, up to its first failure, and gives its output to the host. As in
/// the search, nothing else outside is changed. Gives `None` if the program has no such run.
///
/// # Errors
///
/// If the machine cannot go on.
pub fn replay(
    program: &Program,
    arguments: &[Vec<u8>],
    schedule: &Schedule,
    host: &mut dyn Host,
    max_steps: Option<u64>,
) -> Result<Option<Ending>, Abort> {
    let mut sandbox = Sandbox::new(host, true);
    let mut execution = Execution::new(Machine::new(program, &mut sandbox), arguments);
    Ok(match execution.run(schedule, max_steps.unwrap_or(u64::MAX), usize::MAX)? {
        Stop::Passed => Some(Ending::Exit(0)),
        Stop::Failed(Failure::Crash(crash)) => {
            execution.machine.host.report(&crash);
            Some(Ending::Exit(1))
        }
        Stop::Failed(Failure::Deadlock(blocked)) => Some(Ending::Deadlock(blocked)),
        Stop::OutOfSteps => {
            execution.report_unfinished();
            Some(Ending::OutOfSteps)
        }
        Stop::Redundant | Stop::Limited(_) | Stop::TooLong | Stop::Mismatch => None,
    })
}
