//! The lines that are valid in both dialects but mean different things.

use rustc_hash::{FxHashMap, FxHashSet};

use super::dialect::{Dialect, Evidence, no_counterpart};
use crate::diagnostic::{Finding, Rule};
use crate::ir::escape::{self, Escapes};
use crate::ir::{
    Access, Body, BodyId, BodyKind, Code, Instruction, Module, Operand, Origin, Register, Set,
};
use crate::isa::{Form, Op, Tag};
use crate::symbol::Symbol;

/// What else was different in 2017 about some instructions, in Markdown.
pub const CHANGED_MEANINGS: &[(&[Op], &str)] = &[
    (&[Op::Draw], "It gave a thrown value itself, rather than an exception that wraps it."),
    (&[Op::String, Op::Text], "A literal had no `\\xhh` or `\\ooo` escapes."),
    (&[Op::Catch], "The tag `Out_of_bounds` was `OutOfRangeException`."),
    (&[Op::Watchdog], "It took no frame, and the message was an object."),
    (&[Op::Import], "The module's name was quoted."),
    (&[Op::Frame], "A second count, which is now ignored, gave the callee its registers."),
    (&[Op::Tailcall], "Pointers to the caller's registers stayed live; now they expire."),
    (&[Op::AllocateRegisters], "It did not exist; the assembler adds one where it is missing."),
];

/// How an instruction's 2017 meaning differs from today's.
#[derive(Clone, Copy)]
enum Difference {
    DrawsPlainValue,
    NumericEscape(Symbol),
    RenamedTag,
    FramelessWatchdog,
    IndexFromLocals(usize),
}

impl Difference {
    /// The meaning in 2017, and today's.
    fn meanings(self) -> (&'static str, &'static str) {
        match self {
            Self::DrawsPlainValue => {
                ("`draw` gives the thrown value itself", "an exception that wraps it")
            }
            Self::NumericEscape(_) => ("this literal has no numeric escapes", "it has"),
            Self::RenamedTag => {
                ("this tag catches an index out of bounds", "that is `Out_of_bounds`")
            }
            Self::FramelessWatchdog => ("`watchdog` takes no frame", "it needs one"),
            Self::IndexFromLocals(_) => {
                ("`@` takes its index from a local register", "from the operand's own set")
            }
        }
    }
}

/// Decides on the dialect and gives every line its meaning in it.
pub(super) fn settle_dialect(
    module: &mut Module,
    chosen: Option<Dialect>,
    evidence: Evidence,
    findings: &mut Vec<Finding>,
) {
    let settled = chosen.or(evidence.verdict());
    if settled == Some(Dialect::Current) {
        return;
    }
    // Only 2017 lets an analysed function go without `allocate_registers`.
    let omits_allocation = module
        .bodies()
        .iter()
        .any(|body| body.kind == BodyKind::Function && body.origin != Origin::Exempt);
    let is_old = settled.is_some() || omits_allocation;
    let plain_handlers = plain_handlers(module);
    let blocks_read_parameters = module
        .bodies()
        .iter()
        .any(|body| body.kind == BodyKind::Block && parameters(&body.code).next().is_some());

    for id in module.body_ids() {
        let differences = differences(module, &module[id], &plain_handlers);
        if settled.is_none() {
            findings.extend(differences.iter().map(|&(index, difference)| {
                let (then, now) = difference.meanings();
                Finding::new(
                    Rule::AmbiguousDialect,
                    module[id].code.at(index).span,
                    format!("in the 2017 spelling {then}; today, {now}"),
                )
                .note(format!(
                    "nothing in this file says which is meant, so it is read as {}",
                    if is_old { "of 2017" } else { "current" }
                ))
                .help("pass `--dialect 2017` or `--dialect current`")
            }));
        }
        if is_old && module[id].has_known_flow() {
            let movable = if blocks_read_parameters {
                FxHashSet::default()
            } else {
                single_reads(&module[id].code)
            };
            rewrite(module, id, &differences, &movable, findings);
        }
    }
}

/// The blocks that handle only values that are not exceptions.
fn plain_handlers(module: &Module) -> FxHashSet<Symbol> {
    let mut is_plain = FxHashMap::default();
    for instruction in module.bodies().iter().flat_map(|body| body.code.iter()) {
        if let (Op::Catch, &[Operand::Literal(tag), Operand::Name(handler)]) =
            (instruction.op, instruction.operands)
        {
            *is_plain.entry(handler).or_insert(true) &=
                Tag::OF_VALUES.iter().any(|&(_, plain)| tag == plain.into());
        }
    }
    is_plain.into_iter().filter_map(|(handler, is_plain)| is_plain.then_some(handler)).collect()
}

