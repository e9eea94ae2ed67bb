//! Expands one statement's brackets and `iota`s into a sequence of plain phrases.

use std::ops::Range;

use super::Result;
use crate::diagnostic::{Finding, Rule};
use crate::ir::Access;
use crate::source::Span;
use crate::syntax::{Token, TokenKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum WordKind {
    Bare,
    Directive,
    Register(Access),
    Quoted,
}

/// A token, or what a bracket or an `iota` stands for.
#[derive(Clone, Copy, Debug)]
pub(super) struct Word<'s> {
    pub kind: WordKind,
    /// The spelling, without a sigil but with any quotes.
    pub text: &'s str,
    /// The value of an `iota`, or the length of a list.
    pub counted: Option<u32>,
    /// Whether it stands for a bracket, and so is not next to what follows it.
    pub bracketed: bool,
    pub span: Span,
}

impl Word<'_> {
    pub fn is(&self, keyword: &str) -> bool {
        self.kind == WordKind::Bare && self.text == keyword
    }
}

/// One instruction or directive without brackets. It has at least one word.
#[derive(Clone, Debug)]
pub(super) struct Phrase {
    pub words: Range<usize>,
    /// The `[[...]]` written in it, if any.
    pub attributes: Option<Span>,
    pub span: Span,
}

/// The phrases of one statement, in the order in which they run.
#[derive(Debug, Default)]
pub(super) struct Expansion<'s> {
    pub phrases: Vec<Phrase>,
    pub words: Vec<Word<'s>>,
    /// The words of the phrases that are still being read, outermost first.
    unfinished: Vec<Word<'s>>,
}

impl<'s> Expansion<'s> {
    /// Expands `tokens`, whose brackets are balanced, drawing on and advancing `iota`.
    pub fn expand(&mut self, text: &'s str, tokens: &[Token], iota: &mut u32) -> Result<()> {
        self.phrases.clear();
        self.words.clear();
        self.unfinished.clear();
        // Most statements are plain words from end to end.
        for token in tokens {
            match plain_word(text, *token, iota) {
                Some(word) => self.words.push(word),
                None => {
                    std::mem::swap(&mut self.words, &mut self.unfinished);
                    let next = self.unfinished.len();
                    return Reader { expansion: self, text, tokens, next }
                        .rest_of_phrase(0, 0, iota)
                        .map(drop);
                }
            }
        }
        if let (Some(first), Some(last)) = (tokens.first(), tokens.last()) {
            self.phrases.push(Phrase {
                words: 0..tokens.len(),
                attributes: None,
                span: first.span.to(last.span),
            });
        }
        Ok(())
    }
}

/// The word that a token is, unless it has a part in expansion.
#[inline(always)]
fn plain_word<'s>(text: &'s str, Token { kind, span }: Token, iota: &mut u32) -> Option<Word<'s>> {
    let text = &text[span.range()];
    let (kind, text) = match kind {
        TokenKind::Word => (WordKind::Bare, text),
        TokenKind::Register(access) => (WordKind::Register(access), text[1..].trim_ascii_start()),
        TokenKind::Quoted => (WordKind::Quoted, text),
        TokenKind::Directive if text != ".iota:" => (WordKind::Directive, text),
        _ => return None,
    };
    let counted = (text == "iota").then(|| std::mem::replace(iota, iota.saturating_add(1)));
    Some(Word { kind, text, counted, bracketed: false, span })
}

struct Reader<'a, 's> {
    expansion: &'a mut Expansion<'s>,
    text: &'s str,
    tokens: &'a [Token],
    next: usize,
}

