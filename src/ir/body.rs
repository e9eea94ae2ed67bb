//! The instructions of one function, closure or block.

use crate::ir::{BodyId, Module, Operand, Register};
use crate::isa::{MAX_OPERANDS, Op, OpSet, Param, Row};
use crate::source::Span;
use crate::symbol::Symbol;

/// The number of instructions from which copying a body costs more than making new scratch space.
const LONG_CODE: usize = 4096;

/// What a body is. Modules hold their bodies in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum BodyKind {
    /// `.block:`
    Block,
    /// `.function:`
    Function,
    /// `.closure:`
    Closure,
}

/// Where a body came from, and so how far the analyser may trust and blame it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// A source: the one being assembled, or one that it imports.
    Source,
    /// The source, but marked `[[no_sa]]`.
    Exempt,
    /// The source, but with a line that could not be lowered.
    Broken,
    /// A compiled module. Its spans are empty.
    Compiled,
}

#[derive(Clone, Copy, Debug)]
struct Header {
    op: Op,
    maybe_unused: bool,
    operand_count: u8,
    first_operand: u32,
    span: Span,
}

impl Header {
    #[inline(always)]
    fn operands(self) -> std::ops::Range<usize> {
        self.first_operand as usize..self.first_operand as usize + usize::from(self.operand_count)
    }
}

/// Flat storage for a sequence of instructions.
#[derive(Clone, Debug, Default)]
pub struct Code {
    headers: Vec<Header>,
    operands: Vec<Operand>,
    operand_spans: Vec<Span>,
    used_ops: OpSet,
}

/// A view of one instruction.
#[derive(Clone, Copy, Debug)]
pub struct Instruction<'a> {
    /// What it does.
    pub op: Op,
    /// One operand for each [`Param`] of its row.
    pub operands: &'a [Operand],
    /// Where each operand was written. One that was left out has the span of what implied it.
    pub operand_spans: &'a [Span],
    /// Where it was written, from its mnemonic to its last operand.
    pub span: Span,
    /// Whether its result may go unread without a warning.
    pub maybe_unused: bool,
}

impl<'a> Instruction<'a> {
    /// The instruction's row of the table.
    #[inline]
    pub fn row(&self) -> &'static Row {
        self.op.row()
    }

    /// Each operand with its description.
    pub fn described(&self) -> impl Iterator<Item = (&'static Param, Operand)> + use<'a> {
        self.row().params.iter().zip(self.operands.iter().copied())
    }

    /// The instructions that it can jump to.
    pub fn targets(&self) -> impl Iterator<Item = usize> + use<'a> {
        self.operands.iter().filter_map(|operand| operand.target())
    }

    /// The first register and the number of registers that a `vector` packs.
    pub fn packed(&self) -> Option<(Register, u16)> {
        match (self.op, self.operands) {
            (Op::Vector, &[_, Operand::Register(first), Operand::Count(count)]) => {
                Some((first, count))
            }
            _ => None,
        }
    }

    /// How many registers an `allocate_registers` asks for.
    pub fn allocated(&self) -> Option<u16> {
        match (self.op, self.operands) {
            (Op::AllocateRegisters, [Operand::Register(count)]) => Some(count.index),
            _ => None,
        }
    }
}

impl Code {
    /// How many instructions there are.
    pub fn len(&self) -> usize {
        self.headers.len()
    }

    /// Whether there is no instruction.
    pub fn is_empty(&self) -> bool {
        self.headers.is_empty()
    }

