//! Programs with the structure of real ones: records, recursion, callbacks and state machines.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use super::{MOST_REGISTERS, Text};

/// How many lines of [`faulty`] hold one error.
pub const LINES_PER_MISUSE: usize = 16;

/// The samples that stand alone, in order of name.
fn samples() -> Vec<String> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let entries = ["sample", "sample/programs"].map(|it| root.join(it).read_dir().expect(it));
    let mut paths: Vec<_> = entries.into_iter().flatten().flatten().map(|it| it.path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "asm"));
    paths.sort();
    paths.iter().map(|path| fs::read_to_string(path).expect("a readable sample")).collect()
}

/// A program, cut before each mention of one of its functions, closures and blocks.
fn cut_at_names(program: &str) -> Vec<&str> {
    let is_separator = |c: char| c.is_whitespace() || "()[]".contains(c);
    let words = program.split_whitespace().filter(|word| !word.starts_with("[["));
    let names: HashSet<_> = (words.clone().zip(words.skip(1)))
        .filter(|(directive, _)| [".function:", ".closure:", ".block:"].contains(directive))
        .map(|(_, name)| name)
        .collect();
    let (mut pieces, mut start, mut end) = (Vec::new(), 0, 0);
    for word in program.split_inclusive(is_separator) {
        if names.contains(word.trim_end_matches(is_separator)) {
            pieces.push(&program[start..end]);
            start = end;
        }
        end += word.len();
    }
    pieces.push(&program[start..]);
    pieces
}

/// The samples under ever new names. The number of arguments chooses which one main calls.
pub(super) fn real(text: &mut Text, lines: usize) {
    samples_behind(text, lines, "main/1");
}

/// The same with no main function, so that each function is also checked for any arguments. Some
/// then fail.
pub(super) fn library(text: &mut Text, lines: usize) {
    samples_behind(text, lines, "start/1");
}

fn samples_behind(text: &mut Text, lines: usize, driver: &str) {
    const LINES_PER_CALL: usize = 5;
    let samples = samples();
    let templates: Vec<_> =
        samples.iter().map(|it| (cut_at_names(it), it.lines().count())).collect();
    let mut copies = 0;
    while text.lines + LINES_PER_CALL * copies < lines {
        let (pieces, length) = &templates[copies % templates.len()];
        text.out += &pieces.join(&format!("c{copies}_"));
        text.lines += length;
        copies += 1;
    }
    text.function(driver, 2, |text| {
        put!(text, "move %1 local %0 parameters", "vlen %1 local %1 local");
        for copy in 0..copies {
            put!(text, "idec %1 local", "if %1 local skip_{copy} +1");
            put!(text, "frame %0", "call void c{copy}_main/0", ".mark: skip_{copy}");
        }
        put!(text, "izero %0 local");
    });
}

/// A recursive-descent parser, whose rules share a pointer to its state and return tree nodes.
pub(super) fn parser(text: &mut Text, lines: usize) {
    let count = (lines / 26).max(2);
    text.function("advance/1", 4, |text| {
        put!(text, "move %1 local %0 parameters");
        put!(text, "structat %3 local *1 local (atom %2 local 'left') local", "idec *3 local");
        put!(text, "gt %0 local *3 local (izero %2 local) local");
    });
    for rule in 0..count {
        text.function(&format!("rule_{rule}/1"), 4, |text| {
            put!(text, "move %1 local %0 parameters", "struct %0 local", "atom %2 local 'kind'");
            put!(text, "atom %3 local 'Rule_{rule}'", "structinsert %0 local %2 local %3 local");
            for (child, callee) in [(0, (rule + 1) % count), (1, text.random.usize(..count))] {
                text.call("%3", "advance/1", "%1");
                put!(text, "if %3 local +1 done");
                text.call("%3", &format!("rule_{callee}/1"), "%1");
                put!(text, "atom %2 local 'child_{child}'");
                put!(text, "structinsert %0 local %2 local %3 local");
            }
            put!(text, ".mark: done");
        });
    }
    text.function("main/0", 4, |text| {
        put!(text, "struct %1 local", "atom %2 local 'left'", "integer %3 local 5");
        put!(text, "structinsert %1 local %2 local %3 local", "ptr %2 local %1 local");
        text.call("%3", "rule_0/1", "%2");
        put!(text, "print %3 local", "izero %0 local");
    });
}

/// A state machine whose functions tail-call their neighbours.
pub(super) fn states(text: &mut Text, lines: usize) {
    let count = (lines / 14).max(2);
    let go_to = |text: &mut Text, state: usize| {
        put!(text, "frame ^[(move %0 arguments %0 local)]", "tailcall state_{state}/1");
    };
    for state in 0..count {
        text.function(&format!("state_{state}/1"), 1, |text| {
            put!(text, "move %0 local %0 parameters", "if %0 local +1 back", "idec %0 local");
            go_to(text, (state + 1).min(count - 1));
            put!(text, ".mark: back");
            if state > 0 {
                go_to(text, state - 1);
            }
        });
    }
    call_with_three(text, "state_0/1");
}

/// A switch in a loop, each arm with registers of its own, as a compiler emits from SSA form.
pub(super) fn switch(text: &mut Text, lines: usize) {
    let count = (lines / 6).clamp(1, MOST_REGISTERS / 2);
    text.function("total/1", 2 + 2 * count, |text| {
        put!(text, "move %1 local %0 parameters", "izero %0 local", ".mark: top");
        put!(text, "if %1 local +1 done", "idec %1 local");
        for arm in 0..count {
            let (case, flag) = (2 + 2 * arm, 3 + 2 * arm);
            put!(text, "integer %{case} local {arm}", "eq %{flag} local %1 local %{case} local");
            put!(text, "if %{flag} local +1 next_{arm}", "add %0 local %0 local %{case} local");
            put!(text, "jump top", ".mark: next_{arm}");
        }
        put!(text, "jump top", ".mark: done");
    });
    call_with_three(text, "total/1");
}

fn call_with_three(text: &mut Text, function: &str) {
    text.function("main/0", 2, |text| {
        put!(text, "integer %1 local 3");
        text.call("%1", function, "%1");
        put!(text, "print %1 local", "izero %0 local");
    });
}

/// A library in which every function misuses one helper, and calls two of the other functions.
pub(super) fn faulty(text: &mut Text, lines: usize) {
    text.function("log/1", 2, |text| {
        put!(text, "move %1 local %0 parameters", "textlength %1 local %1 local", "print %1 local");
    });
    for step in 0..(lines / LINES_PER_MISUSE).max(1) {
        text.function(&format!("step_{step}/1"), 3, |text| {
            put!(text, "move %0 local %0 parameters", "integer %1 local {step}");
            put!(text, "lt %2 local %0 local %1 local", "if %2 local +1 skip");
            put!(text, "frame ^[(copy %0 arguments %1 local)]", "call void log/1", ".mark: skip");
            if step > 0 {
                for callee in [step - 1, text.random.usize(..step)] {
                    text.call("%0", &format!("step_{callee}/1"), "%0");
                }
            }
        });
    }
}
