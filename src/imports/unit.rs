//! One source or compiled module, with what it asks of others.

use rayon::prelude::*;

use super::libraries::{Library, SourceOptions};
use crate::bytecode::{self, Decoded, Image, Kind};
use crate::diagnostic::{Finding, Levels, Order, Rule};
use crate::ir::{BodyId, BodyKind, Declaration, Declared, Module, Operand};
use crate::isa::{Form, Op};
use crate::source::{Source, Span};
use crate::symbol::Symbol;
use crate::{annotations, lower, syntax};

/// Fewer bodies are not worth waking another thread for.
const PARALLEL_BODIES: usize = 1024;

/// The position of a unit among those of its run.
pub(crate) type UnitId = usize;

/// A lowered source or a decoded module.
#[derive(Debug)]
pub(crate) struct Unit {
    pub path: String,
    pub contents: Contents,
    pub module: Module,
    /// Its static imports in link order, then its dynamic ones, then its `import` instructions.
    pub(super) imports: Vec<Import>,
    /// The functions and blocks that its code names and that it does not define.
    pub(super) needs: Vec<Need>,
    /// Whether a mistake in it may hide a definition.
    pub is_broken: bool,
    /// Whether it only describes a native module.
    pub is_native: bool,
}

#[derive(Debug)]
pub(crate) enum Contents {
    Source {
        source: Source,
        levels: Levels,
        /// Empty unless one of them starts with `viua:`.
        comments: Vec<Span>,
    },
    Compiled(Image),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Linkage {
    /// `.import: [[static]]`, or a module on the command line.
    Static,
    /// `.import: [[dynamic]]`
    Dynamic,
    /// The `import` instruction.
    RunTime,
}

#[derive(Debug)]
pub(super) struct Import {
    pub name: String,
    pub linkage: Linkage,
    /// Empty in a compiled module.
    pub span: Span,
    pub target: Target,
}

/// Where an import leads.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Target {
    Unit(UnitId),
    /// A native module without a description.
    Opaque,
    /// An earlier build of the library that is being assembled.
    Itself,
    /// No module, and perhaps a likely reason.
    Missing(Option<String>),
    /// A module that cannot be used, and why.
    Unusable(String),
}

/// The name of a function, or of a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Wanted {
    pub name: Symbol,
    pub is_block: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Need {
    pub wanted: Wanted,
    pub user: BodyId,
    pub span: Span,
}

impl Unit {
    /// Lowers a source. The spans of the unit and of the findings include the source's base.
    pub(super) fn lower(source: Source, options: SourceOptions) -> (Self, Vec<Finding>) {
        let (mut findings, mut comments) = (Vec::new(), Vec::new());
        let at_zero = source.at(0);
        let lowered = lower::lower(&at_zero, options.dialect, &mut findings);
        if lowered.is_some() && Order::may_be_in(source.text()) {
            comments = syntax::comments(source.text());
        }
        let mut module = lowered.unwrap_or_default();
        let is_broken = findings.iter().any(may_hide_definition);
        annotations::collect(&at_zero, &comments, &mut module, &mut findings);
        bytecode::resolve_offsets(&mut module, &mut findings);
        if source.base() != 0 {
            module.shift(source.base());
            findings.iter_mut().for_each(|finding| shift(finding, source.base()));
            comments.iter_mut().for_each(|comment| *comment = comment.shifted(source.base()));
        }

        let has_spec = module.annotations.iter().any(|it| it.function.is_some());
        let is_native = has_spec && module.bodies().is_empty();
        if is_native {
            let native = |it: &Declaration| Declaration { kind: Declared::NativeFunction, ..*it };
            let functions: Vec<_> = module.declared(Declared::Function).map(native).collect();
            module.declarations.extend(functions);
        }
        let mut imports = sorted(declared(&module, Declared::StaticImport, Linkage::Static));
        imports.extend(declared(&module, Declared::LinkedImport, Linkage::Dynamic));
        imports.extend(sorted(declared(&module, Declared::DynamicImport, Linkage::Dynamic)));
        let path = source.name().into();
        let contents = Contents::Source { source, levels: options.levels, comments };
        (Self { is_broken, is_native, ..Self::new(path, contents, module, imports) }, findings)
    }

    /// # Errors
    ///
    /// What is wrong with the file, in a sentence.
    pub(super) fn decode(Library { path, bytes }: &Library) -> Result<Self, String> {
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
        let imports = declared(&module, Declared::DynamicImport, Linkage::Dynamic).collect();
        Ok(Self::new(path.clone(), Contents::Compiled(image), module, imports))
    }

    fn new(path: String, contents: Contents, module: Module, mut imports: Vec<Import>) -> Self {
        imports.extend(import_instructions(&module));
        let needs_of = |user| needs(&module, BodyId(user));
        let bodies = 0..module.bodies().len() as u32;
        let needs = match bodies.len() {
            ..=PARALLEL_BODIES => bodies.flat_map(needs_of).collect(),
            _ => bodies.into_par_iter().flat_map_iter(needs_of).collect(),
        };
        Self { path, contents, module, imports, needs, is_broken: false, is_native: false }
    }

