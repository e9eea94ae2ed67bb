//! `viua explain`.

use std::io::{self, Write};

use super::{Failure, Verdict};
use crate::diagnostic::{Rule, closest, rules_page};
use crate::docgen::terminal;
use crate::lower;

/// Explain a rule or an instruction
#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// A rule, such as `empty-register`, or a mnemonic, such as `vpush` [default: list the rules]
    name: Option<String>,

    /// Explain every rule, as one Markdown page
    #[arg(long, conflicts_with = "name")]
    all: bool,
}

impl Args {
    pub fn run(&self) -> Result<Verdict, Failure> {
        let text = match &self.name {
            Some(name) => explanation(name).ok_or_else(|| unknown(name))?,
            None if self.all => rules_page(),
            None => rule_list(),
        };
        io::stdout().write_all(text.as_bytes())?;
        Ok(Verdict::Success)
    }
}

fn explanation(name: &str) -> Option<String> {
    Rule::from_name(name).map(rule_page).or_else(|| terminal::explain(name))
}

fn unknown(name: &str) -> Failure {
    let names = Rule::ALL.iter().map(|rule| rule.name()).chain(lower::mnemonics());
    let advice = closest(name, names).map_or("`viua explain` lists the rules".into(), |meant| {
        format!("did you mean `{meant}`?")
    });
    Failure::Usage(format!("there is nothing to explain by the name `{name}`; {advice}"))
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
