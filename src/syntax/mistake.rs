//! What can be wrong with a statement, and the words for it.

use super::{Directive, IOTA_RESET, MAX_LINE_BYTES, MAX_NESTING};
use crate::diagnostic::{Finding, Rule, closest};
use crate::source::Span;

#[derive(Clone, Copy, Debug)]
pub(super) enum Mistake {
    Unexpected,
    Unterminated,
    UnclosedAttributes,
    BareSigil,
    ConflictMarker,
    ExpectedInstruction,
    Unclosed,
    ClosesNothing,
    LoneCaret,
    NoOperandInBrackets,
    NotAnItem,
    UnknownDirective,
    DirectiveInBrackets,
    DirectiveAmongOperands,
    Arguments(Directive),
    IotaStart,
    TooDeep,
    TooLong,
}

impl Mistake {
    /// The finding for this mistake at `span` of `text`.
    #[cold]
    pub fn finding(self, text: &str, span: Span) -> Box<Finding> {
        let written = &text[span.range()];
        let syntax = |message: &str| Finding::new(Rule::InvalidSyntax, span, message);
        let leading = |bytes: usize| Span { end: span.start + bytes as u32, ..span };
        let limit = |message| Finding::new(Rule::LimitExceeded, span, message);
        Box::new(match self {
            Self::Unexpected => {
                let found = written.chars().next().unwrap_or_default();
                unexpected(found, leading(found.len_utf8()))
            }
            Self::Unterminated => {
                Finding { span: leading(1), ..syntax("this literal has no closing quote") }
            }
            Self::UnclosedAttributes => {
                Finding { span: leading(2), ..syntax("`[[` has no closing `]]`") }
            }
            Self::BareSigil => {
                syntax(&format!("expected a register number or name after `{written}`"))
            }
            Self::ConflictMarker => {
                Finding { span: leading(7), ..syntax("unresolved merge conflict") }
                    .help("keep the lines that you want, and delete the conflict markers")
            }
            Self::ExpectedInstruction => {
                syntax(&format!("expected an instruction, but found `{written}`"))
            }
            Self::Unclosed if written == "[" => syntax("`[` has no closing `]`"),
            Self::Unclosed => syntax("`(` has no closing `)`"),
            Self::ClosesNothing => syntax(&format!("`{written}` closes nothing")),
            Self::LoneCaret => syntax("`^` must stand before `(` or `[`"),
            Self::NoOperandInBrackets => {
                syntax("an instruction in brackets needs an operand to stand for")
            }
            Self::NotAnItem => syntax("a list holds only instructions in round brackets"),
            Self::UnknownDirective => unknown_directive(written, span),
            Self::DirectiveInBrackets => syntax(&format!("`{written}` cannot stand in brackets")),
            Self::DirectiveAmongOperands => {
                syntax(&format!("`{written}` cannot stand among operands"))
            }
            Self::Arguments(Directive::End) => syntax("`.end` stands alone on its line"),
            Self::Arguments(directive) => {
                let needs = match directive {
                    Directive::Name => "a register number and a name, as in `.name: 1 total`",
                    Directive::Info => "a key and a quoted value",
                    _ => "exactly one name",
                };
                let message = format!("`{}` needs {needs}", directive.spelling());
                Finding::new(Rule::InvalidOperand, span, message)
            }
            Self::IotaStart => {
                Finding::new(Rule::InvalidOperand, span, "`.iota:` needs the number to count from")
            }
            Self::TooDeep => limit(format!("brackets nest more than {MAX_NESTING} deep")),
            Self::TooLong => {
                limit(format!("this statement is longer than {} MiB", MAX_LINE_BYTES >> 20))
            }
        })
    }
}

fn unexpected(found: char, span: Span) -> Finding {
    let message = format!("unexpected character `{}`", found.escape_debug());
    let finding = Finding::new(Rule::InvalidSyntax, span, message);
    match found {
        ',' => finding.help("operands are separated by spaces alone"),
        '#' | '/' => finding.help("a comment starts with `;` or `--`"),
        '\r' => finding.help("lines end in LF or CRLF, not in a carriage return alone"),
        '“' | '”' | '‘' | '’' => finding.help("literals take straight quotes: \" or '"),
        _ if found.is_whitespace() => finding.help("use an ordinary space or a tab"),
        _ => finding,
    }
}

/// The finding for a word that is meant as a directive but is none.
pub fn unknown_directive(written: &str, span: Span) -> Finding {
    Finding::new(Rule::UnknownInstruction, span, format!("unknown directive `{written}`"))
        .suggest(closest_directive(written))
}

/// The spelling of the directive that is most like `written`.
pub fn closest_directive(written: &str) -> Option<&'static str> {
    let all = || Directive::ALL.into_iter().map(Directive::spelling).chain([IOTA_RESET]);
    all().find(|&spelling| spelling == written).or_else(|| closest(written, all()))
}

/// What to parse a misspelt directive as, so that one slip causes no more findings.
pub(super) fn intended_directive(written: &str) -> Directive {
    match closest_directive(written).and_then(Directive::spelt) {
        // Another assembler's `.endif` or `.endm` should not close a function.
        Some(Directive::End) if written.trim_end_matches(':').len() > 4 => Directive::Unknown,
        meant => meant.unwrap_or(Directive::Unknown),
    }
}
