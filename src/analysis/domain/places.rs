//! Reads and writes values where they lie, in registers or through pointers.
//!
//! A place is a root and a path. Where the path leads to exactly one value, a write replaces that.
//! Otherwise the write is *weak*: each value that the path could lead to may now also be the new
//! one, and the pointer that was written through remembers the new value as its view.

use std::ops::{Range, RangeInclusive};

use smallvec::SmallVec;

use super::State;
use super::weak::{load_weakly, write_weakly};
use crate::analysis::cfg::slot;
use crate::ir::STATIC_REGISTERS;
use crate::isa::Kinds;
use crate::types::{Contents, Head, Parts, Pointer, Target, Type, Types, VIEW_BIT, root_bit};

/// A register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Address {
    /// A slot or a cell.
    Root(u32),
    /// The static or global register with this key in [`slot::STATICS`].
    Static(i32),
    /// One that `@` or a lost cell hides.
    Unknown,
}

/// Where an operand's value lies.
#[derive(Clone, Copy, Debug)]
pub enum Location<'t> {
    Register(Address),
    /// The target of `pointer`, which lies in the register `holder`.
    Behind {
        holder: Address,
        pointer: Type<'t>,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place<'t> {
    pub root: u32,
    pub path: SmallVec<[Type<'t>; 4]>,
}

impl<'t> Place<'t> {
    #[must_use]
    pub fn then(mut self, step: Type<'t>) -> Self {
        self.path.push(step);
        self
    }
}

impl From<u32> for Place<'_> {
    fn from(root: u32) -> Self {
        Self { root, path: SmallVec::new() }
    }
}

impl Address {
    /// The keys of the globals in [`slot::STATICS`].
    pub const GLOBAL_KEYS: Range<i64> = i64::MIN..0;
    /// The keys of the statics of all functions.
    pub const STATIC_KEYS: Range<i64> = 0..i64::MAX;

    pub fn of_global(index: u16) -> Self {
        Self::Static(-1 - i32::from(index))
    }

    /// A static register of the function with this [rank](crate::analysis::program::Program::rank).
    pub fn of_static(rank: u32, index: u16) -> Self {
        Self::Static(rank as i32 * i32::from(STATIC_REGISTERS) + i32::from(index))
    }

    /// The keys of the statics of the functions with these ranks.
    pub fn static_keys(ranks: &RangeInclusive<u32>) -> Range<i64> {
        let first = |rank: u32| i64::from(rank) * i64::from(STATIC_REGISTERS);
        first(*ranks.start())..first(*ranks.end()) + i64::from(STATIC_REGISTERS)
    }

    pub fn place<'t>(self) -> Option<Place<'t>> {
        match self {
            Self::Root(root) => Some(root.into()),
            Self::Static(key) => Some(Place::from(slot::STATICS).then(Type::Integer(key.into()))),
            Self::Unknown => None,
        }
    }
}

impl<'t> Location<'t> {
    pub const UNKNOWN: Self = Self::Register(Address::Unknown);

    pub fn place(self) -> Option<Place<'t>> {
        match self {
            Self::Register(address) => address.place(),
            Self::Behind { pointer, .. } => match pointer.pointer()? {
                Pointer { target: Target::Root(root), path, .. } => {
                    Some(Place { root, path: path.into() })
                }
                _ => None,
            },
        }
    }

    pub fn root(self) -> Option<u32> {
        match self {
            Self::Register(Address::Root(root)) => Some(root),
            Self::Register(Address::Static(_)) => Some(slot::STATICS),
            Self::Register(Address::Unknown) => None,
            Self::Behind { pointer, .. } => match pointer.head()? {
                Head::Pointer(Target::Root(root)) => Some(root),
                _ => None,
            },
        }
    }
}

/// Whether a new type is more knowledge of the same value, or a different value.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Change {
    Refinement,
    Write,
}

