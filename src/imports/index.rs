//! Which units define a name.

use rustc_hash::{FxHashMap, FxHashSet};

use super::closure::Closure;
use super::unit::{Unit, UnitId};
use crate::ir::{BodyId, Operand};

/// The names of the units that import or are imported.
pub(crate) struct Index<'a> {
    pub units: &'a [Unit],
    first: FxHashMap<&'a str, UnitId>,
    /// The other definers of the few names that have several.
    later: FxHashMap<&'a str, Vec<UnitId>>,
    /// For each unit, its names that another unit defines too.
    contested: FxHashMap<UnitId, Vec<&'a str>>,
}

impl<'a> Index<'a> {
    pub fn new(units: &'a [Unit]) -> Self {
        let mut is_connected = vec![false; units.len()];
        for (id, unit) in units.iter().enumerate() {
            for target in unit.imported() {
                (is_connected[id], is_connected[target]) = (true, true);
            }
        }
        let connected = || units.iter().enumerate().filter(|&(id, _)| is_connected[id]);
        let (mut first, mut later) = (FxHashMap::default(), FxHashMap::<_, Vec<_>>::default());
        let mut contested = FxHashMap::<_, Vec<_>>::default();
        first.reserve(connected().map(|(_, unit)| unit.module.bodies().len()).sum());
        for (id, name) in connected().flat_map(|(id, unit)| unit.names().map(move |it| (id, it))) {
            let owner = *first.entry(name).or_insert(id);
            if owner != id {
                let others = later.entry(name).or_default();
                if others.is_empty() {
                    contested.entry(owner).or_default().push(name);
                }
                if others.last() != Some(&id) {
                    others.push(id);
                    contested.entry(id).or_default().push(name);
                }
            }
        }
        Self { units, first, later, contested }
    }

    /// The units that define a name.
    pub(super) fn definers(&self, name: &str) -> impl Iterator<Item = UnitId> {
        self.first.get(name).into_iter().chain(self.later.get(name).into_iter().flatten()).copied()
    }

    /// The names of a unit that another defines too.
    pub(super) fn contested(&self, unit: UnitId) -> &[&'a str] {
        self.contested.get(&unit).map_or(&[], Vec::as_slice)
    }

    pub(super) fn has_contested_names(&self) -> bool {
        !self.contested.is_empty()
    }

    /// The first member of a closure that defines a name.
    pub(super) fn definer(&self, closure: &Closure, name: &str) -> Option<UnitId> {
        let members = self.definers(name).filter_map(|id| Some((closure.position(id)?, id)));
        members.min().map(|(_, id)| id)
    }

    /// The bodies of a closure that the `pending` ones lead to, themselves included.
    pub(super) fn reached(
        &self,
        closure: &Closure,
        mut pending: Vec<(UnitId, BodyId)>,
    ) -> FxHashSet<(UnitId, BodyId)> {
        let mut reached = FxHashSet::default();
        while let Some((unit, body)) = pending.pop() {
            if !reached.insert((unit, body)) {
                continue;
            }
            let module = &self.units[unit].module;
            pending.extend(module[body].code.operands().iter().filter_map(|operand| {
                let Operand::Name(name) = *operand else { return None };
                let own = module.definition(name).map(|id| (unit, id));
                own.or_else(|| self.body(closure, &module.symbols[name]))
            }));
        }
        reached
    }

    /// The body that a name stands for in a closure.
    pub(super) fn body(&self, closure: &Closure, name: &str) -> Option<(UnitId, BodyId)> {
        let unit = self.definer(closure, name)?;
        Some((unit, self.units[unit].module.find(name)?))
    }
}
