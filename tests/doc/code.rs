//! The documentation and the listing of a user's own code.

use pulldown_cmark::{Event, Options, Parser, Tag};
use serde_json::{Value, json};

use crate::common::{Project, Run};

pub const STATISTICS: &str = include_str!("statistics.asm");

pub const FAULTY: &str = "\
.function: main/0
    allocate_registers %3 local
    text %1 local \"five\"
    move %2 local %1 local
    iinc %2 local
    izero %0 local
    return
.end

.function: broken/0
    pritn %1 local
    return
.end
";

/// Markup in a comment, a literal, a tag, a struct key, an error message and an unparsed line.
pub const MARKUP: &str = "\
; <script>alert(1)</script> ``` **bold** [link](x) \u{1b}[31m <!-- listing -->
; ```
; # heading
.function: marked/0
    allocate_registers %4 local
    text %1 local \"</code><script>alert(2)</script>
; still the literal <script>\"
    struct %0 local
    structinsert %0 local (atom %2 local '`<script>') local %1 local
    if %0 local +1 fine
    throw (exception %3 local %2 local void) local
    .mark: fine
    return
.end
.function: broken/0
    print \"<script>\" <script>
    integer %1 local \"<script>\"
    return
.end
";

fn on(text: &str, arguments: &[&str]) -> Run {
    let folder = Project::new(&[("a.asm", text)]);
    folder.viua(&format!("{} a.asm", arguments.join(" ")))
}

fn json_of(run: &Run) -> Value {
    serde_json::from_str(&run.stdout).unwrap()
}

#[test]
fn functions_have_signatures_comments_and_calls() {
    let run = on(STATISTICS, &["doc"]);
    assert_eq!((run.status, run.stderr.as_str()), (Some(0), ""));
    assert!(run.stdout.contains("`mean/1: (vector of number) -> integer`"), "{}", run.stdout);
    insta::assert_snapshot!(run.stdout);
}

#[test]
fn a_call_is_linked_to_the_function_that_its_imports_lead_to() {
    let function = |name: &str, body: &str| {
        format!(".function: {name}\nallocate_registers %1 local\n{body}return\n.end\n")
    };
    let calls = "frame\ncall only/0\nframe\ndefer twice/0\nframe\nprocess only/0\n";
    let caller = format!(".import: [[static]] b\n{}", function("f/0", calls));
    let both = function("only/0", "frame\ncall twice/0\n") + &function("twice/0", "");
    let files = [("a.asm", &*caller), ("b.asm", &both), ("c.asm", &function("twice/0", ""))];
    let folder = Project::new(&files);
    let doc = json_of(&folder.viua("doc --format=json a.asm b.asm c.asm"));
    let of = |file: usize, function: usize, key| &doc["files"][file]["functions"][function][key];
    assert_eq!(
        *of(0, 0, "callees"),
        json!([{"name": "only/0", "path": "b.asm"}, {"name": "twice/0", "path": "b.asm"}])
    );
    assert_eq!(*of(1, 0, "callers"), json!([{"name": "f/0", "path": "a.asm"}]));
    assert_eq!(
        *of(1, 1, "callers"),
        json!([{"name": "f/0", "path": "a.asm"}, {"name": "only/0", "path": "b.asm"}])
    );
    assert_eq!(*of(2, 0, "callers"), json!([]));
}

#[test]
fn the_listing_shows_what_each_line_writes_or_refines() {
    let run = on(STATISTICS, &["types"]);
    assert_eq!(run.status, Some(0));
    insta::assert_snapshot!(run.stdout);
}

#[test]
fn a_note_names_the_register_once_and_not_its_target() {
    let text = ".function: f/2\nallocate_registers %3 local\n.name: 1 at\n\
        move %2 %0 parameters\nadd %0 %2 %2\nptr %at (vector %2)\nvpush *at %0\nreturn\n.end";
    let listing = on(text, &["types", "--allow", "warnings"]).stdout;
    let beliefs: Vec<_> = listing.lines().filter_map(|line| line.split_once("; ")).collect();
    assert_eq!(beliefs[1].1, "%2: number");
    assert_eq!(beliefs[2].1, "%0: number");
    assert_eq!(beliefs[4].1, "%at: pointer to vector of number");
}

