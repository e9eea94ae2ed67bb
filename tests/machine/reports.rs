//! What `viua run` shows of a program: traces, registers and where it was stopped.

use crate::common::Project;

const LIBRARY: &str = "\
.function: lib::pick/2
    allocate_registers %4 local
    .name: 1 items
    .name: 2 index
    move %items local %0 parameters
    move %index local %1 parameters
    ptr %3 local %index local
    vpop %0 local %items local %index local
    return
.end
";

const MAIN: &str = "\
.import: [[static]] lib
.function: main/0
    allocate_registers %3 local
    .name: 1 words
    vector %words local
    vpush %words local (text %2 local \"a\\n\") local
    frame ^[(move %0 arguments %words local) (integer %1 arguments INDEX)]
    print (call %2 local lib::pick/2) local
    izero %0 local
    return
.end
";

fn project(index: &str) -> Project {
    Project::new(&[("a.asm", &MAIN.replace("INDEX", index)), ("lib.asm", LIBRARY)])
}

#[test]
fn a_crash_shows_the_registers_of_its_frame_by_name() {
    insta::assert_snapshot!(project("5").viua("run --no-sa a.asm").exits(1).stderr);
}

#[test]
fn a_trace_shows_each_instruction_and_what_it_wrote() {
    let run = project("0").viua("run --no-sa --trace a.asm").exits(0);
    assert_eq!(run.stdout, "a\n\n");
    insta::assert_snapshot!(run.stderr);
}

const PROCESSES: &str = "\
.function: worker/1
    allocate_registers %2 local
    send (move %1 local %0 parameters) local (integer %0 local 7) local
    .mark: again
    nop
    jump again
    return
.end
.function: main/0
    allocate_registers %3 local
    frame ^[(move %0 arguments (self %1 local) local)]
    process %1 local worker/1
    print (receive %2 local infinity) local
    join void %1 local infinity
    izero %0 local
    return
.end
";

#[test]
fn a_trace_names_other_processes_and_what_a_wait_gave() {
    Project::of(PROCESSES).viua("run --no-sa --trace --max-steps 1100 a.asm").reports(
        3,
        &[
            "\n[process 1] at a.asm:5:5 in worker/1: nop\n",
            "in main/0: receive %2 local infinity  => %2 local = 7\n",
        ],
    );
}

#[test]
fn the_limit_on_steps_says_where_each_process_was() {
    insta::assert_snapshot!(
        Project::of(PROCESSES).viua("run --no-sa --max-steps 2000 a.asm").exits(3).stderr
    );
}

#[test]
#[cfg(unix)]
fn redirected_output_is_written_while_the_program_runs() {
    use std::io::Read;
    use std::process::Stdio;

    let project = Project::of(PROCESSES);
    // Should the output never come, the limit ends the run, and the last assertion fails.
    let mut command =
        project.command(crate::common::VIUA, "run --no-sa --max-steps 2000000000 a.asm");
    let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
    let mut line = [0; 2];
    child.stdout.take().unwrap().read_exact(&mut line).unwrap();
    child.kill().unwrap();
    assert_eq!((&line, child.wait().unwrap().code()), (b"7\n", None));
}
