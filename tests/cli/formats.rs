//! The formats that programs read.

use serde_json::{Value, json};
use viua_asm::Source;
use viua_asm::diagnostic::{Finding, Label, Outline, Rule};
use viua_asm::report::{self, Format, Report};
use viua_asm::source::Span;

use crate::common::*;

pub fn written(format: Format, path: &str, text: &str, findings: &[Finding]) -> String {
    let (sources, outline) = (&(&Source::new(path, text)).into(), &Outline::default());
    let mut out = Vec::new();
    report::write(&mut out, format, false, Report::new(sources, findings, outline)).unwrap();
    String::from_utf8(out).unwrap()
}

pub fn span(text: &str, part: &str) -> Span {
    let start = text.find(part).unwrap();
    Span::new(start, start + part.len())
}

/// A report of a finding that has every part.
fn of_rich_finding(format: Format) -> String {
    let text = "if %1 yes no\nmove %2 %3\nif %4 a b\n\tprint \"é\" %3 local\n";
    let step = |part, words: &str| Label { span: span(text, part), text: words.into() };
    let mut finding = Finding::new(Rule::EmptyRegister, span(text, "%3 local"), "it may be empty")
        .label("read here")
        .related(span(text, "move %2 %3"), "moved here")
        .note("a note")
        .help("some help")
        .fix(span(text, "move"), "copy");
    finding.witness = vec![step("if %4", "when this is false"), step("if %1", "when this is true")];
    written(format, "src/a b.asm", text, &[finding])
}

#[test]
fn every_part_of_a_finding_is_reported() {
    for format in [Format::Full, Format::Concise, Format::Json, Format::Github, Format::Gitlab] {
        insta::assert_snapshot!(format!("{format:?}").to_lowercase(), of_rich_finding(format));
    }
    let log: Value = serde_json::from_str(&of_rich_finding(Format::Sarif)).unwrap();
    insta::assert_snapshot!("sarif", format!("{:#}", log["runs"][0]["results"]));
}

#[test]
fn sarif_has_what_code_scanning_requires_even_when_clean() {
    let log = Project::of(CLEAN).viua("check --format sarif").exits(0).json();
    assert_eq!((&log["version"], &log["runs"][0]["results"]), (&json!("2.1.0"), &json!([])));
    let rules = log["runs"][0]["tool"]["driver"]["rules"].as_array().unwrap();
    assert!(rules.iter().map(|rule| &rule["id"]).eq(Rule::names()));
    for rule in rules {
        for (key, limit) in
            [("shortDescription", 1024), ("fullDescription", 1024), ("help", usize::MAX)]
        {
            let length = rule[key]["text"].as_str().unwrap().chars().count();
            assert!((1..=limit).contains(&length), "{key} of {}", rule["id"]);
        }
    }
}

#[test]
fn users_text_stays_text() {
    let (path, text) = ("::a\"b\n::error ::100%,\x1b[2J.asm", "x \x1b[31m\u{9b}\u{202e}\r::y");
    let message = "50%0A\n::stop-commands::x \x1b]0;\u{9b} {0} [a](b)";
    let finding = Finding::new(Rule::InvalidSyntax, span(text, "y"), message);
    let findings = [finding.label(message).related(span(text, "x"), message).help(message)];
    let report = |format| written(format, path, text, &findings);
    for format in
        [Format::Full, Format::Concise, Format::Json, Format::Sarif, Format::Github, Format::Gitlab]
    {
        let report = report(format);
        assert!(!report.contains(['\x1b', '\r', '\u{9b}', '\u{202e}']), "{format:?}");
        let commands = report.lines().filter(|line| line.trim_start().starts_with("::")).count();
        assert_eq!(commands, usize::from(format == Format::Github), "{format:?}");
    }
    assert_eq!(report(Format::Concise).lines().count(), 1);
    let annotation = report(Format::Github);
    assert!(
        annotation
            .starts_with("::error file=%3A%3Aa\"b%0A%3A%3Aerror %3A%3A100%25%2C␛[2J.asm,line=1,")
    );
    assert!(annotation.contains("50%250A"));

    let parsed = |format| serde_json::from_str::<Value>(&report(format)).unwrap();
    let record = &parsed(Format::Json)[0];
    assert_eq!((&record["path"], &record["message"]), (&json!(path), &json!(message)));
    assert_eq!(parsed(Format::Gitlab)[0]["location"]["path"], path);
    let result = &parsed(Format::Sarif)["runs"][0]["results"][0];
    let uri = &result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"];
    assert_eq!(uri, "%3A%3Aa%22b%0A%3A%3Aerror%20%3A%3A100%25%2C%1B%5B2J.asm");
    assert!(result["message"]["text"].as_str().unwrap().ends_with(r"{{0}} \[a\](b)"));
}

#[test]
fn an_annotation_of_several_lines_has_no_columns() {
    let findings = [Finding::new(Rule::UnusedValue, Span::new(1, 4), "m")];
    assert_eq!(
        written(Format::Github, "a", "ab\ncd", &findings),
        "::warning file=a,line=1,endLine=2,title=unused-value::a:1:2: m\n"
    );
}

