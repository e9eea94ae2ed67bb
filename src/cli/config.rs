//! `viua.toml`: what it holds, and which one governs a source.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use rustc_hash::FxHashMap;
use serde::Deserialize;
use toml::Spanned;

use super::choices::{DialectName, Selector};
use super::files;
use super::outcome::Failure;
use crate::Options;
use crate::diagnostic::{Level, closest};
use crate::source::{Position, Source};

pub(super) const FILE_NAME: &str = "viua.toml";

type RuleTable = BTreeMap<Spanned<String>, Level>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct WrittenConfig {
    exclude: Vec<Spanned<String>>,
    library_path: Vec<PathBuf>,
    dialect: Option<DialectName>,
    rules: RuleTable,
    overrides: Vec<WrittenOverride>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table")]
struct WrittenOverride {
    files: Vec<Spanned<String>>,
    dialect: Option<DialectName>,
    #[serde(default)]
    rules: RuleTable,
}

/// Choices to put over earlier ones: those of a file, of one of its overrides, or of the flags.
#[derive(Debug, Default)]
pub(super) struct Layer {
    pub levels: Vec<(Selector, Level)>,
    pub dialect: Option<DialectName>,
}

impl Layer {
    pub fn apply(&self, options: &mut Options) {
        // `possible` is an exception to `warnings`, and a rule that is named to both.
        for &(selector, level) in &self.levels {
            if let Selector::Warnings = selector {
                options.levels.set_warnings(level);
            }
        }
        for &(selector, level) in &self.levels {
            match selector {
                Selector::Possible => options.levels.set_possible(level),
                Selector::Rule(rule) => options.levels.set(rule, level),
                Selector::Warnings => {}
            }
        }
        options.dialect = self.dialect.map(Into::into).or(options.dialect);
    }
}

/// Patterns as in a `.gitignore` that lies in some folder.
#[derive(Debug, Default)]
pub(super) struct Patterns(Option<Gitignore>);

impl Patterns {
    /// An error comes with the index of the pattern that caused it.
    pub fn new<'a>(
        folder: &Path,
        patterns: impl IntoIterator<Item = &'a String>,
    ) -> Result<Self, (usize, ignore::Error)> {
        let mut builder = GitignoreBuilder::new(folder);
        builder.allow_unclosed_class(false);
        for (index, pattern) in patterns.into_iter().enumerate() {
            let anchored = pattern.strip_prefix('.').filter(|rest| rest.starts_with('/'));
            builder.add_line(None, anchored.unwrap_or(pattern)).map_err(|error| (index, error))?;
        }
        let patterns = builder.build().map_err(|error| (0, error))?;
        Ok(Self((!patterns.is_empty()).then_some(patterns)))
    }

    /// Whether they match the absolute path itself.
    pub fn matches(&self, path: &Path, is_folder: bool) -> bool {
        self.0.as_ref().is_some_and(|patterns| patterns.matched(path, is_folder).is_ignore())
    }

    /// Whether an absolute path lies below the patterns' folder.
    pub fn reach(&self, path: &Path) -> bool {
        self.0.as_ref().is_some_and(|it| path != it.path() && path.starts_with(it.path()))
    }

    /// Whether they match the absolute path or a folder that holds it.
    pub fn covers(&self, path: &Path, is_folder: bool) -> bool {
        match &self.0 {
            Some(patterns) if path.starts_with(patterns.path()) => {
                patterns.matched_path_or_any_parents(path, is_folder).is_ignore()
            }
            _ => self.matches(path, is_folder),
        }
    }
}

/// One `viua.toml`, with its paths made absolute.
#[derive(Debug, Default)]
pub(super) struct Config {
    pub exclude: Patterns,
    pub library_path: Vec<PathBuf>,
    base: Layer,
    overrides: Vec<(Patterns, Layer)>,
}

impl Config {
    fn load(path: &Path) -> Result<Self, Failure> {
        let reader =
            Reader { source: files::read_source(path)?, folder: real_folder(folder_of(path)) };
        let written: WrittenConfig = toml::from_str(reader.source.text()).map_err(|error| {
            reader.fault(error.span().unwrap_or_default().start, reworded(error.message()))
        })?;
        let overrides = written.overrides.iter().map(|written| {
            Ok((reader.patterns(&written.files)?, reader.layer(&written.rules, written.dialect)?))
        });
        Ok(Self {
            exclude: reader.patterns(&written.exclude)?,
            library_path: written
                .library_path
                .iter()
                .map(|path| reader.folder.join(path))
                .collect(),
            base: reader.layer(&written.rules, written.dialect)?,
            overrides: overrides.collect::<Result<_, Failure>>()?,
        })
    }
}

struct Reader {
    source: Source,
    folder: PathBuf,
}

impl Reader {
    fn fault(&self, offset: usize, message: String) -> Failure {
        let Position { line, column } = self.source.position(offset as u32);
        Failure::Usage(format!("{}:{line}:{column}: {message}", self.source.name()))
    }

