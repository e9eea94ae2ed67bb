//! The modules of `src/` are in layers: none imports another that imports it back.
//!
//! Imports are read off the text, as the paths that start with `crate::` or `super::`. Comments and
//! inline `tests` modules do not count.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::fs;
use std::path::Path;

/// Each file's code, under the path of its module.
type Files = Vec<(Vec<String>, String)>;

/// For each module, the modules that it uses, and one place where it does.
type Imports = BTreeMap<String, BTreeMap<String, String>>;

fn read(folder: &Path, module: &[String], files: &mut Files) {
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let module = match path.file_stem().unwrap().to_str().unwrap() {
            "lib" | "mod" => module.to_vec(),
            name => [module, &[name.to_owned()]].concat(),
        };
        if path.is_dir() {
            read(&path, &module, files);
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            files.push((module, code(&fs::read_to_string(path).unwrap())));
        }
    }
}

fn code(text: &str) -> String {
    let lines = text.lines().take_while(|line| !line.ends_with("mod tests {"));
    lines.filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n")
}

fn is_name_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// Adds the paths of a tree such as `a::{b, c::d}` to `found`, and gives the text after it.
fn expand<'a>(text: &'a str, mut path: Vec<&'a str>, found: &mut Vec<Vec<&'a str>>) -> &'a str {
    let text = text.trim_start();
    if text.starts_with('{') {
        let mut rest = text;
        while !rest.starts_with('}') {
            rest = expand(&rest[1..], path.clone(), found);
            rest = &rest[rest.find([',', '}']).unwrap()..];
        }
        return &rest[1..];
    }
    let (name, rest) = text.split_at(text.find(|c| !is_name_char(c)).unwrap_or(text.len()));
    path.push(name);
    match rest.strip_prefix("::") {
        Some(rest) => expand(rest, path, found),
        None => {
            found.push(path);
            rest
        }
    }
}

/// The paths that follow each `start` in some code.
fn paths<'a>(code: &'a str, start: &str) -> Vec<Vec<&'a str>> {
    let mut found = Vec::new();
    for (at, _) in code.match_indices(start) {
        if !code[..at].ends_with(|c| is_name_char(c) || c == ':') {
            expand(&code[at + start.len()..], Vec::new(), &mut found);
        }
    }
    found
}

/// The paths that a module's code names, from the root of the crate.
fn absolute_paths<'a>(module: &'a [String], code: &'a str) -> Vec<Vec<&'a str>> {
    let relative = paths(code, "super::").into_iter().map(|path| {
        let further = path.iter().take_while(|&&name| name == "super").count();
        let ancestor = &module[..module.len() - 1 - further];
        ancestor.iter().map(String::as_str).chain(path[further..].iter().copied()).collect()
    });
    relative.chain(paths(code, "crate::")).collect()
}

/// The imports between the children of `parent`. A name that `parent` passes on counts as its owner's.
fn imports(files: &Files, parent: &[&str]) -> Imports {
    let inside = || {
        files
            .iter()
            .filter(|(module, _)| module.len() > parent.len() && module[..parent.len()] == *parent)
    };
    let children: BTreeSet<_> = inside().map(|(module, _)| &*module[parent.len()]).collect();
    let mut owners: BTreeMap<_, _> = children.iter().map(|&child| (child, child)).collect();
    let (_, parent_code) = files.iter().find(|(module, _)| module == parent).unwrap();
    for path in [paths(parent_code, "use "), paths(parent_code, "use self::")].concat() {
        if children.contains(path[0]) {
            owners.entry(path[path.len() - 1]).or_insert(path[0]);
        }
    }

    let mut imports = Imports::new();
    for (module, code) in inside() {
        let user = &module[parent.len()];
        let uses = imports.entry(user.clone()).or_default();
        for path in absolute_paths(module, code) {
            let owner = path.strip_prefix(parent).and_then(|rest| owners.get(rest.first()?));
            if let Some(&owner) = owner.filter(|&owner| owner != user) {
                let place = format!("{} uses {}", module.join("::"), path.join("::"));
                uses.entry(owner.to_owned()).or_insert(place);
            }
        }
    }
    imports
}

