//! `asm --strip-unused`.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use viua_asm::bytecode::Image;
use viua_asm::diagnostic::Rule;
use viua_asm::imports::NoLibraries;
use viua_asm::{Depth, Options, Source, check};

use crate::common::Project;
use crate::properties::assemble;
use crate::support::{checked, function, print_after_jump, program};

/// Body 0 is main. Of the others, every third is a block.
const BODIES: usize = 12;

/// For each body, the bodies that it names and a number that picks the instruction.
type Uses = Vec<Vec<(usize, usize)>>;

fn is_block(body: usize) -> bool {
    body % 3 == 2
}

fn name(body: usize) -> String {
    match body {
        0 => "main/0".into(),
        _ if is_block(body) => format!("b{body}"),
        _ => format!("f{body}/0"),
    }
}

fn source(uses: &Uses, keep: impl Fn(usize) -> bool) -> String {
    const OF_FUNCTIONS: [&str; 7] = [
        "frame %0\ncall void NAME",
        "function %1 local NAME",
        "closure %1 local NAME",
        "frame %0\nprocess void NAME",
        "frame %0\ndefer NAME",
        "frame %1\nwatchdog NAME",
        "if %0 local +1 +3\nframe %0\ntailcall NAME",
    ];
    const OF_BLOCKS: [&str; 2] = ["try\nenter NAME", "try\ncatch \"Tag\" NAME\nenter NAME"];
    let statement = |&(used, how): &(usize, usize)| {
        let ways = if is_block(used) { &OF_BLOCKS[..] } else { &OF_FUNCTIONS };
        ways[how % ways.len()].replace("NAME", &name(used)) + "\n"
    };
    let body = |body: usize| {
        let statements: String = uses[body].iter().map(statement).collect();
        let statements = format!("{statements}{}", print_after_jump(&name(body)));
        if is_block(body) {
            format!(".block: {}\n{statements}\nleave\n.end\n", name(body))
        } else {
            function(&name(body), &format!("allocate_registers %2 local\nizero %0\n{statements}"))
        }
    };
    (0..BODIES).rev().filter(|&body| keep(body)).map(body).collect()
}

fn search(uses: &Uses, body: usize, reached: &mut BTreeSet<usize>) {
    if reached.insert(body) {
        uses[body].iter().for_each(|&(used, _)| search(uses, used, reached));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn exactly_what_a_depth_first_search_reaches_is_kept(
        uses in prop::collection::vec(prop::collection::vec((0..BODIES, 0..14usize), 0..4), BODIES)
    ) {
        let mut reached = BTreeSet::new();
        search(&uses, 0, &mut reached);
        let whole = source(&uses, |_| true);

        let options = Options { depth: Depth::None, ..Options::default() };
        let unanalysed = check(&Source::new("test.asm", &*whole), &options, &NoLibraries);
        let mut image = unanalysed.image().unwrap();
        let size = image.to_bytes().len();
        let savings = unanalysed.strip_unused(&mut image).unwrap();
        let expected = assemble(&source(&uses, |body| reached.contains(&body)), None).unwrap();
        prop_assert!(image.to_bytes() == expected);
        prop_assert_eq!(savings.bytes, size - expected.len());
        prop_assert_eq!(savings.functions + savings.blocks, BODIES - reached.len());

        let findings = checked(&whole).findings;
        let warned = findings.iter().filter(|finding| finding.rule == Rule::UnusedFunction);
        let warned: BTreeSet<_> = warned.map(|it| whole[it.span.range()].to_owned()).collect();
        prop_assert_eq!(warned, (0..BODIES).filter(|it| !reached.contains(it)).map(name).collect());
    }
}

fn with_library(directive: &str, body: &str) -> Project {
    let library = [
        function("dead/0", &format!("import never_loaded\n{}", print_after_jump("dead"))),
        function("live/0", &print_after_jump("live")),
    ];
    let main = program(directive, body) + &function("callback/0", &print_after_jump("called back"));
    let plugin =
        format!(".signature: callback/0\n{}", function("plugin/0", "frame %0\ncall callback/0"));
    let folder =
        Project::on_library_path(&[("lib.asm", &library.concat()), ("plugin.asm", &plugin)]);
    folder.write("main.asm", main);
    folder.library("lib");
    folder.library("plugin");
    folder
}

#[test]
fn linked_libraries_are_stripped_too() {
    let folder = with_library(".signature: dead/0", "frame %0\ncall void live/0");
    folder.assemble("-o whole main.asm lib.module").reports(0, &[]);
    let stripped = folder.assemble("--strip-unused main.asm lib.module");
    let saved = folder.bytes("whole").len() - folder.bytes("a.out").len();
    stripped.reports(0, &[&format!("stripped 2 functions and 0 blocks, saving {saved} bytes\n")]);
    assert!(Image::parse(&folder.bytes("a.out")).unwrap().function_signatures.is_empty());
    assert_eq!(folder.run("viua run a.out").quietly(), "live\n");
}

#[test]
fn everything_is_kept_for_a_module_loaded_at_run_time() {
    let ways = [(".import: [[dynamic]] plugin", "nop"), (".signature: plugin/0", "import plugin")];
    for (directive, instruction) in ways {
        let folder = with_library(directive, &format!("{instruction}\nframe %0\ncall plugin/0"));
        folder.assemble("-o whole main.asm lib.module").quietly();
        folder.assemble("--strip-unused main.asm lib.module").reports(0, &["stripped nothing"]);
        assert!(folder.bytes("a.out") == folder.bytes("whole"));
        assert_eq!(folder.run("viua run a.out").quietly(), "called back\n");
    }
}

#[test]
fn a_library_has_no_entry_point_to_strip_from() {
    with_library("", "")
        .assemble("--lib --strip-unused lib.asm")
        .reports(2, &["cannot be used with"]);
}
