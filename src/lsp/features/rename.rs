//! Renaming. It is refused where the result could mean something else.

use std::collections::HashMap;
use std::rc::Rc;

use gen_lsp_types::{
    PrepareRenameParams, PrepareRenameResult, RenameParams, TextDocumentPositionParams,
    WorkspaceEdit,
};

use super::navigation::Symbol;
use super::{Answer, locate};
use crate::isa::Form;
use crate::lower::{self, Mention, Namespace, Usage};
use crate::lsp::file::File;
use crate::lsp::workspace::Workspace;
use crate::syntax::SetName;

/// What joins a body's name to that of a block nested in it.
const NESTED: &str = "__nested__";

pub(in crate::lsp) fn prepare(
    workspace: &Workspace<'_>,
    params: &PrepareRenameParams,
) -> Answer<Option<PrepareRenameResult>> {
    let target = target(workspace, &params.text_document_position_params)?;
    Ok(target.map(|(file, mention, _)| file.range(mention.span).into()))
}

pub(in crate::lsp) fn rename(
    workspace: &Workspace<'_>,
    params: &RenameParams,
) -> Answer<Option<WorkspaceEdit>> {
    let Some((file, _, symbol)) = target(workspace, &params.text_document_position_params)? else {
        return Ok(None);
    };
    let new_name = new_name(&symbol, params.new_name.trim())?;
    let mut changes = HashMap::<_, Vec<_>>::new();
    for (file, mention) in symbol.mentions(workspace, file) {
        if !changes.contains_key(&file.uri) && new_name != symbol.name {
            check_file(workspace, &file, &symbol, &new_name)?;
        }
        changes.entry(file.uri.clone()).or_default().push(file.edit(mention.span, &new_name));
    }
    Ok(Some(WorkspaceEdit { changes: Some(changes), ..WorkspaceEdit::default() }))
}

fn target<'w>(
    workspace: &'w Workspace<'_>,
    at: &TextDocumentPositionParams,
) -> Answer<Option<(&'w Rc<File>, Mention, Symbol)>> {
    let found = locate(workspace, at).and_then(|(file, at)| Some((file, file.mention_at(at)?)));
    let Some((file, mention)) = found else { return Ok(None) };
    let symbol = Symbol::resolve(workspace, file, mention);
    let name = &symbol.name;
    match &symbol.definition {
        _ if symbol.namespace == Namespace::Module => Err("a module is named by its file".into()),
        None => Err(format!("no source in the workspace defines `{name}`")),
        Some((file, span)) if file.slice(*span) != name => {
            Err(format!("`{name}` is made from the name of the body that it is nested in"))
        }
        Some(_) => Ok(Some((file, mention, symbol))),
    }
}

/// The name to write, given what the user typed.
fn new_name(symbol: &Symbol, typed: &str) -> Answer<String> {
    let (name, is_valid) = match (symbol.namespace, symbol.name.split_once('/')) {
        (Namespace::Function, Some((_, arity))) => {
            let (path, typed_arity) = typed.split_once('/').unwrap_or((typed, arity));
            if typed_arity != arity {
                return Err("renaming cannot change the number of parameters".into());
            }
            let name = format!("{path}/{arity}");
            let is_valid = lower::is_valid_name(Form::Function, &name);
            (name, is_valid)
        }
        (Namespace::Register(_), _) => {
            let name = typed.strip_prefix('%').unwrap_or(typed);
            (name.into(), lower::is_valid_local_name(name))
        }
        // After a register, as in `if %1 done`, the name of a set would be read as that set.
        _ => (
            typed.into(),
            lower::is_valid_local_name(typed) && SetName::spelt(typed.as_bytes()).is_none(),
        ),
    };
    if is_valid { Ok(name) } else { Err(format!("`{typed}` is not a valid name here")) }
}

/// Refuses a new name that `file` already has, or that would leave a nested block's full name behind.
fn check_file(
    workspace: &Workspace<'_>,
    file: &File,
    symbol: &Symbol,
    new_name: &str,
) -> Answer<()> {
    let place = file.path.file_name().unwrap_or_default().display();
    let is_body = matches!(symbol.namespace, Namespace::Function | Namespace::Block);
    let is_imported = || {
        let analysis = workspace.checked(&file.uri);
        analysis.is_some_and(|it| it.body(new_name).is_some() || it.is_native(new_name))
    };
    let is_given = |mention: &Mention| is_body || mention.usage == Usage::Definition;
    if file.mentions_of(symbol.namespace, new_name).any(is_given) || is_body && is_imported() {
        return Err(format!("`{new_name}` is already in use in {place}"));
    }
    let can_be_part = is_body || matches!(symbol.namespace, Namespace::NestedBlock(_));
    let blocks = file.index().mentions.iter().filter(|it| it.namespace == Namespace::Block);
    let mut full_names = blocks.map(|it| file.slice(it.span)).filter(|name| name.contains(NESTED));
    match full_names.find(|it| {
        can_be_part && *it != symbol.name && it.split(NESTED).any(|part| part == symbol.name)
    }) {
        Some(full) => Err(format!("{place} uses `{full}`, which is made from this name")),
        None => Ok(()),
    }
}
