//! The laws of the lattice, and the round trip of the notation, on random types of every form.

use bumpalo::Bump;
use fastrand::Rng;

use super::{Definitions, Head, Interval, Pointer, Printer, Signature, Target, Type, Types};
use crate::isa::{Kinds, Tag};
use crate::symbol::Symbols;

/// Runs a check on each seed. `VIUA_TEST_CASES` says how many there are.
fn for_each_seed(check: impl for<'t> Fn(&Types<'t>, &mut dyn FnMut() -> Type<'t>)) {
    let cases = std::env::var("VIUA_TEST_CASES").map_or(2000, |it| it.parse().unwrap());
    for seed in 0..cases {
        let (arena, mut rng) = (Bump::new(), Rng::with_seed(seed));
        let types = Types::new(&arena);
        check(&types, &mut || random(&types, &mut rng, 3));
    }
}

pub(crate) fn random<'t>(types: &Types<'t>, rng: &mut Rng, depth: u8) -> Type<'t> {
    let atom = |rng: &mut Rng| types.atom(["a", "b", "tag", "odd one's"][rng.usize(..4)]);
    let inner = |rng: &mut Rng| random(types, rng, depth.saturating_sub(1));
    let several = |rng: &mut Rng| (0..rng.usize(..4)).map(|_| inner(rng)).collect::<Vec<_>>();
    let function = |rng: &mut Rng| [Tag::Integer, Tag::Text][rng.usize(..2)].into();
    match rng.u8(..if depth == 0 { 13 } else { 24 }) {
        0 => Type::Any(Kinds::ANY.iter().nth(rng.usize(..16)).unwrap()),
        1 => [Type::ANY, Type::Any(Kinds::NUMBER)][rng.usize(..2)],
        2 => Type::Integer(rng.i64(-2..3)),
        3 => Interval::new(rng.i64(-3..1), [rng.i64(1..4), i64::MAX][rng.usize(..2)])
            .without(rng.i64(-1..2))
            .into(),
        4 => Type::Float(f64::from(rng.u8(..2)).to_bits()),
        5 => Type::Boolean(rng.bool()),
        6 | 7 => atom(rng),
        8 => [Type::Text, Type::String][rng.usize(..2)](types.name(["", "x"][rng.usize(..2)])),
        9 => Type::Bits { width: 8 * rng.u32(1..3), is_all_ones: rng.bool() },
        10 => [Type::Function(function(rng)), Type::Process(rng.u32(..2))][rng.usize(..2)],
        11 => [Type::Request { is_close: rng.bool() }, Type::Native(types.name("File"))]
            [rng.usize(..2)],
        12 => [types.without(Type::Any(Kinds::ATOM), atom(rng)), types.expired(0, false)]
            [rng.usize(..2)],
        13 => types.tuple(&several(rng)),
        14 => types.list(inner(rng)),
        15..=17 => {
            let empty =
                types.record(Head::Struct, [Type::EMPTY, Type::UNKNOWN][rng.usize(..2)], []);
            several(rng).into_iter().fold(empty, |record, field| {
                types.with_field(record.record().unwrap(), atom(rng), field)
            })
        }
        18 => types.record(
            Head::Closure(function(rng)),
            Type::EMPTY,
            [(Type::Integer(1), inner(rng))],
        ),
        19 => types.exception(atom(rng), inner(rng)),
        20 => {
            let steps = [atom(rng), Type::Integer(0), Pointer::SOME_ELEMENT, Pointer::SOMEWHERE];
            let (first, last) = (rng.usize(..=4), rng.usize(..=4));
            types.pointer(
                Target::Root(rng.u32(..2)),
                &steps[first.min(last)..last],
                [inner(rng), Type::NEVER][rng.usize(..2)],
            )
        }
        21 => types.pointer_to(inner(rng)),
        22 => types.fold(inner(rng)),
        _ => types.join(inner(rng), inner(rng)),
    }
}

#[test]
fn join_and_widening_include_both_operands() {
    for_each_seed(|types, next| {
        let (a, b) = (next(), next());
        for joined in [types.join(a, b), types.join(b, a), types.widen(a, b)] {
            assert!(
                types.includes(joined, a) && types.includes(joined, b),
                "{a:?}\n{b:?}\n{joined:?}"
            );
        }
    });
}

