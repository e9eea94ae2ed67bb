//! Keeps pointers up to date as their targets move, die or change out of sight.

use super::{FIRST_CELL, Place, State};
use crate::analysis::cfg::slot;
use crate::isa::Kinds;
use crate::limits;
use crate::types::{
    Contents, Head, LOW_BITS, Parts, Pointer, Target, Type, Types, root_bit, root_bits,
};

/// The kinds of value that an instruction can change in place.
const MUTABLE: Kinds = Kinds::INTEGER
    .or(Kinds::BITS)
    .or(Kinds::VECTOR)
    .or(Kinds::STRUCT)
    .or(Kinds::CLOSURE)
    .or(Kinds::EXCEPTION);

/// What becomes of the value in some place.
#[derive(Clone, Debug)]
pub enum Fate<'t> {
    Moved(Place<'t>),
    /// The instruction at this site destroys it.
    Destroyed(u32),
    /// It goes where the state does not follow it.
    Lost,
}

/// Gives a new pointer for an old one, or `None` to leave it.
type Update<'a, 't> = dyn Fn(&State<'t>, Pointer<'t>) -> Option<Type<'t>> + 'a;

impl<'t> State<'t> {
    /// Replaces pointers everywhere. Only those that lead into `roots`, if that is not 0, and that
    /// have the [`Contents`] `flag`, are sure to be offered.
    pub(super) fn update_pointers(
        &mut self,
        types: &Types<'t>,
        roots: u64,
        flag: u8,
        update: &Update<'_, 't>,
    ) {
        if roots != 0 && self.targets & roots == 0 {
            return;
        }
        let is_affected = |value: Type<'t>| {
            matches!(value, Type::Node(_))
                && value.contents().has(flag)
                && (roots == 0 || value.roots() & roots != 0)
        };
        for first in [0, FIRST_CELL] {
            let mut next = 0;
            loop {
                let values = if first == 0 { &self.slots } else { &self.cells };
                let Some(skipped) = values[next..].iter().position(|&it| is_affected(it)) else {
                    break;
                };
                let (root, old) = (first + (next + skipped) as u32, values[next + skipped]);
                let new = self.with_pointers(types, old, &is_affected, update);
                self.written |= root_bit(root) * u64::from(new != old);
                self.put(root, new);
                next += skipped + 1;
            }
        }
        for id in 0..self.facts.len() {
            if is_affected(self.facts[id].ty) {
                self.facts[id].ty =
                    self.with_pointers(types, self.facts[id].ty, &is_affected, update);
                self.targets |= self.facts[id].ty.roots();
            }
        }
    }

    fn with_pointers(
        &self,
        types: &Types<'t>,
        value: Type<'t>,
        is_affected: &impl Fn(Type<'t>) -> bool,
        update: &Update<'_, 't>,
    ) -> Type<'t> {
        if !is_affected(value) {
            return value;
        }
        let value =
            types.map_parts(value, |part| self.with_pointers(types, part, is_affected, update));
        value.pointer().and_then(|pointer| update(self, pointer)).unwrap_or(value)
    }

    /// Tells the pointers to the value in a place, and into it, what becomes of it. If the place is
    /// not exact, each may also stay as it is.
    pub fn retarget(
        &mut self,
        types: &Types<'t>,
        place: &Place<'t>,
        is_exact: bool,
        fate: &Fate<'t>,
    ) {
        let has_own_bit = place.root < FIRST_CELL && self.slots.len() as u32 <= LOW_BITS;
        let vacated = root_bit(place.root) * u64::from(has_own_bit && place.path.is_empty());
        if self.escaped & root_bit(place.root) != 0 {
            self.escaped &= !vacated;
            self.escaped |= if let Fate::Moved(to) = fate { root_bit(to.root) } else { 0 };
            self.targets |= self.escaped;
        }
        self.update_pointers(types, root_bit(place.root), Contents::POINTER, &|_, pointer| {
            let (inner, is_sure) = within(pointer, place)?;
            let new = match fate {
                Fate::Moved(to) if to.path.len() + inner.len() > limits::PATH => {
                    types.pointer(Target::Root(to.root), &[Pointer::SOMEWHERE], pointer.view)
                }
                Fate::Moved(to) => {
                    let path: Parts<'t> = to.path.iter().chain(inner).copied().collect();
                    types.pointer(Target::Root(to.root), &path, pointer.view)
                }
                // A cursor is anywhere at all, so nothing can be said against it.
                Fate::Destroyed(_) if !is_sure && pointer.path.contains(&Pointer::SOMEWHERE) => {
                    return None;
                }
                Fate::Destroyed(site) => types.expired(*site, false),
                Fate::Lost => types.pointer_to(Type::NEVER),
            };
            let old = || types.pointer(pointer.target, pointer.path, pointer.view);
            Some(if is_sure && is_exact { new } else { types.join(old(), new) })
        });
        if is_exact && !matches!(fate, Fate::Moved(to) if to.root == place.root) {
            self.targets &= !vacated;
        }
    }

    /// Tells the pointers into a vector that each element has gone to `new_position`.
    pub fn shift_elements(
        &mut self,
        types: &Types<'t>,
        vector: &Place<'t>,
        new_position: impl Fn(i64) -> Option<i64>,
    ) {
        self.update_pointers(types, root_bit(vector.root), Contents::POINTER, &|state, pointer| {
            let (&[Type::Integer(old), ..], is_sure) = within(pointer, vector)? else {
                return None;
            };
            let new = new_position(old).filter(|&new| is_sure || new == old);
            let mut path = Parts::from_slice(pointer.path);
            path[vector.path.len()] = new.map_or(Pointer::SOME_ELEMENT, Type::Integer);
            let view = if new.is_some() { pointer.view } else { state.target_of(types, pointer) };
            (new != Some(old)).then(|| types.pointer(pointer.target, &path, view))
        });
    }

    /// Destroys the values in some slots.
    pub fn destroy_slots(&mut self, types: &Types<'t>, slots: std::ops::Range<u32>, site: u32) {
        self.slots[slots.start as usize..slots.end as usize].fill(Type::EMPTY);
        if self.targets == 0 || slots.is_empty() {
            return;
        }
        let roots = root_bits(slots.clone());
        self.update_pointers(types, roots, Contents::POINTER, &|_, pointer| {
            matches!(pointer.target, Target::Root(root) if slots.contains(&root))
                .then(|| types.expired(site, false))
        });
    }

    /// Forgets the contents of the values of these kinds that lie in unknown places, because one of
    /// them has been changed and any two could be the same.
    pub fn havoc_unknown_places(&mut self, types: &Types<'t>, kinds: Kinds) {
        self.written_elsewhere |= kinds;
        let (escaped, cells) = (self.escaped, FIRST_CELL..FIRST_CELL + self.cells.len() as u32);
        let roots = (0..self.slots.len() as u32).chain(cells).filter(|_| escaped != 0);
        for root in roots.filter(|&root| escaped & root_bit(root) != 0 && root != slot::PROCESS) {
            let blurred = match self[root].record().filter(|_| root == slot::STATICS) {
                Some(statics) => types.map_fields(statics, |it| self.blurred(types, it, kinds)),
                None => self.blurred(types, self[root], kinds),
            };
            self.written |= root_bit(root);
            self.put(root, blurred);
        }
        self.update_pointers(types, 0, Contents::VIEW, &|state, pointer| {
            let is_unknown = pointer.target == Target::Unknown;
            is_unknown.then(|| types.pointer_to(state.blurred(types, pointer.view, kinds)))
        });
    }

    /// Forgets the contents of everything that unknown code could change if it were given a value.
    pub fn havoc_reachable(&mut self, types: &Types<'t>, value: Type<'t>) {
        let (mut pending, mut seen) = (vec![value], Vec::new());
        while let Some(value) = pending.pop() {
            let value = self.resolve(value);
            let contents = value.contents();
            let has_pointers =
                contents.has(Contents::POINTER | Contents::SHARED) || contents.symbols != 0;
            match (value.head(), value.pointer()) {
                _ if seen.contains(&value) => {}
                (Some(Head::Shared(Target::Root(cell))), _) => {
                    pending.push(std::mem::replace(&mut self[cell], Type::ANY));
                    self.written |= root_bit(cell);
                }
                (_, Some(pointer @ Pointer { target: Target::Root(root), path, .. })) => {
                    seen.push(value);
                    self.escaped |= root_bit(root);
                    let (old, is_exact) =
                        (self.target_of(types, pointer), self.load(types, root, path).is_some());
                    pending.push(old);
                    let new = self.blurred(types, old, MUTABLE);
                    self.write_place(types, &Place { root, path: path.into() }, is_exact, old, new);
                }
                (Some(Head::Pointer(Target::Unknown)), _) => {
                    self.havoc_unknown_places(types, MUTABLE)
                }
                (None, _) if value.kinds().intersects(Kinds::POINTER) => {
                    self.havoc_unknown_places(types, MUTABLE)
                }
                _ if has_pointers => pending.extend(value.parts()),
                _ => {}
            }
        }
    }

    /// What a value may be after any values of these kinds within it have been changed in place.
    fn blurred(&self, types: &Types<'t>, value: Type<'t>, kinds: Kinds) -> Type<'t> {
        let ty = self.resolve(value);
        let inner = |part| self.blurred(types, part, kinds);
        if ty.is_union() {
            return types.map_parts(ty, inner);
        }
        match (ty, ty.record(), ty.vector()) {
            (Type::Variable(..), ..) => ty,
            (_, Some(record), _) if kinds.intersects(ty.kinds()) => match record.rest {
                Type::Variable(id, _) => Type::Variable(id, ty.kinds()),
                _ => types.record(record.head, Type::UNKNOWN, []),
            },
            (_, _, Some(vector)) if kinds.intersects(Kinds::VECTOR) => types
                .list(if let Type::Variable(..) = vector.rest { vector.rest } else { Type::ANY }),
            (_, Some(record), _) => types.map_fields(record, inner),
            (_, _, Some(vector)) => types.map_elements(vector, inner),
            (Type::Bits { width, .. }, ..) => Type::Bits { width, is_all_ones: false },
            _ if ty.kinds().intersects(kinds) || matches!(ty.head(), Some(Head::Folded(_))) => {
                Type::Any(ty.kinds())
            }
            _ => value,
        }
    }

    /// A value as another process gets it: its pointers are of no use there.
    pub fn exported(&self, types: &Types<'t>, value: Type<'t>, site: u32) -> Type<'t> {
        let value = self.strip(types, value);
        match value.head() {
            _ if !value.contents().has(Contents::POINTER | Contents::SHARED) => value,
            Some(Head::Pointer(_)) => types.expired(site, true),
            Some(Head::Shared(_)) => {
                let shared = self.describe(types, value);
                if shared.contents().has(Contents::POINTER) {
                    Type::Any(shared.kinds())
                } else {
                    shared
                }
            }
            _ => types.map_parts(value, |part| self.exported(types, part, site)),
        }
    }
}

/// If a pointer can lead into a place: the steps from there on, and whether it surely does.
pub(super) fn within<'t>(
    pointer: Pointer<'t>,
    place: &Place<'t>,
) -> Option<(&'t [Type<'t>], bool)> {
    if pointer.target != Target::Root(place.root) {
        return None;
    }
    let mut is_sure = true;
    for (at, &step) in place.path.iter().enumerate() {
        let own = *pointer.path.get(at)?;
        if own == Pointer::SOMEWHERE || step == Pointer::SOMEWHERE {
            return Some((&[Pointer::SOMEWHERE], false));
        }
        let is_known = own.is_constant() && step.is_constant();
        if own.kinds() != step.kinds() || is_known && own != step {
            return None;
        }
        is_sure &= is_known;
    }
    Some((&pointer.path[place.path.len()..], is_sure))
}
