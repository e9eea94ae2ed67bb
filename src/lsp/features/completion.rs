//! What can be written at the cursor. The client narrows the list to what has been typed.

use gen_lsp_types::{
    CompletionItem, CompletionItemKind as Kind, CompletionParams, CompletionResponse,
};
use indexmap::IndexMap;

use super::{hover, locate};
use crate::ir::{BodyKind, Declared, ENTRY_NAME, Set};
use crate::isa::{Form, Omitted, Op, Support, Tag};
use crate::lower::{Namespace, Usage};
use crate::lsp::cursor::Cursor;
use crate::lsp::file::File;
use crate::lsp::markup::Markup;
use crate::lsp::types;
use crate::lsp::workspace::Workspace;
use crate::source::Span;
use crate::stdlib;
use crate::syntax::{Directive, IOTA_RESET, Token, TokenKind};

struct Completer<'a> {
    workspace: &'a Workspace<'a>,
    file: &'a File,
    cursor: &'a Cursor,
    /// What each item replaces.
    replaced: Span,
    items: IndexMap<String, CompletionItem>,
}

pub(in crate::lsp) fn complete(
    workspace: &Workspace<'_>,
    params: &CompletionParams,
) -> Option<CompletionResponse> {
    let (file, offset) = locate(workspace, &params.text_document_position_params)?;
    let cursor = &Cursor::new(file, offset);
    // A literal that is still open has swallowed the rest of its line, and an edit has one line.
    let is_open = cursor.token.is_some_and(|token| token.kind == TokenKind::Skipped);
    if file.slice(cursor.word).contains(['\n', '\r']) {
        return None;
    }
    let replaced = if is_open { Span { end: offset, ..cursor.word } } else { cursor.word };
    let mut completer = Completer { workspace, file, cursor, replaced, items: IndexMap::new() };
    match (cursor.token.map(|token| token.kind), cursor.phrase.head.map(|head| head.kind)) {
        (Some(TokenKind::Comment | TokenKind::Attributes), _) => {}
        (_, None) => completer.heads(),
        (_, Some(TokenKind::Directive(Directive::Import))) => completer.modules(),
        (_, Some(_)) => completer.operands(),
    }
    Some(completer.items.into_values().collect::<Vec<_>>().into())
}

