//! Several sources as one program: `viua check`, `run` and `build`, and declared types.

use std::cell::RefCell;
use std::io;

use viua_asm::bytecode::Image;
use viua_asm::imports::{Found, Libraries, NoLibraries, SourceOptions};
use viua_asm::ir::Declared;
use viua_asm::{Depth, Options, Source, Target, check, check_all};

use crate::common::{NOTHING, Project};
use crate::support::{function, print_after_jump, program};

fn call(name: &str) -> String {
    format!("frame %0\ncall void {name}")
}

/// A library whose function prints its name, and then calls that of each library that it imports.
fn library(name: &str, imports: &[(&str, &str)]) -> String {
    let directives = imports.iter().map(|(how, other)| format!(".import: [[{how}]] {other}\n"));
    let calls = imports.iter().map(|(_, other)| format!("\n{}", call(&format!("{other}::f/0"))));
    let body = print_after_jump(name) + &calls.collect::<String>();
    directives.collect::<String>() + &function(&format!("{name}::f/0"), &body)
}

/// Reads a field on line 4 that the message of [`client`] may lack.
const SERVER: &str = ".function: server::run/0
receive %1 local infinity
atom %2 local 'line'
print (structremove %2 local %1 local %2 local) local
return
.end
";

fn client(directive: &str, field: &str) -> String {
    let body = format!(
        "frame %0\nprocess %1 local server::run/0\nstruct %2 local\natom %3 local '{field}'
structinsert %2 local %3 local (izero %4 local) local\nsend %1 local %2 local
join void %1 local infinity"
    );
    program(directive, &body)
}

#[test]
fn a_program_has_the_same_verdicts_in_two_files_as_in_one() {
    for field in ["line", "text"] {
        let whole = Project::of(&(SERVER.to_owned() + &client("", field))).findings("");
        assert_eq!(whole.is_empty(), field == "line", "{whole:?}");
        let expected: Vec<_> = whole.iter().map(|it| it.replace("a.asm", "server.viua")).collect();
        for linkage in ["static", "dynamic"] {
            let main = client(&format!(".import: [[{linkage}]] server"), field);
            let project = Project::new(&[("main.asm", &main), ("server.viua", SERVER)]);
            for paths in ["", "main.asm", "server.viua main.asm"] {
                assert_eq!(project.findings(paths), expected, "{linkage} {paths}");
            }
            assert_eq!(project.findings("server.viua"), NOTHING);
        }
    }
}

#[test]
fn each_executable_is_a_program_of_its_own_and_a_shared_fault_is_reported_once() {
    let import = ".import: [[static]] server";
    let [good, bad] = ["line", "text"].map(|field| client(import, field));
    let project = Project::new(&[("a.asm", &good), ("b.asm", &good), ("server.asm", SERVER)]);
    assert_eq!(project.findings(""), NOTHING);
    for name in ["b.asm", "c.asm"] {
        project.write(name, &bad);
        let found = project.findings("");
        assert!(matches!(&found[..], [it] if it.starts_with("server.asm:4 ")), "{found:?}");
    }
}

#[test]
fn every_format_names_the_file_of_a_place_in_an_imported_source() {
    let double = function("num::double/1", "move %0 local %0 parameters\nadd %0 %0 %0");
    let body = "frame ^[(move %0 arguments (struct %1 local) local)]\ncall void num::double/1";
    let main = program(".import: [[static]] num", body);
    let project = Project::new(&[("main.asm", &main), ("num.asm", &double)]);
    for (format, place) in [
        ("full", "[num.asm:"),
        ("json", "\"path\": \"num.asm\""),
        ("sarif", "\"uri\": \"num.asm\""),
        ("github", "num.asm:3: "),
    ] {
        project.viua(&format!("check main.asm --format {format}")).reports(1, &["main.asm", place]);
    }
    project.viua("types main.asm").reports(1, &["num.asm:3: "]);
}

