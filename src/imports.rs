//! Brings in the modules that a source links or imports, and checks the names that it uses.

use std::collections::VecDeque;
use std::io;

use indexmap::IndexSet;
use rustc_hash::FxHashSet;

use crate::bytecode::{self, Image, Kind};
use crate::diagnostic::{Finding, Rule, Suggester};
use crate::ir::{BodyId, BodyKind, Declared, Module, Operand, Origin};
use crate::isa::{Form, Op};
use crate::source::Span;

/// A compiled module's file.
#[derive(Clone, Debug)]
pub struct Library {
    /// What to call it in messages.
    pub path: String,
    /// Its contents.
    pub bytes: Vec<u8>,
}

/// What a module name stands for.
#[derive(Clone, Debug)]
pub enum Found {
    /// A `.module` file.
    Bytecode(Library),
    /// A `.so` file, whose functions stay unknown.
    Native,
}

/// Where the other modules come from.
pub trait Libraries {
    /// The modules to link whatever the source says.
    fn given(&self) -> &[Library] {
        &[]
    }

    /// Looks up a name such as `std::vector`.
    ///
    /// # Errors
    ///
    /// If the module exists but cannot be read.
    fn find(&self, name: &str) -> io::Result<Option<Found>>;
}

/// No other modules at all.
#[derive(Clone, Copy, Debug)]
pub struct NoLibraries;

impl Libraries for NoLibraries {
    fn find(&self, _: &str) -> io::Result<Option<Found>> {
        Ok(None)
    }
}

/// The outcome of resolving a source's imports.
#[derive(Debug, Default)]
pub(crate) struct Imports {
    /// The modules to link statically, in order.
    pub linked: Vec<Image>,
    /// The modules for the kernel to load, in order.
    pub dynamic: IndexSet<String>,
    /// Whether code can arrive that is not in the output.
    pub loads_at_run_time: bool,
    /// How many of the module's bodies go into the output: its own and the linked ones.
    output_bodies: usize,
}

impl Imports {
    pub fn is_in_output(&self, id: BodyId) -> bool {
        id.index() < self.output_bodies
    }
}

/// Adds the bodies of every module that `module` can reach to it.
pub(crate) fn resolve(
    module: &mut Module,
    libraries: &dyn Libraries,
    findings: &mut Vec<Finding>,
) -> Imports {
    let sorted = |kind| {
        let mut imports: Vec<_> = module
            .declared(kind)
            .map(|import| (module.symbols[import.name].to_owned(), import.span))
            .collect();
        imports.sort();
        imports.dedup_by(|later, first| later.0 == first.0);
        imports
    };
    let (static_imports, dynamic_imports) =
        (sorted(Declared::StaticImport), sorted(Declared::DynamicImport));
    let before = findings.len();
    let mut resolver = Resolver {
        module,
        libraries,
        findings,
        imports: Imports::default(),
        queue: VecDeque::new(),
    };
    libraries.given().iter().for_each(|library| resolver.link(library, Span::default()));
    for (name, span) in static_imports {
        match resolver.find(&name, span) {
            Some(Found::Bytecode(library)) => resolver.link(&library, span),
            Some(Found::Native) => resolver.fail(
                span,
                format!("`{name}` is a native module, which only `[[dynamic]]` can import"),
            ),
            None => {}
        }
    }
    resolver.imports.output_bodies = resolver.module.bodies().len();
    resolver.queue.extend(dynamic_imports);
    resolver.load_dynamic();

    let mut imports = resolver.imports;
    imports.loads_at_run_time = !imports.dynamic.is_empty()
        || module.bodies().iter().any(|body| body.code.ops().any(|op| op == Op::Import));
    // A name that seems undefined could lie in a module that failed to load.
    if findings[before..].iter().all(|finding| finding.rule != Rule::InvalidImport) {
        check_names(module, findings);
    }
    imports
}

struct Resolver<'a> {
    module: &'a mut Module,
    libraries: &'a dyn Libraries,
    findings: &'a mut Vec<Finding>,
    imports: Imports,
    /// Dynamic imports still to load, each with the directive that led to it.
    queue: VecDeque<(String, Span)>,
}

