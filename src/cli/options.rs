//! The options that every command which reads a source shares.

use std::path::{Path, PathBuf};

use clap::Args;

use super::choices::{DialectName, Selector};
use super::config::{Configs, Governed, Layer};
use super::libraries::LibraryPath;
use super::outcome::Failure;
use crate::Options;
use crate::diagnostic::Level;

#[derive(Debug, Args)]
pub(super) struct SourceArgs {
    /// Ignore a rule's findings, all `warnings`, or all `possible` faults
    #[arg(long, value_name = "RULE", value_delimiter = ',', value_parser = Selector::parser(Level::Allow))]
    pub allow: Vec<Selector>,

    /// Report a rule's findings as warnings
    #[arg(long, value_name = "RULE", value_delimiter = ',', value_parser = Selector::parser(Level::Warn))]
    warn: Vec<Selector>,

    /// Report a rule's findings, all `warnings`, or all `possible` faults, as errors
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
        let source = self.configs()?.governing(path)?;
        Ok(Settings { options: self.options_of(&source), libraries: self.library_path(&source) })
    }

    pub fn configs(&self) -> Result<Configs, Failure> {
        if self.isolated || self.config.is_some() {
            return Configs::fixed(self.config.as_deref());
        }
        Ok(Configs::default())
    }

    /// The levels and the dialect of a source. The other fields are the command's to set.
    pub fn options_of(&self, source: &Governed) -> Options {
        let mut options = Options::default();
        source.layers().for_each(|layer| layer.apply(&mut options));
        self.layer().apply(&mut options);
        options
    }

    pub fn library_path(&self, source: &Governed) -> LibraryPath {
        let mut libraries = LibraryPath::from_environment();
        libraries.folders.splice(..0, self.library_path.iter().cloned());
        libraries.folders.extend_from_slice(&source.config.library_path);
        libraries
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
