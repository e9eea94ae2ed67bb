//! The role of each token, for colouring.

use gen_lsp_types::{
    Position, Range, SemanticToken, SemanticTokens, SemanticTokensLegend, TextDocumentIdentifier,
};

use crate::lower::{Mention, Namespace, Usage};
use crate::lsp::file::File;
use crate::lsp::workspace::Workspace;
use crate::syntax::{Token, TokenKind};

#[derive(Clone, Copy)]
enum Type {
    Keyword,
    Macro,
    Variable,
    Modifier,
    Function,
    Label,
    Namespace,
    Number,
    String,
    Decorator,
    Comment,
}

/// The protocol's name of each [`Type`], in order.
const TYPES: [&str; 11] = [
    "keyword",
    "macro",
    "variable",
    "modifier",
    "function",
    "label",
    "namespace",
    "number",
    "string",
    "decorator",
    "comment",
];

pub(in crate::lsp) fn legend() -> SemanticTokensLegend {
    SemanticTokensLegend {
        token_types: TYPES.map(Into::into).into(),
        token_modifiers: vec!["declaration".into()],
    }
}

/// The tokens of a document, or of a `range` of it.
pub(in crate::lsp) fn of(
    workspace: &Workspace<'_>,
    document: &TextDocumentIdentifier,
    range: Option<Range>,
) -> Option<SemanticTokens> {
    let file = workspace.file(&document.uri)?;
    let span = range.map_or(file.source.span(), |range| file.span(range));
    let tokens = file.tokens_near(span);
    let extent = tokens.iter().fold(span, |extent, token| extent.to(token.span));
    let mut mentions = file.mentions_in(extent).iter().peekable();
    let (mut data, mut previous) = (Vec::with_capacity(tokens.len()), Position::default());
    for token in tokens {
        let mention = mentions.next_if(|mention| mention.span.start < token.span.end);
        let Some(token_type) = classify(file, *token, mention) else { continue };
        let is_declaration = mention.is_some_and(|mention| mention.usage != Usage::Reference);
        // Few clients take a token that spans lines, as a literal can.
        for line in file.slice(token.span).split(['\n', '\r']).filter(|line| !line.is_empty()) {
            let Range { start, end } = file.range(file.source.span_of(line));
            let delta_line = start.line - previous.line;
            data.push(SemanticToken {
                delta_line,
                delta_start: start.character - if delta_line == 0 { previous.character } else { 0 },
                length: end.character - start.character,
                token_type: token_type as u32,
                token_modifiers_bitset: is_declaration.into(),
            });
            previous = start;
        }
    }
    Some(SemanticTokens { result_id: None, data })
}

fn classify(file: &File, token: Token, mention: Option<&Mention>) -> Option<Type> {
    Some(match (token.kind, mention.map(|mention| mention.namespace)) {
        (TokenKind::Register(_), _) | (_, Some(Namespace::Register(_))) => Type::Variable,
        (_, Some(Namespace::Mark(_))) => Type::Label,
        (_, Some(Namespace::Module)) => Type::Namespace,
        (_, Some(_)) => Type::Function,
        (TokenKind::Mnemonic, _) => Type::Keyword,
        (TokenKind::Directive(_) | TokenKind::IotaReset, _) => Type::Macro,
        (TokenKind::Set(_), _) => Type::Modifier,
        (TokenKind::Quoted, _) => Type::String,
        (TokenKind::Attributes, _) => Type::Decorator,
        (TokenKind::Comment, _) => Type::Comment,
        (TokenKind::Word | TokenKind::IotaStart, _) => match file.slice(token.span) {
            "void" | "default" | "iota" | "true" | "false" | "infinity" => Type::Keyword,
            word if word.starts_with(|it: char| it.is_ascii_digit() || "+-.".contains(it)) => {
                Type::Number
            }
            _ => return None,
        },
        _ => return None,
    })
}
