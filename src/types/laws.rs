//! The lattice laws, on generated types.

use std::sync::Arc;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::isa::Tag;
use crate::symbol::Symbols;

fn kinds() -> impl Strategy<Value = Kinds> {
    let groups = [Kinds::NUMBER, Kinds::ANY, Kinds::CALLABLE];
    let members: Vec<_> = (Kinds::ANY | Kinds::EMPTY).iter().chain(groups).collect();
    prop::collection::vec(prop::sample::select(members), 0..3)
        .prop_map(|members| members.into_iter().fold(Kinds::NONE, Kinds::or))
}

fn any_type() -> impl Strategy<Value = Type> {
    let leaf = prop_oneof![
        kinds().prop_map(Type::of),
        (0..2i64).prop_map(Type::integer),
        prop::sample::select(&Tag::ALL[..3])
            .prop_map(|atom| Type::literal(Kinds::ATOM, atom.into())),
        prop::option::of(7..9u32).prop_map(|width| Type::sized(Kinds::BITS, width)),
        prop::option::of(0..2u32).prop_map(|slot| Type::shared(slot.map(Place::of))),
    ];
    leaf.prop_recursive(4, 16, 2, |inner| {
        let record = |key, field| {
            let mut record = Record::filled(Type::EMPTY);
            record.set(Key(key), field);
            record
        };
        prop_oneof![
            (inner.clone(), prop::option::of(0..3u32))
                .prop_map(|(element, length)| Type::vector(element, length)),
            prop::collection::vec(inner.clone(), 0..3)
                .prop_map(|items| Type::of(Kinds::VECTOR).with_items(items)),
            (inner.clone(), prop::option::of(0..7u32))
                .prop_map(|(to, slot)| Type::pointer(&to, slot.map(Place::of))),
            inner.clone().prop_map(|ty| ty.exported(Expiry { site: Site(1), foreign: false })),
            (0..2u32, inner.clone()).prop_map(move |(key, field)| Type::record(record(key, field))),
            (prop::sample::select(&Tag::ALL[..2]), kinds()).prop_map(move |(name, captured)| {
                let callable = Callable {
                    functions: vec![name.into()],
                    registers: record(1, Type::of(captured)),
                    register_count: None,
                    is_mixed: false,
                };
                Type::of(Kinds::CLOSURE).with_detail(Detail::Callable(Arc::new(callable)))
            }),
            (inner.clone(), inner).prop_map(|(a, b)| a.join(&b)),
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn join_is_a_semilattice_with_never_at_the_bottom(a in any_type(), b in any_type(), c in any_type()) {
        prop_assert_eq!(a.join(&b), b.join(&a));
        prop_assert_eq!(a.join(&b).join(&c), a.join(&b.join(&c)));
        prop_assert_eq!(&a.join(&a), &a);
        prop_assert_eq!(&a.join(&Type::NEVER), &a);
    }

    #[test]
    fn narrowing_is_a_meet(a in any_type(), b in any_type(), k in kinds(), l in kinds()) {
        prop_assert_eq!(a.narrowed(k).narrowed(k), a.narrowed(k));
        prop_assert_eq!(a.narrowed(k).narrowed(l), a.narrowed(k & l));
        prop_assert_eq!(&a.narrowed(Kinds::ANY | Kinds::EMPTY), &a);
        prop_assert_eq!(&a.narrowed(a.join(&b).possible()), &a);
        prop_assert_eq!(a.join(&a.narrowed(k)).possible(), a.possible());
        prop_assert!(a.narrowed(k).misfit(k).is_none());
    }

    #[test]
    fn a_join_keeps_every_certain_fault_and_adds_none(a in any_type(), b in any_type(), k in kinds()) {
        let fails = |ty: &Type| !ty.misfit(k).is_none();
        prop_assert!(!fails(&a.join(&b)) || fails(&a) || fails(&b));
        prop_assert!(k.contains(a.certain) || fails(&a.join(&b)));
    }

    #[test]
    fn a_weak_type_fails_only_where_nothing_could_fit(a in any_type(), k in kinds()) {
        let weak = a.weakened();
        prop_assert!(!weak.is_ambiguous());
        prop_assert_eq!(weak.misfit(k).is_none(), a.possible().is_none() || a.possible().intersects(k));
    }
}

#[test]
fn nesting_without_end_reaches_a_fixed_point() {
    let mut ty = Type::integer(1);
    for _ in 0..=MAX_DEPTH {
        ty = Type::vector(ty, None);
    }
    assert_eq!(Type::vector(ty.clone(), None), ty);
}

#[test]
fn types_read_as_english() {
    let shown = |ty: Type| ty.display(&Symbols::default()).to_string();
    let cell = Type::pointer(&Type::of(Kinds::TEXT), None);
    assert_eq!(shown(Type::vector(cell, None)), "vector of pointer to text");
    assert_eq!(
        shown(Type::vector(Type::of(Kinds::NUMBER | Kinds::ATOM), None)),
        "vector of (number or atom)"
    );
    assert_eq!(shown(Type::sized(Kinds::BITS, Some(8)).join(&Type::EMPTY)), "bits(8) or nothing");
}

#[test]
fn a_type_is_four_words() {
    assert!(size_of::<Type>() <= 32);
}
