//! What crosses from a caller to a callee and back.
//!
//! A callee starts from a state of its own, which holds only what it can reach: its arguments, the
//! part of the process's state in its footprint, and a cell for each of the caller's values that
//! those point to. Cells and symbolic values are numbered in the order in which they are met, so
//! that like calls have equal states. Each pointer of the caller that the callee could move or
//! expire goes along in a cell too, and comes back as it then is.

use std::ops::Range;

use smallvec::SmallVec;

use super::points_to::within;
use super::{Address, FIRST_CELL, Fact, Path, Place, Snapshot, State};
use crate::analysis::cfg::slot;
use crate::isa::Kinds;
use crate::limits;
use crate::types::{
    Contents, Head, Parts, Pointer, Record, Target, Type, Types, root_bit, root_bits,
};

/// What a call gives to its callee.
#[derive(Clone, Debug, Default)]
pub struct Handover<'t> {
    /// The slots that hold the arguments.
    pub arguments: Range<u32>,
    /// A pointer to the closure that is called.
    pub closure: Option<Type<'t>>,
    /// The keys of the statics that go along.
    pub statics: Range<i64>,
    pub globals: bool,
    pub process: bool,
    pub caught: bool,
}

/// How a callee's state corresponds to its caller's.
#[derive(Clone, Debug, Default)]
pub struct Link<'t> {
    handover: Handover<'t>,
    /// What each of the callee's first cells stands for.
    regions: SmallVec<[Region<'t>; 2]>,
    /// The caller's pointers that lie in the cells after those.
    watched: SmallVec<[Pointer<'t>; 2]>,
    /// The caller's symbolic value for each of the callee's first ones.
    symbols: SmallVec<[u8; 8]>,
    /// Whether the callee knows less of the cells than the caller does.
    is_generalised: bool,
    /// Whether the caller is not to learn the shapes that the callee takes unknown values to have.
    pub hides_shapes: bool,
}

/// A place of the caller's that the callee has as a cell.
#[derive(Clone, Copy, Debug)]
struct Region<'t> {
    root: u32,
    pointer: Pointer<'t>,
    is_exact: bool,
}

impl<'t> Region<'t> {
    fn place(&self) -> Place<'t> {
        Place { root: self.root, path: self.pointer.path.into() }
    }

    /// The steps from this place to a pointer's target, if that lies within it.
    fn path_to(&self, pointer: Pointer<'t>) -> Option<&'t [Type<'t>]> {
        let inner = pointer.path.strip_prefix(self.pointer.path)?;
        let is_within = self.is_exact || inner.is_empty() && pointer.view == self.pointer.view;
        (pointer.target == self.pointer.target && is_within).then_some(inner)
    }
}

impl<'t> Link<'t> {
    fn reset(&mut self, handover: Handover<'t>) {
        self.handover = handover;
        self.regions.clear();
        self.watched.clear();
        self.symbols.clear();
        (self.is_generalised, self.hides_shapes) = (false, false);
    }
}

impl<'t> Handover<'t> {
    /// The keys in [`slot::STATICS`] that go along.
    fn keys(&self) -> [Range<i64>; 2] {
        [if self.globals { Address::GLOBAL_KEYS } else { 0..0 }, self.statics.clone()]
    }

    fn takes_statics(&self) -> bool {
        self.globals || !self.statics.is_empty()
    }

    /// The callee's slot for one of the caller's that is handed over whole.
    fn inner_slot(&self, root: u32) -> Option<u32> {
        match root {
            slot::STATICS => self.takes_statics().then_some(root),
            slot::PROCESS => self.process.then_some(root),
            slot::CAUGHT => self.caught.then_some(root),
            _ => self
                .arguments
                .contains(&root)
                .then(|| slot::PARAMETERS + root - self.arguments.start),
        }
    }
}

impl<'t> State<'t> {
    /// Drops the frame, whose values must have been destroyed, and leaves what a caller gets back.
    pub fn finish(&mut self) {
        self.slots.truncate(slot::PARAMETERS as usize);
        self.relations.clear();
        self.registers = 0;
        self.collect_garbage();
    }

