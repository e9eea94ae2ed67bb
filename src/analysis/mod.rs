//! The static analyser. Knows no spelling, no bytes and no rendering.
//!
//! Each function is solved once with unknown arguments, callees first, which gives its faults and
//! its summary. A call uses the callee's summary, or follows the call into the callee where the
//! arguments could tell more. A fault is an error only once a second, path-sensitive pass has
//! reached it. `spec/types.md` says what is checked and what is not.
//!
//! | Part | Modules |
//! |---|---|
//! | The order of work | `schedule`, `root`, `summary`, `program` |
//! | One function's fixed point | `flow`, `census`, `solver`, `plan`, `run`, `boundary`, `state`, `slots`, `value` |
//! | What instructions do | `transfer` |
//! | What comes out | `fault`, `witness`, `usage`, `callers`, `report`, `wording`, `describe` |

mod boundary;
mod callers;
mod census;
mod describe;
mod fault;
mod flow;
mod plan;
mod program;
mod report;
mod root;
mod run;
mod schedule;
mod slots;
mod solver;
mod state;
mod summary;
mod transfer;
mod usage;
mod value;
mod witness;
mod wording;

pub use self::describe::{Descriptions, Signature, TypeNote};
use self::program::Program;
use self::schedule::Results;
use crate::diagnostic::Finding;
use crate::ir::{BodyId, Module};

/// What lies outside the module.
#[derive(Clone, Copy, Debug)]
pub struct World {
    /// Where an executable starts.
    pub main: Option<BodyId>,
    /// Whether there can be callers, senders and writers that we cannot see.
    pub is_open: bool,
}

/// Adds the module's faults to `findings`. Its spans refer to `text`.
///
/// The descriptions are empty unless `describe` asks for them.
pub fn analyse(
    module: &Module,
    text: &crate::source::Sources,
    world: World,
    describe: bool,
    findings: &mut Vec<Finding>,
) -> Descriptions {
    if module.bodies().is_empty() {
        return Descriptions::default();
    }
    let program = Program::new(module, world);
    let Results { summaries, mut harvests } = schedule::analyse_all(&program, text, describe);
    report::report(&program, text, harvests.iter_mut().flatten().map(Box::as_mut), findings);
    if !describe {
        return Descriptions::default();
    }
    let mut notes =
        Vec::with_capacity(harvests.iter().flatten().map(|harvest| harvest.notes.len()).sum());
    harvests.into_iter().flatten().for_each(|mut harvest| notes.append(&mut harvest.notes));
    Descriptions::new(&program, &summaries, notes)
}
