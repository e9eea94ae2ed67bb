//! The form of the instruction that is being written, and which operand comes next.

use gen_lsp_types::{
    ParameterInformation, SignatureHelp, SignatureHelpParams, SignatureInformation,
};

use super::locate;
use crate::lsp::cursor::{Cursor, position_of};
use crate::lsp::workspace::Workspace;
use crate::syntax::TokenKind;

pub(in crate::lsp) fn help(
    workspace: &Workspace<'_>,
    params: &SignatureHelpParams,
) -> Option<SignatureHelp> {
    let (file, offset) = locate(workspace, &params.text_document_position_params)?;
    let Cursor { token, phrase, .. } = Cursor::new(file, offset);
    let row = phrase.op(file)?.row();
    let next = phrase.position_after(phrase.operands.len(), row.params, file);
    let active = match token {
        Some(token) if token.kind == TokenKind::Comment => return None,
        Some(token) if matches!(token.kind, TokenKind::Set(_)) => next.saturating_sub(1),
        Some(token) => position_of(token, next, row.params, file),
        None => next,
    };
    // Past the last operand, a set may still follow it.
    let active = active.min(row.params.len().checked_sub(1)?);
    let parameters = row.params.iter().map(|param| ParameterInformation {
        label: param.to_string().into(),
        documentation: Some(param.form.description().to_owned().into()),
    });
    let signature = SignatureInformation {
        label: row.to_string().replacen(row.mnemonic, file.slice(phrase.head?.span), 1),
        documentation: Some(row.prose.to_owned().into()),
        parameters: Some(parameters.collect()),
        active_parameter: None,
    };
    Some(SignatureHelp {
        signatures: vec![signature],
        active_signature: Some(0),
        active_parameter: Some((active as u32).into()),
    })
}