#[test]
fn a_file_with_errors_is_still_listed_and_documented() {
    let listing = on(FAULTY, &["types"]);
    assert_eq!(listing.status, Some(1));
    assert!(listing.stdout.contains("error[type-mismatch]"), "{}", listing.stdout);

    let json = json_of(&on(FAULTY, &["types", "--format", "json"]));
    assert_eq!(
        json["lines"][3],
        json!({"line": 4, "text": "    move %2 local %1 local", "types": [
            {"register": "%2 local", "name": null, "written": true, "type": "text"}
        ]})
    );
    assert_eq!(json["lines"][4]["types"], json!([]), "the faulty `iinc` makes no integer");
    let errors = json["findings"].as_array().unwrap().iter().filter(|it| it["severity"] == "error");
    assert_eq!(errors.map(|it| it["line"].clone()).collect::<Vec<_>>(), [5, 11]);

    let doc = on(FAULTY, &["doc", "--format", "json"]);
    assert!(doc.status == Some(1) && doc.stderr.contains("pritn"));
    let file = &json_of(&doc)["files"][0];
    assert_eq!(file["errors"], 2);
    assert_eq!(file["functions"][1]["signature"], "broken/0: () -> nothing");
}

#[test]
fn line_endings_and_a_byte_order_mark_change_nothing() {
    let windows = format!("\u{feff}{}", STATISTICS.trim_end().replace('\n', "\r\n"));
    for command in [&["doc"][..], &["types"], &["types", "--format=json"]] {
        assert_eq!(on(&windows, command).stdout, on(STATISTICS, command).stdout);
    }
}

#[test]
fn a_listing_that_is_laid_out_in_pieces_loses_nothing() {
    let function =
        |n| format!(".function: f{n}/0\nallocate_registers %1 local\nizero %0\nreturn\n.end\n");
    let listing = on(&(0..1500).map(function).collect::<String>(), &["types"]).stdout;
    assert_eq!(listing.lines().count(), 7500);
    for (index, line) in listing.lines().enumerate() {
        assert!(line.trim_start().starts_with(&format!("{} |", index + 1)), "{line}");
        assert_eq!(line.ends_with("; %0: integer"), index % 5 == 2, "{line}");
        assert_eq!(line.ends_with("; () -> integer"), index % 5 == 0, "{line}");
    }
}

#[test]
fn users_text_stays_text_in_markdown_and_the_terminal() {
    let page = on(MARKUP, &["doc"]).stdout;
    assert!(page.contains("**bold**") && page.contains("`<script>"), "{page}");
    let events: Vec<_> = Parser::new_ext(&page, Options::all()).collect();
    let is_markup = |event: &Event<'_>| {
        matches!(event, Event::Html(_) | Event::InlineHtml(_) | Event::Start(Tag::Link { .. }))
    };
    assert!(!events.iter().any(is_markup), "{page}");
    let headings = events.iter().filter(|it| matches!(it, Event::Start(Tag::Heading { .. })));
    assert_eq!(headings.count(), 3);
    assert!(!page.contains('\u{1b}') && !on(MARKUP, &["types"]).stdout.contains('\u{1b}'));
}

#[test]
fn a_failure_leaves_the_output_as_it_was() {
    let folder = Project::new(&[("a.asm", STATISTICS), ("out.md", "old"), ("empty/x.txt", "")]);
    for (paths, complaint) in [
        (&["a.asm", "missing.asm", "--out", "out.md"][..], "cannot read `missing.asm`"),
        (&["empty", "--out", "out.md"], "no .asm or .viua file"),
        (&["a.asm", "--out", "a.asm"], "a.asm"),
        (&["--format", "html", "--out", "out.md"], "cannot write `out.md`"),
        (&["--format", "html"], "--out"),
    ] {
        let run = folder.viua(&format!("doc {}", paths.join(" ")));
        assert!(run.status == Some(2) && run.stderr.contains(complaint), "{}", run.stderr);
    }
    let read = |name| std::fs::read_to_string(folder.path(name)).unwrap();
    assert_eq!((read("out.md"), read("a.asm")), ("old".into(), STATISTICS.into()));
}