    fn patterns(&self, written: &[Spanned<String>]) -> Result<Patterns, Failure> {
        Patterns::new(&self.folder, written.iter().map(Spanned::get_ref))
            .map_err(|(index, error)| self.fault(written[index].span().start, error.to_string()))
    }

    fn layer(&self, rules: &RuleTable, dialect: Option<DialectName>) -> Result<Layer, Failure> {
        let levels = rules.iter().map(|(name, &level)| {
            Selector::parse(name.get_ref(), level)
                .map(|selector| (selector, level))
                .map_err(|reason| self.fault(name.span().start, format!("`{name}`: {reason}")))
        });
        Ok(Layer { levels: levels.collect::<Result<_, _>>()?, dialect })
    }
}

/// Phrases of the libraries' messages, and the same in the words of TOML.
const WORDING: [(&str, &str); 7] = [
    ("unknown field", "unknown key"),
    ("missing field", "missing key"),
    ("unknown variant", "unknown value"),
    ("wanted string or table", "this value must be a string, in quotes"),
    (
        "invalid type: map, expected a sequence",
        "expected an array, not a table; a table in an array has two brackets, as in `[[overrides]]`",
    ),
    ("expected a sequence", "expected an array"),
    ("expected a map", "expected a table"),
];

/// Rewords a message, and adds advice to "unknown field `a`, expected one of `b`, `c`".
fn reworded(message: &str) -> String {
    let mut quoted = message.split('`').skip(1).step_by(2);
    let unknown = quoted.next().filter(|_| message.starts_with("unknown"));
    let message = WORDING
        .iter()
        .fold(message.to_owned(), |text, (theirs, ours)| text.replacen(theirs, ours, 1));
    match unknown.and_then(|unknown| closest(unknown, quoted)) {
        Some(meant) => format!("{message}; did you mean `{meant}`?"),
        None => message,
    }
}

/// An absolute path whose folders are no links, and the configuration that governs it.
#[derive(Clone, Debug)]
pub(super) struct Governed {
    pub path: PathBuf,
    pub config: Arc<Config>,
}

impl Governed {
    /// The layers that apply to the path, in order.
    pub fn layers(&self) -> impl Iterator<Item = &Layer> {
        let overrides = self.config.overrides.iter();
        let matching = overrides.filter(|(files, _)| files.covers(&self.path, false));
        std::iter::once(&self.config.base).chain(matching.map(|(_, layer)| layer))
    }
}

/// Finds the configuration of each path, reading each file once.
#[derive(Debug, Default)]
pub(super) struct Configs {
    /// The one for every path, if the flags chose it.
    chosen: Option<Arc<Config>>,
    known: Mutex<Known>,
}

#[derive(Debug, Default)]
struct Known {
    folders: FxHashMap<PathBuf, Governed>,
    files: FxHashMap<PathBuf, Arc<Config>>,
}

impl Configs {
    /// The given file's configuration, or the default one, for every path.
    pub fn fixed(path: Option<&Path>) -> Result<Self, Failure> {
        let config = path.map(Config::load).transpose()?.unwrap_or_default();
        Ok(Self { chosen: Some(config.into()), ..Self::default() })
    }

    /// The nearest `viua.toml` above a file or folder governs it.
    pub fn governing(&self, path: &Path) -> Result<Governed, Failure> {
        let mut known = self.known.lock().unwrap_or_else(PoisonError::into_inner);
        let folder = folder_of(path);
        if !known.folders.contains_key(folder) {
            let path = real_folder(folder);
            let config = self.chosen.clone().map_or_else(|| known.nearest(&path), Ok)?;
            known.folders.insert(folder.into(), Governed { path, config });
        }
        let Governed { path: folder, config } = &known.folders[folder];
        Ok(Governed {
            path: folder.join(path.file_name().unwrap_or_default()),
            config: config.clone(),
        })
    }
}

impl Known {
    fn nearest(&mut self, folder: &Path) -> Result<Arc<Config>, Failure> {
        let mut candidates = folder.ancestors().map(|folder| folder.join(FILE_NAME));
        // A dangling link counts, so that it is reported and not passed over.
        let Some(file) =
            candidates.find(|file| file.is_file() || file.is_symlink() && !file.exists())
        else {
            return Ok(Arc::default());
        };
        if !self.files.contains_key(&file) {
            self.files.insert(file.clone(), Config::load(&file)?.into());
        }
        Ok(self.files[&file].clone())
    }
}

/// The folder that holds a path. One that ends in `.` or `..` stands for itself.
pub(super) fn folder_of(path: &Path) -> &Path {
    match path.file_name().and(path.parent()) {
        Some(folder) if folder.as_os_str().is_empty() => Path::new("."),
        folder => folder.unwrap_or(path),
    }
}

/// The folder's one true name. It need not exist, since standard input may be given any name.
pub(super) fn real_folder(folder: &Path) -> PathBuf {
    folder.canonicalize().or_else(|_| std::path::absolute(folder)).unwrap_or_else(|_| folder.into())
}
