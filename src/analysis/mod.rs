//! The static analyser. Knows no spelling, no bytes and no rendering.
//!
//! It is an abstract interpreter. `docs/analyser.md` explains it with a worked example, and
//! `spec/types.md` says what it promises. Each module uses only those above it:
//!
//! | Module | Its one job |
//! |---|---|
//! | `program`, `cfg` | What can be read off the text: sites, footprints, graphs, liveness |
//! | `engine` | The worklist, partitions and widening. Knows no opcode |
//! | `domain` | The abstract state |
//! | `fault`, `events`, `signatures` | What instructions report, and what calls can go by |
//! | `transfer` | What one instruction does. Cannot see the worklist, a budget or the pass |
//! | `calls` | Call contexts and their summaries |
//! | `diagnose` | Verdict, blame, witness and wording |
//! | `roots`, `passes` | Where analysis starts, in which order, and how precisely |
//! | `lints`, `declarations`, `describe` | Findings that need no states; declared types; inferred types |

mod calls;
mod cfg;
mod declarations;
mod describe;
mod diagnose;
mod domain;
mod engine;
mod events;
mod fault;
mod lints;
#[cfg(test)]
mod monotonicity;
mod passes;
mod program;
mod roots;
mod signatures;
mod spelling;
mod transfer;

use bumpalo::Bump;

use self::cfg::Graphs;
pub use self::describe::{Descriptions, Signature, TypeDefinition, TypeNote};
use self::events::Detail;
use self::passes::Passes;
use self::program::Program;
pub use self::program::World;
use crate::diagnostic::Finding;
use crate::ir::Module;
use crate::parallel;
use crate::source::Sources;
use crate::types::Types;

/// How far to analyse.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Depth {
    /// Not at all.
    None,
    /// To find faults.
    #[default]
    Check,
    /// To find faults, and to describe each function and each register that is written.
    Describe,
    /// Like [`Self::Describe`], but each register that is read is described too.
    Inspect,
    /// To find faults, and to list the abstract states that reach each instruction.
    States,
}

/// Adds a module's faults to `findings`, and describes it as far as `depth` asks.
///
/// Most of that takes one thread, so another can do the caller's `other_work`. It is not called
/// for a small module.
pub fn analyse(
    module: &Module,
    sources: &Sources,
    world: World,
    depth: Depth,
    findings: &mut Vec<Finding>,
    other_work: impl FnOnce() + Send,
) -> Descriptions {
    if depth == Depth::None || module.bodies().is_empty() && module.annotations.is_empty() {
        return Descriptions::default();
    }
    let program = Graphs::new(Program::new(module, world));
    let follow = || {
        let (arena, mut findings) = (Bump::new(), Vec::new());
        let types = Types::new(&arena);
        let signatures = declarations::read(&program, sources, &types, &mut findings);
        let passes = Passes { program: &program, sources, types: &types, signatures: &signatures };
        let describes = matches!(depth, Depth::Describe | Depth::Inspect);
        let (judged, observed) =
            passes.check(if describes { Detail::Results } else { Detail::None });
        findings.extend(diagnose::findings(&program, judged));
        let descriptions = match depth {
            Depth::Describe => describe::describe(passes, &observed, Detail::Changes),
            Depth::Inspect => describe::describe(passes, &observed, Detail::Operands),
            Depth::States => describe::dump_states(passes),
            Depth::None | Depth::Check => Descriptions::default(),
        };
        (findings, descriptions)
    };
    // The lints build the graphs, so the other thread finds most of them ready.
    let lint = || {
        let findings = lints::check(&program, sources);
        program.is_large().then(other_work);
        findings
    };
    let ((mut found, descriptions), mut linted) = parallel::join(program.is_large(), follow, lint);
    // What a mistake leaves unread is no news.
    let faulty: Vec<_> = found.iter().filter(|it| it.is_error()).map(|it| it.span).collect();
    lints::drop_consequences(module, &faulty, &mut linted);
    findings.append(&mut found);
    findings.append(&mut linted);
    descriptions
}
