//! The benchmark's programs do what it takes them to do.

use std::fs;

use crate::common::Project;
use crate::shapes::Shape;
use crate::shapes::projects::Layout;
use crate::shapes::realistic::LINES_PER_MISUSE;
use crate::support::in_project;

fn generate(shape: &str, size: usize) -> String {
    Shape::named(shape).unwrap().generate(size, 1)
}

fn output(text: &str) -> String {
    Project::of(text).viua("run a.asm").quietly()
}

#[test]
fn each_sample_in_the_real_shape_prints_what_it_does_alone() {
    let project = Project::of(&generate("real", 4000));
    project.asm("a.asm").quietly();
    let entries = ["sample", "sample/programs"].map(|it| fs::read_dir(in_project(it)).unwrap());
    let mut paths: Vec<_> = entries.into_iter().flatten().map(|it| it.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "stdout"));
    paths.sort();
    assert!(paths.len() > 20);
    for (arguments, path) in paths.iter().enumerate() {
        let printed = project.viua(&format!("run a.out{}", " x".repeat(arguments))).quietly();
        assert_eq!(printed, fs::read_to_string(path).unwrap(), "{path:?}");
    }
}

#[test]
fn the_running_shapes_print_what_their_twins_in_python_do() {
    let shapes = ["loop", "fib", "structs", "vector", "texts", "append"];
    let printed = shapes.map(|it| output(&generate(&format!("run-{it}"), 1000)));
    assert_eq!(printed, ["1165\n", "377\n", "498500\n", "999000\n", "7990\n", "5000\n"]);
}

#[test]
fn the_faulty_library_has_one_error_for_each_function() {
    let project = Project::of(&generate("faulty", 50 * LINES_PER_MISUSE));
    assert_eq!(project.findings("a.asm").iter().filter(|it| it.contains(" error ")).count(), 50);
}

#[test]
fn a_project_prints_the_same_as_its_code_in_one_file() {
    for layout in Layout::ALL {
        let (project, mut whole) = (Project::new(&[("viua.toml", "")]), String::new());
        for file in layout.files(6) {
            whole += &file.code;
            project.write(&format!("{}.asm", file.name), file.imports + &file.code);
        }
        assert_eq!(project.viua("run main.asm").quietly(), output(&whole), "{}", layout.name());
    }
}
