//! The stated limits, and the benchmark's shapes.

use std::fs::File;

use viua_asm::diagnostic::Rule;
use viua_asm::source::MAX_SOURCE_BYTES;
use viua_asm::syntax::{MAX_LINE_BYTES, MAX_NESTING};

use crate::common::Project;
use crate::properties::assert_round_trip;
use crate::shapes::{LINES_PER_FINDING, Purpose, SHAPES, Shape};
use crate::support::{checked, program};

fn errors(text: &str) -> Vec<Rule> {
    checked(text).findings.iter().filter(|it| it.is_error()).map(|it| it.rule).collect()
}

fn shapes(purposes: &[Purpose]) -> impl Iterator<Item = &Shape> {
    SHAPES.iter().filter(|shape| purposes.contains(&shape.purpose))
}

#[test]
fn correct_shapes_are_clean_when_small_and_run() {
    let folder = Project::on_library_path(&[]);
    for shape in
        shapes(&[Purpose::Realistic, Purpose::Ordinary, Purpose::Hurtful, Purpose::Running])
    {
        folder.write(shape.name, shape.generate(120, 1));
        let ran = folder.run(&format!("viua run --allow analysis-incomplete {}", shape.name));
        assert_ne!(ran.quietly(), "");
    }
}

#[test]
fn correct_shapes_assemble_when_large() {
    for shape in shapes(&[Purpose::Realistic, Purpose::Ordinary, Purpose::Hurtful]) {
        let checked = checked(&shape.generate(3000, 1));
        let image = checked.image();
        let image = image.unwrap_or_else(|| panic!("{}: {:#?}", shape.name, checked.findings[0]));
        assert_round_trip(&image.to_bytes());
    }
}

#[test]
fn the_largest_stated_shapes_assemble() {
    // 100,000 marks and names, 50,000 functions in a ring, 10,000 loops, 1,000 registers.
    let sizes = [
        ("marks", 200_000),
        ("names", 200_000),
        ("cycle", 500_000),
        ("nested-loops", 40_000),
        ("carousel", 4_000),
    ];
    for (name, lines) in sizes {
        assert_eq!(errors(&Shape::named(name).unwrap().generate(lines, 1)), [], "{name}");
    }
}

#[test]
fn faulty_shapes_give_one_error_for_each_mistake() {
    for shape in shapes(&[Purpose::Faulty]) {
        assert_eq!(
            errors(&shape.generate(500 * LINES_PER_FINDING, 1)).len(),
            500,
            "{}",
            shape.name
        );
    }
}

#[test]
fn brackets_nest_up_to_the_limit() {
    let nested = |depth: usize| {
        let (open, close) = ("(iinc ".repeat(depth - 1), ")".repeat(depth));
        errors(&program("", &format!("print {open}(izero %1{close}")))
    };
    assert_eq!(nested(MAX_NESTING), []);
    assert_eq!(nested(MAX_NESTING + 1), [Rule::LimitExceeded]);
    assert_eq!(nested(100_000), [Rule::LimitExceeded]);
}

#[test]
fn blocks_nest_up_to_the_limit() {
    let nested = |depth: usize| {
        errors(&program(
            "",
            &("try\nenter .block: b\n".repeat(depth) + &"leave\n.end\n".repeat(depth)),
        ))
    };
    assert_eq!(nested(MAX_NESTING), []);
    assert_eq!(nested(MAX_NESTING + 1), [Rule::LimitExceeded]);
    assert_eq!(nested(10_000), [Rule::LimitExceeded]);
}

#[test]
fn a_statement_may_be_as_long_as_the_limit() {
    let of_length = |bytes: usize| {
        let literal = "x".repeat(bytes - "print (text %1 \"\")\n".len());
        errors(&program("", &format!("print (text %1 \"{literal}\")")))
    };
    assert_eq!(of_length(MAX_LINE_BYTES), []);
    assert_eq!(of_length(MAX_LINE_BYTES + 100), [Rule::LimitExceeded]);
}

#[test]
fn a_file_past_the_limit_is_refused_unread() {
    let folder = Project::on_library_path(&[]);
    File::create(folder.path("huge")).unwrap().set_len(MAX_SOURCE_BYTES as u64 + 1).unwrap();
    for command in ["asm", "viua check", "viua dis", "viua types", "viua doc", "viua run"] {
        folder.run(&format!("{command} huge")).reports(2, &["larger than 512 MiB"]);
    }
}
