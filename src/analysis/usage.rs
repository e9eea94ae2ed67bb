//! What a function makes, allocates or contains without using it.

use super::flow::Flow;
use super::program::Program;
use super::solver::Solver;
use super::value::{Provenance, Value};
use crate::diagnostic::{Finding, Rule};
use crate::ir::{BodyId, Instruction, MIN_CLOSURE_REGISTERS, Origin};
use crate::isa::{Form, Op};
use crate::source::Span;
use crate::types::Site;

/// Which of one function's results are read. Values that meet where paths join count as one.
#[derive(Debug, Default)]
pub(super) struct Usage {
    first_site: u32,
    /// By instruction.
    marks: Vec<Mark>,
    /// Whether something out of sight can read any register.
    is_unknown: bool,
}

#[derive(Clone, Copy, Debug)]
struct Mark {
    is_made: bool,
    is_read: bool,
    /// The next instruction towards the one that stands for the whole group.
    parent: u32,
}

impl Usage {
    pub fn start(&mut self, first_site: Site, count: usize) {
        (self.first_site, self.is_unknown) = (first_site.0, false);
        self.marks.clear();
        self.marks.extend((0..count as u32).map(|parent| Mark {
            is_made: false,
            is_read: false,
            parent,
        }));
    }

    pub fn give_up(&mut self) {
        self.is_unknown = true;
    }

    #[inline]
    fn maker(&self, value: &Value) -> Option<usize> {
        let Provenance::Made(site) = value.provenance else { return None };
        Some(site.0.wrapping_sub(self.first_site) as usize)
            .filter(|&index| index < self.marks.len())
    }

    #[inline]
    pub fn made(&mut self, site: Site) {
        if let Some(mark) = self.marks.get_mut(site.0.wrapping_sub(self.first_site) as usize) {
            mark.is_made = true;
        }
    }

    #[inline]
    pub fn read(&mut self, value: &Value) {
        if let Some(index) = self.maker(value) {
            self.marks[index].is_read = true;
        }
    }

    /// Notes that a read of `kept` from here on may really be one of `other`.
    #[inline]
    pub fn meet(&mut self, kept: &Value, other: &Value) {
        if kept.provenance == other.provenance || !kept.ty.has_value() {
            return;
        }
        match (self.maker(kept), self.maker(other)) {
            (Some(kept), Some(other)) => {
                let (kept, other) = (self.group(kept), self.group(other));
                self.marks[other].parent = kept as u32;
            }
            _ => self.read(other),
        }
    }

    fn group(&mut self, mut index: usize) -> usize {
        while self.marks[index].parent as usize != index {
            self.marks[index].parent = self.marks[self.marks[index].parent as usize].parent;
            index = self.marks[index].parent as usize;
        }
        index
    }

    /// Reports what the function that `solver` has just solved does not use.
    pub fn report(
        &mut self,
        program: &Program<'_>,
        text: &crate::source::Sources,
        flow: &Flow,
        solver: &Solver,
        findings: &mut Vec<Finding>,
    ) {
        let function = flow.instances[0].body;
        unreachable_code(program, flow, findings);
        if self.is_unknown
            || flow.hides_blocks
            || flow.census.indirect
            || !program.allocates(function)
        {
            return;
        }
        findings.extend(unused_registers(program.module[function].code.at(0), text, flow));
        // A handler that nothing seems to throw to may still be what reads a value.
        if (0..flow.nodes.len() as u32)
            .all(|node| flow.node(node).instance == 0 || solver.reached(node))
        {
            self.unused_values(program, function, findings);
        }
    }

