//! Checks that see into other modules.

use crate::common::Project;
use crate::support::{function, program};

const DOUBLE: &str = "move %0 local %0 parameters\nadd %0 local %0 local %0 local";
const RIGHT_CALL: &str = "frame ^[(move %0 arguments (izero %1 local) local)]
call %1 local num::double/1\nprint %1 local";
const WRONG_CALL: &str = "frame ^[(move %0 arguments (text %1 local \"two\") local)]
call %1 local num::double/1\nprint %1 local";

fn with_library(directives: &str, body: &str) -> Project {
    let library = function("num::double/1", DOUBLE);
    let folder = Project::on_library_path(&[
        ("num.asm", &library),
        ("main.asm", &program(directives, body)),
    ]);
    folder.library("num");
    folder
}

/// Each way to bring the library in: a directive, an instruction and more arguments for `asm`.
const WAYS: [(&str, &str, &str); 4] = [
    ("", "nop", " num.module"),
    (".import: [[static]] num", "nop", ""),
    (".import: [[dynamic]] num", "nop", ""),
    (".signature: num::double/1", "import num", ""),
];

#[test]
fn a_wrong_argument_is_reported_at_the_call_however_the_library_arrives() {
    for (directive, instruction, more) in WAYS {
        let assemble = |call| {
            with_library(directive, &format!("{instruction}\n{call}"))
                .assemble(&format!("main.asm{more}"))
        };
        assemble(RIGHT_CALL).quietly();
        assemble(WRONG_CALL).reports(1, &["main.asm:5:", "error[type-mismatch]"]);
    }
}

#[test]
fn a_result_has_the_type_that_the_library_gives_it() {
    for (directive, instruction, more) in WAYS {
        let body = format!("{instruction}\n{RIGHT_CALL}\nvlen %1 local %1 local\nprint %1 local");
        let folder = with_library(directive, &body);
        folder
            .assemble(&format!("main.asm{more}"))
            .reports(1, &["main.asm:7:", "error[type-mismatch]"]);
    }
}

#[test]
fn a_signature_that_nothing_provides_gets_a_suggestion() {
    let body = RIGHT_CALL.replace("double", "duoble");
    let folder = with_library(".signature: num::duoble/1", &body);
    let expected = ["unprovided-signature", "main.asm:1:13", "did you mean `num::double/1`?"];
    folder.run("asm main.asm num.module").reports(0, &expected);
}

#[test]
fn a_forgotten_import_is_named() {
    let advice = "add `.import: [[dynamic]] num`";
    with_library("", RIGHT_CALL).run("asm main.asm").reports(1, &["undefined-function", advice]);
    let declared = with_library(".signature: num::double/1", RIGHT_CALL);
    declared.run("asm main.asm").reports(0, &["unprovided-signature", advice]);
}

#[test]
fn a_module_that_cannot_be_read_may_provide_anything() {
    let call = "frame %0\ncall void unknown/0";
    let folder = Project::on_library_path(&[
        ("native.so", ""),
        ("native.asm", &program(".signature: unknown/0\n.import: [[dynamic]] native", call)),
        ("later.asm", &program(".signature: unknown/0", &format!("import not_built_yet\n{call}"))),
        ("library.asm", &format!(".signature: unknown/0\n{}", function("f/0", call))),
    ]);
    folder.assemble("native.asm").quietly();
    folder.assemble("later.asm").quietly();
    folder.library("library");

    folder.write("main.asm", program(".import: [[static]] library", "frame %0\ncall void f/0"));
    let expected = ["main.asm:1:21: warning[unprovided-signature]", "library.module` needs"];
    folder.assemble("main.asm").reports(0, &expected);
}

#[test]
fn a_damaged_module_that_an_instruction_imports_is_only_a_warning() {
    let folder = Project::on_library_path(&[
        ("main.asm", &program("", "import bad")),
        ("bad.module", "VIUA\0L"),
    ]);
    folder
        .assemble("main.asm")
        .reports(0, &["main.asm:3:8: warning[invalid-import]", "is damaged"]);
}

#[test]
fn check_reads_an_import_from_its_source_rather_than_a_stale_build() {
    for linkage in ["static", "dynamic"] {
        let import = format!(".import: [[{linkage}]] num");
        let folder = with_library(&import, WRONG_CALL);
        folder.run("viua check --format concise").reports(1, &["main.asm:4:", "type-mismatch"]);
        folder.write("num.asm", function("num::double/1", "move %0 local %0 parameters"));
        folder.run("viua check").reports(0, &["no findings"]);
        folder.run("viua check main.asm").reports(0, &["no findings"]);
    }
}

#[test]
fn an_imported_source_is_found_whichever_files_are_named() {
    let main = program(".import: [[static]] num", WRONG_CALL);
    for (library, finding) in [
        ("project/lib/num.asm", "type-mismatch"),
        ("project/src/app/num.asm", "type-mismatch"),
        ("project/num.asm", "type-mismatch"),
    ] {
        let folder = Project::on_library_path(&[
            ("project/viua.toml", "library-path = ['lib']"),
            ("project/src/app/main.asm", &main),
            (library, &function("num::double/1", DOUBLE)),
        ]);
        for command in ["check", "types", "doc"] {
            folder.run(&format!("viua {command} project/src/app/main.asm")).reports(1, &[finding]);
        }
        folder.run("viua check").reports(1, &[finding]);
    }
}

