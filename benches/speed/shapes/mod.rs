//! Generated programs of any size. The benchmark times them, and the tests check their verdicts.

/// Appends formatted lines to a [`Text`].
macro_rules! put {
    ($text:expr, $($line:literal),+ $(,)?) => {{ $($text.line(format_args!($line));)+ }};
}

mod hurtful;
mod ordinary;
pub mod projects;
pub mod realistic;
mod running;
mod yardsticks;

use std::fmt::{self, Write};

/// The most registers that a shape gives to one function, leaving room for a few more.
const MOST_REGISTERS: usize = 65_000;

/// What a shape is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// A correct program with the structure of a real one.
    Realistic,
    /// A correct program of simple statements.
    Ordinary,
    /// A correct program, made to find the worst case of an algorithm.
    Hurtful,
    /// A program with one error in every [`LINES_PER_FINDING`] lines.
    Faulty,
    /// A library with errors.
    FaultyLibrary,
    /// A short program whose size is the number of rounds that it runs.
    Running,
    /// Not Viua assembly: input for another assembler.
    Yardstick,
}

/// How many lines of a [faulty](Purpose::Faulty) shape hold one error.
pub const LINES_PER_FINDING: usize = 10;

/// A family of programs.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    pub name: &'static str,
    pub purpose: Purpose,
    write: fn(&mut Text, usize),
}

const fn shape(name: &'static str, purpose: Purpose, write: fn(&mut Text, usize)) -> Shape {
    Shape { name, purpose, write }
}

pub const SHAPES: &[Shape] = &[
    shape("real", Purpose::Realistic, realistic::real),
    shape("parser", Purpose::Realistic, realistic::parser),
    shape("states", Purpose::Realistic, realistic::states),
    shape("switch", Purpose::Realistic, realistic::switch),
    shape("faulty", Purpose::FaultyLibrary, realistic::faulty),
    shape("library", Purpose::FaultyLibrary, realistic::library),
    shape("program", Purpose::Ordinary, ordinary::program),
    shape("straight", Purpose::Ordinary, ordinary::straight),
    shape("branches", Purpose::Ordinary, ordinary::branches),
    shape("loops", Purpose::Ordinary, ordinary::loops),
    shape("wide", Purpose::Ordinary, ordinary::wide),
    shape("chain", Purpose::Ordinary, ordinary::chain),
    shape("long-line", Purpose::Hurtful, hurtful::long_line),
    shape("marks", Purpose::Hurtful, hurtful::marks),
    shape("names", Purpose::Hurtful, hurtful::names),
    shape("cycle", Purpose::Hurtful, hurtful::cycle),
    shape("nested-loops", Purpose::Hurtful, hurtful::nested_loops),
    shape("carousel", Purpose::Hurtful, hurtful::carousel),
    shape("nested-types", Purpose::Hurtful, hurtful::nested_types),
    shape("self-reaching", Purpose::Hurtful, hurtful::self_reaching),
    shape("block-tree", Purpose::Hurtful, hurtful::block_tree),
    shape("call-tree", Purpose::Hurtful, hurtful::call_tree),
    shape("handlers", Purpose::Hurtful, hurtful::handlers),
    shape("fields", Purpose::Hurtful, hurtful::fields),
    shape("pointers", Purpose::Hurtful, hurtful::pointers),
    shape("messages", Purpose::Hurtful, hurtful::messages),
    shape("tail-calls", Purpose::Hurtful, hurtful::tail_calls),
    shape("findings", Purpose::Faulty, hurtful::findings),
    shape("findings-in-one", Purpose::Faulty, hurtful::findings_in_one),
    shape("misspellings", Purpose::Faulty, hurtful::misspellings),
    shape("run-loop", Purpose::Running, running::arithmetic),
    shape("run-fib", Purpose::Running, running::fibonacci),
    shape("run-structs", Purpose::Running, running::structs),
    shape("run-vector", Purpose::Running, running::vector),
    shape("run-texts", Purpose::Running, running::texts),
    shape("run-append", Purpose::Running, running::append),
    shape("run-messages", Purpose::Running, running::messages),
    shape("x86", Purpose::Yardstick, yardsticks::x86),
    shape("wat", Purpose::Yardstick, yardsticks::wat),
];

impl Shape {
    pub fn named(name: &str) -> Option<Self> {
        SHAPES.iter().copied().find(|shape| shape.name == name)
    }

    /// A program of about this many lines. Equal arguments give equal programs.
    pub fn generate(self, lines: usize, seed: u64) -> String {
        let mut text = Text { random: fastrand::Rng::with_seed(seed), ..Text::default() };
        (self.write)(&mut text, lines);
        text.out
    }
}

/// A program under construction.
#[derive(Debug, Default)]
struct Text {
    out: String,
    lines: usize,
    indent: &'static str,
    random: fastrand::Rng,
}

impl Text {
    fn line(&mut self, line: fmt::Arguments<'_>) {
        let _ = writeln!(self.out, "{}{line}", self.indent);
        self.lines += 1;
    }

    /// A number from 1 to 99.
    fn constant(&mut self) -> u32 {
        self.random.u32(1..100)
    }

    /// Writes a header, what `body` writes, the last instruction and `.end`.
    fn body(&mut self, header: fmt::Arguments<'_>, last: &str, body: impl FnOnce(&mut Self)) {
        self.line(header);
        self.indent = "    ";
        body(self);
        put!(self, "{last}");
        self.indent = "";
        put!(self, ".end", "");
    }

    fn function(&mut self, name: &str, registers: usize, body: impl FnOnce(&mut Self)) {
        self.body(format_args!(".function: {name}"), "return", |text| {
            put!(text, "allocate_registers %{registers} local");
            body(text);
        });
    }

    fn block(&mut self, name: &str, body: impl FnOnce(&mut Self)) {
        self.body(format_args!(".block: {name}"), "leave", body);
    }

    /// A main function that sets local 1 to zero, runs `body` and prints local 1.
    fn main(&mut self, registers: usize, body: impl FnOnce(&mut Self)) {
        self.function("main/0", registers, |text| {
            put!(text, "izero %1 local");
            body(text);
            put!(text, "print %1 local", "izero %0 local");
        });
    }

    /// Calls a function of one parameter.
    fn call(&mut self, result: &str, function: &str, argument: &str) {
        put!(
            self,
            "frame ^[(copy %0 arguments {argument} local)]",
            "call {result} local {function}"
        );
    }
}
