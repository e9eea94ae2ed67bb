//! Tokens. A token's kind is its role in the grammar, so a list of them is also a syntax tree.

use crate::source::Span;

/// A kind and a place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    /// What it is.
    pub kind: TokenKind,
    /// Its text, with any sigil, quotes or brackets.
    pub span: Span,
}

/// What a token is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// The word that starts an instruction. It need not be a known one.
    Mnemonic,
    /// `.function:`, `.end` and the like. A misspelt one has the kind that was probably meant.
    Directive(Directive),
    /// A name, a number or a keyword such as `void`.
    Word,
    /// `%1`, `*name` or `@iota`.
    Register(Sigil),
    /// The register set that follows a register or a bracket.
    Set(SetName),
    /// Anything between single or double quotes.
    Quoted,
    /// `[[a, b{c}]]`
    Attributes,
    /// `.iota:`, which may stand between any two tokens.
    IotaReset,
    /// The number after `.iota:`.
    IotaStart,
    /// `(`, or `*(`.
    Open {
        /// Whether the result is reached through a pointer.
        dereferenced: bool,
    },
    /// `)`
    Close,
    /// `[`
    OpenList,
    /// `]`
    CloseList,
    /// `^`
    Caret,
    /// From a `;` or `--` to the end of its line.
    Comment,
    /// A line ending between the items of a list.
    LineBreak,
    /// Text that fits nowhere. Only a statement with an error has any.
    Skipped,
}

/// The character before a register's number or name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sigil {
    /// `%`
    Percent,
    /// `@`
    At,
    /// `*`
    Star,
}

/// A word that names a register set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each is its own keyword")]
pub enum SetName {
    Local,
    Static,
    Global,
    Arguments,
    Parameters,
    Current,
}

impl SetName {
    /// The set that this word names.
    pub fn spelt(word: &[u8]) -> Option<Self> {
        Some(match word {
            b"local" => Self::Local,
            b"static" => Self::Static,
            b"global" => Self::Global,
            b"arguments" => Self::Arguments,
            b"parameters" => Self::Parameters,
            b"current" => Self::Current,
            _ => return None,
        })
    }
}

/// A directive that starts a statement or a bracket.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "see `Directive::spelling`")]
pub enum Directive {
    Function,
    Closure,
    Block,
    End,
    Signature,
    BlockSignature,
    Import,
    Info,
    Name,
    Mark,
    Unused,
    /// One that does not exist, and is like none that does.
    Unknown,
}

/// The spelling of [`TokenKind::IotaReset`].
pub const IOTA_RESET: &str = ".iota:";

impl Directive {
    /// Every directive that exists, the most frequent first.
    pub const ALL: [Self; 11] = [
        Self::Name,
        Self::Mark,
        Self::End,
        Self::Function,
        Self::Block,
        Self::Closure,
        Self::Signature,
        Self::BlockSignature,
        Self::Import,
        Self::Info,
        Self::Unused,
    ];

    /// How it is written.
    pub const fn spelling(self) -> &'static str {
        match self {
            Self::Function => ".function:",
            Self::Closure => ".closure:",
            Self::Block => ".block:",
            Self::End => ".end",
            Self::Signature => ".signature:",
            Self::BlockSignature => ".bsignature:",
            Self::Import => ".import:",
            Self::Info => ".info:",
            Self::Name => ".name:",
            Self::Mark => ".mark:",
            Self::Unused => ".unused:",
            Self::Unknown => "",
        }
    }

    /// The directive that is written like this.
    #[inline]
    pub fn spelt(text: &str) -> Option<Self> {
        // The first letter tells nearly all apart, without a call to compare strings.
        let is_it = |it: &str| it.as_bytes().get(1) == text.as_bytes().get(1) && it == text;
        Self::ALL.into_iter().find(|directive| is_it(directive.spelling()))
    }

    /// Whether the lines up to an `.end` belong to it.
    pub const fn opens_body(self) -> bool {
        matches!(self, Self::Function | Self::Closure | Self::Block)
    }

    /// Whether it stands outside any body.
    pub const fn is_top_level(self) -> bool {
        self.opens_body()
            || matches!(self, Self::Signature | Self::BlockSignature | Self::Import | Self::Info)
    }
}

impl TokenKind {
    /// Whether it may stand anywhere without being a part of the phrase around it.
    pub const fn is_aside(self) -> bool {
        matches!(
            self,
            Self::Attributes | Self::IotaReset | Self::IotaStart | Self::Comment | Self::LineBreak
        )
    }
}

impl Token {
    /// Its text in `source`, without a register's sigil.
    #[inline(always)]
    pub fn bare(self, source: &str) -> &str {
        let has_sigil = matches!(self.kind, TokenKind::Register(_));
        let text =
            &source[self.span.start as usize + usize::from(has_sigil)..self.span.end as usize];
        if has_sigil { text.trim_ascii_start() } else { text }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_token_is_small() {
        assert_eq!(size_of::<super::Token>(), 12);
    }
}
