//! Correct code on which the kernel of Viua v0.13.0 goes wrong. `spec/machine.md` lists each case.

use super::Function;
use crate::analysis::cfg::{NodeId, for_each_register};
use crate::diagnostic::{Finding, Rule};
use crate::ir::{Access, Instruction, Operand, Register, Set};
use crate::isa::{Control, Op, Role, Yields};
use crate::source::Span;

/// The native functions that crash the kernel whenever they are called.
const BROKEN_NATIVES: [&str; 2] =
    ["std::random::device::random/0", "std::random::device::urandom/0"];

fn bug(span: Span, message: &str, help: &str) -> Finding {
    Finding::new(Rule::KernelBug, span, message).help(help)
}

pub(super) fn check(function: Function<'_>, findings: &mut Vec<Finding>) {
    let Function { program, cfg, .. } = function;
    let has = |op| program.module[cfg.function].code.has(op) || !cfg.scopes.is_empty();
    let (sends, symbols) = (has(Op::Send), &program.module.symbols);
    for node in cfg.node_ids() {
        let instruction = function.instruction(node);
        match (instruction.op, instruction.operands) {
            (op, &[_, Operand::Register(source), ..])
                if matches!(op.row().yields, Yields::PointerTo(_))
                    && source.access != Access::Pointer =>
            {
                if matches!(source.set, Set::Static | Set::Global) {
                    let message = format!(
                        "the kernel can abort at exit after a pointer into a {} register",
                        source.set.name()
                    );
                    findings.push(bug(
                        instruction.operand_spans[1],
                        &message,
                        "copy the value to a local register, and point at that",
                    ));
                } else if sends {
                    sent_after_pointing(function, node, source, findings);
                }
            }
            (Op::Defer, &[Operand::Name(name)]) => {
                findings.extend(program.function(name).and_then(|deferred| {
                    early_jump(Function { cfg: program.cfg(deferred), ..function })
                        .map(|it| it.related(instruction.span, "deferred here"))
                }))
            }
            (Op::IoRead | Op::IoWrite, _) => unawaited_request(function, node, findings),
            (Op::Call, &[_, Operand::Name(name)])
                if program.is_native(name) && BROKEN_NATIVES.contains(&&symbols[name]) =>
            {
                let help = "use `std::random::random/0` or `std::random::randint/2`";
                findings.push(bug(
                    instruction.operand_spans[1],
                    "this function crashes the kernel",
                    help,
                ));
            }
            _ => {}
        }
    }
}

/// The roles in which an instruction names a register itself.
fn roles(instruction: Instruction<'_>, register: Register) -> Vec<Role> {
    let mut roles = Vec::new();
    for_each_register(&instruction, |it, role| roles.extend((it == register).then_some(role)));
    roles
}

fn is_replaced(instruction: Instruction<'_>, register: Register) -> bool {
    roles(instruction, register)
        .iter()
        .any(|role| matches!(role, Role::Write | Role::Consume | Role::Store))
}

fn sent_after_pointing(
    function: Function<'_>,
    node: NodeId,
    register: Register,
    findings: &mut Vec<Finding>,
) {
    let pointing = function.instruction(node);
    let mut holders = vec![register];
    function.look_ahead(node, |next| {
        let source =
            next.operands.get(1).and_then(|it| it.register()).filter(|it| holders.contains(it));
        match (next.op, source) {
            (Op::Send, Some(_)) => {
                let message = "the kernel can abort after a value that was pointed into is sent";
                let finding = bug(next.operand_spans[1], message, "send a copy of it");
                findings.push(finding.related(pointing.span, "pointed into here"));
            }
            (Op::Move, Some(_)) => holders.extend(next.operands[0].register()),
            _ => return !holders.iter().all(|&holder| is_replaced(next, holder)),
        }
        next.op == Op::Move
    });
}

fn early_jump(function: Function<'_>) -> Option<Finding> {
    let mut instructions = function.cfg.node_ids().map(|node| function.instruction(node));
    let first = instructions.find(|it| it.op == Op::Call || it.row().control != Control::Next)?;
    let message = match first.op {
        Op::Jump | Op::If => {
            "the kernel crashes on a jump in a deferred function that has made no call yet"
        }
        Op::Tailcall => "the kernel never makes a tail call from a deferred function",
        _ => return None,
    };
    Some(bug(
        first.span,
        message,
        "move the body into a second function, and have the deferred one `call` that",
    ))
}

/// Every request on a file descriptor has the same identity in the kernel, and destroying one
/// cancels it.
fn unawaited_request(function: Function<'_>, node: NodeId, findings: &mut Vec<Finding>) {
    let request = function.instruction(node);
    let (Some(target), Some(port)) =
        (request.operands[0].register(), request.operands[1].register())
    else {
        return;
    };
    let (descriptor, help) = (
        literal_before(function, node, port),
        "`io_wait` for each request before the next, and before the function ends",
    );
    let mut same_ports = vec![port];
    function.look_ahead(node, |next| {
        let (roles, span) = (roles(next, target), next.span);
        let is_same_port = matches!(next.op, Op::IoRead | Op::IoWrite)
            && next.operands[1].register().is_some_and(|it| same_ports.contains(&it));
        let finding = match next.op {
            _ if roles.iter().any(|&role| role != Role::Write) && next.op != Op::Delete => {
                return false;
            }
            _ if !roles.is_empty() => {
                bug(span, "the kernel can lose a request that is destroyed while in flight", help)
            }
            _ if is_same_port => {
                bug(span, "the kernel confuses two requests in flight on one port", help)
            }
            Op::Return | Op::Tailcall
                if target.set == Set::Local && (target.index, next.op) != (0, Op::Return) =>
            {
                findings.push(bug(
                    request.span,
                    "the kernel can lose a request that is never waited for",
                    help,
                ));
                return false;
            }
            _ => {
                same_ports.retain(|&port| !is_replaced(next, port));
                same_ports
                    .extend(literal(next).filter(|it| Some(it.1) == descriptor).map(|it| it.0));
                return true;
            }
        };
        findings.push(finding.related(request.span, "this request has not been waited for"));
        false
    });
}

/// The register in which an instruction stores an integer literal, and the integer.
fn literal(instruction: Instruction<'_>) -> Option<(Register, i32)> {
    match (instruction.op, instruction.operands) {
        (Op::Izero, &[Operand::Register(target)]) => Some((target, 0)),
        (Op::Integer, &[Operand::Register(target), Operand::Integer(value)]) => {
            Some((target, value))
        }
        _ => None,
    }
}

fn literal_before(function: Function<'_>, node: NodeId, register: Register) -> Option<i32> {
    let mut earlier =
        (0..node).rev().take(crate::limits::LOOKAHEAD).map(|it| function.instruction(it));
    literal(earlier.find(|&it| is_replaced(it, register))?).map(|it| it.1)
}
