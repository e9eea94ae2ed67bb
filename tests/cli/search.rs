//! Which files a search takes: ignore files, exclusions and odd folders.

use crate::common::*;

/// The files that have findings.
fn taken(project: &Project, folder: &str, args: &str) -> Vec<String> {
    let mut command = project.command(VIUA, &format!("check --format json {args}"));
    let findings = Run::of(command.current_dir(project.path(folder))).findings();
    findings.iter().map(|it| it.split(':').next().unwrap().to_owned()).collect()
}

#[test]
fn ignore_files_count_from_the_root_of_the_repository() {
    let project = Project::new(&[
        (".gitignore", "*"),
        ("repo/.git/info/exclude", "local.asm"),
        ("repo/.gitignore", "out*.asm"),
        ("repo/src/.gitignore", "!out-kept.asm"),
        ("repo/src/inner/.git", ""),
    ]);
    for name in ["a", "local", "out", "out-kept", "inner/out"] {
        project.write(&format!("repo/src/{name}.asm"), WARNS);
    }
    assert_eq!(taken(&project, "repo/src", ""), ["a.asm", "inner/out.asm", "out-kept.asm"]);
    assert_eq!(taken(&project, "repo", "").len(), 3);
    assert_eq!(taken(&project, ".", "repo").len(), 3);
}

#[test]
fn outside_a_repository_no_ignore_file_above_the_current_folder_counts() {
    let files = [
        (".gitignore", "*"),
        ("a/.gitignore", "x.asm"),
        ("a/b/x.asm", WARNS),
        ("a/b/y.asm", WARNS),
    ];
    assert_eq!(taken(&Project::new(&files), "a", "b"), ["b/y.asm"]);
}

#[test]
fn force_exclude_agrees_with_a_search() {
    let names = ["a.asm", "gen/a.asm", "gen/keep.asm", "src/b.asm", "src/keep.asm"];
    let project = Project::new(&names.map(|name| (name, WARNS)));
    for patterns in
        ["'gen/', '!gen/keep.asm'", "'gen/*', '!keep.asm'", "'*.asm', '!src/'", "'/*', '!/src'"]
    {
        project.write("viua.toml", format!("exclude = [{patterns}]"));
        let named = taken(&project, ".", &format!("--force-exclude {}", names.join(" ")));
        assert_eq!(named, taken(&project, ".", ""), "{patterns}");
        assert!(named.len() < names.len(), "{patterns}");
    }
}

#[test]
fn the_configuration_of_an_excluded_folder_is_not_read() {
    let project = Project::new(&[
        ("viua.toml", "exclude = ['template/']"),
        ("template/viua.toml", "{{ settings }}"),
        ("template/a.asm", FAILS),
    ]);
    project.viua("check --force-exclude template/a.asm").exits(0);
    project.piped("check --force-exclude --stdin-filename template/a.asm", FAILS).exits(0);
}

#[test]
fn an_absolute_path_can_be_excluded() {
    let project = Project::new(&[("a/a.asm", WARNS), ("a/gen/b.asm", WARNS), ("c/c.asm", WARNS)]);
    let exclude = |name| format!("--exclude {} ..", project.path(name).display());
    assert_eq!(taken(&project, "a", &exclude("a/gen")), ["../a/a.asm", "../c/c.asm"]);
    assert_eq!(taken(&project, "a", &exclude("a/gen/*.asm")), ["../a/a.asm", "../c/c.asm"]);
    assert_eq!(taken(&project, "a", &exclude("c")), ["../a/a.asm", "../a/gen/b.asm"]);
    assert_eq!(taken(&project, "a", "--exclude /gen"), ["a.asm"]);
}

#[test]
#[cfg(unix)]
fn a_named_pipe_is_neither_an_ignore_file_nor_a_source() {
    let project = Project::of(WARNS);
    let mut mkfifo = std::process::Command::new("mkfifo");
    Run::of(mkfifo.args([".gitignore", ".ignore", "b.asm"].map(|name| project.path(name))))
        .exits(0);
    assert_eq!(taken(&project, ".", ""), ["a.asm"]);
}

#[test]
#[cfg(unix)]
fn a_dangling_configuration_is_an_error() {
    let project = Project::of(CLEAN);
    std::os::unix::fs::symlink("moved.toml", project.path("viua.toml")).unwrap();
    project.viua("check").exits(2).says("cannot read").says("viua.toml");
    project.asm("a.asm").exits(2).says("viua.toml");
}
