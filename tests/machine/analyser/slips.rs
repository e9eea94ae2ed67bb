//! Small mistakes, of the kinds that people make. A program with one still assembles.

use fastrand::Rng;

use super::features::Features;
use super::generator;
use super::listing::{Listing, REGISTERS, mnemonic, uses_dice};

/// Words that are written for each other. Each pair is tried both ways round.
const CONFUSED: [(&str, &str); 17] = [
    ("copy ", "move "),
    ("swap ", "move "),
    ("capturecopy ", "capturemove "),
    ("integer ", "float "),
    ("text ", "string "),
    ("iinc ", "idec "),
    ("itof ", "ftoi "),
    ("vlen ", "textlength "),
    ("texteq ", "eq "),
    ("lt ", "lte "),
    ("structat ", "structremove "),
    (" static", " global"),
    ("'One'", "'Two'"),
    ("'One'", "'None'"),
    ("'Cons'", "'Nil'"),
    ("'value'", "'extra'"),
    ("'head'", "'tail'"),
];

/// The correct program of the same random numbers, with a slip or sometimes two.
pub fn program(random: &mut Rng, features: Features) -> Listing {
    let mut listing = generator::program(random, features);
    for _ in 0..if random.u32(..4) == 0 { 2 } else { 1 } {
        slip(&mut listing, random);
    }
    listing
}

/// Makes one mistake somewhere.
pub fn slip(listing: &mut Listing, random: &mut Rng) {
    loop {
        let bodies = listing.bodies.iter().enumerate();
        let places =
            bodies.flat_map(|(index, body)| (0..body.steps.len()).map(move |at| (index, at)));
        let (body, at) = random.choice(places.collect::<Vec<_>>()).unwrap();
        let steps = &mut listing.bodies[body].steps;
        if !is_plain(&steps[at]) {
            continue;
        }
        if random.u32(..16) == 0 && is_plain(&steps[at + 1]) {
            return steps.swap(at, at + 1);
        }
        // Most kinds of slip do not fit most steps, which would favour the few that always fit.
        let mut tries = (0..4).filter_map(|_| mistaken(&steps[at], random));
        if let Some(step) = tries.find(|step| *step != steps[at]) {
            return steps[at] = step;
        }
    }
}

/// Whether a step can change without breaking the program's outline or loading its dice.
fn is_plain(step: &str) -> bool {
    let ends = |line| matches!(mnemonic(line), "return" | "leave" | "tailcall");
    !step.starts_with('.') && !uses_dice(step) && !step.lines().any(ends)
}

fn mistaken(step: &str, random: &mut Rng) -> Option<String> {
    let (a, b) = (random.usize(REGISTERS), random.usize(REGISTERS));
    let words: Vec<_> = step.split(' ').collect();
    let is_line = !step.contains('\n');
    let registers = local_registers(step);
    let register = random.choice(&registers).copied();
    let with = |at: usize, word: &str| [&words[..at], &[word], &words[at + 1..]].concat().join(" ");
    Some(match random.u32(..16) {
        0 => "nop".into(),
        1 => match random.u32(..5) {
            0 => format!("delete %{a}\n{step}"),
            1 => format!("swap %{a} %{b}\n{step}"),
            2 => format!("move %{a} %{b}\n{step}"),
            3 => format!("izero %{a}\n{step}"),
            _ => format!("{step}\n{step}"),
        },
        _ if !is_line => step.replace(&format!("%{a}"), &format!("%{b}")),
        2..5 => with(register?, &format!("{}{a}", &words[register?][..1])),
        5 => step.replacen('*', "%", 1),
        6 => with(register.filter(|&at| at > 1 && words[0] != "move")?, &format!("*{a}")),
        7 => {
            let other = *random.choice(&registers)?;
            let mut words = words.clone();
            words.swap(register?, other);
            words.join(" ")
        }
        8 => match words[..] {
            ["if", condition, then, otherwise] => format!("if {condition} {otherwise} {then}"),
            ["vpop" | "call" | "join" | "receive" | "structremove", ..] => with(1, "void"),
            ["catch", ..] => with(1, "\"Other\""),
            _ => return None,
        },
        9 => step.rfind('\'').map(|end| format!("{}s{}", &step[..end], &step[end..]))?,
        10 => match words[..] {
            [
                "integer" | "float" | "text" | "atom" | "vector" | "struct" | "function",
                target,
                ..,
            ] => {
                let literal = ["izero @", "text @ \"two\"", "vector @", "struct @", "float @ 2.5"];
                random.choice(literal)?.replace('@', target)
            }
            _ => return None,
        },
        _ => {
            let pairs = CONFUSED.iter().flat_map(|&(a, b)| [(a, b), (b, a)]);
            let fits = |(from, _): &(&str, &str)| match from.ends_with(' ') {
                true => step.starts_with(from) && !(*from == "float " || step.contains("(bits")),
                false => step.contains(from),
            };
            let (from, to) = random.choice(pairs.filter(fits).collect::<Vec<_>>())?;
            step.replacen(from, to, 1)
        }
    })
}

/// Which of a line's words name a local register, outside brackets.
fn local_registers(line: &str) -> Vec<usize> {
    let words: Vec<_> = line.split(' ').collect();
    let is_slot = |at| words[0] == "frame" || words[0].starts_with("capture") && at == 2;
    let is_local = |at: usize| {
        let set = words.get(at + 1).copied().unwrap_or("local");
        !matches!(set, "arguments" | "parameters" | "static" | "global")
    };
    let is_register = |word: &str| word.starts_with(['%', '*']) && !word.ends_with(')');
    (1..words.len())
        .filter(|&at| is_register(words[at]) && !words[at - 1].starts_with('('))
        .filter(|&at| is_local(at) && !is_slot(at))
        .collect()
}
