//! Findings, as typed values. Knows neither how they are found nor how they are drawn.

mod explain;
mod levels;
mod order;
mod outline;
mod rule;
mod suggest;
mod suppress;

use std::fmt;

pub use self::explain::{Explanation, rules_page};
pub use self::levels::{Level, Levels};
pub(crate) use self::order::Order;
pub use self::outline::Outline;
pub use self::rule::{Class, Rule};
pub(crate) use self::suggest::{Suggester, closest};
pub(crate) use self::suppress::Suppressions;
use crate::source::Span;

/// Whether a finding stops the build.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// It does.
    Error,
    /// It does not.
    Warning,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Error => "error",
            Self::Warning => "warning",
        })
    }
}

/// A place in the source and a few words about it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    /// The place.
    pub span: Span,
    /// The words.
    pub text: String,
}

impl Label {
    /// Whether the place is in the source, rather than in a compiled module.
    pub fn is_in_source(&self) -> bool {
        self.span != Span::default()
    }
}

/// An edit that removes a finding and leaves the behaviour of a working program as it was.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    /// The text to replace.
    pub span: Span,
    /// What to put there.
    pub replacement: String,
}

/// One thing wrong with one source.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    /// The rule that it breaks.
    pub rule: Rule,
    /// Whether it stops the build.
    pub severity: Severity,
    /// Whether it is a fault that is neither proved nor ruled out.
    pub is_possible: bool,
    /// What is wrong, in one line that stands on its own.
    pub message: String,
    /// The main location. It is empty, at offset 0, for a finding about the whole file.
    pub span: Span,
    /// A few words to put under the main location.
    pub label: Option<String>,
    /// Other places that explain it, such as where a value was made or moved.
    pub related: Vec<Label>,
    /// The calls and branches that lead to it, in the order in which they happen.
    pub witness: Vec<Label>,
    /// Background, such as why a fault is only a warning.
    pub note: Option<String>,
    /// What to do about it.
    pub help: Option<String>,
    /// The name that the message suggests in place of a misspelt one.
    pub suggestion: Option<String>,
    /// A safe mechanical correction.
    pub fix: Option<Fix>,
}

impl Finding {
    /// A finding with its rule's own severity.
    pub fn new(rule: Rule, span: Span, message: impl Into<String>) -> Self {
        Self {
            rule,
            severity: rule.severity(),
            is_possible: false,
            message: message.into(),
            span,
            label: None,
            related: Vec::new(),
            witness: Vec::new(),
            note: None,
            help: None,
            suggestion: None,
            fix: None,
        }
    }

    /// Sets the words under the main location.
    #[must_use]
    pub fn label(self, label: impl Into<String>) -> Self {
        Self { label: Some(label.into()), ..self }
    }

    /// Adds a place that explains the finding.
    #[must_use]
    pub fn related(mut self, span: Span, text: impl Into<String>) -> Self {
        self.related.push(Label { span, text: text.into() });
        self
    }

    /// Sets the background.
    #[must_use]
    pub fn note(self, note: impl Into<String>) -> Self {
        Self { note: Some(note.into()), ..self }
    }

    /// Sets the advice.
    #[must_use]
    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Advises a similar name, if there is one, in the message, which every format shows.
    #[must_use]
    pub fn suggest(self, name: Option<&str>) -> Self {
        match name {
            Some(name) => {
                let message = format!("{}; did you mean `{name}`?", self.message);
                Self { message, help: None, suggestion: Some(name.into()), ..self }
            }
            None => self,
        }
    }

    /// Sets the correction.
    #[must_use]
    pub fn fix(self, span: Span, replacement: impl Into<String>) -> Self {
        Self { fix: Some(Fix { span, replacement: replacement.into() }), ..self }
    }

    /// Whether it is an error that no level and no comment can lift.
    pub fn is_fatal(&self) -> bool {
        self.is_error() && self.rule.class() == Class::Fatal
    }

    /// Whether it is about the whole file, rather than a place in it.
    pub fn is_about_file(&self) -> bool {
        self.span == Span::default()
    }

    /// Whether the finding stops the build.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}