#[test]
fn an_imported_source_keeps_its_own_levels_and_comments_and_is_not_fixed() {
    let untidy = function("lib::f/0", "izero %0 local local\nizero %1 local");
    let main = program(".import: [[static]] lib", &call("lib::f/0"));
    let project = Project::new(&[("main.asm", &main), ("lib.asm", &untidy)]);
    let both = ["lib.asm:2 warning misleading-literal", "lib.asm:3 warning unused-value"];
    assert_eq!(project.findings("--fix main.asm"), both);
    assert_eq!(project.text("lib.asm"), untidy);
    assert_eq!(project.findings("--exclude lib.asm"), NOTHING);

    project.write("lib.asm", untidy.replace("%1 local", "%1 local ; viua: allow(unused-value)"));
    assert_eq!(project.findings("main.asm"), both[..1]);
    let config = "[[overrides]]\nfiles = ['lib.asm']\nrules = { warnings = 'deny' }";
    project.write("viua.toml", config);
    assert_eq!(project.findings("main.asm"), ["lib.asm:2 error misleading-literal"]);
    assert_eq!(project.findings("--fix"), NOTHING);
}

#[test]
fn a_file_sees_only_what_it_imports() {
    let stranger = ".import: [[dynamic]] base\n".to_owned() + &function("b/0", &call("a::f/0"));
    let project = Project::new(&[
        ("a.asm", &library("a", &[("dynamic", "base")])),
        ("b.asm", &stranger),
        ("base.asm", &library("base", &[])),
    ]);
    assert_eq!(project.findings(""), ["b.asm:4 error undefined-function"]);
}

#[test]
fn libraries_that_are_never_linked_together_may_share_a_name() {
    let user = |name: &str, made: &str, used: &str| {
        let body = format!("frame %0\ncall %0 local helper/0\n{used}");
        let functions = function("helper/0", made) + &function(&format!("{name}/0"), &body);
        format!(".import: [[static]] base\n{functions}")
    };
    let project = Project::new(&[
        ("a.asm", &user("a", "izero %0 local", "iinc %0 local")),
        ("b.asm", &user("b", "vector %0 local", "vlen %0 local %0 local")),
        ("base.asm", &library("base", &[])),
    ]);
    assert_eq!(project.findings(""), NOTHING);
    project.write("main.asm", program(".import: [[static]] a\n.import: [[static]] b", ""));
    assert!(project.findings("").contains(&"main.asm:2 error duplicate-definition".into()));
}

#[test]
fn one_module_name_cannot_stand_for_two_sources_in_a_program() {
    let main = program(".import: [[dynamic]] util\n.import: [[dynamic]] sub::a", "");
    let project = Project::new(&[
        ("main.asm", &main),
        ("util.asm", &library("util", &[])),
        ("sub/util.asm", &library("util", &[])),
        ("sub/a.asm", &library("sub::a", &[("dynamic", "util")])),
    ]);
    project.viua("build main.asm").reports(1, &["`util` is `sub/util.asm` here, but `util.asm`"]);
}

/// Sources by module name, which counts how often each is asked for.
struct Shelf(Vec<(Source, Options)>, RefCell<usize>);

impl Libraries for Shelf {
    fn find(&self, name: &str, _: &str) -> io::Result<Option<Found>> {
        *self.1.borrow_mut() += 1;
        let found = self.0.iter().find(|(source, _)| source.name() == name);
        Ok(found.map(|(source, _)| Found::Source(source.clone(), SourceOptions::default())))
    }
}

#[test]
fn a_chain_of_libraries_is_one_module_and_each_import_is_followed_once() {
    let options = Options { target: Target::Either, depth: Depth::Describe, ..Options::default() };
    let files = (0..50).map(|index| {
        let (name, next) = (format!("m{index}"), format!("m{}", index + 1));
        let text = library(&name, &[("dynamic", &*next)][..usize::from(index < 49)]);
        (Source::new(name, text), options.clone())
    });
    let shelf = Shelf(files.collect(), RefCell::new(0));
    let checked = check_all(&shelf.0, &shelf);
    assert_eq!((&checked.findings[..], *shelf.1.borrow()), (&[][..], 49));
    let first = checked.iter().next().unwrap().module;
    assert_eq!(first.bodies().len(), 50);
    assert!(checked.iter().all(|file| std::ptr::eq(file.module, first)));
}

