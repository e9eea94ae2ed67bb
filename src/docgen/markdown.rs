//! The Markdown format. A user's text appears only in code spans and fenced blocks.

use std::fmt::Display;

use askama::Template;

use super::native::CALLING;
use super::prose::slug;
use super::reference::GUIDE;
use super::{Function, Link, Project, Reference};
use crate::report::{counted, printable};

#[derive(Template)]
#[template(path = "reference.md", config = "src/docgen/askama.toml")]
struct ReferencePage<'a> {
    reference: &'a Reference,
}

#[derive(Template)]
#[template(path = "project.md", config = "src/docgen/askama.toml")]
struct ProjectPage<'a> {
    project: &'a Project<'a>,
}

/// The instruction reference.
pub fn reference(reference: &Reference) -> impl Display {
    ReferencePage { reference }
}

/// A user's functions.
pub fn project<'a>(project: &'a Project<'a>) -> impl Display {
    ProjectPage { project }
}

fn entry_links(mnemonics: &[&str]) -> String {
    joined(mnemonics.iter().map(|mnemonic| format!("[`{mnemonic}`](#{mnemonic})")), "none")
}

fn sigils(access: &[&str]) -> String {
    access.iter().map(|sigil| code(sigil)).collect::<Vec<_>>().join(" ")
}

/// The functions, each with its file unless that is `here`.
fn mentions(links: &[Link<'_>], here: &str) -> String {
    let mention = |link: &Link<'_>| match link.path {
        Some(path) if path != here => format!("{} in {}", code(link.name), code(path)),
        _ => code(link.name),
    };
    joined(links.iter().map(mention), "none")
}

fn throws(function: &Function<'_>) -> String {
    let unknown = function.unknown_throws().map(String::from);
    joined(function.throws.iter().map(|tag| code(tag)).chain(unknown), "nothing")
}

fn joined(items: impl Iterator<Item = String>, otherwise: &str) -> String {
    let items: Vec<_> = items.collect();
    if items.is_empty() { otherwise.into() } else { items.join(", ") }
}

/// A run of backticks that nothing in the text can close.
fn delimiter(text: &str, at_least: usize) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(at_least.max(longest + 1))
}

fn code(text: &str) -> String {
    let ticks = delimiter(text, 1);
    // One space at each end is not part of the contents.
    let pad = if ticks.len() > 1 || text.is_empty() { " " } else { "" };
    [&ticks, pad, &printable(text), pad, &ticks].concat()
}

fn block(text: &str) -> String {
    let fence = delimiter(text, 3);
    let lines = text.split('\n').map(|line| printable(&line.replace('\t', "    ")).into_owned());
    format!("{fence}text\n{}\n{fence}", lines.collect::<Vec<_>>().join("\n"))
}
