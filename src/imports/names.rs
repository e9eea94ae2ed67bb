//! The functions and blocks that are used or declared, and that nothing defines.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::resolve::{Opened, look_up};
use super::{Found, Imports, Libraries};
use crate::diagnostic::{Finding, Rule, Suggester};
use crate::ir::{BodyId, BodyKind, Code, Declared, Module, Operand, Origin};
use crate::isa::Form;
use crate::source::Span;
use crate::symbol::Symbol;

/// How many of a name's leading parts are tried as the name of the module that defines it.
const MAX_MODULE_PARTS: usize = 8;
/// Fewer bodies are not worth waking another thread for.
const PARALLEL_BODIES: usize = 1024;

/// A name, and whether it must be that of a block.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Wanted {
    name: Symbol,
    is_block: bool,
}

impl Wanted {
    fn fits(self, module: &Module, id: BodyId) -> bool {
        (module[id].kind == BodyKind::Block) == self.is_block
    }

    fn is_defined(self, module: &Module) -> bool {
        module.definition(self.name).is_some_and(|id| self.fits(module, id))
    }

    fn noun(self) -> &'static str {
        if self.is_block { "block" } else { "function" }
    }

    /// The names of the bodies that could stand in its place.
    fn alternatives(self, module: &Module) -> impl Iterator<Item = &str> {
        module.body_ids().filter(move |&id| self.fits(module, id)).map(|id| module.name_of(id))
    }
}

/// The functions and blocks that the code names and the module lacks.
fn missing<'a>(module: &'a Module, code: &'a Code) -> impl Iterator<Item = (Wanted, Span)> {
    let named = code.iter().filter_map(|instruction| {
        let (&operand, &span) =
            instruction.operands.last().zip(instruction.operand_spans.last())?;
        let Operand::Name(name) = operand else { return None };
        match instruction.row().params.last()?.form {
            Form::Block => Some((Wanted { name, is_block: true }, span)),
            Form::Function | Form::FunctionOrRegister => {
                Some((Wanted { name, is_block: false }, span))
            }
            _ => None,
        }
    });
    named.filter(|(wanted, _)| !wanted.is_defined(module))
}

fn signatures(module: &Module) -> impl Iterator<Item = (Wanted, Span)> {
    module.declarations.iter().filter_map(|declaration| {
        let is_block = declaration.kind == Declared::Block;
        (is_block || declaration.kind == Declared::Function)
            .then_some((Wanted { name: declaration.name, is_block }, declaration.span))
    })
}

/// Reports the functions and blocks that are used but neither defined nor declared.
pub(super) fn check_defined(
    module: &Module,
    libraries: &dyn Libraries,
    findings: &mut Vec<Finding>,
) {
    let declared: FxHashSet<_> = signatures(module).map(|(wanted, _)| wanted).collect();
    let mut suggester = Suggester::among(module.bodies().len() + declared.len());
    let mut providers = Providers::new(libraries);
    // Linking drops a library's signatures.
    let linked = module.linked_bodies();
    let is_own = |&id: &BodyId| module[id].origin != Origin::Compiled && !linked[id.index()];
    let lacks_any = |id: &BodyId| missing(module, &module[*id].code).next().is_some();
    let mut users = Vec::from_iter(module.body_ids().filter(is_own));
    if users.len() > PARALLEL_BODIES {
        users = users.into_par_iter().filter(lacks_any).collect();
    }
    let uses = users.into_iter().flat_map(|id| missing(module, &module[id].code));
    for (wanted, span) in uses.filter(|(wanted, _)| !declared.contains(wanted)) {
        let name = &module.symbols[wanted.name];
        let message = format!("{} `{name}` is not defined", wanted.noun());
        let finding = Finding::new(Rule::UndefinedFunction, span, message);
        findings.push(if let Some(provider) = providers.of(name) {
            finding.help(import_advice(provider))
        } else {
            let directive = if wanted.is_block { ".bsignature:" } else { ".signature:" };
            let outside = declared.iter().filter(|other| other.is_block == wanted.is_block);
            let known = outside.map(|other| &module.symbols[other.name]);
            let help = format!(
                "if another module has it, link or import that, or declare it with \
                 `{directive} {name}`"
            );
            finding
                .help(help)
                .suggest(suggester.closest(name, wanted.alternatives(module).chain(known)))
        });
    }
}