    fn unused_values(
        &mut self,
        program: &Program<'_>,
        function: BodyId,
        findings: &mut Vec<Finding>,
    ) {
        if self.marks.iter().all(|mark| mark.is_read || !mark.is_made) {
            return;
        }
        for index in 0..self.marks.len() {
            let group = self.group(index);
            self.marks[group].is_read |= self.marks[index].is_read;
        }
        for (index, instruction) in program.module[function].code.iter().enumerate() {
            let group = self.group(index);
            if self.marks[index].is_made && !self.marks[group].is_read && !instruction.maybe_unused
            {
                let help = match instruction.row().params[0].form {
                    Form::RegisterOrVoid => "write `void` as the target to drop it",
                    _ => "remove the instruction, or mark its target `[[maybe_unused]]`",
                };
                let finding = Finding::new(
                    Rule::UnusedValue,
                    instruction.operand_spans[0],
                    format!("the value that this `{}` stores is never read", instruction.op),
                );
                findings.push(finding.label("stored here").help(help));
            }
        }
    }
}

fn unused_registers(
    allocation: Instruction<'_>,
    text: &crate::source::Sources,
    flow: &Flow,
) -> Option<Finding> {
    let (census, allocated) = (&flow.census, usize::from(allocation.allocated()?));
    // Its closures get as many registers as it has.
    let is_lent = census.lends_registers && allocated > MIN_CLOSURE_REGISTERS.into();
    let mut unused = (1..allocated).filter(|&index| census.locals.get(index) != Some(&true));
    let first = unused
        .next()
        .filter(|_| !is_lent && !allocation.maybe_unused && census.locals.len() <= allocated)?;
    let message = match unused.count() {
        0 => format!("local register {first} is allocated and never used"),
        more => format!("local register {first} and {more} more are allocated and never used"),
    };
    let finding = Finding::new(Rule::UnusedRegister, allocation.operand_spans[0], message);
    let needed = census.locals.len().max(1);
    Some(if needed < allocated {
        with_new_count(finding.help(format!("`%{needed}` is enough")), allocation, text, needed)
    } else {
        finding.help("number the registers without gaps")
    })
}

/// Adds the fix that changes an `allocate_registers` count, if that is written as a number.
pub(super) fn with_new_count(
    finding: Finding,
    allocation: Instruction<'_>,
    text: &crate::source::Sources,
    count: usize,
) -> Finding {
    let operand = allocation.operand_spans[0].range();
    let digits = text
        .slice(allocation.operand_spans[0])
        .strip_prefix('%')
        .map_or(0, |rest| rest.bytes().take_while(u8::is_ascii_digit).count());
    if digits == 0 || allocation.maybe_unused || count > u16::MAX.into() {
        return finding;
    }
    finding.fix(Span::new(operand.start + 1, operand.start + 1 + digits), count.to_string())
}

fn unreachable_code(program: &Program<'_>, flow: &Flow, findings: &mut Vec<Finding>) {
    for dead in
        flow.nodes.chunk_by(|a, b| a.instance == b.instance && a.rank.is_none() == b.rank.is_none())
    {
        let (first, last) = (&dead[0], &dead[dead.len() - 1]);
        let body = &program.module[flow.instances[first.instance as usize].body];
        // An `enter` whose block never leaves is not what makes the code after it useless.
        if first.rank.is_some()
            || first.instructions.start == 0
            || body.origin != Origin::Source
            || body.code.at(first.instructions.start as usize - 1).op == Op::Enter
        {
            continue;
        }
        // The reference demands some of these at the end of a body, whatever precedes them.
        let is_padding = |op| matches!(op, Op::Return | Op::Leave | Op::Izero | Op::Nop | Op::Jump);
        let mut instructions = (first.instructions.start..last.instructions.end)
            .map(|index| body.code.at(index as usize));
        if let Some(instruction) = instructions.find(|instruction| !is_padding(instruction.op)) {
            let cause = body.code.at(first.instructions.start as usize - 1);
            let finding = Finding::new(
                Rule::UnreachableCode,
                instruction.span,
                "no path reaches this instruction",
            );
            findings.push(
                finding
                    .related(cause.span, "execution does not go on from here")
                    .help("remove it, or jump to it"),
            );
        }
    }
}
