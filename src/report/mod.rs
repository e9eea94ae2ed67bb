//! Draws findings. Knows nothing of how they were found.

use std::io::{self, Write};

use crate::diagnostic::Finding;
use crate::source::{Position, Source};

/// Writes `path:line:column: error[rule]: message` for each finding.
///
/// # Errors
///
/// Those of `out`.
pub fn concise(out: &mut impl Write, source: &Source, findings: &[Finding]) -> io::Result<()> {
    findings.iter().try_for_each(|finding| {
        let Position { line, column } = source.position(finding.span.start);
        writeln!(
            out,
            "{}:{line}:{column}: {}[{}]: {}",
            source.name(),
            finding.severity,
            finding.rule,
            finding.message
        )
    })
}
