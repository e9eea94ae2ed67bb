//! The statements between a header and its `.end`.

use super::brackets::{Expansion, Phrase, Word, WordKind};
use super::broken::Damage;
use super::index::{Definition, Namespace, Usage};
use super::items::{Header, Lowerer};
use super::jumps::Jumps;
use crate::diagnostic::{Finding, Rule, Suggester};
use crate::ir::{Body, BodyKind, Code, Origin};
use crate::isa::{Control, Op};
use crate::source::Span;
use crate::syntax::{self, Directive, MAX_NESTING, Parser, TokenKind};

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
    pub damage: &'a mut Damage,
    pub suggester: &'a mut Suggester,
    /// How many bodies it is nested in.
    depth: usize,
}

impl<'s> Lowerer<'s> {
    /// Lowers a body and adds it to the module, after the blocks nested in it.
    pub fn body(&mut self, header: &Header<'_>, depth: usize) {
        let mut draft = self.spare_drafts.pop().unwrap_or_default();
        let Draft { code, jumps, expansion } = &mut draft;
        let mut damage = Damage::default();
        let suggester = &mut Suggester::among(Op::ALL.len());
        let mut scope = Scope { header, code, jumps, damage: &mut damage, suggester, depth };
        let end = self.statements(&mut scope, expansion);
        jumps.resolve(self.text, code, &mut damage, &mut self.out.findings);
        damage.hides_flow |= header.broken;
        damage.hides_flow |= if damage.is_none() {
            !self.check_ending(header, code)
        } else {
            !code.ops().next_back().is_some_and(ends_body)
        };
        let (origin, broken_lines) = match (damage.is_none(), header.exempt) {
            (true, false) => (Origin::Source, Vec::new()),
            (true, true) => (Origin::Exempt, Vec::new()),
            (false, false) => (Origin::Broken, damage.into_lines(code)),
            (false, true) => (Origin::Broken, Vec::new()),
        };

        let Header { kind, name_span, span, .. } = *header;
        let span = span.to(end);
        if let Some(index) = &mut self.out.index {
            index.bodies.push(Definition { name: header.name.into(), kind, name_span, span });
        }
        let name = self.out.module.symbols.intern(header.name);
        let code = code.finish();
        self.out.module.push(Body { name, kind, origin, name_span, span, code, broken_lines });
        draft.code.clear();
        self.spare_drafts.push(draft);
    }

    /// Lowers the statements of a body, and returns where it ended.
    fn statements(&mut self, scope: &mut Scope<'_, 's>, expansion: &mut Expansion<'s>) -> Span {
        let header = scope.header;
        let mut iota = 1;
        while !self.parser.is_done() {
            let start = self.parser.position();
            let parsed = self.parser.statement(&mut self.tokens);
            let head = syntax::head(&self.tokens);
            match head.map(|head| (head.kind, head.span)) {
                Some((TokenKind::Directive(directive), span)) if directive.opens_body() => {
                    self.parser = Parser::new(self.text, start);
                    let message = format!("`{}` has no `.end` before this definition", header.name);
                    let finding = Finding::new(Rule::InvalidSyntax, span, message);
                    self.report(finding.related(header.span, "it starts here"));
                    scope.damage.hides_flow = true;
                    return Span::new(start, start);
                }
                Some((TokenKind::Directive(Directive::End), span)) => {
                    scope.damage.hides_flow |= self.recover(parsed).is_none();
                    return span;
                }
                Some((TokenKind::Mnemonic, span))
                    if &self.text[span.range()] == "end"
                        && self.tokens[1..].iter().all(|it| it.kind.is_aside()) =>
                {
                    self.report(syntax::unknown_directive("end", span));
                    scope.damage.hides_flow = true;
                    return span;
                }
                _ => {}
            }
            expansion.expand(self.text, &self.tokens, &mut iota);
            let is_whole = self.recover(parsed).is_some();
            if !is_whole {
                let resets_iota = self.tokens.iter().any(|it| it.kind == TokenKind::IotaReset);
                scope.damage.hides_count = true;
                scope.damage.hides_flow |= resets_iota || expansion.phrases.is_empty();
            }
            let first = scope.code.len();
            for phrase in &expansion.phrases {
                self.phrase(phrase, &expansion.words[phrase.words.clone()], is_whole, scope);
            }
            if scope.code.len() > first + 1 {
                scope.jumps.bracketed(first..scope.code.len());
            }
        }
        let message = format!("`{}` has no `.end`", header.name);
        self.report(Finding::new(Rule::InvalidSyntax, header.span, message));
        scope.damage.hides_flow = true;
        Span::new(self.text.len(), self.text.len())
    }

