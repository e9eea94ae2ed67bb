//! `explore` against a search of every interleaving.
//!
//! The two share no code: each small program is made as a model, which this file runs one action at
//! a time in every order, and is then written out as assembly for `explore`.

use std::collections::{BTreeMap, HashSet, VecDeque};
use std::fmt::Write;

use fastrand::Rng;
use viua_asm::machine::explore::{self, Act, Budget, Conclusion, Failure, Limit, Progress};
use viua_asm::machine::{Ending, MemoryHost};

use crate::{compile, seeds};

/// What a wait yields, besides the label of a message.
const TIMED_OUT: u32 = 1000;
const JOINED: u32 = 1001;
const NOT_JOINABLE: u32 = 1002;

#[derive(Clone, Copy, Debug)]
enum Action {
    /// To a process, or else to the sender of the last message.
    Send {
        to: Option<usize>,
        label: u32,
    },
    Receive {
        timed: bool,
    },
    Join {
        target: usize,
        timed: bool,
    },
    /// Skips the next action if the last wait yielded this.
    SkipIf(u32),
    FailIf(u32),
}

/// Process 0 starts the others. Each of those knows the ones before it, and itself.
type Model = Vec<Vec<Action>>;

fn generate(random: &mut Rng) -> Model {
    let count = random.usize(2..=4);
    let timed_share = [0.0, 0.5, 0.9, 1.0][random.usize(..4)];
    let mut label = 0;
    let mut model: Model = Vec::new();
    for process in 0..count {
        let known = if process == 0 { count } else { process + 1 };
        let actions = (0..random.usize(1..=if count == 4 { 4 } else { 6 })).map(|_| {
            let timed = random.f64() < timed_share;
            let outcome =
                if random.bool() { random.u32(1..6) } else { random.u32(TIMED_OUT..=NOT_JOINABLE) };
            match random.u32(..20) {
                0..8 => {
                    label += 1;
                    Action::Send { to: (random.u32(..4) > 0).then(|| random.usize(..known)), label }
                }
                8..14 => Action::Receive { timed },
                14..17 => Action::Join { target: random.usize(..known), timed },
                17..19 => Action::SkipIf(outcome),
                _ => Action::FailIf(outcome),
            }
        });
        model.push(actions.collect());
    }
    model
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Process {
    next: usize,
    outcomes: Vec<u32>,
    last_sender: Option<usize>,
    mailbox: BTreeMap<usize, VecDeque<u32>>,
    has_ended: bool,
    is_joined: bool,
}

/// The states after each step that `me` can take, or `None` if its next step fails.
fn steps(model: &Model, state: &[Process], me: usize) -> Option<Vec<Vec<Process>>> {
    let after = |change: &dyn Fn(&mut [Process])| {
        let mut state = state.to_vec();
        state[me].next += 1;
        change(&mut state);
        state
    };
    let yielding = |outcome| after(&|state| state[me].outcomes.push(outcome));
    let last = state[me].outcomes.last().copied();
    Some(match model[me].get(state[me].next).copied() {
        None if state[me].has_ended => vec![],
        None => vec![after(&|state| state[me].has_ended = true)],
        Some(Action::Send { to, label }) => {
            let to = to.or(state[me].last_sender).unwrap_or(me);
            vec![after(&|state| state[to].mailbox.entry(me).or_default().push_back(label))]
        }
        Some(Action::Receive { timed }) => {
            let heads =
                state[me].mailbox.iter().filter_map(|(&from, queue)| Some((from, *queue.front()?)));
            let taken: Vec<_> = heads
                .map(|(from, label)| {
                    let mut state = yielding(label);
                    state[me].mailbox.get_mut(&from).unwrap().pop_front();
                    state[me].last_sender = Some(from);
                    state
                })
                .collect();
            if taken.is_empty() && timed { vec![yielding(TIMED_OUT)] } else { taken }
        }
        Some(Action::Join { target, .. }) if target == 0 || state[target].is_joined => {
            vec![yielding(NOT_JOINABLE)]
        }
        Some(Action::Join { target, .. }) if state[target].has_ended => {
            let mut state = yielding(JOINED);
            state[target].is_joined = true;
            vec![state]
        }
        Some(Action::Join { timed, .. }) => Vec::from_iter(timed.then(|| yielding(TIMED_OUT))),
        Some(Action::SkipIf(outcome)) => {
            vec![after(&|state| state[me].next += usize::from(last == Some(outcome)))]
        }
        Some(Action::FailIf(outcome)) if last == Some(outcome) => return None,
        Some(Action::FailIf(_)) => vec![after(&|_| {})],
    })
}

/// In how many ways the waits can turn out, or `None` if some interleaving fails.
fn brute_force(model: &Model) -> Option<u64> {
    let mut pending = vec![vec![Process::default(); model.len()]];
    let (mut seen, mut endings) = (HashSet::new(), HashSet::new());
    while let Some(state) = pending.pop() {
        let mut is_final = true;
        for me in 0..model.len() {
            for next in steps(model, &state, me)? {
                is_final = false;
                if seen.insert(next.clone()) {
                    pending.push(next);
                }
            }
        }
        if is_final {
            let outcomes = state.into_iter().map(|it| it.has_ended.then_some(it.outcomes));
            endings.insert(outcomes.collect::<Option<Vec<_>>>()?);
        }
    }
    Some(endings.len() as u64)
}

/// Local 1 is the last outcome and 2 the last sender, and the processes start at 10.
fn assembly(model: &Model) -> Result<String, std::fmt::Error> {
    let (mut out, mut blocks) = (String::new(), String::new());
    for (me, actions) in model.iter().enumerate() {
        let name = if me == 0 { "main/0".into() } else { format!("p{me}/{me}") };
        writeln!(out, ".function: {name}\nallocate_registers %16 local")?;
        writeln!(out, "izero %1\nself %2\nself %{}", 10 + me)?;
        for earlier in 0..me {
            writeln!(out, "move %{} local %{earlier} parameters", 10 + earlier)?;
        }
        for child in (1..model.len()).filter(|_| me == 0) {
            writeln!(out, "frame %{child}")?;
            for earlier in 0..child {
                writeln!(out, "copy %{earlier} arguments %{} local", 10 + earlier)?;
            }
            writeln!(out, "process %{} local p{child}/{child}", 10 + child)?;
        }
        for (index, &action) in actions.iter().enumerate() {
            writeln!(out, ".mark: at{index}")?;
            let timeout = |timed| if timed { "5ms" } else { "infinity" };
            let mut guarded = |code: String| {
                writeln!(blocks, ".block: b{me}_{index}\n{code}\nleave\n.end")?;
                writeln!(out, "try\ncatch \"Exception\" timed_out")?;
                writeln!(
                    out,
                    "catch \"Process_cannot_be_joined\" not_joinable\nenter b{me}_{index}"
                )
            };
            match action {
                Action::Receive { timed } => {
                    guarded(format!(
                        "receive %3 local {}\nvpop %2 %3\nvpop %1 %3",
                        timeout(timed)
                    ))?;
                }
                Action::Join { target, timed } => {
                    guarded(format!(
                        "join void %{} local {}\ninteger %1 {JOINED}",
                        10 + target,
                        timeout(timed)
                    ))?;
                }
                Action::Send { to, label } => {
                    writeln!(out, "vector %3\nvpush %3 (integer %4 {label})\nvpush %3 (self %4)")?;
                    writeln!(out, "send %{} %3", to.map_or(2, |to| 10 + to))?;
                }
                Action::SkipIf(outcome) => {
                    writeln!(out, "if (eq %3 %1 (integer %3 {outcome})) at{} +1", index + 2)?;
                }
                Action::FailIf(outcome) => {
                    writeln!(out, "if (eq %3 %1 (integer %3 {outcome})) +1 +2\nthrow %1")?;
                }
            }
        }
        let end = actions.len();
        writeln!(out, ".mark: at{end}\nnop\n.mark: at{}\nizero %0 local\nreturn\n.end", end + 1)?;
    }
    for (name, outcome) in [("timed_out", TIMED_OUT), ("not_joinable", NOT_JOINABLE)] {
        writeln!(blocks, ".block: {name}\ndraw void\ninteger %1 {outcome}\nleave\n.end")?;
    }
    Ok(out + &blocks)
}

fn search(text: &str, budget: Budget) -> (Conclusion, Progress) {
    explore::explore(&compile(text), &[], budget, &mut |_| {}).unwrap()
}

#[test]
fn explore_agrees_with_brute_force() {
    let (mut failing, mut with_several_orders, mut orders, mut runs) = (0, 0, 0, 0);
    for seed in seeds(1000) {
        let model = generate(&mut Rng::with_seed(seed));
        let text = assembly(&model).unwrap();
        match (brute_force(&model), search(&text, Budget::default())) {
            // Equal counts mean that no order was missed, and none was tried twice.
            (Some(expected), (Conclusion::Safe, progress)) if progress.orders == expected => {
                with_several_orders += u64::from(expected > 1);
                (orders, runs) = (orders + expected, runs + progress.spent.runs);
            }
            (None, (Conclusion::Fails(run), _)) => {
                failing += 1;
                let schedule = run.schedule.to_string().parse().unwrap();
                let replayed = explore::replay(
                    &compile(&text),
                    &[],
                    &schedule,
                    &mut MemoryHost::default(),
                    None,
                );
                match (run.failure, replayed.unwrap()) {
                    (Failure::Crash(_), Some(Ending::Exit(1)))
                    | (Failure::Deadlock(_), Some(Ending::Deadlock(_))) => {}
                    other => panic!("seed {seed} does not replay: {other:?}"),
                }
            }
            (expected, found) => {
                panic!("seed {seed}: {model:#?}\nexpected {expected:?}, found {found:?}")
            }
        }
    }
    println!(
        "{failing} can fail; {with_several_orders} others branch; {orders} orders in {runs} runs"
    );
    let fifth = seeds(1000).count() as u64 / 5;
    assert!(failing >= fifth && with_several_orders >= fifth, "the programs are too dull");
}

#[test]
fn independent_conversations_are_one_order() {
    let ask = [Action::Send { to: Some(0), label: 1 }, Action::Receive { timed: false }];
    let answer = [Action::Receive { timed: false }, Action::Send { to: None, label: 2 }];
    let other = [Action::Send { to: Some(2), label: 3 }, ask[1]];
    let model = vec![answer.repeat(30), ask.repeat(30), answer.repeat(30), other.repeat(30)];
    let (conclusion, progress) = search(&assembly(&model).unwrap(), Budget::default());
    assert!(matches!(conclusion, Conclusion::Safe));
    assert_eq!(progress.spent.runs, 1);
}

fn gathering(senders: u32, then: &[Action]) -> Model {
    let receives = vec![Action::Receive { timed: false }; senders as usize];
    let sends = (1..=senders).map(|label| vec![Action::Send { to: Some(0), label }]);
    [[&receives, then].concat()].into_iter().chain(sends).collect()
}

#[test]
fn a_spent_budget_is_inconclusive() {
    let text = assembly(&gathering(4, &[])).unwrap();
    let within = |runs, steps| search(&text, Budget { runs, steps }).0;
    assert!(matches!(within(24, 100_000), Conclusion::Safe));
    assert!(matches!(within(23, 100_000), Conclusion::Inconclusive(Limit::Runs)));
    assert!(matches!(within(24, 1000), Conclusion::Inconclusive(Limit::Steps)));
}

#[test]
fn the_shortest_failure_is_reported() {
    // The first order fails too, but only after all three messages.
    let mut model = gathering(3, &[Action::FailIf(3)]);
    model[0].insert(1, Action::FailIf(2));
    let (Conclusion::Fails(run), _) = search(&assembly(&model).unwrap(), Budget::default()) else {
        panic!("no failure was found")
    };
    assert_eq!(run.story.iter().filter(|it| matches!(it.act, Act::Receives(..))).count(), 1);
}

#[test]
fn a_process_that_never_blocks_hides_no_failure() {
    let text = assembly(&gathering(2, &[Action::FailIf(1)])).unwrap();
    let text = text.replacen("izero %1", "frame %0\nprocess void spin/0\nizero %1", 1)
        + ".function: spin/0\nallocate_registers %1 local\nnop\njump -1\nreturn\n.end";
    let budget = Budget { runs: 10, steps: 2_000_000 };
    assert!(matches!(search(&text, budget).0, Conclusion::Fails(_)));
}
