//! Instructions that cannot be lowered. Each becomes a `nop` that says what it might have written,
//! so that the rest of its body can still be analysed.

use rustc_hash::FxHashSet;

use super::body::Scope;
use super::brackets::{Word, WordKind};
use super::dialect::{self, set_of};
use super::index::{Namespace, Usage};
use super::items::Lowerer;
use super::surplus::misspelt_set;
use crate::ir::{BrokenLine, Code, Operand, Register, Set};
use crate::isa::{Control, Op};
use crate::source::Span;

/// How many registers the lines that might write any may list between them.
const MAX_LISTED_REGISTERS: usize = 1 << 16;

/// What went wrong in one body.
#[derive(Debug, Default)]
pub(super) struct Damage {
    lines: Vec<BrokenLine>,
    /// The positions in `lines` of those that might write any register.
    unbounded: Vec<usize>,
    /// Whether it is unknown which instruction follows which, or what a name stands for.
    pub hides_flow: bool,
    /// Whether the author may have counted the instructions otherwise.
    pub hides_count: bool,
}

impl Damage {
    pub fn is_none(&self) -> bool {
        self.lines.is_empty() && !self.hides_flow
    }

    /// The body's broken lines, or none if it cannot be analysed even with them.
    pub fn into_lines(mut self, code: &Code) -> Vec<BrokenLine> {
        let has_offset = code.operands().iter().any(|it| matches!(it, Operand::Offset(_)));
        if self.hides_flow || has_offset {
            return Vec::new();
        }
        let mut seen = FxHashSet::default();
        let all: Vec<_> = (code.operands().iter().filter_map(|operand| operand.register()))
            .map(|register| Register::direct(register.set, register.index))
            .filter(|&register| seen.insert(register))
            .collect();
        if all.len() * self.unbounded.len() > MAX_LISTED_REGISTERS {
            return Vec::new();
        }
        for position in self.unbounded {
            self.lines[position].registers.extend(&all);
        }
        self.lines
    }
}

impl<'s> Lowerer<'s> {
    /// Stands in for the instruction that `words` were meant as.
    #[cold]
    pub fn broken_instruction(
        &mut self,
        words: &[Word<'_>],
        span: Span,
        scope: &mut Scope<'_, 's>,
    ) {
        let [mnemonic, operands @ ..] = words else { return };
        let meant = dialect::operation(mnemonic.text).or_else(|| {
            dialect::operation(scope.suggester.closest(mnemonic.text, dialect::mnemonics())?)
        });
        let is_mark = mnemonic.text.ends_with(':');
        scope.damage.hides_flow |= is_mark
            || meant
                .is_some_and(|op| op.row().control != Control::Next || op == Op::AllocateRegisters);

        let takes_register =
            |op: Op| op.row().params.first().is_some_and(|it| it.form.takes_register());
        let lacks_sigil = operands.first().is_some_and(|first| {
            matches!(first.kind, WordKind::Bare | WordKind::Skipped)
                && !first.is("void")
                && !first.text.contains('/')
                && meant.is_none_or(takes_register)
        });
        let is_in_other_set = misspelt_set(operands, scope).is_some_and(|(_, set)| set != "local");
        // A `vector` empties registers that it does not mention.
        let mut is_unbounded = lacks_sigil || is_in_other_set || meant == Some(Op::Vector);
        let first_set = operands.first().and_then(|first| first.set).map(set_of);
        let mut registers = Vec::new();
        for word in words {
            let WordKind::Register(access) = word.kind else {
                // Renaming a function should reach a half-typed call too.
                if word.kind == WordKind::Bare && word.text.contains('/') {
                    self.mention(word, Namespace::Function, Usage::Reference);
                }
                continue;
            };
            if word.text == Word::LIST {
                continue;
            }
            self.mention(word, Namespace::Register(self.registers.owner), Usage::Reference);
            let Some(index) = self.registers.intended_index(word, scope.suggester) else {
                is_unbounded = true;
                continue;
            };
            // Without a set, it could be in either of those that an operand can default to.
            let sets = match word.set.map(set_of) {
                Some(set) => [Some(set), None],
                None => [Some(Set::Local), first_set.filter(|&set| set != Set::Local)],
            };
            registers.extend(sets.into_iter().flatten().map(|set| Register { access, set, index }));
        }
        if is_unbounded {
            scope.damage.unbounded.push(scope.damage.lines.len());
        }
        scope.jumps.abandon(scope.code.len());
        scope.damage.lines.push(BrokenLine { index: scope.code.len() as u32, registers });
        scope.code.synthesise(Op::Nop, &[], span);
    }
}
