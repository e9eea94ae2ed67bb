//! The functions and blocks that are used or declared, and that nothing defines.

use std::cell::LazyCell;

use rustc_hash::{FxHashMap, FxHashSet};

use super::closure::Closure;
use super::index::Index;
use super::libraries::{Found, Libraries};
use super::load::look_up;
use super::unit::{Need, Unit, UnitId, Wanted};
use crate::diagnostic::{Finding, Rule, Suggester};
use crate::ir::BodyId;
use crate::source::Span;

/// How many of a name's leading parts are tried as the name of the module that defines it.
const MAX_MODULE_PARTS: usize = 8;

/// Checks the names that the units of one run need from each other.
pub(crate) struct NameChecker<'a> {
    index: &'a Index<'a>,
    libraries: &'a dyn Libraries,
    suggester: Suggester,
    /// The names in each source or module that was tried as a forgotten import, by its path.
    tried: FxHashMap<String, FxHashSet<String>>,
    /// The path that each importer finds under a module name.
    paths: FxHashMap<(UnitId, &'a str), Option<String>>,
    /// The uses and signatures that have a finding.
    reported: FxHashSet<(UnitId, Wanted)>,
}

impl<'a> NameChecker<'a> {
    pub fn new(index: &'a Index<'a>, libraries: &'a dyn Libraries) -> Self {
        let names = index.units.iter().map(|it| it.module.bodies().len() + it.needs.len()).sum();
        Self {
            index,
            libraries,
            suggester: Suggester::among(names),
            tried: FxHashMap::default(),
            paths: FxHashMap::default(),
            reported: FxHashSet::default(),
        }
    }

    /// Reports what a source uses without a definition or a signature, whatever program it is in.
    pub fn check_uses(&mut self, id: UnitId, findings: &mut Vec<Finding>) {
        let (index, unit) = (self.index, &self.index.units[id]);
        if unit.needs.is_empty() {
            return;
        }
        let declared: FxHashSet<_> = unit.signatures().map(|(wanted, _)| wanted).collect();
        let direct: FxHashSet<_> = unit.imported().collect();
        // Most names come from a direct import, which spares the walk over all the others.
        let closure = LazyCell::new(|| Closure::of(index.units, &[id]));
        // Linking drops a library's signatures.
        let linked = unit.module.linked_bodies();
        for &Need { wanted, user, span } in &unit.needs {
            if declared.contains(&wanted)
                || linked[user.index()]
                || self.providers(id, wanted).any(|it| direct.contains(&it))
                || closure.is_incomplete
                || self.is_provided(&closure, id, wanted)
            {
                continue;
            }
            self.reported.insert((id, wanted));
            let name = &unit.module.symbols[wanted.name];
            let message = format!("{} `{name}` is not defined", wanted.noun());
            let finding = Finding::new(Rule::UndefinedFunction, span, message);
            findings.push(if let Some(module) = self.forgotten_import(id, name) {
                finding.help(import_advice(module))
            } else {
                let directive = if wanted.is_block { ".bsignature:" } else { ".signature:" };
                let outside = declared.iter().filter(|other| other.is_block == wanted.is_block);
                let known = outside.map(|other| &unit.module.symbols[other.name]);
                let candidates = alternatives(index.units, &closure, wanted).chain(known);
                let help = format!(
                    "if another module has it, link or import that, or declare it with \
                     `{directive} {name}`"
                );
                finding.help(help).suggest(self.suggester.closest(name, candidates))
            });
        }
    }

    /// Reports the signatures of a library that are missing from the module that they are named
    /// after. Whoever links the library may provide the others.
    pub fn check_library_signatures(&mut self, id: UnitId, findings: &mut Vec<Finding>) {
        let (units, unit) = (self.index.units, &self.index.units[id]);
        let closure = LazyCell::new(|| Closure::of(units, &[id]));
        for (wanted, span) in unit.signatures() {
            let Some(home) = self.home(id, wanted) else { continue };
            if !self.providers(id, wanted).any(|it| it == home)
                && !closure.is_incomplete
                && !self.is_provided(&closure, id, wanted)
            {
                findings.extend(self.unprovided(&closure, id, wanted, span, None));
            }
        }
    }

