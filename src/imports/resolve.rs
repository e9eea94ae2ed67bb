//! Finds, reads and adds every module that a source can reach.

use std::collections::VecDeque;
use std::io;

use rustc_hash::FxHashSet;

use super::{Added, Found, Imports, Libraries, Library, names};
use crate::bytecode::{self, Decoded, Image, Kind};
use crate::diagnostic::{Finding, Rule, Severity};
use crate::ir::{BodyId, Declared, Module, Operand};
use crate::isa::{Form, Op};
use crate::lower::{self, Dialect};
use crate::source::{Source, Span};

/// A module's name, and the place in the source that leads to it.
type Request = (String, Span);

/// A library, read.
pub(super) struct Opened {
    path: String,
    image: Image,
    pub module: Module,
    /// What a source imports statically. A compiled library already holds it.
    unlinked: Vec<String>,
}

impl Opened {
    /// # Errors
    ///
    /// What is wrong with the file, in a sentence.
    pub fn compiled(Library { path, bytes }: &Library) -> Result<Self, String> {
        if !Image::is_module(bytes) {
            return Err(format!(
                "`{path}` is not a compiled module: it does not start with `VIUA`"
            ));
        }
        let Decoded { image, module } =
            Decoded::read(bytes).map_err(|error| format!("`{path}` is damaged {error}"))?;
        if image.kind == Kind::Executable {
            return Err(format!("`{path}` is an executable; assemble it with `--lib` to link it"));
        }
        Ok(Self { path: path.clone(), image, module, unlinked: Vec::new() })
    }

    /// The library that a source would give, unless it has mistakes that keep it from being built.
    pub fn source(source: &Source, dialect: Option<Dialect>) -> Option<Self> {
        let mut findings = Vec::new();
        let mut module = lower::lower(source, dialect, &mut findings)?;
        bytecode::resolve_offsets(&mut module, &mut findings);
        let has_opcodes = |id| module[id].code.ops().all(|op: Op| op.opcode().is_some());
        if findings.iter().any(Finding::is_error) || !module.body_ids().all(has_opcodes) {
            return None;
        }
        let mut image = bytecode::encode(&module, None, |_| true);
        image.dynamic_imports = dynamic_requests(&module).map(|(name, _)| name).collect();
        let unlinked = sorted_requests(&module, Declared::StaticImport).map(|(name, _)| name);
        let module = bytecode::decode(&image).ok()?;
        Some(Self { path: source.name().into(), image, module, unlinked: unlinked.collect() })
    }
}

fn requests(module: &Module, kind: Declared) -> impl Iterator<Item = Request> {
    module.declared(kind).map(|import| (module.symbols[import.name].to_owned(), import.span))
}

fn sorted_requests(module: &Module, kind: Declared) -> impl Iterator<Item = Request> + use<> {
    let mut requests: Vec<_> = requests(module, kind).collect();
    requests.sort();
    requests.dedup_by(|later, first| later.0 == first.0);
    requests.into_iter()
}

fn dynamic_requests(module: &Module) -> impl Iterator<Item = Request> {
    requests(module, Declared::LinkedImport).chain(sorted_requests(module, Declared::DynamicImport))
}

/// Adds the bodies of every module that `module` can reach to it.
pub(crate) fn resolve(
    module: &mut Module,
    libraries: &dyn Libraries,
    findings: &mut Vec<Finding>,
) -> Imports {
    let mut resolver = Resolver {
        libraries,
        findings,
        imports: Imports::default(),
        dynamic: VecDeque::new(),
        at_run_time: VecDeque::new(),
        module,
    };
    resolver.note_import_instructions(BodyId(0), None);
    resolver.link_static();
    resolver.dynamic.extend(dynamic_requests(resolver.module));
    resolver.load_dynamic();
    resolver.preview_run_time();

    let imports = resolver.imports;
    // A name that seems undefined could lie in a module that failed to load.
    if !imports.is_incomplete {
        names::check_defined(module, libraries, findings);
    }
    imports
}

struct Resolver<'a> {
    module: &'a mut Module,
    libraries: &'a dyn Libraries,
    findings: &'a mut Vec<Finding>,
    imports: Imports,
    /// The modules that the kernel loads with the program, and that are still to be read.
    dynamic: VecDeque<Request>,
    /// Those that an `import` instruction loads, which are read only for their types.
    at_run_time: VecDeque<Request>,
}

