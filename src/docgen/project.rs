//! A user's functions: their signatures, comments, callers and callees.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;
use serde::Serialize;

use crate::analysis::{Signature, TypeDefinition};
use crate::diagnostic::Order;
use crate::ir::{BodyId, BodyKind, Operand, Origin};
use crate::isa::Form;
use crate::source::Span;
use crate::symbol::Symbol;
use crate::{CheckedFile, Source, parallel, syntax};

/// The files that are documented together.
#[derive(Debug, Default, Serialize)]
pub struct Project<'a> {
    /// In the order given.
    pub files: Vec<File<'a>>,
}

/// One documented file.
#[derive(Debug, Serialize)]
pub struct File<'a> {
    /// Its name.
    pub path: &'a str,
    /// How many errors it has. With any, signatures can be missing or too general.
    pub errors: usize,
    /// Its functions and closures, in source order.
    pub functions: Vec<Function<'a>>,
    /// The named types that their signatures use.
    pub types: Vec<&'a TypeDefinition>,
    #[serde(skip)]
    pub(super) source: &'a Source,
    #[serde(skip)]
    pub(super) checked: CheckedFile<'a>,
}

/// One function or closure.
#[derive(Debug, Serialize)]
pub struct Function<'a> {
    /// Its name, with its arity.
    pub name: &'a str,
    /// `function` or `closure`.
    pub kind: &'static str,
    /// The line that opens it.
    pub line: usize,
    /// `mean/1: (vector of number) -> integer`, unless it was not analysed.
    pub signature: Option<String>,
    /// What each argument must be.
    pub parameters: Vec<String>,
    /// What it returns, unless it was not analysed.
    pub result: Option<String>,
    /// The tags that it can throw, sorted.
    pub throws: Vec<&'a str>,
    /// Whether it can also throw tags that are not known.
    pub throws_unknown: bool,
    /// The comment lines just above it, without their markers.
    pub comment: Option<String>,
    /// The documented functions that name it.
    pub callers: Vec<Link<'a>>,
    /// The functions that it, or a block that it enters, names.
    pub callees: Vec<Link<'a>>,
    #[serde(skip)]
    name_span: Span,
}

/// A mention of a function.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Link<'a> {
    /// Its name.
    pub name: &'a str,
    /// The documented file that defines it.
    pub path: Option<&'a str>,
    /// That file's position in the project.
    #[serde(skip)]
    pub(super) file: Option<usize>,
    /// Where a source defines it, until it is linked.
    #[serde(skip)]
    definition: Option<Span>,
}

/// The positions of a file in the project, and of a function in the file.
type Place = (usize, usize);

impl<'a> Project<'a> {
    /// Documents sources that were checked with [`Depth::Describe`](crate::Depth::Describe).
    pub fn new(checked: Vec<CheckedFile<'a>>) -> Self {
        let mut project = Self { files: parallel::map(checked, File::new) };
        project.link();
        project
    }

    /// Links each callee to the definition that its caller's imports lead to, if that is documented.
    fn link(&mut self) {
        let places = self.files.iter().enumerate().flat_map(|(file, File { functions, .. })| {
            functions.iter().enumerate().map(move |(index, it)| (it.name_span, (file, index)))
        });
        let places: IndexMap<Span, Place, FxBuildHasher> = places.collect();
        for &(file, index) in places.values() {
            let function = &mut self.files[file].functions[index];
            let (name, mut callees) = (function.name, std::mem::take(&mut function.callees));
            let caller = self.link_to(file, name);
            for callee in &mut callees {
                if let Some(&(file, index)) = callee.definition.and_then(|it| places.get(&it)) {
                    *callee = self.link_to(file, callee.name);
                    self.files[file].functions[index].callers.push(caller);
                }
            }
            self.files[file].functions[index].callees = callees;
        }
    }

    fn link_to(&self, file: usize, name: &'a str) -> Link<'a> {
        Link { name, path: Some(self.files[file].path), file: Some(file), definition: None }
    }
}

impl<'a> File<'a> {
    fn new(checked: CheckedFile<'a>) -> Self {
        let CheckedFile { source, module, .. } = checked;
        let mut last_end = source.base();
        let functions = written_functions(checked).map(|(id, signature)| {
            let Span { start, end } = module[id].span;
            let gap = Span { start: std::mem::replace(&mut last_end, end).min(start), end: start };
            let line = source.line_of(start);
            let name = module.name_of(id);
            let throws = signature.iter().flat_map(|it| &it.throws).map(String::as_str).collect();
            Function {
                name,
                kind: if module[id].kind == BodyKind::Closure { "closure" } else { "function" },
                line,
                signature: signature.map(|it| format!("{name}: {}", shape(it))),
                parameters: signature.map(|it| it.parameters.clone()).unwrap_or_default(),
                result: signature.map(|it| it.result.clone()),
                throws,
                throws_unknown: signature.is_none_or(|it| it.throws_unknown),
                comment: comment_above(source, gap, line),
                callers: Vec::new(),
                callees: callees(checked, id),
                name_span: module[id].name_span,
            }
        });
        let errors = checked.findings.iter().filter(|finding| finding.is_error()).count();
        let declarations = written_functions(checked).filter_map(|(_, it)| Some(&*it?.declaration));
        let types = checked.descriptions.definitions_in(declarations);
        Self { path: source.name(), errors, functions: functions.collect(), types, source, checked }
    }
}

impl<'a> File<'a> {
    /// The named types that its listing uses.
    pub(super) fn noted_types(&self) -> Vec<&'a TypeDefinition> {
        noted_types(self.checked)
    }
}