    /// Unless its statement `is_whole`, a mistake in it has been reported, and no other will be.
    #[inline(always)]
    fn phrase(
        &mut self,
        phrase: &Phrase,
        words: &[Word<'s>],
        is_whole: bool,
        scope: &mut Scope<'_, 's>,
    ) {
        const BLOCK: WordKind = WordKind::Directive(Directive::Block);
        match words {
            [Word { kind: WordKind::Directive(directive), .. }, ..] => {
                self.directive(*directive, words, is_whole, scope);
            }
            [_, .., Word { kind: BLOCK, .. }, _] => {
                self.nested_block(phrase, words, is_whole, scope)
            }
            _ => self.whole_or_broken(phrase, words, is_whole, scope),
        }
    }

    #[inline(always)]
    fn whole_or_broken(
        &mut self,
        phrase: &Phrase,
        words: &[Word<'_>],
        is_whole: bool,
        scope: &mut Scope<'_, 's>,
    ) {
        if is_whole {
            match self.instruction(phrase, words, scope) {
                Ok(()) => return,
                Err(finding) => self.report(finding),
            }
        }
        self.broken_instruction(words, phrase.span, scope);
    }

    /// Lowers an instruction whose last operand is `.block: NAME`, and that block.
    fn nested_block(
        &mut self,
        phrase: &Phrase,
        words: &[Word<'s>],
        is_whole: bool,
        scope: &mut Scope<'_, 's>,
    ) {
        let [rest @ .., directive, name] = words else { return };
        if scope.depth == MAX_NESTING {
            self.skip_body();
            let message = format!("blocks nest more than {MAX_NESTING} deep");
            self.report(Finding::new(Rule::LimitExceeded, directive.span, message));
            scope.damage.hides_flow = true;
            return;
        }
        self.mention(name, Namespace::NestedBlock(scope.header.name_span), Usage::Definition);
        let full_name = format!("{}__nested__{}", scope.header.name, name.text);
        let mut header = self.header(BodyKind::Block, name, &full_name, phrase, is_whole);
        header.exempt |= scope.header.exempt;
        self.body(&header, scope.depth + 1);
        // Like a bracket, the definition stands for its name.
        let words = [rest, &[Word::new(WordKind::Bare, &full_name, name.span)]].concat();
        let phrase = Phrase { attributes: None, ..phrase.clone() };
        self.whole_or_broken(&phrase, &words, is_whole, scope);
    }

    /// Does what was meant even by a broken directive, so that one slip causes no more findings.
    fn directive(
        &mut self,
        directive: Directive,
        words: &[Word<'s>],
        is_whole: bool,
        scope: &mut Scope<'_, 's>,
    ) {
        let body = scope.header.name_span;
        let outcome = match (directive, words) {
            (Directive::Name, [_, index, name, ..]) => {
                let defined = self.registers.define(body, index, name, &mut self.out.findings);
                self.mention(name, Namespace::Register(self.registers.owner), Usage::Definition);
                defined
            }
            (Directive::Mark, [_, name, ..]) => {
                self.mention(name, Namespace::Mark(body), Usage::Definition);
                scope.jumps.mark(name, scope.code.len())
            }
            (Directive::Unused, [_, registers @ ..]) => {
                for word in registers.iter().filter(|it| matches!(it.kind, WordKind::Register(_))) {
                    self.mention(word, Namespace::Register(self.registers.owner), Usage::Reference);
                }
                Ok(())
            }
            _ => {
                let message = format!("`{}` cannot stand inside a body", words[0].text);
                Err(Finding::new(Rule::InvalidSyntax, words[0].span, message).into())
            }
        };
        scope.damage.hides_flow |= !is_whole || self.recover(outcome).is_none();
    }

    /// Skips to the `.end` of the body that has just been opened.
    fn skip_body(&mut self) {
        let mut open = 1usize;
        while open > 0 && !self.parser.is_done() {
            // Mistakes in it would only be noise.
            let _ = self.parser.statement(&mut self.tokens);
            open += usize::from(syntax::opens_body(&self.tokens));
            open -= usize::from(syntax::leading_directive(&self.tokens) == Some(Directive::End));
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
            Some(last) if ends_body(last.op) => {}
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

fn ends_body(op: Op) -> bool {
    matches!(op.row().control, Control::Exit | Control::Jump)
}
