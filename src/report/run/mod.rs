//! Puts what happened in a run into words: crashes, deadlocks, traces and `viua explore`'s stories.

mod registers;
mod story;

use std::io::{self, Write};

use super::text::printable;
use crate::machine::{
    Blocked, Crash, Effect, Identity, Location, Need, Pid, Program, Traced, Unfinished,
};
use crate::source::{Position, Sources};

/// How many entries of a long list are shown at each of its ends.
const SHOWN_AT_EACH_END: usize = 25;
/// The same, for a list of processes that each have a stack trace.
const SHOWN_PROCESSES_AT_EACH_END: usize = 5;

/// Describes what happened in a program.
#[derive(Clone, Copy, Debug)]
pub struct Reporter<'a> {
    /// The program.
    pub program: &'a Program,
    /// Its sources, of which a compiled program has none.
    pub sources: &'a Sources,
}

/// One line of bounded length, with no control characters.
fn excerpt(text: &str, limit: usize) -> String {
    let end = text.char_indices().nth(limit).map_or(text.len(), |(end, _)| end);
    format!(
        "{}{}",
        printable(&text[..end].replace('\t', " ")),
        if end < text.len() { "..." } else { "" }
    )
}

/// Writes each item, or only those at the ends of a long list.
fn abridged<T>(
    out: &mut dyn Write,
    items: &[T],
    at_each_end: usize,
    mut write: impl FnMut(&mut dyn Write, &T) -> io::Result<()>,
) -> io::Result<()> {
    let hidden = items.len().saturating_sub(2 * at_each_end);
    if hidden < 2 {
        return items.iter().try_for_each(|item| write(out, item));
    }
    items[..at_each_end].iter().try_for_each(|item| write(out, item))?;
    writeln!(out, "  ... {hidden} more ...")?;
    items[at_each_end + hidden..].iter().try_for_each(|item| write(out, item))
}

impl Reporter<'_> {
    /// `process 1 (worker/0)`
    fn name(&self, process: Identity) -> String {
        format!(
            "{} ({})",
            process.pid,
            excerpt(self.program.module().name_of(process.function), 100)
        )
    }

    /// `at a.asm:3:5 in main/0: iinc %1 local`
    pub fn place(&self, at: Location) -> String {
        let module = self.program.module();
        let body = excerpt(module.name_of(at.body), 100);
        if let Some(span) = self.program.span(at) {
            let source = self.sources.file(span);
            let Position { line, column } = source.position(span.start);
            let text = excerpt(source.slice(span).lines().next().unwrap_or(""), 100);
            return format!("at {}:{line}:{column} in {body}: {text}", printable(source.name()));
        }
        let op = self.instruction(at).map_or("", |instruction| instruction.op.mnemonic());
        format!("at instruction {} of {body}: {op}", at.index)
    }

    /// Writes one line of a trace: `at a.asm:3:5 in main/0: iinc %count local  => %count local = 2`.
    /// The lines of processes other than the first start with their number.
    ///
    /// # Errors
    ///
    /// Those of `out`.
    pub fn traced(&self, out: &mut dyn Write, traced: &Traced) -> io::Result<()> {
        if traced.process != Pid::MAIN {
            write!(out, "[{}] ", traced.process)?;
        }
        out.write_all(self.place(traced.at).as_bytes())?;
        for (index, effect) in traced.effects.iter().enumerate() {
            out.write_all(if index == 0 { b"  => " } else { b", " })?;
            match effect {
                Effect::Wrote(register, value) => {
                    let name = self.register(*register, [traced.at]);
                    write!(out, "{name} = {}", excerpt(value, 100))?;
                }
                Effect::Returned(value) => write!(out, "returns {}", excerpt(value, 100))?,
                Effect::Threw(tag) => write!(out, "throws {}", excerpt(tag, 100))?,
            }
        }
        writeln!(out)
    }

    /// Writes an uncaught exception, its stack trace and the registers of the frame that raised it.
    ///
    /// # Errors
    ///
    /// Those of `out`.
    pub fn crash(&self, out: &mut dyn Write, crash: &Crash) -> io::Result<()> {
        let (name, tag) = (self.name(crash.process), excerpt(&crash.tag, 100));
        let separator = if crash.message.is_empty() { "" } else { ": " };
        writeln!(
            out,
            "error: uncaught {tag} in {name}{separator}{}",
            excerpt(&crash.message, 1000)
        )?;
        self.stack_trace(out, &crash.trace)?;
        if let Some(origin) = &crash.origin {
            writeln!(out, "first raised in {}", self.name(origin.process))?;
            self.stack_trace(out, &origin.trace)?;
        }
        self.registers(out, crash.origin.as_deref().unwrap_or(crash))
    }

    fn stack_trace(&self, out: &mut dyn Write, trace: &[Location]) -> io::Result<()> {
        // The generated entry function is of interest only when it is what failed.
        let trace = match trace {
            [rest @ .., last] if last.body == self.program.entry() && !rest.is_empty() => rest,
            whole => whole,
        };
        let runs: Vec<_> = trace.chunk_by(PartialEq::eq).collect();
        abridged(out, &runs, SHOWN_AT_EACH_END, |out, run| match run.len() {
            1 => writeln!(out, "  {}", self.place(run[0])),
            times => writeln!(out, "  {} ({times} times)", self.place(run[0])),
        })
    }

    /// Writes who waits for what.
    ///
    /// # Errors
    ///
    /// Those of `out`.
    pub fn deadlock(&self, out: &mut dyn Write, blocked: &[Blocked]) -> io::Result<()> {
        writeln!(out, "error: deadlock: no process can continue")?;
        abridged(out, blocked, SHOWN_AT_EACH_END, |out, Blocked { process, need, at }| {
            let processes = blocked.iter().map(|other| other.process);
            let need = match need {
                Need::Request => "an I/O request whose outcome was already taken".into(),
                _ => self.need(*need, processes),
            };
            writeln!(out, "  {} waits for {need}\n    {}", self.name(*process), self.place(*at))
        })
    }

    /// Writes where each process was when a run was stopped, starting with those that were running.
    ///
    /// # Errors
    ///
    /// Those of `out`.
    pub fn unfinished(&self, out: &mut dyn Write, processes: &[Unfinished]) -> io::Result<()> {
        let mut sorted: Vec<_> = processes.iter().collect();
        sorted.sort_by_key(|process| process.need.is_some());
        abridged(out, &sorted, SHOWN_PROCESSES_AT_EACH_END, |out, it| {
            let state = it.need.map_or("running".into(), |need| {
                format!("waiting for {}", self.need(need, processes.iter().map(|it| it.process)))
            });
            writeln!(out, "{} was {state}", self.name(it.process))?;
            self.stack_trace(out, &it.trace)
        })
    }

    fn need(&self, need: Need, mut processes: impl Iterator<Item = Identity>) -> String {
        match need {
            Need::Message => "a message".into(),
            Need::Request => "an I/O request".into(),
            Need::Time => "its sleep to end".into(),
            Need::End(pid) => {
                let target = processes.find(|process| process.pid == pid);
                format!("{} to end", target.map_or(pid.to_string(), |target| self.name(target)))
            }
        }
    }
}