/// Reports the signatures that nothing provides, the source's and those of its libraries.
pub(crate) fn check_signatures(
    module: &Module,
    imports: &Imports,
    main: Option<BodyId>,
    libraries: &dyn Libraries,
    findings: &mut Vec<Finding>,
) {
    if imports.is_incomplete {
        return;
    }
    // Whoever links a library may yet provide a name, and so may a module that we cannot read.
    let sees_everything = main.is_some() && !imports.has_opaque_module;
    let mut suggester = Suggester::among(module.bodies().len());
    let mut providers = Providers::new(libraries);
    let mut report = |wanted: Wanted, span, user: Option<&str>| {
        let name = &module.symbols[wanted.name];
        let provider = main.and_then(|_| providers.of(name));
        let is_absent_from_home =
            name.rsplit_once("::").is_some_and(|(home, _)| imports.seen_through.contains(home));
        if !sees_everything && !is_absent_from_home && provider.is_none() {
            return;
        }
        let (noun, shown) = (wanted.noun(), name.escape_debug());
        let needed = user.map_or(String::new(), |path| format!(", which `{path}` needs"));
        let message =
            format!("nothing that is linked or imported provides {noun} `{shown}`{needed}");
        let finding = Finding::new(Rule::UnprovidedSignature, span, message)
            .note("using it fails at run time, unless `VIUA_IMPORT` loads a module that has it");
        findings.push(match provider {
            Some(provider) => finding.help(import_advice(provider)),
            None => finding
                .help("link or import the module that defines it")
                .suggest(suggester.closest(name, wanted.alternatives(module))),
        });
    };

    let mut reported = FxHashSet::default();
    for (wanted, span) in signatures(module) {
        if !wanted.is_defined(module) && reported.insert(wanted) {
            report(wanted, span, None);
        }
    }
    let Some(main) = main.filter(|_| !imports.added.is_empty()) else { return };
    let reached = module.use_graph().reachable([main.0]);
    for library in &imports.added {
        let bodies = library.bodies.clone().map(BodyId).filter(|id| reached[id.index()]);
        for (wanted, _) in bodies.flat_map(|id| missing(module, &module[id].code)) {
            if reported.insert(wanted) {
                report(wanted, library.span, Some(&library.path));
            }
        }
    }
}

fn import_advice(provider: &str) -> String {
    format!("module `{provider}` has it: add `.import: [[dynamic]] {provider}`, or `[[static]]`")
}

/// Finds a forgotten import: `a::b::f/1` is looked for in the modules `a::b` and `a`.
struct Providers<'a> {
    libraries: &'a dyn Libraries,
    opened: FxHashMap<&'a str, Option<Module>>,
}

impl<'a> Providers<'a> {
    fn new(libraries: &'a dyn Libraries) -> Self {
        Self { libraries, opened: FxHashMap::default() }
    }

    fn of(&mut self, name: &'a str) -> Option<&'a str> {
        let mut homes =
            name.match_indices("::").take(MAX_MODULE_PARTS).map(|(end, _)| &name[..end]);
        homes.find(|&home| {
            let open = || match look_up(self.libraries, home).ok()?? {
                Found::Bytecode(library) => Opened::compiled(&library).ok(),
                Found::Source(source, dialect) => Opened::source(&source, dialect),
                Found::Native | Found::Itself => None,
            };
            let module = self.opened.entry(home).or_insert_with(|| open().map(|it| it.module));
            module.as_ref().is_some_and(|module| module.find(name).is_some())
        })
    }
}
