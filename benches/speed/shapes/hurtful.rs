//! Programs made to find a quadratic or exponential algorithm, or a recursion.

use super::{LINES_PER_FINDING, MOST_REGISTERS, Text, ordinary};

/// Two enormous lines: a literal, and a list of arguments.
pub fn long_line(text: &mut Text, lines: usize) {
    let count = (lines / 4).clamp(1, MOST_REGISTERS);
    let (literal, arguments) =
        ("word\\t".repeat(lines), "(copy %iota arguments %1 local) ".repeat(count));
    text.function(&format!("first/{count}"), 1, |text| put!(text, "move %0 local %0 parameters"));
    text.main(2, |text| {
        put!(
            text,
            "echo %1 local",
            "text %1 local \"{literal}\"",
            "frame ^[{arguments}]",
            "call %1 local first/{count}"
        );
    });
}

/// A mark on every other line, each jumping to the one before it.
pub fn marks(text: &mut Text, lines: usize) {
    let last = lines / 2;
    text.main(2, |text| {
        put!(text, "jump mark_{last}", ".mark: mark_0", "jump done");
        for (previous, mark) in (1..=last).enumerate() {
            put!(text, ".mark: mark_{mark}", "jump mark_{previous}");
        }
        put!(text, ".mark: done");
    });
}

/// A new name for one register on every other line.
pub fn names(text: &mut Text, lines: usize) {
    text.main(2, |text| {
        (0..lines / 2)
            .for_each(|name| put!(text, ".name: 1 name_{name}", "iinc %name_{name} local"));
    });
}

/// One ring of mutually recursive functions, of ten lines each.
pub fn cycle(text: &mut Text, lines: usize) {
    let count = (lines / 10).max(1);
    for function in 0..count {
        text.function(&format!("ring_{function}/1"), 1, |text| {
            put!(text, "move %0 local %0 parameters", "if %0 local +1 +5", "idec %0 local");
            text.call("%0", &format!("ring_{}/1", (function + 1) % count), "%0");
        });
    }
    text.main(2, |text| text.call("%1", "ring_0/1", "%1"));
}

/// One nest of loops, of four lines a level.
pub fn nested_loops(text: &mut Text, lines: usize) {
    let depth = (lines / 4).clamp(1, MOST_REGISTERS);
    text.main(depth + 2, |text| ordinary::nest(text, depth));
}

/// A float among integers, which moves on by one register in each round of a loop.
pub fn carousel(text: &mut Text, lines: usize) {
    let last = (lines / 4).clamp(1, MOST_REGISTERS) + 3;
    text.main(last + 1, |text| {
        put!(text, "iinc %1 local", "iinc %1 local", "float %3 local 0.5");
        (4..=last).for_each(|register| put!(text, "izero %{register} local"));
        put!(text, ".mark: round", "move %2 local %{last} local");
        for (from, to) in (2..last).zip(3..last + 1).rev() {
            put!(text, "move %{to} local %{from} local");
        }
        put!(text, "idec %1 local", "if %1 local round +1");
        (3..=last)
            .for_each(|register| put!(text, "add %1 local %1 local %{register} local", "nop"));
    });
}

/// Containers that hold their own type: by loops, by recursion, and in a straight line.
pub fn nested_types(text: &mut Text, lines: usize) {
    let wrap = |text: &mut Text| {
        put!(text, "vector %2 local", "vpush %2 local %1 local");
        put!(text, "struct %1 local", "structinsert %1 local %3 local %2 local");
    };
    text.function("wrap/2", 5, |text| {
        put!(text, "move %1 local %0 parameters", "move %4 local %1 parameters");
        put!(text, "if %4 local +1 done", "idec %4 local", "atom %3 local 'inner'");
        wrap(text);
        put!(text, "frame ^[(move %0 arguments %1 local) (move %1 arguments %4 local)]");
        put!(text, "call %1 local wrap/2", ".mark: done", "move %0 local %1 local");
    });
    text.main(5, |text| {
        put!(text, "atom %3 local 'inner'");
        while text.lines < lines {
            let tag = text.lines;
            put!(text, "integer %4 local 2", ".mark: again_{tag}");
            wrap(text);
            put!(text, "idec %4 local", "if %4 local again_{tag} +1");
            wrap(text);
            put!(text, "frame ^[(move %0 arguments %1 local) (move %1 arguments %4 local)]");
            put!(text, "call %1 local wrap/2");
        }
    });
}

