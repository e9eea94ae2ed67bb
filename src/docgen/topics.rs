//! What `viua explain` prints for a name in the reference, as plain text.

use super::native::CALLING;
use super::prose::first_sentence;
use super::{Directive, Entry, Example, NativeFunction, NativeModule, Reference, keywords};
use crate::diagnostic::closest;
use crate::stdlib;

const WIDTH: usize = 80;

/// Explains an instruction of either spelling, a directive, `iota`, a native module or a native
/// function. A directive may lack its dot or its colon, and a function its arity.
pub fn explain(reference: &Reference, name: &str) -> Option<String> {
    (reference.entry(name).map(instruction))
        .or_else(|| old_spelling(reference, name))
        .or_else(|| find_directive(reference, name).map(directive))
        .or_else(|| native_module(reference, name))
        .or_else(|| native_functions(reference, name))
        .or_else(|| (name == "std").then(|| standard_library(reference)))
}

/// What someone who asked for an unknown `name` may have meant, in the reference or among `others`.
pub fn suggest<'a>(
    reference: &'a Reference,
    name: &str,
    others: impl Iterator<Item = &'a str>,
) -> Option<&'a str> {
    let mut natives = reference.native_functions().map(|function| function.name);
    let names = (reference.instructions.iter().map(|entry| entry.mnemonic))
        .chain(reference.spellings_2017.iter().map(|old| old.mnemonic))
        .chain(reference.directives.iter().map(|directive| directive.name))
        .chain(reference.native_modules.iter().map(|module| module.name))
        .chain(reference.native_functions().map(|function| function.name));
    let last_part = format!("::{}", without_arity(name));
    (keywords::all().find(|(word, _)| *word == name).map(|(_, ops)| ops[0].mnemonic()))
        .or_else(|| natives.find(|native| without_arity(native).ends_with(&last_part)))
        .or_else(|| closest(name, others.chain(names.map(|name| -> &'a str { name }))))
}

fn without_arity(function: &str) -> &str {
    function.split_once('/').map_or(function, |(name, _)| name)
}

/// The entry of a 2017 mnemonic, and then those of the instructions that it becomes.
fn old_spelling(reference: &Reference, mnemonic: &str) -> Option<String> {
    let old = reference.spellings_2017.iter().find(|old| old.mnemonic == mnemonic)?;
    let heading = format!("{mnemonic} (2017 spelling)\n\n{}", paragraph("", old.description));
    let own = format!("{heading}\n{}", example(&old.example));
    let entries = old.becomes.iter().filter_map(|mnemonic| reference.entry(mnemonic));
    Some([own].into_iter().chain(entries.map(instruction)).collect::<Vec<_>>().join("\n"))
}

/// An exact name comes first, since `iota` and `.iota:` differ.
fn find_directive<'a>(reference: &'a Reference, name: &str) -> Option<&'a Directive> {
    let all = || reference.directives.iter();
    let name = name.trim_start_matches('%').trim_end_matches(':');
    (all().find(|directive| directive.id() == name))
        .or_else(|| all().find(|directive| directive.id().strip_prefix('.') == Some(name)))
}

fn directive(directive: &Directive) -> String {
    let description = paragraph("", directive.description);
    format!("{}\n\n{description}\n{}", directive.syntax, example(&directive.example))
}

fn standard_library(reference: &Reference) -> String {
    let row = |module: &NativeModule| {
        paragraph(&format!("  {:<21}", module.name), first_sentence(&module.description))
    };
    let rows: String = reference.native_modules.iter().map(row).collect();
    format!("The native modules of the standard library:\n\n{rows}\n{}", paragraph("", CALLING))
}

fn native_module(reference: &Reference, name: &str) -> Option<String> {
    let name = stdlib::module(name)?.name;
    let module = reference.native_modules.iter().find(|module| module.name == name)?;
    let heading = format!("{name} (native module)\n\n{}", paragraph("", &module.description));
    Some(format!("{heading}\n{}", functions_of(module, module.functions.iter())))
}

/// One function, or those of every arity if `name` has none.
fn native_functions(reference: &Reference, name: &str) -> Option<String> {
    let is_named = |it: &&NativeFunction| it.name == name || without_arity(it.name) == name;
    let mut modules = reference.native_modules.iter();
    let module = modules.find(|module| module.functions.iter().any(|it| is_named(&it)))?;
    Some(functions_of(module, module.functions.iter().filter(is_named)))
}

fn functions_of<'a>(
    module: &NativeModule,
    functions: impl Iterator<Item = &'a NativeFunction>,
) -> String {
    let entry = |NativeFunction { name, spec, description }: &NativeFunction| {
        let paragraphs = description.split("\n\n").map(|text| paragraph("  ", text));
        format!("{name}: {spec}\n\n{}\n", paragraphs.collect::<Vec<_>>().join("\n"))
    };
    let usage = format!("Import the module with `{}`. {CALLING}", module.import());
    functions.map(entry).chain([paragraph("", &usage)]).collect()
}

fn instruction(entry: &Entry) -> String {
    let labelled = |label: &str, text: &str| paragraph(&format!("  {label:<13}"), text);
    let operands = entry.operands.iter().map(|operand| {
        let text = match operand.access.join(" ") {
            access if access.is_empty() => operand.accepts.clone(),
            access => format!("{} ({access}): {}", operand.role, operand.accepts),
        };
        labelled(&format!("<{}>", operand.name), &text)
    });
    let opcode = entry.opcode.map(|opcode| ("Opcode", opcode.to_string()));
    let facts = entry.facts().into_iter().chain(opcode).map(|(label, text)| labelled(label, &text));
    let mut parts = vec![
        format!("{}\n", entry.syntax),
        paragraph("", entry.description),
        entry.caveat().map(|caveat| paragraph("", caveat)).unwrap_or_default(),
        operands.collect(),
        facts.collect(),
        example(&entry.example),
    ];
    parts.retain(|part| !part.is_empty());
    parts.join("\n")
}

fn paragraph(label: &str, text: &str) -> String {
    let indent = " ".repeat(label.len());
    let options = textwrap::Options::new(WIDTH).initial_indent(label).subsequent_indent(&indent);
    textwrap::fill(text, options) + "\n"
}

fn example(Example { program, output }: &Example) -> String {
    let program = format!("Example:\n\n{}", textwrap::indent(program, "  "));
    match output.as_str() {
        "" => program,
        output => format!("{program}\nIt prints:\n\n{}", textwrap::indent(output, "  ")),
    }
}
