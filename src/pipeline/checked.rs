//! What the pipeline gives: findings, what the analyser believes, and linked modules.

use std::ops::Range;
use std::sync::Mutex;

use rustc_hash::FxHashSet;

use crate::analysis::{Descriptions, Signature, TypeNote};
use crate::bytecode::{self, Image, Savings};
use crate::diagnostic::{Finding, Outline};
use crate::imports::{self, Closure, Joined, Part, Unit, UnitId};
use crate::ir::{BodyId, Module};
use crate::isa::Op;
use crate::parallel;
use crate::source::{Source, Sources};

/// A source and its imports, taken as far as their mistakes allow.
#[derive(Debug, Default)]
pub struct Checked {
    /// What is wrong with the source and then with those that it imports, in source order.
    pub findings: Vec<Finding>,
    /// The source, whose base is 0, and those that it imports.
    pub sources: Sources,
    /// Its bodies, followed by those that it links, and then by those that it loads.
    pub module: Module,
    /// Its main function, if it is an executable.
    pub main: Option<BodyId>,
    /// What the analyser believes, if [`Depth::Describe`](crate::Depth::Describe) asked for it.
    pub descriptions: Descriptions,
    /// Which function each finding lies in. It is empty if there are none.
    pub outline: Outline,
    units: Vec<Unit>,
    closure: Closure,
    parts: Vec<Part>,
    /// See [`Analysed::encoded`]. The first image that is asked for takes it.
    encoded: Mutex<Option<Image>>,
}

/// Many sources, checked in one run.
#[derive(Debug, Default)]
pub struct CheckedFiles {
    /// What is wrong with them, in the order of the sources and then of the text.
    pub findings: Vec<Finding>,
    /// The given sources in their order, and then those that they import.
    pub sources: Sources,
    /// Which function each finding lies in.
    pub outline: Outline,
    groups: Vec<Analysed>,
    /// For each source, the group that has all its bodies, and which bodies those are.
    homes: Vec<(usize, Range<u32>)>,
}

#[derive(Debug, Default)]
pub(super) struct Analysed {
    pub joined: Joined,
    pub descriptions: Descriptions,
    /// The root's own bodies, if there was time to encode them during the analysis.
    pub encoded: Option<Image>,
}

/// What a run found out about one source.
#[derive(Clone, Copy, Debug)]
pub struct CheckedFile<'a> {
    /// The source, with its base.
    pub source: &'a Source,
    /// Every source of the run, since a finding's labels can lie in others.
    pub sources: &'a Sources,
    /// The module that holds its bodies, among those of the sources that it was analysed with.
    pub module: &'a Module,
    /// What is wrong with it, in source order.
    pub findings: &'a [Finding],
    /// What the analyser believes of the whole program.
    pub descriptions: &'a Descriptions,
    bodies: &'a Range<u32>,
}

impl<'a> CheckedFile<'a> {
    /// The bodies that it defines.
    pub fn body_ids(&self) -> impl Iterator<Item = BodyId> + use<> {
        self.bodies.clone().map(BodyId)
    }

    /// The signature of a function or closure, if it was analysed.
    pub fn signature(&self, body: BodyId) -> Option<&'a Signature> {
        let signatures = &self.descriptions.signatures;
        signatures.binary_search_by_key(&body, |it| it.body).ok().map(|index| &signatures[index])
    }

    /// The types that its instructions write or refine, in source order.
    pub fn notes(&self) -> &'a [TypeNote] {
        within(self.source, &self.descriptions.notes, |note| note.span.start)
    }
}

pub(super) fn findings_in<'a>(source: &Source, findings: &'a [Finding]) -> &'a [Finding] {
    within(source, findings, |finding| finding.span.start)
}

/// The items that lie in a source, out of some that are sorted by offset.
fn within<'a, T>(source: &Source, items: &'a [T], offset: impl Fn(&T) -> u32) -> &'a [T] {
    let span = source.span();
    let start = items.partition_point(|item| offset(item) < span.start);
    &items[start..items.partition_point(|item| offset(item) <= span.end)]
}

impl CheckedFiles {
    pub(super) fn new(sources: Sources, groups: Vec<Analysed>, units: &[Unit]) -> Self {
        let mut homes = vec![(0, 0..0); sources.iter().len()];
        for (group, Analysed { joined, .. }) in groups.iter().enumerate() {
            for part in joined.parts.iter().filter(|part| part.is_whole) {
                if let Some(source) = units[part.unit].source() {
                    homes[sources.index_of(source.origin())] = (group, part.bodies.clone());
                }
            }
        }
        Self { sources, groups, homes, ..Self::default() }
    }

    /// Each of the [`Self::sources`].
    pub fn iter(&self) -> impl ExactSizeIterator<Item = CheckedFile<'_>> {
        self.sources.iter().zip(&self.homes).map(|(source, (group, bodies))| CheckedFile {
            source,
            sources: &self.sources,
            module: &self.groups[*group].joined.module,
            findings: findings_in(source, &self.findings),
            descriptions: &self.groups[*group].descriptions,
            bodies,
        })
    }

    /// Whether any finding is an error.
    pub fn has_errors(&self) -> bool {
        self.findings.iter().any(Finding::is_error)
    }
}

