//! What programs print and raise. Each test gives the inside of main, with `;` for a line break.

use viua_asm::machine::{self, Ending, MAX_CALL_DEPTH, MemoryHost, Need, Pid};

use crate::compile;

fn function(name: &str, code: &str) -> String {
    format!(".function: {name};allocate_registers %8 local;{code};return;.end;")
}

fn block(name: &str, code: &str) -> String {
    format!(".block: {name};{code};leave;.end;")
}

fn execute(main: &str, rest: &[String], input: &str) -> (Ending, MemoryHost) {
    let text = function("main/0", &format!("{main};izero %0 local")) + &rest.concat();
    let mut host = MemoryHost { input: input.bytes().collect(), ..MemoryHost::default() };
    let ending = machine::run(&compile(&text.replace(';', "\n")), &[], &mut host, Some(10_000_000));
    (ending.unwrap(), host)
}

/// The lines printed, then each uncaught exception, joined by `|`.
fn outcome(main: &str, rest: &[String]) -> String {
    let (ending, host) = execute(main, rest, "some input");
    let main_crashed = host.crashes.iter().any(|crash| crash.process.pid == Pid::MAIN);
    assert!(
        matches!(ending, Ending::Exit(status) if status == u8::from(main_crashed)),
        "{ending:?}"
    );
    let printed = String::from_utf8(host.output).unwrap();
    let crashes = host.crashes.iter().map(|crash| format!("{}: {}", crash.tag, crash.message));
    printed.lines().map(String::from).chain(crashes).collect::<Vec<_>>().join("|")
}

#[track_caller]
fn each(cases: &[(&str, &str)]) {
    for (main, expected) in cases {
        assert_eq!(outcome(main, &[]), *expected, "{main}");
    }
}

fn say(name: &str) -> String {
    function(&format!("{name}/0"), &format!("print (text %1 \"{name}\")"))
}

#[test]
fn numbers_take_the_type_of_the_left_operand() {
    each(&[
        ("print (mul %1 (integer %1 8) (float %2 12.5))", "96"),
        ("print (eq %1 (integer %1 12) (float %2 12.5))", "true"),
        ("print (div %1 (float %1 40) (float %2 0.5))", "80.000000"),
        ("div %1 (integer %1 40) (float %2 0.5)", "Zero_division: zero division"),
        (
            "add %1 (text %1 \"a\") %2",
            "Exception: fetched invalid type: expected 'Number' but got 'Text'",
        ),
        ("add %1 (izero %1) %2", "Exception: read from null register: 2"),
        ("izero %8", "Exception: register access out of bounds: read from 8"),
        ("integer %1 3;integer @1 9;print %3", "9"),
    ]);
}

#[test]
fn texts_count_characters() {
    each(&[
        ("text %1 \"zażółć\";print (textat %2 %1 (integer %3 -2));print (textlength %2 %1)", "ł|6"),
        ("print (textsub %1 (text %1 \"abcd\") (integer %2 1) (integer %3 9))", "bcd"),
        (
            "text %1 \"abc\";print (textcommonprefix %2 %1 %1);print (textcommonsuffix %2 %1 %1)",
            "3|2",
        ),
        ("text %1 (string %1 \"\\xff\")", "Exception: a text must be valid UTF-8"),
        ("print (not %1 (text %1 \"always false\"))", "true"),
    ]);
}

#[test]
fn containers_quote_what_they_hold() {
    each(&[
        (
            "string %1 \"s\";text %2 \"t\";atom %3 'a';struct %4;structinsert %4 %3 (vector %5);print (vector %6 %1 %4)",
            "[b\"s\", \"t\", 'a', {'a': []}]",
        ),
        ("vpop %1 (vector %2)", "Out_of_bounds: positive index -1 with empty vector"),
        (
            "vinsert (vector %1) (izero %2) (integer %3 1)",
            "Out_of_bounds: positive index 1 with size 0",
        ),
        (
            "structat %1 (struct %2) (atom %3 'k')",
            "Invalid_field_access: invalid field access: 'k'",
        ),
    ]);
}

