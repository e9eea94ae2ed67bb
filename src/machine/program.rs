//! Gathers everything that a run could need, so that running reads no file.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use crate::Checked;
use crate::bytecode::{self, Decoded, FormatError, Kind};
use crate::imports::{Found, Libraries};
use crate::ir::{Body, BodyId, BodyKind, Declared, ENTRY_NAME, Module, Origin, arity};
use crate::isa::Op;
use crate::source::Span;
use crate::symbol::Symbol;

/// Why a program, or a module that it imports, cannot be run.
#[derive(Clone, Debug, thiserror::Error)]
pub enum LoadError {
    /// The source has errors, or it or the module is a library.
    #[error("it is not an executable with a main function")]
    NotExecutable,
    /// No folder of the library path has the module.
    #[error(
        "module `{0}` was not found; name its folder with `-L`, in `VIUA_LIBRARY_PATH` or in the `library-path` of viua.toml"
    )]
    Missing(String),
    /// The module is a shared object.
    #[error("`{0}` is a native module, which only the Viua kernel can load")]
    Native(String),
    /// The module's file is truncated or corrupt.
    #[error("`{path}` is damaged {error}")]
    Damaged {
        /// The file.
        path: String,
        /// What is wrong with it, and where.
        error: FormatError,
    },
    /// The module's file is unreadable, or no library.
    #[error("module `{name}` cannot be loaded: {problem}")]
    Unusable {
        /// The module's name.
        name: String,
        /// What is wrong with it.
        problem: String,
    },
}

/// An executable, and every module that it could import.
#[derive(Debug)]
pub struct Program {
    pub(super) module: Module,
    pub(super) entry: BodyId,
    pub(super) main: BodyId,
    /// How many of the first bodies are the executable's own. No import replaces those.
    own_bodies: u32,
    /// What each name means when the program starts.
    pub(super) names: Names,
    /// The bodies that importing each module brings.
    pub(super) imports: FxHashMap<Symbol, Result<Vec<BodyId>, LoadError>>,
}

/// The body that each symbol names.
#[derive(Clone, Debug, Default)]
pub(super) struct Names(Vec<Option<BodyId>>);

impl Names {
    #[inline]
    pub fn get(&self, name: Symbol) -> Option<BodyId> {
        self.0[name.index()]
    }

    pub fn define(&mut self, program: &Program, bodies: impl IntoIterator<Item = BodyId>) {
        for id in bodies {
            let meaning = &mut self.0[program.module[id].name.index()];
            if meaning.is_none_or(|earlier| earlier.0 >= program.own_bodies) {
                *meaning = Some(id);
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
        let loaded = loaded.into_iter().map(|(name, ids)| (module.symbols.intern(&name), Ok(ids)));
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
        let program = Self { module, entry, main, own_bodies, names: Names::default(), imports };
        program.link(at_start, |name| open(name, importer.name(), libraries))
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
        let (names, imports) = Default::default();
        let program = Self { module, entry, main, own_bodies, names, imports };
        program.link(at_start, |name| open(name, "", libraries))
    }

    /// Whether its main function is given the command line.
    pub fn takes_arguments(&self) -> bool {
        arity(self.module.name_of(self.main)) != Some(0)
    }

    /// Opens the imports that are not there yet, and loads those of `at_start`.
    fn link(
        mut self,
        at_start: Vec<Symbol>,
        open: impl Fn(&str) -> Result<Module, LoadError>,
    ) -> Result<Self, LoadError> {
        let Self { module, imports, .. } = &mut self;
        let mut wanted: VecDeque<_> = at_start.iter().copied().collect();
        wanted.extend(imported(module.bodies()));
        while let Some(name) = wanted.pop_front() {
            imports.entry(name).or_insert_with(|| {
                let start = module.bodies().len();
                module.absorb(open(&module.symbols[name])?);
                wanted.extend(imported(&module.bodies()[start..]));
                Ok(module.body_ids().skip(start).collect())
            });
        }

        let mut names = Names(vec![None; self.module.symbols.count()]);
        names.define(&self, (0..self.own_bodies).map(BodyId));
        for name in at_start {
            names.define(&self, self.imports[&name].clone()?);
        }
        Ok(Self { names, ..self })
    }
}

/// The modules that the `import` instructions of some bodies name.
fn imported(bodies: &[Body]) -> impl Iterator<Item = Symbol> {
    let instructions = bodies.iter().flat_map(|body| body.code.iter());
    instructions.filter(|it| it.op == Op::Import).filter_map(|it| it.operands[0].symbol())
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
