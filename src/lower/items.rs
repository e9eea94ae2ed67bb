//! The top level of a file: definitions, declarations and metadata.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::body::Draft;
use super::brackets::{Expansion, Phrase, Word, WordKind, attribute_names};
use super::dialect::Evidence;
use super::index::{Index, Namespace, Usage};
use super::names::{self, RegisterNames};
use super::{MAX_ERRORS, Result};
use crate::diagnostic::{Finding, Rule, closest};
use crate::ir::escape::{self, Escapes};
use crate::ir::{BodyKind, Declaration, Declared, Module};
use crate::source::Span;
use crate::syntax::{self, Directive, Parser, Token, TokenKind};

/// What one stretch of a file lowers to.
#[derive(Debug, Default)]
pub(super) struct Fragment {
    pub module: Module,
    pub findings: Vec<Finding>,
    pub evidence: Evidence,
    /// Its names, if they are to be recorded.
    pub index: Option<Index>,
    /// The offset at which lowering stopped.
    pub end: usize,
}

impl Fragment {
    /// Adds the items that start within `range`, however far the last one reaches.
    ///
    /// It stops early once the file's `errors`, which it adds to, are too many.
    pub fn lower(self, text: &str, range: Range<usize>, errors: &AtomicUsize) -> Self {
        let mut lowerer = Lowerer {
            text,
            parser: Parser::new(text, range.start),
            tokens: Vec::new(),
            registers: RegisterNames::default(),
            spare_drafts: Vec::new(),
            errors,
            out: self,
        };
        lowerer.items(range.end);
        Self { end: lowerer.parser.position(), ..lowerer.out }
    }

    pub fn append(&mut self, next: Self) {
        self.module.absorb(next.module);
        self.findings.extend(next.findings);
        self.evidence.merge(next.evidence);
        self.end = next.end;
    }
}

/// The state of lowering one stretch of a file.
pub(super) struct Lowerer<'s> {
    pub text: &'s str,
    pub parser: Parser<'s>,
    /// The statement being lowered.
    pub tokens: Vec<Token>,
    pub registers: RegisterNames<'s>,
    /// Buffers for the next bodies to reuse.
    pub spare_drafts: Vec<Draft<'s>>,
    errors: &'s AtomicUsize,
    pub out: Fragment,
}

/// The line that opens a body.
pub(super) struct Header<'a> {
    pub kind: BodyKind,
    pub name: &'a str,
    pub name_span: Span,
    pub span: Span,
    pub exempt: bool,
    pub broken: bool,
}

impl<'s> Lowerer<'s> {
    #[cold]
    pub fn report(&mut self, finding: impl Into<Box<Finding>>) {
        let finding = *finding.into();
        if finding.is_error() && self.errors.fetch_add(1, Ordering::Relaxed) >= MAX_ERRORS {
            self.parser = Parser::new(self.text, self.text.len());
        }
        self.out.findings.push(finding);
    }

