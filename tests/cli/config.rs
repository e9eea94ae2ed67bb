//! `viua.toml`.

use crate::common::*;

const DENY: &str = "[rules]\nfinal-halt = 'deny'";

#[test]
fn the_nearest_file_governs_both_commands_without_merging() {
    let project = Project::new(&[
        ("viua.toml", DENY),
        ("a/b/x.asm", WARNS),
        ("c/viua.toml", ""),
        ("c/y.asm", WARNS),
    ]);
    assert_eq!(
        project.findings(""),
        ["a/b/x.asm:4 error final-halt", "c/y.asm:4 warning final-halt"]
    );
    project.asm("a/b/x.asm").exits(1);
    project.asm("c/y.asm").exits(0);
    Run::of(project.command(VIUA, "check ../a").current_dir(project.path("c"))).exits(1);
    project.asm("a/b/x.asm --isolated").exits(0);
    project.viua("check --config c/viua.toml").exits(0);
    project.viua("check --config missing.toml").exits(2).says("cannot read `missing.toml`");
}

#[test]
fn flags_win() {
    for (rules, flags, status) in [
        ("final-halt = 'deny'", "--warn final-halt", 0),
        ("final-halt = 'allow'", "--deny final-halt", 1),
        ("final-halt = 'warn'", "--deny warnings", 1),
        ("final-halt = 'allow'", "--deny warnings", 0),
        ("warnings = 'deny'", "", 1),
        ("warnings = 'deny'", "--warn warnings", 0),
        ("warnings = 'deny'\nfinal-halt = 'warn'", "", 0),
    ] {
        let project =
            Project::new(&[("viua.toml", &format!("[rules]\n{rules}")), ("a.asm", WARNS)]);
        assert_eq!(project.asm(&format!("a.asm {flags}")).status, Some(status), "{rules} {flags}");
    }
}

#[test]
fn later_overrides_win_for_their_files() {
    let config = format!(
        "{DENY}
        [[overrides]]
        files = ['old']
        rules = {{ final-halt = 'allow' }}
        [[overrides]]
        files = ['./old/*.new.asm']
        rules = {{ final-halt = 'warn' }}"
    );
    let project = Project::new(&[
        ("viua.toml", &config),
        ("a.asm", WARNS),
        ("old/deep/b.asm", WARNS),
        ("old/c.new.asm", WARNS),
    ]);
    assert_eq!(
        project.findings(""),
        ["a.asm:4 error final-halt", "old/c.new.asm:4 warning final-halt"]
    );
    project.asm("old/deep/b.asm").exits(0);
    project.piped("check --stdin-filename old/unsaved/d.asm", WARNS).exits(0);
}

#[test]
fn excluded_files_are_checked_only_when_named() {
    let project = Project::new(&[
        ("viua.toml", "\u{feff}exclude = ['vendor/', '*.gen.asm', '!keep.gen.asm']\r\n"),
        ("vendor/a.asm", FAILS),
        ("vendor/viua.toml", "exclude = []"),
        ("src/b.gen.asm", FAILS),
        ("src/keep.gen.asm", WARNS),
    ]);
    assert_eq!(project.findings(""), ["src/keep.gen.asm:4 warning final-halt"]);
    assert_eq!(project.findings("--exclude src"), NOTHING);
    project.viua("check src/b.gen.asm").exits(1);
    project.viua("check --force-exclude src/b.gen.asm vendor vendor/a.asm").exits(0);
    project.piped("check --force-exclude --stdin-filename c.gen.asm", FAILS).exits(0);
}

#[test]
fn library_paths_start_at_the_configuration() {
    let project = Project::new(&[
        ("top/viua.toml", "library-path = ['lib']"),
        ("top/lib/answer.asm", LIBRARY),
        ("top/src/a.asm", &format!(".import: [[dynamic]] answer\n{CLEAN}")),
    ]);
    project.asm("-c top/lib/answer.asm").exits(0);
    project.asm("top/src/a.asm").exits(0);
    project.viua("check top/src").exits(0);
    project.asm("top/src/a.asm --isolated").exits(1).says("[invalid-import]");
}

#[test]
fn the_dialect_can_be_set() {
    let text = ".function: main/0\nprint (text %1 \"\\x41\")\nizero %0\nreturn\n.end";
    let project = Project::new(&[("a.asm", text), ("viua.toml", "dialect = 'current'")]);
    project.asm("a.asm --isolated").says("[ambiguous-dialect]");
    assert_eq!(project.asm("a.asm").exits(0).stderr, "");
    project.asm("a.asm --dialect 2017 -o old").exits(0);
    assert_ne!(project.bytes("old"), project.bytes("a.out"));
}

#[test]
fn a_mistake_is_located_and_gets_a_suggestion() {
    for (config, place, advice) in [
        ("\nexlude = []", "2:1: unknown key `exlude`", "did you mean `exclude`?"),
        ("library_path = []", "1:1", "did you mean `library-path`?"),
        ("[[overrides]]\nfile = []", "2:1", "did you mean `files`?"),
        ("[rules]\nfinal-hlat = 'deny'", "2:1", "did you mean `final-halt`?"),
        ("[rules]\nfinal-halt = 'alow'", "2:14", "did you mean `allow`?"),
        ("[rules]\ninvalid-syntax = 'warn'", "2:1", "always an error"),
        ("exclude = ['a', 'b{']", "1:17", "glob"),
        ("exclude = 'a'", "1:11", "expected an array"),
        ("dialect = 2017", "1:11", "must be a string, in quotes"),
        ("[overrides]", "1:1", "`[[overrides]]`"),
        ("overrides = [1]", "1:14", "expected a table"),
        ("exclude = [", "1:12", "unclosed"),
    ] {
        let project = Project::new(&[("viua.toml", config), ("a.asm", CLEAN)]);
        for run in [project.viua("check"), project.asm("a.asm")] {
            run.exits(2).says(&format!("viua.toml:{place}")).says(advice);
        }
    }
}

#[test]
fn the_documented_example_is_valid() {
    let page = include_str!("../../docs/configuration.md");
    let example = page.split("```toml\n").nth(1).unwrap().split("```").next().unwrap();
    let project = Project::new(&[("viua.toml", example), ("a.asm", WARNS)]);
    assert_eq!(project.findings(""), ["a.asm:4 error final-halt"]);
}
