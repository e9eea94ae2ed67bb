//! Code actions: edits that answer a finding, and declaring a function's inferred type.

use std::rc::Rc;

use gen_lsp_types::{
    CodeAction, CodeActionKind, CodeActionParams, CodeActionResponse, TextEdit, WorkspaceEdit,
};

use super::findings::diagnostic;
use crate::Depth;
use crate::diagnostic::{Finding, closest};
use crate::lower;
use crate::lsp::cursor::Cursor;
use crate::lsp::file::File;
use crate::lsp::types;
use crate::lsp::workspace::Workspace;
use crate::source::{BOM, Source, Span};
use crate::syntax::{Token, TokenKind};

/// A title, and the edit that it stands for.
type Proposal = (String, TextEdit);

pub(in crate::lsp) fn actions(
    workspace: &Workspace<'_>,
    params: &CodeActionParams,
) -> Option<Vec<CodeActionResponse>> {
    let file = workspace.file(&params.text_document.uri)?;
    let selection = file.span(params.range);
    // Few put the cursor on the very operand, so anything on its lines counts.
    let lines = (file.source.line_of(selection.start)..=file.source.line_of(selection.end))
        .map(|line| file.source.line_span(line))
        .fold(selection, Span::to);
    let is_wanted = |kind: &CodeActionKind| {
        let covers = |it: &CodeActionKind| kind.to_string().starts_with(&it.to_string());
        params.context.only.as_ref().is_none_or(|only| only.iter().any(covers))
    };
    let action = |kind, (title, edit): Proposal| CodeAction {
        title,
        kind: Some(kind),
        edit: Some(WorkspaceEdit {
            changes: Some([(file.uri.clone(), vec![edit])].into()),
            ..WorkspaceEdit::default()
        }),
        ..CodeAction::default()
    };

    let mut actions = Vec::new();
    let analysis = workspace.checked(&file.uri)?;
    let is_near = |it: &&Finding| it.span.start <= lines.end && lines.start <= it.span.end;
    let findings = analysis.checked.file().findings.iter().filter(is_near);
    for finding in findings.filter(|_| is_wanted(&CodeActionKind::QuickFix)) {
        let proposals = [
            (fix(file, finding), true),
            (respelling(file, finding), true),
            (silencing(file, finding), false),
        ];
        for (proposal, is_preferred) in proposals {
            actions.extend(proposal.map(|proposal| CodeAction {
                diagnostics: diagnostic(&analysis, finding).map(|(_, it)| vec![it]),
                is_preferred: Some(is_preferred),
                ..action(CodeActionKind::QuickFix, proposal)
            }));
        }
    }
    if is_wanted(&CodeActionKind::RefactorRewrite) {
        let declaration = declaration(workspace, file, lines);
        actions.extend(declaration.map(|it| action(CodeActionKind::RefactorRewrite, it)));
    }
    Some(actions.into_iter().map(Into::into).collect())
}

/// Declares the inferred type of the first function that starts on some `lines`.
fn declaration(workspace: &Workspace<'_>, file: &File, lines: Span) -> Option<Proposal> {
    let body = file.index().bodies.iter().find(|body| lines.contains(body.name_span))?;
    let before = workspace.inspected(&file.uri)?;
    let edit = comments_above(file, body.span.start, &types::declaration(&before, &body.name)?);

    // An inferred type can ask for more than the function needs, and then a caller would break it.
    let mut text = file.text().to_owned();
    text.insert_str(file.offset(edit.range.start) as usize, &edit.new_text);
    let declared = Rc::new(file.with_source(&Source::new(file.source.name(), text)));
    let after = workspace.check(&declared, Depth::Check).ok()?;
    (after.checked.findings.len() <= before.checked.findings.len())
        .then(|| (format!("Declare the inferred type of `{}`", body.name), edit))
}

fn fix(file: &File, finding: &Finding) -> Option<Proposal> {
    let fix = finding.fix.as_ref()?;
    let [old, new] = [file.slice(fix.span), &fix.replacement]
        .map(|text| Some(text.trim()).filter(|text| !text.is_empty() && !text.contains('\n')));
    let title = match (old, new) {
        (Some(old), Some(new)) => format!("Change `{old}` to `{new}`"),
        (Some(old), None) if fix.replacement.is_empty() => format!("Remove `{old}`"),
        (None, Some(new)) if fix.span.is_empty() => format!("Insert `{new}`"),
        _ => format!("Fix `{}`", finding.rule),
    };
    Some((title, file.edit(fix.span, &fix.replacement)))
}

/// Writes the name that the finding suggests in place of the word that is like it.
fn respelling(file: &File, finding: &Finding) -> Option<Proposal> {
    let meant = finding.suggestion.as_deref()?;
    let meant_bare = meant.trim_matches(['\'', '"']);
    let is_like = |word: &&str| closest(word, [meant_bare]).is_some();
    // A misspelt key is written where its atom was made, which the finding points out.
    let places = std::iter::once(finding.span).chain(finding.related.iter().map(|it| it.span));
    let mut words = places.filter(|&it| file.source.span().contains(it)).flat_map(|place| {
        let tokens = file.tokens_near(place).iter().filter(move |it| place.contains(it.span));
        let words = tokens.map(|token| token.bare(file.text()).trim_matches(['\'', '"']));
        // In a comment or an attribute, the place is a part of a token.
        words.chain([file.slice(place)])
    });
    let (span, text) = match words.find(is_like) {
        Some(word) => (file.source.span_of(word), meant_bare),
        None if lower::operation(meant).is_some() => (mnemonic_at(file, finding.span)?, meant),
        None => match file.tokens_near(finding.span).iter().find(|it| it.span == finding.span)? {
            Token { kind: TokenKind::Mnemonic | TokenKind::Word, span } => (*span, meant),
            _ => return None,
        },
    };
    Some((format!("Change to `{meant}`"), file.edit(span, text)))
}

/// The mnemonic of the instruction that starts at a place, or that has an operand there.
fn mnemonic_at(file: &File, place: Span) -> Option<Span> {
    let own = file.token_at(place.start).filter(|token| token.kind == TokenKind::Mnemonic);
    own.or_else(|| Cursor::new(file, place.start).phrase.head).map(|head| head.span)
}

fn silencing(file: &File, finding: &Finding) -> Option<Proposal> {
    if finding.is_fatal() {
        return None;
    }
    let (rule, start) = (finding.rule, finding.span.start);
    let line_start = file.lines().start_of_line(start);
    let is_in_literal = file.token_at(line_start).is_some_and(|it| it.span.start < line_start);
    let (verb, scope, offset) = if finding.is_about_file() {
        ("allow-file", "in this file", 0)
    } else if is_in_literal {
        ("allow-function", "in this function", file.bodies_at(start).next()?.span.start)
    } else {
        ("allow", "on this line", start)
    };
    let edit = comments_above(file, offset, &[format!("{verb}({rule})")]);
    Some((format!("Silence `{rule}` {scope}"), edit))
}

/// Inserts `viua:` comments above the line that holds `offset`, indented like that line.
fn comments_above(file: &File, offset: u32, orders: &[String]) -> TextEdit {
    let start = file.lines().start_of_line(offset) as usize;
    let line = file.text()[start..].trim_start_matches(BOM);
    let indent = &line[..line.len() - line.trim_start_matches([' ', '\t']).len()];
    let start = file.text().len() - line.len();
    let lines = orders.iter().map(|order| format!("{indent}; viua: {order}{}", file.line_ending()));
    file.edit(Span::new(start, start), lines.collect::<String>())
}
