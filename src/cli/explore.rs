//! `viua explore`: the search for failures that depend on message order.

use std::ffi::OsString;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::time::{Duration, Instant};

use super::executable::ExecutableArgs;
use super::outcome::{Failure, Verdict};
use super::stdin::Stdin;
use super::terminal::Terminal;
use crate::machine::explore::{self, Budget, Conclusion, Limit, MAX_PROCESSES, Progress};
use crate::report::printable;

/// Try every order of a program's messages, to find a deadlock or an uncaught exception
#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// Give up, with status 3, after this many runs
    #[arg(long, value_name = "COUNT", default_value_t = Budget::default().runs)]
    max_runs: u64,

    /// Give up, with status 3, after this many steps in all runs together
    #[arg(long, value_name = "COUNT", default_value_t = Budget::default().steps)]
    max_steps: u64,

    #[command(flatten)]
    executable: ExecutableArgs,
}

impl Args {
    pub fn run(&self) -> Result<Verdict, Failure> {
        let Some(executable) = self.executable.load()? else { return Ok(Verdict::Fault) };
        let budget = Budget { runs: self.max_runs, steps: self.max_steps };
        let mut meter = Meter::new();
        let (program, reporter) = (&executable.program, executable.reporter());
        let mut host = Terminal::new(reporter, self.executable.input(Stdin::empty())?, false);
        let found =
            explore::explore_on(&mut host, program, &executable.arguments, budget, &mut |it| {
                meter.show(it, budget);
            });
        meter.clear();
        let (conclusion, Progress { spent, orders, .. }) = match found {
            Ok(found) => found,
            Err(abort) => return executable.aborted(abort),
        };

        let mut out = BufWriter::new(io::stdout().lock());
        let (orders, runs) = (counted(orders, "order"), counted(spent.runs, "run"));
        let verdict = match conclusion {
            Conclusion::Safe => {
                writeln!(out, "no failure: every order was covered ({orders} in {runs})")?;
                Verdict::Success
            }
            Conclusion::Fails(run) => {
                if run.story.is_empty() {
                    writeln!(out, "the program fails before there is any message to order:")?;
                } else {
                    writeln!(out, "the shortest failing run found in {runs}:")?;
                }
                reporter.counterexample(&mut out, &run)?;
                let command = printable(&self.command_line()).into_owned();
                writeln!(out, "replay it with: viua run --replay {} {command}", run.schedule)?;
                Verdict::Fault
            }
            Conclusion::Inconclusive(limit) => {
                let reason = match limit {
                    Limit::Runs => "the budget of runs is spent; `--max-runs` raises it".into(),
                    Limit::Steps => "the budget of steps is spent; `--max-steps` raises it".into(),
                    Limit::LongRun(steps) => format!(
                        "one run was still going after {steps} steps; unless it is endless, raise `--max-steps`"
                    ),
                    Limit::Processes => format!("a run starts more than {MAX_PROCESSES} processes"),
                    Limit::Outside { function, at } => format!(
                        "a run calls `{function}` in a way that could change the outside world\n  {}",
                        reporter.place(at)
                    ),
                    Limit::Network => "the program imports the network module".into(),
                    Limit::SharedInput => "several processes read the input, and the order of their reads is not searched".into(),
                };
                writeln!(out, "inconclusive: no failure in {runs} ({orders}), but {reason}")?;
                Verdict::Inconclusive
            }
        };
        out.flush()?;
        Ok(verdict)
    }

    /// The words of this command that `viua run` needs too: all but the budgets.
    fn command_line(&self) -> String {
        let all: Vec<OsString> = std::env::args_os().skip(2).collect();
        let (options, rest) = all.split_at(all.len() - self.executable.command_line.len());
        let mut options = options.iter().map(|word| word.to_string_lossy());
        let mut words = Vec::new();
        while let Some(word) = options.next() {
            match word.split_once('=').map_or((&*word, false), |(name, _)| (name, true)) {
                ("--max-runs" | "--max-steps", true) => {}
                ("--max-runs" | "--max-steps", false) => _ = options.next(),
                _ => words.push(word),
            }
        }
        words.extend(rest.iter().map(|word| word.to_string_lossy()));
        shlex::try_join(words.iter().map(|word| &**word)).unwrap_or_default()
    }
}

fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Shows on standard error how far a long search has come.
struct Meter {
    is_terminal: bool,
    is_drawn: bool,
    next: Instant,
}

impl Meter {
    fn new() -> Self {
        let next = Instant::now() + Duration::from_secs(1);
        Self { is_terminal: io::stderr().is_terminal(), is_drawn: false, next }
    }

    fn show(&mut self, Progress { spent, queued, .. }: Progress, budget: Budget) {
        let now = Instant::now();
        if now < self.next {
            return;
        }
        self.clear();
        // A terminal's line is drawn over; a log's lines pile up.
        let (pause, ending) = if self.is_terminal { (200, "") } else { (10_000, "\n") };
        (self.next, self.is_drawn) = (now + Duration::from_millis(pause), self.is_terminal);
        let share = |spent: u64, budget: u64| spent.saturating_mul(100) / budget.max(1);
        let used = share(spent.runs, budget.runs).max(share(spent.steps, budget.steps));
        let runs = counted(spent.runs, "run");
        let _ = write!(
            io::stderr(),
            "exploring: {runs} done, {queued} queued, {used}% of the budget{ending}"
        );
    }

    fn clear(&mut self) {
        if std::mem::take(&mut self.is_drawn) {
            let _ = write!(io::stderr(), "\r\x1b[K");
        }
    }
}
