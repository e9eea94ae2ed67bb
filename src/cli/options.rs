//! The options that every command which reads a source shares.

use clap::{Args, ValueEnum};

use crate::diagnostic::{Class, Level, Levels, Rule, closest};
use crate::lower::Dialect;

/// A rule's name, or `warnings`.
#[derive(Clone, Copy, Debug)]
pub(super) enum Selector {
    Rule(Rule),
    Warnings,
}

impl Selector {
    fn parse(name: &str) -> Result<Self, String> {
        if name == "warnings" {
            return Ok(Self::Warnings);
        }
        Rule::from_name(name).map(Self::Rule).ok_or_else(|| {
            let names = Rule::ALL.iter().map(|rule| rule.name()).chain(["warnings"]);
            closest(name, names).map_or("no such rule".into(), |meant| {
                format!("no such rule; did you mean `{meant}`?")
            })
        })
    }

    fn parse_lenient(name: &str) -> Result<Self, String> {
        match Self::parse(name)? {
            Self::Rule(rule) if rule.class() == Class::Fatal => {
                Err("no module can be made past this rule, so it is always an error".into())
            }
            selector => Ok(selector),
        }
    }
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum DialectName {
    /// Viua v0.13.0
    Current,
    /// September and October 2017
    #[value(name = "2017")]
    Of2017,
}

#[derive(Debug, Args)]
pub(super) struct SourceArgs {
    /// Ignore a rule's findings, or all `warnings`
    #[arg(long, value_name = "RULE", value_delimiter = ',', value_parser = Selector::parse_lenient)]
    allow: Vec<Selector>,

    /// Report a rule's findings as warnings
    #[arg(long, value_name = "RULE", value_delimiter = ',', value_parser = Selector::parse_lenient)]
    warn: Vec<Selector>,

    /// Report a rule's findings, or all `warnings`, as errors
    #[arg(long, value_name = "RULE", value_delimiter = ',', value_parser = Selector::parse)]
    deny: Vec<Selector>,

    /// The spelling to assume where a line has two meanings [default: going by the file]
    #[arg(long)]
    dialect: Option<DialectName>,
}

impl SourceArgs {
    /// Puts the flags' levels over `levels`. Of two for one rule, the stricter wins.
    pub fn apply_levels(&self, levels: &mut Levels) {
        for (selectors, level) in
            [(&self.allow, Level::Allow), (&self.warn, Level::Warn), (&self.deny, Level::Deny)]
        {
            for selector in selectors {
                match *selector {
                    Selector::Rule(rule) => levels.set(rule, level),
                    Selector::Warnings => levels.set_warnings(level),
                }
            }
        }
    }

    pub fn dialect(&self) -> Option<Dialect> {
        self.dialect.map(|name| match name {
            DialectName::Current => Dialect::Current,
            DialectName::Of2017 => Dialect::Of2017,
        })
    }
}