#[test]
fn join_is_idempotent_has_an_identity_and_absorbs() {
    for_each_seed(|types, next| {
        let (a, b) = (next(), next());
        let joined = types.join(a, b);
        assert_eq!(
            [types.join(a, a), types.join(a, Type::NEVER), types.join(Type::NEVER, a)],
            [a; 3]
        );
        assert_eq!([types.join(joined, a), types.join(joined, b)], [joined; 2]);
    });
}

#[test]
fn the_order_of_a_join_makes_no_difference_to_what_it_includes() {
    for_each_seed(|types, next| {
        let [a, b, c] = [next(), next(), next()];
        let (left, right) = (types.join(types.join(a, b), c), types.join(a, types.join(c, b)));
        assert_eq!(left.kinds(), right.kinds());
        for part in [a, b, c] {
            assert!(
                types.includes(left, part) && types.includes(right, part),
                "{a:?}\n{b:?}\n{c:?}"
            );
        }
    });
}

#[test]
fn narrowing_keeps_what_it_should_and_adds_nothing() {
    for_each_seed(|types, next| {
        let (a, b) = (next(), next());
        let (inside, outside) =
            (types.of_kinds(a, b.kinds()), types.of_kinds(a, Kinds::ALL - b.kinds()));
        assert_eq!(
            (inside.kinds(), outside.kinds()),
            (a.kinds() & b.kinds(), a.kinds() - b.kinds())
        );
        assert!(types.includes(a, inside), "{a:?}");
        if b.is_constant() {
            assert!(types.includes(a, types.without(a, b)), "{a:?}\n{b:?}");
        }
    });
}

#[test]
fn folding_and_generalising_include_their_operand() {
    for_each_seed(|types, next| {
        let a = next();
        for general in [types.fold(a), types.generalise(a)] {
            assert!(types.includes(general, a), "{a:?}\n{general:?}");
        }
    });
}

#[test]
fn widening_a_growing_list_comes_to_an_end() {
    for_each_seed(|types, next| {
        let (head, mut list) = (next(), types.record(Head::Struct, Type::EMPTY, []));
        let cons = |tail| {
            types.record(
                Head::Struct,
                Type::EMPTY,
                [(types.atom("head"), head), (types.atom("tail"), tail)],
            )
        };
        for _ in 0..crate::limits::WIDENINGS {
            list = types.widen(list, cons(list));
        }
        assert!(types.includes(list, cons(list)), "{head:?}");
    });
}

#[test]
fn what_is_printed_reads_back_as_a_type_that_prints_the_same() {
    let mut symbols = Symbols::default();
    let name = symbols.intern("f/1");
    for_each_seed(|types, next| {
        let rename = |ty| with_function(types, ty, name);
        let (parameters, result) = (vec![rename(next()), rename(next())], rename(next()));
        let signature = Signature {
            parameters,
            result,
            throws: vec![types.name("it's")],
            throws_unknown: true,
        };
        let reprint = |signature| {
            let mut printer = Printer::new(types, &symbols);
            let text = printer.signature(&signature);
            let named: Vec<_> = printer
                .into_definitions()
                .into_iter()
                .map(|(name, it)| format!("{name} = {it}"))
                .collect();
            let mut definitions = Definitions::default();
            named.iter().for_each(|it| {
                definitions.define(it, 0).unwrap_or_else(|mistake| panic!("{it}: {mistake:?}"))
            });
            let read = definitions
                .signature(&text, 0, types, &symbols)
                .unwrap_or_else(|it| panic!("{text}: {it:?}"));
            ((text.clone(), named.clone()), read)
        };
        let (first, read) = reprint(signature.clone());
        let (second, again) = reprint(read.clone());
        for (original, read) in signature.parameters.iter().zip(&read.parameters) {
            assert!(read.kinds().contains(original.kinds()), "{first:?}");
        }
        assert_eq!((&read.throws, read.throws_unknown), (&signature.throws, true));
        assert_eq!(second, reprint(again).0, "{first:?}");
    });
}

/// The type with every function and closure in it given one name.
fn with_function<'t>(types: &Types<'t>, ty: Type<'t>, name: crate::symbol::Symbol) -> Type<'t> {
    match (ty, ty.head()) {
        (Type::Function(_), _) => Type::Function(name),
        (_, Some(Head::Closure(_))) => types.record(Head::Closure(name), Type::UNKNOWN, []),
        _ => types.map_parts(ty, |part| with_function(types, part, name)),
    }
}
