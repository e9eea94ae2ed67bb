//! Follows imports from the given sources until every one leads to a unit or has failed.

use std::io;

use rustc_hash::{FxHashMap, FxHashSet};

use super::libraries::{Found, Libraries, Library, SourceOptions};
use super::unit::{Import, Linkage, Target, Unit, UnitId};
use crate::diagnostic::{Finding, Rule, Severity};
use crate::isa::Form;
use crate::source::{Source, Sources, Span};
use crate::{lower, parallel, stdlib};

/// Everything that a run reads.
#[derive(Debug, Default)]
pub(crate) struct Loaded {
    /// The given sources in their order, and then the imported ones.
    pub sources: Sources,
    /// Likewise, with the compiled modules among the imported ones.
    pub units: Vec<Unit>,
}

/// Lowers each source and whatever it imports, once.
pub(crate) fn load(
    inputs: impl Iterator<Item = (Source, SourceOptions)>,
    libraries: &dyn Libraries,
    findings: &mut Vec<Finding>,
) -> Loaded {
    let mut loader = Loader {
        libraries,
        findings,
        loaded: Loaded::default(),
        known: FxHashMap::default(),
        pending: Vec::new(),
    };
    inputs.for_each(|(source, options)| _ = loader.add_source(&source, options));
    // Each round lowers in parallel the sources that the round before it found.
    while !loader.pending.is_empty() {
        let first = loader.loaded.units.len();
        for (unit, found) in parallel::map(std::mem::take(&mut loader.pending), Pending::read) {
            loader.loaded.units.push(unit);
            loader.findings.extend(found);
        }
        (first..loader.loaded.units.len()).for_each(|id| loader.resolve(id));
    }
    let Loader { loaded, findings, .. } = loader;
    for unit in loaded.units.iter().filter(|unit| unit.source().is_some()) {
        findings.extend(unit.imports.iter().filter_map(|it| failure(&loaded.units, it, it.span)));
    }
    loaded
}

enum Pending {
    Source(Source, SourceOptions),
    Decoded(Box<Unit>),
}

impl Pending {
    fn read(self) -> (Unit, Vec<Finding>) {
        match self {
            Self::Source(source, options) => Unit::lower(source, options),
            Self::Decoded(unit) => (*unit, Vec::new()),
        }
    }
}

struct Loader<'a> {
    libraries: &'a dyn Libraries,
    findings: &'a mut Vec<Finding>,
    loaded: Loaded,
    /// What each source and module became, by its name.
    known: FxHashMap<String, Target>,
    pending: Vec<Pending>,
}

impl Loader<'_> {
    fn resolve(&mut self, id: UnitId) {
        let mut imports = std::mem::take(&mut self.loaded.units[id].imports);
        for import in &mut imports {
            import.target = match look_up(self.libraries, &import.name, &self.loaded.units[id].path)
            {
                Ok(Some(Found::Bytecode(library))) => self.add_library(&library),
                Ok(Some(Found::Source(source, options))) => match self.known.get(source.name()) {
                    Some(known) => known.clone(),
                    None => self.add_source(&source, options),
                },
                Ok(Some(Found::Native)) => Target::Opaque,
                Ok(Some(Found::Itself)) => Target::Itself,
                Ok(None) if !lower::is_valid_name(Form::Module, &import.name) => {
                    Target::Missing(None)
                }
                Ok(None) => Target::Missing(
                    self.libraries.advice(&import.name, &self.loaded.units[id].path),
                ),
                Err(error) => {
                    let name = import.name.escape_debug();
                    Target::Unusable(format!("module `{name}` cannot be read: {error}"))
                }
            };
        }
        if id == 0 {
            self.findings.extend(given_twice(self.libraries.given()));
            let given = self.libraries.given().iter().map(|library| Import {
                target: self.add_library(library),
                ..Import::new(&library.path, Linkage::Static, Span::default())
            });
            imports.splice(..0, given);
        }
        self.loaded.units[id].imports = imports;
    }

    fn add_source(&mut self, source: &Source, options: SourceOptions) -> Target {
        let placed = self.loaded.sources.add(source).unwrap_or_else(|| {
            let stand_in = Source::new(source.name(), "");
            let stand_in = self.loaded.sources.add(&stand_in).unwrap_or(stand_in);
            let message = "the sources of this run are larger than 4 GiB together";
            self.findings.push(Finding::new(Rule::LimitExceeded, stand_in.origin(), message));
            stand_in
        });
        self.add(source.name(), Ok(Pending::Source(placed, options)))
    }

    fn add_library(&mut self, library: &Library) -> Target {
        if let Some(known) = self.known.get(&library.path) {
            return known.clone();
        }
        self.add(&library.path, Unit::decode(library).map(|unit| Pending::Decoded(unit.into())))
    }

    fn add(&mut self, name: &str, opened: Result<Pending, String>) -> Target {
        let target = opened.map_or_else(Target::Unusable, |pending| {
            self.pending.push(pending);
            Target::Unit(self.loaded.units.len() + self.pending.len() - 1)
        });
        self.known.entry(name.into()).or_insert_with(|| target.clone());
        target
    }
}

