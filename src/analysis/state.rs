//! The abstract state at one point of a function, and how values move within it.
//!
//! A pointer names the [`Place`] of its target. Whatever moves, replaces or destroys a value that
//! may be linked to tells the links, which is how a pointer follows its target.

use super::slots::{Merges, Slots};
use super::value::{Class, Provenance, Value};
use crate::types::{
    Assumption, Detail, Expiry, Fact, Fate, Key, Kinds, Name, Place, Pointer, Relations, Site,
    Slot, Type,
};

/// The slot that holds the process's statics and globals, as the fields of a struct.
pub(super) const PROCESS: Slot = 0;

/// Where a value is between being taken from one place and put in another.
pub(super) const IN_HAND: Place = Place::of(Slot::MAX);

#[derive(Clone, Debug)]
pub(super) struct State {
    slots: Slots,
    /// How many local registers there are, if that is known.
    pub allocated: Option<u16>,
    pub relations: Relations,
    /// How many slots have been visited since the solver last asked.
    pub work: u32,
}

/// The fate of every place, given that of `outer` and what lies within it.
pub(super) fn fate_within(outer: Place, fate: impl Fn(&[Key]) -> Fate) -> impl Fn(&Place) -> Fate {
    move |place| match place.within(&outer) {
        Some(rest) if outer.is_exact() => fate(rest),
        Some([]) if fate(&[]) == Fate::Changed => Fate::Changed,
        _ if place.may_be_within(&outer) => Fate::Lost,
        _ if outer.may_be_within(place) => Fate::Changed,
        _ => Fate::Untouched,
    }
}

impl State {
    pub fn new(slot_count: u32, allocated: Option<u16>) -> Self {
        Self { slots: Slots::new(slot_count), allocated, relations: Relations::default(), work: 0 }
    }

    #[inline]
    pub fn get(&self, slot: Slot) -> &Value {
        self.slots.get(slot)
    }

    /// Stores a value without telling any link.
    #[inline]
    pub fn set(&mut self, slot: Slot, value: Value) -> Value {
        self.slots.replace(slot, value)
    }

    pub fn edit(&mut self, slot: Slot, change: impl FnOnce(&mut Value)) {
        let mut value = self.get(slot).clone();
        change(&mut value);
        self.set(slot, value);
    }

    #[inline]
    pub fn type_at(&self, place: Place) -> Type {
        place.path().iter().fold(self.get(place.slot).ty.clone(), |ty, &key| ty.part(key))
    }

    /// Whether a place is or lies within an element of a vector.
    pub fn is_element(&self, place: Place) -> bool {
        let mut ty = self.get(place.slot).ty.clone();
        place.path().iter().any(|&key| {
            let part = ty.part(key);
            std::mem::replace(&mut ty, part).possible() == Kinds::VECTOR
        })
    }

    /// Gives the value at a place another type without telling any link.
    pub fn set_type(&mut self, place: Place, ty: Type) {
        let outer = self.get(place.slot);
        self.set(place.slot, outer.with_type(outer.ty.with_part(place.path(), ty)));
    }

    /// Notes that something is about to link to a place.
    pub fn link(&mut self, place: Place) {
        if !self.get(place.slot).linked {
            self.edit(place.slot, |value| value.linked = true);
        }
    }

    pub fn for_each_tracked(&self, visit: impl FnMut(Slot, &Value)) {
        self.slots.for_each_tracked(visit);
    }

    /// Replaces each tracked value for which `change` returns a new one.
    pub fn edit_tracked(&mut self, mut change: impl FnMut(Slot, &Value) -> Option<Value>) {
        let mut edits = Vec::new();
        self.slots.for_each_tracked(|slot, value| {
            self.work += 1;
            edits.extend(change(slot, value).map(|value| (slot, value)));
        });
        for (slot, value) in edits {
            self.set(slot, value);
        }
    }

    /// Tells every link the fate of the place that it names.
    pub fn relink(&mut self, fate: impl Fn(&Place) -> Fate) {
        let mut guarded = Vec::new();
        self.edit_tracked(|slot, value| {
            let relinked = value.ty.relinked(&fate)?;
            guarded.extend(value.linked.then_some(slot));
            Some(value.with_type(relinked))
        });
        // What `ptrlive` said of a pointer is out of date once that pointer's target is affected.
        if !guarded.is_empty() {
            let is_stale = |assumed: &Assumption| match assumed.fact {
                Fact::Live(place) => guarded.binary_search(&place.slot).is_ok(),
                _ => false,
            };
            self.edit_tracked(|_, value| match value.ty.detail() {
                Detail::Guard(guard) => Some(value.with_type(
                    value.ty.with_guard(guard.filtered(|it| (!is_stale(&it)).then_some(it))),
                )),
                _ => None,
            });
        }
    }

