//! Static linking: what forbids it, and the module that it gives.

use std::borrow::Cow;

use rustc_hash::{FxHashMap, FxHashSet};

use super::closure::Closure;
use super::index::Index;
use super::unit::{Contents, Import, Linkage, Target, Unit, UnitId};
use crate::bytecode::{self, Image};
use crate::diagnostic::{Finding, Rule};
use crate::graph::{Components, Graph};

/// The graph of static imports, whose nodes are the units.
pub(super) fn static_graph(units: &[Unit]) -> Graph {
    let mut graph = Graph::default();
    for unit in units {
        graph.push(unit.imports(Linkage::Static).filter_map(Import::unit).map(|id| id as u32));
    }
    graph
}

/// Reports cycles of static imports, and names that would be linked with two meanings.
pub(crate) fn check_static_links(index: &Index<'_>, findings: &mut Vec<Finding>) {
    let units = index.units;
    let (graph, mut components) = (static_graph(units), Components::default());
    components.find(&graph, 0..units.len() as u32);
    let mut component_of = vec![0; units.len()];
    for (component, members) in components.iter().enumerate() {
        members.iter().for_each(|&member| component_of[member as usize] = component);
    }
    for (id, unit) in units.iter().enumerate() {
        for import in unit.imports(Linkage::Static) {
            let leads_back = import.unit().is_some_and(|to| component_of[to] == component_of[id]);
            if leads_back || import.target == Target::Itself {
                let message = format!("the static import of `{}` leads back here", import.name);
                let finding = Finding::new(Rule::InvalidImport, import.span, message);
                findings.push(finding.help("libraries that need each other use `[[dynamic]]`"));
            }
        }
        if index.has_contested_names() && !graph.successors(id as u32).is_empty() {
            check_duplicates(index, id, findings);
        }
    }
}

fn check_duplicates(index: &Index<'_>, root: UnitId, findings: &mut Vec<Finding>) {
    let closure = Closure::linked_into(index.units, &[root]);
    let mut owners = FxHashMap::default();
    for (&id, &import) in &closure.members {
        for &name in index.contested(id) {
            let owner = *owners.entry(name).or_insert(id);
            let (first, second) = (&index.units[owner], &index.units[id]);
            let Some((a, b)) = first.module.find(name).zip(second.module.find(name)) else {
                continue;
            };
            // A compiled library holds a copy of each library that it links.
            let may_be_copy =
                owner != root && [first, second].iter().any(|it| it.source().is_none());
            let is_copy = || {
                bytecode::encode_body(&first.module, a) == bytecode::encode_body(&second.module, b)
            };
            if owner == id || may_be_copy && is_copy() {
                continue;
            }
            let (span, other) = match owner == root {
                true => (first.module[a].name_span, "this file".into()),
                false => (import, format!("`{}`", first.path)),
            };
            let (name, path) = (name.escape_debug(), &second.path);
            let message = format!("`{name}` is defined both in `{path}` and in {other}");
            let mut finding = Finding::new(Rule::DuplicateDefinition, span, message);
            if second.source().is_some() {
                finding = finding.related(second.module[b].name_span, "also defined here");
            }
            findings.push(match may_be_copy {
                true => {
                    finding.help("if both link one library, rebuild them with one version of it")
                }
                false => finding,
            });
        }
    }
}

impl Unit {
    /// Its own code as a library, without what its source imports.
    pub fn image(&self) -> Cow<'_, Image> {
        match &self.contents {
            Contents::Compiled(image) => Cow::Borrowed(image),
            Contents::Source { .. } => Cow::Owned(bytecode::encode(&self.module, None, |_| true)),
        }
    }
}

/// Completes the `image` of a closure's root with its imports. Each body is linked once.
pub(crate) fn linked_image(units: &[Unit], closure: &Closure, mut image: Image) -> Image {
    image.dynamic_imports = closure.dynamic_imports().map(String::from).collect();
    let mut linked = FxHashSet::default();
    for unit in closure.linked().skip(1).map(|id| &units[id]) {
        let mut library = unit.image();
        if unit.names().any(|name| linked.contains(name)) {
            bytecode::strip(library.to_mut(), |name| !linked.contains(name));
        }
        linked.extend(unit.names());
        bytecode::link(&mut image, &library);
    }
    image
}