/// Naming one module twice on a command line is a slip, which the reference refuses too.
fn given_twice(given: &[Library]) -> impl Iterator<Item = Finding> {
    let mut seen = FxHashSet::default();
    given.iter().filter(move |&library| !seen.insert(&library.bytes)).map(|library| {
        let message = format!("`{}` is named twice on the command line", library.path);
        Finding::new(Rule::DuplicateDefinition, Span::default(), message)
    })
}

/// Asks for a module, and falls back on the descriptions of the standard library.
pub(super) fn look_up(
    libraries: &dyn Libraries,
    name: &str,
    importer: &str,
) -> io::Result<Option<Found>> {
    // A compiled library can ask for any string, which must not become a path outside the libraries.
    if !lower::is_valid_name(Form::Module, name) {
        return Ok(None);
    }
    Ok(match (libraries.find(name, importer)?, stdlib::module(name)) {
        (None | Some(Found::Native), Some(module)) => {
            let description = Source::new(format!("<{}>", module.name), module.source);
            Some(Found::Source(description, SourceOptions::default()))
        }
        (found, _) => found,
    })
}

/// What is wrong with an import, to be reported at `span`.
pub(super) fn failure(units: &[Unit], import: &Import, span: Span) -> Option<Finding> {
    let name = import.name.escape_debug();
    let invalid = |message: String| Finding::new(Rule::InvalidImport, span, message);
    let is_native = import.target == Target::Opaque
        || import.unit().is_some_and(|target| units[target].is_native);
    match (&import.target, import.linkage) {
        (_, Linkage::Static) if is_native => Some(invalid(format!(
            "`{name}` is a native module, which only `[[dynamic]]` can import"
        ))),
        // The module that an `import` instruction will load need not be here yet.
        (Target::Missing(_), Linkage::RunTime) => None,
        (Target::Unusable(why), Linkage::RunTime) => {
            Some(Finding { severity: Severity::Warning, ..invalid(why.clone()) })
        }
        (Target::Unusable(why), _) => Some(invalid(why.clone())),
        (Target::Missing(advice), _) => {
            let stem = import.name.replace("::", "/");
            let usual = format!(
                "name the folder that holds `{0}.module` with `-L`, in `VIUA_LIBRARY_PATH` or in the \
                 `library-path` of viua.toml; the `viua` commands also take an unbuilt `{0}.asm`",
                stem.escape_debug()
            );
            Some(
                invalid(format!("module `{name}` was not found"))
                    .help(advice.clone().unwrap_or(usual)),
            )
        }
        (Target::Unit(_) | Target::Opaque | Target::Itself, _) => None,
    }
}
