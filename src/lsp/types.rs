//! All that the server asks of the analyser.

use super::analysis::Analysis;
use crate::analysis::TypeNote;
use crate::source::Span;
use crate::{Checked, Depth};

/// The depth of a check that the functions here can read.
pub(super) const DEPTH: Depth = Depth::Inspect;

/// What a register holds at one operand.
pub(super) type Value = TypeNote;

/// The values at the operands that start within a span of the checked file, in source order.
pub(super) fn values_in(analysis: &Analysis, span: Span) -> &[Value] {
    let notes = analysis.checked.file().notes();
    let notes = &notes[notes.partition_point(|note| note.span.start < span.start)..];
    &notes[..notes.partition_point(|note| note.span.start < span.end)]
}

/// The value at the operand that starts with a token. A bracket both writes and reads it.
pub(super) fn value_at(analysis: &Analysis, token: Span) -> Option<&Value> {
    values_in(analysis, token).iter().min_by_key(|value| !value.written)
}

/// `text`, followed by a line for each named type that `ty` uses.
pub(super) fn with_definitions(analysis: &Analysis, text: String, ty: &str) -> String {
    let definitions = analysis.checked.descriptions.definitions_in([ty]);
    definitions.iter().fold(text, |text, definition| format!("{text}\n{definition}"))
}

/// The type of a function, as a `viua: spec` comment would give it.
pub(super) fn signature(analysis: &Analysis, name: &str) -> Option<String> {
    let signature = analysis.checked.file().signature(analysis.body(name)?)?;
    Some(signature.declaration.clone())
}

/// The type of a function, unless a comment already declares it.
pub(super) fn undeclared_signature(analysis: &Analysis, name: &str) -> Option<String> {
    let module = &analysis.checked.module;
    let symbol = module.symbols.get(name)?;
    let is_declared = module.annotations.iter().any(|it| it.function == Some(symbol));
    if is_declared { None } else { signature(analysis, name) }
}

/// What follows `viua:` in each of the comments that would declare a function's inferred type.
pub(super) fn declaration(analysis: &Analysis, name: &str) -> Option<Vec<String>> {
    let signature = undeclared_signature(analysis, name)?;
    let Checked { module, sources, descriptions, .. } = &analysis.checked;
    let is_declared = |name: &str| {
        let types = module.annotations.iter().filter(|it| it.function.is_none());
        types
            .filter_map(|it| sources.slice(it.span).split_once('='))
            .any(|(it, _)| it.trim() == name)
    };
    let used = descriptions.definitions_in([signature.as_str()]);
    let missing = used.into_iter().filter(|definition| !is_declared(&definition.name));
    Some(missing.map(ToString::to_string).chain([format!("spec {signature}")]).collect())
}
