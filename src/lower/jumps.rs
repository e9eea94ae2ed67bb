//! Marks, and the jumps that wait for them.

use std::collections::hash_map::Entry;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::Result;
use super::brackets::Word;
use super::broken::Damage;
use super::names::{check_plain, recycle};
use crate::diagnostic::{Finding, Rule, Suggester};
use crate::ir::{Code, Operand};
use crate::isa::{Form, Op};
use crate::source::Span;

#[derive(Debug)]
enum Destination {
    /// An instruction index, which may lie outside the body.
    Counted(i64),
    /// The next instruction, for a target that was left out.
    Next,
    /// The mark that the operand's span names.
    Mark,
}

#[derive(Debug)]
struct Pending {
    instruction: usize,
    position: usize,
    destination: Destination,
}

/// The marks and jumps of one body.
#[derive(Debug, Default)]
pub(super) struct Jumps<'s> {
    marks: FxHashMap<&'s str, (u32, Span)>,
    pending: Vec<Pending>,
    /// The instructions of each statement that has several.
    bracketed: Vec<Range<usize>>,
}

impl<'s> Jumps<'s> {
    pub fn mark(&mut self, name: &Word<'s>, instruction: usize) -> Result<()> {
        check_plain("mark", name)?;
        match self.marks.entry(name.text) {
            Entry::Vacant(entry) => {
                entry.insert((instruction as u32, name.span));
                Ok(())
            }
            Entry::Occupied(entry) => {
                let message = format!("mark `{}` is defined twice", name.text);
                let finding = Finding::new(Rule::DuplicateDefinition, name.span, message);
                Err(finding.related(entry.get().1, "first defined here").into())
            }
        }
    }

    /// Notes that one statement became several `instructions`.
    pub fn bracketed(&mut self, instructions: Range<usize>) {
        self.bracketed.push(instructions);
    }

    /// The operand for a target, which [`Self::resolve`] fills in later.
    pub fn target(
        &mut self,
        word: &Word<'_>,
        instruction: usize,
        position: usize,
    ) -> Result<Operand> {
        let malformed = || {
            let message = format!("`{}` is not {}", word.text, Form::Target.description());
            Box::new(Finding::new(Rule::InvalidJump, word.span, message))
        };
        let number = || word.text.parse::<i32>().map(i64::from).map_err(|_| malformed());
        let destination = match (word.counted, word.text.as_bytes()) {
            (Some(index), _) => Destination::Counted(index.into()),
            (_, [b'0', b'x', ..]) => {
                return u32::from_str_radix(&word.text[2..], 16)
                    .map(Operand::Offset)
                    .map_err(|_| malformed());
            }
            (_, [b'+' | b'-', ..]) => Destination::Counted(instruction as i64 + number()?),
            (_, digits) if digits.iter().all(u8::is_ascii_digit) => Destination::Counted(number()?),
            _ => Destination::Mark,
        };
        self.pending.push(Pending { instruction, position, destination });
        Ok(Operand::Target(0))
    }

    /// The operand for a target that was left out.
    pub fn next(&mut self, instruction: usize, position: usize) -> Operand {
        self.pending.push(Pending { instruction, position, destination: Destination::Next });
        Operand::Target(0)
    }

    /// Forgets the targets of an instruction that could not be lowered.
    pub fn abandon(&mut self, instruction: usize) {
        while self.pending.pop_if(|pending| pending.instruction == instruction).is_some() {}
    }

    /// Fills in every target and starts afresh. One that is not known hides the body's flow.
    pub fn resolve(
        &mut self,
        text: &str,
        code: &mut Code,
        damage: &mut Damage,
        findings: &mut Vec<Finding>,
    ) {
        let mut suggester = Suggester::among(self.marks.len());
        let is_intact = damage.is_none();
        for Pending { instruction, position, destination } in &self.pending {
            let (instruction, position) = (*instruction, *position);
            let span = code.at(instruction).operand_spans[position];
            let index = match *destination {
                Destination::Counted(index) => {
                    damage.hides_flow |= damage.hides_count;
                    Ok(index)
                }
                Destination::Next => Ok(instruction as i64 + 1),
                Destination::Mark => self.marked(&text[span.range()], span, &mut suggester),
            };
            match index.map(|index| check_range(index, instruction, code, span)) {
                Ok(Ok(index)) => {
                    code.set_operand(instruction, position, Operand::Target(index));
                    if is_intact && matches!(destination, Destination::Counted(_)) {
                        findings.extend(self.lands_inside(index as usize, code, span));
                    }
                }
                // With a line missing, the indexes need not be those that the author counted.
                Ok(Err(_)) if !is_intact => damage.hides_flow = true,
                Ok(Err(finding)) | Err(finding) => {
                    findings.push(*finding);
                    damage.hides_flow = true;
                }
            }
            if position == 2 && damage.is_none() {
                findings.extend(useless_branch(code, instruction));
            }
        }
        self.pending.clear();
        self.bracketed.clear();
        recycle(&mut self.marks);
    }

    fn marked(&self, name: &str, span: Span, suggester: &mut Suggester) -> Result<i64> {
        self.marks.get(name).map(|&(index, _)| index.into()).ok_or_else(|| {
            Finding::new(Rule::UndefinedName, span, format!("this body has no mark `{name}`"))
                .suggest(suggester.closest(name, self.marks.keys().copied()))
                .into()
        })
    }

    /// Warns of a count that leads to a part of a statement, which is most often a miscount.
    fn lands_inside(&self, target: usize, code: &Code, span: Span) -> Option<Finding> {
        let following = self.bracketed.partition_point(|range| range.end <= target);
        let range = self.bracketed.get(following).filter(|it| it.start < target)?;
        let (skipped, landing) = (code.at(range.start), code.at(target));
        let message = format!(
            "this jump lands on the `{}` of a bracketed statement, and skips its `{}`",
            landing.op, skipped.op
        );
        let finding = Finding::new(Rule::MisleadingLiteral, span, message)
            .related(landing.span, "it lands here")
            .note("each instruction in brackets counts as one")
            .help("put a `.mark:` before the statement, and jump to that");
        Some(finding)
    }
}

fn check_range(index: i64, from: usize, code: &Code, span: Span) -> Result<u32> {
    let length = code.len();
    let place = match usize::try_from(index) {
        Ok(index) if index == from => "to itself",
        Ok(index) if index < length => return Ok(index as u32),
        Ok(_) => "past the end of its body",
        Err(_) => "before the start of its body",
    };
    let message = format!("this `{}` leads {place}", code.at(from).op);
    let note = format!(
        "it is instruction {from} of {length}, counting from 0 and counting those in brackets"
    );
    Err(Finding::new(Rule::InvalidJump, span, message).note(note).into())
}

fn useless_branch(code: &Code, index: usize) -> Option<Finding> {
    let branch = code.at(index);
    (branch.op == Op::If && branch.operands[1] == branch.operands[2]).then(|| {
        Finding::new(
            Rule::UselessBranch,
            branch.span,
            "both arms of this `if` lead to the same instruction",
        )
        .help("correct one of the targets, or use `jump`")
    })
}
