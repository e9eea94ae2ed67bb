//! What a program makes, allocates or contains without using it.

use super::Function;
use crate::analysis::cfg::{Graphs, NodeId, for_each_register};
use crate::analysis::passes::is_padding;
use crate::analysis::spelling::{operand_name, with_new_count};
use crate::diagnostic::{Finding, Rule};
use crate::ir::{Access, BodyKind, MIN_CLOSURE_REGISTERS, Origin, Register, Set};
use crate::isa::{Control, Form, Op, Role};

pub(super) fn check(function: Function<'_>, findings: &mut Vec<Finding>) {
    let Function { program, cfg, .. } = function;
    let is_reached = reached(function);
    unreachable_code(function, &is_reached, findings);
    unused_tries(function, findings);
    if !cfg.shows_all_uses(program) {
        return;
    }
    findings.extend(unused_registers(function));
    if !cfg.layout.has_closure() {
        unused_values(function, &is_reached, findings);
        needless_tests(function, findings);
    }
}

fn reached(function: Function<'_>) -> Vec<bool> {
    let cfg = function.cfg;
    let (mut is_reached, mut pending) = (vec![false; cfg.node_ids().len()], vec![0]);
    while let Some(first) = pending.pop() {
        for node in first..cfg.node_ids().end {
            if std::mem::replace(&mut is_reached[node as usize], true) {
                break;
            } else if cfg.node(node).op.row().control != Control::Next {
                pending.extend(cfg.successors(node));
                break;
            }
        }
    }
    is_reached
}

fn unreachable_code(function: Function<'_>, is_reached: &[bool], findings: &mut Vec<Finding>) {
    let cfg = function.cfg;
    for first in
        cfg.node_ids().skip(1).filter(|&it| !is_reached[it as usize] && is_reached[it as usize - 1])
    {
        // An `enter` whose block never leaves is not what makes the code after it useless.
        let is_in_run = |&node: &NodeId| {
            !is_reached[node as usize] && cfg.node(node).body == cfg.node(first - 1).body
        };
        let mut dead = (first..cfg.node_ids().end)
            .take_while(is_in_run)
            .map(|node| function.instruction(node));
        if let Some(instruction) = dead.find(|instruction| !is_padding(instruction.op)) {
            let finding = Finding::new(
                Rule::UnreachableCode,
                instruction.span,
                "no path reaches this instruction",
            );
            let cause = function.instruction(first - 1).span;
            findings.push(
                finding
                    .related(cause, "execution does not go on from here")
                    .help("remove it, or jump to it"),
            );
        }
    }
}

fn unused_tries(function: Function<'_>, findings: &mut Vec<Finding>) {
    let cfg = function.cfg;
    if cfg.scopes.is_empty() && !function.program.module[cfg.function].code.has(Op::Try) {
        return;
    }
    for node in cfg.node_ids().filter(|&node| cfg.node(node).op == Op::Try) {
        function.look_ahead(node, |next| {
            if next.op == Op::Return {
                let finding = Finding::new(
                    Rule::UnusedTry,
                    next.span,
                    "the function can return with a `try` pending",
                );
                let help = "the next `try` would fail: open one only where an `enter` follows";
                findings.push(
                    finding.related(function.instruction(node).span, "opened here").help(help),
                );
            }
            next.op != Op::Enter
        });
    }
}

fn unused_registers(function: Function<'_>) -> Option<Finding> {
    let (allocation, is_named) = (function.instruction(0), &function.cfg.layout.is_named);
    let allocated = usize::from(allocation.allocated()?);
    let mut unused = (1..allocated).filter(|&index| is_named.get(index) != Some(&true)).peekable();
    unused.peek().filter(|_| !allocation.maybe_unused && is_named.len() <= allocated)?;
    let instructions = || function.cfg.node_ids().map(|node| function.instruction(node));
    // Its closures get as many registers as it has, and `vector` needs one after those that it packs.
    let is_lent =
        allocated > MIN_CLOSURE_REGISTERS.into() && instructions().any(|it| it.op == Op::Closure);
    let spare: Vec<_> = instructions()
        .filter_map(|it| it.packed())
        .map(|(first, count)| usize::from(first.index) + usize::from(count))
        .collect();
    let mut unused = unused.filter(|index| !spare.contains(index));
    let first = unused.next().filter(|_| !is_lent)?;
    let message = match unused.count() {
        0 => format!("local register {first} is allocated and never used"),
        more => format!("local register {first} and {more} more are allocated and never used"),
    };
    let finding = Finding::new(Rule::UnusedRegister, allocation.operand_spans[0], message);
    let needed = spare.iter().map(|index| index + 1).fold(is_named.len(), usize::max);
    Some(match needed < allocated {
        true => with_new_count(
            finding.help(format!("`%{needed}` is enough")),
            allocation,
            function.sources,
            needed,
        ),
        false => finding.help("number the registers without gaps"),
    })
}

