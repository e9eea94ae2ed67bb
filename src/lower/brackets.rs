//! Expands one statement's brackets and `iota`s into a sequence of plain phrases.

use std::ops::Range;

use crate::ir::Access;
use crate::source::Span;
use crate::syntax::{Directive, SetName, Sigil, Token, TokenKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum WordKind {
    Bare,
    Directive(Directive),
    Register(Access),
    Quoted,
    /// Text that the parser stepped over.
    Skipped,
}

/// A mnemonic, directive or operand. A bracket is replaced by the operand that it stands for.
#[derive(Clone, Copy, Debug)]
pub(super) struct Word<'s> {
    pub kind: WordKind,
    /// The spelling, without a sigil but with any quotes.
    pub text: &'s str,
    /// The value of an `iota`, or the length of a list.
    pub counted: Option<u32>,
    /// Whether it stands for a bracket, and so is not next to what follows it.
    pub bracketed: bool,
    pub set: Option<SetName>,
    /// Where it was written, without its set.
    pub span: Span,
    /// The end of its set, if that stands right after it.
    end: u32,
}

impl<'s> Word<'s> {
    /// The text of the count that a list stands for.
    pub const LIST: &'static str = "[...]";

    #[inline(always)]
    pub fn new(kind: WordKind, text: &'s str, span: Span) -> Self {
        Self { kind, text, counted: None, bracketed: false, set: None, span, end: span.end }
    }

    #[inline(always)]
    pub fn is(&self, keyword: &str) -> bool {
        self.kind == WordKind::Bare && self.text == keyword
    }

    /// Where it was written, with its set.
    pub fn extent(&self) -> Span {
        Span { end: self.end, ..self.span }
    }

    /// Where its text was written, without a sigil.
    pub fn name_span(&self) -> Span {
        Span { start: self.span.end - self.text.len() as u32, ..self.span }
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
    /// Expands a statement's `tokens`, drawing on and advancing `iota`.
    #[inline]
    pub fn expand(&mut self, text: &'s str, mut tokens: &[Token], iota: &mut u32) {
        self.phrases.clear();
        self.words.clear();
        if let [code @ .., Token { kind: TokenKind::Comment, .. }] = tokens {
            tokens = code;
        }
        // Most statements are plain words from end to end.
        for (next, &token) in tokens.iter().enumerate() {
            if !push_plain(&mut self.words, text, token, iota) {
                self.unfinished.clear();
                std::mem::swap(&mut self.words, &mut self.unfinished);
                Reader { expansion: self, text, tokens, next }.rest_of_phrase(0, 0, iota);
                return;
            }
        }
        if let (Some(first), Some(last)) = (tokens.first(), tokens.last()) {
            let span = Span { end: last.span.end, ..first.span };
            self.phrases.push(Phrase { words: 0..self.words.len(), attributes: None, span });
        }
    }
}

/// Adds a token to the words, unless it has a part in expansion.
#[inline(always)]
fn push_plain<'s>(words: &mut Vec<Word<'s>>, text: &'s str, token: Token, iota: &mut u32) -> bool {
    let kind = match token.kind {
        TokenKind::Mnemonic | TokenKind::Word => WordKind::Bare,
        TokenKind::Register(Sigil::Percent) => WordKind::Register(Access::Direct),
        TokenKind::Register(Sigil::At) => WordKind::Register(Access::Indirect),
        TokenKind::Register(Sigil::Star) => WordKind::Register(Access::Pointer),
        TokenKind::Quoted => WordKind::Quoted,
        TokenKind::Directive(directive) => WordKind::Directive(directive),
        TokenKind::Skipped => WordKind::Skipped,
        TokenKind::Set(set) => {
            if let Some(word) = words.last_mut() {
                word.set = Some(set);
                word.end = if word.bracketed { word.end } else { token.span.end };
            }
            return true;
        }
        _ => return false,
    };
    let text = token.bare(text);
    let counted = (text == "iota").then(|| std::mem::replace(iota, iota.saturating_add(1)));
    words.push(Word { counted, ..Word::new(kind, text, token.span) });
    true
}

