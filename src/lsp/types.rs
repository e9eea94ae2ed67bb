//! All that the server asks of the analyser.

use super::analysis::Analysis;
use crate::Depth;
use crate::analysis::TypeNote;
use crate::ir::Register;
use crate::source::Span;

/// The depth of a check that the functions here can read.
pub(super) const DEPTH: Depth = Depth::Describe;

/// What a register holds at one operand.
#[derive(Clone, Copy)]
pub(super) struct Value<'a> {
    /// The operand.
    pub span: Span,
    pub register: Register,
    /// Whether the instruction wrote it, rather than read it.
    pub is_written: bool,
    /// The instruction that made it.
    pub made_at: Option<Span>,
    note: &'a TypeNote,
}

impl<'a> Value<'a> {
    pub fn ty(&self) -> String {
        self.note.ty.to_string()
    }

    /// The keys that it has, if it is a struct.
    pub fn keys(&self) -> impl Iterator<Item = &'a str> {
        std::iter::empty()
    }
}

/// The values at the operands that start within a span of the checked file, in source order.
pub(super) fn values_in(analysis: &Analysis, span: Span) -> impl Iterator<Item = Value<'_>> {
    let notes = analysis.checked.file().notes();
    let notes = &notes[notes.partition_point(|note| note.span.start < span.start)..];
    notes.iter().take_while(move |note| note.span.start < span.end).map(move |note| Value {
        span: note.span,
        register: note.register,
        is_written: note.written,
        made_at: None,
        note,
    })
}

/// The value at the operand that starts with a token.
pub(super) fn value_at(analysis: &Analysis, token: Span) -> Option<Value<'_>> {
    values_in(analysis, token).min_by_key(|value| !value.is_written)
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