/// `main` links `mid` and `base`, which `mid` links too, and loads `deep::plug` and `late`.
fn diamond() -> Project {
    let imports =
        ".import: [[static]] mid\n.import: [[static]] base\n.import: [[dynamic]] deep::plug";
    let body = [call("mid::f/0"), call("deep::plug::f/0"), "import late".into(), call("late::f/0")];
    Project::new(&[
        ("main.asm", &program(imports, &body.join("\n"))),
        ("base.asm", &library("base", &[])),
        ("mid.asm", &library("mid", &[("static", "base")])),
        ("deep/plug.asm", &library("deep::plug", &[("static", "base"), ("dynamic", "leaf")])),
        ("leaf.asm", &library("leaf", &[])),
        ("late.asm", &library("late", &[])),
    ])
}

const PRINTED: &str = "mid\nbase\ndeep::plug\nbase\nleaf\nlate\n";

#[test]
fn build_writes_what_asm_would_for_each_library_in_turn() {
    let project = diamond();
    project.viua("build main.asm --out out").reports(0, &["out/main.out and 3 libraries"]);
    std::fs::create_dir_all(project.path("hand/deep")).unwrap();
    for stem in ["base", "mid", "leaf", "late", "deep/plug"] {
        project.asm(&format!("-L hand --lib {stem}.asm -o hand/{stem}.module")).quietly();
    }
    project.asm("-L hand main.asm -o hand/main.out").quietly();
    for name in ["main.out", "deep/plug.module", "leaf.module", "late.module"] {
        let [built, by_hand] = ["out", "hand"].map(|it| project.bytes(&format!("{it}/{name}")));
        assert!(built == by_hand, "{name}");
    }
    assert!(!project.path("out/base.module").exists());
    let functions = Image::parse(&project.bytes("out/main.out")).unwrap().functions;
    let names: Vec<_> = functions.iter().map(|it| it.name.as_str()).collect();
    assert_eq!(names, ["main/0", "__entry", "base::f/0", "mid::f/0"]);
    assert_eq!(project.viua("run -L out out/main.out").quietly(), PRINTED);
}

#[test]
fn build_writes_nothing_if_any_source_has_an_error() {
    let project = diamond();
    project.write("leaf.asm", function("leaf::f/0", "print %1 local"));
    project.viua("build main.asm").reports(1, &["leaf.asm:2:7", "empty-register"]);
    assert!(!project.path("build").exists());
}

#[test]
fn build_takes_a_library_that_has_no_source_even_from_its_own_folder() {
    let project = diamond();
    project.viua("build main.asm").exits(0);
    std::fs::remove_file(project.path("leaf.asm")).unwrap();
    project.viua("build -L build main.asm").exits(0);
    project.viua("build -L build main.asm -o copy").exits(0);
    assert!(project.bytes("copy/leaf.module") == project.bytes("build/leaf.module"));
}

#[test]
fn run_takes_imports_from_their_sources_and_names_their_lines() {
    let project = diamond();
    project.viua("build main.asm").exits(0);
    assert_eq!(project.viua("run main.asm").quietly(), PRINTED);
    project.write("leaf.asm", function("leaf::f/0", "nop\nthrow (izero %1 local) local"));
    for command in ["run", "explore"] {
        let run = project.viua(&format!("{command} -L build --no-sa main.asm"));
        run.reports(1, &["at leaf.asm:3:1 in leaf::f/0", "at deep/plug.asm:"]);
    }
}

#[test]
fn a_function_is_not_there_before_the_instruction_that_imports_it() {
    let body = format!("{}\nimport late", call("late::f/0"));
    let project =
        Project::new(&[("main.asm", &program("", &body)), ("late.asm", &library("late", &[]))]);
    let run = project.viua("run --no-sa main.asm");
    assert_eq!(run.reports(1, &["late::f/0"]).stdout, "");
}

