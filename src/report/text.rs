//! Makes users' text safe to show.

use std::borrow::Cow;

/// How much of each end of an overlong message is kept, in bytes.
const KEPT_BYTES: usize = 300;

/// Whether a terminal would act on the character instead of showing it.
pub(super) fn is_hidden(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// The character, or one that stands for it: `␛` for an escape.
pub(super) fn visible(c: char) -> char {
    const CONTROL_PICTURES: u32 = 0x2400;
    match c {
        '\0'..' ' => char::from_u32(CONTROL_PICTURES + c as u32).unwrap_or(c),
        _ if is_hidden(c) => char::REPLACEMENT_CHARACTER,
        _ => c,
    }
}

/// GitHub's runner takes this for the start of a command, anywhere in a line of its log.
pub(super) const RUNNER_COMMAND: &str = "##[";

/// The text with a look-alike of the same width in each [`RUNNER_COMMAND`].
pub(super) fn defused(text: &str) -> Cow<'_, str> {
    if text.contains(RUNNER_COMMAND) {
        text.replace(RUNNER_COMMAND, "#♯[").into()
    } else {
        text.into()
    }
}

/// The text on one line, with nothing in it that a terminal or a CI runner would act on.
pub fn printable(text: &str) -> Cow<'_, str> {
    let text = defused(text);
    if text.contains(is_hidden) { text.chars().map(visible).collect() } else { text }
}

/// Like [`printable`], without the middle of a text that quotes an enormous token.
pub(super) fn brief(text: &str) -> Cow<'_, str> {
    if text.len() <= 3 * KEPT_BYTES {
        return printable(text);
    }
    let head = &text[..boundary(text, KEPT_BYTES)];
    let tail = &text[boundary(text, text.len() - KEPT_BYTES)..];
    format!("{}…{}", printable(head), printable(tail)).into()
}

/// The last character boundary at or before `offset`.
pub(super) fn boundary(text: &str, offset: usize) -> usize {
    (0..=offset.min(text.len())).rfind(|&at| text.is_char_boundary(at)).unwrap_or(0)
}

/// `1 file` or `2 files`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
