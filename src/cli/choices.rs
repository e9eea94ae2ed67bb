//! The words that both the command line and `viua.toml` accept.

use clap::ValueEnum;
use serde::Deserialize;

use crate::diagnostic::{Class, Level, Rule, closest};
use crate::lower::Dialect;

/// A rule's name, `warnings` or `possible`.
#[derive(Clone, Copy, Debug)]
pub(super) enum Selector {
    Rule(Rule),
    Warnings,
    Possible,
}

impl Selector {
    /// Reads the name of what is to be given `level`.
    pub fn parse(name: &str, level: Level) -> Result<Self, String> {
        match Rule::from_name(name) {
            Some(rule) if rule.class() == Class::Fatal && level != Level::Deny => {
                Err("no module can be made past this rule, so it is always an error".into())
            }
            Some(rule) => Ok(Self::Rule(rule)),
            None if name == "warnings" => Ok(Self::Warnings),
            None if name == "possible" => Ok(Self::Possible),
            None => Err(match closest(name, Rule::names().chain(["warnings", "possible"])) {
                Some(meant) => format!("no such rule; did you mean `{meant}`?"),
                None => "no such rule; `viua explain` lists them".into(),
            }),
        }
    }

    pub fn parser(level: Level) -> impl Fn(&str) -> Result<Self, String> + Clone {
        move |name| Self::parse(name, level)
    }
}

#[derive(Clone, Copy, Debug, Deserialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub(super) enum DialectName {
    /// Viua v0.13.0
    Current,
    /// September and October 2017
    #[value(name = "2017")]
    #[serde(rename = "2017")]
    Of2017,
}

impl From<DialectName> for Dialect {
    fn from(name: DialectName) -> Self {
        match name {
            DialectName::Current => Self::Current,
            DialectName::Of2017 => Self::Of2017,
        }
    }
}
