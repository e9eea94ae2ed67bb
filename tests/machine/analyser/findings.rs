//! What the analyser says of a generated program.

use std::fmt;

use viua_asm::diagnostic::{Class, Rule, Severity};
use viua_asm::imports::NoLibraries;
use viua_asm::{Options, check};

use super::listing::{Listing, line_index};

/// An error, a possible fault, or an admission that the analyser gave up. Lines count from 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verdict {
    pub rule: Rule,
    pub severity: Severity,
    pub line: usize,
    /// The lines of its related places and its witness.
    pub other_lines: Vec<usize>,
    pub message: String,
}

impl Verdict {
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// Whether the program does not even assemble.
    pub fn is_fatal(&self) -> bool {
        self.is_error() && self.rule.class() == Class::Fatal
    }

    /// Whether it is an error no matter what a run does.
    pub fn is_structural(&self) -> bool {
        use Rule::{
            ArityMismatch, InvalidAccess, InvalidFrame, InvalidHandler, RegisterOutOfRange,
        };
        matches!(
            self.rule,
            InvalidFrame | ArityMismatch | InvalidHandler | RegisterOutOfRange | InvalidAccess
        )
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let others: Vec<_> = self.other_lines.iter().map(|line| line + 1).collect();
        let Self { rule, severity, line, message, .. } = self;
        write!(f, "line {}: {severity}[{rule}]: {message} (see lines {others:?})", line + 1)
    }
}

pub fn verdicts(listing: &Listing) -> Vec<Verdict> {
    let source = listing.source();
    let findings = check(&source, &Options::default(), &NoLibraries).findings.into_iter();
    findings
        .filter(|it| {
            it.is_error() || it.rule.class() == Class::Fault || it.rule == Rule::AnalysisIncomplete
        })
        .map(|finding| Verdict {
            rule: finding.rule,
            severity: finding.severity,
            line: line_index(&source, finding.span.start),
            other_lines: (finding.related.iter().chain(&finding.witness))
                .map(|label| line_index(&source, label.span.start))
                .collect(),
            message: finding.message,
        })
        .collect()
}
