//! The analyser agrees with the page, on programs that are generated from the page.
//!
//! Reserved opcodes are left out, because they are refused before any analysis.

use viua_asm::diagnostic::Rule;
use viua_asm::docgen::{Entry, OperandEntry, Reference};
use viua_asm::isa::Kinds;
use viua_asm::isa::{Control, Form};
use viua_asm::source::Span;
use viua_asm::{Checked, Depth, Options, Target};

use crate::check;

/// Lines that leave a value of each type in the register `R`, using `%8` and `%9` on the way.
const MAKERS: &[(&str, &str)] = &[
    ("integer", "integer R 1"),
    ("float", "float R 1.5"),
    ("boolean", "not R (izero %9)"),
    ("string", "string R \"1\""),
    ("text", "text R \"abc\""),
    ("atom", "atom R 'key'"),
    ("bits", "bits R 0xff"),
    ("vector", "vector R\nvpush R (izero %9)\nvpush R (izero %9)"),
    ("struct", "struct R\nstructinsert R (atom %8 'key') (izero %9)"),
    ("pointer", "izero %7\nptr R %7"),
    ("function", "function R one/0"),
    ("closure", "closure R enclosed/0"),
    ("process", "frame %0\nprocess R one/0"),
    ("exception", "exception R (atom %8 'Tag') (izero %9)"),
    ("I/O request", "io_write R (integer %8 1) (izero %9)"),
    ("I/O port", "frame %0\ncall R open/0\nio_close %9 R"),
    ("object", "new R Object"),
    ("class", "class R Shape"),
    // Not a type: a value of which nothing is known.
    ("unknown", "frame %0\ncall R open/0"),
];

const DEFINITIONS: &str = "\
.signature: open/0
.function: one/0\nallocate_registers %1 local\ninteger %0 1\nreturn\n.end
.closure: enclosed/0\ninteger %0 1\nreturn\n.end
";

/// One instruction in a function. Operand n is local register n + 1.
#[derive(Clone)]
struct Trial<'a> {
    entry: &'a Entry,
    /// What each operand's register holds beforehand.
    types: Vec<Option<&'a str>>,
    /// The operand that is reached with `@` or `*`.
    reached: Option<(usize, &'a str)>,
    /// A line to put after the instruction.
    then: String,
}

struct Verdict {
    text: String,
    checked: Checked,
    /// The instruction's line.
    line: Span,
}

impl<'a> Trial<'a> {
    /// Each operand has the first type that the page accepts.
    fn new(entry: &'a Entry) -> Self {
        let types = entry.operands.iter().map(|it| it.types.first().map(String::as_str)).collect();
        Self { entry, types, reached: None, then: String::new() }
    }

    fn with_type(mut self, position: usize, name: &'a str) -> Self {
        self.types[position] = Some(name);
        self
    }

    fn run(&self) -> Verdict {
        let mut text = format!("{DEFINITIONS}.function: trial/0\nallocate_registers %12 local\n");
        let mut line = String::from(self.entry.mnemonic);
        let params = self.entry.op.row().params;
        for (position, (param, held)) in params.iter().zip(&self.types).enumerate() {
            let register = format!("%{}", position + 1);
            if let Some((_, maker)) = MAKERS.iter().find(|(name, _)| Some(*name) == *held) {
                text += &format!("{}\n", maker.replace('R', &register));
            }
            let operand = match self.reached.filter(|(at, _)| *at == position) {
                Some((_, "@")) => {
                    text += &format!("integer %10 {}\n", position + 1);
                    "@10".into()
                }
                Some(_) => {
                    text += &if held.is_none() { format!("izero {register}\n") } else { "".into() };
                    text += &format!("ptr %10 {register}\n");
                    "*10".into()
                }
                None if param.form.takes_register() => register,
                None => literal(param.form).into(),
            };
            line += &format!(" {operand}");
        }
        let takes_frame = |form| matches!(form, Form::FunctionOrRegister | Form::MethodOrRegister);
        if params.iter().any(|param| takes_frame(param.form)) {
            text += "frame %0\n";
        }
        let span = Span::new(text.len(), text.len() + line.len());
        text += &format!("{line}\n.mark: near\n{}\nnop\n.mark: far\nreturn\n.end\n", self.then);
        let options = Options {
            target: Target::Library,
            depth: Depth::Describe,
            verify_only: true,
            ..Options::default()
        };
        Verdict { checked: check(&text, &options), text, line: span }
    }
}

