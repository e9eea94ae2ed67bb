//! The one path from a source to its findings and its module, which every command takes.

use crate::analysis::{self, Descriptions, World};
use crate::bytecode::{self, Image, Savings};
use crate::diagnostic::{Finding, Levels, Outline, Rule, Severity, Suppressions, closest};
use crate::imports::{self, Imports, Libraries};
use crate::ir::{BodyId, MAIN_NAMES, Module, Origin};
use crate::isa::Support;
use crate::lower::{self, Dialect};
use crate::source::{Source, Span};
use crate::syntax;

/// What a source is to become.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Target {
    /// A program, which needs a main function.
    #[default]
    Executable,
    /// A module to link or import.
    Library,
    /// An executable if it has a main function, and otherwise a library.
    Either,
}

/// How far to analyse.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Depth {
    /// Not at all.
    None,
    /// To find faults.
    #[default]
    Check,
    /// To find faults, and to keep [`Checked::descriptions`].
    Describe,
}

/// What to do with a source.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// What it is to become.
    pub target: Target,
    /// Its dialect, or `None` to go by its text.
    pub dialect: Option<Dialect>,
    /// How far to analyse it.
    pub depth: Depth,
    /// Whether no module is wanted, so that the class instructions of 2017 are only warnings.
    pub verify_only: bool,
    /// What each rule's findings count as.
    pub levels: Levels,
}

/// A source, taken as far as its mistakes allow.
#[derive(Debug, Default)]
pub struct Checked {
    /// What is wrong with it, in source order.
    pub findings: Vec<Finding>,
    /// Its bodies, followed by those of the compiled modules that it links or imports.
    pub module: Module,
    /// Its main function, if it is an executable.
    pub main: Option<BodyId>,
    /// What the analyser believes, if [`Depth::Describe`] asked for it.
    pub descriptions: Descriptions,
    /// Which function each finding lies in. It is empty if there are none.
    pub outline: Outline,
    imports: Imports,
}

/// Lowers, links and analyses a source.
pub fn check(source: &Source, options: &Options, libraries: &dyn Libraries) -> Checked {
    let mut findings = Vec::new();
    let mut checked = match lower::lower(source, options.dialect, &mut findings) {
        Some(module) => check_module(module, source, options, libraries, &mut findings),
        None => Checked::default(),
    };
    let may_suppress = Suppressions::may_be_in(source.text());
    if may_suppress || !findings.is_empty() {
        checked.outline = outline(&checked.module);
    }
    if may_suppress {
        let comments = syntax::comments(source.text());
        let mut suppressions =
            Suppressions::read(source, &comments, &checked.outline, &mut findings);
        suppressions.silence(&mut findings);
        if options.depth != Depth::None {
            suppressions.report_unused(&mut findings);
        }
    }
    options.levels.apply(&mut findings);
    findings.sort_by_key(|finding| (finding.span.start, finding.severity, finding.rule));
    checked.findings = findings;
    checked
}

fn outline(module: &Module) -> Outline {
    module.body_ids().map(|id| (module[id].span, module.name_of(id))).collect()
}

fn check_module(
    mut module: Module,
    source: &Source,
    options: &Options,
    libraries: &dyn Libraries,
    findings: &mut Vec<Finding>,
) -> Checked {
    bytecode::resolve_offsets(&mut module, findings);
    let imports = imports::resolve(&mut module, libraries, findings);
    check_support(&module, options, findings);
    let main = choose_main(&module, &imports, options.target, findings);
    if options.depth != Depth::None {
        imports::check_signatures(&module, &imports, main, libraries, findings);
    }
    let world = World { main, is_open: main.is_none() || imports.loads_at_run_time };
    let descriptions = match options.depth {
        Depth::None => Descriptions::default(),
        depth => {
            analysis::analyse(&module, &source.into(), world, depth == Depth::Describe, findings)
        }
    };
    Checked { module, main, descriptions, imports, ..Checked::default() }
}