    /// The instruction at `index`.
    #[inline(always)]
    pub fn at(&self, index: usize) -> Instruction<'_> {
        let header @ Header { op, maybe_unused, span, .. } = self.headers[index];
        let range = header.operands();
        let (operands, operand_spans) = (&self.operands[range.clone()], &self.operand_spans[range]);
        Instruction { op, operands, operand_spans, span, maybe_unused }
    }

    /// The operands of the instruction at `index`.
    #[inline(always)]
    pub fn operands_at(&self, index: usize) -> &[Operand] {
        &self.operands[self.headers[index].operands()]
    }

    /// Every instruction, in order.
    pub fn iter(
        &self,
    ) -> impl DoubleEndedIterator<Item = Instruction<'_>> + ExactSizeIterator + Clone {
        (0..self.len()).map(|index| self.at(index))
    }

    /// The operation of every instruction, in order.
    pub fn ops(&self) -> impl DoubleEndedIterator<Item = Op> + ExactSizeIterator + Clone {
        self.headers.iter().map(|header| header.op)
    }

    /// Whether any instruction has this operation.
    pub fn has(&self, op: Op) -> bool {
        self.used_ops.contains(op)
    }

    /// The operations that occur.
    pub fn used_ops(&self) -> OpSet {
        self.used_ops
    }

    /// Whether any instruction has no opcode today.
    pub fn has_removed_op(&self) -> bool {
        Op::ALL.iter().rev().take_while(|op| op.opcode().is_none()).any(|&op| self.has(op))
    }

    /// The operands of all the instructions.
    pub fn operands(&self) -> &[Operand] {
        &self.operands
    }

    /// The operands of all the instructions, to rewrite.
    pub fn operands_mut(&mut self) -> &mut [Operand] {
        &mut self.operands
    }

    /// Every span, to rewrite.
    pub fn spans_mut(&mut self) -> impl Iterator<Item = &mut Span> {
        self.headers.iter_mut().map(|header| &mut header.span).chain(&mut self.operand_spans)
    }

    /// Replaces one operand of the instruction at `index`.
    pub fn set_operand(&mut self, index: usize, position: usize, operand: Operand) {
        self.operands[self.headers[index].first_operand as usize + position] = operand;
    }

    /// Appends an instruction.
    #[inline]
    pub fn push(&mut self, instruction: Instruction<'_>) {
        let Instruction { op, operands, operand_spans, span, maybe_unused } = instruction;
        debug_assert_eq!(operands.len(), op.row().params.len(), "operands of `{op}`");
        self.headers.push(Header {
            op,
            maybe_unused,
            operand_count: operands.len() as u8,
            first_operand: self.operands.len() as u32,
            span,
        });
        self.used_ops.insert(op);
        // So few are quicker to copy one by one.
        self.operands.extend(operands.iter().take(MAX_OPERANDS).copied());
        self.operand_spans.extend(operand_spans.iter().take(MAX_OPERANDS).copied());
    }

    /// Appends an instruction that nobody wrote, to be reported at `span`.
    pub fn synthesise(&mut self, op: Op, operands: &[Operand], span: Span) {
        let operand_spans = &[span; MAX_OPERANDS][..operands.len()];
        self.push(Instruction { op, operands, operand_spans, span, maybe_unused: true });
    }

    /// Makes room for this many more instructions and operands.
    pub fn reserve(&mut self, instructions: usize, operands: usize) {
        self.headers.reserve(instructions);
        self.operands.reserve(operands);
        self.operand_spans.reserve(operands);
    }

    /// The code in this scratch space: a copy that fits it exactly or, if it is long, itself.
    #[must_use]
    pub fn finish(&mut self) -> Self {
        if self.len() < LONG_CODE { self.clone() } else { std::mem::take(self) }
    }

    /// Removes every instruction, keeping the storage.
    pub fn clear(&mut self) {
        self.headers.clear();
        self.used_ops = OpSet::default();
        self.operands.clear();
        self.operand_spans.clear();
    }
}

/// A function, closure or block.
#[derive(Clone, Debug)]
pub struct Body {
    /// Its name, with the arity if it has one.
    pub name: Symbol,
    /// Which of the three it is.
    pub kind: BodyKind,
    /// Where it came from.
    pub origin: Origin,
    /// Where its name was written.
    pub name_span: Span,
    /// From its opening directive to its `.end`.
    pub span: Span,
    /// Its instructions. Unless it is broken, the last one does not fall through.
    pub code: Code,
    /// The lines that could not be lowered, in order. A [broken](Origin::Broken) body has none if
    /// its control flow is unknown, and then it cannot be analysed.
    pub broken_lines: Vec<BrokenLine>,
}

/// A `nop` that stands for an instruction with a mistake.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BrokenLine {
    /// The index of the `nop`.
    pub index: u32,
    /// The registers that the instruction might have used or written.
    pub registers: Vec<Register>,
}

impl Body {
    /// Whether it is known which of its instructions follows which.
    pub fn has_known_flow(&self) -> bool {
        self.origin != Origin::Broken || !self.broken_lines.is_empty()
    }

    /// This body with other code: a `prologue` that has no jumps, and then what `emit` writes when
    /// given each instruction with its index. A jump to an instruction leads to the first one
    /// written for it.
    #[must_use]
    pub fn rewritten(
        &self,
        prologue: Code,
        mut emit: impl FnMut(usize, Instruction<'_>, &mut Code),
    ) -> Self {
        let mut code = prologue;
        let mut moved_to = Vec::with_capacity(self.code.len());
        for (index, instruction) in self.code.iter().enumerate() {
            moved_to.push(code.len() as u32);
            emit(index, instruction, &mut code);
        }
        for operand in &mut code.operands {
            if let Operand::Target(target) = operand {
                *target = moved_to[*target as usize];
            }
        }
        let mut broken_lines = self.broken_lines.clone();
        broken_lines.iter_mut().for_each(|line| line.index = moved_to[line.index as usize]);
        Self { code, broken_lines, ..*self }
    }
}

impl Module {
    /// Replaces a body with another of the same name.
    pub fn replace(&mut self, id: BodyId, body: Body) {
        debug_assert_eq!(self[id].name, body.name);
        self.bodies[id.index()] = body;
    }
}

/// The number after the slash of a function's name. A variadic function has none.
pub fn arity(name: &str) -> Option<u16> {
    name.rsplit_once('/')?.1.parse().ok()
}
