//! Shows registers by the names that the source gives them.

use std::io::{self, Write};

use super::{Reporter, excerpt};
use crate::ir::{BodyKind, Instruction, Register};
use crate::machine::{Crash, Location};

impl Reporter<'_> {
    pub(super) fn instruction(&self, at: Location) -> Option<Instruction<'_>> {
        let code = &self.program.module()[at.body].code;
        ((at.index as usize) < code.len()).then(|| code.at(at.index as usize))
    }

    /// The name by which an instruction calls a register, if it uses that register by a name.
    fn name_at(&self, register: Register, at: Location) -> Option<&str> {
        let instruction = self.program.span(at).and(self.instruction(at))?;
        let mut operands = instruction.operands.iter().zip(instruction.operand_spans);
        operands.find_map(|(operand, &span)| {
            operand.register().filter(|it| (it.set, it.index) == (register.set, register.index))?;
            let written = self.sources.slice(span).strip_prefix(['%', '*', '@'])?;
            let name = written.split_whitespace().next()?;
            let is_name = !name.starts_with(|c: char| c.is_ascii_digit() || c == '(');
            (is_name && name != "iota").then_some(name)
        })
    }

    /// `%count local`, by the first of these instructions that has a name for it, or `%1 local`.
    pub(super) fn register(
        &self,
        register: Register,
        uses: impl IntoIterator<Item = Location>,
    ) -> String {
        match uses.into_iter().find_map(|at| self.name_at(register, at)) {
            Some(name) => {
                format!("{}{} {}", register.access.sigil(), excerpt(name, 100), register.set.name())
            }
            None => register.to_string(),
        }
    }

    /// Writes the registers of the frame in which an exception was raised.
    pub(super) fn registers(&self, out: &mut dyn Write, crash: &Crash) -> io::Result<()> {
        let module = self.program.module();
        // The blocks that the frame has entered, innermost first, and then its function.
        let depth = crash.trace.iter().position(|at| module[at.body].kind != BodyKind::Block);
        let Some(depth) = depth.filter(|_| !crash.snapshot.registers.is_empty()) else {
            return Ok(());
        };
        let mut frame = crash.trace[..=depth].to_vec();
        frame.dedup();
        // A register can have several names, so the nearest earlier use comes first.
        let uses = frame.iter().flat_map(|&Location { body, index }| {
            let later = index + 1..module[body].code.len() as u32;
            (0..=index).rev().chain(later).map(move |index| Location { body, index })
        });
        writeln!(out, "registers of {}:", excerpt(module.name_of(crash.trace[depth].body), 100))?;
        for (register, value) in &crash.snapshot.registers {
            writeln!(
                out,
                "  {} = {}",
                self.register(*register, uses.clone()),
                excerpt(value, 100)
            )?;
        }
        match crash.snapshot.omitted {
            0 => Ok(()),
            omitted => writeln!(out, "  ... {omitted} more ..."),
        }
    }
}
