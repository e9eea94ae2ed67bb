//! Matches a phrase's words against a row of the instruction table.

use super::Result;
use super::body::Scope;
use super::brackets::{Phrase, Word, WordKind};
use super::dialect::{self, OLD_SPELLINGS, Rewrite};
use super::items::{Lowerer, intended};
use super::{literals, names};
use crate::diagnostic::{Finding, Rule};
use crate::ir::escape::Escapes;
use crate::ir::{Access, Instruction, Operand, Register, Set};
use crate::isa::{DefaultSet, Form, MAX_OPERANDS, Omitted, Op, Param, Support};
use crate::source::Span;

/// An operand as it was written: a word and, after a register, perhaps a set.
#[derive(Clone, Copy)]
struct Written<'a, 'w> {
    word: &'a Word<'w>,
    set: Option<Set>,
    span: Span,
}

/// The operands lowered so far.
pub(super) struct Operands {
    pub values: [Operand; MAX_OPERANDS],
    pub spans: [Span; MAX_OPERANDS],
    pub count: usize,
}

impl Operands {
    fn push(&mut self, operand: Operand, span: Span) {
        self.values[self.count] = operand;
        self.spans[self.count] = span;
        self.count += 1;
    }

    fn default_set(&self, param: &Param) -> Set {
        match (param.default_set, self.values[0]) {
            (DefaultSet::OfFirst, Operand::Register(first)) => first.set,
            _ => Set::Local,
        }
    }
}

