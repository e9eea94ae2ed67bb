//! Static linking, imports and the library path.

use viua_asm::bytecode::Image;

use crate::common::Project;
use crate::support::{function, print_after_jump, program};

/// `main` calls `outer`, which calls `inner`; each prints its name.
fn three_levels() -> Project {
    let outer = format!("{}\nframe %0\ncall void inner/0", print_after_jump("outer"));
    let folder = Project::on_library_path(&[
        ("inner.asm", &function("inner/0", &print_after_jump("inner"))),
        ("outer.asm", &function("outer/0", &outer)),
        ("main.asm", &program("", "frame %0\ncall void outer/0")),
    ]);
    folder.library("inner");
    folder.assemble("--lib -o outer.module outer.asm inner.module").quietly();
    folder
}

fn image(folder: &Project, name: &str) -> Image {
    Image::parse(&folder.bytes(name)).unwrap()
}

/// Libraries that each define `NAME::f/0` after the given directives.
fn libraries(sources: &[(&str, &str)]) -> Project {
    let folder = Project::on_library_path(&[]);
    for (name, directives) in sources {
        let (stem, body) = (name.replace("::", "/"), print_after_jump(name));
        let text = format!("{directives}\n{}", function(&format!("{name}::f/0"), &body));
        folder.write(&format!("{stem}.asm"), text);
        folder.library(&stem);
    }
    folder
}

#[test]
fn a_library_that_links_another_can_be_linked_in_turn() {
    let folder = three_levels();
    assert_eq!(image(&folder, "outer.module").jumps.len(), 2);
    folder.assemble("main.asm outer.module").quietly();
    assert_eq!(folder.run("viua run a.out").quietly(), "outer\ninner\n");
}

#[test]
fn the_jumps_that_the_reference_leaves_unlisted_are_moved_all_the_same() {
    let folder = three_levels();
    let mut outer = image(&folder, "outer.module");
    outer.jumps.truncate(1);
    folder.write("short.module", outer.to_bytes());
    folder.assemble("-o right main.asm outer.module").quietly();
    folder.assemble("-o repaired main.asm short.module").quietly();
    assert!(folder.bytes("repaired") == folder.bytes("right"));
    folder.run("viua dis short.module").reports(0, &["jump table is incomplete"]);
}

#[test]
fn given_modules_come_first_and_then_static_imports_by_name() {
    let folder = libraries(&[("z", ""), ("b", ""), ("a::deep", "")]);
    folder.write("main.asm", program(".import: [[static]] b\n.import: [[static]] a::deep", ""));
    folder.assemble("main.asm z.module").quietly();
    let names: Vec<_> = image(&folder, "a.out").functions.into_iter().map(|it| it.name).collect();
    assert_eq!(names, ["main/0", "__entry", "z::f/0", "a::deep::f/0", "b::f/0"]);
}

#[test]
fn dynamic_imports_are_listed_breadth_first_and_keep_that_order_in_a_round_trip() {
    let folder = libraries(&[
        ("a", ""),
        ("z", ""),
        ("m", ".import: [[dynamic]] a"),
        ("linked", ".import: [[dynamic]] z"),
    ]);
    folder.write("native.so", "");
    let imports = ".import: [[dynamic]] native\n.import: [[dynamic]] m\n.import: [[static]] linked";
    folder.write("main.asm", program(imports, "frame %0\ncall void a::f/0"));
    folder.assemble("main.asm").quietly();
    assert_eq!(image(&folder, "a.out").dynamic_imports, ["z", "m", "native", "a"]);

    folder.run("viua dis -o again.asm a.out").quietly();
    folder.assemble("-o again again.asm").quietly();
    assert!(folder.bytes("again") == folder.bytes("a.out"));
}

#[test]
fn dynamic_imports_may_form_a_cycle() {
    let folder =
        libraries(&[("a", ""), ("b", ".import: [[dynamic]] a"), ("a", ".import: [[dynamic]] b")]);
    folder.write("main.asm", program(".import: [[dynamic]] a", "frame %0\ncall void b::f/0"));
    folder.assemble("main.asm").quietly();
    assert_eq!(image(&folder, "a.out").dynamic_imports, ["a", "b"]);
    assert_eq!(folder.run("viua run a.out").quietly(), "b\n");
}

