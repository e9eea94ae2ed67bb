//! The options, outputs and exit statuses of `asm`.

use crate::common::*;

#[test]
fn options_stand_before_or_after_the_file() {
    let project = Project::of(CLEAN);
    let run = project.asm("a.asm").exits(0);
    assert_eq!((&*run.stdout, &*run.stderr), ("", ""));
    assert!(project.bytes("a.out").starts_with(b"VIUA\0E"));
    for (args, out) in [
        ("-o b a.asm", "b"),
        ("a.asm -o c", "c"),
        ("--new-sa a.asm --out d", "d"),
        ("-o x a.asm --no-sa -Wunused-value -o e", "e"),
    ] {
        project.asm(args).exits(0);
        assert_eq!(project.bytes(out), project.bytes("a.out"), "{args}");
    }
}

#[test]
fn a_library_is_named_after_its_source() {
    let project = Project::new(&[("foo.asm", LIBRARY), ("sub/bar.asm", LIBRARY)]);
    for (args, out) in [
        ("-c foo.asm", "Foo.module"),
        ("./foo.asm --lib", "foo.module"),
        ("-c sub/bar.asm", "sub/bar.module"),
    ] {
        project.asm(args).exits(0);
        assert!(project.bytes(out).starts_with(b"VIUA\0L"), "{args}");
    }
}

#[test]
fn questions_are_answered_without_writing() {
    let project = Project::of(&format!(".info: b \"2\"\n.info: a \"1\"\n{CLEAN}"));
    assert_eq!(project.asm("-C a.asm").exits(0).stdout, "");
    assert_eq!(project.asm("a.asm --verify").exits(0).stdout, "");
    // Two instructions of an opcode and a register, and `return`.
    assert_eq!(project.asm("--size a.asm").exits(0).stdout, "11\n");
    assert_eq!(project.asm("--meta a.asm").exits(0).stdout, "a = \"1\"\nb = \"2\"\n");
    assert!(project.asm("-V").exits(0).stdout.contains(env!("CARGO_PKG_VERSION")));
    assert!(project.asm("-h").exits(0).stdout.contains("--verify"));
    assert_eq!(project.names(), ["a.asm"]);
}

#[test]
fn verbose_names_the_output() {
    Project::of(CLEAN).asm("-v a.asm").exits(0).says("wrote `a.out`");
}

#[test]
fn findings_go_to_standard_error_in_every_format() {
    let project = Project::of(FAILS);
    let concise = project.asm("a.asm --format concise").exits(1).stderr;
    assert_eq!(
        concise,
        "a.asm:3:5: error[unknown-instruction]: unknown instruction `izreo`; did you mean `izero`?\n"
    );
    for format in ["full", "concise", "json", "sarif", "github", "gitlab"] {
        let run = project.asm(&format!("a.asm --format {format}")).exits(1).says("izreo");
        assert_eq!(run.stdout, "");
        let checked = project.viua(&format!("check --format {format}")).exits(1);
        assert!(checked.stdout.starts_with(&run.stderr), "{format} differs from `viua check`");
    }
}

#[test]
fn levels_decide_the_status() {
    let project = Project::of(WARNS);
    project.asm("a.asm").exits(0).says("warning[final-halt]");
    project.asm("a.asm --deny final-halt").exits(1).says("error[final-halt]");
    project.asm("a.asm --deny warnings").exits(1);
    project.asm("a.asm --warn final-halt --deny warnings").exits(0).says("warning[");
    assert_eq!(project.asm("a.asm --deny warnings --allow final-halt").exits(0).stderr, "");
}

#[test]
fn analysis_is_on_unless_turned_off() {
    let project = Project::of(&program(2, "print %1 local"));
    for args in ["a.asm", "--new-sa a.asm", "--no-sa --new-sa a.asm"] {
        project.asm(args).exits(1).says("error[empty-register]");
    }
    project.asm("a.asm --warn empty-register").exits(0).says("warning[empty-register]");
    assert_eq!(project.asm("a.asm --no-sa").exits(0).stderr, "");
}