    /// Makes `entry` the state in which a callee starts, and `link` the way back from it. Gives
    /// `None` if that needs too many cells.
    pub fn hand_over(
        &mut self,
        types: &Types<'t>,
        handover: Handover<'t>,
        entry: &mut Self,
        link: &mut Link<'t>,
    ) -> Option<()> {
        link.reset(handover);
        let handover = &mut link.handover;
        if self.is_target(slot::STATICS) && handover.takes_statics() {
            (handover.statics, handover.globals) = (Address::STATIC_KEYS, true);
        }
        let statics = match self[slot::STATICS].record().filter(|_| handover.takes_statics()) {
            Some(_) => types.select_fields(self[slot::STATICS], handover.keys()),
            None => Type::EMPTY,
        };
        let whole = |root, is_taken| if is_taken { self[root] } else { Type::EMPTY };
        entry.slots.clear();
        entry.slots.extend([
            handover.closure.unwrap_or(Type::EMPTY),
            statics,
            whole(slot::PROCESS, handover.process),
            whole(slot::CAUGHT, handover.caught),
        ]);
        for root in handover.arguments.clone() {
            self.name_view(types, root);
            entry.slots.push(self[root]);
        }
        entry.cells.clear();
        entry.facts.clear();
        let is_relative = entry.slots.iter().any(|value| value.is_relative());
        if is_relative {
            self.find_regions(types, &entry.slots, link)?;
        }
        self.find_watched(link);
        if !is_relative && link.watched.is_empty() {
            return Some(());
        }

        entry.cells.extend(link.regions.iter().map(|region| self.target_of(types, region.pointer)));
        entry
            .cells
            .extend(link.watched.iter().map(|it| types.pointer(it.target, it.path, Type::NEVER)));
        if entry.cells.len() > limits::CELLS {
            return None;
        }
        for value in entry.slots.iter_mut().chain(&mut entry.cells) {
            *value = self.inwards(types, *value, link);
        }
        while let Some(&id) = link.symbols.get(entry.facts.len()) {
            let fact = self.facts[usize::from(id)];
            entry.facts.push(Fact { ty: self.inwards(types, fact.ty, link), ..fact });
        }
        Some(())
    }

    /// Two pointers that are somewhere in one vector may lead to different elements. Naming their
    /// views tells them apart.
    fn name_view(&mut self, types: &Types<'t>, root: u32) {
        if let Some(pointer @ Pointer { target: Target::Root(target), path, .. }) =
            self.resolve(self[root]).pointer()
            && self.load(types, target, path).is_none()
        {
            let view = self.name(self.target_of(types, pointer), false);
            self[root] = types.pointer(pointer.target, path, view);
        }
    }