/// The named types that the signatures and the notes of a file use.
pub(super) fn noted_types(checked: CheckedFile<'_>) -> Vec<&TypeDefinition> {
    let declarations = written_functions(checked).filter_map(|(_, it)| Some(&*it?.declaration));
    checked
        .descriptions
        .definitions_in(declarations.chain(checked.notes().iter().map(|it| &*it.ty)))
}

impl Function<'_> {
    /// What to list after its tags, if it can throw others.
    pub(super) fn unknown_throws(&self) -> Option<&'static str> {
        let words =
            if self.throws.is_empty() { "unknown exceptions" } else { "and unknown others" };
        self.throws_unknown.then_some(words)
    }

    /// The signature without the name.
    pub(super) fn shape(&self) -> Option<&str> {
        self.signature.as_ref().map(|signature| &signature[self.name.len() + ": ".len()..])
    }
}

/// The functions and closures that stand in a source, in its order, with their signatures.
pub(super) fn written_functions(
    checked: CheckedFile<'_>,
) -> impl Iterator<Item = (BodyId, Option<&Signature>)> {
    let CheckedFile { source, module, .. } = checked;
    let is_written = move |&id: &BodyId| {
        let body = &module[id];
        body.kind != BodyKind::Block && source.slice(body.name_span) == module.name_of(id)
    };
    checked.body_ids().filter(is_written).map(move |id| (id, checked.signature(id)))
}

/// `(vector of number) -> integer`
pub(super) fn shape(signature: &Signature) -> String {
    format!("({}) -> {}", signature.parameters.join(", "), signature.result)
}

/// The functions named by a body and by the blocks that it reaches, in order of first mention.
fn callees(checked: CheckedFile<'_>, function: BodyId) -> Vec<Link<'_>> {
    let CheckedFile { sources, module, .. } = checked;
    let mut bodies = IndexSet::<BodyId, FxBuildHasher>::from_iter([function]);
    let mut names = IndexSet::<_, FxBuildHasher>::default();
    // Lowering renames its copy of a function that is also made into a closure.
    let as_written = |name: Symbol| match module.definition(name).map(|id| &module[id]) {
        Some(body) if body.origin != Origin::Compiled => {
            (sources.slice(body.name_span), Some(body.name_span))
        }
        _ => (&module.symbols[name], None),
    };
    let mut next = 0;
    while let Some(&body) = bodies.get_index(next) {
        next += 1;
        for (param, operand) in module[body].code.iter().flat_map(|it| it.described()) {
            match (param.form, operand) {
                (Form::Block, Operand::Name(name)) => bodies.extend(module.definition(name)),
                (Form::Function | Form::FunctionOrRegister, Operand::Name(name)) => {
                    names.insert(as_written(name));
                }
                _ => {}
            }
        }
    }
    names
        .into_iter()
        .map(|(name, definition)| Link { name, path: None, file: None, definition })
        .collect()
}

/// The unbroken run of whole-line comments that ends just above `line`. Only the `gap` since the
/// last function is parsed.
fn comment_above(source: &Source, gap: Span, line: usize) -> Option<String> {
    let comments = syntax::comments(source.slice(gap));
    let run = comments.iter().rev().zip((1..line).rev()).map_while(|(comment, line)| {
        let comment = Span { start: gap.start + comment.start, end: gap.start + comment.end };
        let (whole, text) = (source.line_span(line), source.slice(comment));
        (whole.contains(comment) && source.slice(whole).trim_start() == text).then_some(text)
    });
    let is_prose = |text: &&str| Order::of(text).is_none();
    let mut lines: Vec<_> = run.map(without_marker).filter(is_prose).collect();
    lines.reverse();
    let text = lines.join("\n");
    Some(text.trim_matches('\n').to_owned()).filter(|text| !text.is_empty())
}

fn without_marker(comment: &str) -> &str {
    let marker = if comment.starts_with(';') { ';' } else { '-' };
    let text = comment.trim_start_matches(marker).trim_end();
    text.strip_prefix([' ', '\t']).unwrap_or(text)
}
