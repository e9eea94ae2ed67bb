//! The outline of a document, and the search for a body by name.

use gen_lsp_types::{
    BaseSymbolInformation, DocumentSymbol, DocumentSymbolParams, DocumentSymbolResponse,
    SymbolInformation, SymbolKind, WorkspaceSymbolParams, WorkspaceSymbolResponse,
};

use crate::ir::BodyKind;
use crate::lower::{Definition, Namespace, Usage};
use crate::lsp::file::File;
use crate::lsp::workspace::Workspace;
use crate::source::Span;

/// A client asks again with each letter, so the best few are enough.
const MAX_WORKSPACE_SYMBOLS: usize = 1_000;

/// Something that a file defines.
#[derive(Clone, Copy)]
struct Item {
    kind: SymbolKind,
    name: Span,
    extent: Span,
}

impl Item {
    fn of_body(body: &Definition) -> Self {
        let kind =
            if body.kind == BodyKind::Block { SymbolKind::Namespace } else { SymbolKind::Function };
        Self { kind, name: body.name_span, extent: body.span }
    }

    #[expect(deprecated, reason = "the field must be given")]
    fn flat(self, file: &File) -> SymbolInformation {
        let name = file.slice(self.name).into();
        let base_symbol_information =
            BaseSymbolInformation { name, kind: self.kind, tags: None, container_name: None };
        SymbolInformation {
            deprecated: None,
            location: file.location(self.extent),
            base_symbol_information,
        }
    }
}

pub(in crate::lsp) fn of_document(
    workspace: &Workspace<'_>,
    params: &DocumentSymbolParams,
) -> Option<DocumentSymbolResponse> {
    let file = workspace.file(&params.text_document.uri)?;
    let index = file.index();
    let locals = index.mentions.iter().filter_map(|mention| {
        let kind = match (mention.usage, mention.namespace) {
            (Usage::Definition, Namespace::Mark(_)) => SymbolKind::Key,
            (Usage::Definition, Namespace::Register(_)) => SymbolKind::Variable,
            _ => return None,
        };
        Some(Item { kind, name: mention.span, extent: mention.span })
    });
    let mut items: Vec<_> = index.bodies.iter().map(Item::of_body).chain(locals).collect();
    items.sort_by_key(|item| item.name.start);
    Some(if workspace.client.has_symbol_trees {
        trees(file, &items).into()
    } else {
        items.iter().map(|item| item.flat(file)).collect::<Vec<_>>().into()
    })
}

/// Nests each item in the body that holds it.
#[expect(deprecated, reason = "the field must be given")]
fn trees(file: &File, mut items: &[Item]) -> Vec<DocumentSymbol> {
    let mut symbols = Vec::new();
    while let [item, rest @ ..] = items {
        let children;
        (children, items) =
            rest.split_at(rest.partition_point(|it| it.name.start < item.extent.end));
        symbols.push(DocumentSymbol {
            name: file.slice(item.name).into(),
            detail: None,
            kind: item.kind,
            tags: None,
            deprecated: None,
            range: file.range(item.extent),
            selection_range: file.range(item.name),
            children: (!children.is_empty()).then(|| trees(file, children)),
        });
    }
    symbols
}

pub(in crate::lsp) fn of_workspace(
    workspace: &Workspace<'_>,
    params: &WorkspaceSymbolParams,
) -> WorkspaceSymbolResponse {
    let query = params.query.to_lowercase();
    let files = workspace.files();
    let mut found = Vec::new();
    for file in &files {
        for body in &file.index().bodies {
            let name = file.slice(body.name_span).to_lowercase();
            let mut letters = name.chars();
            if query.chars().all(|wanted| letters.any(|letter| letter == wanted)) {
                found.push(((!name.contains(&query), name.len()), file, Item::of_body(body)));
            }
        }
    }
    found.sort_by_key(|&(rank, ..)| rank);
    let best = found.into_iter().take(MAX_WORKSPACE_SYMBOLS);
    best.map(|(_, file, item)| item.flat(file)).collect::<Vec<_>>().into()
}
