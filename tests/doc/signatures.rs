//! The signatures that are inferred, and their use as declarations.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::common::{NOTHING, Project};

const GENERIC: &str = include_str!("generic.asm");

/// What `viua types` says of a project's `a.asm`.
struct Listing(Value);

impl Listing {
    fn of(project: &Project) -> Self {
        Self(project.viua("types --format json a.asm").exits(0).json())
    }

    /// Each line's text, and the signature beside it.
    fn lines(&self) -> impl Iterator<Item = (&str, Option<&str>)> {
        let lines = self.0["lines"].as_array().unwrap().iter();
        lines.map(|line| (line["text"].as_str().unwrap(), line["signature"].as_str()))
    }

    /// Each named type, as `Name = TYPE`.
    fn definitions(&self) -> impl Iterator<Item = String> {
        self.0["types"].as_array().into_iter().flatten().map(|it| {
            let [name, definition] = ["name", "definition"].map(|key| it[key].as_str().unwrap());
            format!("{name} = {definition}")
        })
    }
}

fn function_name(header: &str) -> &str {
    header.split_whitespace().find(|word| word.contains('/')).unwrap()
}

/// Asserts that each of `expected` is a function's `NAME: SIGNATURE` or a type's `NAME = TYPE`.
#[track_caller]
fn infers(text: &str, expected: &[&str]) {
    let listing = Listing::of(&Project::of(text));
    let signatures = listing.lines().filter_map(|(header, signature)| {
        signature.map(|signature| format!("{}: {signature}", function_name(header)))
    });
    let found: Vec<_> = signatures.chain(listing.definitions()).collect();
    for line in expected {
        assert!(found.iter().any(|it| it == line), "no {line:?} in {found:#?}");
    }
}

#[test]
fn a_value_that_is_only_passed_on_has_a_type_variable() {
    infers(
        GENERIC,
        &[
            "identity/1: (T) -> T",
            "first/2: (T, any) -> T",
            "apply/2: (function (T) -> U, T) -> U",
            "flip/1: (struct {left: T, right: U, ...}) -> struct {left: U, right: T}",
            "reverse/1: (vector of T) -> vector of T",
        ],
    );
}

#[test]
fn map_filter_and_fold_are_generic_whatever_they_are_used_at() {
    infers(
        include_str!("../../sample/programs/higher_order.asm"),
        &[
            "List::map/2: (function (T) -> U, vector of T) -> vector of U",
            "List::filter/2: (function (T) -> any, vector of T) -> vector of T",
            "List::fold/3: (function (T, U) -> T, T, vector of U) -> T",
        ],
    );
}

#[test]
fn a_field_is_required_under_its_tag() {
    infers(
        include_str!("../../sample/programs/option_find.asm"),
        &[
            "Option::some/1: (T) -> struct {tag: atom 'Some', value: T}",
            "Option::is_some/1: (struct {tag: atom, ...}) -> boolean",
            "Option::map/2: (struct {tag: atom 'Some', value: T, ...} or struct {tag: atom, ...}, \
             function (T) -> U) -> struct {tag: atom 'Some', value: U} or struct {tag: atom, ...}",
        ],
    );
}

#[test]
fn a_use_behind_a_branch_is_a_requirement() {
    infers(GENERIC, &["countdown/1: (integer) -> nothing"]);
}

#[test]
fn data_that_is_walked_or_built_has_a_recursive_type() {
    infers(
        GENERIC,
        &[
            "total/1: (pointer to List) -> integer",
            "List = struct {head: number, tail: List, ...} or struct {}",
            "size/1: (Tree) -> integer",
            "Tree = struct {left: Tree, right: Tree, ...} or struct {}",
            "range/1: (integer) -> List_2",
            "List_2 = struct {head: integer, tail: List_2} or struct {}",
        ],
    );
    infers(
        include_str!("../../sample/programs/expr_tree.asm"),
        &[
            "Expr::eval/1: (pointer to Expr_2) -> number",
            "Expr_2 = struct {tag: atom 'Neg', arg: Expr_2, ...} \
             or struct {tag: atom 'Num', value: number, ...} \
             or struct {tag: atom, lhs: Expr_2, rhs: Expr_2, ...}",
        ],
    );
}

/// Functions of the samples whose inferred parameters ask for more than their callers pass.
const TOO_NARROW: [&str; 3] = ["field_is_less/2", "force/1", "Json::write/1"];

/// The source with its inferred types in place of any that it declares for its functions.
fn with_declarations(text: &str, listing: &Listing) -> String {
    let mut lines = Vec::new();
    for definition in listing.definitions() {
        let (name, _) = definition.split_once('=').unwrap();
        if !text.contains(&format!("; viua: type {name}=")) {
            lines.push(format!("; viua: type {definition}"));
        }
    }
    for (line, signature) in listing.lines().filter(|it| !it.0.starts_with("; viua: spec")) {
        let signature = signature.filter(|_| !TOO_NARROW.contains(&function_name(line)));
        lines.extend(signature.map(|signature| format!("; viua: spec {signature}")));
        lines.push(line.to_owned());
    }
    lines.join("\n")
}

fn sources(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().is_some_and(|extension| extension == "asm")).collect()
}

#[test]
fn an_inferred_signature_is_accepted_as_a_declaration() {
    let folders = ["", "2017", "library", "programs", "word_count"];
    for folder in folders.map(|folder| Path::new("sample").join(folder)) {
        let (project, paths) = (Project::on_library_path(&[]), sources(&folder));
        assert!(!paths.is_empty(), "{}", folder.display());
        for path in &paths {
            project.write(path.file_name().unwrap().to_str().unwrap(), fs::read(path).unwrap());
        }
        for path in &paths {
            let text = fs::read_to_string(path).unwrap();
            project.write("a.asm", &text);
            let declared = with_declarations(&text, &Listing::of(&project));
            assert!(declared.contains("; viua: spec "), "{}", path.display());
            project.write("a.asm", &declared);
            assert_eq!(project.findings("a.asm"), NOTHING, "{}:\n{declared}", path.display());
        }
    }
}
