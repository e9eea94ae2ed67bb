//! The interpreter's shortcuts change nothing but its speed. A traced run takes none of them.

use std::fmt::Write;
use std::io;
use std::time::Duration;

use fastrand::Rng;
use viua_asm::machine::{self, Crash, Host, Program, Stream, Unfinished};

use crate::{compile, seeds};

/// Writes down all that a run shows.
struct Recorder {
    is_tracing: bool,
    record: String,
}

impl Host for Recorder {
    fn write(&mut self, _: Stream, bytes: &[u8]) -> io::Result<()> {
        self.record += &String::from_utf8_lossy(bytes);
        Ok(())
    }

    fn read(&mut self, _: usize, _: Option<Duration>) -> io::Result<Option<Vec<u8>>> {
        Ok(Some(Vec::new()))
    }

    fn sleep(&mut self, _: Duration) {}

    fn report(&mut self, crash: &Crash) {
        self.record += &format!("{crash:?}");
    }

    fn report_unfinished(&mut self, processes: &[Unfinished]) {
        self.record += &format!("{processes:?}");
    }

    fn is_tracing(&self) -> bool {
        self.is_tracing
    }
}

/// Mostly what has a shortcut, and now and then what makes one give up. `#` is a local register.
const LINES: [(&str, usize); 35] = [
    ("integer # 3", 6),
    ("izero #", 1),
    ("float # 2.5", 3),
    ("iinc %1", 3),
    ("idec #", 1),
    ("add # # #", 3),
    ("sub # # #", 3),
    ("mul # # #", 2),
    ("div # # #", 1),
    ("lt %5 # #;if %5 +1 +2;print #", 3),
    ("gte %5 # #;if # +2 +1;print %5", 2),
    ("eq %5 # #;print %5", 2),
    ("idec %1;gt %5 %1 (integer %5 -3);if %5 -3 +1", 2),
    ("move %5 #;copy # %5;move # %5", 1),
    ("copy # #", 3),
    ("ptr %6 #;print *6", 2),
    ("print (ptrlive %5 %6)", 3),
    ("text %5 \"t\"", 2),
    ("atom %5 'a';if %5 +2 +1;print %5", 1),
    ("capture (closure %7 c/0) %1 #;frame %0;call # %7", 1),
    ("frame %1;copy %0 arguments # local;call # f/1", 3),
    ("copy %5 #;frame %1;move %0 arguments %5 local;call void f/1", 2),
    ("frame %1;copy %0 arguments # local;defer f/1", 1),
    ("try;enter returns", 1),
    ("vpush %8 (copy %5 #)", 3),
    ("vpop # %8 void", 2),
    ("vat %6 %8 (integer %5 -1);print *6", 3),
    ("structinsert %9 (atom %7 'a') (copy %5 #)", 3),
    ("structinsert %9 (atom %7 'b') (text %5 #)", 1),
    ("structat %6 %9 (atom %7 'a');print *6", 3),
    ("ptr %6 #;iinc *6", 2),
    ("ptr %6 #;sub # *6 #;lt %5 # *6;print %5", 2),
    ("copy # *6", 1),
    ("ptr %7 %8;vpush *7 (copy %5 #);vpop %5 *7 void;print %5", 2),
    ("jump +2;izero %99", 1),
];

fn generate(random: &mut Rng) -> String {
    let lines: Vec<_> = LINES.iter().flat_map(|&(line, weight)| [line].repeat(weight)).collect();
    let mut text = ".closure: c/0;add %0 %1 %1;copy %1 %0;return;.end;".to_owned();
    text += ".block: returns;if %1 +1 +2;return;leave;.end;";
    for (name, start, length) in
        [("f/1", "move %1 local %0 parameters", 3), ("main/0", "izero %1", 25)]
    {
        write!(text, ".function: {name};allocate_registers %10 local;{start};izero %0;").unwrap();
        text += "integer %2 7;integer %3 -2;float %4 0.5;ptr %6 %2;vector %8;struct %9;";
        text += "vpush %8 (izero %5);vpush %8 (izero %5);structinsert %9 (atom %7 'a') (izero %5);";
        for _ in 0..length {
            let line = lines[random.usize(..lines.len())].split('#').map(String::from);
            text.extend(line.reduce(|all, rest| format!("{all}%{}{rest}", random.u8(1..5))));
            text += ";";
        }
        text += "print %1;print %2;print %3;print %4;print %8;print %9;copy %0 local %2 local;return;.end;";
    }
    text.replace(';', "\n")
}

fn record(program: &Program, is_tracing: bool, max_steps: u64) -> String {
    let mut host = Recorder { is_tracing, record: String::new() };
    let ending = machine::run(program, &[], &mut host, Some(max_steps)).unwrap();
    format!("{}{ending:?}", host.record)
}

#[test]
fn a_run_is_the_same_with_and_without_shortcuts() {
    let mut finished = 0;
    for seed in seeds(300) {
        let mut random = Rng::with_seed(seed);
        let text = generate(&mut random);
        let program = compile(&text);
        for max_steps in [random.u64(1..100), 3000] {
            let quick = record(&program, false, max_steps);
            assert_eq!(quick, record(&program, true, max_steps), "seed {seed}:\n{text}");
            finished += usize::from(quick.ends_with("Exit(0)"));
        }
    }
    assert!(finished > seeds(300).count() / 10, "only {finished} runs came to their end");
}
