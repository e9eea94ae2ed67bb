//! The text of a generated program, in the units that slips change and shrinking removes.

use std::fmt;
use std::ops::Range;

use viua_asm::Source;

/// The locals that hold a program's values. Of the others, 0 is the result, 1, 2, 11 and 12 are
/// scratch, 13 is what is left of a recursion's depth, and 14 and 15 are the dice.
pub const REGISTERS: Range<usize> = 3..11;

/// A function, closure or block.
#[derive(Clone, Debug)]
pub struct Body {
    /// Its directive, and the lines that must follow that.
    pub header: String,
    /// Each is one line, or a few that make sense only together.
    pub steps: Vec<String>,
}

impl Body {
    pub fn name(&self) -> &str {
        self.header.split_whitespace().nth(1).unwrap()
    }

    fn lines(&self) -> impl Iterator<Item = &str> {
        let steps = self.steps.iter().flat_map(|step| step.lines());
        self.header.lines().chain(steps).chain([".end"])
    }
}

#[derive(Clone, Debug)]
pub struct Listing {
    pub bodies: Vec<Body>,
}

impl Listing {
    pub fn lines(&self) -> impl Iterator<Item = &str> {
        self.bodies.iter().flat_map(Body::lines)
    }

    /// The line at an index, counted from 0.
    pub fn line(&self, index: usize) -> &str {
        self.lines().nth(index).unwrap_or("")
    }

    /// The body that holds a line, and the line's index in it.
    pub fn place(&self, mut index: usize) -> (&str, usize) {
        for body in &self.bodies {
            match index.checked_sub(body.lines().count()) {
                Some(rest) => index = rest,
                None => return (body.name(), index),
            }
        }
        ("", index)
    }

    pub fn source(&self) -> Source {
        Source::new("generated.asm", self.to_string())
    }
}

impl fmt::Display for Listing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let indent = |line: &str| if line.starts_with('.') { "" } else { "    " };
        self.lines().try_for_each(|line| writeln!(f, "{}{line}", indent(line)))
    }
}

pub fn uses_dice(step: &str) -> bool {
    step.contains("%14") || step.contains("%15")
}

pub fn mnemonic(line: &str) -> &str {
    line.split(' ').next().unwrap_or("")
}

/// The index, counted from 0, of the line that holds an offset.
pub fn line_index(source: &Source, offset: u32) -> usize {
    source.line_of(offset) - source.line_of(0)
}
