//! The reference is complete and current, and its examples are right.

use std::path::Path;

use viua_asm::docgen::{Example, Reference};
use viua_asm::imports::NoLibraries;
use viua_asm::isa::Op;
use viua_asm::machine::{self, Ending, MemoryHost, Program};
use viua_asm::{Options, lower};

use crate::check;
use crate::common::Project;

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn examples(reference: &Reference) -> impl Iterator<Item = (&str, &Example)> {
    let old = reference.spellings_2017.iter().map(|old| (old.mnemonic, &old.example));
    reference.instructions.iter().map(|entry| (entry.mnemonic, &entry.example)).chain(old)
}

#[test]
fn every_mnemonic_has_one_entry() {
    let reference = Reference::default();
    let mut documented: Vec<_> = examples(&reference).map(|(mnemonic, _)| mnemonic).collect();
    let mut known: Vec<_> = lower::mnemonics().collect();
    documented.sort_unstable();
    known.sort_unstable();
    assert_eq!(documented, known, "each needs one example in src/docgen/examples");
}

#[test]
fn every_example_shows_its_instruction_and_assembles_without_findings() {
    let mut faults = Vec::new();
    for (mnemonic, Example { program, .. }) in examples(&Reference::default()) {
        let checked = check(program, &Options::default());
        let findings = checked.findings.iter();
        faults.extend(findings.map(|it| format!("{mnemonic}: {}: {}", it.rule, it.message)));
        assert_eq!(checked.image().is_some(), !checked.has_errors(), "{mnemonic}");
        assert!(program.split([' ', '\n', '(']).any(|word| word == mnemonic), "{mnemonic}");
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn every_example_prints_what_the_page_says() {
    let reference = Reference::default();
    // Only a native module makes a port.
    for (mnemonic, example) in examples(&reference).filter(|(mnemonic, _)| *mnemonic != "io_close")
    {
        let checked = check(&example.program, &Options::default());
        let program = Program::from_source(checked, &NoLibraries).unwrap();
        let mut host = MemoryHost::default();
        let ending = machine::run(&program, &[b"example".to_vec()], &mut host, None).unwrap();
        assert!(matches!(ending, Ending::Exit(0)), "{mnemonic}: {ending:?}");
        let printed = String::from_utf8(host.output).unwrap();
        assert_eq!(printed.trim_end(), example.output.trim_end(), "{mnemonic}");
    }
}

#[test]
fn the_specification_is_current() {
    let committed = std::fs::read_to_string(root().join("spec/instructions.md")).unwrap();
    assert!(
        committed.lines().eq(Project::new(&[]).viua("doc --format markdown").stdout.lines()),
        "run `cargo run --bin viua -- doc --out spec/instructions.md`"
    );
}

#[test]
fn json_has_every_opcode_and_the_index_by_type() {
    let json: serde_json::Value =
        serde_json::from_str(&Project::new(&[]).viua("doc --format json").stdout).unwrap();
    let entries = json["instructions"].as_array().unwrap();
    let mut opcodes: Vec<_> = entries.iter().filter_map(|entry| entry["opcode"].as_u64()).collect();
    opcodes.sort_unstable();
    assert_eq!(opcodes, (0..147).collect::<Vec<_>>());
    let count = |status: &str| entries.iter().filter(|entry| entry["status"] == status).count();
    assert_eq!([count("reserved"), count("removed")], [24, 8]);

    let text = json["types"].as_array().unwrap().iter().find(|it| it["name"] == "text").unwrap();
    assert_eq!(text["made_by"], serde_json::json!(["text", "textat", "textsub", "textconcat"]));
    assert!(text["taken_by"].as_array().unwrap().contains(&"textlength".into()));
}

#[test]
fn old_mnemonics_are_those_of_2017() {
    let reference = Reference::default();
    let old = |op: Op| reference.entry(op.mnemonic()).unwrap().mnemonics_2017.clone();
    assert_eq!(old(Op::Integer), ["istore", "argc"]);
    assert_eq!(old(Op::Move), ["move", "pamv", "arg"]);
    assert!(old(Op::Structat).is_empty());
}

#[test]
fn explain_shows_one_entry() {
    insta::assert_snapshot!(Project::new(&[]).viua("explain vpop").stdout);
    assert!(Project::new(&[]).viua("explain bitseq").stdout.contains("No kernel implements"));
    assert!(Project::new(&[]).viua("explain istore").stdout.contains("integer <target> [<value>]"));
    let unknown = Project::new(&[]).viua("explain vpsh");
    assert!(unknown.status == Some(2) && unknown.stderr.contains("did you mean `vpush`?"));
}

#[test]
fn the_tags_that_the_analyser_does_not_track_are_listed_too() {
    let reference = Reference::default();
    let past_the_width = ["bitat", "bitset", "rol", "ror"].map(|it| (it, "`Out_of_bounds`"));
    let of_requests = [("io_wait", "`IO_cancel`"), ("io_wait", "`Integer`")];
    for (mnemonic, tag) in past_the_width.into_iter().chain(of_requests) {
        let entry = reference.instructions.iter().find(|it| it.mnemonic == mnemonic).unwrap();
        assert!(entry.throws.iter().any(|it| it.description.contains(tag)), "{mnemonic}");
    }
}
