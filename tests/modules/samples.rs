//! Every sample that runs has, in a `.stdout` file, what the reference's kernel prints for it.

use std::fs;
use std::path::PathBuf;

use crate::common::Project;
use crate::support::{files, in_project};

const WORD_COUNT: &str = "sample/word_count";

#[test]
fn samples_print_what_the_reference_kernel_does_however_they_are_built() {
    let folder = Project::on_library_path(&[]);
    folder.write("geometry.asm", fs::read(in_project("sample/library/geometry.asm")).unwrap());
    folder.library("geometry");
    let is_one_file = |path: &PathBuf| !path.starts_with(in_project(WORD_COUNT));
    for expected in files("sample", "stdout").into_iter().filter(is_one_file) {
        folder.write("sample.asm", fs::read(expected.with_extension("asm")).unwrap());
        folder.assemble("-o whole sample.asm").quietly();
        folder.assemble("--strip-unused -o stripped sample.asm").reports(0, &["stripped"]);
        for program in ["sample.asm", "whole", "stripped"] {
            let printed = folder.run(&format!("viua run {program}")).quietly();
            assert_eq!(printed, fs::read_to_string(&expected).unwrap(), "{expected:?}, {program}");
        }

        // Unlike the round trips elsewhere, this one goes through the analyser.
        folder.run("viua dis -o again.asm whole").quietly();
        folder.assemble("-o again again.asm").reports(0, &[]);
        assert!(folder.bytes("again") == folder.bytes("whole"), "{expected:?}");
    }
}

#[test]
fn every_sample_is_run_unless_it_is_a_library_or_shows_a_finding() {
    for sample in files("sample", "asm") {
        let text = fs::read_to_string(&sample).unwrap();
        let shows_finding = text.contains("; error[") || text.contains("; warning[");
        assert_eq!(shows_finding, sample.starts_with(in_project("sample/static_analysis")));
        let should_run = text.contains(".function: main/") && !shows_finding;
        assert_eq!(sample.with_extension("stdout").exists(), should_run, "{sample:?}");
    }
}

#[test]
fn the_guide_leads_through_the_word_counter() {
    let folder = Project::new(&[]);
    for entry in in_project(WORD_COUNT).read_dir().unwrap().map(Result::unwrap) {
        if entry.path().is_file() {
            folder.write(entry.file_name().to_str().unwrap(), fs::read(entry.path()).unwrap());
        }
    }
    let guide = fs::read_to_string(in_project("docs/guide.md")).unwrap();
    let expected = folder.text("main.stdout");
    assert!(guide.contains(&expected));
    folder.run("viua check --deny warnings").exits(0);
    assert_eq!(folder.run("viua run main.asm rhyme.txt").quietly(), expected);
    assert_eq!(folder.run("viua run main.asm absent").quietly(), "cannot open absent\n");
    folder.run("viua build main.asm").exits(0);
    assert_eq!(folder.run("viua run -L build build/main.out rhyme.txt").quietly(), expected);

    let conversion = "    text %value local %value local\n";
    assert!(guide.contains(conversion));
    folder.write("file.asm", folder.text("file.asm").replace(conversion, ""));
    let findings = folder.findings("");
    let is_the_mistake =
        |it: &str| it.starts_with("file.asm:") && it.ends_with("error type-mismatch");
    assert!(matches!(&findings[..], [only] if is_the_mistake(only)), "{findings:?}");
}
