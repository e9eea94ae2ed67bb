//! What the machine does with a generated program.

use fastrand::Rng;
use viua_asm::imports::NoLibraries;
use viua_asm::machine::{self, Crash, Ending, Location, MemoryHost, Program};
use viua_asm::{Depth, Options, Source, check};

use super::listing::line_index;

const MAX_STEPS: u64 = 20_000;
/// After this many runs that do not end, more would take too long.
const MAX_ENDLESS_RUNS: usize = 8;

/// An uncaught exception, or a wait that can never end.
#[derive(Debug)]
pub struct Failure {
    /// The exception's tag and message.
    pub description: String,
    /// The line that failed, then the calls, blocks and joins that led there. They count from 0.
    pub lines: Vec<usize>,
}

pub struct Run {
    /// Which [`command_line`] it had.
    pub number: usize,
    pub failures: Vec<Failure>,
    pub output: String,
    pub is_endless: bool,
}

/// A command line, with the program's name first. The name's length throws the dice.
pub fn command_line(number: usize) -> Vec<String> {
    let random = &mut Rng::with_seed(number as u64);
    // A slip can compare the count of arguments with any of the program's numbers.
    let count = if number % 8 == 7 { random.usize(..64) } else { random.usize(..5) };
    let words = (0..count).map(|_| ["on", "on", "off", ""][random.usize(..4)].to_owned());
    ["p".repeat(number + 1)].into_iter().chain(words).collect()
}

pub struct Executable {
    source: Source,
    program: Program,
}

impl Executable {
    /// Assembles a source with the analyser off.
    pub fn new(source: Source) -> Option<Self> {
        let options = Options { depth: Depth::None, ..Options::default() };
        let program = Program::from_source(check(&source, &options, &NoLibraries), &NoLibraries);
        Some(Self { program: program.ok()?, source })
    }

    /// The runs on the first `count` command lines, or fewer if many of them never end.
    pub fn runs(&self, count: usize) -> impl Iterator<Item = Run> {
        let mut endless = 0;
        (0..count).map(|number| self.run(number)).take_while(move |run| {
            endless += usize::from(run.is_endless);
            endless <= MAX_ENDLESS_RUNS
        })
    }

    fn run(&self, number: usize) -> Run {
        let arguments: Vec<_> = command_line(number).into_iter().map(String::into_bytes).collect();
        let mut host = MemoryHost::default();
        let ending = machine::run(&self.program, &arguments, &mut host, Some(MAX_STEPS));
        let mut failures: Vec<_> = host.crashes.iter().map(|it| self.failure(it)).collect();
        if let Ok(Ending::Deadlock(blocked)) = &ending {
            let lines = self.lines(blocked.iter().map(|it| &it.at));
            failures.push(Failure { description: "deadlock".into(), lines });
        }
        let is_endless = matches!(ending, Ok(Ending::OutOfSteps) | Err(_));
        Run { number, failures, output: String::from_utf8_lossy(&host.output).into(), is_endless }
    }

    fn failure(&self, crash: &Crash) -> Failure {
        let origin = crash.origin.iter().flat_map(|origin| origin.trace.iter());
        let lines = self.lines(origin.chain(&crash.trace));
        Failure { description: format!("{}: {}", crash.tag, crash.message), lines }
    }

    fn lines<'a>(&self, trace: impl Iterator<Item = &'a Location>) -> Vec<usize> {
        let spans = trace.filter_map(|&at| self.program.span(at));
        spans.map(|span| line_index(&self.source, span.start)).collect()
    }
}
