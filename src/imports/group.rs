//! Decides which units are analysed together, and joins them into one module.
//!
//! Each executable is a group with all that it imports. The other sources are libraries, and those
//! that imports connect form one group. A unit is whole in one group, its home. Any other group
//! that needs it gets a copy of only the bodies that it can reach.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::closure::Closure;
use super::index::Index;
use super::link::static_graph;
use super::unit::{Unit, UnitId};
use crate::diagnostic::Finding;
use crate::graph::{Components, Graph};
use crate::ir::{BodyId, Declared, Module};

/// Units to analyse as one module.
#[derive(Debug)]
pub(crate) struct Group {
    /// An executable, or else the first of the libraries.
    pub root: UnitId,
    pub closure: Closure,
    /// The main functions of an executable and of what it links, in link order.
    pub mains: Vec<(UnitId, BodyId)>,
    /// For each member, its module and whether that is whole. A whole one is filled in late.
    modules: Vec<(Module, bool)>,
}

/// The bodies that one unit gave to a joined module.
#[derive(Clone, Debug)]
pub(crate) struct Part {
    pub unit: UnitId,
    pub bodies: Range<u32>,
    /// Whether they are all the unit's bodies, and this group is its home.
    pub is_whole: bool,
}

/// A group as one module. Of the signatures, imports and metadata it has only the root's.
#[derive(Debug, Default)]
pub(crate) struct Joined {
    pub module: Module,
    pub main: Option<BodyId>,
    pub closure: Closure,
    /// One for each member of the closure, in its order.
    pub parts: Vec<Part>,
}

/// Groups the given sources, which are the first units, and what they import. `may_have_main` says
/// of each given source whether a main function makes it an executable.
pub(crate) fn groups(
    index: &Index<'_>,
    may_have_main: &[bool],
    findings: &mut Vec<Finding>,
) -> Vec<Group> {
    let units = index.units;
    let with_main = (0..units.len()).filter(|&id| units[id].module.mains().next().is_some());
    let links_main = static_graph(units).reversed().reachable(with_main.map(|id| id as u32));
    let (executables, libraries): (Vec<_>, Vec<_>) =
        (0..may_have_main.len()).partition(|&id| may_have_main[id] && links_main[id]);

    let mut has_home = vec![false; units.len()];
    executables.iter().for_each(|&id| has_home[id] = true);
    let mut groups = Vec::new();
    for root in executables {
        groups.push(Group::new(index, Closure::of(units, &[root]), root, true, &mut has_home));
    }
    let homeless: Vec<_> = libraries.into_iter().filter(|&id| !has_home[id]).collect();
    for roots in connected(units, &homeless) {
        let closure = Closure::of(units, &roots);
        let mut names = FxHashSet::default();
        if closure.units().flat_map(|id| index.contested(id)).all(|name| names.insert(name)) {
            groups.push(Group::new(index, closure, roots[0], false, &mut has_home));
            continue;
        }
        // Libraries that use one name for two things cannot share a module.
        for root in roots {
            if !has_home[root] {
                let closure = Closure::of(units, &[root]);
                groups.push(Group::new(index, closure, root, false, &mut has_home));
            }
        }
    }
    groups.iter_mut().for_each(|group| findings.append(&mut group.closure.findings));
    groups
}

/// Splits `roots` into the sets that imports connect. In each, importers come first.
fn connected(units: &[Unit], roots: &[UnitId]) -> Vec<Vec<UnitId>> {
    let mut imports = Graph::default();
    for unit in units {
        let targets = unit.imported();
        // Nearly everything imports the standard library, which must not make it all one group.
        imports.push(targets.filter(|&id| !units[id].is_native).map(|id| id as u32));
    }
    let (importers, mut either_way) = (imports.reversed(), Graph::default());
    for id in 0..units.len() as u32 {
        either_way.push(imports.successors(id).iter().chain(importers.successors(id)).copied());
    }
    let starts = || roots.iter().map(|&id| id as u32);
    let mut components = Components::default();
    components.find(&imports, starts());
    let mut rank = vec![None; units.len()];
    let importers_first = components.iter().rev().flatten();
    importers_first.zip(0_u32..).for_each(|(&id, place)| rank[id as usize] = Some(place));

    components.find(&either_way, starts());
    let sets = components.iter().map(|members| {
        let members = members.iter().map(|&id| id as UnitId);
        let mut set: Vec<_> = members.filter(|id| roots.binary_search(id).is_ok()).collect();
        set.sort_by_key(|&id| rank[id]);
        set
    });
    sets.collect()
}

impl Group {
    fn new(
        index: &Index<'_>,
        closure: Closure,
        root: UnitId,
        is_executable: bool,
        has_home: &mut [bool],
    ) -> Self {
        let units = index.units;
        let linked = closure.linked().filter(|_| is_executable);
        let mut mains = Vec::new();
        for unit in linked {
            let first = mains.len();
            mains.extend(units[unit].module.mains().map(|id| (unit, id)));
            mains[first..].sort_unstable();
        }
        let is_whole: Vec<_> = closure
            .units()
            .map(|id| !std::mem::replace(&mut has_home[id], true) || is_executable && id == root)
            .collect();

        let mut borrowed = FxHashMap::<_, Vec<_>>::default();
        if is_whole.contains(&false) {
            let whole = closure.units().zip(&is_whole).filter(|(_, is_whole)| **is_whole);
            let needed = whole.flat_map(|(id, _)| {
                let names = units[id].needs.iter().map(|need| need.wanted.name);
                names.map(move |name| &units[id].module.symbols[name])
            });
            let starts = needed.filter_map(|name| index.body(&closure, name));
            let starts = starts.chain(mains.iter().copied()).collect();
            for (unit, body) in index.reached(&closure, starts) {
                borrowed.entry(unit).or_default().push(body);
            }
        }
        let modules = closure.units().zip(is_whole).map(|(id, is_whole)| {
            let mut bodies = borrowed.remove(&id).unwrap_or_default();
            bodies.sort_unstable();
            (if is_whole { Module::default() } else { units[id].module.subset(&bodies) }, is_whole)
        });
        Self { root, modules: modules.collect(), mains, closure }
    }

    /// Gets the modules of the units whose home this is from `take`.
    pub fn gather(&mut self, mut take: impl FnMut(UnitId) -> Module) {
        for (id, (module, is_whole)) in self.closure.units().zip(&mut self.modules) {
            if *is_whole {
                *module = take(id);
            }
        }
    }

    /// Joins what was gathered.
    pub fn join(self) -> Joined {
        let Self { closure, mains, modules, .. } = self;
        let bodies: usize = modules.iter().skip(1).map(|(module, _)| module.bodies().len()).sum();
        let (mut joined, mut parts) = (None::<Module>, Vec::new());
        for (unit, (mut module, is_whole)) in closure.units().zip(modules) {
            let start = joined.as_ref().map_or(0, |joined| joined.bodies().len() as u32);
            parts.push(Part {
                unit,
                bodies: start..start + module.bodies().len() as u32,
                is_whole,
            });
            if let Some(joined) = &mut joined {
                module.metadata.clear();
                module.declarations.retain(|it| it.kind == Declared::NativeFunction);
                joined.absorb(module);
            } else {
                module.reserve(bodies);
                joined = Some(module);
            }
        }
        let module = joined.unwrap_or_default();
        let main = module.mains().min().filter(|_| !mains.is_empty());
        Joined { module, main, closure, parts }
    }
}