    /// Reports the error, if there is one.
    pub fn recover<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|finding| self.report(finding)).ok()
    }

    fn items(&mut self, end: usize) {
        let mut expansion = Expansion::default();
        // After one line that belongs in a body, the lines up to the next item are one mistake.
        let mut astray = false;
        while self.parser.position() < end {
            let parsed = self.parser.statement(&mut self.tokens);
            match syntax::leading_directive(&self.tokens) {
                Some(directive) if directive.is_top_level() => {
                    let is_whole = self.recover(parsed).is_some();
                    expansion.expand(self.text, &self.tokens, &mut 0);
                    astray = !self.item(directive, &expansion, is_whole) && directive.opens_body();
                }
                _ if parsed.is_ok()
                    && self.tokens.iter().all(|it| it.kind == TokenKind::Comment) => {}
                directive => {
                    if !astray {
                        let finding = parsed.err().unwrap_or_else(|| self.outside_body().into());
                        self.report(finding);
                    }
                    astray = directive != Some(Directive::End);
                }
            }
        }
    }

    fn outside_body(&self) -> Finding {
        let Token { kind, span } = self.tokens[0];
        if kind == TokenKind::Directive(Directive::End) {
            return Finding::new(Rule::InvalidSyntax, span, "this `.end` closes nothing");
        }
        Finding::new(Rule::InvalidSyntax, span, "this line stands outside any function or block")
            .help("put it between `.function: name/0` and `.end`")
    }

    /// Lowers a top-level directive, and its body if it has one. Returns whether it had a name.
    ///
    /// Unless the statement `is_whole`, its mistake has been reported, and no other will be.
    fn item(&mut self, directive: Directive, expansion: &Expansion<'s>, is_whole: bool) -> bool {
        let [phrase] = &expansion.phrases[..] else { return false };
        let [_, name @ Word { kind: WordKind::Bare, .. }, rest @ ..] = &expansion.words[..] else {
            return false;
        };
        let declared = match (directive, rest) {
            (Directive::Function | Directive::Closure | Directive::Block, _) => {
                let (kind, namespace) = match directive {
                    Directive::Function => (BodyKind::Function, Namespace::Function),
                    Directive::Closure => (BodyKind::Closure, Namespace::Function),
                    _ => (BodyKind::Block, Namespace::Block),
                };
                self.mention(name, namespace, Usage::Definition);
                let header = self.header(kind, name, name.text, phrase, is_whole);
                self.registers.start(name.span);
                self.body(&header, 0);
                return true;
            }
            (Directive::Info, [value]) if is_whole => self.info(name, value).map(|()| None),
            (Directive::Signature, _) => {
                self.mention(name, Namespace::Function, Usage::Declaration);
                names::check_function(name).map(|()| Some(Declared::Function))
            }
            (Directive::BlockSignature, _) => {
                self.mention(name, Namespace::Block, Usage::Declaration);
                names::check_block(name).map(|()| Some(Declared::Block))
            }
            (Directive::Import, _) => {
                self.mention(name, Namespace::Module, Usage::Reference);
                names::check_module(name.text, name.span)
                    .and_then(|()| self.linkage(phrase))
                    .map(Some)
            }
            _ => Ok(None),
        };
        match declared {
            Ok(Some(kind)) => self.declare(kind, name.text, name.span),
            Err(finding) if is_whole => self.report(finding),
            _ => {}
        }
        true
    }

    fn declare(&mut self, kind: Declared, name: &str, span: Span) {
        let module = &mut self.out.module;
        module.declarations.push(Declaration { name: module.symbols.intern(name), kind, span });
    }

    fn has_attribute(&self, phrase: &Phrase, wanted: &str) -> bool {
        attribute_names(self.text, phrase.attributes).any(|(name, _)| name == wanted)
    }

    pub fn header<'a>(
        &mut self,
        kind: BodyKind,
        word: &Word<'_>,
        name: &'a str,
        phrase: &Phrase,
        is_whole: bool,
    ) -> Header<'a> {
        let valid = if kind == BodyKind::Block {
            names::check_block(word)
        } else {
            names::check_function(word)
        };
        let broken = !is_whole || self.recover(valid).is_none();
        self.attribute(phrase, &["no_sa", "linked"]);
        let exempt = self.has_attribute(phrase, "no_sa");
        if self.has_attribute(phrase, "linked") {
            self.declare(Declared::LinkedBody, name, word.span);
        }
        Header { kind, name, name_span: word.span, span: phrase.span, exempt, broken }
    }

    /// The first of `known` that the phrase has as an attribute. Warns of any others.
    pub fn attribute(&mut self, phrase: &Phrase, known: &[&'static str]) -> Option<&'s str> {
        let mut found = None;
        for (name, span) in attribute_names(self.text, Some(phrase.attributes?)) {
            if known.contains(&name) {
                found.get_or_insert(name);
            } else {
                let finding = Finding::new(
                    Rule::UnknownAttribute,
                    span,
                    format!("the attribute `{name}` means nothing here"),
                );
                self.report(finding.suggest(closest(name, known.iter().copied())));
            }
        }
        found
    }

    fn linkage(&mut self, phrase: &Phrase) -> Result<Declared> {
        match self.attribute(phrase, &["static", "dynamic", "linked"]) {
            Some("static") => Ok(Declared::StaticImport),
            Some(_) if self.has_attribute(phrase, "linked") => Ok(Declared::LinkedImport),
            Some(_) => Ok(Declared::DynamicImport),
            None => Err(Finding::new(
                Rule::InvalidOperand,
                phrase.span,
                "this import does not say how to link",
            )
            .help("write `.import: [[static]] name` or `.import: [[dynamic]] name`")
            .into()),
        }
    }

    fn info(&mut self, key: &Word<'s>, value: &Word<'s>) -> Result<()> {
        let literal = self.quoted(value, Some(Escapes::Simple))?;
        let value =
            String::from_utf8_lossy(&escape::decode(&literal, Escapes::Simple)).into_owned();
        self.out.module.metadata.entry(key.text.into()).or_insert(value);
        Ok(())
    }
}