    /// Takes the value at a place [in hand](IN_HAND), leaving the place empty.
    pub fn take(&mut self, place: Place, site: Site) -> Value {
        let mut value = if place.is_whole_slot() {
            self.set(place.slot, Value::new(Type::EMPTY, Provenance::Emptied(site)))
        } else {
            let part = self.part_in_hand(place.slot, self.type_at(place), site);
            self.set_type(place, Type::EMPTY);
            part
        };
        if value.linked {
            let fate = fate_within(place, |rest| Fate::moved_into(Some(IN_HAND), rest));
            value.ty.relink(&fate);
            self.relink(fate);
        }
        value
    }

    /// A value for a part of what `slot` holds, which links may name if they may name the whole.
    pub fn part_in_hand(&self, slot: Slot, ty: Type, site: Site) -> Value {
        let Value { linked, captured, .. } = *self.get(slot);
        Value { linked, captured, ..Value::new(ty, Provenance::Made(site)) }
    }

    /// Puts the value in hand at a place, destroying what was there.
    #[inline]
    pub fn put(&mut self, place: Place, mut value: Value, site: Site) {
        let old = self.get(place.slot);
        let needs_relinking = old.linked || value.linked;
        // A register that a closure shares stays shared.
        if old.captured && place.is_whole_slot() {
            (value.captured, value.linked) = (true, true);
        }
        self.overwrite(place, value);
        if needs_relinking {
            let replaced = fate_within(place, |rest| {
                if rest.is_empty() { Fate::Replaced(site) } else { Fate::Destroyed(site) }
            });
            self.relink(|link| {
                link.within(&IN_HAND)
                    .map_or_else(|| replaced(link), |rest| Fate::moved_into(Some(place), rest))
            });
        }
    }

    /// Stores a value at a place without telling any link.
    #[inline]
    pub fn overwrite(&mut self, place: Place, value: Value) {
        if place.is_whole_slot() {
            self.set(place.slot, value);
        } else {
            self.absorb_links(place.slot, &value);
            self.set_type(place, value.ty);
        }
    }

    /// Notes that `part` now lies within what `slot` holds.
    pub fn absorb_links(&mut self, slot: Slot, part: &Value) {
        if part.linked {
            self.edit(slot, |whole| {
                (whole.linked, whole.captured) = (true, whole.captured || part.captured)
            });
        }
    }

    /// Lets go of the value in hand.
    #[inline]
    pub fn release(&mut self, value: &Value, fate: Fate) {
        if value.linked {
            self.relink(fate_within(IN_HAND, |_| fate));
        }
    }

    /// Puts the value in hand where links cannot follow it, and returns its type.
    pub fn lose(&mut self, mut value: Value) -> Type {
        self.release(&value, Fate::Lost);
        value.ty.relink(&fate_within(IN_HAND, |_| Fate::Lost));
        value.ty
    }

    /// Applies `change` to the type in `slot`, and to all the others of its class.
    pub fn refine(&mut self, slot: Slot, site: Site, change: impl Fn(&Type) -> Type) {
        let refined = |value: &Value| Value {
            provenance: Provenance::Inferred(site),
            ..value.with_type(change(&value.ty))
        };
        match *self.get(slot) {
            Value { has_peers: true, class, .. } => {
                self.edit_tracked(|_, value| (value.class == class).then(|| refined(value)))
            }
            _ => drop(self.set(slot, refined(self.get(slot)))),
        }
    }

    /// Forgets what a write through a pointer of unknown target could have changed.
    pub fn forget_pointed_to(&mut self) {
        self.edit_tracked(|_, value| {
            value
                .linked
                .then(|| value.ty.without_contents())
                .filter(|ty| *ty != value.ty)
                .map(|ty| value.with_type(ty))
        });
        self.relink(|link| if link.is_whole_slot() { Fate::Changed } else { Fate::Lost });
    }

    /// Forgets what an unknown closure could have stored in the registers that it shares.
    pub fn forget_captured(&mut self) {
        let mut captured = Vec::new();
        self.for_each_tracked(|slot, value| {
            captured.extend((value.captured && value.ty.has_value()).then_some(slot))
        });
        self.forget(&captured, |old| Type::of(old.possible() | Kinds::ANY));
    }

    /// Forgets what is known by names that are about to mean other values.
    pub fn forget_names(&mut self, is_stale: impl Fn(Name) -> bool) {
        self.relations.forget(&is_stale);
        self.edit_tracked(|_, value| Some(value.with_type(value.ty.without_names(&is_stale)?)));
    }