#[test]
fn a_pointer_follows_its_target_until_that_is_destroyed() {
    let after = |code| outcome(&format!("ptr %2 (izero %1);{code};print (ptrlive %7 %2)"), &[]);
    for kept in
        ["move %3 %1", "swap %1 %3", "iinc %1", "vpush (vector %3) %1;move %4 %3;vpop %5 %4"]
    {
        assert_eq!(after(kept), "true", "{kept}");
    }
    let sent = [
        "send (self %3) %1",
        "send (self %3) %2;receive %2",
        "vpush (vector %3) %1;send (self %4) %3",
    ];
    let destroyed = ["delete %1;izero %1", "add %1 %1 %1", "vpush (vector %3) %1;delete %3"];
    for lost in sent.into_iter().chain(destroyed) {
        assert_eq!(after(lost), "false", "{lost}");
    }
}

#[test]
fn bit_strings_have_any_width() {
    each(&[
        ("print (checkedssub %1 (bits %1 0x06) (bits %2 0x02))", "00000100"),
        (
            "bits %1 (integer %1 70);wrapdecrement %1;shr %2 %1 (integer %3 68);print (integer_of_bits %1 %1)",
            "3",
        ),
        ("print (bitor %1 (bits %1 0xffff) (bits %2 0x01))", "0000000011111111"),
        ("bitat %1 (bits %1 0x01) (integer %2 8)", "Out_of_bounds: bit 8 with width 8"),
    ]);
}

#[test]
fn a_closure_keeps_and_shares_its_registers() {
    let count = ".closure: count/0;iinc %1;print %1;return;.end;".to_owned();
    let call = "frame %0;call void %2";
    let main =
        format!("closure %2 count/0;capture %2 %1 (izero %1);{call};integer %1 5;{call};print %1");
    assert_eq!(outcome(&main, std::slice::from_ref(&count)), "1|6|6");
    let main = format!(
        "closure %2 count/0;capture %2 %1 (izero %1);send (self %3) %2;receive %2;{call};print %1"
    );
    assert_eq!(outcome(&main, &[count]), "1|0", "a message shares nothing");
}

#[test]
fn deferred_calls_run_before_their_frames_end() {
    let rest = [
        function("outer/0", "frame %0;defer c/0;frame %0;call inner/0"),
        function("inner/0", "frame %0;defer b/0;frame %0;defer a/0;throw (integer %1 7)"),
        block("guarded", "frame %0;call outer/0"),
        block("handler", "print (draw %1)"),
        say("a") + &say("b") + &say("c"),
    ];
    assert_eq!(outcome("try;catch \"Integer\" handler;enter guarded", &rest), "a|b|c|7");
    assert_eq!(outcome("try;catch \"Exception\" handler;enter guarded", &rest), "a|b|c|Integer: 7");
}

#[test]
fn no_handler_catches_for_a_deferred_call() {
    let rest = [
        function("deferring/0", "frame %0;defer throwing/0"),
        function("throwing/0", "throw (izero %1)"),
        block("guarded", "frame %0;call deferring/0"),
        block("handler", "print (draw %1)"),
    ];
    assert_eq!(outcome("try;catch \"Integer\" handler;enter guarded", &rest), "Integer: 0");
}

#[test]
fn recursion_has_a_limit_and_tail_calls_have_none() {
    let (_, host) = execute("frame %0;call main/0", &[], "");
    assert_eq!(host.crashes[0].message, "stack size (8192) exceeded with call to 'main/0'");
    assert_eq!(host.crashes[0].trace.len(), MAX_CALL_DEPTH + 1);

    let again = "frame %1;move %0 arguments %1 local;tailcall down/1";
    let down = function(
        "down/1",
        &format!("move %1 local %0 parameters;idec %1;if %1 +1 +4;{again};print %1"),
    );
    assert_eq!(
        outcome(&format!("integer %1 20000;{}", again.replace("tailcall", "call")), &[down]),
        "0"
    );

    let endless = [block("again", "try;enter again")];
    assert_eq!(
        outcome("try;enter again", &endless),
        "Exception: block depth (65536) exceeded in 'again'"
    );
}

#[test]
fn join_takes_a_result_or_an_exception_once() {
    let rest = [function("gives/0", "integer %0 4"), function("throws/0", "throw (izero %1)")];
    let twice = outcome("frame %0;process %1 gives/0;print (join %2 %1);join void %1", &rest);
    assert!(twice.starts_with("4|Process_cannot_be_joined: "), "{twice}");
    assert_eq!(outcome("frame %0;process void throws/0;print (izero %1)", &rest), "0|Integer: 0");

    let (_, host) = execute("frame %0;join void (process %1 throws/0)", &rest, "");
    assert_eq!(host.crashes[0].origin.as_ref().unwrap().process.pid, Pid(1));
}

