//! Inlay hints: the type of each value where it is written or refined, and each function's signature.

use gen_lsp_types::{InlayHint, InlayHintKind, InlayHintParams};

use crate::ir::Set;
use crate::lsp::types::{self, Value};
use crate::lsp::workspace::Workspace;
use crate::source::Span;

/// A longer hint is cut, and shown whole in its tooltip.
const MAX_TYPE_CHARACTERS: usize = 40;
const MAX_SIGNATURE_CHARACTERS: usize = 100;

pub(in crate::lsp) fn hints(
    workspace: &Workspace<'_>,
    params: &InlayHintParams,
) -> Option<Vec<InlayHint>> {
    let file = workspace.file(&params.text_document.uri)?;
    let analysis = workspace.inspected(&file.uri)?;
    let visible = file.span(params.range);
    let hint = |after: Span, text: String, limit: usize| {
        let cut = text.char_indices().nth(limit).map(|(end, _)| format!("{}…", &text[..end]));
        InlayHint {
            position: file.lines().position(after.end),
            label: format!(": {}", cut.as_ref().unwrap_or(&text)).into(),
            kind: Some(InlayHintKind::Type),
            text_edits: None,
            tooltip: cut.map(|_| text.into()),
            padding_left: None,
            padding_right: None,
            data: None,
        }
    };

    // An argument slot only repeats the type of its source, and `any` says nothing.
    let repeats_literal = |it: &Value| {
        let after = file.text()[it.span.end as usize..].trim_start();
        it.ty.strip_prefix("atom ").is_some_and(|literal| after.starts_with(literal))
    };
    let values = types::values_in(&analysis, visible).iter().filter(|it| !repeats_literal(it));
    let news =
        values.filter(|it| it.is_news && it.register.set != Set::Arguments && &*it.ty != "any");
    let mut hints: Vec<_> =
        news.map(|it| hint(it.span, it.ty.to_string(), MAX_TYPE_CHARACTERS)).collect();
    for body in file.index().bodies.iter().filter(|body| visible.contains(body.name_span)) {
        let signature = types::undeclared_signature(&analysis, &body.name);
        hints.extend(signature.map(|text| hint(body.name_span, text, MAX_SIGNATURE_CHARACTERS)));
    }
    hints.sort_by_key(|hint| hint.position);
    hints.dedup_by_key(|hint| hint.position);
    Some(hints)
}
