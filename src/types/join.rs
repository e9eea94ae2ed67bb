//! Join, widening and narrowing.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::pointer::join_paths;
use super::{Grain, Head, Parts, Target, Type, Types, Vector, same_variant};
use crate::isa::Kinds;
use crate::limits;

impl<'t> Types<'t> {
    /// A type that includes both.
    #[inline]
    pub fn join(&self, a: Type<'t>, b: Type<'t>) -> Type<'t> {
        if a == b { a } else { Join { types: self, widens: false }.types(a, b) }
    }

    pub fn join_all(&self, all: impl IntoIterator<Item = Type<'t>>) -> Type<'t> {
        all.into_iter().fold(Type::NEVER, |joined, ty| self.join(joined, ty))
    }

    /// A join of two compounds of one kind that does not keep them apart as variants.
    pub(super) fn join_variants(&self, a: Type<'t>, b: Type<'t>) -> Type<'t> {
        if a.is_never() { b } else { Join { types: self, widens: true }.variants(a, b) }
    }

    /// A join that gives up whatever is still growing, so that repeating it comes to an end.
    pub fn widen(&self, old: Type<'t>, new: Type<'t>) -> Type<'t> {
        let joined = Join { types: self, widens: true }.types(old, new);
        if joined != old && joined.contents().depth > limits::UNFOLDED_DEPTH {
            self.fold(joined)
        } else {
            joined
        }
    }

    /// The type without the numbers, texts and lengths that set it apart from its like. Only
    /// finitely many types of a bounded size are their own generalisation.
    pub fn generalise(&self, ty: Type<'t>) -> Type<'t> {
        let general = self.without_constants(ty);
        if general.contents().depth > limits::UNFOLDED_DEPTH { self.fold(general) } else { general }
    }

    fn without_constants(&self, ty: Type<'t>) -> Type<'t> {
        match ty.is_heavy() {
            true => self.generalisations.get_or(ty, || self.drop_constants(ty)),
            false => self.drop_constants(ty),
        }
    }

    fn drop_constants(&self, ty: Type<'t>) -> Type<'t> {
        let inner = |part| self.without_constants(part);
        if let Some(interval) = ty.interval().filter(|_| !matches!(ty, Type::Variable(..))) {
            return interval.signs().into();
        }
        if let Some(record) = ty.record() {
            return self.map_fields(record, inner);
        }
        match (ty, ty.vector(), ty.pointer()) {
            (_, Some(vector), _) if vector.is_tuple() => self.map_elements(vector, inner),
            (_, Some(vector), _) => {
                self.vector(&[], self.join_all(vector.elements().map(inner)), inner(vector.length))
            }
            (_, _, Some(pointer)) => {
                self.pointer(pointer.target, pointer.path, inner(pointer.view))
            }
            (Type::Float(_) | Type::Text(_) | Type::String(_), ..) => Type::Any(ty.kinds()),
            _ if matches!(
                ty.head(),
                Some(Head::Except(Kinds::TEXT | Kinds::STRING) | Head::Text)
            ) =>
            {
                Type::Any(ty.kinds())
            }
            _ => self.map_parts(ty, inner),
        }
    }

    /// The values of a type that have one of these kinds.
    #[inline]
    pub fn of_kinds(&self, ty: Type<'t>, kinds: Kinds) -> Type<'t> {
        if kinds.contains(ty.kinds()) { ty } else { self.narrowed(ty, kinds) }
    }

    fn narrowed(&self, ty: Type<'t>, kinds: Kinds) -> Type<'t> {
        match ty {
            _ if !kinds.intersects(ty.kinds()) => Type::NEVER,
            Type::Any(own) => Type::Any(own & kinds),
            Type::Variable(id, own) => Type::Variable(id, own & kinds),
            _ if ty.is_union() => self.map_parts(ty, |variant| self.of_kinds(variant, kinds)),
            _ => ty,
        }
    }

    /// The values of a type but for one constant. Where that cannot be said, it stays.
    pub fn without(&self, ty: Type<'t>, constant: Type<'t>) -> Type<'t> {
        match (ty, constant, ty.interval()) {
            _ if ty == constant => Type::NEVER,
            _ if ty.is_union() => self.map_parts(ty, |variant| self.without(variant, constant)),
            _ if ty.kinds() != constant.kinds()
                || ty.is_constant()
                || ty.head() == Some(Head::Text) =>
            {
                ty
            }
            (_, Type::Integer(value), Some(interval)) => interval.without(value).into(),
            (_, Type::Boolean(value), _) => Type::Boolean(!value),
            (_, Type::Atom(_) | Type::Text(_) | Type::String(_), _)
                if ty.parts().len() < limits::VARIANTS && !ty.parts().contains(&constant) =>
            {
                let mut excluded: Parts<'t> =
                    ty.parts().iter().copied().chain([constant]).collect();
                sort(&mut excluded);
                self.node(Head::Except(ty.kinds()), &excluded)
            }
            _ => ty,
        }
    }

    /// The union of types that are known to be different variants.
    pub fn union(&self, variants: &mut [Type<'t>]) -> Type<'t> {
        match variants {
            [] => Type::NEVER,
            [only] => *only,
            _ => {
                sort(variants);
                self.node(Head::Union, variants)
            }
        }
    }
}

/// Hashes depend on structure alone, so this order is the same in every run.
fn sort(types: &mut [Type<'_>]) {
    types.sort_unstable_by_key(|ty| (ty.kinds(), FxBuildHasher.hash_one(ty)));
}

#[derive(Clone, Copy)]
struct Join<'a, 't> {
    types: &'a Types<'t>,
    widens: bool,
}

impl<'t> Join<'_, 't> {
    fn types(self, a: Type<'t>, b: Type<'t>) -> Type<'t> {
        if a.is_never() {
            b
        } else if a.is_heavy() && a != b {
            self.types.joins.get_or((a, b, self.widens), || self.types_anew(a, b))
        } else {
            self.types_anew(a, b)
        }
    }

    fn types_anew(self, a: Type<'t>, b: Type<'t>) -> Type<'t> {
        if self.types.includes(a, b) {
            return a;
        }
        if let (Some(a), Some(b)) = (a.interval(), b.interval()) {
            return if self.widens { a.widen(b) } else { a.join(b) }.into();
        }
        let mut variants = Parts::from_slice(a.variants());
        b.variants().iter().for_each(|&variant| self.add(&mut variants, variant, Grain::Tags));
        for grain in [Grain::Keys, Grain::Kinds] {
            if variants.len() > limits::VARIANTS {
                for variant in std::mem::take(&mut variants) {
                    self.add(&mut variants, variant, grain);
                }
            }
        }
        self.types.union(&mut variants)
    }

    fn add(self, variants: &mut Parts<'t>, mut new: Type<'t>, grain: Grain) {
        if variants.iter().any(|&old| self.types.includes(old, new)) {
            return;
        }
        // A cursor would otherwise give a new variant for each step that it takes.
        let is_cursor = new.pointer().is_some_and(|new| {
            let is_deep = new.path.len() > limits::UNFOLDED_DEPTH.into();
            self.widens || is_deep && variants.len() >= limits::DEEP_PLACES
        });
        let grain = if is_cursor { grain.max(Grain::Keys) } else { grain };
        while let Some(at) = variants.iter().position(|&old| same_variant(old, new, grain)) {
            new = self.variants(variants.swap_remove(at), new);
        }
        variants.retain(|&mut old| !self.types.includes(new, old));
        variants.extend_from_slice(new.variants());
    }

    /// One variant that includes both.
    fn variants(self, a: Type<'t>, b: Type<'t>) -> Type<'t> {
        let types = self.types;
        if let (Some(a), Some(b)) = (a.record(), b.record())
            && a.head == b.head
        {
            if a.zip(b).nth(limits::FIELDS).is_some() {
                return types.record(a.head, Type::UNKNOWN, []);
            }
            let fields = a.zip(b).map(|(key, a, b)| (key, self.types(a, b)));
            return types.record(a.head, self.types(a.rest, b.rest), fields);
        }
        if let (Some(a), Some(b)) = (a.vector(), b.vector()) {
            return self.vectors(a, b);
        }
        if let (Some((a_tag, a)), Some((b_tag, b))) = (a.exception(), b.exception()) {
            return types.exception(self.types(a_tag, b_tag), self.types(a, b));
        }
        if let (Some(left), Some(right)) = (a.pointer(), b.pointer()) {
            let has_views = !left.view.is_never() && !right.view.is_never();
            let view = if has_views { self.types(left.view, right.view) } else { Type::NEVER };
            return match left.target {
                Target::Expired { .. } if types.includes(a, b) => a,
                target if target == right.target => {
                    types.pointer(target, &join_paths(left.path, right.path), view)
                }
                _ => Type::Any(Kinds::POINTER),
            };
        }
        let is_folded = |ty: Type<'_>| matches!(ty.head(), Some(Head::Folded(_)));
        match (a, b) {
            _ if a.interval().is_some() && b.interval().is_some() => self.types(a, b),
            _ if (is_folded(a) || is_folded(b)) && same_variant(a, b, Grain::Tags) => {
                types.fold(types.node(Head::Union, &[a, b]))
            }
            (Type::Variable(id, ours), Type::Variable(other, theirs)) if id == other => {
                Type::Variable(id, ours | theirs)
            }
            (Type::Bits { width, .. }, Type::Bits { width: other, .. }) if width == other => {
                Type::Bits { width, is_all_ones: false }
            }
            _ => Type::Any(a.kinds() | b.kinds()),
        }
    }

    fn vectors(self, a: Vector<'t>, b: Vector<'t>) -> Type<'t> {
        let (rest, length) = (self.types(a.rest, b.rest), self.types(a.length, b.length));
        if a.items.len() == b.items.len() {
            let items: Parts<'t> =
                a.items.iter().zip(b.items).map(|(&a, &b)| self.types(a, b)).collect();
            return self.types.vector(&items, rest, length);
        }
        let rest = a.items.iter().chain(b.items).fold(rest, |rest, &item| self.types(rest, item));
        self.types.vector(&[], rest, length)
    }
}