fn literal(form: Form) -> &'static str {
    match form {
        Form::Count | Form::Slot { .. } => "%1",
        Form::Integer | Form::Float => "1",
        Form::Timeout => "1s",
        Form::String => "\"1\"",
        Form::Atom => "'key'",
        Form::Function => "enclosed/0",
        Form::Name => "Shape",
        Form::Target => "far",
        other => panic!("no instruction with a register has the form {other:?}"),
    }
}

impl Verdict {
    fn errors(&self) -> Vec<Rule> {
        self.checked.findings.iter().filter(|it| it.is_error()).map(|it| it.rule).collect()
    }

    /// Whether the instruction itself breaks one of the rules, and nothing else is wrong.
    fn breaks(&self, rules: &[Rule]) -> bool {
        let mut errors = self.checked.findings.iter().filter(|it| it.is_error()).peekable();
        errors.peek().is_some()
            && errors.all(|it| rules.contains(&it.rule) && self.line.contains(it.span))
    }

    /// Whether the analyser says that the kernel takes the instruction's `@` or `*` for `%`.
    fn ignores_sigil(&self) -> bool {
        let mut findings = self.checked.findings.iter();
        findings.any(|it| it.rule == Rule::MisleadingLiteral && self.line.contains(it.span))
    }

    /// The types that the line gives to the registers that it writes.
    fn written(&self) -> Vec<(usize, String)> {
        let notes = self.checked.descriptions.notes.iter();

        notes
            .filter(|note| self.line.contains(note.span) && note.written)
            .map(|note| (usize::from(note.register.index), note.ty.to_string()))
            .collect()
    }
}

/// Collects every disagreement, so that one run shows them all.
#[derive(Default)]
struct Tally {
    trials: usize,
    disagreements: Vec<String>,
}

impl Tally {
    fn expect(&mut self, agrees: bool, claim: String, verdict: &Verdict) {
        self.trials += 1;
        if !agrees {
            let errors = verdict.checked.findings.iter().filter(|it| it.is_error());
            let errors: Vec<_> = errors.map(|it| format!("{}: {}", it.rule, it.message)).collect();
            let line = &verdict.text[verdict.line.range()];
            self.disagreements.push(format!("`{line}`: {claim}; the errors are {errors:?}"));
        }
    }

    fn finish(self, at_least: usize) {
        assert!(self.disagreements.is_empty(), "{}", self.disagreements.join("\n"));
        assert!(self.trials >= at_least, "only {} trials", self.trials);
    }
}

/// Every operand that can be a register, with its position.
fn operands(reference: &Reference) -> impl Iterator<Item = (&Entry, usize, &OperandEntry)> {
    // `draw` is valid only in a handler. It has nothing but a target.
    let entries = reference.instructions.iter();
    entries.filter(|entry| entry.status != "reserved" && entry.mnemonic != "draw").flat_map(
        |entry| {
            let operands = entry.operands.iter().enumerate();
            operands.filter(|(_, it)| !it.access.is_empty()).map(move |(at, it)| (entry, at, it))
        },
    )
}

#[test]
fn each_operand_accepts_and_refuses_the_types_that_the_page_says() {
    let types: Vec<_> = Kinds::ANY.iter().map(|kind| kind.to_string()).collect();
    assert!(types.iter().eq(MAKERS[..MAKERS.len() - 1].iter().map(|(name, _)| name)));
    let (reference, mut tally) = (Reference::default(), Tally::default());
    for (entry, position, operand) in operands(&reference).filter(|it| !it.2.types.is_empty()) {
        for name in &types {
            let verdict = Trial::new(entry).with_type(position, name).run();
            let (agrees, verb) = match operand.types.contains(name) {
                true => (verdict.errors().is_empty(), "accepts"),
                false => (verdict.breaks(&[Rule::TypeMismatch, Rule::PointerMismatch]), "refuses"),
            };
            tally.expect(agrees, format!("`{}` {verb} {name}", operand.name), &verdict);
        }
    }
    tally.finish(3000);
}