    /// Its source, unless it is a compiled module.
    pub fn source(&self) -> Option<&Source> {
        match &self.contents {
            Contents::Source { source, .. } => Some(source),
            Contents::Compiled(_) => None,
        }
    }

    /// The empty span at the start of its source.
    pub fn origin(&self) -> Span {
        self.source().map(Source::origin).unwrap_or_default()
    }

    /// The names of its functions and blocks, native functions included.
    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        let module = &self.module;
        let natives = module.declared(Declared::NativeFunction).map(|it| it.name);
        module.bodies().iter().map(|it| it.name).chain(natives).map(|name| &module.symbols[name])
    }

    /// Whether one of its [`Self::names`] is that of a block.
    pub(super) fn is_block(&self, name: &str) -> bool {
        self.module.find(name).is_some_and(|id| self.module[id].kind == BodyKind::Block)
    }

    /// The functions and blocks that it declares and does not define.
    pub(super) fn signatures(&self) -> impl Iterator<Item = (Wanted, Span)> {
        let signatures = self.module.declarations.iter().filter_map(|declaration| {
            let is_block = declaration.kind == Declared::Block;
            (is_block || declaration.kind == Declared::Function)
                .then_some((Wanted { name: declaration.name, is_block }, declaration.span))
        });
        signatures.filter(|(wanted, _)| !self.is_native && !wanted.is_defined(&self.module))
    }

    /// The units that it imports directly.
    pub fn imported(&self) -> impl Iterator<Item = UnitId> {
        self.imports.iter().filter_map(Import::unit)
    }

    pub(super) fn imports(&self, linkage: Linkage) -> impl DoubleEndedIterator<Item = &Import> {
        self.imports.iter().filter(move |import| import.linkage == linkage)
    }
}

/// Whether a source holds only `.signature:` lines with declared types, and no code.
pub fn describes_native_module(source: &Source) -> bool {
    Order::may_be_in(source.text())
        && Unit::lower(source.clone(), SourceOptions::default()).0.is_native
}

impl Import {
    pub fn new(name: &str, linkage: Linkage, span: Span) -> Self {
        Self { name: name.into(), linkage, span, target: Target::Missing(None) }
    }

    pub fn unit(&self) -> Option<UnitId> {
        match self.target {
            Target::Unit(id) => Some(id),
            _ => None,
        }
    }
}

impl Wanted {
    fn is_defined(self, module: &Module) -> bool {
        let fits = |id| (module[id].kind == BodyKind::Block) == self.is_block;
        module.definition(self.name).is_some_and(fits)
    }

    pub fn noun(self) -> &'static str {
        if self.is_block { "block" } else { "function" }
    }
}

fn may_hide_definition(finding: &Finding) -> bool {
    use Rule::{InvalidEncoding, InvalidName, InvalidSyntax, LimitExceeded};
    matches!(finding.rule, InvalidEncoding | InvalidName | InvalidSyntax | LimitExceeded)
}

fn shift(finding: &mut Finding, base: u32) {
    let labels = finding.related.iter_mut().chain(&mut finding.witness).map(|it| &mut it.span);
    for span in labels.chain(finding.fix.as_mut().map(|fix| &mut fix.span)) {
        *span = span.shifted(base);
    }
    finding.span = finding.span.shifted(base);
}

fn declared(module: &Module, kind: Declared, linkage: Linkage) -> impl Iterator<Item = Import> {
    module.declared(kind).map(move |it| Import::new(&module.symbols[it.name], linkage, it.span))
}

fn sorted(imports: impl Iterator<Item = Import>) -> Vec<Import> {
    let mut imports: Vec<_> = imports.collect();
    imports.sort_by(|a, b| a.name.cmp(&b.name));
    imports.dedup_by(|later, first| later.name == first.name);
    imports
}

fn import_instructions(module: &Module) -> Vec<Import> {
    let codes = module.bodies().iter().map(|body| &body.code).filter(|code| code.has(Op::Import));
    let instructions = codes.flat_map(|code| code.iter()).filter(|it| it.op == Op::Import);
    sorted(instructions.filter_map(|import| {
        let name = &module.symbols[import.operands[0].symbol()?];
        Some(Import::new(name, Linkage::RunTime, import.operand_spans[0]))
    }))
}

fn needs(module: &Module, user: BodyId) -> impl Iterator<Item = Need> {
    let code = &module[user].code;
    let can_name = |op: Op| {
        let last = op.row().params.last().map(|param| param.form);
        matches!(last, Some(Form::Block | Form::Function | Form::FunctionOrRegister))
    };
    code.ops().enumerate().filter(move |&(_, op)| can_name(op)).filter_map(move |(index, _)| {
        let instruction = code.at(index);
        let &Operand::Name(name) = instruction.operands.last()? else { return None };
        let is_block = instruction.row().params.last()?.form == Form::Block;
        let (wanted, span) = (Wanted { name, is_block }, *instruction.operand_spans.last()?);
        (!wanted.is_defined(module)).then_some(Need { wanted, user, span })
    })
}
