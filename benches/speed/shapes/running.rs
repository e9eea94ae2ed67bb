//! Short programs that run for a given number of rounds.
//!
//! All but [`messages`] have a twin in `benches/speed/cpython`, which does the same work and prints
//! the same result.

use super::Text;

/// Counts local 2 from zero up to `rounds`, as a compiler would write a `for` loop. Uses locals 3
/// and 4.
fn repeat(text: &mut Text, rounds: usize, round: impl FnOnce(&mut Text)) {
    let tag = text.lines;
    put!(text, "izero %2 local", "integer %3 local {rounds}", ".mark: round_{tag}");
    put!(text, "lt %4 local %2 local %3 local", "if %4 local +1 done_{tag}");
    round(text);
    put!(text, "iinc %2 local", "jump round_{tag}", ".mark: done_{tag}");
}

/// Integer arithmetic and a branch.
pub fn arithmetic(text: &mut Text, rounds: usize) {
    text.main(6, |text| {
        repeat(text, rounds, |text| {
            put!(text, "integer %5 local 7", "mul %4 local %2 local %5 local");
            put!(text, "add %1 local %1 local %4 local");
            put!(text, "gt %4 local %1 local %2 local", "if %4 local +1 +2");
            put!(text, "div %1 local %1 local %5 local");
        });
    });
}

/// The doubly recursive Fibonacci function, of the first argument that needs `rounds` calls.
pub fn fibonacci(text: &mut Text, rounds: usize) {
    let (mut argument, mut calls) = (1, (1, 1));
    while calls.1 < rounds {
        (argument, calls) = (argument + 1, (calls.1, calls.0 + calls.1 + 1));
    }
    text.function("fib/1", 4, |text| {
        put!(text, "move %1 local %0 parameters", "integer %2 local 2");
        put!(text, "lt %2 local %1 local %2 local", "if %2 local +1 recurse");
        put!(text, "move %0 local %1 local", "return", ".mark: recurse");
        for (step, result) in [(1, "%2"), (2, "%3")] {
            put!(text, "integer %3 local {step}", "sub %3 local %1 local %3 local");
            text.call(result, "fib/1", "%3");
        }
        put!(text, "add %0 local %2 local %3 local");
    });
    text.main(3, |text| {
        put!(text, "add %1 local %1 local (integer %2 local {argument}) local");
        text.call("%1", "fib/1", "%1");
    });
}

/// Makes a struct of three fields, and reads them back.
pub fn structs(text: &mut Text, rounds: usize) {
    text.main(7, |text| {
        repeat(text, rounds, |text| {
            put!(text, "struct %5 local");
            for (key, value) in [("x", "copy %6 local %2 local"), ("y", "integer %6 local 3")] {
                put!(text, "atom %4 local '{key}'", "{value}");
                put!(text, "structinsert %5 local %4 local %6 local");
            }
            put!(text, "atom %4 local 'z'", "integer %6 local 4");
            put!(text, "structinsert %5 local %4 local %6 local");
            for (key, op) in [("x", "add"), ("y", "add"), ("z", "sub")] {
                put!(text, "atom %4 local '{key}'", "structat %6 local %5 local %4 local");
                put!(text, "{op} %1 local %1 local *6 local");
            }
        });
    });
}

/// Fills a vector, sums it by index, and empties it again, a thousand elements at a time.
pub fn vector(text: &mut Text, rounds: usize) {
    const LENGTH: usize = 1000;
    let passes = rounds.div_ceil(LENGTH);
    text.main(7, |text| {
        put!(text, "vector %5 local", "integer %6 local {passes}", ".mark: pass");
        repeat(text, LENGTH, |text| put!(text, "vpush %5 local (copy %4 local %2 local) local"));
        repeat(text, LENGTH, |text| {
            put!(text, "vat %4 local %5 local %2 local", "add %1 local %1 local *4 local");
        });
        repeat(text, LENGTH, |text| {
            put!(text, "vpop %4 local %5 local void", "add %1 local %1 local %4 local");
        });
        put!(text, "idec %6 local", "if %6 local pass +1");
    });
}

/// Makes a short text of a literal and a number, measures it, and compares its last character.
pub fn texts(text: &mut Text, rounds: usize) {
    text.main(7, |text| {
        repeat(text, rounds, |text| {
            put!(text, "text %5 local \"item \"", "text %6 local %2 local");
            put!(text, "textconcat %5 local %5 local %6 local", "textlength %4 local %5 local");
            put!(text, "add %1 local %1 local %4 local", "integer %4 local -1");
            put!(text, "textat %5 local %5 local %4 local", "text %6 local \"7\"");
            put!(text, "texteq %4 local %5 local %6 local", "if %4 local +1 +2", "iinc %1 local");
        });
    });
}

/// Builds one long text, a word at a time.
pub fn append(text: &mut Text, rounds: usize) {
    text.main(7, |text| {
        put!(text, "text %5 local \"\"");
        repeat(text, rounds, |text| {
            put!(text, "text %6 local \"word \"", "textconcat %5 local %5 local %6 local");
        });
        put!(text, "textlength %4 local %5 local", "add %1 local %1 local %4 local");
    });
}

/// A message to another process, and its answer.
pub fn messages(text: &mut Text, rounds: usize) {
    text.function("echo/1", 6, |text| {
        put!(text, "move %1 local %0 parameters");
        repeat(text, rounds, |text| {
            put!(text, "receive %5 local infinity", "iinc %5 local", "send %1 local %5 local");
        });
    });
    text.main(6, |text| {
        put!(text, "self %4 local", "frame ^[(move %0 arguments %4 local)]");
        put!(text, "process %5 local echo/1");
        repeat(text, rounds, |text| {
            put!(text, "send %5 local %1 local", "receive %1 local infinity");
        });
    });
}