impl<'s> Reader<'_, 's> {
    fn take(&mut self) -> Option<Token> {
        let token = self.tokens.get(self.next).copied();
        self.next += usize::from(token.is_some());
        token
    }

    /// Reads up to a closing bracket or the end, and returns the phrase's first operand.
    fn phrase(&mut self, iota: &mut u32) -> Result<Option<Word<'s>>> {
        self.rest_of_phrase(self.expansion.unfinished.len(), self.next, iota)
    }

    /// Goes on with the phrase whose words start at `base`, and whose tokens at `first`.
    fn rest_of_phrase(
        &mut self,
        base: usize,
        first: usize,
        iota: &mut u32,
    ) -> Result<Option<Word<'s>>> {
        let mut end = self.next;
        let mut attributes = None;
        let mut postponed = Vec::new();
        while let Some(token) = self.take() {
            let word = match token.kind {
                TokenKind::Close | TokenKind::CloseList => break,
                TokenKind::Directive if &self.text[token.span.range()] == ".iota:" => {
                    *iota = self.iota_start(token)?;
                    None
                }
                TokenKind::Word
                | TokenKind::Register(_)
                | TokenKind::Quoted
                | TokenKind::Directive => plain_word(self.text, token, iota),
                TokenKind::Attributes => {
                    attributes = Some(token.span);
                    None
                }
                TokenKind::Open { .. } | TokenKind::OpenList => Some(self.bracket(token, iota)?),
                TokenKind::Caret => {
                    let before = self.expansion.phrases.len();
                    let opening = self.take().unwrap_or(token);
                    let word = self.bracket(opening, iota)?;
                    postponed.extend(self.expansion.phrases.drain(before..));
                    Some(word)
                }
            };
            self.expansion.unfinished.extend(word);
            end = self.next;
        }

        let Expansion { phrases, words, unfinished } = &mut *self.expansion;
        let first_operand = unfinished.get(base + 1).copied();
        if unfinished.len() > base {
            let start = words.len();
            words.extend_from_slice(&unfinished[base..]);
            unfinished.truncate(base);
            let span = self.tokens[first].span.to(self.tokens[end - 1].span);
            phrases.push(Phrase { words: start..words.len(), attributes, span });
        }
        phrases.append(&mut postponed);
        Ok(first_operand)
    }

    fn iota_start(&mut self, directive: Token) -> Result<u32> {
        let span = self.take().unwrap_or(directive).span;
        let message = "`.iota:` needs the number to count from";
        self.text[span.range()]
            .parse()
            .map_err(|_| Finding::new(Rule::InvalidOperand, span, message).into())
    }

    /// Reads the bracket that `opening` starts, and returns the word that it stands for.
    fn bracket(&mut self, opening: Token, iota: &mut u32) -> Result<Word<'s>> {
        let invalid = |span, message| Box::new(Finding::new(Rule::InvalidSyntax, span, message));
        match opening.kind {
            TokenKind::Open { dereferenced } => {
                let operand = self.phrase(iota)?;
                let span = opening.span.to(self.tokens[self.next - 1].span);
                let message = "an instruction in brackets needs an operand to stand for";
                let mut word =
                    Word { bracketed: true, ..operand.ok_or_else(|| invalid(span, message))? };
                if dereferenced {
                    word.kind = WordKind::Register(Access::Pointer);
                }
                Ok(word)
            }
            TokenKind::OpenList => {
                let (mut count, mut iota) = (0, 0);
                let mut span = opening.span;
                while let Some(token) = self.take() {
                    span = span.to(token.span);
                    match token.kind {
                        TokenKind::CloseList => break,
                        TokenKind::Open { .. } => self.phrase(&mut iota)?,
                        _ => {
                            return Err(invalid(
                                token.span,
                                "a list holds only instructions in round brackets",
                            ));
                        }
                    };
                    count += 1;
                }
                let kind = WordKind::Register(Access::Direct);
                Ok(Word { kind, text: "[...]", counted: Some(count), bracketed: true, span })
            }
            _ => Err(invalid(opening.span, "`^` must stand before `(` or `[`")),
        }
    }
}

/// The names in a `[[a, b{value}]]`, each with its place.
pub(super) fn attribute_names(
    text: &str,
    attributes: Option<Span>,
) -> impl Iterator<Item = (&str, Span)> {
    let inside = attributes.map_or(0..0, |span| span.start as usize + 2..span.end as usize - 2);
    let mut offset = inside.start;
    text[inside].split_inclusive([',', '}']).filter_map(move |item| {
        let start = offset + item.len() - item.trim_start().len();
        offset += item.len();
        let name = item.split(['{', ',']).next()?.trim();
        (!name.is_empty()).then_some((name, Span::new(start, start + name.len())))
    })
}
