//! The long explanation of each rule. One text feeds `viua explain`, `docs/rules.md` and SARIF.

use std::fmt::Write;

use super::{Class, Rule};

/// Why a rule matters, and a pair of whole programs that show it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Explanation {
    /// Markdown.
    pub why: String,
    /// A program that breaks the rule, and no other.
    pub failing: String,
    /// The same program with no findings.
    pub corrected: String,
}

impl Explanation {
    /// Reads one rule's section of a page. It goes by lines, as a checkout may have CRLF endings.
    fn find(page: &str, rule: &str) -> Self {
        let mut lines =
            page.lines().skip_while(|line| line.strip_prefix("## ") != Some(rule)).skip(1);
        let why: Vec<_> = lines.by_ref().take_while(|line| *line != "```diff").collect();
        let diff: Vec<_> = lines.take_while(|line| *line != "```").collect();
        let without = |sign| {
            let kept = diff.iter().filter(|line| !line.starts_with(sign));
            let program: String =
                kept.flat_map(|line| [line.get(1..).unwrap_or(""), "\n"]).collect();
            program.trim_start().to_owned()
        };
        Self { why: why.join("\n").trim().into(), failing: without('+'), corrected: without('-') }
    }
}

impl Class {
    const ALL: [Self; 3] = [Self::Fatal, Self::Fault, Self::Lint];

    /// For each rule: a `## name` heading, some prose, and both examples as one `diff` block.
    fn explanations(self) -> &'static str {
        match self {
            Self::Fatal => include_str!("explanations/fatal.md"),
            Self::Fault => include_str!("explanations/fault.md"),
            Self::Lint => include_str!("explanations/lint.md"),
        }
    }

    /// What its findings count as, in a few words.
    pub fn level(self) -> &'static str {
        match self {
            Self::Fatal => "always an error",
            Self::Fault => "an error by default",
            Self::Lint => "a warning by default",
        }
    }
}

impl Rule {
    /// Why the rule matters, with examples.
    pub fn explanation(self) -> Explanation {
        Explanation::find(self.class().explanations(), self.name())
    }

    /// All that there is to say of the rule, in Markdown without headings.
    pub fn manual(self) -> String {
        let Explanation { why, failing, corrected } = self.explanation();
        format!(
            "{} This is {}.\n\n{why}\n\nFailing:\n\n```asm\n{failing}```\n\nCorrected:\n\n```asm\n{corrected}```\n",
            self.summary(),
            self.class().level(),
        )
    }
}

/// The text of `docs/rules.md`.
pub fn rules_page() -> String {
    let mut page = String::from(
        "# Rules\n\n\
         <!-- Generated from src/diagnostic by `viua explain --all > docs/rules.md`. -->\n\n\
         `viua explain RULE` prints one entry. [Linting](linting.md) says how to change a rule's \
         level and how to silence it.\n",
    );
    for class in Class::ALL {
        let _ = write!(page, "\n| Rule: {} | What it finds |\n|---|---|\n", class.level());
        for rule in Rule::ALL.iter().filter(|rule| rule.class() == class) {
            let _ = writeln!(page, "| [`{rule}`](#{rule}) | {} |", rule.summary());
        }
    }
    for rule in Rule::ALL {
        let _ = write!(page, "\n## {rule}\n\n{}", rule.manual());
    }
    page
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_checkout_with_crlf_endings_has_the_same_explanations() {
        for rule in Rule::ALL {
            let lines = rule.class().explanations().lines();
            let page: String = lines.flat_map(|line| [line, "\r\n"]).collect();
            let explanation = Explanation::find(&page, rule.name());
            assert!(!explanation.why.is_empty() && !explanation.failing.is_empty(), "{rule}");
            assert_eq!(explanation, rule.explanation());
        }
    }
}
