//! Puts crashes and deadlocks into words.

use std::io::{self, Write};

use super::outcome::{Blocked, Crash, Identity, Location, Need};
use super::program::Program;
use crate::ir::Origin;
use crate::report::printable;
use crate::source::{Position, Sources, Span};

/// How many entries of a long list are shown at each of its ends.
const SHOWN_AT_EACH_END: usize = 25;

/// Describes what happened in a program.
#[derive(Clone, Copy, Debug)]
pub struct Reporter<'a> {
    /// The program.
    pub program: &'a Program,
    /// Its sources, of which a compiled program has none.
    pub sources: &'a Sources,
}

impl Program {
    /// Where an instruction was written, unless it came from a compiled module.
    pub fn span(&self, at: Location) -> Option<Span> {
        let body = &self.module[at.body];
        let is_written = body.origin != Origin::Compiled && (at.index as usize) < body.code.len();
        is_written.then(|| body.code.at(at.index as usize).span)
    }
}

/// One line of bounded length, with no control characters.
pub(super) fn excerpt(text: &str, limit: usize) -> String {
    let end = text.char_indices().nth(limit).map_or(text.len(), |(end, _)| end);
    format!(
        "{}{}",
        printable(&text[..end].replace('\t', " ")),
        if end < text.len() { "..." } else { "" }
    )
}

/// Writes each item, or only those at the ends of a long list.
pub(super) fn abridged<T>(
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
    pub(super) fn name(&self, process: Identity) -> String {
        format!("{} ({})", process.pid, excerpt(self.program.module.name_of(process.function), 100))
    }

    /// `at a.asm:3:5 in main/0: iinc %1 local`
    pub(super) fn place(&self, at: Location) -> String {
        let module = &self.program.module;
        let body = excerpt(module.name_of(at.body), 100);
        if let Some(span) = self.program.span(at) {
            let source = self.sources.file(span);
            let Position { line, column } = source.position(span.start);
            let text = excerpt(source.slice(span).lines().next().unwrap_or(""), 100);
            return format!("at {}:{line}:{column} in {body}: {text}", printable(source.name()));
        }
        let op = module[at.body].code.ops().nth(at.index as usize);
        format!("at instruction {} of {body}: {}", at.index, op.map_or("", |op| op.mnemonic()))
    }

    /// Writes an uncaught exception and its stack trace.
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
        self.trace(out, &crash.trace)?;
        if let Some(origin) = &crash.origin {
            writeln!(out, "first raised in {}", self.name(origin.process))?;
            self.trace(out, &origin.trace)?;
        }
        Ok(())
    }

    fn trace(&self, out: &mut dyn Write, trace: &[Location]) -> io::Result<()> {
        // The generated entry function is of interest only when it is what failed.
        let trace = match trace {
            [rest @ .., last] if last.body == self.program.entry && !rest.is_empty() => rest,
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
            let need = match *need {
                Need::Message => "a message".into(),
                Need::Request => "an I/O request whose outcome was already taken".into(),
                Need::End(pid) => {
                    let target = blocked.iter().find(|other| other.process.pid == pid);
                    let name = target.map_or(pid.to_string(), |target| self.name(target.process));
                    format!("{name} to end")
                }
            };
            writeln!(out, "  {} waits for {need}\n    {}", self.name(*process), self.place(*at))
        })
    }
}
