//! Which files `viua check` takes, and how it ends.

use crate::common::*;

#[test]
fn a_folder_is_searched_in_order_obeying_gitignore() {
    let project = Project::new(&[
        ("z.asm", WARNS),
        ("b/deep/c.asm", FAILS),
        (".hidden/a.asm", WARNS),
        ("library.asm", LIBRARY),
        ("notes.txt", FAILS),
        (".git/x.asm", FAILS),
        ("build/x.asm", FAILS),
        (".gitignore", "build/\n"),
    ]);
    let before = project.names();
    let expected = "\
.hidden/a.asm:4:5: warning[final-halt]: `main/0` ends with `halt`, which stops the whole process
b/deep/c.asm:3:5: error[unknown-instruction]: unknown instruction `izreo`; did you mean `izero`?
z.asm:4:5: warning[final-halt]: `main/0` ends with `halt`, which stops the whole process
Checked 4 files: 1 error, 2 warnings.
";
    for paths in ["", ".", "z.asm ./z.asm b b/../b ."] {
        let run = project.viua(&format!("check --format concise {paths}")).exits(1);
        assert_eq!((&*run.stdout, &*run.stderr), (expected, ""), "{paths}");
    }
    assert_eq!(
        project.findings("notes.txt build/x.asm").len(),
        2,
        "named files are always checked"
    );
    assert_eq!(project.names(), before);
}

#[test]
fn the_status_is_that_of_the_worst_file() {
    let project = Project::new(&[("clean.asm", CLEAN), ("warns.asm", WARNS), ("fails.asm", FAILS)]);
    assert_eq!(project.viua("check clean.asm").exits(0).stdout, "Checked 1 file: no findings.\n");
    project.viua("check warns.asm").exits(0);
    project.viua("check warns.asm --deny warnings").exits(1);
    project.viua("check").exits(1);
    project.viua("check --exit-zero").exits(0);
    project.viua("check --exit-zero missing.asm").exits(2);
}

#[test]
fn an_unreadable_file_does_not_stop_the_rest() {
    let run = Project::of(FAILS).viua("check 0.asm a.asm --format json").exits(2);
    assert_eq!(run.findings(), ["a.asm:3 error unknown-instruction"]);
    run.says("error: cannot read `0.asm`").says("1 other path failed");
}

#[test]
fn standard_input_can_stand_in_for_a_file() {
    let project = Project::of(FAILS);
    let findings = |args| project.piped(&format!("check --format json {args}"), WARNS).findings();
    assert_eq!(findings("-"), ["-:4 warning final-halt"]);
    assert_eq!(findings("--stdin-filename new/b.asm"), ["new/b.asm:4 warning final-halt"]);
    assert_eq!(findings(". - --stdin-filename a.asm"), ["a.asm:4 warning final-halt"]);
    project.viua("check a.asm --stdin-filename b.asm").exits(2).says("needs `-`");
}

#[test]
fn the_report_can_go_to_a_file_but_not_over_a_source() {
    let project = Project::of(FAILS);
    let run =
        project.viua("check --format json --output-file report").exits(1).says("Checked 1 file");
    assert_eq!(run.stdout, "");
    assert_eq!(project.text("report"), project.viua("check --format json").stdout);
    project.viua("check --output-file a.asm").exits(2).says("would replace an input");
    assert_eq!(project.text("a.asm"), FAILS);
}

#[test]
fn line_endings_and_a_byte_order_mark_change_no_report() {
    let text = format!("; viua: allow(final-halt)\n{}", FAILS.replace("return", "print ("));
    let report = |text: &str| {
        let project = Project::of(text);
        ["full", "json", "sarif"]
            .map(|format| project.viua(&format!("check --format {format}")).stdout)
    };
    for variant in [text.replace('\n', "\r\n"), format!("\u{feff}{text}"), text.trim_end().into()] {
        assert_eq!(report(&variant), report(&text));
    }
}

#[test]
fn completions_cover_both_programs() {
    let project = Project::new(&[]);
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        assert!(
            project.viua(&format!("completions {shell}")).exits(0).stdout.contains("exit-zero")
        );
        assert!(
            project.viua(&format!("completions {shell} asm")).exits(0).stdout.contains("no-sa")
        );
    }
}

#[test]
fn the_pre_commit_hooks_run_a_command_that_fails_on_a_fault() {
    let hooks = include_str!("../../.pre-commit-hooks.yaml");
    let entries = hooks.lines().filter_map(|line| line.strip_prefix("  entry: viua "));
    let entries: Vec<_> = entries.filter(|entry| entry.starts_with("check")).collect();
    assert_eq!(entries.len(), 2);
    let project =
        Project::new(&[("a.asm", FAILS), ("b.asm", FAILS), ("viua.toml", "exclude = ['b.asm']")]);
    for entry in entries {
        project.viua(&format!("{entry} a.asm b.asm")).exits(1);
        project.viua(&format!("{entry} b.asm")).exits(0);
    }
}