    /// Visits the pointers within a value that lead into the state. A shared register counts as one.
    fn for_each_pointer(&self, value: Type<'t>, visit: &mut impl FnMut(u32, Pointer<'t>)) {
        let value = self.resolve(value);
        match (value.head(), value.pointer()) {
            (Some(Head::Shared(target @ Target::Root(root))), _) => {
                visit(root, Pointer { target, path: &[], view: Type::NEVER });
            }
            (_, Some(pointer @ Pointer { target: Target::Root(root), .. })) => visit(root, pointer),
            _ => {}
        }
        let parts = value.parts().iter().filter(|part| part.is_relative());
        parts.for_each(|&part| self.for_each_pointer(part, visit));
    }

    fn find_regions(
        &self,
        types: &Types<'t>,
        values: &[Type<'t>],
        link: &mut Link<'t>,
    ) -> Option<()> {
        let (mut pending, mut next) = (Parts::new(), 0);
        values.iter().filter(|it| it.is_relative()).for_each(|&it| pending.push(it));
        while let Some(&value) = pending.get(next) {
            next += 1;
            self.for_each_pointer(value, &mut |root, pointer| {
                let is_known = link.handover.inner_slot(root).is_some()
                    || link.regions.iter().any(|region| region.path_to(pointer).is_some());
                if !is_known && link.regions.len() <= limits::CELLS {
                    let region = self.region_for(types, root, pointer, &link.regions);
                    link.regions.retain(|inner| region.path_to(inner.pointer).is_none());
                    link.regions.push(region);
                    pending.push(self.target_of(types, region.pointer));
                }
            });
        }
        (link.regions.len() <= limits::CELLS).then_some(())
    }

    /// A callee takes its cells to be apart from each other and from its caller's other pointers.
    /// Where a target may not be, the region is the smallest known value that holds all of them.
    fn region_for(
        &self,
        types: &Types<'t>,
        root: u32,
        pointer: Pointer<'t>,
        others: &[Region<'t>],
    ) -> Region<'t> {
        let is_exact = |length| self.load(types, root, &pointer.path[..length]).is_some();
        let own = Region { root, pointer, is_exact: is_exact(pointer.path.len()) };
        let place = own.place();
        let overlapping = others.iter().filter(|other| {
            within(other.pointer, &place).is_some() || within(pointer, &other.place()).is_some()
        });
        let mut shared = overlapping
            .map(|other| pointer.path.iter().zip(other.pointer.path).take_while(|it| it.0 == it.1))
            .map(Iterator::count)
            .min();
        for &value in if own.is_exact { &[][..] } else { &self.slots } {
            self.for_each_pointer(value, &mut |_, other| {
                let is_inside = within(other, &place).is_some_and(|(inner, _)| {
                    !inner.is_empty() && !inner.contains(&Pointer::SOMEWHERE)
                });
                shared = shared.or(is_inside.then_some(pointer.path.len()));
            });
        }
        let Some(length) = shared.and_then(|shared| (0..=shared).rfind(|&it| is_exact(it))) else {
            return own;
        };
        let pointer = Pointer { path: &pointer.path[..length], view: Type::NEVER, ..pointer };
        Region { root, pointer, is_exact: true }
    }

    fn find_watched(&self, link: &mut Link<'t>) {
        let Link { handover, regions, watched, .. } = link;
        let shared =
            (slot::STATICS..slot::PARAMETERS).filter(|&it| handover.inner_slot(it).is_some());
        let roots =
            shared.fold(root_bits(handover.arguments.clone()), |all, it| all | root_bit(it));
        let roots = regions.iter().fold(roots, |all, it| all | root_bit(it.root));
        if self.targets & roots == 0 {
            return;
        }
        let slots = (0..).zip(&self.slots).filter(|(root, _)| !handover.arguments.contains(root));
        let values =
            slots.map(|it| it.1).chain(&self.cells).chain(self.facts.iter().map(|it| &it.ty));
        values.filter(|value| value.roots() & roots != 0).for_each(|&value| {
            self.for_each_pointer(value, &mut |root, pointer| {
                let is_inside =
                    |region: &Region<'t>| region.path_to(pointer).is_some_and(|it| !it.is_empty());
                let is_at_risk =
                    handover.inner_slot(root).is_some() || regions.iter().any(is_inside);
                if is_at_risk
                    && !watched
                        .iter()
                        .any(|it| (it.target, it.path) == (pointer.target, pointer.path))
                {
                    watched.push(pointer);
                }
            });
        });
    }

    /// One of the caller's values, as the callee has it.
    #[inline]
    fn inwards(&self, types: &Types<'t>, value: Type<'t>, link: &mut Link<'t>) -> Type<'t> {
        if value.is_relative() { self.relative_inwards(types, value, link) } else { value }
    }

    fn relative_inwards(
        &self,
        types: &Types<'t>,
        value: Type<'t>,
        link: &mut Link<'t>,
    ) -> Type<'t> {
        if let Type::Symbolic { id, offset } = value {
            if self.resolve(value).is_constant() {
                return self.resolve(value);
            }
            let inner = link.symbols.iter().position(|&known| known == id).unwrap_or_else(|| {
                link.symbols.push(id);
                link.symbols.len() - 1
            });
            return Type::Symbolic { id: inner as u8, offset };
        }
        let (root, pointer) = match (value.head(), value.pointer()) {
            (Some(Head::Shared(target @ Target::Root(root))), _) => {
                (root, Pointer { target, path: &[], view: Type::NEVER })
            }
            (_, Some(pointer @ Pointer { target: Target::Root(root), .. })) => (root, pointer),
            _ => return types.map_parts(value, |part| self.inwards(types, part, link)),
        };
        let mut cells = (FIRST_CELL..).zip(&link.regions);
        let inner = link.handover.inner_slot(root).map(|slot| (slot, pointer.path));
        match inner
            .or_else(|| cells.find_map(|(cell, region)| Some((cell, region.path_to(pointer)?))))
        {
            Some((root, _)) if value.pointer().is_none() => {
                types.node(Head::Shared(Target::Root(root)), &[])
            }
            Some((root, [])) => types.pointer(Target::Root(root), &[], Type::NEVER),
            Some((root, path)) => {
                types.pointer(Target::Root(root), path, self.inwards(types, pointer.view, link))
            }
            None => Type::Any(value.kinds()),
        }
    }

    /// Makes a callee's first state cover those of like calls. Symbolic values are no longer free,
    /// and stay only where no generalising is needed.
    pub fn generalise(&mut self, types: &Types<'t>, link: &mut Link<'t>) {
        let old = self.clone();
        let is_kept = |fact: &Fact<'t>| {
            fact.ty.contents().symbols == 0 && types.generalise(fact.ty) == fact.ty
        };
        let is_nameless = |value: &Type<'t>| value.contents().symbols == 0;
        let outer = std::mem::take(&mut link.symbols);
        self.facts.clear();
        let mut general = |value: Type<'t>| match value {
            Type::Symbolic { id, offset: 0 } if is_kept(&old.facts[usize::from(id)]) => {
                let outer = outer[usize::from(id)];
                let inner = link.symbols.iter().position(|&it| it == outer).unwrap_or_else(|| {
                    link.symbols.push(outer);
                    self.facts.push(Fact { ty: old.resolve(value), is_free: false, truth: None });
                    self.facts.len() - 1
                });
                Type::Symbolic { id: inner as u8, offset: 0 }
            }
            _ => types.generalise(old.strip(types, value)),
        };
        for (root, value) in (0..).zip(&mut self.slots).chain((FIRST_CELL..).zip(&mut self.cells)) {
            *value = match value.record() {
                Some(record) if root == slot::STATICS || root == slot::PROCESS => {
                    types.map_fields(record, |field| types.generalise(old.strip(types, field)))
                }
                _ => general(*value),
            };
        }
        link.is_generalised = self.cells != old.cells || !old.cells.iter().all(is_nameless);
    }

    /// Goes on after a call that started in `entry` and ended in `exit`. The result or the exception
    /// is left in [`slot::HAND`].
    pub fn take_back(
        &mut self,
        types: &Types<'t>,
        link: &Link<'t>,
        entry: &Snapshot<'t>,
        exit: &Self,
    ) {
        let handover = &link.handover;
        self.slots[handover.arguments.start as usize..handover.arguments.end as usize]
            .fill(Type::EMPTY);
        let mut back =
            Return { types, link, exit, symbols: SmallVec::new(), cells: SmallVec::new() };

        // The caller's own pointers go first: what the callee gives back is up to date already.
        let cells = entry.cells().iter().zip(&exit.cells);
        let watched = link.watched.iter().zip(cells.clone().skip(link.regions.len()));
        let moved = watched.filter(|(_, (old, new))| old != new);
        if !link.watched.is_empty() && moved.clone().next().is_some() {
            let moved: SmallVec<[_; 2]> =
                moved.map(|(old, (_, &new))| (old, back.outwards(self, new))).collect();
            self.update_pointers(types, u64::MAX, Contents::POINTER, &|_, pointer| {
                let is_same =
                    |old: &Pointer<'t>| (old.target, old.path) == (pointer.target, pointer.path);
                moved.iter().find(|it| is_same(it.0)).map(|it| it.1)
            });
        }
        for (cell, region) in (FIRST_CELL..).zip(&link.regions) {
            self.escaped |= root_bit(region.root) * u64::from(exit.escaped & root_bit(cell) != 0);
        }
        if !exit.written_elsewhere.is_none() {
            self.havoc_unknown_places(types, exit.written_elsewhere);
        }
        let is_hidden = |ty| link.hides_shapes && is_guessed_shape(exit.strip(types, ty));
        for ((&id, old), new) in link.symbols.iter().zip(entry.facts).zip(&exit.facts) {
            if old != new && is_hidden(new.ty) {
                self.facts[usize::from(id)].is_free = false;
            } else if old != new {
                let (ty, truth) =
                    (back.outwards(self, new.ty), new.truth.or(self.facts[usize::from(id)].truth));
                self.targets |= ty.roots();
                self.facts[usize::from(id)] = Fact { ty, truth, ..*new };
            }
        }
        for ((cell, region), (&old, &new)) in (FIRST_CELL..).zip(&link.regions).zip(cells) {
            let is_written = exit.written & root_bit(cell) != 0;
            if is_written
                || old != new && region.is_exact && !link.is_generalised && !is_hidden(new)
            {
                let place = region.place();
                let (old, new, written) =
                    (self.target_of(types, region.pointer), back.outwards(self, new), self.written);
                let is_exact =
                    region.is_exact && self.load(types, place.root, &place.path).is_some();
                self.write_place(types, &place, is_exact, old, new);
                self.written = if is_written { self.written } else { written };
            }
        }
        let has_changed = |root: u32| exit[root] != entry.slot(root);
        if handover.takes_statics()
            && (has_changed(slot::STATICS) || exit.written & root_bit(slot::STATICS) != 0)
        {
            let new = back.outwards(self, exit[slot::STATICS]).record();
            let (old, new) = (
                self[slot::STATICS].record().unwrap_or(Record::UNKNOWN),
                new.unwrap_or(Record::UNKNOWN),
            );
            self.written |= root_bit(slot::STATICS);
            self.put(slot::STATICS, types.replace_fields(old, handover.keys(), new));
        }
        for root in [slot::PROCESS, slot::CAUGHT]
            .into_iter()
            .filter(|&it| handover.inner_slot(it).is_some())
        {
            let value = back.outwards(self, exit[root]);
            self.put(root, value);
        }
        let result = back.outwards(self, exit[slot::HAND]);
        self.put(slot::HAND, result);
    }

    /// A state with these slots, for a function that no known code calls.
    pub fn with_slots(slots: Vec<Type<'t>>) -> Self {
        Self { slots, path: Path::START, ..Self::default() }
    }
}

