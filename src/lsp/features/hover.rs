//! What stands under the cursor.

use std::rc::Rc;
use std::sync::LazyLock;

use gen_lsp_types::{Hover, HoverParams};

use super::locate;
use super::navigation::Symbol;
use crate::docgen::{Entry, Reference};
use crate::lower::{Mention, Namespace};
use crate::lsp::analysis::Analysis;
use crate::lsp::file::File;
use crate::lsp::markup::Markup;
use crate::lsp::types;
use crate::lsp::workspace::Workspace;
use crate::source::Span;
use crate::syntax::TokenKind;

static REFERENCE: LazyLock<Reference> = LazyLock::new(Reference::default);

pub(in crate::lsp) fn hover(workspace: &Workspace<'_>, params: &HoverParams) -> Option<Hover> {
    let (file, offset) = locate(workspace, &params.text_document_position_params)?;
    let token = file.token_at(offset)?;
    let mut markup = Markup::new(workspace.client.has_markdown_hovers);
    match (token.kind, file.mention_at(offset)) {
        (TokenKind::Mnemonic, _) => instruction(&mut markup, file.slice(token.span)),
        (TokenKind::Directive(_) | TokenKind::IotaReset | TokenKind::Word, None) => {
            directive(&mut markup, file.slice(token.span));
        }
        (_, Some(mention @ Mention { namespace: Namespace::Register(_), .. })) => {
            register(&mut markup, workspace, file, token.span, Some(mention));
        }
        (TokenKind::Register(_), _) => register(&mut markup, workspace, file, token.span, None),
        (_, Some(mention)) => name(&mut markup, workspace, file, mention),
        _ => {}
    }
    Some(Hover { contents: markup.finish()?.into(), range: Some(file.range(token.span)) })
}

/// Adds an instruction's entry of the reference.
pub(super) fn instruction(markup: &mut Markup, mnemonic: &str) {
    let spelling = REFERENCE.spellings_2017.iter().find(|old| old.mnemonic == mnemonic);
    if let Some(spelling) = spelling {
        markup.prose(format!("A spelling of 2017: {}", spelling.description));
    }
    let today = spelling.and_then(|old| old.becomes.first().copied()).unwrap_or(mnemonic);
    let Some(Entry { syntax, description, operands, result, throws, .. }) = REFERENCE.entry(today)
    else {
        return;
    };
    markup.code(syntax);
    markup.prose(*description);
    let operands = operands.iter().map(|it| format!("- `{}`: {}", it.name, it.accepts));
    let result = result.iter().map(|result| format!("- Result: {}", result.description));
    let throws = throws.iter().map(|raised| format!("- Throws: {}", raised.description));
    markup.prose(operands.chain(result).chain(throws).collect::<Vec<_>>().join("\n"));
}

/// Adds the entry of a directive, or of `iota`.
pub(super) fn directive(markup: &mut Markup, name: &str) {
    if let Some(entry) = REFERENCE.directives.iter().find(|entry| entry.name == name) {
        markup.code(entry.syntax);
        markup.prose(entry.description);
    }
}

fn register(
    markup: &mut Markup,
    workspace: &Workspace<'_>,
    file: &Rc<File>,
    span: Span,
    mention: Option<Mention>,
) {
    let analysis = workspace.inspected(&file.uri);
    let name = mention.map(|mention| file.slice(mention.span));
    let Some((analysis, value)) =
        analysis.as_ref().and_then(|it| Some((it, types::value_at(it, span)?)))
    else {
        let number =
            mention.zip(name).and_then(|(it, name)| file.definition_of(it.namespace, name));
        if let Some((name, number)) = name.zip(number.and_then(|it| it.register)) {
            markup.code(&format!(".name: {number} {name}"));
        }
        return;
    };
    let (index, set, ty) = (value.register.index, value.register.set.name(), &value.ty);
    let text = match name {
        Some(name) => format!("%{name} {set}: {ty}  ; register {index}"),
        None => format!("%{index} {set}: {ty}"),
    };
    markup.code(&types::with_definitions(analysis, text, ty));
    let elsewhere = value.made_at.filter(|instruction| !instruction.contains(span));
    if let Some((maker, span)) = elsewhere.and_then(|span| analysis.place(span)) {
        let line = maker.source.line_of(span.start);
        markup.text(&match maker.path.file_name().filter(|_| maker.path != file.path) {
            Some(other) => format!("Made in {}, line {line}:", other.display()),
            None => format!("Made on line {line}:"),
        });
        markup.code(maker.slice(maker.source.line_span(line)).trim());
    }
}

fn name(markup: &mut Markup, workspace: &Workspace<'_>, file: &Rc<File>, mention: Mention) {
    let symbol = Symbol::resolve(workspace, file, mention);
    let analysis = workspace.inspected(&file.uri);
    match mention.namespace {
        Namespace::Function => markup.code(&signature(analysis.as_deref(), &symbol.name)),
        Namespace::Mark(_) => markup.code(&format!(".mark: {}", symbol.name)),
        Namespace::Module => markup.code(&format!("import {}", symbol.name)),
        _ => markup.code(&format!(".block: {}", symbol.name)),
    }
    let documentation = match symbol.definition {
        Some((file, span)) => Some(file.documentation(span.start)),
        None => analysis.and_then(|analysis| analysis.native_documentation(&symbol.name)),
    };
    markup.text(&documentation.unwrap_or_default());
}

/// A function's name, with its type if that is known.
fn signature(analysis: Option<&Analysis>, name: &str) -> String {
    let typed = analysis.and_then(|analysis| {
        let signature = types::signature(analysis, name)?;
        Some(types::with_definitions(analysis, format!("{name}: {signature}"), &signature))
    });
    typed.unwrap_or_else(|| name.into())
}
