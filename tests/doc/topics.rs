//! The documentation of the directives and of the standard library.

use std::collections::BTreeSet;

use viua_asm::docgen::Reference;
use viua_asm::{stdlib, syntax};

use crate::common::Project;

/// The library that the examples of imports use.
const GREETINGS: &str = "\
.function: greetings::hello/0
    allocate_registers %2 local
    print (text %1 local \"hello\") local
    return
.end
.block: greetings::goodbye
    print (text %1 local \"goodbye\") local
    leave
.end
";

fn explain(name: &str) -> String {
    let run = Project::new(&[]).viua(&format!("explain {name}"));
    run.stdout + &run.stderr
}

#[test]
fn every_directive_of_the_language_has_an_entry() {
    let spellings = syntax::Directive::ALL.iter().map(|directive| directive.spelling());
    let specified: BTreeSet<_> = spellings.chain(["iota", ".iota:"]).collect();
    let documented: BTreeSet<_> =
        Reference::default().directives.iter().map(|it| it.name).collect();
    assert_eq!(documented, specified);
}

#[test]
fn every_example_of_a_directive_prints_what_the_page_says() {
    let folder = Project::on_library_path(&[("greetings.asm", GREETINGS)]);
    folder.library("greetings");
    for directive in Reference::default().directives {
        let (name, example) = (directive.name, directive.example);
        assert!(example.program.contains(name), "{name}");
        folder.write("a.asm", example.program);
        folder.viua("check --deny warnings a.asm").exits(0);
        assert_eq!(folder.viua("run a.asm").quietly(), example.output, "{name}");
    }
}

#[test]
fn every_native_function_has_an_entry() {
    let reference = Reference::default();
    let declared = stdlib::MODULES.iter().map(|it| it.source.matches("\n.signature:").count());
    assert_eq!([reference.native_functions().count(), declared.sum()], [32, 32]);
    for module in &reference.native_modules {
        for function in &module.functions {
            assert!(function.name.starts_with(module.name), "{}", function.name);
            assert!(function.description.ends_with('.'), "{}", function.name);
        }
    }
}

#[test]
fn explain_knows_a_name_in_each_of_its_forms() {
    for (names, first_line) in [
        (&[".mark:", ".mark", "mark"][..], ".mark: NAME"),
        (&["iota", "%iota"], "iota"),
        (&[".iota:", ".iota"], ".iota: NUMBER"),
        (&[".function:"], ".function: NAME/ARITY"),
        (&["function"], "function <target> <function>"),
        (&["error[empty-register]"], "# empty-register"),
        (&["std"], "The native modules of the standard library:"),
        (&["std::io", "Std::Io"], "std::io (native module)"),
        (&["std::os::system/1", "std::os::system"], "std::os::system/1: (any) -> integer"),
    ] {
        for name in names {
            assert_eq!(explain(name).lines().next(), Some(first_line), "{name}");
        }
    }
    insta::assert_snapshot!(explain("std::io::fstream::read"));
}

#[test]
fn explain_suggests_the_name_that_was_meant() {
    for (name, meant) in [
        (".mrak:", ".mark:"),
        ("std::ios", "std::io"),
        ("std::os::system/2", "std::os::system/1"),
        ("sleep", "std::kitchensink::sleep/1"),
        ("substring", "textsub"),
    ] {
        let answer = explain(name);
        assert!(answer.contains(&format!("did you mean `{meant}`?")), "{answer}");
    }
}
