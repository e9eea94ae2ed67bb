//! The `full` format. `INSTA_UPDATE=always cargo test` renews the snapshots.

use insta::assert_snapshot;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use viua_asm::diagnostic::{Finding, Label, Rule};
use viua_asm::report::Format;
use viua_asm::source::Span;

use crate::common::*;
use crate::formats::{span, written};

fn drawn(text: &str) -> String {
    Project::of(text).asm("a.asm").stderr
}

fn drawn_finding(text: &str, finding: Finding) -> String {
    written(Format::Full, "a.asm", text, &[finding])
}

fn finding(span: Span) -> Finding {
    Finding::new(Rule::TypeMismatch, span, "message").label("main")
}

#[test]
fn three_mistakes() {
    assert_snapshot!(drawn(&program(
        2,
        ".name: 1 total\ninteger %totla local 1\npritn %1\nprint 42"
    )));
}

#[test]
fn a_register_that_is_empty_on_one_path() {
    let lines = "integer %1 local 42\nreceive %2 local 1s\nif %2 local +1 show\nmove %2 local %1 local\n\
                 print %2 local\n.mark: show\nprint %1 local";
    let source = program(3, lines).replace("main/0", "work/0");
    assert_snapshot!(Project::of(&source).asm("-c a.asm").exits(1).stderr);
}

#[test]
fn a_loop_that_can_be_left_without_a_value() {
    let source = "\
.function: find/1
    allocate_registers %3 local
    move %1 local %0 parameters
    .mark: next
    if %1 local +1 done
    vpop %2 local %1 local
    if %2 local +1 next
    move %0 local %2 local
    .mark: done
    print %0 local
    return
.end
";
    assert_snapshot!(Project::of(source).asm("-c a.asm").exits(1).stderr);
}

#[test]
fn uses_that_disagree() {
    let source = "\
.function: describe/1
    allocate_registers %2 local
    move %1 local %0 parameters
    iinc %1 local
    textlength %0 local %1 local
    return
.end
";
    assert_snapshot!(Project::of(source).asm("-c a.asm").exits(1).stderr);
}

#[test]
fn a_wrong_argument() {
    let callee = ".function: next/1\n    allocate_registers %1 local\n    move %0 local %0 parameters\n    \
                  iinc %0 local\n    return\n.end\n\n";
    let lines = "text %1 local \"41\"\nframe %1\nmove %0 arguments %1 local\ncall %1 local next/1\nprint %1 local";
    assert_snapshot!(drawn(&format!("{callee}{}", program(2, lines))));
}

#[test]
fn an_expired_pointer() {
    assert_snapshot!(drawn(&Rule::ExpiredPointer.explanation().failing));
}

#[test]
fn whole_file() {
    assert_snapshot!(drawn(""));
}

#[test]
fn colours() {
    let project = Project::of(&format!("{WARNS}{WARNS}"));
    assert_snapshot!(project.asm("a.asm --color always").stderr.replace('\x1b', "␛"));
}

#[test]
fn distant_labels_skip_the_lines_between() {
    let text = format!("{0}early\n{0}late\n{0}", "nop\n".repeat(4500));
    assert_snapshot!(drawn_finding(
        &text,
        finding(span(&text, "late")).related(span(&text, "early"), "other")
    ));
}

#[test]
fn a_long_line_is_cut_around_its_labels() {
    let text = format!("{0}\n{0} one {0} <{0}> {0}", "é".repeat(70_000));
    let long = span(&text, "<").to(span(&text, ">"));
    assert_snapshot!(drawn_finding(&text, finding(long).related(span(&text, "one"), "other")));
}

#[test]
fn underlines_follow_tabs_wide_and_control_characters() {
    let text = "a\rb\r\n\t漢\x1b[31m\0 word\r\n";
    assert_snapshot!(drawn_finding(text, finding(span(text, "word"))));
}

#[test]
fn overlapping_labels_stay_under_their_text() {
    let text = "add %1 local %2 local\nnext";
    let finding = finding(span(text, "%2 local"))
        .related(span(text, text), "the whole instruction")
        .related(span(text, "%2"), "the same place");
    assert_snapshot!(drawn_finding(text, finding));
}

#[test]
fn a_span_past_the_end_keeps_its_label() {
    assert_snapshot!(drawn_finding("return\n", finding(Span::new(7, 50))));
}

#[test]
fn a_long_witness_shows_its_last_steps() {
    let text = "if\n".repeat(500);
    let step =
        |line: usize| Label { span: Span::new(3 * line, 3 * line + 2), text: "taken".into() };
    let finding = Finding { witness: (0..499).map(step).collect(), ..finding(step(499).span) };
    let drawing = drawn_finding(&text, finding);
    assert_eq!(drawing.matches("taken").count(), 12);
    assert!(drawing.contains("(499) taken") && drawing.contains("not drawn: 487 earlier steps"));
}

#[test]
fn past_the_cap_findings_get_one_line_and_errors_are_still_drawn() {
    let noisy = format!("print (string %1 local \"{}\") local\npritn %1", "\\q".repeat(130));
    let drawing = drawn(&program(2, &noisy));
    assert_eq!(drawing.matches("warning[misleading-literal]").count(), 130);
    assert_eq!(drawing.matches("╭─").count(), 101);
    assert!(
        drawing.contains("╭─[a.asm:4:5]")
            && drawing.ends_with("leaves 30 findings without source.\n")
    );
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_spans_on_any_text_are_drawn(
        text in "(\u{feff})?([a é漢\u{301}\t\r\n\x1b]{0,12}(x{250})?){0,4}",
        spans in prop::collection::vec((1..400_usize, 0..300_usize), 1..5),
        scale in 1..20_usize,
    ) {
        let mut spans = spans.iter().map(|(start, length)| Span::new(start / scale, (start + length) / scale + 1));
        let main = finding(spans.next().unwrap());
        let finding = spans.fold(main, |finding, span| finding.related(span, "other"));
        let concise = written(Format::Concise, "a.asm", &text, std::slice::from_ref(&finding));
        let others = finding.related.len();
        let drawing = drawn_finding(&text, finding);
        let place = concise.split(": ").next().unwrap();
        prop_assert!(drawing.contains(&format!("[{place}]")), "{drawing}");
        prop_assert_eq!((drawing.matches("main").count(), drawing.matches("other").count()), (1, others));
        prop_assert!(!drawing.contains(['\x1b', '\r']));
    }
}