#[test]
fn what_cannot_be_linked_is_an_error_at_its_import() {
    let folder = three_levels();
    folder.write("native.so", "");
    folder.write("text.module", "hello");
    folder.assemble("-o program.module main.asm outer.module").quietly();
    for (name, message) in [
        ("absent", "module `absent` was not found"),
        ("native", "`native` is a native module"),
        ("text", "is not a compiled module"),
        ("program", "is an executable"),
    ] {
        folder.write("user.asm", program(&format!(".import: [[static]] {name}"), ""));
        folder.assemble("user.asm").reports(1, &["user.asm:1:21: error[invalid-import]", message]);
    }
    folder.assemble("main.asm absent.module").reports(2, &["cannot read `absent.module`"]);
    assert!(!folder.path("a.out").exists());
}

#[test]
fn a_damaged_library_is_one_error_that_names_the_file_and_the_offset() {
    let folder = three_levels();
    let whole = folder.bytes("outer.module");
    let code_start = whole.len() - image(&folder, "outer.module").code.len();
    let with = |at: usize, bytes: &[u8]| [&whole[..at], bytes, &whole[at + bytes.len()..]].concat();
    folder.write("a.out", "old");
    for (damaged, offset, problem) in [
        (whole[..whole.len() - 1].to_vec(), code_start, "the code needs"),
        (with(6, &[0xff; 8]), 14, "the metadata needs 18446744073709551615 bytes"),
        (with(14, &[0xff; 8]), 22, "the jump table needs"),
        (with(22, &[1]), code_start + 1, "the jump table lists this place"),
        (with(code_start, &[0xfe]), code_start, "0xfe is not an opcode"),
        ([&whole[..], b"\n"].concat(), whole.len(), "there are bytes after the end"),
    ] {
        folder.write("bad.module", damaged);
        let place = format!("at byte offset {offset}: {problem}");
        let linked = folder.assemble("main.asm bad.module");
        linked.reports(1, &["`bad.module` is damaged", &place]);
        assert_eq!(linked.stderr.lines().count(), 1);
        for command in ["dis", "check --format concise", "types", "run", "explore"] {
            folder.run(&format!("viua {command} bad.module")).reports(1, &[&place]);
        }
        folder.run("viua doc bad.module").reports(1, &[&place]);
    }
    assert_eq!(folder.bytes("a.out"), b"old");
}

#[test]
fn a_library_cannot_name_a_path_as_its_import() {
    let folder = three_levels();
    let mut outer = image(&folder, "outer.module");
    outer.dynamic_imports.push("./inner".into());
    folder.write("outer.module", outer.to_bytes());
    folder.assemble("main.asm outer.module").reports(1, &["module `./inner` was not found"]);
}

#[test]
fn a_library_that_is_reached_twice_is_linked_once() {
    let folder = three_levels();
    folder.assemble("-o once main.asm outer.module").quietly();
    folder.assemble("main.asm outer.module inner.module").quietly();
    assert!(folder.bytes("a.out") == folder.bytes("once"));
    folder.assemble("main.asm inner.module outer.module").quietly();
    assert_eq!(folder.run("viua run a.out").quietly(), "outer\ninner\n");
}

#[test]
fn a_library_that_is_named_twice_is_one_error() {
    let linked = three_levels().assemble("main.asm outer.module ./outer.module");
    linked.reports(1, &["`./outer.module` is named twice"]);
    assert_eq!(linked.stderr.lines().count(), 1);
}

#[test]
fn two_versions_of_a_library_cannot_be_linked() {
    let folder = three_levels();
    folder.write("inner.asm", function("inner/0", &print_after_jump("newer")));
    folder.library("inner");
    let linked = folder.assemble("main.asm outer.module inner.module");
    linked.reports(1, &["`inner/0` is defined both in `inner.module` and in `outer.module`"]);
}
