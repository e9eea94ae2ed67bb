//! The answers to requests. Each is a function of the workspace as it is.

pub mod actions;
pub mod completion;
pub mod findings;
pub mod folding;
pub mod formatting;
pub mod hints;
pub mod hover;
pub mod navigation;
pub mod rename;
pub mod semantic_tokens;
pub mod signature_help;
pub mod symbols;

use std::rc::Rc;

use gen_lsp_types::TextDocumentPositionParams;

use super::file::File;
use super::workspace::Workspace;

/// A result, or a refusal to show to the user.
pub(super) type Answer<T> = Result<T, String>;

/// The open file and the offset that a request is about.
fn locate<'w>(
    workspace: &'w Workspace<'_>,
    at: &TextDocumentPositionParams,
) -> Option<(&'w Rc<File>, u32)> {
    let file = workspace.file(&at.text_document.uri)?;
    Some((file, file.offset(at.position)))
}
