//! What can be folded: bodies, lists that span lines, and runs of comments or of declarations.

use gen_lsp_types::{FoldingRange, FoldingRangeKind, FoldingRangeParams};

use crate::lsp::workspace::Workspace;
use crate::source::Span;
use crate::syntax::{self, Directive, Token, TokenKind};

pub(in crate::lsp) fn ranges(
    workspace: &Workspace<'_>,
    params: &FoldingRangeParams,
) -> Option<Vec<FoldingRange>> {
    let file = workspace.file(&params.text_document.uri)?;
    let mut ranges = Vec::new();
    let mut fold = |span: Span, kept_lines: u32, kind| {
        let start_line = file.lines().line_of(span.start);
        let end_line = file.lines().line_of(span.end).saturating_sub(kept_lines);
        if start_line < end_line {
            ranges.push(FoldingRange { start_line, end_line, kind, ..FoldingRange::default() });
        }
    };
    // A body's `.end` stays in view, as a closing brace does.
    file.index().bodies.iter().for_each(|body| fold(body.span, 1, None));
    let statements: Vec<_> = file.statements().collect();
    for run in statements.chunk_by(|a, b| run_kind(a).is_some() && run_kind(a) == run_kind(b)) {
        if let (Some(first), Some(last)) = (run[0].first(), run[run.len() - 1].last()) {
            fold(first.span.to(last.span), 0, run_kind(run[0]));
        }
    }
    ranges.sort_by_key(|range| range.start_line);
    Some(ranges)
}

fn run_kind(statement: &[Token]) -> Option<FoldingRangeKind> {
    match (statement, syntax::leading_directive(statement)) {
        ([Token { kind: TokenKind::Comment, .. }], _) => Some(FoldingRangeKind::Comment),
        (_, Some(Directive::Import | Directive::Signature | Directive::BlockSignature)) => {
            Some(FoldingRangeKind::Imports)
        }
        _ => None,
    }
}
