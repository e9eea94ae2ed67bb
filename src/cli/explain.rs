//! `viua explain`.

use std::io::{self, Write};

use super::outcome::{Failure, Verdict};
use crate::diagnostic::{Rule, rules_page};
use crate::docgen::{Reference, topics};

/// Explain a rule, an instruction, a directive or a native function
#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// Such as `empty-register`, `vpush`, `.mark:`, `iota`, `std::io` or `std::os::system/1`; `std`
    /// lists the native modules [default: list the rules]
    name: Option<String>,

    /// Explain every rule, as one Markdown page
    #[arg(long, conflicts_with = "name")]
    all: bool,
}

impl Args {
    pub fn run(&self) -> Result<Verdict, Failure> {
        let text = match &self.name {
            Some(name) => explanation(name)?,
            None if self.all => rules_page(),
            None => rule_list(),
        };
        io::stdout().write_all(text.as_bytes())?;
        Ok(Verdict::Success)
    }
}

fn explanation(name: &str) -> Result<String, Failure> {
    // A finding shows its rule as `error[empty-register]`, which people paste whole.
    let bracketed = name.split_once('[').and_then(|(_, rest)| rest.split_once(']'));
    let name = bracketed.map_or(name, |(rule, _)| rule);
    if let Some(rule) = Rule::from_name(name) {
        return Ok(rule_page(rule));
    }
    let reference = Reference::default();
    topics::explain(&reference, name).ok_or_else(|| {
        let advice = match topics::suggest(&reference, name, Rule::names()) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => "`viua explain` lists the rules".into(),
        };
        Failure::Usage(format!("there is nothing to explain by the name `{name}`; {advice}"))
    })
}

fn rule_page(rule: Rule) -> String {
    format!("# {rule}\n\n{}", rule.manual())
}

fn rule_list() -> String {
    let row = |rule: &Rule| {
        format!("{:<24} {:<8} {}\n", rule.name(), rule.severity().to_string(), rule.summary())
    };
    Rule::ALL.iter().map(row).collect()
}
