//! Comments that are addressed to the tools rather than to people: `; viua: VERB ...`.

const MARKER: &str = "viua:";

/// The words of a `viua:` comment. Each is a slice of the comment.
#[derive(Clone, Copy, Debug)]
pub struct Order<'a> {
    /// Everything from `viua:` on.
    pub words: &'a str,
    /// The first word after `viua:`, such as `allow` or `spec`.
    pub verb: &'a str,
    /// What follows the verb, trimmed.
    pub rest: &'a str,
}

impl<'a> Order<'a> {
    /// A quick test that spares most files the search for their comments.
    pub fn may_be_in(text: &str) -> bool {
        memchr::memmem::find_iter(text.as_bytes(), MARKER)
            .any(|at| !text[at + MARKER.len()..].starts_with(':'))
    }

    /// Reads a comment, with or without its `;` or `--`. A name such as `viua::vm` is no order.
    pub fn of(comment: &'a str) -> Option<Self> {
        let words = comment.trim_start_matches([';', '-']).trim();
        let after = words.strip_prefix(MARKER).filter(|rest| !rest.starts_with(':'))?.trim_start();
        let end = after.find(|c: char| c == '(' || c.is_whitespace()).unwrap_or(after.len());
        let (verb, rest) = after.split_at(end);
        Some(Self { words, verb, rest: rest.trim_start() })
    }
}