impl Resolver<'_> {
    fn link_static(&mut self) {
        for library in self.libraries.given() {
            match Opened::compiled(library) {
                Ok(opened) => self.link(opened, Span::default()),
                Err(message) => self.fail(Span::default(), message),
            }
        }
        let mut pending: Vec<_> = sorted_requests(self.module, Declared::StaticImport).collect();
        pending.reverse();
        let mut seen = FxHashSet::default();
        while let Some((name, span)) = pending.pop() {
            let is_new = seen.insert(name.clone());
            match self.find(&name, span) {
                Some(Found::Native) => {
                    let message =
                        format!("`{name}` is a native module, which only `[[dynamic]]` can import");
                    self.fail(span, message);
                }
                Some(found) if !is_new || matches!(found, Found::Itself) => {
                    let message = format!(
                        "`{name}` would be linked twice: static imports lead back to it, or reach it by two ways"
                    );
                    self.fail(span, message);
                }
                Some(found) => {
                    if let Some(opened) = self.open(name, found, span) {
                        pending.extend(opened.unlinked.iter().rev().map(|it| (it.clone(), span)));
                        self.link(opened, span);
                    }
                }
                None => {}
            }
        }
        self.imports.output_bodies = self.module.bodies().len();
    }

    fn load_dynamic(&mut self) {
        while let Some((name, span)) = self.dynamic.pop_front() {
            self.imports.loads_at_run_time = true;
            if self.imports.dynamic.insert(name.clone())
                && let Some(found) = self.find(&name, span)
                && let Some(opened) = self.open(name, found, span)
            {
                self.dynamic.extend(led_to(&opened.image.dynamic_imports, span));
                self.at_run_time.extend(led_to(&opened.unlinked, span));
                self.add(opened, span);
            }
        }
    }

    /// The module that an `import` will load need not be here yet, so nothing about it is an error.
    fn preview_run_time(&mut self) {
        let (first_finding, was_incomplete) = (self.findings.len(), self.imports.is_incomplete);
        let mut seen: FxHashSet<_> = self.imports.dynamic.iter().cloned().collect();
        while let Some((name, span)) = self.at_run_time.pop_front() {
            self.imports.loads_at_run_time = true;
            if !seen.insert(name.clone()) {
                continue;
            }
            let found = look_up(self.libraries, &name).ok().flatten();
            match found.and_then(|found| self.open(name, found, span)) {
                Some(opened) => {
                    self.at_run_time.extend(led_to(&opened.unlinked, span));
                    self.add(opened, span);
                }
                None => self.imports.has_opaque_module = true,
            }
        }
        self.imports.is_incomplete = was_incomplete;
        self.findings[first_finding..].iter_mut().for_each(|it| it.severity = Severity::Warning);
    }

    /// Queues what the bodies from `first` on `import`, to be reported at `span` or else in place.
    fn note_import_instructions(&mut self, first: BodyId, span: Option<Span>) {
        for code in self.module.bodies()[first.index()..]
            .iter()
            .map(|body| &body.code)
            .filter(|code| code.has(Op::Import))
        {
            for (index, _) in code.ops().enumerate().filter(|&(_, op)| op == Op::Import) {
                let import = code.at(index);
                if let [Operand::Name(name)] = *import.operands {
                    let span = span.unwrap_or(import.operand_spans[0]);
                    self.at_run_time.push_back((self.module.symbols[name].into(), span));
                }
            }
        }
    }

    fn fail(&mut self, span: Span, message: String) {
        self.imports.is_incomplete = true;
        self.findings.push(Finding::new(Rule::InvalidImport, span, message));
    }

    fn find(&mut self, name: &str, span: Span) -> Option<Found> {
        let shown = name.escape_debug();
        match look_up(self.libraries, name) {
            Ok(Some(found)) => return Some(found),
            Ok(None) => {
                let help = format!(
                    "name the folder that holds `{0}.module` with `-L`, in `VIUA_LIBRARY_PATH` or in the \
                     `library-path` of viua.toml; for `viua check`, `types` and `doc`, an unbuilt `{0}.asm` will do",
                    name.replace("::", "/").escape_debug()
                );
                let message = format!("module `{shown}` was not found");
                self.imports.is_incomplete = true;
                self.findings.push(Finding::new(Rule::InvalidImport, span, message).help(help));
            }
            Err(error) => self.fail(span, format!("module `{shown}` cannot be read: {error}")),
        }
        None
    }

    fn open(&mut self, name: String, found: Found, span: Span) -> Option<Opened> {
        let opened = match found {
            Found::Itself => return None,
            Found::Native => {
                self.imports.has_opaque_module = true;
                return None;
            }
            Found::Bytecode(library) => {
                Opened::compiled(&library).map_err(|message| self.fail(span, message)).ok()
            }
            // Its mistakes are reported where it is checked.
            Found::Source(source, dialect) => Opened::source(&source, dialect),
        };
        if opened.is_some() {
            self.imports.seen_through.insert(name);
        } else {
            self.imports.is_incomplete = true;
        }
        opened
    }

    fn link(&mut self, opened: Opened, span: Span) {
        if !opened.module.bodies().is_empty() && self.imports.linked.contains(&opened.image) {
            let message = format!("`{}` is linked twice", opened.path);
            let finding = Finding::new(Rule::DuplicateDefinition, span, message);
            self.findings
                .push(finding.help("import it or name it on the command line, and only once"));
            return;
        }
        for name in opened.module.body_ids().map(|id| opened.module.name_of(id)) {
            if let Some(first) = self.module.find(name) {
                let owner = self.imports.added.iter().find(|it| it.bodies.contains(&first.0));
                let (span, other) = match owner {
                    Some(owner) => (span, format!("`{}`", owner.path)),
                    None => (self.module[first].name_span, "this file".into()),
                };
                let (name, path) = (name.escape_debug(), &opened.path);
                let message = format!("`{name}` is defined both in `{path}` and in {other}");
                self.findings.push(Finding::new(Rule::DuplicateDefinition, span, message));
            }
        }
        self.dynamic.extend(led_to(&opened.image.dynamic_imports, span));
        let image = self.add(opened, span);
        self.imports.linked.push(image);
    }

    fn add(&mut self, Opened { path, image, mut module, .. }: Opened, span: Span) -> Image {
        let first = self.module.bodies().len() as u32;
        module.metadata.clear();
        module.declarations.clear();
        self.module.absorb(module);
        self.note_import_instructions(BodyId(first), Some(span));
        let bodies = first..self.module.bodies().len() as u32;
        self.imports.added.push(Added { path, span, bodies });
        image
    }
}

fn led_to(names: &[String], span: Span) -> impl Iterator<Item = Request> {
    names.iter().map(move |name| (name.clone(), span))
}

/// A compiled library can ask for any string, which must not become a path outside the libraries.
pub(super) fn look_up(libraries: &dyn Libraries, name: &str) -> io::Result<Option<Found>> {
    if lower::is_valid_name(Form::Module, name) { libraries.find(name) } else { Ok(None) }
}
