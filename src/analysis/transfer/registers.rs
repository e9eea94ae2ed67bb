//! Moving, copying, testing and pointing at the values in registers.

use super::operands::{Fetched, Target};
use crate::analysis::fault::Problem;
use crate::analysis::run::Run;
use crate::analysis::value::{Provenance, Value};
use crate::ir::Operand;
use crate::isa::Tag;
use crate::types::{Fact, Fate, Guard, Kinds, MAX_DEPTH, Place, Type};

impl Run<'_, '_> {
    pub(super) fn move_value(&mut self, target: Target) -> Option<Value> {
        // Dropping whatever a register may hold is harmless.
        let source = if target == Target::Void { Fetched::NOTHING } else { self.fetch(1) };
        self.carry_value(&source);
        self.is_live.then(|| self.take(1, &source))
    }

    pub(super) fn copy(&mut self) -> Value {
        let source = self.fetch_copyable(1);
        let ty = self.named(1, &source);
        self.peer_of(&source, ty)
    }

    pub(super) fn fetch_copyable(&mut self, position: usize) -> Fetched {
        let source = self.fetch(position);
        if source.ty.is_compound() && source.ty.holds_uncopyable() {
            let ty = self.state.describe(&source.ty, MAX_DEPTH);
            self.fault(Some(position), Problem::HoldsUncopyable(ty), Some(Tag::Exception), false);
        }
        source
    }

    pub(super) fn point(&mut self) -> Value {
        let Fetched { ty, place } = self.fetch(1);
        self.pointer_to(&ty, place)
    }

    pub(super) fn pointer_to(&mut self, pointee: &Type, target: Option<Place>) -> Value {
        target.inspect(|&target| self.state.link(target));
        self.fresh(Type::pointer(pointee, target))
    }

    /// The register that an operand names, whatever it holds.
    fn probe(&mut self, position: usize) -> Option<Place> {
        let place = self.locate(position, self.at.instruction.operands[position].register()?)?;
        self.depend_on(place.slot);
        self.root.usage.read(self.state.get(place.slot));
        Some(place)
    }

    pub(super) fn test_empty(&mut self) -> Value {
        let Some(place) = self.probe(1) else { return self.made(Type::boolean(None)) };
        let ty = self.state.type_at(place);
        let is_empty = if ty.has_value() {
            (!ty.possible().contains(Kinds::EMPTY)).then_some(false)
        } else {
            Some(true)
        };
        if let Some(is_empty) = is_empty.filter(|_| self.layout.locals.contains(&place.slot)) {
            self.lint(Some(1), Problem::UselessCheck { is_empty });
        }
        self.guard(is_empty, Some(place), Fact::Empty)
    }

    pub(super) fn test_live(&mut self) -> Value {
        let Fetched { ty, place } = self.fetch(1);
        let pointer = ty.as_pointer();
        let is_live = if pointer.may_be_live() {
            (!pointer.untracked && pointer.expired.is_none()).then_some(true)
        } else {
            Some(false)
        };
        self.guard(is_live, place, Fact::Live)
    }

    fn guard(
        &mut self,
        truth: Option<bool>,
        place: Option<Place>,
        fact: fn(Place) -> Fact,
    ) -> Value {
        let Some(place) = place else { return self.made(Type::boolean(truth)) };
        self.state.link(place);
        self.made(Type::boolean(truth).with_guard(Guard::testing(fact(place))))
    }

    pub(super) fn swap(&mut self) {
        let (Some(left), Some(right)) = (self.probe(0), self.probe(1)) else {
            for (position, operand) in self.at.instruction.operands.iter().enumerate() {
                let Operand::Register(register) = *operand else { continue };
                let place = self.locate(position, register);
                self.forget_indirect(register);
                place.inspect(|place| self.state.forget(&[place.slot], |_| Type::ANYTHING));
            }
            return;
        };
        let site = self.at.site;
        let contents = [left, right].map(|place| match place.is_whole_slot() {
            true => self.state.get(place.slot).clone(),
            false => self.state.part_in_hand(place.slot, self.state.type_at(place), site),
        });
        if let Some(position) = contents.iter().position(|value| !value.ty.has_value()) {
            self.lint(Some(position), Problem::EmptySwap);
        }
        let is_linked = contents.iter().any(|value| value.linked);
        for (place, mut value) in [right, left].into_iter().zip(contents) {
            if !value.ty.has_value() {
                value.provenance = Provenance::Emptied(site);
            }
            self.state.overwrite(place, value);
        }
        if is_linked {
            self.state.relink(|link| match (link.within(&left), link.within(&right)) {
                (Some(rest), _) => Fate::moved_into(Some(right), rest),
                (_, Some(rest)) => Fate::moved_into(Some(left), rest),
                _ => Fate::Untouched,
            });
        }
    }

    pub(super) fn allocate(&mut self) {
        if self.state.allocated != Some(0) {
            let (locals, site) = (self.layout.locals.clone(), self.at.site);
            self.state.relink(|link| {
                if locals.contains(&link.slot) { Fate::Destroyed(site) } else { Fate::Untouched }
            });
            self.state.work += locals.len() as u32;
            locals.for_each(|slot| {
                drop(self.state.set(slot, Value::new(Type::EMPTY, Provenance::Emptied(site))))
            });
        }
        self.state.allocated = self.at.instruction.allocated();
    }
}