fn check_support(module: &Module, options: &Options, findings: &mut Vec<Finding>) {
    for body in module.bodies().iter().filter(|body| body.code.has_removed_op()) {
        for (index, op) in
            body.code.ops().enumerate().filter(|(_, op)| op.row().support == Support::Removed)
        {
            let message = format!(
                "`{op}` belongs to the classes and objects of 2017, which no current kernel has"
            );
            let mut finding =
                Finding::new(Rule::UnsupportedInstruction, body.code.at(index).span, message).help(
                    "use structs and plain functions; until then the file can be checked but \
                         not assembled",
                );
            finding.severity =
                if options.verify_only { Severity::Warning } else { Severity::Error };
            findings.push(finding);
        }
    }
}

fn choose_main(
    module: &Module,
    imports: &Imports,
    target: Target,
    findings: &mut Vec<Finding>,
) -> Option<BodyId> {
    if target == Target::Library {
        return None;
    }
    let mut mains: Vec<_> = module.mains().filter(|&id| imports.is_in_output(id)).collect();
    mains.sort_unstable();
    // A main function could be hidden by a line that failed to parse, or lie in a module that
    // failed to load.
    let may_be_hidden = findings.iter().any(|finding| {
        matches!(finding.rule, Rule::InvalidImport | Rule::InvalidSyntax | Rule::InvalidName)
    });
    match mains[..] {
        [] if target == Target::Executable && !may_be_hidden => findings.push(missing_main(module)),
        [first, second, ..] => {
            let message = format!(
                "`{}` and `{}` cannot both be the main function",
                module.name_of(first),
                module.name_of(second)
            );
            let blamed = if module[second].origin == Origin::Compiled { first } else { second };
            findings.push(Finding::new(
                Rule::DuplicateDefinition,
                module[blamed].name_span,
                message,
            ));
        }
        _ => {}
    }
    mains.first().copied()
}

fn missing_main(module: &Module) -> Finding {
    let message = "this executable has no main function";
    let mut own = module.body_ids().filter(|&id| module[id].origin != Origin::Compiled);
    match own.find_map(|id| Some((id, closest(module.name_of(id), MAIN_NAMES)?))) {
        Some((id, meant)) => {
            let message = format!("{message}, but has `{}`", module.name_of(id));
            Finding::new(Rule::MissingMain, module[id].name_span, message).suggest(Some(meant))
        }
        None => Finding::new(Rule::MissingMain, Span::default(), message)
            .help("define `main/0`, `main/1` or `main/2`, or pass `--lib` to make a library"),
    }
}

impl Checked {
    /// Whether any finding is an error.
    pub fn has_errors(&self) -> bool {
        self.findings.iter().any(Finding::is_error)
    }

    /// The linked module, unless there are errors or instructions that have no opcode.
    pub fn image(&self) -> Option<Image> {
        if self.has_errors() || self.module.bodies().iter().any(|body| body.code.has_removed_op()) {
            return None;
        }
        let main = self.main.map(|id| self.module[id].name);
        let mut image = bytecode::encode(&self.module, main, |id| self.is_own(id));
        image.dynamic_imports.extend(self.imports.dynamic.iter().cloned());
        self.imports.linked.iter().for_each(|library| bytecode::link(&mut image, library));
        Some(image)
    }

    /// Drops from this source's `image` the functions and blocks that its entry point cannot reach.
    ///
    /// Returns `None`, and drops nothing, if code outside the image could name any of them.
    pub fn strip_unused(&self, image: &mut Image) -> Option<Savings> {
        let is_open = !self.imports.dynamic.is_empty();
        let live = self.module.live_bodies(&self.module.use_graph(), self.main?, is_open);
        let is_live = |id: BodyId| live[id.index()];
        if self.imports.loads_at_run_time && self.module.body_ids().all(is_live) {
            return None;
        }
        Some(bytecode::strip(image, |name| self.module.find(name).is_none_or(is_live)))
    }

    /// How many bytes of code the source's own bodies take.
    pub fn code_size(&self) -> usize {
        bytecode::code_size(&self.module, |id| self.is_own(id))
    }

    fn is_own(&self, id: BodyId) -> bool {
        self.module[id].origin != Origin::Compiled
    }
}
