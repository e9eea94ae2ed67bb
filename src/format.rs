//! The formatter. It changes only blanks and blank lines, so a program keeps its meaning.

use crate::diagnostic::{Finding, Order, Rule};
use crate::lower::lower;
use crate::source::{BOM, Source, Span};
use crate::syntax::{self, Directive, MAX_NESTING, Parser, Token, TokenKind};

const INDENT: &str = "    ";

/// The text of a source in the standard layout.
///
/// ```
/// use viua_asm::{Source, format::format};
///
/// let source = Source::new("f.viua", ".function:  f/0\n\n  return ;done\n.end\n");
/// assert_eq!(format(&source).unwrap(), ".function: f/0\n    return ;done\n.end\n");
/// ```
///
/// # Errors
///
/// The reason why the source does not parse. Other mistakes, such as an unknown instruction, are
/// no obstacle.
pub fn format(source: &Source) -> Result<String, Box<Finding>> {
    let formatted = source.encoding_fault().is_none().then(|| lay_out(source.text())).flatten();
    formatted.ok_or_else(|| reason(source).into())
}

/// Lowering has the words for every mistake in the structure of a file.
fn reason(source: &Source) -> Finding {
    let mut findings = Vec::new();
    lower(source, None, &mut findings);
    findings.retain(Finding::is_error);
    let is_structural = |finding: &Finding| {
        matches!(finding.rule, Rule::InvalidSyntax | Rule::InvalidEncoding | Rule::LimitExceeded)
    };
    let first = findings.into_iter().min_by_key(|it| (!is_structural(it), it.span.start));
    first.unwrap_or_else(|| {
        Finding::new(Rule::InvalidSyntax, Span::default(), "a body has no `.end`")
    })
}

fn lay_out(text: &str) -> Option<String> {
    let mut out = String::with_capacity(text.len() + 2);
    out.extend(text.starts_with(BOM).then_some(BOM));
    let (mut parser, mut tokens) = (Parser::new(text, 0), Vec::new());
    let mut depth = 0usize;
    let mut is_on = true;
    // Blank lines are dropped at the start of a file or body, and else held back until code follows.
    let mut is_at_start = true;
    let mut blank_line = None;
    while !parser.is_done() {
        let start = parser.position();
        parser.statement(&mut tokens).ok()?;
        let written = &text[start..parser.position()];
        let directive = syntax::leading_directive(&tokens);
        let is_code = tokens.iter().any(|token| token.kind != TokenKind::Comment);
        match directive {
            Some(Directive::End) => depth = depth.checked_sub(1)?,
            Some(directive) if directive.opens_body() && depth > 0 => return None,
            Some(directive) if directive.is_top_level() => {}
            _ if is_code && depth == 0 => return None,
            _ => {}
        }

        let switch = tokens.last().filter(|_| !is_code).and_then(|it| switch(it.bare(text)));
        if !is_on && switch != Some(true) {
            out.push_str(written);
        } else if tokens.is_empty() {
            blank_line = blank_line.or(line_ending(written)).filter(|_| !is_at_start);
            continue;
        } else {
            out.extend(blank_line.take().filter(|_| directive != Some(Directive::End)));
            write_statement(&mut out, text, &tokens, depth);
            // A last line with no ending takes that of the line before it.
            let previous = || line_ending(&text[..start]).unwrap_or("\n");
            out.push_str(line_ending(written).unwrap_or_else(previous));
        }
        is_on = switch.unwrap_or(is_on);
        is_at_start = syntax::opens_body(&tokens);
        depth += usize::from(is_at_start);
        if depth > MAX_NESTING + 1 {
            return None;
        }
    }
    (depth == 0).then_some(out)
}

/// Whether a comment turns formatting on or off, if it does either.
fn switch(comment: &str) -> Option<bool> {
    let order = Order::of(comment).filter(|order| order.verb == "fmt")?;
    match order.rest.split_whitespace().next()? {
        "on" => Some(true),
        "off" => Some(false),
        _ => None,
    }
}

fn line_ending(line: &str) -> Option<&'static str> {
    ["\r\n", "\n"].into_iter().find(|ending| line.ends_with(ending))
}

fn write_statement(out: &mut String, text: &str, tokens: &[Token], mut depth: usize) {
    use TokenKind::{Attributes, Caret, Close, CloseList, Comment, LineBreak, Open, OpenList};

    let mut previous = LineBreak;
    let mut line_breaks = 0;
    for token in tokens {
        depth -= usize::from(token.kind == CloseList);
        line_breaks = if token.kind == LineBreak { line_breaks + 1 } else { 0 };
        match (previous, token.kind) {
            (_, LineBreak) if line_breaks > 2 => continue,
            (_, LineBreak) => {}
            (LineBreak, _) => out.extend(std::iter::repeat_n(INDENT, depth)),
            // Without the space, `[ [[a]]` would start with `[[`.
            (_, Comment | Attributes) => out.push(' '),
            (Open { .. } | OpenList | Caret, _) | (_, Close | CloseList) => {}
            _ => out.push(' '),
        }
        out.push_str(&text[token.span.range()]);
        depth += usize::from(token.kind == OpenList);
        previous = token.kind;
    }
}
