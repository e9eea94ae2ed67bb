//! The top level of a file: definitions, declarations and metadata.

use std::ops::Range;

use super::Result;
use super::body::Draft;
use super::brackets::{Expansion, Phrase, Word, WordKind, attribute_names};
use super::dialect::Evidence;
use super::names::{self, RegisterNames};
use crate::diagnostic::{Finding, Rule, closest};
use crate::ir::escape::{self, Escapes};
use crate::ir::{BodyKind, Declaration, Declared, Module};
use crate::source::Span;
use crate::syntax::{Parser, Token, TokenKind};

const TOP_LEVEL_DIRECTIVES: [&str; 7] =
    [".function:", ".closure:", ".block:", ".signature:", ".bsignature:", ".info:", ".import:"];
const BODY_DIRECTIVES: [&str; 5] = [".end", ".name:", ".mark:", ".iota:", ".unused:"];

/// What one stretch of a file lowers to.
#[derive(Debug, Default)]
pub(super) struct Fragment {
    pub module: Module,
    pub findings: Vec<Finding>,
    pub evidence: Evidence,
    /// The offset at which lowering stopped.
    pub end: usize,
}

impl Fragment {
    /// Lowers the items that start within `range`, however far the last one reaches.
    pub fn lower(text: &str, range: Range<usize>) -> Self {
        let mut lowerer = Lowerer {
            text,
            parser: Parser::new(text, range.start),
            tokens: Vec::new(),
            registers: RegisterNames::default(),
            spare_drafts: Vec::new(),
            out: Self::default(),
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
    pub fn report(&mut self, finding: impl Into<Box<Finding>>) {
        self.out.findings.push(*finding.into());
    }

    /// Reports the error, if there is one.
    pub fn recover<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|finding| self.report(finding)).ok()
    }

    /// The directive that starts the current statement, if one does.
    pub fn leading_directive(&self) -> Option<(&'s str, Span)> {
        let token = self.tokens.first().filter(|token| token.kind == TokenKind::Directive)?;
        Some((&self.text[token.span.range()], token.span))
    }

    fn items(&mut self, end: usize) {
        let mut expansion = Expansion::default();
        // After one line that belongs in a body, the lines up to the next item are one mistake.
        let mut astray = false;
        while self.parser.position() < end {
            let parsed = self.parser.statement(&mut self.tokens);
            let directive =
                self.leading_directive().map(|(written, span)| (written, span, intended(written)));
            match directive {
                Some((written, span, Some(meant))) if TOP_LEVEL_DIRECTIVES.contains(&meant) => {
                    astray = false;
                    if written != meant {
                        self.report(unknown_directive(written, span));
                    }
                    let expanded =
                        parsed.and_then(|()| expansion.expand(self.text, &self.tokens, &mut 0));
                    let outcome = expanded.and_then(|()| self.item(meant, &expansion));
                    if self.recover(outcome).is_none() {
                        astray = body_kind(meant).is_some();
                    }
                }
                _ if parsed.is_ok() && self.tokens.is_empty() => {}
                _ if astray => astray = !matches!(directive, Some((".end", ..))),
                _ => {
                    astray = !matches!(directive, Some((".end", ..)));
                    let finding = parsed.err().unwrap_or_else(|| self.outside_body().into());
                    self.report(finding);
                }
            }
        }
    }

    fn outside_body(&self) -> Finding {
        let span = self.tokens[0].span;
        match self.leading_directive() {
            Some((".end", _)) => {
                Finding::new(Rule::InvalidSyntax, span, "this `.end` closes nothing")
            }
            Some((written, _)) if !BODY_DIRECTIVES.contains(&written) => {
                unknown_directive(written, span)
            }
            _ => Finding::new(
                Rule::InvalidSyntax,
                span,
                "this line stands outside any function or block",
            )
            .help("put it between `.function: name/0` and `.end`"),
        }
    }

    fn item(&mut self, directive: &str, expansion: &Expansion<'s>) -> Result<()> {
        let [phrase] = &expansion.phrases[..] else {
            let message = format!("`{directive}` takes no brackets");
            return Err(Finding::new(Rule::InvalidSyntax, self.tokens[0].span, message).into());
        };
        let words = &expansion.words[1..];
        if directive == ".info:" {
            return self.info(phrase, words);
        }
        let name = only_name(directive, phrase, words)?;
        let kind = match (directive, body_kind(directive)) {
            (_, Some(kind)) => {
                let header = self.header(kind, name, name.text, phrase);
                self.registers.clear();
                self.body(&header, 0);
                return Ok(());
            }
            (".signature:", _) => names::check_function(name).map(|()| Declared::Function)?,
            (".bsignature:", _) => names::check_block(name).map(|()| Declared::Block)?,
            _ => names::check_module(name.text, name.span).and_then(|()| self.linkage(phrase))?,
        };
        self.declare(kind, name.text, name.span);
        Ok(())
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
    ) -> Header<'a> {
        let valid = if kind == BodyKind::Block {
            names::check_block(word)
        } else {
            names::check_function(word)
        };
        let broken = self.recover(valid).is_none();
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

    fn info(&mut self, phrase: &Phrase, words: &[Word<'s>]) -> Result<()> {
        let [key @ Word { kind: WordKind::Bare, .. }, value @ Word { kind: WordKind::Quoted, .. }] =
            words
        else {
            let message = "`.info:` needs a key and a quoted value";
            return Err(Finding::new(Rule::InvalidOperand, phrase.span, message).into());
        };
        let literal = self.quoted(value, Some(Escapes::Simple))?;
        let value =
            String::from_utf8_lossy(&escape::decode(&literal, Escapes::Simple)).into_owned();
        self.out.module.metadata.entry(key.text.into()).or_insert(value);
        Ok(())
    }
}

/// The one bare word that follows a directive.
pub(super) fn only_name<'a, 's>(
    directive: &str,
    phrase: &Phrase,
    words: &'a [Word<'s>],
) -> Result<&'a Word<'s>> {
    match words {
        [name] if name.kind == WordKind::Bare => Ok(name),
        _ => {
            let span = words.last().map_or(phrase.span, |word| word.span);
            Err(Finding::new(
                Rule::InvalidOperand,
                span,
                format!("`{directive}` needs exactly one name"),
            )
            .into())
        }
    }
}

pub(super) fn body_kind(directive: &str) -> Option<BodyKind> {
    match directive {
        ".function:" => Some(BodyKind::Function),
        ".closure:" => Some(BodyKind::Closure),
        ".block:" => Some(BodyKind::Block),
        _ => None,
    }
}

/// The directive that was written, or else the one that was probably meant.
pub(super) fn intended(written: &str) -> Option<&'static str> {
    let all = || TOP_LEVEL_DIRECTIVES.into_iter().chain(BODY_DIRECTIVES);
    all().find(|&directive| directive == written).or_else(|| closest(written, all()))
}

pub(super) fn unknown_directive(written: &str, span: Span) -> Finding {
    if TOP_LEVEL_DIRECTIVES.contains(&written) {
        return Finding::new(
            Rule::InvalidSyntax,
            span,
            format!("`{written}` cannot stand inside a body"),
        );
    }
    Finding::new(Rule::UnknownInstruction, span, format!("unknown directive `{written}`"))
        .suggest(intended(written))
}