fn unused_values(function: Function<'_>, is_reached: &[bool], findings: &mut Vec<Finding>) {
    let cfg = function.cfg;
    let mut is_read = None;
    for node in
        cfg.node_ids().filter(|&it| is_reached[it as usize] && cfg.node(it).body == cfg.function)
    {
        let instruction = function.instruction(node);
        let Some(Register { access: Access::Direct, set: Set::Local, index }) = instruction
            .described()
            .next()
            .filter(|it| it.0.role == Role::Write)
            .and_then(|it| it.1.register())
        else {
            continue;
        };
        let is_live =
            cfg.nodes.get(node as usize + 1).is_none_or(|next| next.live & cfg.bit(index) != 0);
        // A `move` makes no value, and may be there to destroy one.
        if is_live || instruction.maybe_unused || instruction.op == Op::Move {
            continue;
        }
        let (is_read, is_shared) =
            is_read.get_or_insert_with(|| reads(function))[usize::from(index)];
        if !is_shared && (cfg.bit(index) != 0 || !is_read && index != 0) {
            let help = match instruction.row().params[0].form {
                Form::RegisterOrVoid => "write `void` as the target to drop it",
                _ => "remove the instruction, or mark its target `[[maybe_unused]]`",
            };
            let message = format!("the value that this `{}` stores is never read", instruction.op);
            findings.push(
                Finding::new(Rule::UnusedValue, instruction.operand_spans[0], message)
                    .label("stored here")
                    .help(help),
            );
        }
    }
}

/// For each local register: whether anything reads it, and whether a closure shares it.
fn reads(function: Function<'_>) -> Vec<(bool, bool)> {
    let mut reads = vec![(false, false); function.cfg.layout.is_named.len()];
    for instruction in function.cfg.node_ids().map(|node| function.instruction(node)) {
        for_each_register(&instruction, |register, role| {
            if register.set == Set::Local && role != Role::Write {
                let (is_read, is_shared) = &mut reads[usize::from(register.index)];
                (*is_read, *is_shared) =
                    (true, *is_shared || instruction.op == Op::Capture && role == Role::Read);
            }
        });
    }
    reads
}

/// An `isnull` with one answer, and a `swap` that only moves.
fn needless_tests(function: Function<'_>, findings: &mut Vec<Finding>) {
    let Function { program, sources, cfg } = function;
    let code = &program.module[cfg.function].code;
    if !code.has(Op::Isnull) && !code.has(Op::Swap) {
        return;
    }
    for node in cfg.node_ids().filter(|&it| cfg.node(it).body == cfg.function) {
        let instruction = function.instruction(node);
        let is_filled = |position: usize| match instruction.operands[position].register()? {
            Register { access: Access::Direct, set: Set::Local, index } => {
                cfg.is_filled(program, node, index)
            }
            _ => None,
        };
        let finding = |rule, position, what: &str| {
            let name = operand_name(sources, instruction, position);
            Finding::new(rule, instruction.operand_spans[position], format!("{name} is {what}"))
        };
        findings.extend(match instruction.op {
            Op::Isnull => is_filled(1).map(|is_filled| {
                finding(
                    Rule::UselessCheck,
                    1,
                    if is_filled { "never empty here" } else { "always empty here" },
                )
                .help("remove the `isnull`")
            }),
            Op::Swap => (0..2).find(|&it| is_filled(it) == Some(false)).map(|position| {
                finding(Rule::EmptySwap, position, "empty, so this `swap` only moves a value")
                    .help("use `move`")
            }),
            _ => None,
        });
    }
}

pub(super) fn functions(program: &Graphs<'_>, findings: &mut Vec<Finding>) {
    let (module, Some(main)) = (program.module, program.world.main) else { return };
    // A line with a mistake may name anything.
    if module.bodies().iter().any(|body| body.origin == Origin::Broken) {
        return;
    }
    let is_live = module.live_bodies(&program.uses, main, program.world.is_open);
    for id in module.body_ids().filter(|&id| !is_live[id.index()] && program.is_source(id)) {
        let (name, is_block) = (module.name_of(id), module[id].kind == BodyKind::Block);
        // A nested block shares the fate of its owner, which is reported.
        if !(is_block && name.contains("__nested__")) {
            let kind = if is_block { "block" } else { "function" };
            let message =
                format!("nothing that `{}` runs uses {kind} `{name}`", module.name_of(main));
            let finding = Finding::new(Rule::UnusedFunction, module[id].name_span, message);
            findings.push(finding.help("remove it, or let `--strip-unused` leave it out"));
        }
    }
}
