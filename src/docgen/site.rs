//! The static site: one flat folder that needs neither a server nor a network.

use std::io;

use askama::Template;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::highlight::{self, Addresses, Snippet};
use super::prose::{Article, inline};
use super::reference::GUIDE;
use super::{File, Link, Project, Reference, search};
use crate::diagnostic::{Class, Rule};
use crate::report::{counted, printable};

/// The most characters of a source's path that go into the names of its pages.
const STEM_LENGTH: usize = 80;

/// The pages in the top bar, with their titles.
const TABS: [(&str, &str); 5] = [
    ("index.html", "Overview"),
    ("instructions.html", "Instructions"),
    ("by-type.html", "By type"),
    ("type-system.html", "Type system"),
    ("rules.html", "Rules"),
];

/// The classes of rules, with an identifier, a heading and an introduction.
const CLASSES: [(Class, &str, &str, &str); 3] = [
    (Class::Fatal, "fatal", "Fatal errors", "No module can be made, so these cannot be allowed."),
    (Class::Fault, "faults", "Faults", "The program would fail when it runs. Errors by default."),
    (Class::Lint, "lints", "Lints", "The program is legal but suspect. Warnings by default."),
];

/// Writes the text of one file of the site.
pub type Contents<'a> = &'a (dyn Fn(&mut dyn io::Write) -> io::Result<()> + Sync);

/// Generates the reference, the type system, the rules and the pages of a project, which may be
/// empty. `save` is given each file in parallel, by a name of letters, digits, `-`, `_` and `.`.
///
/// # Errors
///
/// Those of `save`.
pub fn generate<E: Send>(
    project: &Project<'_>,
    save: impl Fn(&str, Contents<'_>) -> Result<(), E> + Sync,
) -> Result<(), E> {
    let site = &Site {
        reference: Reference::default(),
        type_system: Article::new(include_str!("../../spec/types.md"), ""),
        project,
        stems: stems(project),
    };
    let reference = &site.reference;
    let shared: [(&str, Contents<'_>); 8] = [
        ("index.html", &|out| Overview { site }.write_into(out)),
        ("instructions.html", &|out| Instructions { reference }.write_into(out)),
        ("by-type.html", &|out| ByType { reference }.write_into(out)),
        ("type-system.html", &|out| TypeSystem { article: &site.type_system }.write_into(out)),
        ("rules.html", &|out| Rules.write_into(out)),
        ("search-index.js", &|out| search::write_index(out, site)),
        ("site.js", &|out| out.write_all(include_bytes!("assets/site.js"))),
        ("site.css", &|out| out.write_all(include_bytes!("assets/site.css"))),
    ];
    let files = || project.files.par_iter().enumerate();
    let sources = files().map(|(index, file)| {
        save(&site.source_page(index), &|out| site.write_source(out, index, file))
    });
    let functions = files().map(|(index, file)| {
        save(&site.file_page(index), &|out| Functions { site, index, file }.write_into(out))
    });
    sources
        .chain(functions)
        .chain(shared.par_iter().map(|&(name, text)| save(name, text)))
        .collect()
}

pub(super) struct Site<'a> {
    pub reference: Reference,
    pub type_system: Article,
    pub project: &'a Project<'a>,
    /// What the names of each file's pages are made from.
    stems: Vec<String>,
}

impl Site<'_> {
    pub fn file_page(&self, index: usize) -> String {
        format!("file-{}.html", self.stems[index])
    }

    fn source_page(&self, index: usize) -> String {
        format!("source-{}.html", self.stems[index])
    }

    /// A function's name is one word of source, so it is a valid fragment as it stands.
    pub fn function_address(&self, index: usize, name: &str) -> String {
        format!("file-{}.html#fn.{name}", self.stems[index])
    }

    fn address(&self, link: &Link<'_>) -> Option<String> {
        link.file.map(|index| self.function_address(index, link.name))
    }

    fn write_source(
        &self,
        out: &mut dyn io::Write,
        index: usize,
        file: &File<'_>,
    ) -> io::Result<()> {
        let mut addresses = Addresses::default();
        for function in &file.functions {
            addresses.insert(function.name, self.function_address(index, function.name));
            let elsewhere = function.callees.iter().filter(|link| link.file != Some(index));
            addresses.extend(elsewhere.filter_map(|link| Some((link.name, self.address(link)?))));
        }
        // The listing is streamed in. No escaped text can have the marker.
        let frame = Source { site: self, index, file }.to_string();
        let (head, foot) = frame.split_once("<!-- listing -->").unwrap_or((&frame, ""));
        out.write_all(head.as_bytes())?;
        highlight::listing(out, file, &addresses)?;
        out.write_all(foot.as_bytes())
    }
}

/// A name for each file that is distinct even where case is ignored.
fn stems(project: &Project<'_>) -> Vec<String> {
    let mut uses = FxHashMap::<String, usize>::default();
    let stem = |file: &File<'_>| {
        let path = file.path.strip_suffix(".asm").unwrap_or(file.path).to_ascii_lowercase();
        let words = path.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
        let stem = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
        let stem = &stem[stem.len().saturating_sub(STEM_LENGTH)..];
        match *uses.entry(stem.into()).and_modify(|count| *count += 1).or_insert(1) {
            1 => stem.into(),
            count => format!("{stem}--{count}"),
        }
    };
    project.files.iter().map(stem).collect()
}

fn rules_of(class: &Class) -> impl Iterator<Item = Rule> {
    Rule::ALL.iter().copied().filter(move |rule| rule.class() == *class)
}

fn explanation(rule: &Rule) -> String {
    Article::new(&rule.manual(), &format!("{rule}-")).html
}

#[derive(Template)]
#[template(path = "overview.html", config = "src/docgen/askama.toml")]
struct Overview<'a> {
    site: &'a Site<'a>,
}

#[derive(Template)]
#[template(path = "instructions.html", config = "src/docgen/askama.toml")]
struct Instructions<'a> {
    reference: &'a Reference,
}

#[derive(Template)]
#[template(path = "by-type.html", config = "src/docgen/askama.toml")]
struct ByType<'a> {
    reference: &'a Reference,
}

#[derive(Template)]
#[template(path = "type-system.html", config = "src/docgen/askama.toml")]
struct TypeSystem<'a> {
    article: &'a Article,
}

#[derive(Template)]
#[template(path = "rules.html", config = "src/docgen/askama.toml")]
struct Rules;

#[derive(Template)]
#[template(path = "functions.html", config = "src/docgen/askama.toml")]
struct Functions<'a> {
    site: &'a Site<'a>,
    index: usize,
    file: &'a File<'a>,
}

#[derive(Template)]
#[template(path = "source.html", config = "src/docgen/askama.toml")]
struct Source<'a> {
    site: &'a Site<'a>,
    index: usize,
    file: &'a File<'a>,
}
