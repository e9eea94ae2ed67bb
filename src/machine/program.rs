//! Gathers everything that a run could need, so that running reads no file.

use std::collections::VecDeque;
use std::ops::Range;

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
    /// How many of the bodies are the executable's own. No import replaces those.
    own_bodies: u32,
    /// What each name means when the program starts.
    pub(super) names: Names,
    /// The bodies that importing each module brings.
    pub(super) imports: FxHashMap<Symbol, Result<Range<u32>, LoadError>>,
}

/// The body that each symbol names.
#[derive(Clone, Debug, Default)]
pub(super) struct Names(Vec<Option<BodyId>>);

impl Names {
    #[inline]
    pub fn get(&self, name: Symbol) -> Option<BodyId> {
        self.0[name.index()]
    }

    pub fn define(&mut self, program: &Program, bodies: Range<u32>) {
        for id in bodies.map(BodyId) {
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
        let mut module = checked.module;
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
        Self::link(module, entry, libraries)
    }

    /// The program of a decoded executable.
    ///
    /// # Errors
    ///
    /// If it is a library, or one of its dynamic imports cannot be loaded.
    pub fn from_module(module: Module, libraries: &dyn Libraries) -> Result<Self, LoadError> {
        let entry = module.find(ENTRY_NAME).ok_or(LoadError::NotExecutable)?;
        Self::link(module, entry, libraries)
    }

    /// Whether its main function is given the command line.
    pub fn takes_arguments(&self) -> bool {
        arity(self.module.name_of(self.main)) != Some(0)
    }

    fn link(
        mut module: Module,
        entry: BodyId,
        libraries: &dyn Libraries,
    ) -> Result<Self, LoadError> {
        let own_bodies = module.bodies().len() as u32;
        let main = module.mains().next().unwrap_or(entry);
        let at_start: Vec<_> =
            module.declared(Declared::DynamicImport).map(|import| import.name).collect();

        let mut imports = FxHashMap::default();
        let mut wanted: VecDeque<_> = at_start.iter().copied().collect();
        wanted.extend(imported(module.bodies()));
        while let Some(name) = wanted.pop_front() {
            imports.entry(name).or_insert_with(|| {
                let start = module.bodies().len();
                module.absorb(open(&module.symbols[name], libraries)?);
                wanted.extend(imported(&module.bodies()[start..]));
                Ok(start as u32..module.bodies().len() as u32)
            });
        }

        let mut names = Names(vec![None; module.symbols.count()]);
        let program = Self { module, entry, main, own_bodies, names: Names::default(), imports };
        names.define(&program, 0..own_bodies);
        for name in at_start {
            names.define(&program, program.imports[&name].clone()?);
        }
        Ok(Self { names, ..program })
    }
}

/// The modules that the `import` instructions of some bodies name.
fn imported(bodies: &[Body]) -> impl Iterator<Item = Symbol> {
    let instructions = bodies.iter().flat_map(|body| body.code.iter());
    instructions.filter(|it| it.op == Op::Import).filter_map(|it| it.operands[0].symbol())
}

fn open(name: &str, libraries: &dyn Libraries) -> Result<Module, LoadError> {
    let unusable = |problem| LoadError::Unusable { name: name.into(), problem };
    let library = match libraries.find(name).map_err(|error| unusable(error.to_string()))? {
        Some(Found::Bytecode(library)) => library,
        Some(Found::Native) => return Err(LoadError::Native(name.into())),
        Some(Found::Source(..) | Found::Itself) | None => {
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
