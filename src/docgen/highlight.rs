//! Source text as HTML, with each mnemonic linked to its entry.
//!
//! A listing can have millions of lines, so this is the one part of the site that no template
//! lays out. All of a user's text goes through [`push_text`].

use std::fmt::{self, Display, Write};
use std::io;

use pulldown_cmark_escape::{FmtWriter, escape_html};
use rustc_hash::FxHashMap;

use super::listing::Line;
use super::{File, Listing};
use crate::isa::Op;
use crate::lower::OLD_SPELLINGS;
use crate::report::printable;
use crate::source::Span;
use crate::syntax::{Parser, Token, TokenKind};

/// How many lines the browser may skip at once while they are out of view.
const GROUP_LINES: usize = 256;

/// The address of the documentation of each function that a file defines or names.
pub(super) type Addresses<'a> = FxHashMap<&'a str, String>;

/// Walks through a text's tokens in step with the stretches that it is asked to write.
struct Highlighter<'a> {
    text: &'a str,
    parser: Parser<'a>,
    /// The statement being written.
    tokens: Vec<Token>,
    next: usize,
    functions: &'a Addresses<'a>,
}

impl<'a> Highlighter<'a> {
    fn new(text: &'a str, start: usize, functions: &'a Addresses<'a>) -> Self {
        Self { text, parser: Parser::new(text, start), tokens: Vec::new(), next: 0, functions }
    }

    /// The first token that ends after `offset`.
    fn token_past(&mut self, offset: u32) -> Option<Token> {
        loop {
            match self.tokens.get(self.next) {
                Some(&token) if token.span.end > offset => return Some(token),
                Some(_) => self.next += 1,
                None if self.parser.is_done() => return None,
                None => {
                    // The listing shows the mistakes as findings.
                    let _ = self.parser.statement(&mut self.tokens);
                    self.next = 0;
                }
            }
        }
    }

    /// Writes a line. A literal can cover several, so tokens are clipped to it.
    fn line(&mut self, out: &mut String, mut rest: Span) {
        while let Some(token) = self.token_past(rest.start).filter(|it| it.span.start < rest.end) {
            let start = token.span.start.max(rest.start);
            let clipped = Span { start, end: token.span.end.min(rest.end) };
            push_text(out, &self.text[rest.start as usize..start as usize]);
            self.token(out, token.kind, &self.text[clipped.range()]);
            rest.start = clipped.end;
            if rest.is_empty() {
                return;
            }
        }
        push_text(out, &self.text[rest.range()]);
    }

    fn token(&self, out: &mut String, kind: TokenKind, text: &str) {
        match kind {
            TokenKind::Register(_) => push_element(out, "<var>", text, "</var>"),
            TokenKind::Directive(_) | TokenKind::IotaReset | TokenKind::Attributes => {
                push_element(out, "<b>", text, "</b>")
            }
            TokenKind::Comment => push_element(out, "<i>", text, "</i>"),
            TokenKind::Quoted => push_element(out, "<samp>", text, "</samp>"),
            TokenKind::Mnemonic if is_mnemonic(text) => {
                out.extend(["<a href=\"instructions.html#", text, "\">", text, "</a>"]);
            }
            TokenKind::Word if text.starts_with(|c: char| c.is_ascii_digit() || c == '-') => {
                push_element(out, "<samp>", text, "</samp>");
            }
            TokenKind::Word if text.contains('/') && self.functions.contains_key(text) => {
                push_element(out, "<a class=\"fn\" href=\"", &self.functions[text], "\">");
                push_element(out, "", text, "</a>");
            }
            _ => push_text(out, text),
        }
    }
}

fn is_mnemonic(word: &str) -> bool {
    Op::from_mnemonic(word).is_some() || OLD_SPELLINGS.iter().any(|old| old.mnemonic == word)
}

#[inline]
fn push_element(out: &mut String, open: &str, text: &str, close: &str) {
    out.push_str(open);
    push_text(out, text);
    out.push_str(close);
}

/// Writes text so that it stays text, in an element or a quoted attribute.
#[inline]
fn push_text(out: &mut String, text: &str) {
    // Nearly every stretch is a few letters, digits or spaces.
    const INERT: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], b' ');
        while byte <= b'~' {
            table[byte as usize] = !matches!(byte, b'<' | b'>' | b'&' | b'"' | b'\'');
            byte += 1;
        }
        table
    };
    if text.bytes().all(|byte| INERT[usize::from(byte)]) {
        out.push_str(text)
    } else {
        push_escaped(out, text)
    }
}

#[cold]
fn push_escaped(out: &mut String, text: &str) {
    for (index, part) in text.split('\t').enumerate() {
        out.extend((index > 0).then_some('\t'));
        escape_html(FmtWriter(&mut *out), &printable(part)).expect("a string takes any text");
    }
}

/// A short program, as a `pre` element.
pub(super) struct Snippet<'a>(pub &'a str);

impl Display for Snippet<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let functions = Addresses::default();
        let mut highlighter = Highlighter::new(self.0, 0, &functions);
        let (mut out, mut start) = (String::new(), 0);
        for line in self.0.split_terminator('\n') {
            highlighter.line(&mut out, Span::new(start, start + line.len()));
            out.push('\n');
            start += line.len() + 1;
        }
        write!(f, "<pre class=\"asm\"><code>{out}</code></pre>")
    }
}

/// Writes the lines of a file with their numbers, types and findings.
pub(super) fn listing(
    out: &mut dyn io::Write,
    file: &File<'_>,
    functions: &Addresses<'_>,
) -> io::Result<()> {
    let listing = Listing::new(file.checked);
    listing.write_in_pieces(out, |numbers, out| {
        let (first, last) = (numbers.start, numbers.end - 1);
        let start = file.source.relative(file.source.line_span(first)).start as usize;
        let mut highlighter = Highlighter::new(file.source.text(), start, functions);
        let mut scratch = String::new();
        for line in listing.lines(numbers) {
            let number = line.number;
            if (number - first) % GROUP_LINES == 0 {
                let count = GROUP_LINES.min(last + 1 - number);
                write!(out, "<div style=\"--lines:{count}\">")?;
            }
            scratch.clear();
            write!(scratch, "{number}")?;
            let n = scratch.as_str();
            out.extend(["<p id=\"L", n, "\"><a href=\"#L", n, "\">", n, "</a><code>"]);
            highlighter.line(out, file.source.relative(line.span));
            out.push_str("</code>");
            listing.beliefs(&line, &mut scratch)?;
            if !scratch.is_empty() {
                push_element(out, "<small>", &scratch, "</small>");
            }
            out.push_str("</p>\n");
            findings(out, &listing, &line)?;
            if (number + 1 - first) % GROUP_LINES == 0 || number == last {
                out.push_str("</div>");
            }
        }
        Ok(())
    })
}

fn findings(out: &mut String, listing: &Listing<'_>, line: &Line<'_>) -> fmt::Result {
    for finding in line.findings {
        let (severity, rule) = (finding.severity, finding.rule);
        write!(out, "<div class=\"finding {severity}\">")?;
        write!(out, "<a href=\"rules.html#{rule}\">{severity}[{rule}]</a> ")?;
        push_text(out, &finding.message);
        for remark in listing.remarks(finding) {
            out.push_str("<br>");
            remark.line.map_or(Ok(()), |n| write!(out, "<a href=\"#L{n}\">line {n}</a>: "))?;
            push_text(out, &remark.message);
        }
        out.push_str("</div>\n");
    }
    Ok(())
}
