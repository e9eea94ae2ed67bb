//! What it takes to become a module: instructions that have opcodes, and one main function.

use super::options::Options;
use crate::diagnostic::{Finding, Rule, Severity, closest};
use crate::imports::{Unit, UnitId};
use crate::ir::{BodyId, MAIN_NAMES, Module};
use crate::isa::Support;

pub(super) fn check_support(module: &Module, options: &Options, findings: &mut Vec<Finding>) {
    for body in module.bodies().iter().filter(|body| body.code.has_removed_op()) {
        for (index, op) in
            body.code.ops().enumerate().filter(|(_, op)| op.row().support == Support::Removed)
        {
            let message = format!(
                "`{op}` belongs to the classes and objects of 2017, which no current kernel has"
            );
            let mut finding =
                Finding::new(Rule::UnsupportedInstruction, body.code.at(index).span, message).help(
                    "use structs and plain functions; until then the file can be checked but \
                         not assembled",
                );
            finding.severity =
                if options.verify_only { Severity::Warning } else { Severity::Error };
            findings.push(finding);
        }
    }
}

/// Reports main functions of different arities. Two of one name are a duplicate like any other.
pub(super) fn check_one_main(
    units: &[Unit],
    root: UnitId,
    mains: &[(UnitId, BodyId)],
) -> Option<Finding> {
    let name = |&(unit, id): &(UnitId, BodyId)| units[unit].module.name_of(id);
    let first = mains.first()?;
    let second = mains.iter().find(|other| name(other) != name(first))?;
    let message =
        format!("`{}` and `{}` cannot both be the main function", name(first), name(second));
    let written = [second, first].into_iter().find(|(unit, _)| *unit == root);
    let span = written.map_or(units[root].origin(), |&(_, id)| units[root].module[id].name_span);
    Some(Finding::new(Rule::DuplicateDefinition, span, message))
}

pub(super) fn missing_main(unit: &Unit) -> Finding {
    let (module, message) = (&unit.module, "this executable has no main function");
    match module.body_ids().find_map(|id| Some((id, closest(module.name_of(id), MAIN_NAMES)?))) {
        Some((id, meant)) => {
            let message = format!("{message}, but has `{}`", module.name_of(id));
            Finding::new(Rule::MissingMain, module[id].name_span, message).suggest(Some(meant))
        }
        None => Finding::new(Rule::MissingMain, unit.origin(), message)
            .help("define `main/0`, `main/1` or `main/2`, or make a library with `asm --lib`"),
    }
}
