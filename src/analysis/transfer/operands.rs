//! From operands to values: finds registers, follows pointers, and checks what is there.

use super::{Edge, Flow, Transfer};
use crate::analysis::cfg::slot;
use crate::analysis::domain::{Address, Doubt, Location, Use, is_shared};
use crate::analysis::events::Detail;
use crate::analysis::fault::{Problem, Subject};
use crate::analysis::program::Site;
use crate::ir::{Access, GLOBAL_REGISTERS, Register, STATIC_REGISTERS, Set};
use crate::isa::{Kinds, Role, Yields};
use crate::types::{Head, Parts, Pointer, Target, Type};

/// The value of an operand.
#[derive(Clone, Copy, Debug)]
pub(super) struct Value<'t> {
    /// Its type, with no name or fold at the top.
    pub ty: Type<'t>,
    /// The value as the state has it, which can be a name.
    pub raw: Type<'t>,
    pub location: Location<'t>,
}

impl<'t> Value<'t> {
    /// A value that lies nowhere.
    pub fn of(ty: Type<'t>) -> Self {
        Self { ty, raw: ty, location: Location::UNKNOWN }
    }
}

impl<'t> Transfer<'_, 't> {
    #[inline]
    pub(super) fn register(&self, position: usize) -> Option<Register> {
        self.instruction.operands[position].register()
    }

    /// The slot of an operand that has this access and names a register of the frame, as nearly all do.
    #[inline(always)]
    pub(super) fn slot(&self, position: usize, access: Access) -> Option<u32> {
        let Register { set, index, .. } =
            self.register(position).filter(|it| it.access == access)?;
        let layout = &self.env.cfg.layout;
        if set == Set::Local {
            return (u32::from(index) < self.state.registers).then(|| layout.local(index));
        }
        let (first, count) = match (set, self.state.slots[layout.frame as usize]) {
            (Set::Parameters, _) => (layout.parameters.start, self.env.context.arguments?.into()),
            (Set::Arguments, Type::Token(size)) => (layout.arguments.start, size),
            _ => return None,
        };
        (u32::from(index) < count).then_some(first + u32::from(index))
    }

    /// The register that an operand names, after following `@` but not `*`.
    #[inline]
    pub(super) fn locate(&mut self, position: usize) -> Flow<Address> {
        match self.slot(position, Access::Direct) {
            Some(root) => Ok(Address::Root(root)),
            None => self.locate_in_full(position),
        }
    }

    fn locate_in_full(&mut self, position: usize) -> Flow<Address> {
        let Some(Register { access, set, index }) = self.register(position) else {
            return Ok(Address::Unknown);
        };
        let address = self.address(position, set, index.into())?;
        if access != Access::Indirect {
            return Ok(address);
        }
        if !self.instruction.row.params[position].modes.indirect {
            return self.fault(Some(position), Problem::Access(access)).map(|()| Address::Unknown);
        }
        let location = Location::Register(self.unshare(address));
        match self.check(position, location, Kinds::INTEGER, Subject::Index)?.ty {
            Type::Integer(index) => self.address(position, set, index),
            _ => Ok(Address::Unknown),
        }
    }

    /// Like [`Self::locate`], for an operand that must be a register itself.
    pub(super) fn locate_directly(&mut self, position: usize) -> Flow<Address> {
        if self.register(position).is_some_and(|register| register.access == Access::Pointer) {
            return self
                .fault(Some(position), Problem::Access(Access::Pointer))
                .map(|()| Address::Unknown);
        }
        self.locate(position)
    }

    pub(super) fn address(&mut self, position: usize, set: Set, index: i64) -> Flow<Address> {
        let layout = &self.env.cfg.layout;
        let count = match set {
            Set::Local => self.state.registers,
            Set::Parameters => self.env.context.arguments.map_or(u32::MAX, u32::from),
            Set::Arguments => self.frame_size(Some(position))?.map_or(u32::MAX, u32::from),
            Set::Static => STATIC_REGISTERS.into(),
            Set::Global => GLOBAL_REGISTERS.into(),
        };
        if !(0..count.into()).contains(&index) {
            self.fault(Some(position), Problem::OutOfRange { set, index, count })?;
            if set != Set::Local {
                return Ok(Address::Unknown);
            }
            // One count that is too low is one mistake, however many registers lie past it.
            self.state.registers = u32::MAX;
            for index in (count as usize..layout.is_named.len()).filter(|&it| layout.is_named[it]) {
                self.state[layout.local(index as u16)] = Type::UNKNOWN;
            }
        }
        let Ok(index) = u16::try_from(index) else { return Ok(Address::Unknown) };
        let slot = |slots: &std::ops::Range<u32>| {
            slots.clone().nth(index.into()).map_or(Address::Unknown, Address::Root)
        };
        Ok(match set {
            Set::Local if usize::from(index) < layout.is_named.len() => {
                Address::Root(layout.local(index))
            }
            Set::Local => slot(&layout.locals),
            Set::Parameters => slot(&layout.parameters),
            Set::Arguments => slot(&layout.arguments),
            Set::Static => {
                Address::of_static(self.env.program.rank(self.env.context.statics_of), index)
            }
            Set::Global => Address::of_global(index),
        })
    }

    /// Where a register's value lies, which is elsewhere if `capture` has shared it.
    pub(super) fn unshare(&mut self, address: Address) -> Address {
        let mut value = self.state.get(address);
        if value.is_union() && value.parts().iter().any(is_shared) {
            value = self.split(&mut Location::Register(address), value.parts());
        }
        match value.head() {
            Some(Head::Shared(Target::Root(cell))) => Address::Root(cell),
            Some(Head::Shared(_)) => Address::Unknown,
            _ => address,
        }
    }

    /// An operand's value, which has a type that the instruction's row accepts.
    #[inline(always)]
    pub(super) fn read(&mut self, position: usize) -> Flow<Value<'t>> {
        let accepts = self.instruction.row.params[position].accepts;
        if let Some(root) = self.slot(position, Access::Direct) {
            let raw = self.state.slots[root as usize];
            let ty = self.state.resolve(raw);
            if self.is_accepted(ty, accepts) {
                return Ok(Value { ty, raw, location: Location::Register(Address::Root(root)) });
            }
        }
        self.read_in_full(position, accepts)
    }

    /// Whether a use takes a value as it is, and nothing is to be learnt or noted.
    #[inline(always)]
    fn is_accepted(&self, ty: Type<'t>, accepts: Kinds) -> bool {
        let is_plain = match ty {
            Type::Variable(..) => false,
            Type::Node(node) => {
                !matches!(node.head, Head::Union | Head::Shared(_) | Head::Folded(_))
            }
            _ => true,
        };
        is_plain
            && accepts.contains(ty.kinds())
            && !ty.is_never()
            && self.shared.notes.detail < Detail::Operands
    }

    /// The value of an operand with `*`, if it is one known value that a use takes as it is.
    #[inline]
    fn read_exact_target(&self, position: usize, accepts: Kinds) -> Option<Value<'t>> {
        let holder = self.slot(position, Access::Pointer)?;
        let pointer = self.state.slots[holder as usize];
        let Pointer { target: Target::Root(root), path, .. } = pointer.pointer()? else {
            return None;
        };
        let raw = self.state.load(self.types, root, path)?;
        let (ty, holder) = (self.state.resolve(raw), Address::Root(holder));
        let can_follow = self.instruction.row.params[position].modes.pointer;
        (can_follow && self.is_accepted(ty, accepts & Kinds::ANY)).then_some(Value {
            ty,
            raw,
            location: Location::Behind { holder, pointer },
        })
    }

    fn read_in_full(&mut self, position: usize, accepts: Kinds) -> Flow<Value<'t>> {
        if let Some(value) = self.read_exact_target(position, accepts) {
            return Ok(value);
        }
        let is_followed = self.register(position).is_some_and(|it| it.access == Access::Pointer);
        let can_follow = self.instruction.row.params[position].modes.pointer;
        let address =
            if can_follow { self.locate(position)? } else { self.locate_directly(position)? };
        let address = self.unshare(address);
        let location = match (is_followed, can_follow) {
            (true, true) => self.follow(position, address)?,
            (true, false) => Location::UNKNOWN,
            (false, _) => Location::Register(address),
        };
        let found = (self.shared.notes.detail == Detail::Operands).then(|| self.state.get(address));
        let value = self.check(position, location, accepts, Subject::Value);
        if let Some(found) = found {
            // A wrong value is shown as it was found, and one that is changed as it is afterwards.
            if value.is_err() || self.is_unsettled && self.state.path.is_recovering {
                self.note(position, found, false);
            } else if self.instruction.row.params[position].role != Role::Mutate {
                self.note(position, self.state.get(address), false);
            }
        }
        value
    }

    /// Like [`Self::read`], for an instruction that treats the variants of a value differently
    /// although it accepts them all.
    #[inline]
    pub(super) fn read_variant(&mut self, position: usize) -> Flow<Value<'t>> {
        let mut value = self.read(position)?;
        if value.ty.is_union() {
            self.split(&mut value.location, value.ty.parts());
            value = self.value_at(value.location);
        }
        Ok(value)
    }

    #[inline]
    pub(super) fn value_at(&self, location: Location<'t>) -> Value<'t> {
        let raw = self.state.read(self.types, location);
        Value { ty: self.types.unfold(self.state.resolve(raw)), raw, location }
    }

    /// The target of the pointer in a register.
    fn follow(&mut self, position: usize, holder: Address) -> Flow<Location<'t>> {
        let mut value =
            self.check(position, Location::Register(holder), Kinds::POINTER, Subject::Pointer)?;
        match (value.ty, value.ty.head()) {
            (_, Some(Head::Pointer(Target::Expired { by, is_foreign }))) => {
                self.fault(Some(position), Problem::Expired { by: Site(by), is_foreign })?;
                self.state.set(self.types, holder, Type::Any(Kinds::POINTER));
                return Ok(Location::UNKNOWN);
            }
            (_, Some(_)) => {}
            (Type::Variable(id, _), _) => {
                let target = self.variable(id, Use::Target);
                self.refine(&mut value, self.types.pointer_to(target));
            }
            _ => {
                let target = self.state.name(Type::ANY, self.state.is_free(value.raw));
                self.refine(&mut value, self.types.pointer_to(target));
            }
        }
        Ok(value
            .ty
            .pointer()
            .map_or(Location::UNKNOWN, |_| Location::Behind { holder, pointer: value.ty }))
    }

    /// The value at a location, once it is sure to have one of the kinds that a use accepts.
    pub(super) fn check(
        &mut self,
        position: usize,
        mut location: Location<'t>,
        accepts: Kinds,
        subject: Subject,
    ) -> Flow<Value<'t>> {
        let mut value = self.value_at(location);
        if value.ty.is_union() {
            let groups = self.groups(value.ty, accepts);
            self.split(&mut location, &groups);
            value = self.value_at(location);
        }
        let kinds = value.ty.kinds();
        if !kinds.intersects(accepts) {
            let problem = match value.ty {
                Type::EMPTY => Problem::Empty { packed: None },
                found => Problem::Mismatch {
                    found: self.state.describe(self.types, found),
                    expected: accepts,
                    subject,
                },
            };
            self.fault(Some(position), problem)?;
            match location {
                Location::Register(address) => self.state.set(self.types, address, Type::ANY),
                Location::Behind { holder, .. } => {
                    self.state.set(self.types, holder, Type::Any(Kinds::POINTER))
                }
            }
            return Ok(Value::of(Type::Any(accepts)));
        }
        if let Type::Variable(id, _) = value.ty {
            self.shared.variables.demand(id, accepts);
        }
        // That a value can be copied is not worth knowing.
        let accepts = if accepts == Kinds::COPYABLE { Kinds::ANY } else { accepts };
        let is_news = !matches!(value.ty, Type::Variable(..));
        // A variable that can only be one kind of scalar has nothing more to stand for.
        let is_settled =
            !is_news && (kinds & accepts).is_single() && Kinds::SCALAR.contains(kinds & accepts);
        if is_settled || !accepts.contains(kinds) {
            let narrowed = if is_settled {
                Type::Any(kinds & accepts)
            } else {
                self.types.of_kinds(value.ty, accepts)
            };
            self.refine(&mut value, narrowed);
            if self.shared.notes.detail >= Detail::Changes && is_news && accepts != Kinds::ANY {
                let (Location::Register(address) | Location::Behind { holder: address, .. }) =
                    value.location;
                self.note(position, self.state.get(address), true);
            }
        }
        Ok(value)
    }

    /// The parts of a union that a use treats differently.
    fn groups(&self, union: Type<'t>, accepts: Kinds) -> Parts<'t> {
        let (mut groups, mut together) = (Parts::new(), Parts::new());
        for &variant in union.parts() {
            let is_indifferent =
                accepts.contains(Kinds::COPYABLE) || variant.kinds() == Kinds::ATOM;
            let group = if is_indifferent && variant.kinds().intersects(accepts) {
                &mut together
            } else {
                &mut groups
            };
            group.push(variant);
        }
        groups.extend((!together.is_empty()).then(|| self.types.union(&mut together)));
        groups
    }

    /// Goes on with the value at a location being the first of some cases, which it gives, and
    /// forks for each of the others.
    pub(super) fn split(&mut self, location: &mut Location<'t>, cases: &[Type<'t>]) -> Type<'t> {
        if cases.len() > 1 {
            self.take_step(
                self.state.is_free(self.state.read(self.types, *location)),
                Doubt::Variant,
            );
            for &case in &cases[1..] {
                let mut state = self.shared.pool.copy(&self.state);
                state.refine(self.types, &mut { *location }, case);
                self.edges.push(Edge::Again {
                    node: self.node,
                    state,
                    answers: self.answers.to_replay(),
                });
            }
            self.state.refine(self.types, location, cases[0]);
        }
        cases[0]
    }

    /// The value in one of the machine's own slots, as one variant.
    #[inline]
    pub(super) fn variant_in(&mut self, root: u32) -> Type<'t> {
        match self.state[root] {
            union if union.is_union() => {
                self.split(&mut Location::Register(Address::Root(root)), union.parts())
            }
            value => self.types.unfold(value),
        }
    }

    /// Notes that a value has a narrower type.
    pub(super) fn refine(&mut self, value: &mut Value<'t>, ty: Type<'t>) {
        self.state.refine(self.types, &mut value.location, ty);
        *value = match value.location {
            Location::Register(Address::Unknown) => Value::of(ty),
            location => Value { raw: self.state.read(self.types, location), ty, location },
        };
    }

    /// Gives a value a name, so that what is learnt of it can be remembered.
    pub(super) fn name(&mut self, value: &mut Value<'t>) {
        if !value.ty.is_constant() && !matches!(value.raw, Type::Symbolic { .. }) {
            let named = self.state.name(value.raw, false);
            self.state.refine(self.types, &mut value.location, named);
            value.raw = Some(self.state.read(self.types, value.location))
                .filter(|&it| it == named)
                .unwrap_or(value.raw);
        }
    }

    /// The unknown value that a use of another gives.
    pub(super) fn variable(&mut self, id: u32, how: Use<'t>) -> Type<'t> {
        Type::Variable(self.shared.variables.take(id, how, Some(self.site)), Kinds::ANY)
    }

    fn note(&mut self, position: usize, value: Type<'t>, is_news: bool) {
        let ty = self.state.describe(self.types, value);
        self.shared.notes.add(self.types, self.site, position, ty, is_news);
    }

    /// Notes the types of the registers that the instruction has just written.
    pub(super) fn note_changes(&mut self) {
        let (row, layout) = (self.instruction.row, &self.env.cfg.layout);
        let is_all = self.shared.notes.detail > Detail::Results;
        if self.is_unsettled && self.state.path.is_recovering
            || !is_all && !matches!(row.yields, Yields::Varies(_) | Yields::PointerTo(_))
        {
            return;
        }
        for (position, (param, operand)) in
            row.params.iter().zip(self.instruction.operands).enumerate()
        {
            let is_swapped = row.params[0].role == Role::Probe;
            let is_changed =
                param.role == Role::Write || is_all && (param.role == Role::Mutate || is_swapped);
            let Some(Register { access, set, index }) = operand.register().filter(|_| is_changed)
            else {
                continue;
            };
            let is_overwritten = position > 0
                && !is_swapped
                && self.register(0).is_some_and(|it| (it.set, it.index) == (set, index));
            let slot =
                |slots: &std::ops::Range<u32>| slots.clone().nth(index.into()).map(Address::Root);
            let address = match set {
                _ if access == Access::Indirect || is_overwritten => None,
                Set::Local => Some(Address::Root(layout.local(index))),
                Set::Parameters => slot(&layout.parameters),
                Set::Arguments => slot(&layout.arguments),
                Set::Static => Some(Address::of_static(
                    self.env.program.rank(self.env.context.statics_of),
                    index,
                )),
                Set::Global => Some(Address::of_global(index)),
            };
            if let Some(address) = address {
                self.note(position, self.state.get(address), true);
            }
        }
    }

    /// What is between two places.
    #[inline]
    pub(super) fn in_hand(&self) -> Type<'t> {
        self.state[slot::HAND]
    }
}
