//! Chooses which faults to report, and at which level.

use rustc_hash::FxHashSet;

use super::callers::Callers;
use super::fault::{Fault, Problem};
use super::program::Program;
use super::root::Harvest;
use super::value::Provenance;
use super::wording::Wording;
use crate::diagnostic::{Finding, Rule, Severity};
use crate::ir::{BodyKind, Origin, Set};
use crate::isa::Op;
use crate::symbol::Symbol;
use crate::types::Site;

/// Why a fault is only a warning. The gravest sorts first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Excuse {
    None,
    Caught,
    Unconfirmed,
}

pub(super) fn report<'a>(
    program: &Program<'_>,
    text: &crate::source::Sources,
    harvests: impl Iterator<Item = &'a mut Harvest>,
    findings: &mut Vec<Finding>,
) {
    let mut callers = Callers::new(program);
    let (mut faults, mut escapes) = (Vec::new(), Vec::new());
    let first_own = findings.len();
    for harvest in harvests {
        findings.append(&mut harvest.findings);
        escapes.append(&mut harvest.escapes);
        faults.extend(harvest.unconfirmed.drain(..).map(|fault| (Excuse::Unconfirmed, fault)));
        for (function, fault) in harvest.faults.drain(..) {
            let prospects = fault.tag.map(|tag| callers.prospects(function, tag.into()));
            let is_caught = fault.is_caught
                || prospects
                    .is_some_and(|prospects| prospects.may_be_caught && !prospects.may_escape);
            faults.push((if is_caught { Excuse::Caught } else { Excuse::None }, fault));
        }
    }
    // A block that two functions enter is looked at twice.
    let (own, mut seen) = (findings.split_off(first_own), FxHashSet::default());
    findings.extend(own.into_iter().filter(|finding| seen.insert((finding.span, finding.rule))));

    // Of the ways to one fault, the gravest is reported, and of those the most direct.
    faults.sort_by_cached_key(|(excuse, fault)| (*excuse, fault.calls().count()));
    let (wording, mut seen) = (Wording { program, text }, FxHashSet::default());
    for (excuse, fault) in faults.iter().filter(|(_, fault)| seen.insert(identity(program, fault)))
    {
        let mut finding = wording.finding(fault, *excuse != Excuse::Unconfirmed);
        let note = match excuse {
            Excuse::None => None,
            Excuse::Caught => {
                Some("a handler catches the exception that this raises, so it is only a warning")
            }
            Excuse::Unconfirmed => Some(
                "every path to this that was found contradicts itself, so it is only a warning",
            ),
        };
        if let Some(note) = note {
            (finding.severity, finding.note) = (Severity::Warning, Some(note.into()));
        }
        findings.push(finding);
    }

    // What we cannot see may call or catch anything.
    let has_misspelt_use = findings.iter().any(|finding| finding.rule == Rule::UndefinedFunction);
    if !has_misspelt_use && program.module.bodies().iter().all(|body| body.origin != Origin::Broken)
    {
        uncaught_throws(program, &mut callers, escapes, findings);
        unused_functions(program, findings);
    }
}

/// What makes two faults one mistake.
fn identity(program: &Program<'_>, fault: &Fault) -> (Site, Option<usize>, Rule) {
    let site = Wording::blamed_site(program, fault);
    match fault.problem {
        // One count is too low, however many registers lie past it.
        Problem::OutOfRange { set: Set::Local, .. } => {
            (program.site(program.body_of(site), 0), None, Rule::RegisterOutOfRange)
        }
        Problem::OutOfRange { set: Set::Static | Set::Global, index, .. } => {
            (program.site(program.body_of(site), 0), Some(index as usize), Rule::RegisterOutOfRange)
        }
        Problem::PendingFrame(Provenance::Made(opened)) => {
            (opened, Some(usize::MAX), Rule::InvalidFrame)
        }
        _ => (site, fault.operand, fault.problem.rule()),
    }
}

fn uncaught_throws(
    program: &Program<'_>,
    callers: &mut Callers<'_>,
    mut escapes: Vec<(Site, Symbol)>,
    findings: &mut Vec<Finding>,
) {
    if program.world.is_open || program.has(Op::Watchdog) {
        return;
    }
    escapes.sort_unstable();
    escapes.dedup_by_key(|&mut (site, _)| site);
    for (site, tag) in escapes {
        let body = program.body_of(site);
        if program.module[body].origin == Origin::Source
            && !callers.prospects(body, tag).may_be_caught
        {
            let tag = program.module.symbols[tag].escape_debug();
            let finding = Finding::new(
                Rule::UncaughtThrow,
                program.instruction(site).span,
                format!("nothing catches this `{tag}`, so it ends the process"),
            );
            findings.push(finding.help(format!(
                "unless that is the aim, add `catch \"{tag}\"` around it or around a call that \
                 leads here"
            )));
        }
    }
}

fn unused_functions(program: &Program<'_>, findings: &mut Vec<Finding>) {
    let (module, Some(main)) = (program.module, program.world.main) else { return };
    let is_live = module.live_bodies(&program.uses, main, program.world.is_open);
    for id in module
        .body_ids()
        .filter(|id| !is_live[id.index()] && module[*id].origin != Origin::Compiled)
    {
        let (name, is_block) = (module.name_of(id), module[id].kind == BodyKind::Block);
        // A nested block shares the fate of its owner, which is reported.
        if !(is_block && name.contains("__nested__")) {
            let message = format!(
                "nothing that `{}` runs uses {} `{name}`",
                module.name_of(main),
                if is_block { "block" } else { "function" }
            );
            findings.push(
                Finding::new(Rule::UnusedFunction, module[id].name_span, message)
                    .help("remove it, or let `--strip-unused` leave it out"),
            );
        }
    }
}
