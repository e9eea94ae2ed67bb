//! Symbolic values. A value that is not known exactly gets a name when it is copied or tested, so
//! that what is learnt of it is learnt of every copy.

use super::State;
use crate::isa::Kinds;
use crate::limits;
use crate::types::{Contents, Head, Target, Type, Types};

/// What is known of one symbolic value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Fact<'t> {
    pub ty: Type<'t>,
    /// Whether it is a free input: each value of its type really occurs, whatever the other inputs.
    pub is_free: bool,
    /// Whether it counts as true, where its type cannot say.
    pub truth: Option<bool>,
}

impl Fact<'_> {
    pub const VACANT: Self = Self { ty: Type::NEVER, is_free: false, truth: None };
}

impl<'t> State<'t> {
    /// A value's type, with no name at the top.
    #[inline]
    pub fn resolve(&self, value: Type<'t>) -> Type<'t> {
        match value {
            Type::Symbolic { id, offset: 0 } => self.facts[usize::from(id)].ty,
            Type::Symbolic { id, offset } => self.resolve_shifted(id, offset),
            _ => value,
        }
    }

    #[inline(never)]
    fn resolve_shifted(&self, id: u8, offset: i32) -> Type<'t> {
        let interval = self.facts[usize::from(id)].ty.interval();
        interval.map_or(Type::Any(Kinds::INTEGER), |it| it.shifted(offset.into()).into())
    }

    /// A value's type, with no name at any depth. It means the same in any state.
    #[inline]
    pub fn strip(&self, types: &Types<'t>, value: Type<'t>) -> Type<'t> {
        if value.contents().symbols == 0 {
            return value;
        }
        types.map_parts(self.resolve(value), |part| self.strip(types, part))
    }

    /// A type that includes each of some values.
    pub fn join_values(
        &self,
        types: &Types<'t>,
        values: impl IntoIterator<Item = Type<'t>>,
    ) -> Type<'t> {
        types.join_all(values.into_iter().map(|value| self.strip(types, value)))
    }

    /// A value's type as people want to see it: each pointer says what it leads to, and not where.
    pub fn describe(&self, types: &Types<'t>, value: Type<'t>) -> Type<'t> {
        self.describe_within(types, value, limits::UNFOLDED_DEPTH)
    }

    fn describe_within(&self, types: &Types<'t>, value: Type<'t>, pointers: u8) -> Type<'t> {
        let contents = value.contents();
        if contents.symbols == 0 && !contents.has(Contents::POINTER | Contents::SHARED) {
            return value;
        }
        let value = self.resolve(value);
        let target = |target| match pointers.checked_sub(1) {
            Some(pointers) => self.describe_within(types, target, pointers),
            None => Type::ANY,
        };
        match (value.head(), value.pointer()) {
            (Some(Head::Pointer(Target::Expired { .. })), _) => value,
            (_, Some(pointer)) => types.pointer_to(target(self.target_of(types, pointer))),
            (Some(Head::Shared(Target::Root(cell))), _) => target(self[cell]),
            (Some(Head::Shared(_)), _) => Type::ANY,
            _ => types.map_parts(value, |part| self.describe_within(types, part, pointers)),
        }
    }

    /// Gives a value a name, unless it has one, needs none, or there is no room.
    pub fn name(&mut self, value: Type<'t>, is_free: bool) -> Type<'t> {
        if value.is_constant()
            || matches!(value, Type::Symbolic { .. })
            || value.kinds().intersects(Kinds::EMPTY)
        {
            return value;
        }
        self.new_symbol(Fact { ty: value, is_free, truth: None })
            .map_or(value, |id| Type::Symbolic { id, offset: 0 })
    }

    pub(super) fn new_symbol(&mut self, fact: Fact<'t>) -> Option<u8> {
        let own = usize::from(self.inherited.1)..self.facts.len();
        let vacant = own.into_iter().find(|&id| self.facts[id].ty.is_never());
        let id = vacant.or((self.facts.len() < limits::SYMBOLS).then_some(self.facts.len()))?;
        self.facts.resize(self.facts.len().max(id + 1), Fact::VACANT);
        self.facts[id] = fact;
        Some(id as u8)
    }

    #[inline]
    pub fn fact(&self, value: Type<'t>) -> Option<Fact<'t>> {
        if let Type::Symbolic { id, .. } = value { Some(self.facts[usize::from(id)]) } else { None }
    }

    pub fn is_free(&self, value: Type<'t>) -> bool {
        self.fact(value).is_some_and(|fact| fact.is_free)
    }

    /// Notes that a value is no longer independent of everything else, and says whether it was.
    pub fn use_up_freedom(&mut self, value: Type<'t>) -> bool {
        let Type::Symbolic { id, .. } = value else { return false };
        std::mem::take(&mut self.facts[usize::from(id)].is_free)
    }

    /// Notes that a named value has a narrower type.
    pub fn narrow(&mut self, value: Type<'t>, ty: Type<'t>) {
        let Type::Symbolic { id, offset } = value else { return };
        self.targets |= ty.roots();
        let fact = &mut self.facts[usize::from(id)];
        fact.ty = match (ty.interval(), fact.truth) {
            (Some(interval), _) if offset != 0 => interval.shifted(-i64::from(offset)).into(),
            (Some(interval), Some(true)) if interval.low != interval.high => {
                interval.without(0).into()
            }
            (Some(interval), Some(false)) if interval.contains(0) => Type::Integer(0),
            _ => ty,
        };
    }

    /// An integer plus a constant. A named one keeps its name.
    pub fn plus(&self, value: Type<'t>, amount: i64) -> Type<'t> {
        let resolved = self.resolve(value);
        if let Type::Integer(known) = resolved {
            return Type::Integer(known.wrapping_add(amount));
        }
        if let Type::Symbolic { id, offset } = value
            && let Some(offset) = i32::try_from(amount).ok().and_then(|it| it.checked_add(offset))
        {
            return Type::Symbolic { id, offset };
        }
        resolved.interval().map_or(Type::Any(Kinds::INTEGER), |it| it.shifted(amount).into())
    }
}