impl<'t> State<'t> {
    #[inline]
    pub fn get(&self, address: Address) -> Type<'t> {
        match address {
            Address::Root(root) => self[root],
            Address::Static(key) => self.get_static(key),
            Address::Unknown => Type::UNKNOWN,
        }
    }

    #[inline(never)]
    fn get_static(&self, key: i32) -> Type<'t> {
        self[slot::STATICS].record().map_or(Type::UNKNOWN, |it| it.get(Type::Integer(key.into())))
    }

    /// Like [`Self::put`], for any register.
    #[inline]
    pub fn set(&mut self, types: &Types<'t>, address: Address, value: Type<'t>) {
        match address {
            Address::Root(root) => {
                self.written |= root_bit(root) * u64::from(root >= super::FIRST_CELL);
                self.put(root, value);
            }
            Address::Static(key) => self.set_static(types, key, value),
            Address::Unknown => {}
        }
    }

    #[inline(never)]
    fn set_static(&mut self, types: &Types<'t>, key: i32, value: Type<'t>) {
        if let Some(statics) = self[slot::STATICS].record() {
            self.written |= root_bit(slot::STATICS);
            self.put(slot::STATICS, types.with_field(statics, Type::Integer(key.into()), value));
        }
    }

    /// The value at the end of a path, if the path leads to exactly one.
    #[inline]
    pub fn load(&self, types: &Types<'t>, root: u32, path: &[Type<'t>]) -> Option<Type<'t>> {
        path.iter()
            .try_fold(self[root], |value, &step| part(types.unfold(self.resolve(value)), step))
    }

    /// What a pointer that has not expired leads to.
    pub fn target_of(&self, types: &Types<'t>, pointer: Pointer<'t>) -> Type<'t> {
        let view = Some(pointer.view).filter(|view| !view.is_never());
        let Target::Root(root) = pointer.target else { return view.unwrap_or(Type::ANY) };
        let target = self
            .load(types, root, pointer.path)
            .or(view)
            .unwrap_or_else(|| load_weakly(types, self.strip(types, self[root]), pointer.path));
        // After a join, the place can be empty on paths on which the pointer leads elsewhere.
        let target = types.of_kinds(target, Kinds::ANY);
        if target.is_never() { Type::ANY } else { target }
    }

    #[inline]
    pub fn read(&self, types: &Types<'t>, location: Location<'t>) -> Type<'t> {
        match location {
            Location::Register(address) => self.get(address),
            Location::Behind { pointer, .. } => {
                pointer.pointer().map_or(Type::ANY, |it| self.target_of(types, it))
            }
        }
    }

    /// Whether a write to a location replaces one known value.
    pub fn is_exact(&self, types: &Types<'t>, location: Location<'t>) -> bool {
        match location {
            Location::Register(address) => address != Address::Unknown,
            Location::Behind { pointer, .. } => pointer.pointer().is_some_and(|pointer| {
                matches!(pointer.target, Target::Root(root) if self.load(types, root, pointer.path).is_some())
            }),
        }
    }

    /// Notes that the value at a location, and each copy of it, has a narrower type or a name.
    pub fn refine(&mut self, types: &Types<'t>, location: &mut Location<'t>, ty: Type<'t>) {
        let known = self.read(types, *location);
        match *location {
            _ if matches!(known, Type::Symbolic { .. }) => self.narrow(known, ty),
            Location::Register(address) => {
                let written = self.written;
                self.set(types, address, ty);
                self.written = written;
            }
            Location::Behind { .. } => {
                match location.place().filter(|_| self.is_exact(types, *location)) {
                    Some(Place { root, path }) => {
                        let value = self.updated(types, self[root], &path, ty, Change::Refinement);
                        self.put(root, value);
                    }
                    None => self.set_view(types, location, ty),
                }
            }
        }
    }

    /// Changes the value at a location in place.
    #[inline]
    pub fn write(&mut self, types: &Types<'t>, location: &mut Location<'t>, value: Type<'t>) {
        let (roots, value) = (value.roots(), self.bounded(types, value));
        self.note_escapes(roots, value);
        if let Location::Register(address @ Address::Root(root)) = *location
            && !self.is_target(root)
        {
            return self.set(types, address, value);
        }
        self.write_target(types, location, value);
    }

    /// Changes a value that pointers may lead to.
    fn write_target(&mut self, types: &Types<'t>, location: &mut Location<'t>, value: Type<'t>) {
        let (old, is_exact) = (self.read(types, *location), self.is_exact(types, *location));
        match location.place() {
            Some(place) => self.write_place(types, &place, is_exact, old, value),
            None if matches!(location, Location::Behind { .. }) => {
                self.havoc_unknown_places(types, self.resolve(old).kinds());
            }
            None => {}
        }
        if !is_exact {
            self.set_view(types, location, value);
        }
    }

    pub(super) fn write_place(
        &mut self,
        types: &Types<'t>,
        &Place { root, ref path }: &Place<'t>,
        is_exact: bool,
        old: Type<'t>,
        new: Type<'t>,
    ) {
        let value = if is_exact {
            self.updated(types, self[root], path, new, Change::Write)
        } else {
            let [whole, old, new] = [self[root], old, new].map(|it| self.strip(types, it));
            write_weakly(types, whole, path, old, new)
        };
        self.written |= root_bit(root);
        self.put_bounded(types, root, value);
        if self.targets & VIEW_BIT == 0 {
            return;
        }
        self.update_pointers(types, root_bit(root), Contents::VIEW, &|state, pointer| {
            if pointer.view.is_never() || pointer.target != Target::Root(root) {
                return None;
            }
            let [view, old, new] = [pointer.view, old, new].map(|it| state.strip(types, it));
            let shared = path.len().min(pointer.path.len());
            let steps = || path.iter().zip(pointer.path);
            let changed = match steps().position(|(a, b)| {
                a != b && a.is_constant() && b.is_constant()
                    || [a, b].contains(&&Pointer::SOMEWHERE)
            }) {
                Some(at) if path[at].is_constant() && pointer.path[at].is_constant() => {
                    return None;
                }
                Some(_) => types.replace_somewhere(view, old, new),
                None if shared == pointer.path.len() => {
                    write_weakly(types, view, &path[shared..], old, new)
                }
                None => types.join(
                    view,
                    types.of_kinds(load_weakly(types, new, &pointer.path[shared..]), view.kinds()),
                ),
            };
            (changed != view).then(|| types.pointer(pointer.target, pointer.path, changed))
        });
    }

    fn set_view(&mut self, types: &Types<'t>, location: &mut Location<'t>, view: Type<'t>) {
        let Location::Behind { holder, pointer } = location else { return };
        let Some(Pointer { target, path, .. }) = pointer.pointer() else { return };
        *pointer = types.pointer(target, path, view);
        self.refine(types, &mut Location::Register(*holder), *pointer);
    }

    /// `whole` with the value at the end of a path, which must lead to exactly one, replaced.
    fn updated(
        &mut self,
        types: &Types<'t>,
        whole: Type<'t>,
        path: &[Type<'t>],
        new: Type<'t>,
        change: Change,
    ) -> Type<'t> {
        let [step, path @ ..] = path else { return new };
        let container = types.unfold(self.resolve(whole));
        let Some(old) = part(container, *step) else { return whole };
        let container =
            with_part(types, container, *step, self.updated(types, old, path, new, change));
        if change == Change::Refinement && matches!(whole, Type::Symbolic { .. }) {
            self.narrow(whole, container);
            return whole;
        }
        container
    }
}

/// The one value that a step leads to.
#[inline]
pub(super) fn part<'t>(container: Type<'t>, step: Type<'t>) -> Option<Type<'t>> {
    match (container.head()?, step) {
        (Head::Struct | Head::Closure(_), Type::Atom(_) | Type::Integer(_)) => {
            container.record()?.listed(step)
        }
        (Head::Vector, Type::Integer(at)) => container.vector()?.items.get(at as usize).copied(),
        (Head::Exception, Pointer::PAYLOAD) => Some(container.exception()?.1),
        _ => None,
    }
}

pub(super) fn with_part<'t>(
    types: &Types<'t>,
    container: Type<'t>,
    step: Type<'t>,
    value: Type<'t>,
) -> Type<'t> {
    match (container.record(), container.vector(), container.exception(), step) {
        (Some(record), ..) => types.with_field(record, step, value),
        (_, Some(vector), _, Type::Integer(at)) => {
            let mut items = Parts::from_slice(vector.items);
            items[at as usize] = value;
            types.vector(&items, vector.rest, vector.length)
        }
        (_, _, Some((tag, _)), _) => types.exception(tag, value),
        _ => container,
    }
}
