//! The nom grammar of a statement.
//!
//! ```text
//! statement   = [phrase] [comment] end-of-line
//! phrase      = mnemonic {operand} [".block:" name] | directive
//! directive   = (".function:" | ".closure:" | ".block:" | ".signature:" | ".bsignature:"
//!                 | ".import:" | ".mark:") name
//!             | ".name:" (word | register) name | ".info:" name quoted
//!             | ".unused:" {operand} | ".end"
//! operand     = (register | bracket) [set] | word | quoted
//! bracket     = ["^"] (round | list)
//! round       = ("(" | "*(") phrase ")"
//! list        = "[" {round | comment | line-break} "]"
//! ```
//!
//! `[[attributes]]` and `.iota: N` may stand between any two tokens.
//!
//! Each rule appends its tokens to the statement, and none backtracks once it has. A mistake is
//! recorded and stepped over, so a half-typed line still gives all its tokens. Only a limit
//! abandons a statement, as a [`nom::Err::Failure`].

use std::cell::{Cell, RefCell};

use nom::Parser;
use nom::branch::alt;
use nom::combinator::{not, opt, peek, success, value, verify};
use nom::multi::{many0_count, many1_count};

use super::lexical::{
    self, Input, NO_MATCH, Parsed, blanks, comment, line_break, rest_of_line, tag,
};
use super::mistake::{Mistake, intended_directive};
use super::{Directive, IOTA_RESET, MAX_LINE_BYTES, MAX_NESTING, Token, TokenKind};
use crate::source::Span;

/// The state of parsing one statement.
pub(super) struct Grammar<'a> {
    text: &'a str,
    start: usize,
    tokens: RefCell<&'a mut Vec<Token>>,
    /// The first mistake. Later ones are most often its consequences.
    mistake: Cell<Option<(Mistake, Span)>>,
    open_brackets: Cell<usize>,
}

impl<'a> Grammar<'a> {
    /// Appends the tokens of the statement at `start`. Returns its end and its first mistake.
    #[inline]
    pub fn parse(
        text: &'a str,
        start: usize,
        tokens: &'a mut Vec<Token>,
    ) -> (usize, Option<(Mistake, Span)>) {
        let (mistake, open_brackets) = (Cell::new(None), Cell::new(0));
        let grammar = Self { text, start, tokens: tokens.into(), mistake, open_brackets };
        let rest = match grammar.statement(&text.as_bytes()[start..]) {
            Ok((rest, ())) => rest,
            Err(_) => grammar.abandon(),
        };
        if grammar.offset(rest) - start > MAX_LINE_BYTES {
            grammar.mistake.set(Some((Mistake::TooLong, Span::new(start, start))));
        }
        (grammar.offset(rest), grammar.mistake.get())
    }

