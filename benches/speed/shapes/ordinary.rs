//! Programs of simple statements, each stretched in one direction.

use super::{MOST_REGISTERS, Text};

/// A few lines that change `%total`.
#[derive(Clone, Copy)]
enum Statement {
    Arithmetic,
    Label,
    Vector,
    Struct,
    Pointer,
    Branch,
    Loop,
    Call,
}

impl Statement {
    const MIX: [Self; 9] = {
        use Statement::*;
        [Arithmetic, Arithmetic, Label, Vector, Struct, Pointer, Branch, Loop, Call]
    };

    fn scratch_registers(self) -> &'static [&'static str] {
        match self {
            Self::Arithmetic | Self::Loop => &["step"],
            Self::Label => &["step", "word", "other"],
            Self::Vector => &["step", "box"],
            Self::Struct => &["step", "word", "box"],
            Self::Pointer => &["other"],
            Self::Branch => &["step", "flag"],
            Self::Call => &[],
        }
    }

    fn write(self, text: &mut Text, tag: usize, callees: &[String]) {
        let constant = text.constant();
        match self {
            Self::Arithmetic => {
                let op = if text.random.bool() { "add" } else { "sub" };
                put!(text, "integer %step local {constant}");
                put!(text, "{op} %total local %total local %step local");
            }
            Self::Label => put!(
                text,
                "; Count the characters of label {tag}.",
                "text %word local \"entry {constant}: \"",
                "text %other local %total local",
                "textconcat %word local %word local %other local",
                "textlength %step local %word local",
                "add %total local %total local %step local",
            ),
            Self::Vector => put!(
                text,
                "vector %box local",
                "vpush %box local (copy %step local %total local) local",
                "vpush %box local (integer %step local {constant}) local",
                "vlen %step local %box local",
                "add %total local %total local %step local",
            ),
            Self::Struct => put!(
                text,
                "struct %box local",
                "atom %word local 'field_{constant}'",
                "integer %step local {constant}",
                "structinsert %box local %word local %step local",
                "structremove %step local %box local %word local",
                "sub %total local %total local %step local",
            ),
            Self::Pointer => {
                put!(
                    text,
                    "ptr %other local %total local",
                    "iinc *other local",
                    "delete %other local"
                )
            }
            Self::Branch => put!(
                text,
                "integer %step local {constant}",
                "lt %flag local %total local %step local",
                "if %flag local below_{tag} above_{tag}",
                ".mark: below_{tag}",
                "iinc %total local",
                "jump joined_{tag}",
                ".mark: above_{tag}",
                "idec %total local",
                ".mark: joined_{tag}",
            ),
            Self::Loop => {
                let rounds = constant % 3 + 1;
                put!(
                    text,
                    "integer %step local {rounds}",
                    ".mark: again_{tag}",
                    "iinc %total local"
                );
                put!(text, "idec %step local", "if %step local again_{tag} +1");
            }
            Self::Call => {
                let callee = &callees[text.random.usize(..callees.len())];
                text.call("%total", callee, "%total");
            }
        }
    }
}

/// Many functions of mixed statements, as a compiler would emit.
pub fn program(text: &mut Text, lines: usize) {
    let (mut functions, mut leaves) = (Vec::new(), Vec::new());
    while let Some(left @ 10..) = lines.checked_sub(text.lines + 2 * functions.len() + 7) {
        let name = format!("module::step_{}/1", text.lines);
        let is_leaf = leaves.len() < 8 || text.random.f32() < 0.3;
        let statements: Vec<_> = (0..text.random.usize(4..=12).min((left - 5) / 5))
            .map(|_| match Statement::MIX[text.random.usize(..Statement::MIX.len())] {
                Statement::Call if is_leaf => Statement::Arithmetic,
                statement => statement,
            })
            .collect();
        let mut scratch: Vec<_> = statements.iter().flat_map(|it| it.scratch_registers()).collect();
        scratch.sort_unstable();
        scratch.dedup();
        text.function(&name, scratch.len() + 2, |text| {
            put!(text, ".name: iota total");
            scratch.iter().for_each(|register| put!(text, ".name: iota {register}"));
            put!(text, "move %total local %0 parameters");
            statements.iter().enumerate().for_each(|(tag, it)| it.write(text, tag, &leaves));
            put!(text, "move %0 local %total local");
        });
        leaves.extend(is_leaf.then(|| name.clone()));
        functions.push(name);
    }
    text.main(2, |text| functions.iter().for_each(|name| text.call("%1", name, "%1")));
}

/// One long function with no branches.
pub fn straight(text: &mut Text, lines: usize) {
    text.main(3, |text| {
        while text.lines < lines {
            let constant = text.constant();
            put!(text, "integer %2 local {constant}", "add %1 local %1 local %2 local");
        }
    });
}

/// One function of if-else diamonds in a row: the paths double with each.
pub fn branches(text: &mut Text, lines: usize) {
    text.main(3, |text| {
        while text.lines < lines {
            let (tag, constant) = (text.lines, text.constant());
            put!(text, "integer %2 local {constant}", "lt %2 local %1 local %2 local");
            put!(text, "if %2 local then_{tag} else_{tag}");
            put!(text, ".mark: then_{tag}", "iinc %1 local", "jump end_{tag}");
            put!(text, ".mark: else_{tag}", "idec %1 local", ".mark: end_{tag}");
        }
    });
}

/// One function of nests of loops, 20 deep.
pub fn loops(text: &mut Text, lines: usize) {
    const DEPTH: usize = 20;
    text.main(DEPTH + 2, |text| {
        while text.lines < lines {
            nest(text, DEPTH);
        }
    });
}

/// Loops within loops, each with a counter of its own and run once.
pub fn nest(text: &mut Text, depth: usize) {
    let tag = text.lines;
    for counter in 2..depth + 2 {
        put!(text, "integer %{counter} local 1", ".mark: loop_{tag}_{counter}");
    }
    put!(text, "iinc %1 local");
    for counter in (2..depth + 2).rev() {
        put!(text, "idec %{counter} local", "if %{counter} local loop_{tag}_{counter} +1");
    }
}

/// One function whose registers and branches both grow with its length.
pub fn wide(text: &mut Text, lines: usize) {
    let registers = 2..(lines / 6).clamp(1, MOST_REGISTERS) + 2;
    text.main(registers.end, |text| {
        for register in registers.clone() {
            let flag = text.constant() % 2;
            put!(text, "integer %{register} local {flag}");
        }
        for register in registers {
            put!(
                text,
                "if %{register} local add_{register} skip_{register}",
                ".mark: add_{register}"
            );
            put!(text, "add %1 local %1 local %{register} local", ".mark: skip_{register}", "nop");
        }
    });
}

/// A chain of calls in which only the last function fixes the parameter's type.
pub fn chain(text: &mut Text, lines: usize) {
    let last = lines / 8;
    for link in 0..last {
        text.function(&format!("link_{link}/1"), 2, |text| {
            put!(text, "move %1 local %0 parameters");
            text.call("%0", &format!("link_{}/1", link + 1), "%1");
        });
    }
    text.function(&format!("link_{last}/1"), 1, |text| {
        put!(text, "move %0 local %0 parameters", "iinc %0 local");
    });
    text.main(2, |text| text.call("%1", "link_0/1", "%1"));
}
