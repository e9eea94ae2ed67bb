//! The statements between a header and its `.end`.

use super::Result;
use super::brackets::{Expansion, Phrase, Word, WordKind};
use super::items::{Header, Lowerer, body_kind, intended, only_name, unknown_directive};
use super::jumps::Jumps;
use crate::diagnostic::{Finding, Rule, Suggester};
use crate::ir::{Body, BodyKind, Code, Origin};
use crate::isa::{Control, Op};
use crate::source::Span;
use crate::syntax::{MAX_NESTING, Parser};

/// A body under construction.
#[derive(Debug, Default)]
pub(super) struct Draft<'s> {
    pub code: Code,
    pub jumps: Jumps<'s>,
    expansion: Expansion<'s>,
}

/// What lowering one instruction needs to know of its body.
pub(super) struct Scope<'a, 's> {
    pub header: &'a Header<'a>,
    pub code: &'a mut Code,
    pub jumps: &'a mut Jumps<'s>,
    pub suggester: &'a mut Suggester,
}

impl<'s> Lowerer<'s> {
    /// Lowers a body and adds it to the module, after the blocks nested in it.
    pub fn body(&mut self, header: &Header<'_>, depth: usize) {
        let mut draft = self.spare_drafts.pop().unwrap_or_default();
        let (end, clean) = self.statements(header, &mut draft, depth);
        let Draft { code, jumps, .. } = &mut draft;
        let jumps_resolved = jumps.resolve(self.text, code, clean, &mut self.out.findings);
        let origin =
            if header.broken || !clean || !jumps_resolved || !self.check_ending(header, code) {
                Origin::Broken
            } else if header.exempt {
                Origin::Exempt
            } else {
                Origin::Source
            };
        let code = code.finish();
        let name = self.out.module.symbols.intern(header.name);
        let Header { kind, name_span, span, .. } = *header;
        self.out.module.push(Body { name, kind, origin, name_span, span: span.to(end), code });
        draft.code.clear();
        self.spare_drafts.push(draft);
    }

    /// Returns where the body ended, and whether every statement was lowered.
    fn statements(
        &mut self,
        header: &Header<'_>,
        draft: &mut Draft<'s>,
        depth: usize,
    ) -> (Span, bool) {
        let Draft { code, jumps, expansion } = draft;
        let mut scope =
            Scope { header, code, jumps, suggester: &mut Suggester::among(Op::ALL.len()) };
        let mut iota = 1;
        let mut clean = true;
        while !self.parser.is_done() {
            let start = self.parser.position();
            let parsed = self.parser.statement(&mut self.tokens);
            if let Some((directive, span)) = self.leading_directive()
                && body_kind(directive).is_some()
            {
                self.parser = Parser::new(self.text, start);
                let message = format!("`{}` has no `.end` before this definition", header.name);
                self.report(
                    Finding::new(Rule::InvalidSyntax, span, message)
                        .related(header.span, "it starts here"),
                );
                return (Span::new(start, start), false);
            }
            if let [token] = self.tokens[..] {
                let written = &self.text[token.span.range()];
                if written == ".end" {
                    return (token.span, self.recover(parsed).is_some() && clean);
                } else if matches!(written, "end" | ".end:" | ".END") {
                    self.report(unknown_directive(written, token.span));
                    return (token.span, false);
                }
            }
            let expanded =
                parsed.and_then(|()| expansion.expand(self.text, &self.tokens, &mut iota));
            if self.recover(expanded).is_none() {
                clean = false;
                continue;
            }
            for phrase in &expansion.phrases {
                let lowered =
                    self.phrase(phrase, &expansion.words[phrase.words.clone()], &mut scope, depth);
                clean &= self.recover(lowered).is_some();
            }
        }
        self.report(Finding::new(
            Rule::InvalidSyntax,
            header.span,
            format!("`{}` has no `.end`", header.name),
        ));
        (Span::new(self.text.len(), self.text.len()), false)
    }

    fn phrase(
        &mut self,
        phrase: &Phrase,
        words: &[Word<'s>],
        scope: &mut Scope<'_, 's>,
        depth: usize,
    ) -> Result<()> {
        match words {
            [directive, rest @ ..] if directive.kind == WordKind::Directive => {
                self.directive(directive, phrase, rest, scope)
            }
            [rest @ .., directive, name]
                if directive.kind == WordKind::Directive && directive.text == ".block:" =>
            {
                if depth == MAX_NESTING {
                    self.skip_body();
                    let message = format!("blocks nest more than {MAX_NESTING} deep");
                    return Err(Finding::new(Rule::LimitExceeded, directive.span, message).into());
                }
                let full_name = format!("{}__nested__{}", scope.header.name, name.text);
                let mut header = self.header(BodyKind::Block, name, &full_name, phrase);
                header.exempt |= scope.header.exempt;
                self.body(&header, depth + 1);
                // Like a bracket, the definition stands for its name.
                let words = [rest, &[Word { text: &full_name, ..*name }]].concat();
                self.instruction(&Phrase { attributes: None, ..phrase.clone() }, &words, scope)
            }
            _ => self.instruction(phrase, words, scope),
        }
    }

    fn directive(
        &mut self,
        directive: &Word<'s>,
        phrase: &Phrase,
        words: &[Word<'s>],
        scope: &mut Scope<'_, 's>,
    ) -> Result<()> {
        match directive.text {
            ".name:" => {
                self.registers.define(scope.header.name_span, phrase, words, &mut self.out.findings)
            }
            ".mark:" => scope.jumps.mark(only_name(".mark:", phrase, words)?, scope.code.len()),
            ".unused:" => Ok(()),
            ".end" => Err(Finding::new(
                Rule::InvalidSyntax,
                phrase.span,
                "`.end` stands alone on its line",
            )
            .into()),
            written => {
                // Doing what was meant keeps one slip from causing more.
                if let Some(meant @ (".name:" | ".mark:")) = intended(written) {
                    let _ =
                        self.directive(&Word { text: meant, ..*directive }, phrase, words, scope);
                }
                Err(unknown_directive(written, directive.span).into())
            }
        }
    }

    /// Skips to the `.end` of the body that has just been opened.
    fn skip_body(&mut self) {
        let mut open = 1usize;
        while open > 0 && !self.parser.is_done() {
            // Mistakes in it would only be noise.
            let _ = self.parser.statement(&mut self.tokens);
            match self
                .tokens
                .iter()
                .map(|token| &self.text[token.span.range()])
                .find(|word| matches!(*word, ".block:" | ".end"))
            {
                Some(".end") => open -= 1,
                Some(_) => open += 1,
                None => {}
            }
        }
    }

    /// Whether execution cannot run off the end.
    fn check_ending(&mut self, header: &Header<'_>, code: &Code) -> bool {
        let exit = if header.kind == BodyKind::Block { Op::Leave } else { Op::Return };
        let last = code.iter().next_back();
        match last {
            Some(last) if last.op == Op::Halt && header.kind != BodyKind::Block => {
                let message =
                    format!("`{}` ends with `halt`, which stops the whole process", header.name);
                self.report(
                    Finding::new(Rule::FinalHalt, last.span, message)
                        .help("use `return` to go back to the caller"),
                );
            }
            Some(last) if matches!(last.row().control, Control::Exit | Control::Jump) => {}
            _ => {
                let span = last.map_or(header.name_span, |last| last.span);
                let message = format!("execution runs off the end of `{}`", header.name);
                self.report(
                    Finding::new(Rule::MissingReturn, span, message)
                        .help(format!("add `{exit}` before its `.end`")),
                );
                return false;
            }
        }
        true
    }
}