    /// Gives the sorted `slots` types that say less, and cuts the links to them.
    pub fn forget(&mut self, slots: &[Slot], ty: impl Fn(&Type) -> Type) {
        let mut was_linked = false;
        for &slot in slots {
            let old = self.get(slot);
            let ty = match old.ty.detail() {
                _ if slot == PROCESS => old.ty.outline(),
                Detail::Shared(_) => Type::shared(None),
                _ => ty(&old.ty),
            };
            was_linked |= old.linked;
            self.set(
                slot,
                Value { linked: old.linked, captured: old.captured, ..Value::initial(ty) },
            );
        }
        self.work += slots.len() as u32;
        if was_linked {
            self.relink(|link| {
                if slots.binary_search(&link.slot).is_ok() { Fate::Lost } else { Fate::Untouched }
            });
        }
    }

    /// Makes nothing certain in the first `count` slots, for a path that may not exist.
    pub fn weaken(&mut self, count: u32) {
        self.work += count;
        for slot in 0..count {
            let ty = &self.get(slot).ty;
            // Having been joined is certain even of a weak process.
            let weak = if ty.joined_at().is_some() { ty.outline() } else { ty.weakened() };
            self.set_type(Place::of(slot), weak);
        }
    }

    /// Narrows the state to the paths on which a guard's assumption holds. Returns whether there
    /// are any.
    pub fn assume(&mut self, Assumption { fact, holds }: Assumption, site: Site) -> bool {
        let place = match fact {
            Fact::Related(it) => {
                return self.relations.assume(if holds { it } else { it.negated() });
            }
            Fact::Empty(place) | Fact::Live(place) | Fact::True(place) => place,
        };
        let ty = self.type_at(place);
        let narrowed = match fact {
            Fact::Empty(_) => ty.narrowed(if holds { Kinds::EMPTY } else { Kinds::ANY }),
            Fact::Live(_) => {
                let pointer = ty.as_pointer();
                let expired = pointer
                    .expired
                    .or(pointer.untracked.then_some(Expiry { site, foreign: false }));
                match holds {
                    true if pointer.may_be_live() => {
                        ty.with_pointer(Pointer { expired: None, ..pointer })
                    }
                    false if expired.is_some() => ty.with_pointer(Pointer {
                        expired,
                        targets: Vec::new(),
                        untracked: false,
                        ..pointer
                    }),
                    _ => Type::NEVER,
                }
            }
            _ if ty.truth() == Some(!holds) => Type::NEVER,
            _ => ty.clone().with_truth(Some(holds)),
        };
        if narrowed.possible().is_none() {
            return false;
        } else if narrowed == Type::EMPTY && ty.has_value() && place.is_whole_slot() {
            self.edit(place.slot, |value| {
                *value = Value {
                    class: Class::NONE,
                    provenance: Provenance::Inferred(site),
                    ..value.with_type(narrowed)
                }
            });
        } else if narrowed != ty {
            self.set_type(place, narrowed);
        }
        true
    }

    pub fn join(&mut self, other: &Self) {
        self.merge(other, None, |ours, theirs| ours.joined(theirs, Type::join));
    }

    /// Joins `other` into this state with `join`. Returns whether that changed it.
    pub fn merge(
        &mut self,
        other: &Self,
        known: Option<&mut Merges>,
        mut join: impl FnMut(&Value, &Value) -> Option<Value>,
    ) -> bool {
        let differs = self.allocated.is_some() && self.allocated != other.allocated;
        if differs {
            self.allocated = None;
        }
        // A changed value counts for more, so that the limit on work also bounds memory.
        let mut eighths = 0;
        let changed = self.slots.merge(&other.slots, known, |ours, theirs| {
            let joined = join(ours, theirs);
            eighths += if joined.is_some() { 8 } else { 1 };
            joined
        });
        self.work += eighths / 8;
        self.relations.join(&other.relations) || changed || differs
    }

    /// A type for people to read, in which pointers show their targets' contents.
    pub fn describe(&self, ty: &Type, depth: u8) -> Type {
        let resolve = &mut |link: &Type| match link.detail() {
            Detail::Pointer(pointer) if depth > 0 => {
                let target = self
                    .type_at(pointer.sole_target().filter(|target| target.slot != IN_HAND.slot)?);
                let pointee =
                    self.describe(&target.narrowed(pointer.pointee.possible()), depth - 1);
                Some(link.with_pointer(Pointer { pointee, ..link.as_pointer() }))
            }
            Detail::Shared(Some(owner)) if depth > 0 && owner.slot != IN_HAND.slot => {
                Some(self.describe(&self.type_at(**owner), depth - 1))
            }
            _ => None,
        };
        ty.map_links(resolve).unwrap_or_else(|| ty.clone())
    }
}
