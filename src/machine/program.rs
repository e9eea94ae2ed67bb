//! Gathers everything that a run could need, so that running reads no file.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::code::{Address, Code};
use super::natives::{self, NATIVES, Native};
use super::outcome::{Abort, LoadError, Location};
use crate::Checked;
use crate::bytecode::{self, Decoded, Kind};
use crate::imports::{Found, Libraries};
use crate::ir::{Body, BodyId, BodyKind, Declared, ENTRY_NAME, Module, Origin, arity};
use crate::isa::Op;
use crate::source::Span;
use crate::stdlib;
use crate::symbol::Symbol;

/// An executable, and every module that it could import.
#[derive(Debug)]
pub struct Program {
    pub(super) module: Module,
    pub(super) code: Code,
    pub(super) entry: BodyId,
    pub(super) main: BodyId,
    /// How many of the first bodies are the executable's own. No import replaces those.
    own_bodies: u32,
    /// What each name means when the program starts.
    pub(super) names: Names,
    /// Why it cannot start on this machine, although nothing is wrong with it.
    refusal: Option<LoadError>,
    /// What importing each module brings.
    pub(super) imports: Imports,
}

type Imports = FxHashMap<Symbol, Result<Import, LoadError>>;

/// What a module defines.
#[derive(Clone, Debug)]
pub(super) enum Import {
    Bodies(Vec<BodyId>),
    Natives(Vec<(Symbol, &'static Native)>),
}

/// A function or closure that has a body.
#[derive(Clone, Copy, Debug)]
pub(super) struct Function {
    pub body: BodyId,
    pub start: Address,
}

/// What a name stands for.
#[derive(Clone, Copy, Debug)]
pub(super) enum Definition {
    Nothing,
    Function(Function),
    Block(Address),
    Native(&'static Native),
}

/// The definition of each symbol.
#[derive(Clone, Debug, Default)]
pub(super) struct Names(Vec<Definition>);

impl Names {
    #[inline(always)]
    pub fn get(&self, name: Symbol) -> Definition {
        self.0[name.index()]
    }

    /// By the index of each symbol.
    #[inline(always)]
    pub fn all(&self) -> &[Definition] {
        &self.0
    }

    /// Adds a module's definitions. They replace those of earlier imports, but not the executable's.
    pub fn define(&mut self, program: &Program, import: &Import) {
        let mut define = |name: Symbol, definition| {
            let is_own =
                program.module.definition(name).is_some_and(|id| id.0 < program.own_bodies);
            if !is_own || matches!(self.get(name), Definition::Nothing) {
                self.0[name.index()] = definition;
            }
        };
        match import {
            Import::Bodies(bodies) => bodies.iter().for_each(|&id| {
                let definition = match program.module[id].kind {
                    BodyKind::Block => Definition::Block(program.code.start(id)),
                    _ => Definition::Function(program.function(id)),
                };
                define(program.module[id].name, definition);
            }),
            Import::Natives(natives) => {
                natives.iter().for_each(|&(name, native)| define(name, Definition::Native(native)));
            }
        }
    }
}

impl Program {
    /// The program of a source that has no errors.
    ///
    /// # Errors
    ///
    /// If it is no executable, or a module of its `.import:` directives cannot be loaded.
    pub fn from_source(checked: Checked, libraries: &dyn Libraries) -> Result<Self, LoadError> {
        let main =
            checked.main.filter(|_| !checked.has_errors()).ok_or(LoadError::NotExecutable)?;
        let loaded: Vec<_> =
            checked.loaded_bodies().map(|(name, ids)| (name.to_owned(), ids)).collect();
        let at_start: Vec<_> = checked.dynamic_imports().map(String::from).collect();
        let (own_bodies, importer) = (checked.linked_bodies(), checked.file().source.clone());
        let mut module = checked.module;
        let loaded = loaded
            .into_iter()
            .map(|(name, ids)| (module.symbols.intern(&name), Ok(Import::Bodies(ids))));
        let imports = loaded.collect();
        let at_start = at_start.iter().map(|name| module.symbols.intern(name)).collect();
        let arity = arity(module.name_of(main)).unwrap_or(0);
        let body = Body {
            code: bytecode::entry_function(module[main].name, arity),
            name: module.symbols.intern(ENTRY_NAME),
            kind: BodyKind::Function,
            origin: Origin::Compiled,
            name_span: Span::default(),
            span: Span::default(),
            broken_lines: Vec::new(),
        };
        let entry = module.push(body);
        let executable = Executable { module, entry, main, own_bodies, at_start };
        executable.link(imports, |name| open(name, importer.name(), libraries))
    }

    /// The program of a decoded executable.
    ///
    /// # Errors
    ///
    /// If it is a library, or one of its dynamic imports cannot be loaded.
    pub fn from_module(module: Module, libraries: &dyn Libraries) -> Result<Self, LoadError> {
        let entry = module.find(ENTRY_NAME).ok_or(LoadError::NotExecutable)?;
        let (own_bodies, main) =
            (module.bodies().len() as u32, module.mains().next().unwrap_or(entry));
        let at_start = module.declared(Declared::DynamicImport).map(|import| import.name).collect();
        let executable = Executable { module, entry, main, own_bodies, at_start };
        executable.link(Imports::default(), |name| open(name, "", libraries))
    }

    /// Whether its main function is given the command line.
    pub fn takes_arguments(&self) -> bool {
        arity(self.module.name_of(self.main)) != Some(0)
    }

    /// The bodies of the executable and of its imports, which a [`Location`] refers to.
    pub fn module(&self) -> &Module {
        &self.module
    }

    /// The generated function that calls main.
    pub fn entry(&self) -> BodyId {
        self.entry
    }

    /// Where an instruction was written, unless it came from a compiled module.
    pub fn span(&self, at: Location) -> Option<Span> {
        let body = &self.module[at.body];
        let is_written = body.origin != Origin::Compiled && (at.index as usize) < body.code.len();
        is_written.then(|| body.code.at(at.index as usize).span)
    }

    pub(super) fn check_start(&self) -> Result<(), Abort> {
        self.refusal.clone().map_or(Ok(()), |refusal| Err(Abort::Import(refusal)))
    }

    pub(super) fn function(&self, body: BodyId) -> Function {
        Function { body, start: self.code.start(body) }
    }
}

/// A program whose imports may not all be there yet.
struct Executable {
    module: Module,
    entry: BodyId,
    main: BodyId,
    own_bodies: u32,
    /// The modules to load before it starts.
    at_start: Vec<Symbol>,
}

impl Executable {
    /// Opens the modules that `imports` lacks, and defines the names that the program starts with.
    fn link(
        self,
        mut imports: Imports,
        open: impl Fn(&str) -> Result<Module, LoadError>,
    ) -> Result<Program, LoadError> {
        let Self { mut module, entry, main, own_bodies, at_start } = self;
        let mut wanted: VecDeque<_> = at_start.iter().copied().collect();
        wanted.extend(imported(module.bodies()));
        while let Some(name) = wanted.pop_front() {
            imports.entry(name).or_insert_with(|| {
                let start = module.bodies().len();
                match open(&module.symbols[name]) {
                    Ok(library) => module.absorb(library),
                    Err(error) => return standard_natives(&mut module, error),
                }
                wanted.extend(imported(&module.bodies()[start..]));
                Ok(Import::Bodies(module.body_ids().skip(start).collect()))
            });
        }

        for atom in natives::ENTRY_FIELDS.into_iter().chain(natives::TAGS) {
            module.symbols.intern(atom);
        }
        let code = Code::new(&mut module);
        let mut names = Names(vec![Definition::Nothing; module.symbols.count()]);
        let program = Program {
            module,
            code,
            entry,
            main,
            own_bodies,
            names: Names::default(),
            refusal: None,
            imports,
        };
        names.define(&program, &Import::Bodies((0..own_bodies).map(BodyId).collect()));
        let mut refusal = None;
        for name in at_start {
            match &program.imports[&name] {
                Ok(import) => names.define(&program, import),
                Err(network @ LoadError::Network(_)) => refusal = Some(network.clone()),
                Err(error) => return Err(error.clone()),
            }
        }
        Ok(Program { names, refusal, ..program })
    }
}

/// The modules that the `import` instructions of some bodies name.
fn imported(bodies: &[Body]) -> impl Iterator<Item = Symbol> {
    let instructions = bodies.iter().flat_map(|body| body.code.iter());
    instructions.filter(|it| it.op == Op::Import).filter_map(|it| it.operands[0].symbol())
}

/// Stands in for a module that could not be loaded, if it is one of the standard native modules.
fn standard_natives(module: &mut Module, error: LoadError) -> Result<Import, LoadError> {
    let (LoadError::Native(name) | LoadError::Missing(name)) = &error else { return Err(error) };
    let Some(standard) = stdlib::module(name) else { return Err(error) };
    if standard.name == natives::NETWORK {
        return Err(LoadError::Network(name.clone()));
    }
    let natives = NATIVES.iter().filter(|native| native.belongs_to(standard.name));
    Ok(Import::Natives(natives.map(|it| (module.symbols.intern(it.name), it)).collect()))
}

fn open(name: &str, importer: &str, libraries: &dyn Libraries) -> Result<Module, LoadError> {
    let unusable = |problem| LoadError::Unusable { name: name.into(), problem };
    let library =
        match libraries.find(name, importer).map_err(|error| unusable(error.to_string()))? {
            Some(Found::Bytecode(library)) => library,
            // The source of a library has already joined the program, so this one is a description.
            Some(Found::Native | Found::Source(..)) => return Err(LoadError::Native(name.into())),
            Some(Found::Itself) | None => {
                return Err(LoadError::Missing(name.into()));
            }
        };
    let damaged = |error| LoadError::Damaged { path: library.path.clone(), error };
    let Decoded { image, module } = Decoded::read(&library.bytes).map_err(damaged)?;
    if image.kind == Kind::Executable {
        return Err(unusable(format!("`{}` is an executable", library.path)));
    }
    Ok(module)
}