struct Reader<'a, 's> {
    expansion: &'a mut Expansion<'s>,
    text: &'s str,
    tokens: &'a [Token],
    next: usize,
}

impl<'s> Reader<'_, 's> {
    /// The next token, unless it closes a bracket.
    fn take(&mut self) -> Option<Token> {
        let token = self.tokens.get(self.next).copied();
        let token = token.filter(|it| !matches!(it.kind, TokenKind::Close | TokenKind::CloseList));
        self.next += usize::from(token.is_some());
        token
    }

    /// Steps over a closing bracket. A statement with a mistake may lack it.
    fn close(&mut self, kind: TokenKind) {
        self.next += usize::from(self.tokens.get(self.next).is_some_and(|it| it.kind == kind));
    }

    /// Reads the phrase in round brackets, and returns its first operand.
    fn round(&mut self, iota: &mut u32) -> Option<Word<'s>> {
        let operand = self.rest_of_phrase(self.expansion.unfinished.len(), self.next, iota);
        self.close(TokenKind::Close);
        operand
    }

    /// Goes on with the phrase whose words start at `base`, and whose tokens at `first`.
    fn rest_of_phrase(&mut self, base: usize, first: usize, iota: &mut u32) -> Option<Word<'s>> {
        let mut attributes = None;
        let mut postponed = Vec::new();
        let mut is_postponed = false;
        while let Some(token) = self.take() {
            let before = self.expansion.phrases.len();
            let word = match token.kind {
                TokenKind::Open { dereferenced } => self.round(iota).map(|operand| {
                    let pointer = WordKind::Register(Access::Pointer);
                    let kind = if dereferenced { pointer } else { operand.kind };
                    Word { kind, bracketed: true, set: None, end: operand.span.end, ..operand }
                }),
                TokenKind::OpenList => Some(self.list(token)),
                _ => {
                    match token.kind {
                        TokenKind::Caret => is_postponed = true,
                        TokenKind::Attributes => attributes = Some(token.span),
                        TokenKind::IotaStart => self.reset(token, iota),
                        _ => _ = push_plain(&mut self.expansion.unfinished, self.text, token, iota),
                    }
                    continue;
                }
            };
            self.expansion.unfinished.extend(word);
            if std::mem::take(&mut is_postponed) {
                postponed.extend(self.expansion.phrases.drain(before..));
            }
        }

        let Expansion { phrases, words, unfinished } = &mut *self.expansion;
        let first_operand = unfinished.get(base + 1).copied();
        if unfinished.len() > base {
            let start = words.len();
            words.extend_from_slice(&unfinished[base..]);
            unfinished.truncate(base);
            let span = self.tokens[first].span.to(self.tokens[self.next - 1].span);
            phrases.push(Phrase { words: start..words.len(), attributes, span });
        }
        phrases.append(&mut postponed);
        first_operand
    }

    fn reset(&self, start: Token, iota: &mut u32) {
        *iota = start.bare(self.text).parse().unwrap_or(*iota);
    }

    /// Reads the items of a list, and returns the count that it stands for.
    fn list(&mut self, opening: Token) -> Word<'s> {
        let (mut count, mut iota) = (0, 0);
        while let Some(token) = self.take() {
            match token.kind {
                TokenKind::Open { .. } => {
                    self.round(&mut iota);
                    count += 1;
                }
                TokenKind::OpenList => _ = self.list(token),
                TokenKind::IotaStart => self.reset(token, &mut iota),
                _ => {}
            }
        }
        self.close(TokenKind::CloseList);
        let span = opening.span.to(self.tokens[self.next - 1].span);
        let word = Word::new(WordKind::Register(Access::Direct), Word::LIST, span);
        Word { counted: Some(count), bracketed: true, ..word }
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
