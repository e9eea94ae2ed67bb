//! A quick, seeded version of the fuzzing in `fuzz/`, and the inputs that it has found.
//!
//! `FUZZ_ROUNDS` and `FUZZ_SEED` make it a longer or another run.

use std::panic::catch_unwind;
use std::{env, fs};

use fastrand::Rng;

use crate::properties;
use crate::support::files;

const ODD_WORDS: &[&str] = &[
    "(",
    ")",
    "[",
    "]",
    "[[",
    "]]",
    "^",
    "*(",
    "\"",
    "'",
    "\\",
    ";",
    "%",
    "@1",
    "*1",
    "%65535",
    "%iota",
    "void",
    "default",
    "static",
    "global",
    "parameters",
    "arguments",
    "0x0",
    "-1",
    "+0",
    "0",
    "4294967296",
    ".end",
    ".block:",
    ".mark:",
    ".name:",
    ".iota:",
    "[[no_sa]]",
    "[[linked]]",
    "main/0",
    "\r",
    "\n",
    "\0",
    "é",
    "\u{feff}",
    "\u{202e}",
];

fn setting(name: &str, default: u64) -> u64 {
    env::var(name).map_or(default, |value| value.parse().unwrap())
}

fn read_all(folders: &[&str], extension: &str) -> Vec<Vec<u8>> {
    let paths = folders.iter().flat_map(|folder| files(folder, extension));
    paths.map(|path| fs::read(path).unwrap()).collect()
}

fn sources() -> Vec<Vec<u8>> {
    read_all(&["sample", "tests/modules/golden"], "asm")
}

/// Checks the property on inputs that are each a few mutations away from a seed.
fn fuzz(property: fn(&[u8]), seeds: &[Vec<u8>], mutate: fn(&mut Rng, &[u8]) -> Vec<u8>) {
    let mut random = Rng::with_seed(setting("FUZZ_SEED", 1));
    for _ in 0..setting("FUZZ_ROUNDS", 300) {
        let mut input = seeds[random.usize(..seeds.len())].clone();
        for _ in 0..random.usize(1..5) {
            input = mutate(&mut random, &input);
        }
        if catch_unwind(|| property(&input)).is_err() {
            let kept =
                tempfile::Builder::new().prefix("fuzz-").tempfile().unwrap().keep().unwrap().1;
            fs::write(&kept, &input).unwrap();
            panic!("the input is in {}", kept.display());
        }
    }
}

/// Replaces, inserts or deletes a few bytes.
fn mutate_bytes(random: &mut Rng, input: &[u8]) -> Vec<u8> {
    let start = random.usize(..=input.len());
    let end = input.len().min(start + [0, 1, 1, 1, 1, 8][random.usize(..6)]);
    let new = match random.u8(..8) {
        0 => Vec::new(),
        1 => ODD_WORDS[random.usize(..ODD_WORDS.len())].into(),
        2 => vec![0xff; end - start],
        3 => vec![random.u8(..); end - start],
        _ => input[start..end].iter().map(|byte| byte ^ 1 << random.u8(..4)).collect(),
    };
    [&input[..start], &new, &input[end..]].concat()
}

/// Changes whole lines and words, so that most programs still reach the analyser.
fn mutate_text(random: &mut Rng, input: &[u8]) -> Vec<u8> {
    let text = String::from_utf8_lossy(input);
    let mut lines: Vec<_> = text.split('\n').map(String::from).collect();
    let here = random.usize(..lines.len());
    let near = random.usize(here.saturating_sub(12)..lines.len().min(here + 12));
    match random.u8(..8) {
        0 => lines[here].clear(),
        1 => lines.swap(here, near),
        2 => lines.insert(here, lines[near].clone()),
        3 => lines[here] = lines[here].replacen('%', ["*", "@"][random.usize(..2)], 1),
        4 => {
            lines[here] = lines[here].replacen("local", ["static", "global"][random.usize(..2)], 1)
        }
        choice => {
            let mut words: Vec<_> = lines[here].split_whitespace().collect();
            let position = random.usize(..words.len().max(1));
            let odd = ODD_WORDS[random.usize(..ODD_WORDS.len())];
            let borrowed = lines[near].split_whitespace().nth(position).filter(|_| choice > 5);
            words.splice(position..words.len().min(position + 1), [borrowed.unwrap_or(odd)]);
            lines[here] = words.join(" ");
        }
    }
    lines.join("\n").into()
}

#[test]
fn the_parser_takes_any_bytes() {
    fuzz(properties::parser, &sources(), mutate_bytes);
}

#[test]
fn the_module_reader_takes_any_bytes() {
    fuzz(properties::module_reader, &read_all(&["tests/modules/golden"], "module"), mutate_bytes);
}

#[test]
fn the_pipeline_takes_any_program() {
    fuzz(properties::pipeline, &sources(), mutate_text);
}

#[test]
fn inputs_that_once_failed_pass() {
    for input in read_all(&["tests/modules/regressions"], "input") {
        properties::parser(&input);
        properties::module_reader(&input);
        properties::pipeline(&input);
    }
}
