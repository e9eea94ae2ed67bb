//! Moving values between places. A value on its way lies in [`slot::HAND`], where pointers can
//! follow it.

use super::operands::Value;
use super::{Flow, Transfer};
use crate::analysis::cfg::slot;
use crate::analysis::domain::{Address, Doubt, FIRST_CELL, Fate, Location, Place, is_shared};
use crate::analysis::events::Detail;
use crate::analysis::fault::Problem;
use crate::ir::{Access, Register, Set};
use crate::isa::Kinds;
use crate::limits;
use crate::types::{Contents, Head, Pointer, Target, Type, root_bit};

const HAND: Address = Address::Root(slot::HAND);

impl<'t> Transfer<'_, 't> {
    /// Stores a new value in the instruction's target, unless that is `void`.
    #[inline(always)]
    pub(super) fn write(&mut self, value: Type<'t>) -> Flow<()> {
        // The new value can be a pointer into the one that it replaces.
        match self.plain_target().filter(|&root| value.roots() & root_bit(root) == 0) {
            Some(root) => {
                self.state.put_slot(root, value);
                Ok(())
            }
            None => self.write_in_full(value),
        }
    }

    fn write_in_full(&mut self, value: Type<'t>) -> Flow<()> {
        let target = self.target()?;
        self.state.put(slot::HAND, value);
        self.deliver(target);
        Ok(())
    }

    /// Whether a slot's value can be moved or destroyed with no more ado.
    #[inline(always)]
    fn is_plain(&self, root: u32) -> bool {
        let value = self.state.slots[root as usize];
        let is_shared = value.head().is_some() && value.contents().has(Contents::SHARED);
        !self.state.is_target(root) && !is_shared
    }

    /// The slot that the instruction's result goes to, if it can just be overwritten.
    #[inline(always)]
    fn plain_target(&self) -> Option<u32> {
        let is_argument = |root| self.env.cfg.layout.arguments.contains(&root);
        self.slot(0, Access::Direct).filter(|&root| {
            self.state.slots[root as usize].is_empty() || self.is_plain(root) && !is_argument(root)
        })
    }

    /// The register that the instruction's result goes to, or `None` for `void`.
    pub(super) fn target(&mut self) -> Flow<Option<Address>> {
        let Some(register) = self.register(0) else { return Ok(None) };
        if let Some(root) = self.plain_target() {
            return Ok(Some(Address::Root(root)));
        }
        let address = self.locate_directly(0)?;
        if let (Set::Arguments, Address::Root(root)) = (register.set, address)
            && !self.variant_in(root).kinds().intersects(Kinds::EMPTY)
        {
            self.fault(Some(0), Problem::SlotFilledTwice)?;
        }
        Ok(Some(self.unshare(address)))
    }

    /// Puts the value in hand into a register, or destroys it.
    pub(super) fn deliver(&mut self, target: Option<Address>) {
        let Some(target) = target else { return self.destroy(HAND) };
        if let Address::Root(root @ ..FIRST_CELL) = target
            && !self.state.is_target(root)
            && !self.state.is_target(slot::HAND)
        {
            let value = std::mem::replace(&mut self.state[slot::HAND], Type::EMPTY);
            return self.state.put_slot(root, value);
        }
        if target == Address::Unknown {
            self.havoc_set(0);
        }
        self.destroy(target);
        self.relocate(HAND, target);
    }

    #[inline]
    pub(super) fn destroy(&mut self, address: Address) {
        let (was_empty, site) = (self.state.get(address).is_empty(), self.site.0);
        self.state.set(self.types, address, Type::EMPTY);
        if !was_empty {
            self.retarget(address, || Fate::Destroyed(site));
        }
    }

    /// Moves a value to an empty register.
    #[inline]
    pub(super) fn relocate(&mut self, from: Address, to: Address) {
        let value = self.state.get(from);
        self.state.set(self.types, from, Type::EMPTY);
        self.state.set(self.types, to, value);
        self.retarget(from, || to.place().map_or(Fate::Lost, Fate::Moved));
    }

    #[inline]
    pub(super) fn retarget(&mut self, address: Address, fate: impl FnOnce() -> Fate<'t>) {
        if Location::Register(address).root().is_some_and(|root| self.state.is_target(root)) {
            self.retarget_in_full(address, fate);
        }
    }

    #[inline(never)]
    fn retarget_in_full(&mut self, address: Address, fate: impl FnOnce() -> Fate<'t>) {
        if let Some(place) = address.place() {
            self.state.retarget(self.types, &place, true, &fate());
        }
    }

    /// Whether the value in hand is the very container that it is to go into. If so, it is gone.
    pub(super) fn is_inside_itself(&mut self, container: Value<'t>) -> bool {
        let is_gone = self.state.read(self.types, container.location).is_empty();
        if is_gone {
            self.deliver(None);
        }
        is_gone
    }

    /// Notes that the value in hand has become part of the value at a location.
    pub(super) fn put_within(&mut self, container: Location<'t>, step: Type<'t>) {
        let roots = std::mem::replace(&mut self.state[slot::HAND], Type::EMPTY).roots();
        if roots != 0 {
            self.state.note_escapes(roots, self.state.read(self.types, container));
        }
        self.retarget(HAND, || {
            container.place().map_or(Fate::Lost, |place| Fate::Moved(place.then(step)))
        });
    }

    /// Tells the pointers to part of the value at a location what becomes of that part.
    pub(super) fn retarget_part(
        &mut self,
        container: Location<'t>,
        step: Type<'t>,
        fate: &Fate<'t>,
    ) {
        if container.root().is_some_and(|root| self.state.is_target(root))
            && let Some(place) = container.place()
        {
            self.state.retarget(self.types, &place.then(step), true, fate);
        }
    }

    /// Takes an operand that has been read into the hand: the value itself, or a copy of one that
    /// is behind a pointer or shared.
    pub(super) fn take(&mut self, position: usize, mut value: Value<'t>) -> Flow<()> {
        match value.location {
            Location::Register(Address::Unknown) => {
                self.havoc_set(position);
                self.state.put(slot::HAND, value.raw);
            }
            Location::Register(_) => {
                let address = self.locate(position)?;
                self.relocate(address, HAND);
                if is_shared(&self.in_hand()) {
                    self.state.put(slot::HAND, value.raw);
                }
            }
            Location::Behind { .. } => {
                let copy = self.copy_of(position, &mut value)?;
                self.state.put(slot::HAND, copy);
            }
        }
        Ok(())
    }

    /// A copy of a value. Both get one name, if there is something left to learn of them.
    pub(super) fn copy_of(&mut self, position: usize, value: &mut Value<'t>) -> Flow<Type<'t>> {
        if is_uncopyable(value.ty) {
            self.fault(
                Some(position),
                Problem::HoldsUncopyable(self.state.describe(self.types, value.ty)),
            )?;
            return Ok(Type::ANY);
        }
        let is_open = matches!(value.ty, Type::Any(_) | Type::Range(_) | Type::Variable(..))
            || matches!(value.ty.head(), Some(Head::Union | Head::Except(_) | Head::Text));
        if is_open {
            self.name(value);
        }
        Ok(value.raw)
    }

    /// Forgets every register that an operand with `@` could be.
    fn havoc_set(&mut self, position: usize) {
        let Some(Register { access: Access::Indirect, set, .. }) = self.register(position) else {
            return;
        };
        let layout = &self.env.cfg.layout;
        match set {
            Set::Local => self.havoc_slots(layout.locals.clone()),
            Set::Parameters => self.havoc_slots(layout.parameters.clone()),
            Set::Arguments => self.havoc_slots(layout.arguments.clone()),
            Set::Static | Set::Global => self.havoc_statics(),
        }
    }

    pub(super) fn havoc_slots(&mut self, slots: std::ops::Range<u32>) {
        for root in slots {
            self.havoc(Address::Root(root));
        }
    }

    fn havoc(&mut self, address: Address) {
        let value = self.state.get(address);
        self.state.havoc_reachable(self.types, value);
        self.state.set(self.types, address, Type::UNKNOWN);
        self.retarget(address, || Fate::Lost);
    }

    pub(super) fn havoc_statics(&mut self) {
        if !self.state[slot::STATICS].is_empty() {
            self.havoc(Address::Root(slot::STATICS));
            self.state.put(slot::STATICS, self.types.record(Head::Struct, Type::UNKNOWN, []));
        }
    }

    /// A `nop` can stand for a line with a mistake, which could have done anything to what it names.
    pub(super) fn nop(&mut self) {
        let (cfg, node) = (self.env.cfg, self.env.cfg.node(self.node));
        let lines = &self.env.program.module[node.body].broken_lines;
        let Ok(at) = lines.binary_search_by_key(&node.index, |line| line.index) else { return };
        let layout = &cfg.layout;
        for &Register { access, set, index } in &lines[at].registers {
            match set {
                Set::Local if access == Access::Indirect => self.havoc_slots(layout.locals.clone()),
                Set::Local if usize::from(index) < layout.is_named.len() => {
                    self.havoc(Address::Root(layout.local(index)));
                }
                Set::Parameters => self.havoc_slots(layout.parameters.clone()),
                Set::Static | Set::Global => self.havoc_statics(),
                Set::Local | Set::Arguments => {}
            }
        }
        self.havoc_slots(layout.arguments.clone());
        self.havoc_slots(layout.frame..layout.handlers.start + 1);
        self.state.put(slot::CAUGHT, Type::UNKNOWN);
        self.shared.mail.open(self.types);
        self.take_step(false, Doubt::Condition);
        self.events.lose(self.state.path);
    }

    pub(super) fn move_value(&mut self) -> Flow<()> {
        if let Some(target) = self.plain_target()
            && let Some(source) = self.slot(1, Access::Direct).filter(|&it| self.is_plain(it))
            && !self.state.slots[source as usize].kinds().intersects(Kinds::EMPTY)
            && self.shared.notes.detail < Detail::Operands
        {
            let slots = &mut self.state.slots;
            slots[target as usize] = std::mem::replace(&mut slots[source as usize], Type::EMPTY);
            return Ok(());
        }
        let target = self.target()?;
        let mut source = self.locate_directly(1)?;
        // The kernel passes emptiness on, which a loop that moves values along can rely on.
        let passes_emptiness = |register: Register| {
            self.state.get(source).kinds().intersects(Kinds::EMPTY)
                && self
                    .slot(0, Access::Direct)
                    .is_some_and(|it| self.env.cfg.layout.locals.contains(&it))
                && register.set == Set::Local
                && self.env.cfg.is_filled(self.env.program, self.node, register.index).is_none()
        };
        if !self.register(1).is_some_and(passes_emptiness) {
            let value = self.read(1)?;
            if matches!(value.location, Location::Register(Address::Unknown))
                && !is_shared(&self.state.get(source))
            {
                self.take(1, value)?;
                source = HAND;
            }
        }
        self.relocate(source, HAND);
        self.deliver(target);
        Ok(())
    }

    pub(super) fn copy(&mut self) -> Flow<()> {
        let mut source = self.read(1)?;
        let copy = self.copy_of(1, &mut source)?;
        self.write(copy)
    }

    pub(super) fn swap(&mut self) -> Flow<()> {
        let (left, right) = (self.locate_directly(0)?, self.locate_directly(1)?);
        if left == Address::Unknown || right == Address::Unknown {
            (0..2).for_each(|position| self.havoc_set(position));
            [left, right].into_iter().for_each(|address| self.havoc(address));
        } else if left != right {
            self.relocate(left, HAND);
            self.relocate(right, left);
            self.relocate(HAND, right);
        }
        Ok(())
    }

    /// `ptr`
    pub(super) fn point(&mut self) -> Flow<()> {
        let source = self.read(1)?;
        let pointer = self.pointer_to(source.location);
        self.write(pointer)
    }

    pub(super) fn pointer_to(&mut self, location: Location<'t>) -> Type<'t> {
        match (location, location.place()) {
            (Location::Behind { pointer, .. }, _) => pointer,
            (_, Some(Place { root, path })) => {
                self.types.pointer(Target::Root(root), &path, Type::NEVER)
            }
            _ => Type::Any(Kinds::POINTER),
        }
    }

    /// A pointer to `part`, which one step leads to from the value at a location.
    pub(super) fn pointer_within(
        &mut self,
        container: Location<'t>,
        step: Type<'t>,
        part: Type<'t>,
    ) -> Type<'t> {
        let Some(Place { root, mut path }) = container.place() else {
            return self.types.pointer_to(part);
        };
        if path.len() >= limits::PATH {
            path.clear();
            path.push(Pointer::SOMEWHERE);
        }
        path.extend((path.last() != Some(&Pointer::SOMEWHERE)).then_some(step));
        let is_exact = self.state.load(self.types, root, &path).is_some();
        self.types.pointer(Target::Root(root), &path, if is_exact { Type::NEVER } else { part })
    }

    pub(super) fn allocate(&mut self) {
        self.state.destroy_slots(self.types, self.env.cfg.layout.locals.clone(), self.site.0);
        self.state.registers = self.register(0).map_or(0, |count| count.index.into());
    }
}

/// Whether a value is, or surely holds, one that the kernel cannot copy.
fn is_uncopyable(ty: Type<'_>) -> bool {
    match (ty.record(), ty.vector()) {
        _ if !ty.contents().has(Contents::UNCOPYABLE) => false,
        (Some(record), _) => record.fields().any(|(_, field)| is_uncopyable(field)),
        (_, Some(vector)) => vector.items.iter().any(|&item| is_uncopyable(item)),
        _ => Kinds::UNCOPYABLE.contains(ty.kinds()),
    }
}
