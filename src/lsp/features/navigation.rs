//! From a name to its definition and its uses, across files.

use std::rc::Rc;

use gen_lsp_types::{
    DefinitionParams, DefinitionResponse, DocumentHighlight, DocumentHighlightKind,
    DocumentHighlightParams, Location, ReferenceParams,
};

use super::locate;
use crate::Depth;
use crate::ir::{Operand, Register};
use crate::isa::{Form, Role};
use crate::lower::{Mention, Namespace, Usage};
use crate::lsp::file::File;
use crate::lsp::types;
use crate::lsp::workspace::Workspace;
use crate::source::Span;
use crate::syntax::TokenKind;

/// A place in a file.
pub(super) type Place = (Rc<File>, Span);

/// What a name stands for in one file.
pub(super) struct Symbol {
    pub namespace: Namespace,
    pub name: String,
    /// `None` if no source defines it.
    pub definition: Option<Place>,
}

impl Symbol {
    pub fn resolve(workspace: &Workspace<'_>, file: &Rc<File>, mention: Mention) -> Self {
        let (namespace, name) = (mention.namespace, file.slice(mention.span).to_owned());
        let mut symbol = Self { namespace, name, definition: None };
        symbol.definition = match namespace {
            Namespace::Module => symbol.module(workspace, file),
            _ if symbol.is_global() => symbol
                .in_reach(workspace, file)
                .unwrap_or_else(|| symbol.only_definition(&workspace.files())),
            _ => symbol.defined_in(file),
        };
        symbol
    }

    /// Whether other files can use it.
    fn is_global(&self) -> bool {
        matches!(self.namespace, Namespace::Function | Namespace::Block | Namespace::Module)
    }

    fn defined_in(&self, file: &Rc<File>) -> Option<Place> {
        Some((file.clone(), file.definition_of(self.namespace, &self.name)?.span))
    }

    /// The definition in `file` or its imports. It is `Some(None)` if that is no source.
    fn in_reach(&self, workspace: &Workspace<'_>, file: &Rc<File>) -> Option<Option<Place>> {
        if let Some(own) = self.defined_in(file) {
            return Some(Some(own));
        }
        let unopened = || workspace.check(file, Depth::None).ok().map(Rc::new);
        let analysis = workspace.checked(&file.uri).or_else(unopened)?;
        let is_provided = analysis.body(&self.name).is_some() || analysis.is_native(&self.name);
        is_provided
            .then(|| analysis.definition(&self.name).map(|(file, span)| (file.clone(), span)))
    }

    /// A `.signature:` can be met by a module that only the command line names, or by an importer.
    fn only_definition(&self, files: &[Rc<File>]) -> Option<Place> {
        let mut definitions = self.candidates(files).filter_map(|file| self.defined_in(file));
        definitions.next().filter(|_| definitions.next().is_none())
    }

    fn candidates<'f>(&self, files: &'f [Rc<File>]) -> impl Iterator<Item = &'f Rc<File>> {
        files.iter().filter(|file| file.text().contains(&self.name))
    }

    /// The imported source whose path spells the module's name.
    fn module(&self, workspace: &Workspace<'_>, file: &File) -> Option<Place> {
        let tail = self.name.replace("::", "/").to_lowercase();
        let is_named = |file: &&Rc<File>| {
            let stem = file.path.with_extension("").to_string_lossy().to_lowercase();
            std::path::Path::new(&stem).ends_with(&tail)
        };
        let analysis = workspace.checked(&file.uri)?;
        let source = analysis.files.iter().skip(1).flatten().find(is_named)?;
        Some((source.clone(), Span::default()))
    }

    /// Every mention that stands for the same thing as it does in `origin`, in the order of paths.
    pub fn mentions(
        &self,
        workspace: &Workspace<'_>,
        origin: &Rc<File>,
    ) -> Vec<(Rc<File>, Mention)> {
        let files = if self.is_global() { workspace.files() } else { vec![origin.clone()] };
        let fallback = self.only_definition(&files);
        let key = |place: &Option<Place>| place.as_ref().map(|(file, _)| file.path.clone());
        let means_the_same = |file: &&Rc<File>| {
            file.path == origin.path
                || self.namespace == Namespace::Module
                // With one definition in all, there is no need to resolve each file's imports.
                || fallback.is_some() && key(&fallback) == key(&self.definition)
                || key(&self.in_reach(workspace, file).unwrap_or_else(|| fallback.clone()))
                    == key(&self.definition)
        };
        let mentions_it =
            |file: &&Rc<File>| file.mentions_of(self.namespace, &self.name).next().is_some();
        let users = self.candidates(&files).filter(mentions_it).filter(means_the_same);
        users
            .flat_map(|file| {
                file.mentions_of(self.namespace, &self.name).map(|it| (file.clone(), *it))
            })
            .collect()
    }
}