#[test]
fn analysis_of_unused_things_is_turned_off_by_w() {
    let project = Project::of(&program(5, "izero %1 local"));
    project.asm("a.asm").exits(0).says("[unused-value]").says("[unused-register]");
    assert!(
        !project
            .asm("-Wunused-value a.asm")
            .says("[unused-register]")
            .stderr
            .contains("[unused-value]")
    );
    assert_eq!(
        project.asm("-Wunused-value a.asm -Wunused-register --deny warnings").exits(0).stderr,
        ""
    );
}

#[test]
fn a_wrong_call_exits_with_2() {
    let project = Project::new(&[("a.asm", CLEAN), ("folder/b", "")]);
    for (args, message) in [
        ("", "<FILE>"),
        ("a.asm --nonsense", "--nonsense"),
        ("a.asm --allow unused-valeu", "did you mean `unused-value`?"),
        ("a.asm --allow invalid-syntax", "always an error"),
        ("missing.asm", "cannot read `missing.asm`"),
        ("folder", "cannot read `folder`"),
        ("a.asm missing.module", "cannot read `missing.module`"),
        ("a.asm -o missing/a.out", "cannot write `missing/a.out`"),
        ("a.asm -o folder", "cannot write `folder`"),
        ("a.asm -o ./a.asm", "would replace an input"),
    ] {
        project.asm(args).exits(2).says(message);
    }
    assert_eq!(project.names(), ["a.asm", "folder"]);
    assert_eq!(project.text("a.asm"), CLEAN);
}

#[test]
fn a_failed_run_leaves_the_output_untouched() {
    let project = Project::new(&[("fails.asm", FAILS), ("warns.asm", WARNS), ("a.out", "old")]);
    project.asm("fails.asm").exits(1);
    project.asm("warns.asm --deny warnings").exits(1);
    project.write("bad.module", "VIUA\0L\x01");
    project.asm("warns.asm bad.module").exits(1).says("`bad.module` is damaged");
    assert_eq!(project.text("a.out"), "old");
    assert_eq!(project.names(), ["a.out", "bad.module", "fails.asm", "warns.asm"]);
}

#[test]
fn a_library_links_from_the_command_line_or_the_library_path() {
    let caller = program(2, "frame %0\nprint (call %1 local answer/0) local");
    let importer = format!(".import: [[static]] deep::answer\n{caller}");
    let project =
        Project::new(&[("lib/deep/answer.asm", LIBRARY), ("a.asm", &caller), ("b.asm", &importer)]);
    project.asm("-c lib/deep/answer.asm").exits(0);
    project.asm("a.asm lib/deep/answer.module").exits(0);
    project.asm("b.asm -o b").exits(1).says("[invalid-import]");
    Run::of(project.command(ASM, "b.asm -o b").env("VIUA_LIBRARY_PATH", "lib")).exits(0);
    project.asm("b.asm -o c -L lib").exits(0);
    assert_eq!(
        [project.bytes("b"), project.bytes("c")],
        [project.bytes("a.out"), project.bytes("a.out")]
    );
}

#[test]
fn the_flag_decides_colour_then_our_variable_then_the_usual_ones() {
    let project = Project::of(WARNS);
    let forced = ("CLICOLOR_FORCE", "1");
    for (args, variables, is_coloured) in [
        ("", &[][..], false),
        ("", &[forced], true),
        ("", &[forced, ("VIUAVM_ASM_COLOUR", "default")], true),
        ("", &[forced, ("VIUAVM_ASM_COLOUR", "never")], false),
        ("", &[forced, ("NO_COLOR", "1")], false),
        ("", &[("VIUAVM_ASM_COLOUR", "default")], false),
        ("", &[("VIUAVM_ASM_COLOUR", "always"), ("NO_COLOR", "1")], true),
        ("--color never", &[("VIUAVM_ASM_COLOUR", "always")], false),
        ("--color always", &[("NO_COLOR", "1")], true),
        ("--color always --format json", &[], false),
    ] {
        let run = Run::of(project.command(ASM, args).arg("a.asm").envs(variables.iter().copied()));
        assert_eq!(run.exits(0).stderr.contains('\x1b'), is_coloured, "{args} {variables:?}");
    }
}