impl<'s> Lowerer<'s> {
    pub fn instruction(
        &mut self,
        phrase: &Phrase,
        words: &[Word<'_>],
        scope: &mut Scope<'_, 's>,
    ) -> Result<()> {
        let outcome = self.try_instruction(phrase, words, scope);
        if outcome.is_err() {
            scope.jumps.abandon(scope.code.len());
        }
        outcome
    }

    fn try_instruction(
        &mut self,
        phrase: &Phrase,
        words: &[Word<'_>],
        scope: &mut Scope<'_, 's>,
    ) -> Result<()> {
        let (mnemonic, mut rest) = (&words[0], &words[1..]);
        let (mut op, rewrite) = self.operation(mnemonic, scope)?;
        if let Some(Rewrite::Ress) = rewrite {
            dialect::check_ress(phrase, rest)?;
            rest = &[];
        }
        let mut operands = Operands {
            values: [Operand::Void; MAX_OPERANDS],
            spans: [phrase.span; MAX_OPERANDS],
            count: 0,
        };
        self.operands(op, mnemonic, rest, phrase.span, &mut operands, scope).map_err(
            |finding| {
                if finding.rule == Rule::InvalidOperand && finding.help.is_none() {
                    let form = op.row().to_string().replacen(op.mnemonic(), mnemonic.text, 1);
                    Box::new(finding.help(format!("the form is `{form}`")))
                } else {
                    finding
                }
            },
        )?;
        if op == Op::Vector {
            self.drop_access_modes(&mut operands);
        }
        if let Some(rewrite) = rewrite {
            op = rewrite.apply(op, &mut operands, scope.header)?;
        }
        let maybe_unused =
            phrase.attributes.is_some() && self.attribute(phrase, &["maybe_unused"]).is_some();
        let Operands { values, spans, count } = &operands;
        let (operands, operand_spans) = (&values[..*count], &spans[..*count]);
        scope.code.push(Instruction {
            op,
            operands,
            operand_spans,
            span: phrase.span,
            maybe_unused,
        });
        Ok(())
    }

    fn operation(
        &mut self,
        mnemonic: &Word<'_>,
        scope: &mut Scope<'_, 's>,
    ) -> Result<(Op, Option<Rewrite>)> {
        let name = mnemonic.text;
        if mnemonic.kind != WordKind::Bare {
            return Err(Finding::new(
                Rule::InvalidSyntax,
                mnemonic.span,
                format!("expected an instruction, but found `{name}`"),
            )
            .into());
        }
        if let Some(op) = Op::from_mnemonic(name) {
            if op.row().support == Support::Reserved {
                let message = format!("`{op}` has an opcode, but the kernel does not implement it");
                return Err(
                    Finding::new(Rule::UnsupportedInstruction, mnemonic.span, message).into()
                );
            }
            self.out.evidence.saw(op);
            return Ok((op, None));
        }
        if let Some(old) = OLD_SPELLINGS.iter().find(|old| old.mnemonic == name) {
            self.out.evidence.old = true;
            return Ok((old.parsed_as, Some(old.rewrite)));
        }
        let suggestion = match name.strip_suffix(':') {
            Some(label) => {
                Some(intended(&format!(".{name}")).map_or(format!(".mark: {label}"), Into::into))
            }
            None => scope.suggester.closest(name, dialect::mnemonics()).map(Into::into),
        };
        let finding = Finding::new(
            Rule::UnknownInstruction,
            mnemonic.span,
            format!("unknown instruction `{name}`"),
        );
        Err(finding.suggest(suggestion.as_deref()).into())
    }

    fn operands(
        &mut self,
        op: Op,
        mnemonic: &Word<'_>,
        words: &[Word<'_>],
        span: Span,
        operands: &mut Operands,
        scope: &mut Scope<'_, 's>,
    ) -> Result<()> {
        let params = op.row().params;
        let mut written = [None; MAX_OPERANDS + 1];
        let mut count = self.group(words, &mut written);
        if let (Op::Frame, 2, Some(hint)) = (op, count, written[1]) {
            // The callee's register count, which the kernel no longer reads.
            let hint = self.count(mnemonic, &params[0], hint, scope)?;
            self.out.evidence.largest_frame_hint = self.out.evidence.largest_frame_hint.max(hint);
            count = 1;
        }
        if let Some(extra) = written[params.len()].filter(|_| count > params.len()) {
            let message = format!("`{}` has one operand too many", mnemonic.text);
            let finding = Finding::new(Rule::InvalidOperand, extra.span, message);
            let sets = Set::ALL.map(Set::name);
            let misspelt_set = words
                .iter()
                .find_map(|word| Some((word, scope.suggester.closest(word.text, sets)?)));
            return Err(Box::new(match misspelt_set {
                Some((word, set)) if word.kind == WordKind::Bare => Finding::new(
                    Rule::InvalidOperand,
                    word.span,
                    format!("`{}` is not a register set", word.text),
                )
                .suggest(Some(set)),
                _ => finding,
            }));
        }

        let is_optional = |param: &&Param| param.omitted != Omitted::Required;
        let mut written = written[..count].iter().flatten();
        for (position, param) in params.iter().enumerate() {
            // The operands left out are the last of those that may be.
            let is_omitted = count < params.len()
                && is_optional(&param)
                && params[position..].iter().filter(is_optional).count()
                    <= params.len() - position - written.clone().count();
            let operand = if is_omitted {
                None
            } else {
                Some(written.next().ok_or_else(|| missing(mnemonic, param, span))?)
            };
            match operand {
                Some(&operand) if !is_optional(&param) || !operand.word.is("default") => {
                    let value = self.operand(mnemonic, param, operand, operands, scope)?;
                    operands.push(value, operand.span);
                }
                _ => self.supply(param, operands, span, scope),
            }
        }
        Ok(())
    }

    /// Pairs registers with their sets. Returns how many operands there are, up to one too many.
    #[inline(always)]
    fn group<'a, 'w>(
        &mut self,
        mut words: &'a [Word<'w>],
        written: &mut [Option<Written<'a, 'w>>],
    ) -> usize {
        let mut count = 0;
        while let ([word, rest @ ..], Some(slot)) = (words, written.get_mut(count)) {
            let set = match (word.kind, rest.first()) {
                (WordKind::Register(_), Some(next)) => self.set_named(next),
                (_, Some(next)) if word.bracketed => self.set_named(next),
                _ => None,
            };
            let span = if set.is_some() && !word.bracketed {
                word.span.to(rest[0].span)
            } else {
                word.span
            };
            *slot = Some(Written { word, set, span });
            words = &rest[usize::from(set.is_some())..];
            count += 1;
            // The reference drops it, and its users' files have it.
            if let (Some(_), [second_set]) = (set, words)
                && self.set_named(second_set).is_some()
            {
                let message = format!("the second register set, `{}`, is ignored", second_set.text);
                let finding = Finding::new(Rule::MisleadingLiteral, second_set.span, message)
                    .help("remove it");
                let repeat = Span { start: rest[0].span.end, ..second_set.span };
                self.report(if rest[0].text == second_set.text {
                    finding.fix(repeat, "")
                } else {
                    finding
                });
                break;
            }
        }
        count
    }

    #[inline(always)]
    fn set_named(&mut self, word: &Word<'_>) -> Option<Set> {
        if word.is("local") {
            return Some(Set::Local);
        }
        if word.is("current") {
            self.out.evidence.old = true;
            return Some(Set::Local);
        }
        let set = Set::ALL.into_iter().find(|set| word.is(set.name()))?;
        self.out.evidence.new |= matches!(set, Set::Arguments | Set::Parameters);
        Some(set)
    }

    fn supply(
        &mut self,
        param: &Param,
        operands: &mut Operands,
        span: Span,
        scope: &mut Scope<'_, 's>,
    ) {
        let (operand, span) = match (param.omitted, param.form) {
            (Omitted::First, _) => (operands.values[0], operands.spans[0]),
            (Omitted::SameAsSlot, _) => {
                (Register::local(operands.values[1].count().unwrap_or(0)).into(), operands.spans[1])
            }
            (Omitted::Next, _) => (scope.jumps.next(scope.code.len(), operands.count), span),
            (Omitted::Infinity, _) => (Operand::Timeout(None), span),
            (Omitted::Void | Omitted::Required, _) => (Operand::Void, span),
            (Omitted::Zero, Form::Integer) => (Operand::Integer(0), span),
            (Omitted::Zero, Form::Float) => (Operand::Float(0.0.into()), span),
            (Omitted::Zero, Form::Count) => (Operand::Count(0), span),
            (Omitted::Zero, Form::Register) => {
                (Register::direct(operands.default_set(param), 0).into(), span)
            }
            (Omitted::Zero, _) => (Operand::Literal(self.out.module.symbols.intern("")), span),
        };
        operands.push(operand, span);
    }

    #[inline]
    fn operand(
        &mut self,
        mnemonic: &Word<'_>,
        param: &Param,
        written: Written<'_, '_>,
        earlier: &Operands,
        scope: &mut Scope<'_, 's>,
    ) -> Result<Operand> {
        let word = written.word;
        // `(.name: 1 x)` stands for a number without a sigil.
        let kind = match word.kind {
            WordKind::Bare
                if word.bracketed
                    && (word.counted.is_some() || word.text.parse::<u16>().is_ok()) =>
            {
                WordKind::Register(Access::Direct)
            }
            kind => kind,
        };
        Ok(match (param.form, kind) {
            (form, WordKind::Register(access))
                if form.takes_register() || form == Form::Allocation =>
            {
                let index = self.registers.index(word, scope.suggester)?;
                Register {
                    access,
                    set: written.set.unwrap_or_else(|| earlier.default_set(param)),
                    index,
                }
                .into()
            }
            (Form::Count | Form::Slot { .. }, _) => Operand::Count(self.count(
                mnemonic,
                param,
                Written { word: &Word { kind, ..*word }, ..written },
                scope,
            )?),
            (Form::RegisterOrVoid, WordKind::Bare) if word.text == "void" => Operand::Void,
            (Form::Target, WordKind::Bare) => {
                let target = scope.jumps.target(word, scope.code.len(), earlier.count)?;
                self.out.module.has_offset_targets |= matches!(target, Operand::Offset(_));
                target
            }
            (_, WordKind::Bare) => self.bare(mnemonic, param, word)?,
            (_, WordKind::Quoted) => self.in_quotes(mnemonic, param, word)?,
            _ => return Err(wrong_form(mnemonic, param, word)),
        })
    }

    fn count(
        &mut self,
        mnemonic: &Word<'_>,
        param: &Param,
        Written { word, .. }: Written<'_, '_>,
        scope: &mut Scope<'_, 's>,
    ) -> Result<u16> {
        let WordKind::Register(access) = word.kind else {
            return Err(wrong_form(mnemonic, param, word));
        };
        let count = self.registers.index(word, scope.suggester)?;
        let is_as_encoded =
            (param.form, access) == (Form::Slot { marked_indirect: true }, Access::Indirect);
        if access != Access::Direct && !is_as_encoded {
            let message = format!(
                "`{}` has no effect here: the {} of `{}` is the number {count}",
                access.sigil(),
                param.name,
                mnemonic.text
            );
            self.report(
                Finding::new(Rule::MisleadingLiteral, word.span, message).help("write it with `%`"),
            );
        }
        Ok(count)
    }

    /// The kernel reads only the index and the set of `vector`'s registers.
    fn drop_access_modes(&mut self, operands: &mut Operands) {
        for (operand, &span) in operands.values.iter_mut().zip(&operands.spans) {
            if let Operand::Register(Register {
                access: access @ (Access::Pointer | Access::Indirect),
                ..
            }) = operand
            {
                let message = format!(
                    "`{}` has no effect here: `vector` uses the register itself",
                    access.sigil()
                );
                self.report(
                    Finding::new(Rule::MisleadingLiteral, span, message).help("write it with `%`"),
                );
                *access = Access::Direct;
            }
        }
    }

    fn bare(&mut self, mnemonic: &Word<'_>, param: &Param, word: &Word<'_>) -> Result<Operand> {
        let literal = match param.form {
            Form::Integer => literals::integer(word),
            Form::Float => literals::float(word),
            Form::Timeout => literals::timeout(word),
            Form::BitsOrRegister => self.bits(word),
            Form::BooleanOrRegister => {
                word.text.parse().ok().map(|value| Ok(Operand::Boolean(value)))
            }
            Form::Function | Form::FunctionOrRegister | Form::MethodOrRegister
                if word.text != "void" =>
            {
                Some(names::check_function(word).map(|()| self.name(word.text)))
            }
            Form::Block => Some(names::check_block(word).map(|()| self.name(word.text))),
            Form::Module => {
                Some(names::check_module(word.text, word.span).map(|()| self.name(word.text)))
            }
            Form::Name => Some(Ok(self.name(word.text))),
            _ => None,
        };
        literal.unwrap_or_else(|| Err(wrong_form(mnemonic, param, word)))
    }

    fn in_quotes(
        &mut self,
        mnemonic: &Word<'_>,
        param: &Param,
        word: &Word<'_>,
    ) -> Result<Operand> {
        let literal = match param.form {
            Form::String => self.quoted(word, Some(Escapes::Numeric))?,
            Form::TextOrRegister => self
                .quoted(word, Some(Escapes::Numeric))
                .and_then(|text| literals::check_unicode(text, word))?,
            Form::Atom => self.quoted(word, Some(Escapes::Simple))?,
            Form::Tag => self.quoted(word, None)?,
            Form::Module => {
                self.out.evidence.old = true;
                let name = self.quoted(word, None)?;
                return names::check_module(&name, word.span).map(|()| self.name(&name));
            }
            _ => return Err(wrong_form(mnemonic, param, word)),
        };
        Ok(Operand::Literal(self.out.module.symbols.intern(&literal)))
    }

    fn name(&mut self, text: &str) -> Operand {
        Operand::Name(self.out.module.symbols.intern(text))
    }
}

#[cold]
fn missing(mnemonic: &Word<'_>, param: &Param, span: Span) -> Box<Finding> {
    let message = format!(
        "`{}` needs its `{}` operand: {}",
        mnemonic.text,
        param.name,
        param.form.description()
    );
    Finding::new(Rule::InvalidOperand, span, message).into()
}

#[cold]
fn wrong_form(mnemonic: &Word<'_>, param: &Param, word: &Word<'_>) -> Box<Finding> {
    let message = format!(
        "the `{}` operand of `{}` must be {}",
        param.name,
        mnemonic.text,
        param.form.description()
    );
    Finding::new(Rule::InvalidOperand, word.span, message).into()
}
