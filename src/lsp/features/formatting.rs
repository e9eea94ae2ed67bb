//! Formatting, as the smallest edits, so that cursors and marks stay where they are.

use gen_lsp_types::{DocumentFormattingParams, TextEdit};

use crate::format::format;
use crate::lsp::workspace::Workspace;
use crate::source::Span;

/// Gives `None` for a document that does not parse, whose findings say why.
pub(in crate::lsp) fn edits(
    workspace: &Workspace<'_>,
    params: &DocumentFormattingParams,
) -> Option<Vec<TextEdit>> {
    let file = workspace.file(&params.text_document.uri)?;
    let (old, new) = (file.text(), format(&file.source).ok()?);
    // The two texts differ only in their white space.
    let changed = gaps(old).zip(gaps(&new)).filter(|(was, is)| old[was.range()] != new[is.range()]);
    Some(changed.map(|(was, is)| file.edit(was, &new[is.range()])).collect())
}

/// The white space before each other character, and at the end. Most of them are empty.
fn gaps(text: &str) -> impl Iterator<Item = Span> {
    let marks = text.char_indices().filter(|(_, character)| !character.is_ascii_whitespace());
    let mut start = 0;
    marks.chain([(text.len(), ' ')]).map(move |(end, character)| {
        Span::new(std::mem::replace(&mut start, end + character.len_utf8()), end)
    })
}