pub(in crate::lsp) fn definition(
    workspace: &Workspace<'_>,
    params: &DefinitionParams,
) -> Option<DefinitionResponse> {
    let (file, offset) = locate(workspace, &params.text_document_position_params)?;
    let (file, span) = match file.mention_at(offset) {
        Some(mention) => {
            let symbol = Symbol::resolve(workspace, file, mention);
            let declaration = file
                .mentions_of(mention.namespace, &symbol.name)
                .find(|it| it.usage == Usage::Declaration)
                .map(|it| (file.clone(), it.span));
            symbol.definition.or(declaration)?
        }
        // A register that has only a number leads to where its value was made.
        None => {
            let analysis = workspace.inspected(&file.uri)?;
            let value = types::value_at(&analysis, file.token_at(offset)?.span)?;
            analysis.place(value.made_at?).map(|(file, span)| (file.clone(), span))?
        }
    };
    Some(DefinitionResponse::Definition(vec![file.location(span)].into()))
}

pub(in crate::lsp) fn references(
    workspace: &Workspace<'_>,
    params: &ReferenceParams,
) -> Option<Vec<Location>> {
    let (file, offset) = locate(workspace, &params.text_document_position_params)?;
    let Some(mention) = file.mention_at(offset) else {
        let uses = register_uses(workspace, file, offset)?;
        return Some(uses.into_iter().map(|(span, _)| file.location(span)).collect());
    };
    let mut mentions = Symbol::resolve(workspace, file, mention).mentions(workspace, file);
    mentions.retain(|(_, it)| params.context.include_declaration || it.usage == Usage::Reference);
    Some(mentions.iter().map(|(file, mention)| file.location(mention.span)).collect())
}

pub(in crate::lsp) fn highlights(
    workspace: &Workspace<'_>,
    params: &DocumentHighlightParams,
) -> Option<Vec<DocumentHighlight>> {
    let (file, offset) = locate(workspace, &params.text_document_position_params)?;
    let places = match file.mention_at(offset) {
        Some(Mention { namespace, span, .. }) => (file.mentions_of(namespace, file.slice(span)))
            .map(|mention| (mention.span, mention.usage == Usage::Definition))
            .collect(),
        None => register_uses(workspace, file, offset)?,
    };
    let highlight = |(span, is_write)| DocumentHighlight {
        range: file.range(span),
        kind: Some(if is_write {
            DocumentHighlightKind::Write
        } else {
            DocumentHighlightKind::Read
        }),
    };
    Some(places.into_iter().map(highlight).collect())
}

/// Where the outermost body uses the register that is written at `offset`, and whether it writes it.
fn register_uses(workspace: &Workspace<'_>, file: &File, offset: u32) -> Option<Vec<(Span, bool)>> {
    let token = file.token_at(offset).filter(|it| matches!(it.kind, TokenKind::Register(_)))?;
    let (outermost, analysis) = (file.bodies_at(offset).next()?, workspace.checked(&file.uri)?);
    let bodies = analysis.checked.module.bodies().iter();
    let mut uses = Vec::new();
    for instruction in
        bodies.filter(|it| outermost.span.contains(it.span)).flat_map(|it| it.code.iter())
    {
        for ((param, operand), span) in instruction.described().zip(instruction.operand_spans) {
            let written =
                file.token_at(span.start).filter(|it| matches!(it.kind, TokenKind::Register(_)));
            if let (Operand::Register(Register { set, index, .. }), Some(written)) =
                (operand, written)
                && param.form != Form::Allocation
            {
                uses.push((written.span, param.role != Role::Write, (set, index)));
            }
        }
    }
    let (.., register) = *uses.iter().find(|(span, ..)| *span == token.span)?;
    uses.retain(|&(.., other)| other == register);
    // A bracket both writes and reads its register, and the write is the one to show.
    uses.sort_by_key(|&(span, is_read, _)| (span, is_read));
    uses.dedup_by_key(|(span, ..)| *span);
    Some(uses.into_iter().map(|(span, is_read, _)| (span, !is_read)).collect())
}