/// The function and the text of each declared type, and the line and rule of each finding.
fn declared(text: &str) -> (Vec<(String, String)>, Vec<String>) {
    let options = Options { target: Target::Library, depth: Depth::None, ..Options::default() };
    let checked = check(&Source::new("a.asm", text), &options, &NoLibraries);
    let (module, source) = (&checked.module, checked.file().source);
    let annotations = module.annotations.iter().map(|it| {
        (it.function.map_or("", |name| &module.symbols[name]).into(), source.slice(it.span).into())
    });
    let findings = checked.findings.iter();
    let findings = findings.map(|it| format!("{} {}", source.line_of(it.span.start), it.severity));
    (annotations.collect(), findings.collect())
}

#[test]
fn a_spec_belongs_to_the_function_below_it() {
    let text = "; viua: type Id = integer\n; viua: fmt off\n-- viua: spec () -> Id \n; Prose.\n\n\
        .function: f/0\nizero %0 local\nreturn\n.end\n;viua:spec(text) -> nothing\n.signature: g/1\n";
    let expected = [("", "Id = integer"), ("f/0", "() -> Id"), ("g/1", "(text) -> nothing")];
    let expected = expected.map(|(function, text)| (function.to_owned(), text.to_owned()));
    for text in [text.to_owned(), format!("\u{feff}{}", text.replace('\n', "\r\n"))] {
        assert_eq!(declared(&text), (expected.to_vec(), Vec::new()));
    }
}

#[test]
fn a_spec_above_no_function_or_above_another_spec_is_an_error() {
    let (spec, f) = ("; viua: spec () -> nothing\n", function("f/0", "nop"));
    for (text, line) in [
        (format!("{f}{spec}"), 5),
        (function("f/0", &format!("{spec}nop")), 2),
        (format!("{spec}.block: b\nleave\n.end\n"), 1),
        (format!("{spec}.info: a \"b\"\n{f}"), 1),
        (format!(".signature: g/0 {spec}{f}"), 1),
        (format!("{spec}{spec}{f}"), 2),
    ] {
        assert_eq!(declared(&text).1, [format!("{line} error")], "{text}");
    }
}

#[test]
fn a_source_of_signatures_describes_a_native_module() {
    let description = "; viua: spec () -> nothing\n.signature: lamp::on/0\n";
    let main = |name: &str| program(".import: [[dynamic]] lamp", &call(name));
    let project = Project::on_library_path(&[("lamp.asm", description)]);
    for is_installed in [false, true] {
        if is_installed {
            project.write("lamp.so", "");
        }
        project.write("main.asm", main("lamp::on/0"));
        assert_eq!(project.findings(""), NOTHING);
        project.asm("main.asm").quietly();
        assert_eq!(Image::parse(&project.bytes("a.out")).unwrap().dynamic_imports, ["lamp"]);
        project.viua("run main.asm").reports(2, &["`lamp` is a native module"]);

        project.write("main.asm", main("lamp::on/1") + ".signature: lamp::on/1");
        project.assemble("main.asm").reports(1, &["unprovided-signature", "mean `lamp::on/0`?"]);
    }
    project.write("main.asm", program(".import: [[static]] lamp", ""));
    project.asm("main.asm").reports(1, &["only `[[dynamic]]` can import"]);
}

#[test]
fn the_standard_library_needs_no_installation_and_hides_no_finding() {
    for (directive, body) in [(".import: [[dynamic]] std::io", ""), ("", "import std::io")] {
        let text = program(directive, body) + &function("unused/0", "nop");
        let checked = check(&Source::new("a.asm", text), &Options::default(), &NoLibraries);
        let rules: Vec<_> = checked.findings.iter().map(|it| it.rule.name()).collect();
        assert_eq!(rules, ["unused-function"]);
        let mut natives = checked.module.declared(Declared::NativeFunction);
        assert!(natives.any(|it| checked.sources.slice(it.span) == "std::io::fstream::open/1"));
        assert_eq!(checked.strip_unused(&mut checked.image().unwrap()).unwrap().functions, 1);
    }
}
