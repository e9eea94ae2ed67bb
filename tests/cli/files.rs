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

#[test]
fn no_output_replaces_a_source_that_was_not_read() {
    let project = Project::new(&[("a.asm", CLEAN), ("b.asm", WARNS), ("c.viua", WARNS)]);
    project.asm("a.asm").exits(0);
    for source in ["b.asm", "c.viua"] {
        for command in ["asm a.asm", "viua check a.asm", "viua doc a.asm", "viua dis a.out"] {
            project.run(&format!("{command} -o {source}")).exits(2).says("would replace a source");
            assert_eq!(project.text(source), WARNS);
        }
    }
    for _ in 0..2 {
        project.viua("dis a.out -o again.asm").exits(0);
    }
}

#[test]
fn a_report_gets_its_folder_made() {
    let project = Project::of(CLEAN);
    project.viua("check --format json -o reports/new/viua.json").exits(0);
    assert_eq!(project.text("reports/new/viua.json"), "[]\n");
}

#[test]
fn a_file_of_the_wrong_kind_is_named_as_the_cause() {
    let project = Project::new(&[("a.asm", CLEAN), ("b.asm", LIBRARY), ("c.so", "\x7fELF\x02")]);
    project.asm("a.asm b.asm").exits(2).says("`b.asm` is a second source");
    for command in ["asm", "asm a.asm", "viua check", "viua build", "viua run", "viua dis"] {
        project.run(&format!("{command} c.so")).exits(2).says("`c.so` is native code");
    }
}

#[test]
fn an_import_that_is_nearly_there_is_explained() {
    let main = format!(".import: [[static]] base\n{CLEAN}");
    let project = Project::new(&[("a.asm", &main), ("base.asm", LIBRARY)]);
    project.asm("a.asm").exits(1).says("`./base.asm` is not built");
    project.asm("--lib base.asm").exits(0);
    if !project.path("base.module").exists() {
        project.asm("-L . a.asm").exits(1).says("there is `./Base.module`, but the case");
    }
    project.asm("--lib base.asm -o base.module").exits(0);
    project.asm("a.asm").exits(1).says("pass `-L .`");
}

#[test]
fn size_and_meta_need_no_import() {
    let imports = ".import: [[static]] absent\n.import: [[dynamic]] gone\n.info: a \"b\"\n";
    let body = program(1, "frame %0\ncall void absent::f/0");
    let project = Project::of(&format!("{imports}{body}"));
    assert_eq!(project.asm("--meta a.asm").quietly(), "a = \"b\"\n");
    let size = project.asm("--size a.asm").quietly();
    project.write("a.asm", format!(".signature: absent::f/0\n{body}"));
    assert_eq!(project.asm("--size a.asm").exits(0).stdout, size);
}

#[test]
#[cfg(unix)]
fn a_folder_that_the_kernel_would_miss_is_a_warning() {
    let main = format!(".import: [[dynamic]] b\n{CLEAN}");
    let project = Project::new(&[("a.asm", &main), ("lib/b.asm", LIBRARY)]);
    project.asm("--lib lib/b.asm").exits(0);
    for (path, is_missed) in [(":lib", true), ("x::lib", true), ("lib:", false), (":x:lib", false)]
    {
        let run = Run::of(project.command(ASM, "a.asm").env("VIUA_LIBRARY_PATH", path)).exits(0);
        assert_eq!(run.stderr.contains("the kernel will not find `b`"), is_missed, "{path}");
    }
}
