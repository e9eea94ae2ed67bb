//! Words after an instruction's last operand. The reference drops them, and its users' files have
//! them, so they are warnings.

use super::Result;
use super::body::Scope;
use super::brackets::{Word, WordKind};
use super::instruction::{Operands, form};
use super::items::Lowerer;
use crate::diagnostic::{Finding, Rule};
use crate::ir::Set;
use crate::isa::{DefaultSet, Op};
use crate::source::Span;
use crate::syntax::SetName;

impl<'s> Lowerer<'s> {
    /// Lowers more `words` than the instruction has operands.
    #[cold]
    pub fn operands_with_surplus(
        &mut self,
        op: Op,
        mnemonic: &Word<'_>,
        words: &[Word<'_>],
        span: Span,
        operands: &mut Operands,
        scope: &mut Scope<'_, 's>,
    ) -> Result<()> {
        let params = op.row().params;
        let (expected, surplus) = words.split_at(params.len());
        let Some((word, set)) = misspelt_set(words, scope) else {
            self.operands(op, mnemonic, expected, span, operands, scope)?;
            self.warn_of_surplus(op, mnemonic, surplus);
            return Ok(());
        };
        let finding = |rule| {
            Finding::new(rule, word.span, format!("`{}` is not a register set", word.text))
                .suggest(Some(set))
        };
        // Only there does the reference drop the word, and use the first operand's set.
        let takes_first_set = params.last().is_some_and(|it| it.default_set == DefaultSet::OfFirst);
        if !takes_first_set || word.span != surplus[0].span {
            return Err(finding(Rule::InvalidOperand).into());
        }
        self.operands(op, mnemonic, expected, span, operands, scope)?;
        self.report(finding(Rule::MisleadingLiteral));
        Ok(())
    }

    pub fn warn_of_surplus(&mut self, op: Op, mnemonic: &Word<'_>, surplus: &[Word<'_>]) {
        let (Some(first), Some(last)) = (surplus.first(), surplus.last()) else { return };
        let span = first.extent().to(last.extent());
        let message = match surplus.len() {
            1 => format!("`{}` has one operand too many, which is ignored", mnemonic.text),
            n => format!("`{}` has {n} operands too many, which are ignored", mnemonic.text),
        };
        let finding = Finding::new(Rule::MisleadingLiteral, span, message).help(form(op, mnemonic));
        // A bracket runs, an `iota` counts, and an aside between two operands has its effect.
        let is_inert = surplus.iter().all(|word| !word.bracketed && word.counted.is_none())
            && !["[[", ".iota:"].iter().any(|aside| self.text[span.range()].contains(aside));
        self.report(if is_inert {
            finding.fix(self.with_blanks_before(span), "")
        } else {
            finding
        });
    }

    #[cold]
    pub fn warn_of_second_set(&mut self, register: &Word<'_>, second: &Word<'_>) {
        let message = format!("the second register set, `{}`, is ignored", second.text);
        let finding = Finding::new(Rule::MisleadingLiteral, second.span, message).help("remove it");
        // Of two different sets, either may be the one that was meant.
        let is_repeat = register.set == SetName::spelt(second.text.as_bytes());
        let repeat = self.with_blanks_before(second.span);
        self.report(if is_repeat { finding.fix(repeat, "") } else { finding });
    }

    fn with_blanks_before(&self, span: Span) -> Span {
        let before = self.text[..span.start as usize].trim_end_matches([' ', '\t']);
        Span { start: before.len() as u32, ..span }
    }
}

/// A word that follows a register without a set, and the set that it is like.
pub(super) fn misspelt_set<'a, 'w>(
    operands: &'a [Word<'w>],
    scope: &mut Scope<'_, '_>,
) -> Option<(&'a Word<'w>, &'static str)> {
    operands.iter().zip(operands.iter().skip(1)).find_map(|(register, word)| {
        let lacks_set = matches!(register.kind, WordKind::Register(_)) && register.set.is_none();
        (lacks_set && word.kind == WordKind::Bare).then_some(())?;
        Some((word, scope.suggester.closest(word.text, Set::ALL.map(Set::name))?))
    })
}