    #[inline(always)]
    fn statement(&self, input: Input<'a>) -> Parsed<'a> {
        let (input, ()) = self.gap(input.strip_prefix(b"    ").unwrap_or(input))?;
        let (mut input, ()) = self.phrase(input)?;
        loop {
            input = match input {
                [] => return Ok((input, ())),
                [b'\n', rest @ ..] | [b'\r', b'\n', rest @ ..] => return Ok((rest, ())),
                [b')' | b']', ..] => {
                    let (rest, ()) =
                        self.skip(Mistake::ClosesNothing, lexical::character, input)?;
                    self.operands(rest)?.0
                }
                [b'\r', ..] => {
                    let (rest, ()) = self.skip(Mistake::Unexpected, rest_of_line, input)?;
                    rest
                }
                _ => self.token(TokenKind::Comment, comment, input)?.0,
            };
        }
    }

    #[inline(always)]
    fn phrase(&self, input: Input<'a>) -> Parsed<'a> {
        match self.token(TokenKind::Mnemonic, lexical::word, input) {
            Ok((rest, ())) => self.operands(rest),
            Err(NO_MATCH) if lexical::is_end_of_phrase(input) => Ok((input, ())),
            Err(NO_MATCH) => alt((|i| self.directive(i), |i| self.headless(i))).parse(input),
            limit => limit,
        }
    }

    /// A phrase that starts with neither a mnemonic nor a directive.
    #[cold]
    fn headless(&self, input: Input<'a>) -> Parsed<'a> {
        if self.offset(input) == self.start && lexical::conflict_marker(input).is_ok() {
            return self.skip(Mistake::ConflictMarker, lexical::conflict_marker, input);
        }
        let first = self.tokens.borrow().len();
        let (rest, ()) = self.operand(input)?;
        self.blame(Mistake::ExpectedInstruction, self.tokens.borrow()[first].span);
        self.operands(rest)
    }

    #[inline]
    fn operands(&self, mut input: Input<'a>) -> Parsed<'a> {
        while !lexical::is_end_of_phrase(input) {
            (input, ()) = self.operand(input)?;
        }
        Ok((input, ()))
    }

    #[inline(always)]
    fn operand(&self, input: Input<'a>) -> Parsed<'a> {
        match self.register(input) {
            Ok((rest, ())) => self.set(rest),
            Err(NO_MATCH) => self.other_operand(input),
            limit => limit,
        }
    }

    fn other_operand(&self, input: Input<'a>) -> Parsed<'a> {
        // One byte picks the rule, which is much faster than trying each in turn.
        let outcome = match input {
            [b'"' | b'\'', ..] => self.quoted(input),
            [b'(' | b'[' | b'^' | b'*' | b'%', ..] => {
                self.bracket(input).and_then(|(rest, ())| self.set(rest))
            }
            [b'.', b'a'..=b'z', ..] => self.nested_block(input),
            _ => self.word(input),
        };
        if outcome == Err(NO_MATCH) { self.junk(input) } else { outcome }
    }

    #[inline(always)]
    fn register(&self, input: Input<'a>) -> Parsed<'a> {
        let (rest, sigil) = lexical::register(input)?;
        self.push(TokenKind::Register(sigil), input, rest)
    }

    /// A register set, if one is there.
    #[inline(always)]
    fn set(&self, input: Input<'a>) -> Parsed<'a> {
        match lexical::set_name(input) {
            Ok((rest, name)) => self.push(TokenKind::Set(name), input, rest),
            Err(_) => Ok((input, ())),
        }
    }

    #[inline(always)]
    fn word(&self, input: Input<'a>) -> Parsed<'a> {
        self.token(TokenKind::Word, lexical::word, input)
    }

    #[inline]
    fn quoted(&self, input: Input<'a>) -> Parsed<'a> {
        // After a mistake, a quote is as likely to be the end of a literal as its start.
        let may_span_lines = self.mistake.get().is_none();
        self.token(TokenKind::Quoted, |i| lexical::quoted(may_span_lines, i), input)
    }

    fn bracket(&self, input: Input<'a>) -> Parsed<'a> {
        let (rest, caret) = opt(|i| self.token(TokenKind::Caret, tag("^"), i)).parse(input)?;
        match alt((|i| self.round(true, i), |i| self.list(i))).parse(rest) {
            Err(NO_MATCH) if caret.is_some() => {
                self.blame(Mistake::LoneCaret, self.span(input, &input[1..]));
                Ok((rest, ()))
            }
            outcome => outcome,
        }
    }

    /// An instruction in round brackets. As an operand, it stands for its own first operand.
    fn round(&self, is_operand: bool, input: Input<'a>) -> Parsed<'a> {
        let (rest, dereferenced) = lexical::open(input)?;
        let opening = self.span(input, rest);
        let first = self.tokens.borrow().len();
        let (rest, ()) = self.push(TokenKind::Open { dereferenced }, input, rest)?;
        let (rest, ()) = self.nested(opening, |i| self.phrase(i), rest)?;
        if !rest.starts_with(b")") {
            self.blame(Mistake::Unclosed, opening);
            return Ok((rest, ()));
        }
        let parts = || {
            self.tokens.borrow()[first + 1..]
                .iter()
                .filter(|it| !it.kind.is_aside())
                .take(2)
                .count()
        };
        if is_operand && parts() < 2 {
            self.blame(Mistake::NoOperandInBrackets, self.span(input, &rest[1..]));
        }
        self.push(TokenKind::Close, rest, &rest[1..])
    }

    fn list(&self, input: Input<'a>) -> Parsed<'a> {
        not(tag("[[")).parse(input)?;
        let (rest, ()) = self.token(TokenKind::OpenList, tag("["), input)?;
        let opening = self.span(input, &input[1..]);
        let item = alt((|i| self.round(false, i), |i| self.list_break(i), |i| self.misfit(i)));
        let (rest, _) = self.nested(opening, many0_count(item), rest)?;
        if !rest.starts_with(b"]") {
            self.blame(Mistake::Unclosed, opening);
            return Ok((rest, ()));
        }
        self.push(TokenKind::CloseList, rest, &rest[1..])
    }

    /// The comments and line endings before the next item of a list, or before its `]`.
    fn list_break(&self, input: Input<'a>) -> Parsed<'a> {
        let line_ends = many1_count((opt(comment), line_break, blanks));
        peek((line_ends, alt((value((), lexical::open), value((), tag("]")))))).parse(input)?;
        let comment = |i| self.token(TokenKind::Comment, comment, i);
        let line_break = |i| self.token(TokenKind::LineBreak, line_break, i);
        value((), many0_count(alt((comment, line_break)))).parse(input)
    }

    /// What stands in a list but is no item.
    #[cold]
    fn misfit(&self, input: Input<'a>) -> Parsed<'a> {
        if lexical::is_end_of_phrase(input) {
            return Err(NO_MATCH);
        }
        let first = self.tokens.borrow().len();
        let (rest, ()) = self.operand(input)?;
        self.blame(Mistake::NotAnItem, self.tokens.borrow()[first].span);
        Ok((rest, ()))
    }

    /// Parses the `contents` of the bracket that starts with `opening`.
    fn nested<T>(
        &self,
        opening: Span,
        mut contents: impl Parser<Input<'a>, Output = T, Error = ()>,
        input: Input<'a>,
    ) -> Parsed<'a, T> {
        let depth = self.open_brackets.get();
        if depth == MAX_NESTING {
            return self.exceed(Mistake::TooDeep, opening);
        }
        self.open_brackets.set(depth + 1);
        let outcome = contents.parse(input);
        self.open_brackets.set(depth);
        outcome
    }

    fn directive(&self, input: Input<'a>) -> Parsed<'a> {
        let (rest, _) = lexical::directive(input)?;
        let span = self.span(input, rest);
        let written = &self.text[span.range()];
        let directive = Directive::spelt(written).unwrap_or_else(|| {
            self.blame(Mistake::UnknownDirective, span);
            intended_directive(written)
        });
        if self.open_brackets.get() > 0 && (directive.is_top_level() || directive == Directive::End)
        {
            self.blame(Mistake::DirectiveInBrackets, span);
        }
        let (rest, ()) = self.push(TokenKind::Directive(directive), input, rest)?;
        let word = |i| self.word(i);
        match directive {
            Directive::Unused | Directive::Unknown => self.operands(rest),
            Directive::End => self.arguments(directive, span, success(()), rest),
            Directive::Info => self.arguments(directive, span, (word, |i| self.quoted(i)), rest),
            Directive::Name => {
                let register = |i: Input<'a>| match i {
                    [b'%', ..] => self.register(i),
                    _ => Err(NO_MATCH),
                };
                self.arguments(directive, span, (alt((register, word)), word), rest)
            }
            _ => self.arguments(directive, span, word, rest),
        }
    }

    /// What follows the directive at `span`, which must be just what is `expected`.
    fn arguments<T>(
        &self,
        directive: Directive,
        span: Span,
        expected: impl Parser<Input<'a>, Output = T, Error = ()>,
        input: Input<'a>,
    ) -> Parsed<'a> {
        let before = self.tokens.borrow().len();
        let (mut rest, found) = opt(expected).parse(input)?;
        if found.is_none() {
            // The one place that backtracks: `expected` may have matched in part.
            self.tokens.borrow_mut().truncate(before);
        } else if lexical::is_end_of_phrase(rest) {
            return Ok((rest, ()));
        }
        (rest, ()) = self.operands(rest)?;
        self.blame(Mistake::Arguments(directive), span.to(self.last_span()));
        Ok((rest, ()))
    }

    /// The definition of a block, in place of its name.
    fn nested_block(&self, input: Input<'a>) -> Parsed<'a> {
        let is_block = |written: &[u8]| written == Directive::Block.spelling().as_bytes();
        verify(lexical::directive, is_block).parse(input)?;
        self.directive(input)
    }

    /// Steps over text that starts no operand.
    #[cold]
    fn junk(&self, input: Input<'a>) -> Parsed<'a> {
        match input {
            [b'"' | b'\'', ..] => self.skip(Mistake::Unterminated, rest_of_line, input),
            [b'[', b'[', ..] => self.skip(Mistake::UnclosedAttributes, rest_of_line, input),
            [b'%' | b'@' | b'*', ..] => self.skip(Mistake::BareSigil, lexical::character, input),
            // What follows is most likely prose, in another assembler's comment.
            [b'#' | b'/', ..] => self.skip(Mistake::Unexpected, rest_of_line, input),
            _ if lexical::directive(input).is_ok() => {
                self.skip(Mistake::DirectiveAmongOperands, lexical::directive, input)
            }
            _ => self.skip(Mistake::Unexpected, lexical::character, input),
        }
    }

    /// The blanks between two tokens, and any asides among them.
    #[inline(always)]
    fn gap(&self, input: Input<'a>) -> Parsed<'a> {
        match input {
            [b' ', b'%' | b'a'..=b'z', ..] => return Ok((&input[1..], ())),
            [b'\n' | b'a'..=b'z', ..] => return Ok((input, ())),
            _ => {}
        }
        match blanks(input)?.0 {
            rest @ ([b'[', b'[', ..] | [b'.', b'i', b'o', ..]) => self.asides(rest),
            rest => Ok((rest, ())),
        }
    }

    #[cold]
    fn asides(&self, input: Input<'a>) -> Parsed<'a> {
        let attributes = |input| {
            let (rest, ()) = lexical::attributes(input)?;
            self.record(TokenKind::Attributes, input, rest)?;
            blanks(rest)
        };
        value((), many0_count(alt((attributes, |i| self.iota_reset(i))))).parse(input)
    }

    fn iota_reset(&self, input: Input<'a>) -> Parsed<'a, Input<'a>> {
        let (rest, _) = tag(IOTA_RESET).parse(input)?;
        self.record(TokenKind::IotaReset, input, rest)?;
        let (number, _) = blanks(rest)?;
        let (rest, _) = opt(lexical::word).parse(number)?;
        if self.text[self.span(number, rest).range()].parse::<u32>().is_err() {
            self.blame(Mistake::IotaStart, self.span(input, rest));
        }
        if rest.len() < number.len() {
            self.record(TokenKind::IotaStart, number, rest)?;
        }
        blanks(rest)
    }

    /// Appends what `parser` matches as a token, and moves on to the next.
    #[inline(always)]
    fn token<T>(
        &self,
        kind: TokenKind,
        mut parser: impl Parser<Input<'a>, Output = T, Error = ()>,
        input: Input<'a>,
    ) -> Parsed<'a> {
        let (rest, _) = parser.parse(input)?;
        self.push(kind, input, rest)
    }

    #[inline(always)]
    fn push(&self, kind: TokenKind, input: Input<'a>, rest: Input<'a>) -> Parsed<'a> {
        self.record(kind, input, rest)?;
        self.gap(rest)
    }

    #[inline(always)]
    fn record(&self, kind: TokenKind, input: Input<'a>, rest: Input<'a>) -> Parsed<'a> {
        let mut tokens = self.tokens.borrow_mut();
        // Checked only here, the limit costs nothing and still bounds the memory.
        if tokens.len() == tokens.capacity() && self.offset(rest) - self.start > MAX_LINE_BYTES {
            return self.exceed(Mistake::TooLong, Span::new(self.start, self.start));
        }
        tokens.push(Token { kind, span: self.span(input, rest) });
        Ok((rest, ()))
    }

    /// Blames what `parser` matches, and steps over it.
    #[cold]
    fn skip<T>(
        &self,
        mistake: Mistake,
        mut parser: impl Parser<Input<'a>, Output = T, Error = ()>,
        input: Input<'a>,
    ) -> Parsed<'a> {
        let (rest, _) = parser.parse(input)?;
        self.blame(mistake, self.span(input, rest));
        self.push(TokenKind::Skipped, input, rest)
    }

    #[cold]
    fn blame(&self, mistake: Mistake, span: Span) {
        self.mistake.set(self.mistake.get().or(Some((mistake, span))));
    }

    #[cold]
    fn exceed<T>(&self, limit: Mistake, span: Span) -> Parsed<'a, T> {
        self.mistake.set(Some((limit, span)));
        Err(nom::Err::Failure(()))
    }

    /// Skips the rest of a line that is past a limit.
    #[cold]
    fn abandon(&self) -> Input<'a> {
        let mut tokens = self.tokens.borrow_mut();
        let start = tokens.last().map_or(self.start, |token| token.span.end as usize);
        let input = &self.text.as_bytes()[start..];
        let (rest, ()) = rest_of_line(input).unwrap_or_default();
        tokens.push(Token { kind: TokenKind::Skipped, span: self.span(input, rest) });
        line_break(rest).map_or(rest, |(next_line, _)| next_line)
    }

    fn last_span(&self) -> Span {
        self.tokens.borrow().last().map_or_else(Span::default, |token| token.span)
    }

    #[inline(always)]
    fn offset(&self, rest: Input<'a>) -> usize {
        self.text.len() - rest.len()
    }

    #[inline(always)]
    fn span(&self, input: Input<'a>, rest: Input<'a>) -> Span {
        Span::new(self.offset(input), self.offset(rest))
    }
}