impl Completer<'_> {
    fn add(&mut self, label: impl Into<String>, kind: Kind) -> &mut CompletionItem {
        self.items.entry(label.into()).or_insert_with_key(|label| CompletionItem {
            label: label.clone(),
            kind: Some(kind),
            text_edit: Some(self.file.edit(self.replaced, label).into()),
            ..CompletionItem::default()
        })
    }

    fn keywords(&mut self, words: impl IntoIterator<Item = &'static str>) {
        words.into_iter().for_each(|word| _ = self.add(word, Kind::Keyword));
    }

    /// Mnemonics and directives.
    fn heads(&mut self) {
        let start = self.replaced.start;
        let is_in_body = self.file.bodies_at(start).any(|body| body.span.start < start);
        let directives = Directive::ALL.into_iter().filter(|it| it.is_top_level() != is_in_body);
        let directives =
            directives.map(Directive::spelling).chain(is_in_body.then_some(IOTA_RESET));
        directives.for_each(|name| _ = self.documented(name, hover::directive));
        for op in Op::ALL.iter().filter(|op| is_in_body && op.row().support == Support::Implemented)
        {
            self.documented(op.mnemonic(), hover::instruction).detail = Some(op.row().to_string());
        }
    }

    fn documented(&mut self, word: &str, describe: fn(&mut Markup, &str)) -> &mut CompletionItem {
        let mut markup = Markup::new(self.workspace.client.has_markdown_completions);
        describe(&mut markup, word);
        let item = self.add(word, Kind::Keyword);
        item.documentation = markup.finish().map(Into::into);
        item
    }

    fn operands(&mut self) {
        let (file, phrase) = (self.file, &self.cursor.phrase);
        let first_character = file.slice(self.replaced).chars().next();
        if let Some(sigil @ ('%' | '*' | '@')) = first_character {
            return self.registers(sigil);
        }
        let is_quoted = matches!(first_character, Some('"' | '\''));
        if phrase.may_take_set && !is_quoted {
            self.keywords(Set::ALL.map(Set::name));
        }
        let params = phrase.op(file).map_or(&[][..], |op| op.row().params);
        let next = phrase.position_after(phrase.operands.len(), params, file);
        // After operands that may be left out, the first that may not is possible too.
        for param in params.iter().skip(next) {
            match param.form {
                Form::Atom => self.keys(),
                Form::Tag => self.tags(),
                form if !is_quoted => self.unquoted(form),
                _ => {}
            }
            if param.omitted == Omitted::Required {
                break;
            }
        }
    }

    fn unquoted(&mut self, form: Form) {
        if form.takes_register() {
            self.registers('%');
        }
        match form {
            Form::RegisterOrVoid => self.keywords(["void"]),
            Form::BooleanOrRegister => self.keywords(["true", "false"]),
            Form::Timeout => self.keywords(["infinity"]),
            Form::Function | Form::FunctionOrRegister => self.bodies(Declared::Function),
            Form::Block => self.bodies(Declared::Block),
            Form::Module => self.modules(),
            Form::Target => self.marks(),
            _ => {}
        }
    }

    /// The names given so far, and the numbers used so far, with their last known types.
    fn registers(&mut self, sigil: char) {
        let (file, start) = (self.file, self.replaced.start);
        let Some(body) = file.bodies_at(start).next() else { return };
        let so_far = Span { end: start, ..body.span };
        let analysis = self.workspace.inspected(&file.uri);
        let values = analysis.iter().flat_map(|it| types::values_in(it, so_far));
        let latest: IndexMap<_, _> = values
            .filter(|it| it.register.set == Set::Local)
            .map(|it| (it.register.index, it))
            .collect();
        for mention in file.mentions_in(so_far) {
            if let Some(index) = mention.register {
                let ty = latest.get(&index).map(|value| format!(": {}", value.ty));
                self.add(format!("{sigil}{}", file.slice(mention.span)), Kind::Variable).detail =
                    Some(format!("%{index}{}", ty.unwrap_or_default()));
            }
        }
        for (index, value) in &latest {
            self.add(format!("{sigil}{index}"), Kind::Variable).detail = Some(value.ty.to_string());
        }
    }

    fn marks(&mut self) {
        let file = self.file;
        let Some(body) = file.bodies_at(self.replaced.start).next_back() else { return };
        for mention in file.mentions_in(body.span) {
            if (mention.namespace, mention.usage)
                == (Namespace::Mark(body.name_span), Usage::Definition)
            {
                self.add(file.slice(mention.span), Kind::Reference);
            }
        }
    }

    /// The functions, or the blocks, that the file defines, declares or imports.
    fn bodies(&mut self, wanted: Declared) {
        let Some(analysis) = self.workspace.inspected(&self.file.uri) else { return };
        let module = &analysis.checked.module;
        let wants_blocks = wanted == Declared::Block;
        let bodies =
            module.bodies().iter().filter(|it| (it.kind == BodyKind::Block) == wants_blocks);
        let natives = module.declared(Declared::NativeFunction).filter(|_| !wants_blocks);
        let declared = module.declared(wanted).chain(natives).map(|declaration| declaration.name);
        for name in bodies.map(|body| body.name).chain(declared).map(|it| &module.symbols[it]) {
            if name != ENTRY_NAME && !name.contains("__nested__") {
                self.add(name, Kind::Function).detail = types::signature(&analysis, name);
            }
        }
    }

    fn modules(&mut self) {
        stdlib::MODULES.iter().for_each(|module| _ = self.add(module.name, Kind::Module));
    }

    fn tags(&mut self) {
        Tag::ALL.iter().for_each(|tag| _ = self.add(format!("\"{}\"", tag.name()), Kind::Constant));
    }

    /// The keys of the struct that this atom is bracketed for, or else of the body's structs.
    fn keys(&mut self) {
        let (file, start) = (self.file, self.replaced.start);
        let Some(body) = file.bodies_at(start).next() else { return };
        let Some(analysis) = self.workspace.inspected(&file.uri) else { return };
        let keyed = self.cursor.outer.last().and_then(|outer| match outer.op(file)? {
            Op::Structinsert => outer.operands.first(),
            Op::Structat | Op::Structremove => outer.operands.get(1),
            _ => None,
        });
        let number = |operand: &Token| match file.mention_at(operand.span.start) {
            Some(name) => file.definition_of(name.namespace, file.slice(name.span))?.register,
            None => operand.bare(file.text()).parse().ok(),
        };
        let values = types::values_in(&analysis, body.span);
        let latest = keyed.and_then(number).and_then(|index| {
            values.iter().rfind(|it| it.register.index == index && it.span.start < start)
        });
        let structs = latest.filter(|it| !it.keys.is_empty()).map_or(values, std::slice::from_ref);
        for key in structs.iter().flat_map(|value| value.keys.iter()) {
            self.add(format!("'{key}'"), Kind::Field);
        }
    }
}