/// Whether a type is of a container whose contents are known only from its uses.
fn is_guessed_shape(ty: Type<'_>) -> bool {
    ty.variants().iter().any(|&ty| match ty.pointer() {
        Some(pointer) => is_guessed_shape(pointer.view),
        None => {
            ty.record().is_some_and(|it| !it.rest.is_empty())
                || ty.vector().is_some_and(|it| it.rest == Type::ANY)
        }
    })
}

/// Translates a callee's last state for its caller.
struct Return<'a, 't> {
    types: &'a Types<'t>,
    link: &'a Link<'t>,
    exit: &'a State<'t>,
    /// What the caller now calls each symbolic value and each cell that the callee made.
    symbols: SmallVec<[(u8, Option<u8>); 4]>,
    cells: SmallVec<[(u32, Option<u32>); 2]>,
}

impl<'t> Return<'_, 't> {
    #[inline]
    fn outwards(&mut self, caller: &mut State<'t>, value: Type<'t>) -> Type<'t> {
        if value.is_relative() { self.relative_outwards(caller, value) } else { value }
    }

    fn relative_outwards(&mut self, caller: &mut State<'t>, value: Type<'t>) -> Type<'t> {
        let types = self.types;
        match (value, value.head(), value.pointer()) {
            (Type::Symbolic { id, offset }, ..) => match self.symbol(caller, id) {
                Some(id) => Type::Symbolic { id, offset },
                None => self.outwards(caller, self.exit.resolve(value)),
            },
            (_, Some(Head::Shared(Target::Root(root))), _) => {
                let place = self.place(caller, root);
                types.node(
                    Head::Shared(place.map_or(Target::Unknown, |it| Target::Root(it.root))),
                    &[],
                )
            }
            (_, _, Some(pointer @ Pointer { target: Target::Root(root), .. })) => {
                let Some(mut place) = self.place(caller, root) else {
                    return Type::Any(Kinds::POINTER);
                };
                let is_weak = self.region(root).is_some_and(|region| !region.is_exact);
                let view = if is_weak { self.exit.target_of(types, pointer) } else { pointer.view };
                let is_cyclic = is_weak && view.roots() != 0;
                place.path.extend_from_slice(pointer.path);
                let view = if is_cyclic { Type::NEVER } else { self.outwards(caller, view) };
                types.pointer(Target::Root(place.root), &place.path, view)
            }
            _ => types.map_parts(value, |part| self.outwards(caller, part)),
        }
    }

    fn symbol(&mut self, caller: &mut State<'t>, id: u8) -> Option<u8> {
        if let Some(&outer) = self.link.symbols.get(usize::from(id)) {
            return Some(outer);
        }
        if let Some(&(_, outer)) = self.symbols.iter().find(|it| it.0 == id) {
            return outer;
        }
        let fact = self.exit.facts[usize::from(id)];
        let ty = self.outwards(caller, fact.ty);
        caller.targets |= ty.roots();
        let outer = caller.new_symbol(Fact { ty, ..fact });
        self.symbols.push((id, outer));
        outer
    }

    fn region(&self, root: u32) -> Option<&Region<'t>> {
        self.link.regions.get(root.checked_sub(FIRST_CELL)? as usize)
    }

    /// The caller's place for one of the callee's roots.
    fn place(&mut self, caller: &mut State<'t>, root: u32) -> Option<Place<'t>> {
        if root < FIRST_CELL {
            return (root < slot::PARAMETERS).then(|| root.into());
        }
        if let Some(region) = self.region(root) {
            return Some(region.place());
        }
        if let Some(&(_, outer)) = self.cells.iter().find(|it| it.0 == root) {
            return outer.map(Place::from);
        }
        let outer = caller.new_cell(Type::ANY);
        self.cells.push((root, outer));
        let value = self.outwards(caller, self.exit[root]);
        caller.put(outer?, value);
        outer.map(Place::from)
    }
}
