//! Transfer functions are monotone: operands that stand for more values give results that do too.

use bumpalo::Bump;
use fastrand::Rng;

use super::calls::{Follows, Plan, Solver};
use super::cfg::{Graphs, slot};
use super::events::Detail;
use super::program::{Program, World};
use super::roots;
use super::signatures::Signatures;
use super::transfer::Ending;
use crate::ir::BodyId;
use crate::limits::Precision;
use crate::source::Source;
use crate::types::laws::random;
use crate::types::{Type, Types};

/// Each has its operands in registers 1 and 2, and leaves what it made or changed in register 0.
const STEPS: &[&str] = &[
    "copy %0 %1",
    "swap %1 %2; move %0 %1",
    "add %0 %1 %2",
    "sub %0 %1 %2",
    "mul %0 %1 %2",
    "div %0 %1 %2",
    "iinc %1; move %0 %1",
    "itof %0 %1",
    "ftoi %0 %1",
    "stoi %0 %1",
    "lt %0 %1 %2",
    "eq %0 %1 %2",
    "atomeq %0 %1 %2",
    "texteq %0 %1 %2",
    "not %0 %1",
    "and %0 %1 %2",
    "if %1 +1 +2; move %1 %2; move %0 %1",
    "text %0 %1",
    "textconcat %0 %1 %2",
    "textlength %0 %1",
    "textat %0 %1 %2",
    "bitand %0 %1 %2",
    "shl %0 %1 %2",
    "vector %0 %1 %2",
    "vlen %0 %1",
    "vpush %1 %2; move %0 %1",
    "vpop %0 %1 %2",
    "vpop %3 %1 %2; move %0 %1",
    "vat %3 %1 %2; copy %0 *3",
    "structinsert %1 %2 (izero %3); move %0 %1",
    "structremove %0 %1 %2",
    "structremove %3 %1 %2; move %0 %1",
    "structat %3 %1 %2; copy %0 *3",
    "structkeys %0 %1",
    "exception %0 %1 %2",
    "exception_value %0 %1",
    "copy %0 *1",
];

/// What a function returns for some arguments, on the paths that meet no fault.
fn results<'t>(
    program: &Graphs<'_>,
    types: &Types<'t>,
    function: BodyId,
    arguments: [Type<'t>; 2],
) -> Vec<Type<'t>> {
    let (follows, notes, signatures) = (Follows::All, Detail::None, Signatures::default());
    let plan = Plan { precision: Precision::CAREFUL, follows, notes, keeps_states: false };
    let mut solver = Solver::new(program, types, &signatures, plan);
    let (context, state) = roots::call_with(program, types, function, Some(&arguments));
    let id = solver.solve(context, &state);
    let exits = solver.activations[id as usize].exits.iter();
    let returns = exits.filter(|it| it.ending == Ending::Return && !it.state.path.is_recovering);
    returns.map(|exit| exit.state.unpack()).map(|it| it.strip(types, it[slot::HAND])).collect()
}

#[test]
fn wider_operands_give_wider_results() {
    let function = |(number, step): (usize, &&str)| {
        let start = "allocate_registers %4; move %1 %0 parameters; move %2 %1 parameters";
        format!(".function: f{number}/2; {start}; {step}; return; .end; ").replace("; ", "\n")
    };
    let source =
        Source::new("steps.asm", STEPS.iter().enumerate().map(function).collect::<String>());
    let module = crate::lower::lower(&source, None, &mut Vec::new()).unwrap();
    let program = Graphs::new(Program::new(&module, World { main: None, is_open: true }));
    let cases = std::env::var("VIUA_TEST_CASES").map_or(1000, |it| it.parse().unwrap());
    let mut compared = vec![0; STEPS.len()];
    for seed in 0..cases {
        let (arena, mut rng) = (Bump::new(), Rng::with_seed(seed));
        let types = Types::new(&arena);
        let mut values = std::iter::repeat_with(|| random(&types, &mut rng, 2))
            .filter(|value| value.roots() == 0);
        let narrow = [(); 2].map(|()| values.next().unwrap());
        let wide = narrow.map(|value| types.join(value, values.next().unwrap()));
        for (function, step) in module.body_ids().zip(STEPS) {
            let covering = types.join_all(results(&program, &types, function, wide));
            for result in results(&program, &types, function, narrow) {
                compared[function.index()] += 1;
                assert!(
                    types.includes(covering, result),
                    "seed {seed}, `{step}`:\n{narrow:?}\ngives {result:?}\n{wide:?}\ngives {covering:?}"
                );
            }
        }
    }
    assert!(!compared.contains(&0), "a step never succeeded: {compared:?}");
}
