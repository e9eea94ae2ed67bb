//! One version of one text, and what can be told from that text alone.

use std::cell::OnceCell;
use std::path::PathBuf;

use gen_lsp_types::{Location, Position, Range, TextEdit, Uri};

use super::lines::{Encoding, Lines};
use crate::diagnostic::Order;
use crate::lower::{self, Definition, Index, Mention, Namespace, Usage};
use crate::source::{BOM, Source, Span};
use crate::syntax::{Parser, Token, TokenKind};

/// Each part is computed when it is first needed.
#[derive(Debug)]
pub(super) struct File {
    pub uri: Uri,
    pub path: PathBuf,
    /// Its base is 0.
    pub source: Source,
    /// The editor's number for this text, or `None` if it was read from disk.
    pub version: Option<i32>,
    encoding: Encoding,
    lines: OnceCell<Lines>,
    syntax: OnceCell<Syntax>,
    index: OnceCell<Index>,
}

#[derive(Debug, Default)]
struct Syntax {
    tokens: Vec<Token>,
    /// For each statement, its offset and the position of its first token.
    statements: Vec<(u32, usize)>,
}

impl File {
    pub fn new(
        uri: Uri,
        path: PathBuf,
        source: &Source,
        version: Option<i32>,
        encoding: Encoding,
    ) -> Self {
        let (lines, syntax, index) = Default::default();
        Self { uri, path, source: source.at(0), version, encoding, lines, syntax, index }
    }

    /// The same file with another text.
    pub fn with_source(&self, source: &Source) -> Self {
        Self::new(self.uri.clone(), self.path.clone(), source, None, self.encoding)
    }

    pub fn text(&self) -> &str {
        self.source.text()
    }

    pub fn slice(&self, span: Span) -> &str {
        self.source.slice(span)
    }

    pub fn lines(&self) -> &Lines {
        self.lines.get_or_init(|| {
            // An editor that opens the file will not count its byte order mark.
            let hides_bom = self.version.is_none() && self.text().starts_with(BOM);
            Lines::new(self.text(), if hides_bom { BOM.len() } else { 0 }, self.encoding)
        })
    }

    pub fn offset(&self, position: Position) -> u32 {
        self.lines().offset(self.text(), position)
    }

    pub fn span(&self, range: Range) -> Span {
        let start = self.offset(range.start);
        Span { start, end: self.offset(range.end).max(start) }
    }

    pub fn range(&self, span: Span) -> Range {
        Range::new(self.lines().position(span.start), self.lines().position(span.end))
    }

    pub fn location(&self, span: Span) -> Location {
        Location { uri: self.uri.clone(), range: self.range(span) }
    }

    pub fn edit(&self, span: Span, new_text: impl Into<String>) -> TextEdit {
        TextEdit { range: self.range(span), new_text: new_text.into() }
    }

    fn syntax(&self) -> &Syntax {
        self.syntax.get_or_init(|| {
            let (mut parser, mut tokens) = (Parser::new(self.text(), 0), Vec::new());
            let mut syntax = Syntax::default();
            while !parser.is_done() {
                syntax.statements.push((parser.position() as u32, syntax.tokens.len()));
                // The findings tell of the mistakes.
                let _ = parser.statement(&mut tokens);
                syntax.tokens.extend(&tokens);
            }
            if self.text().ends_with('\n') {
                syntax.statements.push((parser.position() as u32, syntax.tokens.len()));
            }
            syntax
        })
    }

    /// The tokens that overlap a span, or touch it.
    pub fn tokens_near(&self, span: Span) -> &[Token] {
        let tokens = &self.syntax().tokens;
        let tokens = &tokens[tokens.partition_point(|token| token.span.end < span.start)..];
        &tokens[..tokens.partition_point(|token| token.span.start <= span.end)]
    }

