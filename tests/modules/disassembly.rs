//! `viua dis`, and what the reference's disassembler writes.

use std::fs;

use viua_asm::bytecode::Image;
use viua_asm::disassemble::disassemble;

use crate::common::Project;
use crate::properties::{assemble, assert_round_trip};
use crate::support::{files, function, in_project, print_after_jump, program};

fn module_of(text: &str) -> Vec<u8> {
    assemble(text, None).unwrap()
}

#[test]
fn jumps_get_marks_and_linked_code_says_so() {
    let folder = Project::on_library_path(&[]);
    folder.write("linked", fs::read(in_project("tests/modules/golden/linked.module")).unwrap());
    insta::assert_snapshot!(folder.run("viua dis linked").quietly());
}

#[test]
fn every_golden_module_and_sample_survives_the_round_trip() {
    for golden in files("tests/modules/golden", "module") {
        assert_round_trip(&fs::read(golden).unwrap());
    }
    // A `main.asm` needs the other files of its folder.
    for sample in files("sample", "asm").iter().filter(|path| !path.ends_with("main.asm")) {
        assert_round_trip(&module_of(&fs::read_to_string(sample).unwrap()));
    }
}

#[test]
fn bodies_without_an_allocation_keep_their_places() {
    let text = [
        function("made_into_closure/0", "print %1 local"),
        ".function: [[no_sa]] bare/0\nreturn\n.end\n".into(),
        program("", "closure %1 local made_into_closure/0\nclosure %1 local allocating/0"),
        ".closure: unnamed/0\nprint %1 local\nreturn\n.end\n".into(),
        ".closure: allocating/0\nallocate_registers %1 local\nreturn\n.end\n".into(),
    ];
    assert_round_trip(&module_of(&text.concat()));
}

#[test]
fn a_library_of_libraries_survives_the_round_trip() {
    let library = |name: &str| {
        let closure = format!(".closure: {name}::c/0\nprint %1 local\nreturn\n.end\n");
        let block = format!(".block: {name}::b\nleave\n.end\n");
        closure + &block + &function(&format!("{name}::f/0"), &print_after_jump(name))
    };
    let folder = Project::on_library_path(&[("a.asm", &library("a")), ("b.asm", &library("b"))]);
    folder.library("a");
    folder.assemble("--lib -o both b.asm a.module").reports(0, &[]);
    assert_round_trip(&folder.bytes("both"));
}

#[test]
fn what_no_source_can_spell_is_printed_harmlessly_with_a_caveat() {
    let module = module_of(&program("", "import abcd\nstring %1 local \"wxyz\""));
    for (old, new, printed, caveat) in [
        (b"abcd", b"a\nb/", r#"import "a\nb/""#, "a name that cannot be written"),
        (b"wxyz", b"'\"\r\n", r#""'\"\r\n""#, "a literal that needs escapes"),
        (b"wxyz", b"caf\xe9", r#""caf\xe9""#, "not what the assembler writes"),
    ] {
        let at = module.windows(4).position(|window| window == old).unwrap();
        let odd = disassemble(&[&module[..at], new, &module[at + 4..]].concat()).unwrap();
        assert!(odd.text().contains(printed), "{}", odd.text());
        assert!(matches!(&odd.caveats[..], [only] if only.contains(caveat)), "{:?}", odd.caveats);
    }
}

#[test]
fn every_truncation_is_an_error_within_the_file() {
    let module = fs::read(in_project("tests/modules/golden/library.module")).unwrap();
    for length in 0..module.len() {
        assert!(disassemble(&module[..length]).unwrap_err().offset <= length);
    }
}

/// The targets count bytes: `allocate_registers` takes 5, `integer` 10 and `idec` 5.
const HEXADECIMAL: &str = "\
.function: main/0
    allocate_registers %2 local
    integer %1 local 3
    idec %1 local
    if %1 local 0xf 0x29
    izero %0 local
    return
.end
";

#[test]
fn hexadecimal_targets_are_ordinary_jumps() {
    assert!(module_of(HEXADECIMAL) == module_of(&HEXADECIMAL.replace("0xf 0x29", "-1 +1")));
    let library = assemble(&HEXADECIMAL.replace("main", "other"), None).unwrap();
    assert_eq!(Image::parse(&library).unwrap().jumps.len(), 2);

    let folder = Project::on_library_path(&[
        ("second_round.asm", &HEXADECIMAL.replace("idec %1", "delete %1")),
        ("astray.asm", &HEXADECIMAL.replace("0xf", "0xe")),
    ]);
    folder
        .assemble("second_round.asm")
        .reports(1, &["second_round.asm:5:", "error[empty-register]"]);
    folder.assemble("astray.asm").reports(1, &["astray.asm:5:17: error[invalid-jump]"]);
}

#[test]
fn dis_refuses_a_source_and_will_not_write_over_its_input() {
    let folder = Project::on_library_path(&[("main.asm", &program("", ""))]);
    folder.assemble("main.asm").quietly();
    folder.run("viua dis -o out main.asm").reports(1, &["not a Viua module"]);
    folder.run("viua dis absent").reports(2, &["cannot read `absent`"]);
    folder.run("viua dis -o ./a.out a.out").reports(2, &["would replace"]);
    assert!(Image::is_module(&folder.bytes("a.out")) && !folder.path("out").exists());
}

#[test]
fn the_options_show_more_or_less_of_a_module() {
    let text = program("", "frame %0\ncall void f/0") + ".function: f/0\nreturn\n.end";
    let folder = Project::of(&text);
    folder.asm("a.asm").quietly();
    let shown = |options: &str| folder.viua(&format!("dis {options} a.out")).quietly();

    let more = shown("-i -e");
    assert!(more.contains("main/0: ") && more.contains("bytes at offset 0\n"), "{more}");
    assert!(more.contains("; .function: __entry\n;     frame"), "{more}");
    assert!(module_of(&more) == folder.bytes("a.out"));
    assert!(shown("-F f/0").contains("f/0\n") && !shown("-F f/0").contains("main/0"));
    assert!(shown("-F __entry").contains("halt") && !shown("").contains("__entry"));
    assert_eq!(shown("-L"), shown(""));
    folder.viua("dis -F mian/0 a.out").reports(2, &["did you mean `main/0`?"]);
}
