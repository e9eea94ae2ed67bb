//! What is being written at a position, told from the tokens alone, since the line is seldom whole.

use super::file::File;
use crate::isa::{Form, Omitted, Op, Param};
use crate::lower;
use crate::source::Span;
use crate::syntax::{Token, TokenKind};

/// An instruction or directive, as far as it is written before the cursor.
#[derive(Debug, Default)]
pub(super) struct Phrase {
    /// Its mnemonic or directive.
    pub head: Option<Token>,
    /// One token for each operand. A bracket has that of the operand that it stands for.
    pub operands: Vec<Token>,
    /// Whether a register set may come next.
    pub may_take_set: bool,
}

#[derive(Debug)]
pub(super) struct Cursor {
    /// The token that the cursor is in, or at the end of.
    pub token: Option<Token>,
    /// What a completion replaces: that token, or else nothing.
    pub word: Span,
    /// The phrase that the cursor is in, without that token.
    pub phrase: Phrase,
    /// The phrases around that one, from the outermost.
    pub outer: Vec<Phrase>,
}

impl Cursor {
    pub fn new(file: &File, offset: u32) -> Self {
        let token = file.token_at(offset).filter(|token| token.span.start < offset);
        let word = token.map_or(Span { start: offset, end: offset }, |token| token.span);
        let (mut phrase, mut outer) = (Phrase::default(), Vec::new());
        for &token in file.statement_at(offset).iter().take_while(|it| it.span.end <= word.start) {
            match token.kind {
                TokenKind::Open { .. } | TokenKind::OpenList => {
                    outer.push(std::mem::take(&mut phrase));
                }
                TokenKind::Close | TokenKind::CloseList => {
                    let stands_for = phrase.operands.first().copied().unwrap_or(token);
                    phrase = outer.pop().unwrap_or_default();
                    phrase.operands.push(stands_for);
                    phrase.may_take_set = token.kind == TokenKind::Close;
                }
                TokenKind::Mnemonic | TokenKind::Directive(_) if phrase.head.is_none() => {
                    phrase.head = Some(token);
                }
                TokenKind::Set(_) => phrase.may_take_set = false,
                kind if kind.is_aside() || kind == TokenKind::Caret => {}
                kind => {
                    phrase.operands.push(token);
                    phrase.may_take_set = matches!(kind, TokenKind::Register(_));
                }
            }
        }
        Self { token, word, phrase, outer }
    }
}

impl Phrase {
    pub fn op(&self, file: &File) -> Option<Op> {
        lower::operation(file.slice(self.head?.span))
    }

    /// The position in `params` of the operand that follows the first `written` ones.
    pub fn position_after(&self, written: usize, params: &[Param], file: &File) -> usize {
        self.operands
            .iter()
            .take(written)
            .fold(0, |position, &operand| position_of(operand, position, params, file) + 1)
    }
}

/// The position of an operand that is written after those before `next`.
///
/// That is `next`, unless a name shows that an optional target was left out, as in `call f/0`.
pub(super) fn position_of(operand: Token, next: usize, params: &[Param], file: &File) -> usize {
    let is_name =
        operand.kind == TokenKind::Word && !matches!(file.slice(operand.span), "void" | "default");
    let is_optional_target =
        |param: &Param| param.form == Form::RegisterOrVoid && param.omitted != Omitted::Required;
    let is_left_out = is_name && next == 0 && params.first().is_some_and(is_optional_target);
    next + usize::from(is_left_out)
}
