//! Finding, checking and inferring the values of operands.

use crate::analysis::fault::{Mismatch, Problem, Subject};
use crate::analysis::run::Run;
use crate::analysis::state::PROCESS;
use crate::analysis::summary::Effects;
use crate::analysis::value::{Provenance, Value};
use crate::ir::{Access, BodyId, GLOBAL_REGISTERS, Operand, Register, STATIC_REGISTERS, Set};
use crate::isa::{Op, Role, Tag};
use crate::types::{Detail, Key, Kinds, MAX_DEPTH, Place, Pointer, Sources, Type};

/// The field of the process's slot that is full once it has a watchdog. The globals precede it.
pub(super) const WATCHDOG_KEY: Key = Key(GLOBAL_REGISTERS as u32);

/// The field of the process's slot for a static register.
pub(in crate::analysis) fn static_key(function: BodyId, index: u16) -> Key {
    Key(WATCHDOG_KEY.0 + 1 + function.0 * u32::from(STATIC_REGISTERS) + u32::from(index))
}

/// An operand's value, checked against the table.
#[derive(Clone, Debug)]
pub(super) struct Fetched {
    pub ty: Type,
    /// Where it lies, after any `@`, `*` or reference, if we know.
    pub place: Option<Place>,
}

impl Fetched {
    /// For an operand that is no register.
    pub const NOTHING: Self = Self::somewhere(Type::UNKNOWN);

