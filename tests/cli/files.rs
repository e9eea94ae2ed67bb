//! What the commands read and write: `-`, and the files that they must leave alone.

use std::fs::File;

use crate::common::*;

#[test]
fn no_output_replaces_a_file_that_was_read() {
    let main = format!(".import: [[dynamic]] b\n.import: [[dynamic]] c\n{CLEAN}");
    let project = Project::new(&[
        ("a.asm", &main),
        ("lib/b.asm", LIBRARY),
        ("lib/c.so", ""),
        ("lib/.gitignore", ""),
        ("viua.toml", "library-path = ['lib']"),
    ]);
    project.asm("--lib lib/b.asm").exits(0);
    for (program, args, inputs) in [
        (ASM, "a.asm", &["a.asm", "viua.toml", "lib/../lib/b.module", "lib/c.so"][..]),
        (ASM, "--lib a.asm", &["lib/b.module"]),
        (VIUA, "check a.asm", &["viua.toml", "lib/b.asm"]),
        (VIUA, "check", &["lib/.gitignore"]),
        (VIUA, "doc a.asm", &["viua.toml", "lib/b.asm"]),
        (VIUA, "dis lib/b.module", &["lib/b.module"]),
    ] {
        for input in inputs {
            let before = project.bytes(input);
            let run = Run::of(&mut project.command(program, &format!("{args} -o {input}")));
            run.exits(2).says("would replace a");
            assert_eq!(project.bytes(input), before);
        }
    }
}

#[test]
#[cfg(target_os = "linux")]
fn no_output_replaces_the_file_behind_standard_input() {
    let project = Project::of(CLEAN);
    let source = File::open(project.path("a.asm")).unwrap();
    Run::of(project.command(ASM, "- -o a.asm").stdin(source)).exits(2);
    assert_eq!(project.text("a.asm"), CLEAN);
}

#[test]
fn a_site_replaces_only_its_own_files() {
    for name in ["index.html", "site.css"] {
        let project = Project::new(&[(name, "mine")]);
        project.viua("doc --format html -o .").exits(2).says("was not written by `viua doc`");
        assert_eq!((project.names(), project.text(name)), (vec![name.into()], "mine".into()));
    }
    let project = Project::of(CLEAN);
    for _ in 0..2 {
        project.viua("doc --format html -o site a.asm").exits(0);
    }
}

#[test]
fn a_hyphen_is_standard_input_or_output() {
    let project = Project::of(&program(2, "print (integer %1 local 7) local"));
    project.asm("a.asm").exits(0);
    let (source, module) = (project.bytes("a.asm"), project.bytes("a.out"));
    let from_stdin = |args| {
        project.command(ASM, args).stdin(File::open(project.path("a.asm")).unwrap()).output()
    };
    assert_eq!(from_stdin("- -o -").unwrap().stdout, module);
    Run::from(from_stdin("- --lib").unwrap()).exits(2).says("needs `--out`");
    Run::from(from_stdin("- -").unwrap()).exits(2).says("only one file");
    for program in [source, module.clone()] {
        assert_eq!(project.piped("run -", program.clone()).exits(0).stdout, "7\n");
        project.piped("explore -", program).exits(0);
    }
    assert_eq!(project.piped("dis -", module).stdout, project.viua("dis a.out").stdout);
    for args in ["check", "doc a.asm", "dis a.out"] {
        assert_eq!(
            project.viua(&format!("{args} -o -")).exits(0).stdout,
            project.viua(args).stdout
        );
    }
    project.viua("doc --format html -o -").exits(2).says("needs a folder");
    assert_eq!(project.names(), ["a.asm", "a.out"]);

    project.write("-", FAILS);
    assert_eq!(project.findings("./-"), ["./-:3 error unknown-instruction"]);
}

#[test]
fn a_module_is_not_taken_for_a_source() {
    let project = Project::of(CLEAN);
    project.asm("a.asm").exits(0);
    project.asm("a.out -o b").exits(2).says("`a.out` is a compiled module");
}

#[test]
fn a_search_that_finds_nothing_says_so() {
    Project::new(&[]).viua("check").exits(0).says("warning: there is no .asm or .viua file");
    let excluded = Project::of(CLEAN).viua("check a.asm --exclude a.asm --force-exclude");
    assert_eq!(excluded.exits(0).stderr, "");
}
