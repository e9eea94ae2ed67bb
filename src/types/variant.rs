//! Which shapes a union keeps apart.

use super::{Head, Target, Type};

/// How fine a difference makes two variants. A union that grows too large takes the next grain.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Grain {
    /// The constant atoms and booleans directly within a value, and the kinds of its other parts.
    Tags,
    /// The keys of a struct, the body of a function, the root of a pointer.
    Keys,
    /// The kind alone.
    Kinds,
}

/// Whether two types that are no unions belong to one variant.
pub fn same_variant<'t>(a: Type<'t>, b: Type<'t>, grain: Grain) -> bool {
    let is_unknown = |ty: Type<'_>| matches!(ty, Type::Any(kinds) if !kinds.is_single());
    let by_tags = grain == Grain::Tags;
    match (member_of(a), member_of(b)) {
        (Type::Variable(a, _), Type::Variable(b, _)) if a == b => true,
        (Type::Member(..), _) | (_, Type::Member(..)) => a == b,
        (Type::Variable(..), _) | (_, Type::Variable(..)) if grain != Grain::Kinds => false,
        (a, b) if is_unknown(a) && is_unknown(b) => true,
        (a, b) if a.kinds() != b.kinds() => false,
        (a, b) if a == b || grain == Grain::Kinds => true,
        (Type::Atom(_), Type::Atom(_)) => !by_tags,
        (Type::Function(_) | Type::Process(_) | Type::Native(_) | Type::Token(_), _) => false,
        (_, Type::Function(_) | Type::Process(_) | Type::Native(_) | Type::Token(_)) => false,
        (a @ Type::Node(left), b @ Type::Node(right)) => match (left.head, right.head) {
            (Head::Struct | Head::Closure(_), head) => {
                let (Some(a), Some(b)) = (a.record(), b.record()) else { return false };
                let is_same =
                    |(a, b): ((_, _), (_, _))| a.0 == b.0 && (!by_tags || same_tag(a.1, b.1));
                // Which of a closure's registers are in use says little about it.
                left.head == head
                    && (!by_tags && head != Head::Struct
                        || a.fields().len() == b.fields().len()
                            && a.fields().zip(b.fields()).all(is_same))
            }
            (Head::Vector, Head::Vector) => {
                let (Some(a), Some(b)) = (a.vector(), b.vector()) else { return false };
                !by_tags
                    || !a.is_tuple() && !b.is_tuple()
                    || a.length == b.length
                        && a.items.len() == b.items.len()
                        && a.items.iter().zip(b.items).all(|(&a, &b)| same_tag(a, b))
            }
            (Head::Exception, Head::Exception) => left.parts[0] == right.parts[0],
            (Head::Pointer(Target::Expired { .. }), Head::Pointer(Target::Expired { .. })) => true,
            (Head::Pointer(a), Head::Pointer(b)) => {
                a == b && (!by_tags || left.parts[1..] == right.parts[1..])
            }
            (Head::Except(_) | Head::Text, _) => true,
            _ => false,
        },
        (a, b) => a.is_forgettable() && b.is_forgettable(),
    }
}

/// A folded type's own outermost shape. Its parts are [`Type::Member`]s, which keep their kinds.
fn member_of(ty: Type<'_>) -> Type<'_> {
    match ty.head() {
        Some(Head::Folded(member)) => ty.parts()[0].parts()[usize::from(member)],
        _ => ty,
    }
}

fn same_tag<'t>(a: Type<'t>, b: Type<'t>) -> bool {
    let is_tag = |ty: Type<'_>| {
        matches!(ty, Type::Atom(_) | Type::Boolean(_) | Type::Function(_) | Type::Token(_))
            || matches!(ty.head(), Some(Head::Shared(_)))
    };
    a == b || !is_tag(a) && !is_tag(b) && a.kinds() == b.kinds()
}
