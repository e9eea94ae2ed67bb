//! Matches a phrase's words against a row of the instruction table.

use super::Result;
use super::body::Scope;
use super::brackets::{Phrase, Word, WordKind};
use super::dialect::{self, OLD_SPELLINGS, Rewrite, set_of};
use super::index::{Namespace, Usage};
use super::items::Lowerer;
use super::{literals, names};
use crate::diagnostic::{Finding, Rule};
use crate::ir::escape::Escapes;
use crate::ir::{Access, Instruction, Operand, Register, Set};
use crate::isa::{DefaultSet, Form, MAX_OPERANDS, Omitted, Op, Param, Support};
use crate::source::Span;
use crate::syntax::{SetName, closest_directive};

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
                    Box::new(finding.help(form(op, mnemonic)))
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
        Err(unknown_instruction(mnemonic, scope))
    }

    pub fn operands(
        &mut self,
        op: Op,
        mnemonic: &Word<'_>,
        mut words: &[Word<'_>],
        span: Span,
        operands: &mut Operands,
        scope: &mut Scope<'_, 's>,
    ) -> Result<()> {
        let params = op.row().params;
        if let [.., before, last] = words
            && last.kind == WordKind::Bare
            && before.set.is_some()
            && SetName::spelt(last.text.as_bytes()).is_some()
        {
            self.warn_of_second_set(before, last);
            words = &words[..words.len() - 1];
        }
        if let (Op::Frame, [_, hint @ Word { kind: WordKind::Register(_), .. }, rest @ ..]) =
            (op, words)
        {
            // The callee's register count, which the kernel no longer reads.
            let hint = self.count(mnemonic, &params[0], hint, scope)?;
            self.out.evidence.largest_frame_hint = self.out.evidence.largest_frame_hint.max(hint);
            self.operands(op, mnemonic, &words[..1], span, operands, scope)?;
            self.warn_of_surplus(op, mnemonic, rest);
            return Ok(());
        }
        if words.len() > params.len() {
            return self.operands_with_surplus(op, mnemonic, words, span, operands, scope);
        }

        let is_optional = |param: &&Param| param.omitted != Omitted::Required;
        let is_short = words.len() < params.len();
        let mut written = words.iter();
        for (position, param) in params.iter().enumerate() {
            // The operands left out are the last of those that may be.
            let is_omitted = is_short
                && is_optional(&param)
                && params[position..].iter().filter(is_optional).count()
                    <= params.len() - position - written.len();
            let word = if is_omitted {
                None
            } else {
                Some(written.next().ok_or_else(|| missing(mnemonic, param, span))?)
            };
            match word {
                Some(word) if !is_optional(&param) || !word.is("default") => {
                    let value = self.operand(mnemonic, param, word, operands, scope)?;
                    operands.push(value, word.extent());
                }
                _ => self.supply(param, operands, span, scope),
            }
        }
        Ok(())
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

    #[inline(always)]
    fn operand(
        &mut self,
        mnemonic: &Word<'_>,
        param: &Param,
        word: &Word<'_>,
        earlier: &Operands,
        scope: &mut Scope<'_, 's>,
    ) -> Result<Operand> {
        if let Some(set) = word.set {
            self.out.evidence.saw_set(set);
        }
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
                let index = self.register_index(word, scope)?;
                let set = word.set.map_or_else(|| earlier.default_set(param), set_of);
                Register { access, set, index }.into()
            }
            (Form::Count | Form::Slot { .. }, _) => {
                let mut word = *word;
                word.kind = kind;
                Operand::Count(self.count(mnemonic, param, &word, scope)?)
            }
            (Form::RegisterOrVoid, WordKind::Bare) if word.text == "void" => Operand::Void,
            (Form::Target, WordKind::Bare) => {
                self.mention(word, Namespace::Mark(scope.header.name_span), Usage::Reference);
                let target = scope.jumps.target(word, scope.code.len(), earlier.count)?;
                self.out.module.has_offset_targets |= matches!(target, Operand::Offset(_));
                target
            }
            (_, WordKind::Bare) => self.bare(mnemonic, param, word)?,
            (_, WordKind::Quoted) => self.in_quotes(mnemonic, param, word)?,
            _ => return Err(wrong_form(mnemonic, param, word)),
        })
    }

    #[inline(always)]
    fn register_index(&mut self, word: &Word<'_>, scope: &mut Scope<'_, 's>) -> Result<u16> {
        self.mention(word, Namespace::Register(self.registers.owner), Usage::Reference);
        self.registers.index(word, scope.suggester)
    }

    fn count(
        &mut self,
        mnemonic: &Word<'_>,
        param: &Param,
        word: &Word<'_>,
        scope: &mut Scope<'_, 's>,
    ) -> Result<u16> {
        let WordKind::Register(access) = word.kind else {
            return Err(wrong_form(mnemonic, param, word));
        };
        let count = self.register_index(word, scope)?;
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
                self.mention(word, Namespace::Function, Usage::Reference);
                Some(names::check_function(word).map(|()| self.name(word.text)))
            }
            Form::Block => {
                self.mention(word, Namespace::Block, Usage::Reference);
                Some(names::check_block(word).map(|()| self.name(word.text)))
            }
            Form::Module => {
                self.mention(word, Namespace::Module, Usage::Reference);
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

pub(super) fn form(op: Op, mnemonic: &Word<'_>) -> String {
    format!("the form is `{}`", op.row().to_string().replacen(op.mnemonic(), mnemonic.text, 1))
}

#[cold]
fn unknown_instruction(mnemonic: &Word<'_>, scope: &mut Scope<'_, '_>) -> Box<Finding> {
    let name = mnemonic.text;
    let suggestion = match name.strip_suffix(':') {
        Some(label) => Some(
            closest_directive(&format!(".{name}")).map_or(format!(".mark: {label}"), Into::into),
        ),
        None => scope.suggester.closest(name, dialect::mnemonics()).map(Into::into),
    };
    let message = format!("unknown instruction `{name}`");
    Finding::new(Rule::UnknownInstruction, mnemonic.span, message)
        .suggest(suggestion.as_deref())
        .into()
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
