//! The site's search index. It is a script, because a page in a folder cannot fetch data.

use std::borrow::Cow;
use std::io;

use serde::{Serialize, Serializer};

use super::site::Site;
use crate::diagnostic::Rule;

/// A name, its kind, its address, a summary, and other words that find it.
#[derive(Serialize)]
struct Item<'a>(&'a str, &'a str, String, Cow<'a, str>, Cow<'a, str>);

pub(super) fn write_index(out: &mut dyn io::Write, site: &Site<'_>) -> io::Result<()> {
    let reference = &site.reference;
    let instructions = reference.instructions.iter().map(|entry| {
        let address = format!("instructions.html#{}", entry.mnemonic);
        let throws =
            entry.throws.iter().flat_map(|raised| raised.description.split('`').skip(1).step_by(2));
        let words: Vec<_> = throws.chain([entry.description]).collect();
        Item(entry.mnemonic, "instruction", address, entry.summary().into(), words.join(" ").into())
    });
    let spellings = reference.spellings_2017.iter().map(|old| {
        let address = format!("instructions.html#{}", old.mnemonic);
        Item(old.mnemonic, "2017 spelling", address, old.description.into(), "".into())
    });
    let types = reference.types.iter().map(|kind| {
        let address = format!("by-type.html#{}", kind.id());
        Item(&kind.name, "type", address, "What makes it and what takes it.".into(), "".into())
    });
    let rules = Rule::ALL.iter().map(|rule| {
        Item(rule.name(), "rule", format!("rules.html#{rule}"), rule.summary().into(), "".into())
    });
    let topics = site.essays.iter().flat_map(|essay| {
        essay.article.headings.iter().map(|heading| {
            let address = format!("{}#{}", essay.page, heading.id);
            Item(
                &heading.text,
                "topic",
                address,
                essay.title.into(),
                heading.terms.join(" ").into(),
            )
        })
    });
    let code = site.project.files.iter().enumerate().flat_map(|(index, file)| {
        let functions = file.functions.iter().map(move |function| {
            let summary = format!("{} in {}", function.shape().unwrap_or_default(), file.path);
            let comment = function.comment.as_deref().unwrap_or_default();
            let address = site.function_address(index, function.name);
            Item(function.name, function.kind, address, summary.into(), comment.into())
        });
        [Item(file.path, "file", site.file_page(index), "".into(), "".into())]
            .into_iter()
            .chain(functions)
    });
    let all = code.chain(instructions).chain(spellings).chain(types).chain(rules).chain(topics);
    out.write_all(b"window.searchIndex = ")?;
    serde_json::Serializer::new(&mut *out).collect_seq(all)?;
    out.write_all(b";\n")
}
