//! The parser: text to lines of tokens with balanced brackets.
//!
//! It knows no mnemonic, type or encoding. After a mistake it resumes at the next line.

mod token;

use self::token::{Flaw, Lexeme, lexeme};
pub use self::token::{Token, TokenKind};
use crate::diagnostic::{Finding, Rule};
use crate::source::{BOM, Span};

/// How deep brackets may nest, and blocks.
pub const MAX_NESTING: usize = 64;

/// The longest statement, in bytes.
pub const MAX_LINE_BYTES: usize = 16 << 20;

/// Reads one statement at a time.
#[derive(Debug)]
pub struct Parser<'s> {
    text: &'s str,
    position: usize,
    /// The brackets that are open in this statement.
    open: Vec<Token>,
    comments: Option<Vec<Span>>,
}

impl<'s> Parser<'s> {
    /// A parser that starts at `position`, which is the start of a line.
    pub fn new(text: &'s str, position: usize) -> Self {
        let position = if position == 0 && text.starts_with(BOM) { BOM.len() } else { position };
        Self { text, position, open: Vec::new(), comments: None }
    }

    /// The offset at which the next statement starts.
    pub fn position(&self) -> usize {
        self.position
    }

    /// Whether the whole text has been read.
    pub fn is_done(&self) -> bool {
        self.position == self.text.len()
    }

    /// Replaces `tokens` with those of the next statement, which a blank line leaves empty.
    ///
    /// # Errors
    ///
    /// After an error, `tokens` holds those that came before it.
    pub fn statement(&mut self, tokens: &mut Vec<Token>) -> Result<(), Box<Finding>> {
        tokens.clear();
        self.open.clear();
        let start = self.position;
        let outcome = self.read_tokens(tokens, start);
        if outcome.is_err() {
            self.skip_line();
        }
        outcome
    }

    fn read_tokens(&mut self, tokens: &mut Vec<Token>, start: usize) -> Result<(), Box<Finding>> {
        // Where to resume if a `[` turns out never to be closed.
        let mut first_line_end = None;
        loop {
            let (rest, lexeme) = match lexeme(self.text, self.position) {
                Ok(found) => found,
                Err(flaw) => return Err(self.describe(flaw)),
            };
            if rest - start > MAX_LINE_BYTES {
                return Err(too_long(start));
            }
            match lexeme {
                Lexeme::Token(
                    token @ Token { kind: TokenKind::Word | TokenKind::Register(_), .. },
                ) if first_line_end.is_none() => tokens.push(token),
                Lexeme::Token(token) => {
                    let is_item =
                        matches!(token.kind, TokenKind::Open { .. } | TokenKind::CloseList);
                    if let (Some(line_end), true, false) =
                        (first_line_end, self.is_in_list(), is_item)
                    {
                        self.position = line_end;
                        return Err(unclosed(self.open[self.open.len() - 1]));
                    }
                    self.balance(token)?;
                    tokens.push(token);
                }
                Lexeme::Comment(span) => self.comments.iter_mut().for_each(|all| all.push(span)),
                Lexeme::Newline if self.is_in_list() => first_line_end = Some(self.position),
                Lexeme::Newline | Lexeme::End => {
                    if let Some(&bracket) = self.open.last() {
                        return Err(unclosed(bracket));
                    }
                    self.position = rest;
                    return Ok(());
                }
            }
            self.position = rest;
        }
    }

    fn is_in_list(&self) -> bool {
        self.open.last().is_some_and(|token| token.kind == TokenKind::OpenList)
    }

    #[inline(never)]
    fn balance(&mut self, token: Token) -> Result<(), Box<Finding>> {
        match token.kind {
            TokenKind::Open { .. } | TokenKind::OpenList if self.open.len() == MAX_NESTING => {
                let message = format!("brackets nest more than {MAX_NESTING} deep");
                return Err(Finding::new(Rule::LimitExceeded, token.span, message).into());
            }
            TokenKind::Open { .. } | TokenKind::OpenList => self.open.push(token),
            TokenKind::Close | TokenKind::CloseList => {
                let closes_innermost = self.is_in_list() == (token.kind == TokenKind::CloseList);
                match self.open.pop() {
                    Some(_) if closes_innermost => {}
                    Some(bracket) => return Err(unclosed(bracket)),
                    None => {
                        let message =
                            format!("`{}` closes nothing", &self.text[token.span.range()]);
                        return Err(Finding::new(Rule::InvalidSyntax, token.span, message).into());
                    }
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn skip_line(&mut self) {
        let line_feed = memchr::memchr(b'\n', &self.text.as_bytes()[self.position..]);
        self.position = line_feed.map_or(self.text.len(), |at| self.position + at + 1);
    }

    #[cold]
    fn describe(&self, flaw: Flaw) -> Box<Finding> {
        let at = |offset| Span::new(offset, offset + 1);
        let syntax = |span, message: &str| Finding::new(Rule::InvalidSyntax, span, message);
        Box::new(match flaw {
            Flaw::Unterminated(offset) => syntax(at(offset), "this literal has no closing quote"),
            Flaw::UnclosedAttributes(offset) => {
                syntax(Span::new(offset, offset + 2), "`[[` has no closing `]]`")
            }
            Flaw::BareSigil(offset) => {
                let sigil = &self.text[at(offset).range()];
                syntax(at(offset), &format!("expected a register number or name after `{sigil}`"))
            }
            Flaw::Unexpected(offset) => {
                let found = self.text[offset..].chars().next().unwrap_or_default();
                let message = format!("unexpected character `{}`", found.escape_debug());
                let finding = syntax(Span::new(offset, offset + found.len_utf8()), &message);
                match found {
                    ',' => finding.help("operands are separated by spaces alone"),
                    '#' | '/' => finding.help("a comment starts with `;` or `--`"),
                    '\r' => finding.help("lines end in LF or CRLF, not in a carriage return alone"),
                    '“' | '”' | '‘' | '’' => {
                        finding.help("literals take straight quotes: \" or '")
                    }
                    _ if found.is_whitespace() => finding.help("use an ordinary space or a tab"),
                    _ => finding,
                }
            }
        })
    }
}

#[cold]
fn too_long(start: usize) -> Box<Finding> {
    let message = format!("this statement is longer than {} MiB", MAX_LINE_BYTES >> 20);
    Finding::new(Rule::LimitExceeded, Span::new(start, start), message).into()
}

#[cold]
fn unclosed(bracket: Token) -> Box<Finding> {
    let (open, close) = if bracket.kind == TokenKind::OpenList { ('[', ']') } else { ('(', ')') };
    Finding::new(Rule::InvalidSyntax, bracket.span, format!("`{open}` has no closing `{close}`"))
        .into()
}

/// Every comment of a text, from its `;` or `--` to the end of its line.
pub fn comments(text: &str) -> Vec<Span> {
    let mut parser = Parser { comments: Some(Vec::new()), ..Parser::new(text, 0) };
    let mut tokens = Vec::new();
    while !parser.is_done() {
        // Lowering reports the mistakes.
        let _ = parser.statement(&mut tokens);
    }
    parser.comments.unwrap_or_default()
}