fn differences(
    module: &Module,
    body: &Body,
    plain_handlers: &FxHashSet<Symbol>,
) -> Vec<(usize, Difference)> {
    let mut frame_pending = false;
    let mut found = Vec::new();
    for (index, instruction) in body.code.iter().enumerate() {
        let indirect = instruction.operands.iter().position(|operand| {
            operand.register().is_some_and(|register| {
                register.access == Access::Indirect && register.set != Set::Local
            })
        });
        let difference = match (instruction.op, instruction.operands) {
            (Op::Draw, [Operand::Register(_)]) if plain_handlers.contains(&body.name) => {
                Some(Difference::DrawsPlainValue)
            }
            (Op::String | Op::Text, &[_, Operand::Literal(literal)])
                if numeric_escapes(&module.symbols[literal]).next().is_some() =>
            {
                Some(Difference::NumericEscape(literal))
            }
            (Op::Catch, &[Operand::Literal(tag), _])
                if &module.symbols[tag] == "OutOfRangeException" =>
            {
                Some(Difference::RenamedTag)
            }
            (Op::Watchdog, _) if !frame_pending => Some(Difference::FramelessWatchdog),
            _ => None,
        };
        found.extend(
            indirect
                .map(Difference::IndexFromLocals)
                .or(difference)
                .map(|difference| (index, difference)),
        );
        let uses_frame =
            instruction.row().params.iter().any(|param| {
                matches!(param.form, Form::FunctionOrRegister | Form::MethodOrRegister)
            });
        frame_pending = instruction.op == Op::Frame
            || (frame_pending && !uses_frame && instruction.op != Op::Watchdog);
    }
    found
}

/// The offsets of the backslashes that start a numeric escape.
fn numeric_escapes(literal: &str) -> impl Iterator<Item = usize> {
    escape::scan(literal, Escapes::Numeric)
        .filter(|escape| escape.byte.is_some() && escape.range.len() > 2)
        .map(|escape| escape.range.start)
}

fn parameters(code: &Code) -> impl Iterator<Item = Register> {
    code.operands()
        .iter()
        .filter_map(|operand| operand.register())
        .filter(|register| register.set == Set::Parameters)
}

/// The copies of a parameter that nothing can read again. They become moves, because today's
/// kernel cannot copy an exception or a watchdog's message.
fn single_reads(code: &Code) -> FxHashSet<usize> {
    let mut reads = FxHashMap::<u16, usize>::default();
    parameters(code).for_each(|register| *reads.entry(register.index).or_default() += 1);
    let backward_targets = code
        .iter()
        .enumerate()
        .flat_map(|(index, jump)| jump.targets().filter(move |&target| target < index));
    let first_loop = backward_targets.min().unwrap_or(code.len());
    let is_single = |instruction: Instruction<'_>| match (instruction.op, instruction.operands) {
        (Op::Copy, [_, Operand::Register(source)]) => {
            *source == Register::direct(Set::Parameters, source.index) && reads[&source.index] == 1
        }
        _ => false,
    };
    (0..first_loop).filter(|&index| is_single(code.at(index))).collect()
}

fn rewrite(
    module: &mut Module,
    id: BodyId,
    differences: &[(usize, Difference)],
    movable: &FxHashSet<usize>,
    findings: &mut Vec<Finding>,
) {
    let old = module[id].clone();
    let mut differences = differences.iter().peekable();
    let symbols = &mut module.symbols;
    let new = old.rewritten(Code::default(), |index, instruction, new| {
        let Instruction { operands, span, .. } = instruction;
        match differences.next_if(|(at, _)| *at == index).map(|&(_, difference)| difference) {
            None if movable.contains(&index) => {
                new.push(Instruction { op: Op::Move, ..instruction })
            }
            None => new.push(instruction),
            Some(Difference::DrawsPlainValue) => {
                new.push(instruction);
                new.synthesise(Op::ExceptionValue, &[operands[0], operands[0]], span);
            }
            Some(Difference::NumericEscape(literal)) => {
                let plain = symbols.intern(&without_numeric_escapes(&symbols[literal]));
                new.push(Instruction {
                    operands: &[operands[0], Operand::Literal(plain)],
                    ..instruction
                });
            }
            Some(Difference::RenamedTag) => {
                new.push(Instruction {
                    operands: &[Operand::Literal(Tag::OutOfBounds.into()), operands[1]],
                    ..instruction
                });
            }
            Some(Difference::FramelessWatchdog) => {
                new.synthesise(Op::Frame, &[Operand::Count(1)], span);
                new.push(instruction);
            }
            Some(Difference::IndexFromLocals(position)) => {
                let message = "in 2017 `@` took its index from a local register; today's kernel \
                               takes it from the operand's own set";
                findings.push(*no_counterpart(instruction.operand_spans[position], message));
                new.push(instruction);
            }
        }
    });
    module.replace(id, new);
}

/// The text as 2017 read it: a numeric escape just loses its backslash.
fn without_numeric_escapes(text: &str) -> String {
    let mut dropped = numeric_escapes(text).peekable();
    text.char_indices().filter(|(at, _)| dropped.next_if_eq(at).is_none()).map(|(_, c)| c).collect()
}
