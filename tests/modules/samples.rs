//! Every sample that runs has, in a `.stdout` file, what the reference's kernel prints for it.

use std::fs;

use crate::common::Project;
use crate::support::{files, in_project};

#[test]
fn samples_print_what_the_reference_kernel_does_however_they_are_built() {
    let folder = Project::on_library_path(&[]);
    folder.write("geometry.asm", fs::read(in_project("sample/library/geometry.asm")).unwrap());
    folder.library("geometry");
    for expected in files("sample", "stdout") {
        folder.write("sample.asm", fs::read(expected.with_extension("asm")).unwrap());
        if expected.starts_with(in_project("sample/programs")) {
            let printed = folder.run("viua run --no-sa sample.asm").quietly();
            assert_eq!(printed, fs::read_to_string(&expected).unwrap(), "{expected:?}");
            continue;
        }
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