/// The imports that make the shortest ring through `start`.
fn ring<'a>(imports: &'a Imports, start: &'a str) -> Option<Vec<&'a str>> {
    let (mut queue, mut seen) = (VecDeque::from([(start, Vec::new())]), BTreeSet::new());
    while let Some((module, places)) = queue.pop_front() {
        for (used, place) in &imports[module] {
            let places = [&places[..], &[place.as_str()]].concat();
            if used == start {
                return Some(places);
            } else if seen.insert(used) {
                queue.push_back((used, places));
            }
        }
    }
    None
}

fn rings(imports: &Imports) -> BTreeSet<BTreeSet<&str>> {
    imports.keys().filter_map(|start| ring(imports, start)).map(BTreeSet::from_iter).collect()
}

fn imports_within(parent: &[&str]) -> Imports {
    let mut files = Files::new();
    read(Path::new("src"), &[], &mut files);
    files.sort();
    imports(&files, parent)
}

#[test]
fn the_modules_of_the_crate_form_no_ring() {
    let imports = imports_within(&[]);
    assert!(imports["analysis"].contains_key("types"));
    assert!(rings(&imports).is_empty(), "{:#?}", rings(&imports));
}

#[test]
fn the_modules_of_the_analyser_form_no_ring() {
    let imports = imports_within(&["analysis"]);
    assert!(imports["transfer"].contains_key("domain"));
    assert!(rings(&imports).is_empty(), "{:#?}", rings(&imports));
}

#[test]
fn no_documented_layer_uses_one_below_it() {
    let page = include_str!("../docs/analyser.md");
    let section = page.split("\n## ").find(|section| section.starts_with("Layers")).unwrap();
    let mut layers = BTreeMap::new();
    for (layer, row) in section.lines().filter(|line| line.starts_with("| `")).enumerate() {
        let names = row.split('|').nth(1).unwrap().split('`').skip(1).step_by(2);
        layers.extend(names.map(|name| (name.to_owned(), layer)));
    }
    assert!(layers["analysis/engine"] < layers["analysis/calls"]);

    let mut downward = Vec::new();
    for (prefix, imports) in
        [("", imports_within(&[])), ("analysis/", imports_within(&["analysis"]))]
    {
        let layer = |module: &str| layers.get(&format!("{prefix}{module}"));
        for (user, uses) in imports.into_iter().filter(|(user, _)| layer(user).is_some()) {
            let below = uses.into_iter().filter(|(used, _)| layer(used) > layer(&user));
            downward.extend(below.map(|(_, place)| place));
        }
    }
    assert!(downward.is_empty(), "{downward:#?}");
}

#[test]
fn a_ring_is_found_however_its_imports_are_spelt() {
    let ring_count = |back: &str| {
        let files = [
            ("", "pub use a::{Other, Thing};"),
            ("a", "use crate::b::Item;"),
            ("b", ""),
            ("b/inner", back),
            ("c", ""),
        ];
        let module = |path: &str| path.split_terminator('/').map(String::from).collect();
        let files = files.iter().map(|(path, text)| (module(path), code(text))).collect();
        rings(&imports(&files, &[])).len()
    };
    for back in [
        "use crate::a::*;",
        "use super::super::a;",
        "use crate::{\n    c::{self, X as Y},\n    a::Thing,\n};",
        "use crate::Thing;",
        "fn f() { crate::a::g::<u8>() }",
    ] {
        assert_eq!(ring_count(back), 1, "{back}");
    }
    for back in ["use super::a;", "/// [`crate::a`]", "mod tests {\n    use crate::a;\n}"] {
        assert_eq!(ring_count(back), 0, "{back}");
    }
}
