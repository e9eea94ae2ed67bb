//! Each `.module` in `golden/` is what the reference's assembler made of the source of that name.

use std::fs;

use viua_asm::bytecode::Decoded;
use viua_asm::isa::{Op, Support};

use crate::common::Project;
use crate::support::{files, in_project};

#[test]
fn modules_are_those_of_the_reference_byte_for_byte() {
    let folder = Project::on_library_path(&[]);
    folder.write("library", fs::read(in_project("tests/modules/golden/library.module")).unwrap());
    for golden in files("tests/modules/golden", "module") {
        let name = golden.file_stem().unwrap().to_str().unwrap();
        let sample = in_project(&format!("sample/{name}.asm"));
        let source = fs::read(golden.with_extension("asm")).or_else(|_| fs::read(sample)).unwrap();
        folder.write("source.asm", source);
        let more = match name {
            "library" => " --lib",
            "linked" => " library",
            _ => "",
        };
        folder.assemble(&format!("--no-sa -o out source.asm{more}")).reports(0, &[]);
        assert!(folder.bytes("out") == fs::read(&golden).unwrap(), "{name}");
    }
}

#[test]
fn one_golden_module_has_every_instruction() {
    let bytes = fs::read(in_project("tests/modules/golden/instructions.module")).unwrap();
    let module = Decoded::read(&bytes).unwrap().module;
    let has = |op| module.bodies().iter().any(|body| body.code.ops().any(|other| other == op));
    let implemented = Op::ALL.iter().copied().filter(|op| op.row().support == Support::Implemented);
    assert_eq!(implemented.filter(|&op| !has(op)).collect::<Vec<_>>(), []);
}
