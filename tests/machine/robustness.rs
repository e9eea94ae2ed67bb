//! Any sequence of instructions ends in an orderly way.

use std::fmt::Write;

use fastrand::Rng;
use viua_asm::imports::NoLibraries;
use viua_asm::isa::{Control, Form, Op, Param, Support};
use viua_asm::machine::explore::{self, Budget};
use viua_asm::machine::{self, MemoryHost, Program};
use viua_asm::report::run::Reporter;
use viua_asm::{Depth, Options, Source, check};

use crate::seeds;

const FUNCTIONS: [&str; 3] = ["main/0", "f/0", "g/0"];
const REGISTERS: usize = 6;

fn pick<'a>(random: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[random.usize(..choices.len())]
}

fn operand(random: &mut Rng, param: &Param) -> String {
    let literal = match param.form {
        Form::Count | Form::Slot { .. } => pick(random, &["%0", "%1", "%2", "%20"]),
        Form::Allocation => pick(random, &["%0 local", "%7 local"]),
        Form::Integer | Form::Float => pick(random, &["0", "1", "2", "-1", "64", "-2147483648"]),
        Form::Timeout => pick(random, &["0ms", "1ms", "infinity"]),
        Form::String | Form::TextOrRegister => pick(random, &["\"\"", "\"12\"", "\"é\""]),
        Form::Atom => pick(random, &["'a'", "'Exception'"]),
        Form::Tag => pick(random, &["\"Exception\"", "\"a\""]),
        Form::BitsOrRegister => pick(random, &["0x00", "0x80", "0xffffffffffffffffff"]),
        Form::BooleanOrRegister => "true",
        Form::Function | Form::FunctionOrRegister => pick(random, &["f/0", "g/0", "c/0"]),
        Form::Block => pick(random, &["b0", "b1", "ignore"]),
        Form::Module => "absent",
        Form::Target => "+1",
        _ => "void",
    };
    if !param.form.takes_register() || param.form != Form::Register && random.bool() {
        return literal.into();
    }
    let sigil = match random.u32(..8) {
        0 if param.modes.indirect => '@',
        1 | 2 if param.modes.pointer => '*',
        _ => '%',
    };
    let others = ["static", "global", "arguments", "parameters"];
    let set = if random.u32(..8) == 0 { pick(random, &others) } else { "local" };
    format!("{sigil}{} {set}", random.usize(..REGISTERS))
}

/// Each instruction has a block to itself, so that the next one runs even if it throws.
fn generate(random: &mut Rng) -> Result<String, std::fmt::Error> {
    let is_tangling = |op: &Op| {
        let names =
            "closure capture ptr vector vpush vpop vat move swap copy self send call defer throw";
        names.split(' ').any(|name| name == op.mnemonic())
    };
    let ops = Op::ALL.iter().copied().filter(|op| op.row().support == Support::Implemented);
    let ops: Vec<_> = ops.filter(|op| op.row().control != Control::Jump).collect();
    let tangling: Vec<_> = ops.iter().copied().filter(is_tangling).collect();
    let (mut out, mut blocks, mut count) = (String::new(), String::new(), 0);
    for name in FUNCTIONS.into_iter().chain(["c/0"]) {
        if name == "c/0" {
            writeln!(out, ".closure: {name}")?;
        } else {
            writeln!(out, ".function: {name}\nallocate_registers %{} local", REGISTERS + 1)?;
            writeln!(out, "izero %0\nvector %1\nclosure %2 c/0\nptr %3 %1\nself %4\nbits %5 0x81")?;
        }
        for _ in 0..if name == "main/0" { 60 } else { random.u32(1..8) } {
            let ops = if random.bool() { &tangling } else { &ops };
            let op = ops[random.usize(..ops.len())];
            writeln!(blocks, ".block: b{count}")?;
            match op {
                Op::Call | Op::Tailcall | Op::Defer | Op::Process | Op::Watchdog => {
                    writeln!(blocks, "frame %0")?
                }
                Op::Enter | Op::Catch => writeln!(blocks, "try")?,
                _ => {}
            }
            let operands: Vec<_> = op.row().params.iter().map(|it| operand(random, it)).collect();
            writeln!(blocks, "{op} {}\nleave\n.end", operands.join(" "))?;
            writeln!(out, "try")?;
            for tag in viua_asm::isa::Tag::ALL {
                writeln!(out, "catch \"{}\" ignore", tag.name())?;
            }
            writeln!(out, "enter b{count}")?;
            count += 1;
        }
        writeln!(out, "izero %0 local\nreturn\n.end")?;
    }
    Ok(out + &blocks + ".block: ignore\nleave\n.end\n")
}

#[test]
fn random_instructions_never_panic() {
    let (mut ran, options) = (0, Options { depth: Depth::None, ..Options::default() });
    for seed in seeds(200) {
        let source = Source::new("random.asm", generate(&mut Rng::with_seed(seed)).unwrap());
        let checked = check(&source, &options, &NoLibraries);
        let Ok(program) = Program::from_source(checked, &NoLibraries) else { continue };
        ran += 1;
        let attempt = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
            let mut host = MemoryHost::default();
            let _ = machine::run(&program, &[], &mut host, Some(20_000));
            let reporter = Reporter { program: &program, sources: &(&source).into() };
            host.crashes
                .iter()
                .for_each(|crash| reporter.crash(&mut std::io::sink(), crash).unwrap());
            let _ = explore::explore(&program, &[], Budget { runs: 5, steps: 20_000 }, &mut |_| {});
        }));
        assert!(attempt.is_ok(), "seed {seed}");
    }
    assert!(ran > seeds(200).count() / 2, "only {ran} programs assembled");
}
