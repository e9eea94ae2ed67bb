//! The options that every command which reads a source shares.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use serde::Deserialize;

use super::Failure;
use super::config::{Configs, Governed, Layer};
use super::libraries::{Companions, LibraryPath, SourcesFirst};
use crate::Options;
use crate::diagnostic::{Class, Level, Rule, closest};
use crate::lower::Dialect;

/// A rule's name, or `warnings`.
#[derive(Clone, Copy, Debug)]
pub(super) enum Selector {
    Rule(Rule),
    Warnings,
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
            None => Err(match closest(name, Rule::names().chain(["warnings"])) {
                Some(meant) => format!("no such rule; did you mean `{meant}`?"),
                None => "no such rule; `viua explain` lists them".into(),
            }),
        }
    }

    fn parser(level: Level) -> impl Fn(&str) -> Result<Self, String> + Clone {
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

#[derive(Debug, Args)]
pub(super) struct SourceArgs {
    /// Ignore a rule's findings, or all `warnings`
    #[arg(long, value_name = "RULE", value_delimiter = ',', value_parser = Selector::parser(Level::Allow))]
    pub allow: Vec<Selector>,

    /// Report a rule's findings as warnings
    #[arg(long, value_name = "RULE", value_delimiter = ',', value_parser = Selector::parser(Level::Warn))]
    warn: Vec<Selector>,

    /// Report a rule's findings, or all `warnings`, as errors
    #[arg(long, value_name = "RULE", value_delimiter = ',', value_parser = Selector::parser(Level::Deny))]
    deny: Vec<Selector>,

    /// The spelling to assume where a line has two meanings [default: going by the file]
    #[arg(long)]
    dialect: Option<DialectName>,

    /// Look for imports in this folder, before those of VIUA_LIBRARY_PATH and of viua.toml
    #[arg(short = 'L', long, value_name = "FOLDER")]
    library_path: Vec<PathBuf>,

    /// Use this configuration [default: the nearest viua.toml above each source]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,

    /// Ignore every viua.toml
    #[arg(long, conflicts_with = "config")]
    isolated: bool,
}

/// What the flags, the environment and `viua.toml` together say of one source.
#[derive(Debug)]
pub(super) struct Settings {
    /// The levels and the dialect. The other fields are the command's to set.
    pub options: Options,
    pub libraries: LibraryPath,
}

impl SourceArgs {
    /// The settings of a command's only source.
    pub fn settings(&self, path: &Path) -> Result<Settings, Failure> {
        Ok(self.settings_of(&self.configs()?.governing(path)?))
    }

    pub fn configs(&self) -> Result<Configs, Failure> {
        if self.isolated || self.config.is_some() {
            return Configs::fixed(self.config.as_deref());
        }
        Ok(Configs::default())
    }

    pub fn settings_of(&self, source: &Governed) -> Settings {
        let mut options = Options::default();
        source.layers().for_each(|layer| layer.apply(&mut options));
        self.layer().apply(&mut options);
        let mut libraries = LibraryPath::from_environment();
        libraries.folders.splice(..0, self.library_path.iter().cloned());
        libraries.folders.extend_from_slice(&source.config.library_path);
        Settings { options, libraries }
    }

    /// The options and the libraries of a source that is not to be assembled.
    pub fn for_analysis<'a, 'c>(
        &'a self,
        importer: &'a Governed,
        configs: &'a Configs,
        companions: &'a Companions<'c>,
    ) -> (Options, SourcesFirst<'a, 'c>) {
        let Settings { options, libraries } = self.settings_of(importer);
        (options, SourcesFirst { importer, built: libraries, args: self, configs, companions })
    }

    /// Of two flags for one rule, the stricter comes last, and wins.
    fn layer(&self) -> Layer {
        let levels =
            [(&self.allow, Level::Allow), (&self.warn, Level::Warn), (&self.deny, Level::Deny)]
                .into_iter()
                .flat_map(|(selectors, level)| {
                    selectors.iter().map(move |&selector| (selector, level))
                });
        Layer { levels: levels.collect(), dialect: self.dialect }
    }
}