#[test]
fn timeouts_fire_in_order() {
    let sleeper = |name: &str, time| function(name, &format!("receive void {time}"));
    let rest = [sleeper("slow/0", "2s"), function("quick/0", "join void (self %1) 1ms")];
    let main = "frame %0;process void slow/0;frame %0;process %1 quick/0;join void %1";
    assert_eq!(
        outcome(main, &rest),
        "Exception: process did not join|Exception: no message received"
    );
}

#[test]
fn a_watchdog_takes_over_once() {
    let rest = [
        function("worker/1", "frame %1;watchdog guard/1;throw (text %1 \"first\")"),
        function("guard/1", "print %0 parameters;throw (text %1 \"second\")"),
    ];
    assert_eq!(
        outcome("frame %1;move %0 arguments (izero %1) local;process void worker/1", &rest),
        "{'exception': Text: \"\", 'function': Function: worker/1, 'parameters': [0]}|Text: second"
    );
}

#[test]
fn a_deadlock_says_who_waits_for_what() {
    let rest = [function("listener/0", "receive void")];
    let (Ending::Deadlock(blocked), _) =
        execute("frame %0;join void (process %1 listener/0)", &rest, "")
    else {
        panic!("no deadlock")
    };
    let needs: Vec<_> = blocked.iter().map(|it| (it.process.pid, it.need)).collect();
    assert_eq!(needs, [(Pid(0), Need::End(Pid(1))), (Pid(1), Need::Message)]);
}

#[test]
fn requests_use_the_standard_streams() {
    let read = "io_read %1 (izero %1) (integer %2 4)";
    each(&[
        (
            &format!("{read};io_wait %2 %1 1s;io_write %1 (integer %1 1) %2;io_wait void %1 1s"),
            "some",
        ),
        (&format!("{read};io_cancel %1;io_wait void %1 1s"), "IO_cancel: I/O cancelled"),
        ("io_write %1 (integer %1 7) (izero %2);io_wait void %1 1s", "Integer: 9"),
    ]);
}

#[test]
fn deep_and_cyclic_values_overflow_no_stack() {
    let nest = "vector %1;integer %3 100000;vector %2;vpush %2 %1;move %1 %2;idec %3;if %3 -4";
    let then = "copy %2 %1;send (self %4) %2;print (textlength %1 (text %1 (receive %1)))";
    each(&[
        (&format!("{nest};{then}"), "200002"),
        (
            "ptr %2 (vector %1);vpush *2 %1;print *2",
            "Exception: a value that contains itself cannot be printed",
        ),
    ]);
}

#[test]
fn copies_of_a_long_text_or_string_count_once_against_the_memory() {
    let megabyte = "text %1 \"x\";integer %2 20;textconcat %1 %1 %1;idec %2;if %2 -2";
    let keep =
        "vector %4;integer %2 3000;vpush %4 (copy %3 %1);idec %2;if %2 -3;print (vlen %2 %4)";
    let string = format!("string %1 \"{}\"", "x".repeat(500_000));
    each(&[(&format!("{megabyte};{keep}"), "3000"), (&format!("{string};{keep}"), "3000")]);
}

#[test]
fn appending_to_a_text_leaves_its_copies_as_they_were() {
    let long = "text %1 \"zażółć gęślą jaźń, \";textconcat %1 %1 %1;copy %2 %1;ptr %4 %1";
    let fork = "textconcat %1 %1 (text %3 \"a\");textconcat %2 %2 (text %3 \"b\")";
    let ends = "integer %5 -1;echo (textat %3 %1 %5);echo (textat %3 %2 %5);echo (ptrlive %3 %4)";
    each(&[(&format!("{long};{fork};{ends}"), "abfalse")]);
}

#[test]
fn a_pointer_reaches_a_scalar_wherever_it_lies() {
    each(&[
        (
            "vpush (vector %1) (izero %2);vat %3 %1 (izero %2);vat %4 %1 %2;iinc *3;print *4;print %1",
            "1|[1]",
        ),
        (
            "structinsert (struct %1) (atom %2 'k') (izero %3);structat %3 %1 %2;copy %4 %1;iinc *3;print %1;print %4",
            "{'k': 1}|{'k': 0}",
        ),
        ("ptr %2 (izero %1);ptr %3 %2;ptr %4 *3;copy %5 *4;iinc *5;print %1", "1"),
        (
            "capture (closure %2 main/0) %1 (izero %1);ptr %3 %1;iinc *3;print %1;izero %1;print (ptrlive %3 %3)",
            "1|false",
        ),
    ]);
}