impl Checked {
    pub(super) fn new(files: CheckedFiles, units: Vec<Unit>) -> Self {
        let CheckedFiles { findings, sources, outline, mut groups, .. } = files;
        let Analysed { joined, descriptions, encoded } = groups.pop().unwrap_or_default();
        let encoded = Mutex::new(encoded);
        let Joined { module, main, closure, parts } = joined;
        Self {
            findings,
            sources,
            module,
            main,
            descriptions,
            outline,
            units,
            closure,
            parts,
            encoded,
        }
    }

    /// What was found out about the source itself.
    pub fn file(&self) -> CheckedFile<'_> {
        let Self { findings, sources, module, descriptions, parts, .. } = self;
        let source = sources.file(Default::default());
        let findings = findings_in(source, findings);
        CheckedFile { source, sources, module, findings, descriptions, bodies: &parts[0].bodies }
    }

    /// Whether any finding is an error.
    pub fn has_errors(&self) -> bool {
        self.findings.iter().any(Finding::is_error)
    }

    /// The linked module, unless there are errors or instructions that have no opcode.
    pub fn image(&self) -> Option<Image> {
        if self.has_errors() {
            return None;
        }
        let encoded = self.encoded.lock().ok().and_then(|mut encoded| encoded.take());
        let own = encoded.or_else(|| encode_own(&self.module, self.main, &self.parts))?;
        Some(imports::linked_image(&self.units, &self.closure, own))
    }

    /// The name and linked module of each library that the [`Self::image`] loads as it runs.
    pub fn loaded_images(&self) -> Vec<(&str, Image)> {
        parallel::map(self.loaded_libraries().collect(), |(name, id)| {
            let (unit, closure) = (&self.units[id], Closure::of(&self.units, &[id]));
            let own = unit.image().into_owned();
            let is_linked = unit.source().is_none();
            (name, if is_linked { own } else { imports::linked_image(&self.units, &closure, own) })
        })
    }

    /// How many of the module's bodies are the source's own or linked into it.
    pub fn linked_bodies(&self) -> u32 {
        self.parts[..self.closure.linked().len()].last().map_or(0, |part| part.bodies.end)
    }

    /// The names of the modules that the kernel loads with the program, in order.
    pub fn dynamic_imports(&self) -> impl Iterator<Item = &str> {
        self.closure.dynamic_imports()
    }

    /// The bodies that loading each library brings. Native and missing modules are left out.
    pub fn loaded_bodies(&self) -> impl Iterator<Item = (&str, Vec<BodyId>)> {
        self.loaded_libraries().map(|(name, id)| {
            let library = Closure::linked_into(&self.units, &[id]);
            let parts = library.units().filter_map(|unit| self.closure.position(unit));
            (name, parts.flat_map(|at| self.parts[at].bodies.clone()).map(BodyId).collect())
        })
    }

    fn loaded_libraries(&self) -> impl Iterator<Item = (&str, UnitId)> {
        let found = self.closure.loaded().filter_map(|(name, unit)| Some((name, unit?)));
        found.filter(|&(_, id)| !self.units[id].is_native)
    }

    /// Drops from this source's `image` the functions and blocks that its entry point cannot reach.
    ///
    /// Returns `None`, and drops nothing, if code outside the image could name any of them.
    pub fn strip_unused(&self, image: &mut Image) -> Option<Savings> {
        let live = self.module.live_bodies(&self.module.use_graph(), self.main?, false);
        let is_live = |id: BodyId| live[id.index()];
        let is_native = |unit: Option<UnitId>| unit.is_some_and(|id| self.units[id].is_native);
        let natives = self.closure.loaded().filter(|&(_, unit)| is_native(unit));
        let natives: FxHashSet<_> = natives.map(|(name, _)| name).collect();
        let codes =
            self.module.body_ids().filter(|&id| is_live(id)).map(|id| &self.module[id].code);
        let instructions = codes.filter(|code| code.has(Op::Import)).flat_map(|code| code.iter());
        let imported = instructions.filter(|it| it.op == Op::Import);
        let imported =
            imported.filter_map(|it| Some(&self.module.symbols[it.operands[0].symbol()?]));
        if !self.dynamic_imports().chain(imported).all(|name| natives.contains(name)) {
            return None;
        }
        Some(bytecode::strip(image, |name| self.module.find(name).is_none_or(is_live)))
    }

    /// How many bytes of code the source's own bodies take.
    pub fn code_size(&self) -> usize {
        bytecode::code_size(&self.module, |id| is_own(&self.parts, id))
    }
}

/// Encodes the bodies of a joined module that came from its root, if all instructions have opcodes.
pub(super) fn encode_own(module: &Module, main: Option<BodyId>, parts: &[Part]) -> Option<Image> {
    let has_opcodes = !module.bodies().iter().any(|body| body.code.has_removed_op());
    let main = main.map(|id| module[id].name);
    has_opcodes.then(|| bytecode::encode(module, main, |id| is_own(parts, id)))
}

fn is_own(parts: &[Part], id: BodyId) -> bool {
    parts[0].bodies.contains(&id.0)
}