impl Resolver<'_> {
    fn fail(&mut self, span: Span, message: String) {
        self.findings.push(Finding::new(Rule::InvalidImport, span, message));
    }

    fn find(&mut self, name: &str, span: Span) -> Option<Found> {
        match self.libraries.find(name) {
            Ok(Some(found)) => return Some(found),
            Ok(None) => {
                let help = format!(
                    "add the folder that holds `{}.module` to `VIUA_LIBRARY_PATH`",
                    name.replace("::", "/")
                );
                self.findings.push(
                    Finding::new(
                        Rule::InvalidImport,
                        span,
                        format!("module `{name}` was not found"),
                    )
                    .help(help),
                );
            }
            Err(error) => self.fail(span, format!("module `{name}` cannot be read: {error}")),
        }
        None
    }

    fn open(&mut self, library: &Library, span: Span) -> Option<(Image, Module)> {
        let opened =
            Image::parse(&library.bytes).and_then(|image| Ok((bytecode::decode(&image)?, image)));
        match opened {
            Ok((_, image)) if image.kind == Kind::Executable => {
                self.fail(
                    span,
                    format!(
                        "`{}` is an executable; assemble it with `--lib` to link it",
                        library.path
                    ),
                );
            }
            Ok((mut decoded, image)) => {
                self.queue.extend(image.dynamic_imports.iter().map(|name| (name.clone(), span)));
                decoded.metadata.clear();
                decoded.declarations.clear();
                return Some((image, decoded));
            }
            Err(error) => self.fail(span, format!("`{}` is damaged {error}", library.path)),
        }
        None
    }

    fn link(&mut self, library: &Library, span: Span) {
        let Some((image, decoded)) = self.open(library, span) else { return };
        for id in decoded.body_ids() {
            if let Some(first) = self.module.find(decoded.name_of(id)) {
                let first = &self.module[first];
                let (span, other) = if first.origin == Origin::Compiled {
                    (span, "another linked module")
                } else {
                    (first.name_span, "this file")
                };
                let message = format!(
                    "`{}` is defined both in `{}` and in {other}",
                    decoded.name_of(id),
                    library.path
                );
                self.findings.push(Finding::new(Rule::DuplicateDefinition, span, message));
            }
        }
        self.module.absorb(decoded);
        self.imports.linked.push(image);
    }

    fn load_dynamic(&mut self) {
        while let Some((name, span)) = self.queue.pop_front() {
            if self.imports.dynamic.insert(name.clone())
                && let Some(Found::Bytecode(library)) = self.find(&name, span)
                && let Some((_, decoded)) = self.open(&library, span)
            {
                self.module.absorb(decoded);
            }
        }
    }
}

/// Reports the functions and blocks that are used but neither defined nor declared.
fn check_names(module: &Module, findings: &mut Vec<Finding>) {
    let declared: FxHashSet<_> = module
        .declarations
        .iter()
        .map(|declaration| (declaration.name, declaration.kind == Declared::Block))
        .collect();
    let mut suggester = Suggester::among(module.bodies().len() + declared.len());
    for body in module.bodies().iter().filter(|body| body.origin != Origin::Compiled) {
        for instruction in body.code.iter() {
            for ((param, operand), &span) in instruction.described().zip(instruction.operand_spans)
            {
                let (Operand::Name(name), Form::Function | Form::FunctionOrRegister | Form::Block) =
                    (operand, param.form)
                else {
                    continue;
                };
                let is_block = param.form == Form::Block;
                let fits = |id: BodyId| (module[id].kind == BodyKind::Block) == is_block;
                if module.definition(name).is_some_and(fits) || declared.contains(&(name, is_block))
                {
                    continue;
                }
                let name = &module.symbols[name];
                let (what, directive) =
                    if is_block { ("block", ".bsignature:") } else { ("function", ".signature:") };
                let defined = module.body_ids().filter(|&id| fits(id)).map(|id| module[id].name);
                let outside =
                    declared.iter().filter(|(_, block)| *block == is_block).map(|&(name, _)| name);
                findings.push(
                    Finding::new(Rule::UndefinedFunction, span, format!("{what} `{name}` is not defined"))
                        .help(format!("if another module has it, link or import that, or declare it with `{directive} {name}`"))
                        .suggest(suggester.closest(name, defined.chain(outside).map(|name| &module.symbols[name]))),
                );
            }
        }
    }
}
