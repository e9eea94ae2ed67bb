//! What a source can spell, for those who write one.

use super::brackets::{Word, WordKind};
use super::{literals, names};
use crate::isa::Form;
use crate::source::Span;
use crate::syntax::{Parser, Token, TokenKind};

fn word(kind: WordKind, text: &str) -> Word<'_> {
    Word::new(kind, text, Span::new(0, text.len()))
}

/// Whether `name`, written as an operand of this form, stands for itself.
pub fn is_valid_name(form: Form, name: &str) -> bool {
    let word = word(WordKind::Bare, name);
    let is_one_word = || {
        let mut tokens = Vec::new();
        Parser::new(name, 0).statement(&mut tokens).is_ok()
            && tokens == [Token { kind: TokenKind::Mnemonic, span: word.span }]
    };
    match form {
        Form::Function | Form::FunctionOrRegister => names::check_function(&word).is_ok(),
        Form::Module => names::check_module(name, word.span).is_ok(),
        Form::Block => name != "iota" && names::check_block(&word).is_ok() && is_one_word(),
        _ => is_one_word(),
    }
}

/// Whether a mark or a register can have this name.
pub fn is_valid_local_name(name: &str) -> bool {
    // As a jump target, `default` would leave the operand out.
    name != "default" && is_valid_name(Form::Block, name)
}

/// Whether `text` accepts this literal, given without its quotes.
pub fn is_valid_text(literal: &str) -> bool {
    literals::check_unicode(literal.into(), &word(WordKind::Quoted, literal)).is_ok()
}
