//! The units that some sources link and load, directly or through others.

use std::collections::VecDeque;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::load::failure;
use super::unit::{Import, Linkage, Target, Unit, UnitId};
use crate::diagnostic::{Finding, Rule};
use crate::source::Span;

/// Some root sources and everything that their imports lead to.
#[derive(Debug, Default)]
pub(crate) struct Closure {
    /// The roots and what they link, in link order, and then what is loaded at run time. Each comes
    /// with the nearest import in a source that leads to it.
    pub(super) members: IndexMap<UnitId, Span, FxBuildHasher>,
    /// How many of the members are roots or linked into them.
    linked: usize,
    /// The modules to load by name: first those that the kernel loads with the program, in order.
    loaded: IndexMap<String, Target, FxBuildHasher>,
    loaded_at_start: usize,
    /// Whether a module failed to load, or has a mistake that may hide a definition.
    pub(super) is_incomplete: bool,
    /// Whether a module is undescribed and native, or not there yet, and so may define any name.
    pub(super) has_opaque_module: bool,
    /// Whether code can arrive at run time that the analyser has not seen. A compiled module
    /// counts, because it can be rebuilt without its importer.
    pub is_open: bool,
    /// The failed imports of compiled members, and the names that stand for two modules.
    pub(super) findings: Vec<Finding>,
}

impl Closure {
    pub fn of(units: &[Unit], roots: &[UnitId]) -> Self {
        let mut closure = Self::linked_into(units, roots);
        // The reference lists the imports of linked modules before the source's own.
        let importers = (1..closure.linked).chain([0]);
        let mut queue: VecDeque<_> =
            importers.flat_map(|at| closure.imports_of(units, at, Linkage::Dynamic)).collect();
        while let Some((import, span)) = queue.pop_front() {
            let known = closure.members.len();
            closure.load(units, import, span, roots.len() == 1);
            let added = known..closure.members.len();
            queue.extend(added.flat_map(|at| closure.imports_of(units, at, Linkage::Dynamic)));
        }
        closure.loaded_at_start = closure.loaded.len();
        // The kernel ignores the dynamic imports of a module that an instruction loads.
        let mut next = 0;
        while next < closure.members.len() {
            for (import, span) in closure.imports_of(units, next, Linkage::RunTime) {
                closure.load(units, import, span, roots.len() == 1);
            }
            next += 1;
        }
        let has_broken_import = closure.units().skip(1).any(|id| units[id].is_broken);
        closure.is_incomplete |= has_broken_import;
        closure.is_open |= closure.has_opaque_module || closure.is_incomplete;
        closure
    }

    /// Only the roots and what is linked into them.
    pub fn linked_into(units: &[Unit], roots: &[UnitId]) -> Self {
        let mut closure = Self::default();
        roots.iter().for_each(|&root| closure.link(units, root, units[root].origin()));
        Self { linked: closure.members.len(), ..closure }
    }

    /// Adds a unit and, depth first, what it imports statically.
    fn link(&mut self, units: &[Unit], root: UnitId, span: Span) {
        let mut pending = vec![(root, span)];
        while let Some((id, span)) = pending.pop() {
            if self.members.contains_key(&id) {
                continue;
            }
            self.members.insert(id, span);
            for import in units[id].imports(Linkage::Static).rev() {
                match import.unit() {
                    Some(target) => pending.push((target, import.span)),
                    None => self.is_incomplete = true,
                }
            }
        }
    }

    /// The imports of the member at a position, each with the place at which to report it.
    fn imports_of<'a>(
        &self,
        units: &'a [Unit],
        position: usize,
        linkage: Linkage,
    ) -> impl Iterator<Item = (&'a Import, Option<Span>)> + use<'a> {
        let member = self.members.get_index(position).map(|(&id, &span)| (&units[id], span));
        member.into_iter().flat_map(move |(unit, span)| {
            let instead = unit.source().is_none().then_some(span);
            unit.imports(linkage).map(move |import| (import, instead))
        })
    }

    /// Adds a module that the kernel loads by name. `instead` stands for a compiled import's span.
    fn load(&mut self, units: &[Unit], import: &Import, instead: Option<Span>, is_program: bool) {
        let span = instead.unwrap_or(import.span);
        match (self.loaded.get(&import.name), &import.target) {
            (Some(first), target) if first == target => return,
            (Some(&Target::Unit(first)), &Target::Unit(second)) if is_program => {
                let (name, first, second) = (&import.name, &units[first].path, &units[second].path);
                let message = format!(
                    "module `{name}` is `{second}` here, but `{first}` elsewhere in the program"
                );
                let finding = Finding::new(Rule::InvalidImport, span, message);
                self.findings.push(finding.help("the kernel loads modules by name, so rename one"));
            }
            (Some(_), _) => {}
            (None, target) => _ = self.loaded.insert(import.name.clone(), target.clone()),
        }
        self.findings.extend(instead.and_then(|span| failure(units, import, span)));
        match import.target {
            Target::Unit(id) => {
                self.is_open |= units[id].source().is_none();
                self.link(units, id, span);
            }
            Target::Opaque => self.has_opaque_module = true,
            Target::Itself => self.is_open = true,
            _ if import.linkage == Linkage::RunTime => self.has_opaque_module = true,
            Target::Missing(_) | Target::Unusable(_) => self.is_incomplete = true,
        }
    }

    /// Every member, in order.
    pub fn units(&self) -> impl Iterator<Item = UnitId> {
        self.members.keys().copied()
    }

    /// The position of a member.
    pub fn position(&self, unit: UnitId) -> Option<usize> {
        self.members.get_index_of(&unit)
    }

    /// The roots and what is linked into them, in link order.
    pub fn linked(&self) -> impl ExactSizeIterator<Item = UnitId> {
        self.members.keys().copied().take(self.linked)
    }

    /// The names of the modules that the kernel loads with the program, in order.
    pub fn dynamic_imports(&self) -> impl Iterator<Item = &str> {
        self.loaded.keys().take(self.loaded_at_start).map(String::as_str)
    }

    /// Every module that is loaded by name, and its unit if it has one.
    pub fn loaded(&self) -> impl Iterator<Item = (&str, Option<UnitId>)> {
        self.loaded.iter().map(|(name, target)| match *target {
            Target::Unit(id) => (name.as_str(), Some(id)),
            _ => (name.as_str(), None),
        })
    }
}
