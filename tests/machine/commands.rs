//! `viua run` and `viua explore` as their users meet them.

use std::fs;
use std::path::Path;

use crate::common::Project;

fn main_of(code: &str) -> String {
    let code = code.replace("; ", "\n    ");
    format!(
        ".function: main/1\n    allocate_registers %3 local\n    {code}\n    izero %0 local\n    return\n.end\n"
    )
}

#[test]
fn a_source_and_its_module_get_the_command_line_and_the_input() {
    let code =
        "print %0 parameters; io_read %1 (izero %1) (integer %2 99); echo (io_wait %1 %1 infinity)";
    let project = Project::on_library_path(&[("a.asm", &main_of(code))]);
    assert_eq!(project.run("asm a.asm").parts().0, 0);
    for file in ["a.asm", "a.out"] {
        let (status, out, _) = project.piped(&format!("run {file} --help x"), "typed\n").parts();
        assert_eq!((status, out), (0, format!("[b\"{file}\", b\"--help\", b\"x\"]\ntyped\n")));
    }
}

#[test]
fn a_source_with_errors_is_not_run() {
    let project = Project::on_library_path(&[("a.asm", &main_of("print (izero %1); prnt %1"))]);
    let (status, out, error) = project.run("viua run --format concise a.asm").parts();
    assert_eq!((status, out.as_str()), (1, ""));
    assert!(error.contains("a.asm:4:5: error"), "{error}");
}

#[test]
fn a_stack_trace_has_source_lines_if_there_is_a_source() {
    let callee = ".function: f/0\n    allocate_registers %1 local\n    throw (text %0 \"oops\")\n    return\n.end\n";
    let project = Project::on_library_path(&[("a.asm", &(main_of("frame %0; call f/0") + callee))]);
    let heading = "error: uncaught Text in process 0 (main/1): oops\n";
    let lines =
        "  at a.asm:10:5 in f/0: throw (text %0 \"oops\")\n  at a.asm:4:5 in main/1: call f/0\n";
    assert_eq!(
        project.run("viua run --no-sa a.asm").parts(),
        (1, String::new(), format!("{heading}{lines}"))
    );
    project.run("asm --no-sa a.asm");
    let places = "  at instruction 2 of f/0: throw\n  at instruction 2 of main/1: call\n";
    assert_eq!(project.run("viua run a.out").parts().2, format!("{heading}{places}"));
}

#[test]
fn bytecode_is_imported_and_native_code_refused() {
    let user = |name| {
        main_of(&format!("import {name}; frame %0; call lib::f/0")) + ".signature: lib::f/0\n"
    };
    let library = ".function: lib::f/0\n    print (integer %1 42)\n    return\n.end\n";
    let [good, native, absent] = ["lib", "native", "absent"].map(user);
    let files = [
        ("lib.asm", library),
        ("native.so", ""),
        ("a.asm", &good),
        ("b.asm", &native),
        ("c.asm", &absent),
    ];
    let project = Project::on_library_path(&files);
    project.run("asm --lib lib.asm -o lib.module");
    let ending = |file: &str| {
        let (status, out, error) = project.run(&format!("viua run --no-sa {file}")).parts();
        (status, out + error.lines().find(|line| line.starts_with("error")).unwrap_or(""))
    };
    assert_eq!(ending("a.asm"), (0, "42\n".into()));
    let refusal = "error: `native` is a native module, which only the Viua kernel can load";
    assert_eq!(ending("b.asm"), (2, refusal.into()));
    assert!(
        ending("c.asm")
            .1
            .ends_with("LinkException in process 0 (main/1): failed to locate module: absent")
    );
    assert_eq!(ending("lib.module").0, 2);
}

#[test]
fn an_endless_program_is_inconclusive() {
    let project = Project::on_library_path(&[("a.asm", &main_of("nop; jump -1"))]);
    assert_eq!(project.run("viua run --max-steps 1000 a.asm").parts().0, 3);
    let (status, out, _) = project.run("viua explore --max-steps 1000 a.asm").parts();
    assert!(status == 3 && out.starts_with("inconclusive"), "{out}");
    assert!(out.contains("one run was still going"), "{out}");
}

#[test]
fn many_short_runs_are_not_taken_for_an_endless_one() {
    let sender = ".function: f/1\nsend (move %1 %0 parameters) local (izero %2)\nreturn\n.end\n";
    let start = "frame ^[(move %0 arguments (self %1) local)]; process void f/1; ".repeat(4);
    let code = start + &"receive void infinity; ".repeat(4);
    let project = Project::on_library_path(&[("a.asm", &(main_of(&code) + sender))]);
    let (status, out, error) = project.run("viua explore --max-steps 3000 a.asm").parts();
    assert!(status == 3 && out.contains("the budget of steps is spent"), "{out}{error}");
}

#[test]
fn a_failure_without_events_promises_no_list_of_them() {
    let project = Project::on_library_path(&[("a.asm", &main_of("throw (izero %1)"))]);
    let (_, out, _) = project.run("viua explore --no-sa a.asm").parts();
    assert!(out.starts_with("the program fails before there is any message"), "{out}");
}

#[test]
fn an_argument_that_main_cannot_see_is_a_warning() {
    let project =
        Project::on_library_path(&[("a.asm", &main_of("nop").replace("main/1", "main/0"))]);
    for command in ["run", "explore"] {
        let (status, _, error) =
            project.run(&format!("viua {command} --no-sa a.asm --max-steps 2")).parts();
        assert!(status == 0 && error.contains("`--max-steps` is ignored"), "{error}");
    }
}

#[test]
fn races_are_found_and_replayed() {
    let mut files = 0;
    for entry in
        Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/machine/races").read_dir().unwrap()
    {
        let path = entry.unwrap().path();
        let project = Project::on_library_path(&[("a.asm", &fs::read_to_string(&path).unwrap())]);
        files += 1;
        let (status, report, _) = project.run("viua explore --max-runs 500 --no-sa a.asm").parts();
        if path.to_string_lossy().ends_with(".safe.asm") {
            assert_eq!(status, 0, "{path:?}: {report}");
            assert_eq!(project.run("viua run --replay 99.9 a.asm").parts().0, 2);
            continue;
        }
        assert_eq!(status, 1, "{path:?}: {report}");
        assert!(report.contains(" receives ") && report.contains("at a.asm:"), "{report}");
        let (story, command) = report.split_once("replay it with: ").unwrap();
        let (status, _, failure) = project.run(command.trim_end()).parts();
        assert!(
            status == 1 && failure.starts_with("error") && story.ends_with(&failure),
            "{failure}"
        );
    }
    assert_eq!(files, 6);
}