#[test]
fn a_source_anywhere_among_the_checked_files_is_imported_if_it_is_the_only_one() {
    let library = function("num::double/1", DOUBLE);
    let main = program(".import: [[static]] num", WRONG_CALL);
    let folder =
        Project::on_library_path(&[("app/main.asm", &main), ("elsewhere/num.asm", &library)]);
    folder.run("viua check").reports(1, &["type-mismatch"]);
    folder.run("viua check app/main.asm elsewhere/num.asm").reports(1, &["type-mismatch"]);
    folder.run("viua check app").reports(1, &["invalid-import"]);
    folder.write("other/num.asm", &library);
    folder.run("viua check").reports(1, &["invalid-import"]);
}

#[test]
fn no_source_is_imported_from_above_the_project() {
    let folder = Project::on_library_path(&[
        ("a/num.asm", &function("num::double/1", DOUBLE)),
        ("a/b/main.asm", &program(".import: [[static]] num", RIGHT_CALL)),
    ]);
    folder.run("viua check a/b/main.asm").reports(0, &["no findings"]);
    folder.write("a/b/.git", "");
    folder.run("viua check a/b").reports(1, &["module `num` was not found"]);
}

#[test]
fn a_library_in_a_cycle_can_be_rebuilt() {
    let folder = Project::on_library_path(&[("a.asm", &function("a::f/0", "nop"))]);
    folder.library("a");
    for (name, other) in [("b", "a"), ("a", "b"), ("b", "a")] {
        let body = function(&format!("{name}::f/0"), "nop");
        folder.write(&format!("{name}.asm"), format!(".import: [[dynamic]] {other}\n{body}"));
        folder.library(name);
    }
}

#[test]
fn an_executable_whose_import_is_damaged_is_at_fault() {
    let folder = with_library(".import: [[dynamic]] num", RIGHT_CALL);
    folder.assemble("main.asm").quietly();
    folder.write("num.module", "VIUA\0L");
    std::fs::remove_file(folder.path("num.asm")).unwrap();
    for file in ["main.asm", "a.out"] {
        folder.run(&format!("viua run {file}")).reports(1, &["damaged"]);
    }
}

#[test]
fn of_several_sources_with_the_name_the_nearest_is_imported() {
    let main = program(".import: [[static]] num", WRONG_CALL);
    let folder = Project::on_library_path(&[
        ("strict/num.asm", &function("num::double/1", DOUBLE)),
        ("strict/app/main.asm", &main),
        ("lax/num.asm", &function("num::double/1", "move %0 local %0 parameters")),
        ("lax/main.asm", &main),
    ]);
    folder.run("viua check --format concise").reports(1, &["strict/app/main.asm:4:", "1 error,"]);
}

#[test]
fn a_mistake_in_an_imported_source_is_reported_once() {
    let folder = Project::on_library_path(&[
        ("num.asm", &function("num::double/1", "pritn %0")),
        ("main.asm", &program(".import: [[static]] num", RIGHT_CALL)),
    ]);
    folder.run("viua check --format concise").reports(1, &["num.asm:2:1", "1 error, 0 warnings"]);
}

#[test]
fn sources_may_import_each_other_only_dynamically() {
    let cycle = |linkage: &str| {
        let library = |name: &str, other: &str| {
            let body = format!("frame %0\ncall void {other}::f/0");
            format!(".import: [[{linkage}]] {other}\n{}", function(&format!("{name}::f/0"), &body))
        };
        Project::on_library_path(&[("a.asm", &library("a", "b")), ("b.asm", &library("b", "a"))])
            .run("viua check --format concise")
    };
    cycle("dynamic").reports(0, &["no findings"]);
    cycle("static").reports(
        1,
        &["a.asm:1:21: error[invalid-import]: the static import of `b` leads back", "2 errors"],
    );
}

#[test]
fn check_types_and_doc_take_a_module() {
    let folder = with_library("", WRONG_CALL);
    folder.run("viua check num.module").reports(0, &["no findings"]);
    folder.run("viua types num.module").reports(0, &["num::double/1", "number"]);
    folder.run("viua doc num.module").reports(0, &["num::double/1", "(number)"]);

    folder.assemble("--no-sa main.asm num.module").quietly();
    folder.run("viua check --format concise a.out").reports(1, &["a.out:8:", "type-mismatch"]);
}

#[test]
fn a_module_is_never_fixed() {
    let folder =
        Project::on_library_path(&[("main.asm", &program("", "allocate_registers %9 local"))]);
    folder.assemble("--no-sa main.asm").quietly();
    let before = folder.bytes("a.out");
    folder.run("viua check --fix a.out").reports(0, &["unused-register"]);
    assert!(folder.bytes("a.out") == before);
}
