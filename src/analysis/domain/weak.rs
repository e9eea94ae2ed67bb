//! Reads and writes along a path that can lead to several values.

use rustc_hash::FxHashMap;

use super::places::{part, with_part};
use crate::types::{Pointer, Type, Types};

/// Everything that a path can lead to.
pub(super) fn load_weakly<'t>(types: &Types<'t>, whole: Type<'t>, path: &[Type<'t>]) -> Type<'t> {
    path.iter().fold(whole, |whole, &step| {
        types.join_all(whole.variants().iter().map(|&it| load_step(types, types.unfold(it), step)))
    })
}

fn load_step<'t>(types: &Types<'t>, container: Type<'t>, step: Type<'t>) -> Type<'t> {
    let unlisted = |ty| if matches!(ty, Type::Variable(..)) { Type::UNKNOWN } else { ty };
    match (part(container, step), container.record(), container.vector()) {
        _ if step == Pointer::SOMEWHERE => Type::ANY,
        (Some(part), ..) => part,
        (_, Some(record), _) if step.is_constant() => unlisted(record.rest),
        (_, Some(record), _) => {
            types.join_all(record.fields().map(|it| it.1).chain([unlisted(record.rest)]))
        }
        (.., Some(vector)) if step.is_constant() => vector.rest,
        (.., Some(vector)) => types.join_all(vector.elements()),
        _ if matches!(container, Type::Any(_) | Type::Variable(..)) && !container.is_empty() => {
            Type::ANY
        }
        _ => Type::NEVER,
    }
}

/// What `whole` may be after one of the values that a path can lead to went from `old` to `new`.
pub(super) fn write_weakly<'t>(
    types: &Types<'t>,
    whole: Type<'t>,
    path: &[Type<'t>],
    old: Type<'t>,
    new: Type<'t>,
) -> Type<'t> {
    WeakWrite { types, old, new, done: FxHashMap::default() }.apply(whole, path)
}

struct WeakWrite<'a, 't> {
    types: &'a Types<'t>,
    old: Type<'t>,
    new: Type<'t>,
    /// By value and steps left. The variants of a list or tree all hold the same rest.
    done: FxHashMap<(Type<'t>, usize), Type<'t>>,
}

impl<'t> WeakWrite<'_, 't> {
    fn apply(&mut self, whole: Type<'t>, path: &[Type<'t>]) -> Type<'t> {
        let Self { types, old, new, .. } = *self;
        match path {
            // A change in place keeps a value's kind.
            [] if whole.kinds().intersects(old.kinds()) => types.join(whole, new),
            [] => whole,
            [Pointer::SOMEWHERE, ..] => types.replace_somewhere(whole, old, new),
            [step, rest @ ..] if !whole.is_union() => self.apply_within(whole, *step, rest),
            [step, rest @ ..] => {
                self.done.get(&(whole, path.len())).copied().unwrap_or_else(|| {
                    let variants = whole.variants().iter();
                    let changed =
                        types.join_all(variants.map(|&it| self.apply_within(it, *step, rest)));
                    self.done.insert((whole, path.len()), changed);
                    changed
                })
            }
        }
    }

    fn apply_within(&mut self, variant: Type<'t>, step: Type<'t>, rest: &[Type<'t>]) -> Type<'t> {
        let (types, container) = (self.types, self.types.unfold(variant));
        let mut inner = |part| self.apply(part, rest);
        let changed = match (part(container, step), container.record(), container.vector()) {
            (Some(part), ..) => with_part(types, container, step, inner(part)),
            (_, Some(record), _) if !step.is_constant() || !record.rest.is_empty() => {
                types.map_fields(record, inner)
            }
            (.., Some(vector)) if !step.is_constant() || !vector.is_exact() => {
                types.map_elements(vector, inner)
            }
            _ => container,
        };
        if changed == container { variant } else { changed }
    }
}
