//! Closures. One is a record of its registers, which a call unpacks and packs again.

use super::{Flow, Transfer};
use crate::analysis::cfg::slot;
use crate::analysis::domain::{Address, Fate, Location, Place, is_shared};
use crate::analysis::fault::Problem;
use crate::ir::MIN_CLOSURE_REGISTERS;
use crate::isa::{Kinds, Op};
use crate::types::{Head, Target, Type};

/// The key under which a closure keeps how many registers it has.
const SIZE: Type<'_> = Type::Integer(-1);

impl<'t> Transfer<'_, 't> {
    pub(super) fn new_closure(&mut self) -> Flow<()> {
        let Some(function) = self.instruction.operands[1].symbol() else {
            return self.write(Type::Any(Kinds::CLOSURE));
        };
        let size = Type::Token(self.state.registers.max(MIN_CLOSURE_REGISTERS.into()));
        self.write(self.types.record(Head::Closure(function), Type::EMPTY, [(SIZE, size)]))
    }

    pub(super) fn capture(&mut self) -> Flow<()> {
        let (mut closure, mut source) = (self.read(0)?, self.read(2)?);
        let number = self.instruction.operands[1].count().unwrap_or(0);
        if let Some(Type::Token(count)) = closure.ty.record().map(|record| record.get(SIZE))
            && u32::from(number) >= count
        {
            self.fault(Some(1), Problem::SlotOutOfRange { slot: number, count: count.into() })?;
        }
        match self.instruction.op {
            Op::Capturemove => self.take(2, source)?,
            Op::Capturecopy => {
                let copy = self.copy_of(2, &mut source)?;
                self.state.put(slot::HAND, copy);
            }
            _ => {
                let (address, key) = (self.locate(2)?, self.instruction.operands[0]);
                let shared = self.share(address);
                self.state.put(slot::HAND, shared);
                // A closure can share the very register that it lies in.
                if key == self.instruction.operands[2] {
                    closure.location = Location::Register(self.unshare(address));
                }
            }
        }
        if self.is_inside_itself(closure) {
            return Ok(());
        }
        let key = Type::Integer(number.into());
        self.retarget_part(closure.location, key, &Fate::Destroyed(self.site.0));
        if closure.ty.record().is_some() {
            let changed = self.types.with_field(self.record_now(closure), key, self.in_hand());
            self.state.write(self.types, &mut closure.location, changed);
        }
        self.put_within(closure.location, key);
        Ok(())
    }

    /// Moves a register's value to a cell, and gives what the register then holds.
    fn share(&mut self, address: Address) -> Type<'t> {
        let value = self.state.get(address);
        if is_shared(&value) {
            return value;
        }
        let cell = self.state.new_cell(Type::EMPTY);
        self.relocate(address, cell.map_or(Address::Unknown, Address::Root));
        let shared = self.types.node(Head::Shared(cell.map_or(Target::Unknown, Target::Root)), &[]);
        self.state.set(self.types, address, shared);
        shared
    }

    /// Where the running closure lies between calls.
    fn home(&self) -> Option<Location<'t>> {
        let layout = &self.env.cfg.layout;
        let pointer = self.state[layout.closure];
        (layout.has_closure() && pointer.pointer().is_some())
            .then_some(Location::Behind { holder: Address::Root(layout.closure), pointer })
    }

    /// Makes a closure's registers the local ones.
    pub(super) fn unpack_closure(&mut self) {
        let (Some(home), locals) = (self.home(), self.env.cfg.layout.locals.clone()) else {
            return;
        };
        let Some(closure) = self.value_at(home).ty.record() else {
            self.state.registers = u32::MAX;
            return self.havoc_slots(locals);
        };
        self.state.registers =
            if let Type::Token(size) = closure.get(SIZE) { size } else { u32::MAX };
        for (number, root) in (0..).zip(locals.clone()) {
            self.state.put(root, closure.get(Type::Integer(number)));
        }
        for (number, root) in
            (0..).zip(locals).filter(|it| closure.listed(Type::Integer(it.0)).is_some())
        {
            self.retarget_part(home, Type::Integer(number), &Fate::Moved(root.into()));
        }
    }

    /// Puts the local registers that the next call can read back into the running closure.
    pub(super) fn pack_closure(&mut self) {
        let (Some(mut home), cfg) = (self.home(), self.env.cfg) else { return };
        let locals = cfg.layout.locals.clone();
        self.state.tidy(locals.start, cfg.node(0).live);
        let value = self.value_at(home).ty;
        let Some(closure) = value.record() else { return };
        let is_local =
            |key| matches!(key, Type::Integer(number @ 0..) if number < locals.len() as i64);
        let registers = (0..)
            .zip(locals.clone())
            .map(|(number, root)| (Type::Integer(number), self.state[root]));
        let changed = self.types.record(
            closure.head,
            closure.rest,
            closure.fields().filter(|it| !is_local(it.0)).chain(registers),
        );
        if changed != value {
            self.state.write(self.types, &mut home, changed);
        }
        for (number, root) in (0..).zip(locals) {
            let within = |place: Place<'t>| Fate::Moved(place.then(Type::Integer(number)));
            self.retarget(Address::Root(root), || home.place().map_or(Fate::Lost, within));
        }
    }
}
