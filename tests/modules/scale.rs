//! What the analyser does differently, or must still get right, once a program is large.

use viua_asm::diagnostic::Rule;
use viua_asm::imports::NoLibraries;
use viua_asm::{Depth, Options, Source, check};

use crate::shapes::Shape;
use crate::support::{checked, function, program};

const ECHO: &str = "move %1 local %0 parameters\nreceive %0\nsend %1 (copy %2 %0)";
/// Starts `echo/1`, and waits for its answer.
const EXCHANGE: &str = "frame ^[(move %0 arguments (self %1 local) local)]\nprocess %1 echo/1\n\
                        send %1 (izero %2)\nreceive %2\niinc %2\njoin void %1\n";

fn rules(text: &str) -> Vec<Rule> {
    checked(text).findings.iter().map(|it| it.rule).collect()
}

/// A program whose main function calls each of `count` functions with one body.
fn calling_each(count: usize, body: &str, others: &str) -> String {
    let functions: String = (0..count).map(|it| function(&format!("f{it}/0"), body)).collect();
    let calls: String = (0..count).map(|it| format!("frame %0\ncall void f{it}/0\n")).collect();
    program(&format!("{others}{functions}"), &calls)
}

#[test]
fn the_samples_have_no_faults_side_by_side() {
    let found = rules(&Shape::named("real").unwrap().generate(30_000, 1));
    assert!(found.iter().all(|&rule| rule == Rule::KernelBug), "{found:?}");
}

#[test]
fn separate_exchanges_of_messages_do_not_add_up_to_the_limit() {
    assert_eq!(rules(&calling_each(300, EXCHANGE, &function("echo/1", ECHO))), []);
}

#[test]
fn a_process_past_the_limit_on_exchanges_may_send_anything() {
    let talk = format!("move %3 local %0 parameters\n{}send %3 (izero %2)", EXCHANGE.repeat(250));
    let main = "frame ^[(move %0 arguments (self %1 local) local)]\nprocess void talk/1\n\
                print (receive %1)";
    let functions = function("echo/1", ECHO) + &function("talk/1", &talk);
    assert_eq!(rules(&program(&functions, main)), [Rule::AnalysisIncomplete]);
}

#[test]
fn every_function_is_swept_however_many_there_are() {
    let behind_switch = "izero %1\nif %1 +1 +2\nprint %2\nnop";
    assert_eq!(rules(&calling_each(1500, behind_switch, "")), [Rule::EmptyRegister; 1500]);
}

#[test]
fn code_that_is_encoded_during_the_analysis_is_the_same() {
    let source = Source::new("a.asm", Shape::named("program").unwrap().generate(20_000, 1));
    let bytes = |depth| {
        let checked = check(&source, &Options { depth, ..Options::default() }, &NoLibraries);
        [(); 2].map(|()| checked.image().unwrap().to_bytes())
    };
    assert!(bytes(Depth::Check) == bytes(Depth::None));
}

#[test]
fn a_function_with_too_many_states_to_hold_can_return_anything() {
    let source = Source::new("a.asm", Shape::named("nested-loops").unwrap().generate(12_000, 1));
    let options = Options { depth: Depth::Describe, ..Options::default() };
    let checked = check(&source, &options, &NoLibraries);
    assert_eq!(checked.descriptions.signatures[0].result, "any or nothing");
}

#[test]
fn a_register_that_is_never_written_shares_no_slot() {
    let temporaries: String = (1..100).map(|it| format!("print (atom %{it} 'a')\n")).collect();
    let found = rules(&program("", &format!("{temporaries}integer *100 1\niinc %100")));
    assert_eq!(found, [Rule::InvalidAccess, Rule::EmptyRegister]);
}
