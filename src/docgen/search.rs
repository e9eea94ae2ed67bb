//! The site's search index. It is a script, because a page in a folder cannot fetch data.

use std::borrow::Cow;
use std::io;

use serde::{Serialize, Serializer};

use super::prose::first_sentence;
use super::site::Site;
use super::{Reference, keywords};
use crate::diagnostic::Rule;

/// A name, its kind, its address, a summary, and other text that finds it.
#[derive(Serialize)]
struct Item<'a>(&'a str, &'a str, String, Cow<'a, str>, Cow<'a, str>);

/// Defines `searchIndex`, a list of [`Item`]s, and `searchKeywords`, which maps a word of other
/// languages to mnemonics.
pub(super) fn write_index(out: &mut dyn io::Write, site: &Site<'_>) -> io::Result<()> {
    let reference = &site.reference;
    let items = code(site).chain(instructions(reference)).chain(natives(reference));
    out.write_all(b"window.searchIndex = ")?;
    serde_json::Serializer::new(&mut *out).collect_seq(items.chain(rules()).chain(topics(site)))?;

    let keywords = keywords::all()
        .map(|(word, ops)| (word, ops.iter().map(|op| op.mnemonic()).collect::<Vec<_>>()));
    out.write_all(b";\nwindow.searchKeywords = new Map(")?;
    serde_json::Serializer::new(&mut *out).collect_seq(keywords)?;
    out.write_all(b");\n")
}

fn code<'a>(site: &'a Site<'_>) -> impl Iterator<Item = Item<'a>> {
    site.project.files.iter().enumerate().flat_map(move |(index, file)| {
        let functions = file.functions.iter().map(move |function| {
            let summary = format!("{} in {}", function.shape().unwrap_or_default(), file.path);
            let comment = function.comment.as_deref().unwrap_or_default();
            let address = site.function_address(index, function.name);
            Item(function.name, function.kind, address, summary.into(), comment.into())
        });
        [Item(file.path, "file", site.file_page(index), "".into(), "".into())]
            .into_iter()
            .chain(functions)
    })
}

fn instructions(reference: &Reference) -> impl Iterator<Item = Item<'_>> {
    let address = |id| format!("instructions.html#{id}");
    let current = reference.instructions.iter().map(move |entry| {
        let tags =
            entry.throws.iter().flat_map(|raised| raised.description.split('`').skip(1).step_by(2));
        let more = tags.chain([entry.description]).collect::<Vec<_>>().join(" ");
        let name = entry.mnemonic;
        Item(name, "instruction", address(name), entry.summary().into(), more.into())
    });
    let old = reference.spellings_2017.iter().map(move |old| {
        let name = old.mnemonic;
        Item(name, "2017 spelling", address(name), old.description.into(), "".into())
    });
    let directives = reference.directives.iter().map(move |it| {
        let summary = first_sentence(it.description);
        Item(it.name, "directive", address(it.id()), summary.into(), it.description.into())
    });
    let types = reference.types.iter().map(|kind| {
        let address = format!("by-type.html#{}", kind.id());
        Item(&kind.name, "type", address, "What makes it and what takes it.".into(), "".into())
    });
    current.chain(old).chain(directives).chain(types)
}

fn natives(reference: &Reference) -> impl Iterator<Item = Item<'_>> {
    let modules = reference.native_modules.iter().map(|it| (it.name, "module", &*it.description));
    let functions = reference.native_functions().map(|it| (it.name, "native", &*it.description));
    modules.chain(functions).map(|(name, kind, description)| {
        let address = format!("library.html#{name}");
        Item(name, kind, address, first_sentence(description).into(), description.into())
    })
}

fn rules<'a>() -> impl Iterator<Item = Item<'a>> {
    Rule::ALL.iter().map(|rule| {
        let address = format!("rules.html#{rule}");
        Item(rule.name(), "rule", address, rule.summary().into(), rule.explanation().why.into())
    })
}

fn topics<'a>(site: &'a Site<'_>) -> impl Iterator<Item = Item<'a>> {
    site.essays.iter().flat_map(|essay| {
        essay.article.headings.iter().map(|heading| {
            let address = format!("{}#{}", essay.page, heading.id);
            Item(&heading.text, "topic", address, essay.title.into(), (&heading.words).into())
        })
    })
}
