//! Applies the fixes that findings carry.

use crate::diagnostic::{Finding, Fix};
use crate::{CheckedFiles, Source};

/// One fix can overlap or reveal another, so fixing goes in rounds.
const MAX_ROUNDS: usize = 16;

/// Some sources after their fixes.
#[derive(Debug)]
pub struct Fixed {
    /// The new text of each, under its old name.
    pub sources: Vec<Source>,
    /// How many edits were made in each.
    pub edits: Vec<usize>,
    /// What checking them gives.
    pub checked: CheckedFiles,
}

/// Fixes the first `count` sources of a run until none of their findings has a fix. `check` repeats
/// the run with new texts. Gives `None` if there is nothing to fix.
pub fn fix(
    first: &CheckedFiles,
    count: usize,
    check: impl Fn(&[Source]) -> CheckedFiles,
) -> Option<Fixed> {
    let mut fixed = None::<Fixed>;
    let mut is_frozen = vec![false; count];
    for _ in 0..MAX_ROUNDS {
        let mut edits = fixed.as_ref().map_or_else(|| vec![0; count], |it| it.edits.clone());
        let (mut sources, mut changed) = (Vec::new(), Vec::new());
        let latest = fixed.as_ref().map_or(first, |it| &it.checked);
        for (index, file) in latest.iter().take(count).enumerate() {
            match apply(file.source, file.findings).filter(|_| !is_frozen[index]) {
                Some((text, made)) => {
                    sources.push(Source::new(file.source.name(), text));
                    edits[index] += made;
                    changed.push(index);
                }
                None => sources.push(file.source.clone()),
            }
        }
        if changed.is_empty() {
            break;
        }
        let checked = check(&sources);
        // An edit that breaks a file is our mistake, and must not reach the user's disk.
        let is_fatal: Vec<_> =
            checked.iter().map(|file| file.findings.iter().any(Finding::is_fatal)).collect();
        changed.retain(|&index| is_fatal[index]);
        changed.iter().for_each(|&index| is_frozen[index] = true);
        if changed.is_empty() {
            fixed = Some(Fixed { sources, edits, checked });
        }
    }
    fixed
}

/// The fixes among one file's findings. A file that cannot be assembled has none: too little is
/// known of it.
pub fn available(findings: &[Finding]) -> impl Iterator<Item = &Fix> {
    let findings = if findings.iter().any(Finding::is_fatal) { &[] } else { findings };
    findings.iter().filter_map(|finding| finding.fix.as_ref())
}

/// The text after every fix that does not overlap an earlier one, and how many those were.
fn apply(source: &Source, findings: &[Finding]) -> Option<(String, usize)> {
    let mut fixes: Vec<_> = available(findings).collect();
    fixes.sort_by_key(|fix| fix.span);
    fixes.dedup_by(|next, kept| next.span.start < kept.span.end || next.span == kept.span);
    if fixes.is_empty() {
        return None;
    }
    let text = source.text();
    let (mut fixed, mut copied) = (String::with_capacity(text.len()), 0);
    for fix in &fixes {
        let range = source.relative(fix.span).range();
        fixed.extend([&text[copied..range.start], &fix.replacement]);
        copied = range.end;
    }
    fixed.push_str(&text[copied..]);
    Some((fixed, fixes.len()))
}