#[test]
fn fingerprints_differ_and_survive_edits_elsewhere() {
    let function = |name| format!(".function: {name}/0\npritn %1\npritn %1\nreturn\n.end\n");
    let fingerprints = |text: String| -> Vec<_> {
        let issues = Project::of(&text).viua("check --format gitlab").json();
        issues.as_array().unwrap().iter().map(|issue| issue["fingerprint"].clone()).collect()
    };
    let (before, after) =
        (fingerprints(function("b")), fingerprints(function("a") + &function("b")));
    assert_eq!(before, after[2..]);
    assert_eq!(after.iter().collect::<std::collections::HashSet<_>>().len(), 4);
}

#[test]
fn forges_get_paths_from_the_root_of_the_repository() {
    let project = Project::new(&[(".git/HEAD", ""), ("sub/a.asm", FAILS)]);
    let report = |format| {
        Run::of(
            project
                .command(VIUA, "check ./a.asm --format")
                .arg(format)
                .current_dir(project.path("sub")),
        )
    };
    assert!(report("concise").stdout.starts_with("a.asm:"));
    assert!(report("github").stdout.starts_with("::error file=sub/a.asm,"));
    assert!(report("sarif").stdout.contains(r#""uri": "sub/a.asm""#));
    assert_eq!(report("gitlab").json()[0]["location"]["path"], "sub/a.asm");
}

#[test]
fn a_message_stands_alone_on_its_line() {
    for (text, message) in [
        (FAILS.into(), "unknown instruction `izreo`; did you mean `izero`?"),
        (program(1, "iinc 5"), "the `counter` operand of `iinc` must be a register"),
        (program(1, "done:"), "unknown instruction `done:`; did you mean `.mark: done`?"),
        (program(1, "if %0 local +9"), "this `if` leads past the end of its body"),
        (CLEAN.replace("main", "mian"), "but has `mian/0`; did you mean `main/0`?"),
    ] {
        for format in ["concise", "github", "gitlab"] {
            Project::of(&text).asm(&format!("a.asm --format {format}")).exits(1).says(message);
        }
    }
}

#[test]
fn no_format_passes_on_a_command_for_the_runner() {
    let text = program(2, "print %1 local ; ##[warning]x\n\"##[error]\"");
    let project = Project::new(&[("##[group].asm", &text)]);
    for format in ["full", "concise", "json", "sarif", "github", "gitlab"] {
        let run = project.viua(&format!("check --format {format} . ##[debug].asm")).exits(2);
        assert!(!(run.stdout + &run.stderr).contains("##["), "{format}");
    }
    assert_eq!(project.viua("check --format json").json()[0]["path"], "##[group].asm");
}

#[test]
fn sarif_says_whether_every_file_was_checked() {
    let project = Project::of(CLEAN);
    let invocation = |paths: &str| {
        project.viua(&format!("check --format sarif {paths}")).json()["runs"][0]["invocations"][0]
            .take()
    };
    assert_eq!(invocation("a.asm")["executionSuccessful"], true);
    let failed = invocation("a.asm absent.asm");
    assert_eq!(failed["executionSuccessful"], false);
    assert!(failed["toolExecutionNotifications"][0].to_string().contains("absent.asm"));
}

#[test]
fn sarif_stays_within_the_limit_of_results_and_keeps_the_errors() {
    let mut findings = vec![Finding::new(Rule::UnusedValue, Span::new(0, 3), "unused"); 25_000];
    findings.push(Finding::new(Rule::EmptyRegister, Span::new(0, 3), "empty"));
    let log: Value =
        serde_json::from_str(&written(Format::Sarif, "a.asm", "nop", &findings)).unwrap();
    let results = log["runs"][0]["results"].as_array().unwrap();
    assert_eq!((results.len(), &results[0]["level"]), (25_000, &json!("error")));
    assert!(log["runs"][0]["invocations"].to_string().contains("25000 of 25001"));
}

#[test]
fn a_witness_is_drawn_from_its_first_step_to_its_last() {
    let text = format!("a b\nc\n{}d\ne\n", "nop\n".repeat(9)).replace("nop", "---");
    let places = ["a", "b", "c", "d", "e"];
    for order in 0..places.len().pow(4) {
        let [main, steps @ ..] = [0, 1, 2, 3].map(|at| places[order / 5_usize.pow(at) % 5]);
        let mut finding = Finding::new(Rule::EmptyRegister, span(&text, main), "it is empty");
        finding.witness =
            steps.map(|it| Label { span: span(&text, it), text: "step".into() }).into();
        let drawn = written(Format::Full, "x", &text, &[finding]);
        let numbers = ["(1)", "(2)", "(3)"].map(|number| drawn.find(number).unwrap());
        assert!(numbers.is_sorted(), "{drawn}");
    }
}
