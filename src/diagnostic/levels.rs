//! The user's choice of what each rule's findings count as.

use super::{Class, Finding, Rule, Severity};

/// What a rule's findings count as.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    /// Nothing.
    Allow,
    /// Warnings.
    Warn,
    /// Errors.
    Deny,
}

/// Levels that override the rules' own.
#[derive(Clone, Debug)]
pub struct Levels {
    rules: [Option<Level>; Rule::ALL.len()],
    warnings: Level,
    possible: Option<Level>,
}

impl Default for Levels {
    fn default() -> Self {
        Self { rules: [None; Rule::ALL.len()], warnings: Level::Warn, possible: None }
    }
}

impl Levels {
    /// Sets one rule's level. The errors of a [fatal](Class::Fatal) rule stay errors.
    pub fn set(&mut self, rule: Rule, level: Level) {
        self.rules[rule as usize] = Some(level);
    }

    /// Sets the level of everything that would so far be a warning.
    pub fn set_warnings(&mut self, level: Level) {
        self.rules
            .iter_mut()
            .chain([&mut self.possible])
            .flatten()
            .filter(|old| **old == Level::Warn)
            .for_each(|old| *old = level);
        self.warnings = level;
    }

    /// Sets the level of the faults that are possible but not proved, unless their rule has one.
    pub fn set_possible(&mut self, level: Level) {
        self.possible = Some(level);
    }

    /// Drops the allowed findings and gives the others their severity.
    pub fn apply(&self, findings: &mut Vec<Finding>) {
        findings.retain_mut(|finding| {
            let chosen = self.rules[finding.rule as usize];
            let level = match (finding.severity, finding.rule.class()) {
                (Severity::Error, Class::Fatal) => Level::Deny,
                (Severity::Error, _) => chosen.unwrap_or(Level::Deny),
                (Severity::Warning, _) => {
                    let possible = self.possible.filter(|_| finding.is_possible);
                    chosen.or(possible).unwrap_or(self.warnings)
                }
            };
            finding.severity =
                if level == Level::Deny { Severity::Error } else { Severity::Warning };
            level != Level::Allow
        });
    }
}