    const fn somewhere(ty: Type) -> Self {
        Self { ty, place: None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Target {
    Void,
    At(Place),
    /// A register that `@` chooses in a way we cannot follow, or that does not exist.
    Unknown,
}

impl Run<'_, '_> {
    #[inline]
    pub(super) fn target(&mut self) -> Target {
        match self.at.instruction.operands[0] {
            Operand::Register(register) => {
                self.locate(0, register).map_or(Target::Unknown, Target::At)
            }
            _ => Target::Void,
        }
    }

    /// The register that an operand names, after any `@`.
    #[inline]
    pub(super) fn locate(&mut self, position: usize, register: Register) -> Option<Place> {
        if register.access == Access::Direct {
            return self.register_place(position, register.set, register.index.into());
        }
        self.locate_indirectly(position, register)
    }

    fn locate_indirectly(
        &mut self,
        position: usize,
        Register { access, set, index }: Register,
    ) -> Option<Place> {
        let modes = self.at.instruction.row().params[position].modes;
        let place = self.register_place(position, set, index.into())?;
        match access {
            Access::Pointer if modes.pointer => Some(place),
            Access::Indirect if modes.indirect => {
                let index = self.require(position, place, Kinds::INTEGER, Subject::Index);
                let index = self.by_value(&index).as_integer()?;
                self.register_place(position, set, index)
            }
            _ => {
                self.root.usage.read(self.state.get(place.slot));
                self.fault(
                    Some(position),
                    Problem::Access(access),
                    (access == Access::Pointer).then_some(Tag::InvalidAccess),
                    true,
                );
                None
            }
        }
    }

    #[inline]
    pub(super) fn register_place(
        &mut self,
        position: usize,
        set: Set,
        index: i64,
    ) -> Option<Place> {
        let (slots, count) = match set {
            Set::Local => (self.layout.locals.clone(), self.state.allocated.map(u32::from)),
            Set::Parameters => (
                self.layout.parameters.clone(),
                (!self.entry.manner.more_arguments).then_some(self.entry.arguments.len() as u32),
            ),
            Set::Arguments => {
                (self.layout.arguments.clone(), self.pending_frame(Some(position)).map(u32::from))
            }
            Set::Static | Set::Global => return self.process_place(position, set, index),
        };
        if index < 0 || count.is_some_and(|count| index >= count.into()) {
            self.out_of_range(position, set, index, count.unwrap_or(slots.len() as u32));
            let past = slots.clone().nth(index as usize).filter(|_| set == Set::Local);
            if let Some(slot) = past.filter(|&slot| !self.state.get(slot).ty.has_value()) {
                self.state.set(slot, Value::initial(Type::ANYTHING));
            } else if set == Set::Arguments {
                self.doubt_frame();
            }
        }
        // A register past the allocation still has a slot, so that the one mistake has no sequels.
        u32::try_from(index)
            .ok()
            .filter(|&index| index < slots.len() as u32)
            .map(|index| Place::of(slots.start + index))
    }

    fn process_place(&mut self, position: usize, set: Set, index: i64) -> Option<Place> {
        self.outcome.effects |= Effects::PROCESS_STATE;
        let count = if set == Set::Static { STATIC_REGISTERS } else { GLOBAL_REGISTERS };
        let Some(index) = u16::try_from(index).ok().filter(|&index| index < count) else {
            self.out_of_range(position, set, index, count.into());
            return None;
        };
        let key = if set == Set::Static {
            static_key(self.entry.manner.statics_of, index)
        } else {
            Key(index.into())
        };
        Place::of(PROCESS).extended(&[key])
    }

    #[cold]
    pub(super) fn out_of_range(&mut self, position: usize, set: Set, index: i64, count: u32) {
        let tag = if index < 0 { Tag::InvalidRegisterIndex } else { Tag::Exception };
        self.root.usage.give_up();
        let census = &self.flow.census;
        let (needed, leaves_gap) = (census.locals.len() as u32, census.has_gap_from(count));
        self.fault(
            Some(position),
            Problem::OutOfRange { set, index, count, needed, leaves_gap },
            Some(tag),
            true,
        );
    }

    #[inline]
    pub(super) fn fetch_if_any(&mut self, position: usize) -> Fetched {
        if position < self.at.instruction.operands.len() {
            self.fetch(position)
        } else {
            Fetched::NOTHING
        }
    }

    /// Checks an operand's value and returns it, leaving it where it is.
    #[inline]
    pub(super) fn fetch(&mut self, position: usize) -> Fetched {
        let Operand::Register(register) = self.at.instruction.operands[position] else {
            return Fetched::NOTHING;
        };
        let param = &self.at.instruction.row().params[position];
        match self.locate(position, register) {
            None => Fetched::somewhere(Type::of(if param.accepts == Kinds::COPYABLE {
                Kinds::ANY
            } else {
                param.accepts
            })),
            Some(holder) if register.access == Access::Pointer => self.dereference(
                position,
                holder,
                if param.role == Role::Store { Kinds::COPYABLE } else { param.accepts },
            ),
            Some(holder) => self.require(position, holder, param.accepts, Subject::Value),
        }
    }

    /// Checks that a register holds one of `accepted`, and infers that it does.
    #[inline]
    pub(super) fn require(
        &mut self,
        position: usize,
        holder: Place,
        accepted: Kinds,
        subject: Subject,
    ) -> Fetched {
        self.depend_on(holder.slot);
        // Moving a value about is no use of it.
        if self.at.instruction.op != Op::Move || subject != Subject::Value {
            self.root.usage.read(self.state.get(holder.slot));
        }
        let ty = self.read(holder);
        if let Detail::Shared(owner) = ty.detail() {
            let owner = owner.as_deref().copied();
            self.check(position, holder, ty, Kinds::ANY, subject);
            let Some(owner) = owner else {
                return Fetched::somewhere(Type::UNKNOWN.narrowed(accepted));
            };
            self.depend_on(owner.slot);
            return Fetched {
                ty: self.check(position, owner, self.read(owner), accepted, subject),
                place: Some(owner),
            };
        }
        Fetched { ty: self.check(position, holder, ty, accepted, subject), place: Some(holder) }
    }

    #[inline]
    fn check(
        &mut self,
        position: usize,
        place: Place,
        ty: Type,
        accepted: Kinds,
        subject: Subject,
    ) -> Type {
        self.note_use(ty.sources(), accepted);
        if accepted.contains(ty.possible()) {
            return ty;
        }
        let corrected = self.judge(position, place, &ty, accepted, subject);
        self.infer(place, &ty, &corrected);
        corrected
    }

    #[inline]
    fn note_use(&mut self, sources: Sources, accepted: Kinds) {
        if sources != Sources::NONE {
            self.root.demands.record(sources, accepted);
        }
    }

    /// Reports `ty` if it does not fit, and returns what it is once the use has succeeded.
    /// `blamed` is the place whose history explains it.
    fn judge(
        &mut self,
        position: usize,
        blamed: Place,
        ty: &Type,
        accepted: Kinds,
        subject: Subject,
    ) -> Type {
        let misfit = ty.misfit(accepted);
        let on_every_path = !ty.possible().intersects(accepted);
        let provenance = self.state.get(blamed.slot).provenance;
        let tag = match subject {
            Subject::Value => Some(Tag::Exception),
            Subject::Pointer => Some(Tag::NotAPointer),
            Subject::Index => None,
        };
        if misfit.is_none() {
            tag.inspect(|&tag| self.may_raise(tag));
            // That a value can be copied is not worth remembering.
            return ty.narrowed(if accepted == Kinds::COPYABLE { Kinds::ANY } else { accepted });
        } else if misfit.contains(Kinds::EMPTY) {
            // Most instructions that consume an empty register leave the failure to a later one.
            let is_silent = self.at.instruction.row().params[position].role == Role::Store
                || matches!(self.at.instruction.op, Op::Move | Op::Send | Op::Capturemove);
            let tag = tag.filter(|_| !is_silent).map(|_| Tag::Exception);
            self.fault(
                Some(position),
                Problem::Empty { provenance, packed: None },
                tag,
                !ty.has_value(),
            );
        } else {
            let found = self.state.describe(ty, MAX_DEPTH);
            let mismatch =
                Mismatch { found, misfit, expected: Type::of(accepted), provenance, subject };
            self.fault(Some(position), Problem::Mismatch(mismatch.into()), tag, on_every_path);
        }
        ty.corrected(if accepted == Kinds::COPYABLE { Kinds::ANY } else { accepted })
    }

    /// Records that the value at `place`, which was `old`, is `new`.
    fn infer(&mut self, place: Place, old: &Type, new: &Type) {
        let (was, is) = (old.possible() & Kinds::ANY, new.possible());
        if !place.is_whole_slot() || was == is {
            if old != new {
                self.state.set_type(place, new.clone());
            }
        } else if was.contains(is) {
            self.state.refine(place.slot, self.at.site, |peer| peer.corrected(is));
        } else {
            // After a fault, the value is no longer like the others of its class.
            let old = self.state.get(place.slot);
            let value = Value {
                linked: old.linked,
                captured: old.captured,
                ..Value::new(new.clone(), Provenance::Inferred(self.at.site))
            };
            self.state.set(place.slot, value);
        }
    }

    fn dereference(&mut self, position: usize, holder: Place, accepted: Kinds) -> Fetched {
        let Fetched { ty: pointer_type, place: holder } =
            self.require(position, holder, Kinds::POINTER, Subject::Pointer);
        let mut pointer = pointer_type.as_pointer();
        if let Some(expiry) = pointer.expired.take() {
            let tag = if expiry.foreign { Tag::InvalidDereference } else { Tag::ExpiredPointer };
            self.fault(Some(position), Problem::Expired(expiry), Some(tag), !pointer.may_be_live());
            pointer =
                Pointer { untracked: pointer.untracked || pointer.targets.is_empty(), ..pointer };
            holder.inspect(|&holder| {
                self.state.set_type(holder, pointer_type.with_pointer(pointer.clone()))
            });
        } else if pointer.untracked {
            self.may_raise(Tag::ExpiredPointer);
        }

        let place = pointer.sole_target();
        place.inspect(|target| self.depend_on(target.slot));
        let target = place.map(|place| {
            let (ty, pointee) =
                (self.read(place).narrowed(pointer.pointee.possible()), &pointer.pointee);
            match pointee.is_settled() {
                true => ty.settled(),
                // What the pointer says of an element holds for every round.
                false if self.in_loop() && ty.has_value() && self.state.is_element(place) => {
                    ty.widened(pointee.possible())
                }
                false => ty,
            }
        });
        let ty = target
            .filter(|ty| ty.has_value() && !matches!(ty.detail(), Detail::Shared(_)))
            .unwrap_or(pointer.pointee);
        self.note_use(ty.sources(), accepted);
        if accepted.contains(ty.possible()) {
            return Fetched { ty, place };
        }

        let whole_target = place.filter(Place::is_whole_slot);
        let corrected = self.judge(
            position,
            whole_target.or(holder).unwrap_or(Place::of(PROCESS)),
            &ty,
            accepted,
            Subject::Value,
        );
        let kinds = corrected.possible();
        let fits = ty.possible().contains(kinds);
        match holder {
            _ if kinds == ty.possible() => {}
            Some(holder) if holder.is_whole_slot() && fits => {
                self.state
                    .refine(holder.slot, self.at.site, |peer| peer.with_pointee_corrected(kinds))
            }
            Some(holder) => self.state.set_type(holder, Type::pointer(&corrected, None)),
            None => {}
        }
        // A use of one element says nothing of the others.
        if let Some(target) = whole_target.filter(|_| fits) {
            self.infer(target, &ty, &corrected);
        }
        Fetched { ty: corrected, place: place.filter(|_| fits) }
    }

    /// The type at a place, for a use.
    #[inline]
    pub(super) fn read(&self, place: Place) -> Type {
        let whole = self.state.get(place.slot).ty.clone();
        if place.is_whole_slot() {
            return whole;
        }
        place.path().iter().fold(whole, |outer, &key| {
            if outer.possible() == Kinds::VECTOR {
                self.element_of(&outer, Some(key.0).filter(|_| !self.in_loop()))
            } else {
                outer.part(key)
            }
        })
    }

    /// What an element of a vector is. In a loop, what the first round happens to find there says
    /// little of what this instruction meets, so nothing is certain.
    pub(super) fn element_of(&self, vector: &Type, position: Option<u32>) -> Type {
        let element = vector.element_at(position);
        if self.in_loop() { element.weakened() } else { element.settled() }
    }

    /// Notes that an operand's value or size, and not just its type, can make a fault.
    #[inline]
    pub(super) fn by_value<'f>(&mut self, operand: &'f Fetched) -> &'f Type {
        self.root.demands.by_value |= operand.ty.sources().direct;
        if operand.ty.has_several_values() && !self.root.is_confirming && !self.in_loop() {
            self.fault(None, Problem::WorthALook, None, false);
        }
        self.carry_value(operand);
        &operand.ty
    }

    /// Notes that an operand's value may matter later, in another register.
    #[inline]
    pub(super) fn carry_value(&mut self, operand: &Fetched) {
        if let Some(place) = operand.place.filter(|_| {
            self.root.is_confirming && operand.ty.has_several_values() && !self.in_loop()
        }) {
            self.key_by(place.slot, true);
        }
    }
}