/// Closures that make and call themselves, and blocks that enter themselves.
pub fn self_reaching(text: &mut Text, lines: usize) {
    let count = (lines / 26).max(1);
    let call = |text: &mut Text, number: usize| {
        put!(text, "closure %2 local again_{number}/0", "capturecopy %2 local %1 %1 local");
        put!(text, "frame %0", "call void %2 local");
    };
    for number in 0..count {
        text.body(format_args!(".closure: again_{number}/0"), "return", |text| {
            put!(text, "if %1 local +1 done", "idec %1 local");
            call(text, number);
            put!(text, ".mark: done");
        });
        text.block(&format!("again_{number}"), |text| {
            put!(text, "if %1 local +1 +4", "idec %1 local", "try", "enter again_{number}", "nop");
        });
    }
    text.main(3, |text| {
        for number in 0..count {
            put!(text, "iinc %1 local");
            call(text, number);
            put!(text, "try", "enter again_{number}");
        }
    });
}

/// Blocks that each enter the next from two places: the ways to the last double with each.
pub fn block_tree(text: &mut Text, lines: usize) {
    let last = lines / 10;
    for (level, next) in (1..=last).enumerate() {
        text.block(&format!("level_{level}"), |text| {
            put!(text, "if %1 local +1 +4", "try", "enter level_{next}", "leave");
            put!(text, "try", "enter level_{next}");
        });
    }
    text.block(&format!("level_{last}"), |text| put!(text, "iinc %1 local"));
    text.main(2, |text| put!(text, "try", "enter level_0"));
}

/// Functions that each call the next with either their argument or a vector of it.
pub fn call_tree(text: &mut Text, lines: usize) {
    let last = lines / 15;
    for level in 0..last {
        let next = format!("level_{}/1", level + 1);
        text.function(&format!("level_{level}/1"), 3, |text| {
            put!(text, "move %1 local %0 parameters", "if %1 local wrapped +1");
            text.call("%0", &next, "%1");
            put!(text, "return", ".mark: wrapped", "vector %2 local", "vpush %2 local %1 local");
            text.call("%0", &next, "%2");
        });
    }
    text.function(&format!("level_{last}/1"), 1, |text| put!(text, "move %0 local %0 parameters"));
    text.main(2, |text| text.call("%1", "level_0/1", "%1"));
}

/// One `try` with very many handlers, around a block that can throw each of their tags.
pub fn handlers(text: &mut Text, lines: usize) {
    let tags = 0..(lines / 11).max(1);
    for tag in tags.clone() {
        text.block(&format!("handle_{tag}"), |text| put!(text, "draw void", "iinc %1 local"));
    }
    text.block("guarded", |text| {
        for tag in tags.clone() {
            put!(text, "if %1 local +1 +4", "atom %2 local 'tag_{tag}'");
            put!(text, "exception %2 local %2 local void", "throw %2 local");
        }
    });
    text.main(3, |text| {
        put!(text, "try");
        tags.for_each(|tag| put!(text, "catch \"tag_{tag}\" handle_{tag}"));
        put!(text, "enter guarded");
    });
}

/// One struct with very many fields, which are all set and then all read.
pub fn fields(text: &mut Text, lines: usize) {
    let fields = 0..(lines / 6).max(1);
    text.main(5, |text| {
        put!(text, "struct %2 local");
        for field in fields.clone() {
            put!(text, "atom %3 local 'field_{field}'", "integer %4 local {field}");
            put!(text, "structinsert %2 local %3 local %4 local");
        }
        for field in fields {
            put!(text, "atom %3 local 'field_{field}'", "structat %4 local %2 local %3 local");
            put!(text, "add %1 local %1 local *4 local");
        }
    });
}

