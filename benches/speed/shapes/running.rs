//! Short programs that run for a given number of rounds.

use super::Text;

/// A main function that counts the rounds down in local 2.
fn repeat(text: &mut Text, rounds: usize, before: fn(&mut Text), round: fn(&mut Text)) {
    text.main(5, |text| {
        before(text);
        put!(text, "integer %2 local {rounds}", ".mark: round");
        round(text);
        put!(text, "idec %2 local", "if %2 local round +1");
    });
}

/// Integer arithmetic and a branch.
pub fn arithmetic(text: &mut Text, rounds: usize) {
    let round = |text: &mut Text| {
        put!(text, "mul %4 local %2 local %3 local", "add %1 local %1 local %4 local");
        put!(text, "gt %4 local %1 local %2 local", "if %4 local +1 +2");
        put!(text, "div %1 local %1 local %3 local");
    };
    repeat(text, rounds, |text| put!(text, "integer %3 local 7"), round);
}

/// Two calls, one inside the other.
pub fn calls(text: &mut Text, rounds: usize) {
    text.function("next/1", 1, |text| put!(text, "move %0 local %0 parameters", "iinc %0 local"));
    text.function("add_next/2", 3, |text| {
        put!(text, "move %1 local %0 parameters", "move %2 local %1 parameters");
        text.call("%0", "next/1", "%2");
        put!(text, "add %0 local %0 local %1 local");
    });
    let round = |text: &mut Text| {
        put!(text, "frame ^[(move %0 arguments %1 local) (copy %1 arguments %3 local)]");
        put!(text, "call %4 local add_next/2", "move %1 local %4 local");
    };
    repeat(text, rounds, |text| put!(text, "integer %3 local 7"), round);
}

/// A message to another process, and its answer.
pub fn messages(text: &mut Text, rounds: usize) {
    text.function("echo/1", 4, |text| {
        put!(text, "move %1 local %0 parameters", "integer %3 local {rounds}", ".mark: serve");
        put!(text, "receive %2 local infinity", "iinc %2 local", "send %1 local %2 local");
        put!(text, "idec %3 local", "if %3 local serve +1");
    });
    let start = |text: &mut Text| {
        put!(text, "self %4 local", "frame ^[(move %0 arguments %4 local)]");
        put!(text, "process %3 local echo/1");
    };
    let round = |text: &mut Text| put!(text, "send %3 local %1 local", "receive %1 local infinity");
    repeat(text, rounds, start, round);
}
