//! The parser: text to statements. Lowering, the formatter and the language server all read it.
//!
//! A statement is a list of tokens that covers every byte but blanks and its last line ending,
//! whatever mistakes it has. The parser knows no mnemonic, type or encoding.

mod grammar;
mod lexical;
mod mistake;
mod token;

use self::grammar::Grammar;
pub use self::mistake::{closest_directive, unknown_directive};
pub use self::token::{Directive, IOTA_RESET, SetName, Sigil, Token, TokenKind};
use crate::diagnostic::Finding;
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
}

impl<'s> Parser<'s> {
    /// A parser that starts at `position`, which is the start of a line.
    pub fn new(text: &'s str, position: usize) -> Self {
        let position = if position == 0 && text.starts_with(BOM) { BOM.len() } else { position };
        Self { text, position }
    }

    /// The offset at which the next statement starts.
    pub fn position(&self) -> usize {
        self.position
    }

    /// Whether the whole text has been read.
    pub fn is_done(&self) -> bool {
        self.position == self.text.len()
    }

    /// Replaces `tokens` with those of the next statement. A blank line has none.
    ///
    /// # Errors
    ///
    /// The statement's first mistake. `tokens` is filled even so, but its brackets may be left
    /// open, and its directives may have any arguments.
    pub fn statement(&mut self, tokens: &mut Vec<Token>) -> Result<(), Box<Finding>> {
        tokens.clear();
        let (end, mistake) = Grammar::parse(self.text, self.position, tokens);
        self.position = end;
        mistake.map_or(Ok(()), |(mistake, span)| Err(mistake.finding(self.text, span)))
    }
}

/// The token that says what a statement is: its first, but for asides.
#[inline]
pub fn head(statement: &[Token]) -> Option<Token> {
    statement.iter().copied().find(|token| !token.kind.is_aside())
}

/// The directive that a statement starts with.
#[inline]
pub fn leading_directive(statement: &[Token]) -> Option<Directive> {
    match head(statement)?.kind {
        TokenKind::Directive(directive) => Some(directive),
        _ => None,
    }
}

/// Whether the lines after a statement are the body of a function, closure or block.
pub fn opens_body(statement: &[Token]) -> bool {
    statement.iter().any(|it| matches!(it.kind, TokenKind::Directive(it) if it.opens_body()))
}

/// Every comment of a text, from its `;` or `--` to the end of its line.
pub fn comments(text: &str) -> Vec<Span> {
    let (mut parser, mut tokens, mut comments) = (Parser::new(text, 0), Vec::new(), Vec::new());
    while !parser.is_done() {
        // Lowering reports the mistakes.
        let _ = parser.statement(&mut tokens);
        let found = tokens.iter().filter(|token| token.kind == TokenKind::Comment);
        comments.extend(found.map(|token| token.span));
    }
    comments
}

/// One finding for each merge conflict that git has left in a text.
pub fn merge_conflicts(text: &str) -> Vec<Finding> {
    const START: &str = "<<<<<<<";
    let (mut parser, mut tokens, mut conflicts) = (Parser::new(text, 0), Vec::new(), Vec::new());
    if text.contains(START) {
        while !parser.is_done() {
            let mistake = parser.statement(&mut tokens).err();
            conflicts.extend(mistake.filter(|it| &text[it.span.range()] == START).map(|it| *it));
        }
    }
    conflicts
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// Each statement as its tokens' kinds, with its error if it has one.
    fn parsed(text: &str) -> Vec<String> {
        let (mut parser, mut tokens, mut all) = (Parser::new(text, 0), Vec::new(), Vec::new());
        while !parser.is_done() {
            let error = parser.statement(&mut tokens).err().map(|it| format!("! {}", it.message));
            let kinds = tokens.iter().map(|token| format!("{:?}", token.kind));
            let kinds = kinds.map(|kind| kind.split(['(', ' ']).next().unwrap().to_owned());
            all.push(kinds.chain(error).collect::<Vec<_>>().join(" "));
        }
        all
    }

    #[test]
    fn a_word_takes_its_role_from_its_position() {
        assert_eq!(
            parsed("local %local local local ; local\n.name: %1 local"),
            ["Mnemonic Register Set Word Comment", "Directive Register Word"]
        );
    }

    #[test]
    fn a_list_goes_on_only_while_items_follow() {
        assert_eq!(
            parsed("a ^[ ; c\n (b) ]\na [(b)\nc"),
            [
                "Mnemonic Caret OpenList Comment LineBreak Open Mnemonic Close CloseList",
                "Mnemonic OpenList Open Mnemonic Close ! `[` has no closing `]`",
                "Mnemonic",
            ]
        );
    }

    #[test]
    fn the_tokens_after_a_mistake_keep_their_roles() {
        assert_eq!(
            parsed("a %1, (b %2 static ; c"),
            ["Mnemonic Register Skipped Open Mnemonic Register Set Comment \
              ! unexpected character `,`"]
        );
    }

    const PIECES: &[&str] = &[
        " ",
        "\t",
        "\n",
        "\r\n",
        "\r",
        "a",
        "é",
        "😀",
        "local",
        "%",
        "%1",
        "*",
        "(",
        ")",
        "[",
        "]",
        "[[",
        "]]",
        "^",
        "\"",
        "'",
        "\\",
        ";",
        "-",
        ",",
        "#",
        "3",
        ".iota:",
        ".name:",
        ".block:",
        ".info:",
        ".end",
        ".fucntion:",
        "<<<<<<< ",
    ];

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 2_000,
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn tokens_cover_all_but_blanks(pieces in prop::collection::vec(prop::sample::select(PIECES), 0..16)) {
            let text = pieces.concat();
            let (mut parser, mut tokens, mut covered) = (Parser::new(&text, 0), Vec::new(), 0);
            while !parser.is_done() {
                let _ = parser.statement(&mut tokens);
                for Token { span, .. } in &tokens {
                    let gap = &text[covered..span.start as usize];
                    prop_assert!(!span.is_empty() && gap.trim_matches([' ', '\t']).is_empty());
                    covered = span.end as usize;
                }
                let ending = text[covered..parser.position()].trim_start_matches([' ', '\t']);
                prop_assert!(matches!(ending, "\n" | "\r\n") || ending.is_empty() && parser.is_done());
                covered = parser.position();
            }
        }
    }
}