/// Very many live pointers to one value, while other values are made and destroyed.
pub fn pointers(text: &mut Text, lines: usize) {
    let registers = 3..(lines / 5).clamp(1, MOST_REGISTERS) + 3;
    text.main(registers.end, |text| {
        registers.clone().for_each(|register| put!(text, "ptr %{register} local %1 local"));
        for register in registers {
            put!(text, "copy %2 local *{register} local", "if %2 local +1 +2");
            put!(text, "iinc *{register} local", "delete %2 local");
        }
    });
}

/// Very many kinds of process, which each get a message and answer it.
pub fn messages(text: &mut Text, lines: usize) {
    let workers = 0..(lines / 14).max(1);
    for worker in workers.clone() {
        text.function(&format!("worker_{worker}/1"), 3, |text| {
            put!(text, "move %1 local %0 parameters", "receive %2 local infinity");
            put!(text, "iinc %2 local", "send %1 local %2 local");
        });
    }
    text.main(4, |text| {
        put!(text, "self %2 local");
        for worker in workers {
            put!(
                text,
                "frame ^[(copy %0 arguments %2 local)]",
                "process %3 local worker_{worker}/1"
            );
            put!(text, "send %3 local %1 local", "join void %3 local infinity");
            put!(text, "receive %1 local infinity");
        }
    });
}

/// Many functions that each increment a text.
pub fn findings(text: &mut Text, lines: usize) {
    let functions = 0..lines / LINES_PER_FINDING;
    for function in functions.clone() {
        text.function(&format!("faulty_{function}/0"), 2, |text| {
            put!(text, "text %1 local \"word\"", "iinc %1 local", "move %0 local %1 local");
        });
    }
    text.main(2, |text| functions.for_each(|it| put!(text, "frame %0", "call void faulty_{it}/0")));
}

/// One function that reads many registers which a branch has emptied.
pub fn findings_in_one(text: &mut Text, lines: usize) {
    text.function("main/1", 3, |text| {
        // The number of arguments, so that some run takes each arm of the first `if`.
        put!(text, "izero %0 local", "vlen %1 local %0 parameters", "idec %1 local");
        for tag in 0..lines / LINES_PER_FINDING {
            put!(text, "integer %2 local {tag}", "if %1 local then_{tag} else_{tag}");
            put!(text, ".mark: then_{tag}", "delete %2 local", "jump end_{tag}");
            put!(text, ".mark: else_{tag}", "iinc %2 local", ".mark: end_{tag}");
            put!(text, "print %2 local", "iinc %1 local");
        }
    });
}

/// Many functions that each call another by a slightly wrong name.
pub fn misspellings(text: &mut Text, lines: usize) {
    let functions = 0..lines / LINES_PER_FINDING;
    for function in functions.clone() {
        text.function(&format!("helper_{function}/0"), 1, |text| {
            put!(text, "frame %0", "call void hepler_{function}/0", "izero %0 local");
        });
    }
    text.main(2, |text| functions.for_each(|it| put!(text, "frame %0", "call void helper_{it}/0")));
}

/// Very many functions that tail-call one with statics, which so has a context for each.
pub fn tail_calls(text: &mut Text, lines: usize) {
    let callers = 0..(lines / 8).max(1);
    text.function("shared/0", 1, |text| put!(text, "izero %1 static", "delete %1 static"));
    for caller in callers.clone() {
        text.body(format_args!(".function: caller_{caller}/0"), "tailcall shared/0", |text| {
            put!(text, "allocate_registers %1 local", "frame %0");
        });
    }
    text.main(2, |text| callers.for_each(|it| put!(text, "frame %0", "call void caller_{it}/0")));
}
