//! The static site: one flat folder that needs neither a server nor a network.

use std::fmt::Display;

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

/// One file of the site.
#[derive(Debug)]
pub struct Page {
    /// Its name, which has only letters, digits, `-`, `_` and one `.`.
    pub name: String,
    /// Its text, in pieces.
    pub contents: Vec<String>,
}

/// The reference, the type system and the rules, and the pages of a project, which may be empty.
pub fn pages(project: &Project<'_>) -> Vec<Page> {
    let site = &Site {
        reference: Reference::default(),
        type_system: Article::new(include_str!("../../spec/types.md"), ""),
        project,
        stems: stems(project),
    };
    let shared: [(&str, &(dyn Fn() -> String + Sync)); 8] = [
        ("index.html", &|| Overview { site }.to_string()),
        ("instructions.html", &|| Instructions { reference: &site.reference }.to_string()),
        ("by-type.html", &|| ByType { reference: &site.reference }.to_string()),
        ("type-system.html", &|| TypeSystem { article: &site.type_system }.to_string()),
        ("rules.html", &|| Rules.to_string()),
        ("search-index.js", &|| search::index(site)),
        ("site.js", &|| include_str!("assets/site.js").into()),
        ("site.css", &|| include_str!("assets/site.css").into()),
    ];
    let shared = shared.par_iter().map(|(name, text)| Page::new(name, text()));
    let files = project.files.par_iter().enumerate().flat_map_iter(|(index, file)| {
        let functions =
            || Page::new(site.file_page(index), Functions { site, index, file }.to_string());
        <[Page; 2]>::from(rayon::join(functions, || site.source(index, file)))
    });
    shared.chain(files).collect()
}

impl Page {
    fn new(name: impl Display, text: String) -> Self {
        Self { name: name.to_string(), contents: vec![text] }
    }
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

    fn source(&self, index: usize, file: &File<'_>) -> Page {
        let mut addresses = Addresses::default();
        for function in &file.functions {
            addresses.insert(function.name, self.function_address(index, function.name));
            let elsewhere = function.callees.iter().filter(|link| link.file != Some(index));
            addresses.extend(elsewhere.filter_map(|link| Some((link.name, self.address(link)?))));
        }
        // The listing goes in as it is, to save copying it. No escaped text can have the marker.
        let frame = Source { site: self, index, file }.to_string();
        let (head, foot) = frame.split_once("<!-- listing -->").unwrap_or((&frame, ""));
        let listing = highlight::listing(file, &addresses);
        let contents = [head.into()].into_iter().chain(listing).chain([foot.into()]).collect();
        Page { name: self.source_page(index), contents }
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