    /// The word, register or literal under a cursor, or else just before it.
    pub fn token_at(&self, offset: u32) -> Option<Token> {
        use TokenKind::{Caret, Close, CloseList, LineBreak, Open, OpenList};
        let is_punctuation = |token: &&Token| {
            matches!(token.kind, Open { .. } | Close | OpenList | CloseList | Caret | LineBreak)
        };
        let near = self.tokens_near(Span { start: offset, end: offset });
        near.iter().rev().find(|token| !is_punctuation(token)).copied()
    }

    /// The tokens of every statement, blank ones included.
    pub fn statements(&self) -> impl Iterator<Item = &[Token]> {
        (0..self.syntax().statements.len()).map(|number| self.statement(number))
    }

    /// The tokens of the statement that holds `offset`.
    pub fn statement_at(&self, offset: u32) -> &[Token] {
        self.statement(self.statement_number(offset))
    }

    fn statement_number(&self, offset: u32) -> usize {
        self.syntax().statements.partition_point(|&(start, _)| start <= offset).saturating_sub(1)
    }

    fn statement(&self, number: usize) -> &[Token] {
        let Syntax { tokens, statements } = self.syntax();
        let first = |number| statements.get(number).map_or(tokens.len(), |&(_, first)| first);
        &tokens[first(number)..first(number + 1)]
    }

    /// The unbroken run of comment lines above the statement that holds `offset`, from the top.
    pub fn comments_above(&self, offset: u32) -> Vec<&str> {
        let above = (0..self.statement_number(offset)).rev().map(|number| self.statement(number));
        let comments = above.map_while(|statement| match statement {
            [Token { kind: TokenKind::Comment, span }] => Some(self.slice(*span)),
            _ => None,
        });
        let mut comments: Vec<_> = comments.collect();
        comments.reverse();
        comments
    }

    /// What the comments above a statement say to people.
    pub fn documentation(&self, offset: u32) -> String {
        let prose = self.comments_above(offset).into_iter().filter(|it| Order::of(it).is_none());
        let lines: Vec<_> = prose.map(|it| it.trim_start_matches([';', '-']).trim()).collect();
        lines.join("\n").trim().into()
    }

    pub fn index(&self) -> &Index {
        self.index.get_or_init(|| lower::index(&self.source))
    }

    /// The mentions that start within a span.
    pub fn mentions_in(&self, span: Span) -> &[Mention] {
        let mentions = &self.index().mentions;
        let mentions = &mentions[mentions.partition_point(|it| it.span.start < span.start)..];
        &mentions[..mentions.partition_point(|it| it.span.start < span.end)]
    }

    /// The name under a cursor. On a register's sigil, that is the register's name.
    pub fn mention_at(&self, offset: u32) -> Option<Mention> {
        self.mentions_in(self.token_at(offset)?.span).first().copied()
    }

    /// Every mention of one name.
    pub fn mentions_of(&self, namespace: Namespace, name: &str) -> impl Iterator<Item = &Mention> {
        let mentions = self.index().mentions.iter();
        mentions.filter(move |it| it.namespace == namespace && self.slice(it.span) == name)
    }

    /// The first definition of a name.
    pub fn definition_of(&self, namespace: Namespace, name: &str) -> Option<Mention> {
        self.mentions_of(namespace, name).find(|it| it.usage == Usage::Definition).copied()
    }

    /// The bodies that hold `offset`, from the outermost.
    pub fn bodies_at(&self, offset: u32) -> impl DoubleEndedIterator<Item = &Definition> {
        let is_open_there = move |body: &&Definition| {
            // A body that lacks its `.end` has a place for the cursor at its very end.
            let is_unclosed = || !self.slice(body.span).ends_with(".end");
            body.span.start <= offset
                && (offset < body.span.end || offset == body.span.end && is_unclosed())
        };
        self.index().bodies.iter().filter(is_open_there)
    }

    /// The line ending that the text uses.
    pub fn line_ending(&self) -> &'static str {
        let first_line = self.text().split_inclusive('\n').next();
        if first_line.is_some_and(|line| line.ends_with("\r\n")) { "\r\n" } else { "\n" }
    }
}