#[test]
fn each_operand_has_the_access_modes_that_the_page_says() {
    let (reference, mut tally) = (Reference::default(), Tally::default());
    for (entry, position, operand) in operands(&reference) {
        for sigil in ["@", "*"] {
            let verdict = Trial { reached: Some((position, sigil)), ..Trial::new(entry) }.run();
            let (agrees, verb) = match operand.access.contains(&sigil) {
                true => (verdict.errors().is_empty(), "takes"),
                false => {
                    (verdict.breaks(&[Rule::InvalidAccess]) || verdict.ignores_sigil(), "lacks")
                }
            };
            tally.expect(agrees, format!("`{}` {verb} `{sigil}`", operand.name), &verdict);
        }
    }
    tally.finish(500);
}

#[test]
fn each_operand_is_read_consumed_or_written_as_the_page_says() {
    let (reference, mut tally) = (Reference::default(), Tally::default());
    for (entry, position, operand) in operands(&reference) {
        let claim = |when| format!("`{}` is {} ({when})", operand.name, operand.role);
        let mut empty = Trial::new(entry);
        empty.types[position] = None;
        let verdict = empty.run();
        let agrees = match operand.role {
            "written" | "may be empty" => verdict.errors().is_empty(),
            _ => verdict.breaks(&[Rule::EmptyRegister]),
        };
        tally.expect(agrees, claim("empty before"), &verdict);

        if entry.op.row().control == Control::Next {
            let verdict =
                Trial { then: format!("print %{}", position + 1), ..Trial::new(entry) }.run();
            let expected = operand.role.starts_with("consumed").then_some(Rule::EmptyRegister);
            tally.expect(verdict.errors() == expected.as_slice(), claim("read after"), &verdict);
        }
    }
    tally.finish(500);
}

#[test]
fn each_result_has_the_type_that_the_page_says() {
    let (reference, mut tally) = (Reference::default(), Tally::default());
    for (entry, ..) in operands(&reference).filter(|it| it.2.role == "written") {
        let types = &entry.result.as_ref().unwrap().types;
        for (index, name) in types.iter().enumerate() {
            // A result with several types has that of the left operand.
            let trial = Trial::new(entry);
            let verdict = if index > 0 { trial.with_type(1, name) } else { trial }.run();
            let notes = verdict.written();
            let agrees = notes.iter().any(|(at, it)| *at == 1 && it.starts_with(name.as_str()));
            tally.expect(agrees, format!("gives {name}, not {notes:?}"), &verdict);
        }
    }
    tally.finish(70);
}

#[test]
fn an_unknown_value_is_inferred_to_have_the_type_that_the_page_says() {
    let (reference, mut tally) = (Reference::default(), Tally::default());
    let narrows = |it: &OperandEntry| (1..=2).contains(&it.types.len()) && it.role != "consumed";
    for (entry, position, operand) in operands(&reference).filter(|it| narrows(it.2)) {
        if entry.op.row().control == Control::Next {
            let register = position + 1;
            let then = format!(
                "{} %{register}",
                if operand.types[0] == "bits" { "iinc" } else { "wrapincrement" }
            );
            let verdict = Trial { then, ..Trial::new(entry).with_type(position, "unknown") }.run();
            let claim = format!("`{}` is then {:?}", operand.name, operand.types);
            tally.expect(
                matches!(verdict.errors()[..], [Rule::TypeMismatch | Rule::PointerMismatch]),
                claim,
                &verdict,
            );
        }
    }
    tally.finish(120);
}

#[test]
fn a_function_throws_what_the_page_says_of_its_instruction() {
    let (reference, mut tally) = (Reference::default(), Tally::default());
    for (entry, ..) in operands(&reference).filter(|it| it.1 == 0) {
        let mut trial = Trial::new(entry);
        trial.types.iter_mut().flatten().for_each(|name| *name = "unknown");
        let verdict = trial.run();
        let Checked { module, descriptions, .. } = &verdict.checked;
        let signature =
            descriptions.signatures.iter().find(|it| Some(it.body) == module.find("trial/0"));
        let thrown: Vec<_> = signature.unwrap().throws.iter().map(String::as_str).collect();
        let listed: Vec<_> = entry.throws.iter().filter_map(|raised| raised.tag).collect();
        // What these throw depends on other code.
        let relays = matches!(entry.mnemonic, "call" | "tailcall" | "join" | "throw" | "enter");
        tally.expect(
            relays || thrown == listed,
            format!("throws {listed:?}, not {thrown:?}"),
            &verdict,
        );
    }
    tally.finish(100);
}