    /// Reports what an executable declares, or its libraries need, and nothing in it provides.
    pub fn check_program(
        &mut self,
        closure: &Closure,
        root: UnitId,
        main: (UnitId, BodyId),
        findings: &mut Vec<Finding>,
    ) {
        if closure.is_incomplete {
            return;
        }
        let index = self.index;
        let reached = LazyCell::new(|| index.reached(closure, vec![main]));
        for (&id, &import) in &closure.members {
            let unit = &index.units[id];
            let signatures: FxHashMap<_, _> = unit.signatures().collect();
            let is_lacking = |&wanted: &Wanted| !self.is_provided(closure, id, wanted);
            let lacking: Vec<_> = if id == root {
                unit.signatures().filter(|(wanted, _)| is_lacking(wanted)).collect()
            } else {
                let needs = unit.needs.iter().filter(|need| is_lacking(&need.wanted));
                let place = |need: &Need| match unit.source() {
                    Some(_) => *signatures.get(&need.wanted).unwrap_or(&need.span),
                    None => import,
                };
                let live = needs.filter(|need| reached.contains(&(id, need.user)));
                live.map(|need| (need.wanted, place(need))).collect()
            };
            for (wanted, span) in lacking {
                let module = self.forgotten_import(root, &unit.module.symbols[wanted.name]);
                if !closure.has_opaque_module || module.is_some() || self.home(id, wanted).is_some()
                {
                    findings.extend(self.unprovided(closure, id, wanted, span, module));
                }
            }
        }
    }

    fn unprovided(
        &mut self,
        closure: &Closure,
        id: UnitId,
        wanted: Wanted,
        span: Span,
        forgotten: Option<&str>,
    ) -> Option<Finding> {
        let (units, unit) = (self.index.units, &self.index.units[id]);
        if !self.reported.insert((id, wanted)) {
            return None;
        }
        let name = &unit.module.symbols[wanted.name];
        let (noun, shown) = (wanted.noun(), name.escape_debug());
        let mut message = format!("nothing that is linked or imported provides {noun} `{shown}`");
        if unit.source().is_none() {
            message += &format!(", which `{}` needs", unit.path);
        }
        let finding = Finding::new(Rule::UnprovidedSignature, span, message)
            .note("using it fails at run time, unless `VIUA_IMPORT` loads a module that has it");
        Some(match forgotten {
            Some(module) => finding.help(import_advice(module)),
            None => finding
                .help("link or import the module that defines it")
                .suggest(self.suggester.closest(name, alternatives(units, closure, wanted))),
        })
    }

    /// The units that define what `user` wants.
    fn providers(&self, user: UnitId, wanted: Wanted) -> impl Iterator<Item = UnitId> + use<'a> {
        let index = self.index;
        let name = &index.units[user].module.symbols[wanted.name];
        index.definers(name).filter(move |&id| index.units[id].is_block(name) == wanted.is_block)
    }

    fn is_provided(&self, closure: &Closure, user: UnitId, wanted: Wanted) -> bool {
        self.providers(user, wanted).any(|id| closure.position(id).is_some())
    }

    /// The unit that `user` imports as `a::b`, if it wants `a::b::f/1`.
    fn home(&self, user: UnitId, wanted: Wanted) -> Option<UnitId> {
        let unit = &self.index.units[user];
        let (home, _) = unit.module.symbols[wanted.name].rsplit_once("::")?;
        unit.imports.iter().find(|import| import.name == home)?.unit()
    }

    /// Finds a module that defines a name: `a::b::f/1` is looked for in `a` and `a::b`.
    fn forgotten_import(&mut self, importer: UnitId, name: &'a str) -> Option<&'a str> {
        let ends = name.match_indices("::").take(MAX_MODULE_PARTS);
        ends.map(|(end, _)| &name[..end]).find(|&module| {
            if !self.paths.contains_key(&(importer, module)) {
                let path = self.try_module(importer, module);
                self.paths.insert((importer, module), path);
            }
            self.paths[&(importer, module)].as_ref().is_some_and(|it| self.tried[it].contains(name))
        })
    }

    /// Reads the names of a module that is not imported, and returns its path.
    fn try_module(&mut self, importer: UnitId, module: &str) -> Option<String> {
        let found = look_up(self.libraries, module, &self.index.units[importer].path).ok()??;
        let path = match &found {
            Found::Bytecode(library) => library.path.clone(),
            Found::Source(source, _) => source.name().into(),
            Found::Native | Found::Itself => return None,
        };
        self.tried.entry(path.clone()).or_insert_with(|| {
            let unit = match found {
                Found::Bytecode(library) => Unit::decode(&library).ok(),
                Found::Source(source, options) => Some(Unit::lower(source, options).0),
                Found::Native | Found::Itself => None,
            };
            unit.iter().flat_map(Unit::names).map(String::from).collect()
        });
        Some(path)
    }
}

/// The names in a closure that could stand in the place of the wanted one.
fn alternatives<'a>(
    units: &'a [Unit],
    closure: &'a Closure,
    wanted: Wanted,
) -> impl Iterator<Item = &'a str> {
    closure.units().map(|id| &units[id]).flat_map(move |unit| {
        unit.names().filter(move |name| unit.is_block(name) == wanted.is_block)
    })
}

fn import_advice(module: &str) -> String {
    format!("module `{module}` has it: add `.import: [[dynamic]] {module}`, or `[[static]]`")
}
