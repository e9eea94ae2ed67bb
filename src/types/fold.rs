//! Recursive types.
//!
//! Folding a type treats all the structs, tuples and closures within it that are of one variant as
//! one member of a family. A list of any length then has two members: the cell and the end.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::{Contents, Grain, Head, Parts, Type, Types, same_variant};
use crate::limits;

/// The old and the new type of a value somewhere within another.
pub(super) type Change<'t> = (Type<'t>, Type<'t>);

impl<'t> Types<'t> {
    /// The outermost shape of a folded type, or else the type itself.
    #[inline]
    pub fn unfold(&self, ty: Type<'t>) -> Type<'t> {
        if let Some(Head::Folded(member)) = ty.head() { self.member(ty, member) } else { ty }
    }

    #[inline(never)]
    fn member(&self, folded: Type<'t>, member: u8) -> Type<'t> {
        self.unfoldings.get_or(folded, || {
            let family = folded.parts()[0];
            self.tie(family.parts()[usize::from(member)], family)
        })
    }

    /// Makes each [`Type::Member`] in a type that member of `family`.
    pub fn tie(&self, ty: Type<'t>, family: Type<'t>) -> Type<'t> {
        match ty {
            Type::Member(member, _) => self.node(Head::Folded(member), &[family]),
            Type::Node(node) if ty.contents().has(Contents::MEMBER) => {
                let mut parts: Parts<'t> =
                    node.parts.iter().map(|&it| self.tie(it, family)).collect();
                if ty.is_union() { self.union(&mut parts) } else { self.node(node.head, &parts) }
            }
            _ => ty,
        }
    }

    /// A type of bounded size that includes this one.
    pub fn fold(&self, ty: Type<'t>) -> Type<'t> {
        self.fold_with(ty, None)
    }

    /// What a value may be after one of the values within it, somewhere, went from `old` to `new`.
    pub fn replace_somewhere(&self, ty: Type<'t>, old: Type<'t>, new: Type<'t>) -> Type<'t> {
        self.fold_with(ty, Some((old, new)))
    }

    fn fold_with(&self, ty: Type<'t>, change: Option<Change<'t>>) -> Type<'t> {
        self.folds.get_or((ty, change), || self.fold_anew(ty, change))
    }

    fn fold_anew(&self, ty: Type<'t>, change: Option<Change<'t>>) -> Type<'t> {
        let shapes = self.shapes([ty].into_iter().chain(change.map(|(_, new)| new)));
        for grain in [Grain::Tags, Grain::Keys] {
            let mut folder =
                Folder { types: self, grain, change, leaders: Vec::new(), done: <_>::default() };
            if let Some(folded) = folder.fold(ty, &shapes) {
                return folded;
            }
        }
        self.join_all(ty.variants().iter().map(|variant| Type::Any(variant.kinds())))
    }

    /// The structs, tuples and closures within some types, each once.
    fn shapes(&self, roots: impl Iterator<Item = Type<'t>>) -> Vec<Type<'t>> {
        let (mut shapes, mut seen) = (Vec::new(), FxHashSet::default());
        let mut pending = Vec::from_iter(roots);
        while let Some(ty) = pending.pop() {
            if ty.head().is_some() && ty.pointer().is_none() && seen.insert(ty) {
                shapes.extend(is_shape(ty).then_some(ty));
                pending.extend(self.unfold(ty).parts());
            }
        }
        // The order of the members must not depend on the value, or equal families would differ.
        shapes.sort_by_cached_key(|&shape| {
            let outline = self.unfold(shape).parts().iter();
            let outline =
                outline.map(|&it| if let Type::Atom(_) = it { it } else { Type::Any(it.kinds()) });
            FxBuildHasher.hash_one(outline.collect::<Parts<'t>>())
        });
        shapes
    }
}

fn is_shape(ty: Type<'_>) -> bool {
    matches!(ty.head(), Some(Head::Struct | Head::Closure(_) | Head::Folded(_)))
        || ty.vector().is_some_and(|vector| vector.is_tuple())
}

struct Folder<'a, 't> {
    types: &'a Types<'t>,
    grain: Grain,
    change: Option<Change<'t>>,
    /// For each member, the first shape of its variant.
    leaders: Vec<Type<'t>>,
    /// The member that each shape belongs to.
    done: FxHashMap<Type<'t>, Type<'t>>,
}

impl<'t> Folder<'_, 't> {
    /// Gives `None` if the family would be too large.
    fn fold(&mut self, ty: Type<'t>, shapes: &[Type<'t>]) -> Option<Type<'t>> {
        let types = self.types;
        for &shape in shapes {
            let known = self.leaders.iter().position(|&it| same_variant(it, shape, self.grain));
            let member = known.unwrap_or(self.leaders.len());
            if member >= limits::VARIANTS {
                return None;
            }
            self.leaders.extend(known.is_none().then_some(shape));
            self.done.insert(shape, Type::Member(member as u8, shape.kinds()));
        }
        let mut members = vec![Type::NEVER; self.leaders.len()];
        for &shape in shapes {
            let Type::Member(member, _) = self.done[&shape] else { continue };
            let (member, flat) =
                (&mut members[usize::from(member)], self.within(types.unfold(shape), 0));
            *member = types.join_variants(*member, flat);
        }
        Some(types.tie(self.flatten(ty, 0), types.node(Head::Family, &members)))
    }

    /// The type with each shape in it replaced by its member.
    fn flatten(&self, ty: Type<'t>, depth: u8) -> Type<'t> {
        self.types.join_all(ty.variants().iter().map(|&variant| {
            let flat = self.variant(variant, depth);
            let is_changed = |old: &Type<'t>| {
                old.variants().iter().any(|&old| same_variant(old, variant, Grain::Tags))
            };
            match self.change.filter(|(old, _)| is_changed(old)) {
                Some((_, new)) => {
                    let new = new.variants().iter().map(|&new| self.variant(new, depth + 1));
                    self.types.widen(flat, self.types.join_all(new))
                }
                None => flat,
            }
        }))
    }

    fn variant(&self, ty: Type<'t>, depth: u8) -> Type<'t> {
        match (self.done.get(&ty), ty.pointer()) {
            (Some(&member), _) => member,

            (_, Some(pointer)) => self.types.pointer(pointer.target, pointer.path, Type::NEVER),
            _ if depth >= limits::UNFOLDED_DEPTH && ty.contents().depth > 0 => {
                Type::Any(ty.kinds())
            }
            _ => self.within(ty, depth + 1),
        }
    }

    /// Flattens the parts of a compound.
    fn within(&self, ty: Type<'t>, depth: u8) -> Type<'t> {
        let (types, inner) = (self.types, |part| self.flatten(part, depth));
        match (ty.record(), ty.vector(), ty.exception()) {
            (Some(record), ..) => types.map_fields(record, inner),
            (_, Some(vector), _) if depth == 0 => types.map_elements(vector, inner),
            (_, Some(vector), _) => {
                types.vector(&[], types.join_all(vector.elements().map(inner)), vector.length)
            }
            (.., Some((tag, value))) => types.exception(tag, inner(value)),
            _ => ty,
        }
    }
}
