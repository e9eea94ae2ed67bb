//! Applies the fixes that findings carry.

use crate::diagnostic::{Finding, Fix};
use crate::imports::Libraries;
use crate::{Checked, Options, Source, check};

/// One fix can overlap or reveal another, so fixing goes in rounds.
const MAX_ROUNDS: usize = 16;

/// A source after its fixes.
#[derive(Debug)]
pub struct Fixed {
    /// The new text, under the old name.
    pub source: Source,
    /// What checking it gives.
    pub checked: Checked,
    /// How many edits were made.
    pub edits: usize,
}

/// Fixes a source until none of its findings has a fix. Gives `None` if there is nothing to fix.
pub fn fix(
    source: &Source,
    findings: &[Finding],
    options: &Options,
    libraries: &dyn Libraries,
) -> Option<Fixed> {
    let round = |source: &Source, findings: &[Finding], earlier_edits| {
        let (text, edits) = apply(source.text(), findings)?;
        let source = Source::new(source.name(), text);
        let checked = check(&source, options, libraries);
        // An edit that breaks the file is our mistake, and must not reach the user's disk.
        let is_sound = !checked.findings.iter().any(Finding::is_fatal);
        is_sound.then_some(Fixed { source, checked, edits: earlier_edits + edits })
    };
    let mut fixed = round(source, findings, 0)?;
    for _ in 1..MAX_ROUNDS {
        let Some(next) = round(&fixed.source, &fixed.checked.findings, fixed.edits) else { break };
        fixed = next;
    }
    Some(fixed)
}

/// The fixes to apply. A file that cannot be assembled has none: too little is known of it.
pub fn available(findings: &[Finding]) -> impl Iterator<Item = &Fix> {
    let findings = if findings.iter().any(Finding::is_fatal) { &[] } else { findings };
    findings.iter().filter_map(|finding| finding.fix.as_ref())
}

/// The text after every fix that does not overlap an earlier one, and how many those were.
fn apply(text: &str, findings: &[Finding]) -> Option<(String, usize)> {
    let mut fixes: Vec<_> = available(findings).collect();
    fixes.sort_by_key(|fix| fix.span);
    fixes.dedup_by(|next, kept| next.span.start < kept.span.end || next.span == kept.span);
    if fixes.is_empty() {
        return None;
    }
    let (mut fixed, mut copied) = (String::with_capacity(text.len()), 0);
    for fix in &fixes {
        fixed.extend([&text[copied..fix.span.start as usize], &fix.replacement]);
        copied = fix.span.end as usize;
    }
    fixed.push_str(&text[copied..]);
    Some((fixed, fixes.len()))
}
