//! Taking values out of their registers, changing them in place, and storing results.

use super::operands::{Fetched, Target};
use crate::analysis::run::Run;
use crate::analysis::state::PROCESS;
use crate::analysis::summary::Effects;
use crate::analysis::value::{Class, Provenance, Value};
use crate::ir::{Access, Operand, Register, Set};
use crate::isa::Role;
use crate::types::{Detail, Fate, Kinds, Place, Type};

impl Run<'_, '_> {
    /// Takes a fetched operand in hand: out of its register, or as a copy through `*`.
    pub(super) fn take(&mut self, position: usize, fetched: &Fetched) -> Value {
        let Operand::Register(register) = self.at.instruction.operands[position] else {
            return self.made(Type::EMPTY);
        };
        if register.access == Access::Pointer {
            return self.fresh(fetched.ty.clone());
        }
        match self.locate(position, register) {
            Some(holder) => self.state.take(holder, self.at.site),
            None => {
                self.forget_indirect(register);
                self.fresh(fetched.ty.clone())
            }
        }
    }

    /// Forgets every register that an `@` with an unknown index could have changed.
    pub(super) fn forget_indirect(&mut self, register: Register) {
        if register.access != Access::Indirect {
            return;
        }
        let slots = match register.set {
            Set::Local => self.layout.locals.clone(),
            Set::Parameters => self.layout.parameters.clone(),
            Set::Arguments => self.layout.arguments.clone(),
            Set::Static | Set::Global => PROCESS..PROCESS + 1,
        };
        self.state.forget(&Vec::from_iter(slots), |_| Type::ANYTHING);
        self.suffer(Effects::SHARED_WRITES);
    }

    /// Stores the value in hand in the instruction's target.
    #[inline]
    pub(super) fn store(&mut self, target: Target, value: Value) {
        let site = self.at.site;
        match target {
            Target::At(place)
                if self.layout.locals.contains(&place.slot)
                    && !self.state.get(place.slot).is_tracked() =>
            {
                if value.provenance == Provenance::Made(site) && !value.has_peers {
                    self.root.usage.made(site);
                }
                return self.state.put(place, value, site);
            }
            Target::At(place) => return self.store_with_care(place, value),
            Target::Void => self.state.release(&value, Fate::Destroyed(site)),
            Target::Unknown => {
                self.state.release(&value, Fate::Lost);
                self.at.instruction.operands[0]
                    .register()
                    .inspect(|&register| self.forget_indirect(register));
            }
        }
        self.root.usage.read(&value);
    }

    fn store_with_care(&mut self, place: Place, value: Value) {
        let site = self.at.site;
        let old = self.state.type_at(place);
        let is_private =
            self.layout.locals.contains(&place.slot) && !self.state.get(place.slot).captured;
        if !is_private || matches!(old.detail(), Detail::Shared(_)) {
            self.root.usage.read(&value);
        } else if value.provenance == Provenance::Made(site) && !value.has_peers {
            self.root.usage.made(site);
        }
        if self.layout.arguments.contains(&place.slot) {
            self.check_slot_is_free(place.slot);
        }
        match old.detail() {
            Detail::Shared(Some(owner)) if !old.possible().contains(Kinds::EMPTY) => {
                self.state.put(**owner, value, site)
            }
            Detail::Shared(_) => {
                self.state.release(&value, Fate::Lost);
                self.suffer(Effects::SHARED_WRITES);
                self.state.set_type(place, Type::shared(None));
            }
            _ => self.state.put(place, value, site),
        }
    }

    /// Changes a fetched value in place.
    pub(super) fn mutate(&mut self, place: Option<Place>, ty: Type) {
        let Some(place) = place else { return self.mutate_somewhere() };
        self.state.set_type(place, ty);
        // Only a guard that says whether it is true minds, and only confirming makes those.
        if self.root.is_confirming && self.state.get(place.slot).linked {
            self.state.relink(|link| {
                if link.slot == place.slot { Fate::Changed } else { Fate::Untouched }
            });
        }
    }

    /// Forgets what a change to a value in an unknown place could have touched.
    pub(super) fn mutate_somewhere(&mut self) {
        let instruction = self.at.instruction;
        match instruction.described().find(|(param, _)| param.role == Role::Mutate) {
            Some((_, Operand::Register(register))) if register.access == Access::Indirect => {
                self.forget_indirect(register)
            }
            // Forgetting would hide the fault from the next round of a loop.
            _ if self.in_loop() && self.is_past_fault() => {}
            _ => self.suffer(Effects::POINTER_WRITES),
        }
    }

    /// A new value, which starts a class if uses can tell more about it.
    #[inline]
    pub(super) fn fresh(&mut self, ty: Type) -> Value {
        if ty.possible().is_single() && !ty.possible().intersects(Kinds::POINTER | Kinds::PID) {
            return self.made(ty);
        }
        let class = Class(self.at.position);
        // Usually the join at a loop's head parts last round's value from this round's.
        if self.solver.keeps_paths_apart() {
            self.state.edit_tracked(|_, old| {
                (old.class == class).then(|| Value {
                    class: Class::NONE,
                    has_peers: false,
                    ..old.clone()
                })
            });
        }
        Value { class, ..self.made(ty) }
    }

    /// A new value that has the kind of `source`, whatever that turns out to be.
    #[inline]
    pub(super) fn peer_of(&mut self, source: &Fetched, ty: Type) -> Value {
        let value = self.fresh(ty);
        let Some(slot) = source
            .place
            .filter(|place| place.is_whole_slot() && value.class != Class::NONE)
            .map(|place| place.slot)
        else {
            return value;
        };
        let Value { class, has_peers, .. } = *self.state.get(slot);
        let class = if class == Class::NONE { value.class } else { class };
        if !has_peers {
            self.state.edit(slot, |source| (source.class, source.has_peers) = (class, true));
        }
        Value { class, has_peers: true, ..value }
    }
}
