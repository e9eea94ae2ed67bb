//! The spelling of directives, instructions and operands.

use std::collections::BTreeMap;
use std::fmt::Write;

use super::outline::Item;
use crate::bytecode::{Extent, Image, Kind};
use crate::ir::{Access, BodyKind, Float, Instruction, Module, Operand, Register, escape};
use crate::isa::{Form, Op, Support};
use crate::lower;
use crate::symbol::Symbol;

/// What every disassembly starts with.
pub const HEADING: &str = "; A disassembled";

const INDENT: &str = "    ";

/// What leads to an instruction. The later kind names its mark.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Arrival {
    None,
    Forwards,
    Backwards,
}

pub(super) struct Printer<'a> {
    module: &'a Module,
    out: String,
    /// Each kind of thing that cannot be spelt, and the first place that has it.
    caveats: BTreeMap<&'static str, &'a str>,
    /// The body or table that is being printed.
    place: &'a str,
    /// For each instruction of the current body, how jumps arrive and the number of its mark.
    marks: Vec<(Arrival, u32)>,
}

impl<'a> Printer<'a> {
    pub fn new(module: &'a Module) -> Self {
        Self { module, out: String::new(), caveats: BTreeMap::new(), place: "", marks: Vec::new() }
    }

    /// Makes enough room for bodies without long literals.
    pub fn reserve(&mut self, items: &[Item]) {
        let codes = items.iter().map(|item| &self.module[item.id].code);
        self.out.reserve(codes.map(|code| 64 + 12 * (code.len() + code.operands().len())).sum());
    }

    /// This text and those that follow it, and the caveats of all.
    pub fn finish(mut self, rest: Vec<Self>) -> (Vec<String>, Vec<String>) {
        let mut pieces = vec![self.out];
        for next in rest {
            pieces.push(next.out);
            for (caveat, place) in next.caveats {
                self.caveats.entry(caveat).or_insert(place);
            }
        }
        let located =
            |(caveat, place): (_, &str)| format!("`{}` has {caveat}", place.escape_debug());
        (pieces, self.caveats.into_iter().map(located).collect())
    }

    fn caveat(&mut self, caveat: &'static str) {
        self.caveats.entry(caveat).or_insert(self.place);
    }

    /// The opening comment, perhaps with the size and offset of each body.
    pub fn heading(&mut self, image: &Image, sizes: bool) {
        self.out += HEADING;
        self.out += match image.kind {
            Kind::Executable => " executable.\n",
            Kind::Library => " library; assemble it with `--lib`.\n",
        };
        if sizes {
            let _ = writeln!(self.out, "; {} bytes of code:", image.code.len());
            for Extent { entry, range, .. } in image.extents() {
                let (name, size) = (entry.name.escape_debug(), range.len());
                let _ = writeln!(self.out, ";   {name}: {size} bytes at offset {}", range.start);
            }
        }
    }

    /// The metadata, imports and signatures.
    pub fn declarations(&mut self, image: &'a Image) {
        self.place = ".info:";
        for (key, value) in &image.metadata {
            self.out += ".info: ";
            self.name(Form::Name, key);
            let _ = writeln!(self.out, " {}", escape::quote(value));
        }
        let import = if image.dynamic_imports.is_sorted() {
            ".import: [[dynamic]]"
        } else {
            ".import: [[dynamic, linked]]"
        };
        for (directive, form, names) in [
            (import, Form::Module, &image.dynamic_imports),
            (".signature:", Form::Function, &image.function_signatures),
            (".bsignature:", Form::Block, &image.block_signatures),
        ] {
            self.place = directive;
            for name in names {
                self.out.extend([directive, " "]);
                self.name(form, name);
                self.out.push('\n');
            }
        }
    }

    pub fn body(&mut self, item: &Item) {
        let code = &self.module[item.id].code;
        self.place = self.module.name_of(item.id);
        let (directive, form) = match item.kind {
            BodyKind::Block => ("\n.block: ", Form::Block),
            BodyKind::Function => ("\n.function: ", Form::Function),
            BodyKind::Closure => ("\n.closure: ", Form::Function),
        };
        self.out += directive;
        self.out += match (item.is_linked, item.is_exempt) {
            (true, true) => "[[linked, no_sa]] ",
            (true, false) => "[[linked]] ",
            (false, true) => "[[no_sa]] ",
            (false, false) => "",
        };
        self.name(form, self.place);
        self.out.push('\n');
        if item.gains_allocation {
            self.caveat("local registers that it never allocates");
        }

        self.marks.clear();
        self.marks.resize(code.len(), (Arrival::None, 0));
        for (index, instruction) in code.iter().enumerate() {
            for target in instruction.targets() {
                let arrival = if target > index { Arrival::Forwards } else { Arrival::Backwards };
                self.marks[target].0 = self.marks[target].0.max(arrival);
                if target == index {
                    self.caveat("a jump to itself");
                }
            }
        }
        let marks = self.marks.iter_mut().filter(|(arrival, _)| *arrival != Arrival::None);
        marks.zip(1..).for_each(|(mark, number)| mark.1 = number);

        for (index, instruction) in code.iter().enumerate() {
            if self.marks[index].0 != Arrival::None {
                self.out.extend([if index > 0 { "\n" } else { "" }, INDENT, ".mark: "]);
                self.mark(index);
                self.out.push('\n');
            }
            self.instruction(instruction);
        }
        self.out += ".end\n";
    }

    fn instruction(&mut self, instruction: Instruction<'_>) {
        if instruction.row().support != Support::Implemented {
            self.caveat("an instruction that the kernel does not implement");
        }
        let mut registers = instruction.operands.iter().filter_map(|operand| operand.register());
        if instruction.op == Op::Vector && registers.any(|it| it.access != Access::Direct) {
            self.caveat("a `*` or `@` that `vector` ignores");
        }
        self.out += INDENT;
        self.out += instruction.op.mnemonic();
        let target = instruction.operands.first().and_then(|target| target.register());
        let packs_nothing = target.is_some_and(|target| {
            instruction.packed() == Some((Register::direct(target.set, 0), 0))
        });
        let shown = if packs_nothing { 1 } else { instruction.operands.len() };
        for (param, operand) in instruction.described().take(shown) {
            self.out.push(' ');
            self.operand(param.form, operand);
        }
        self.out.push('\n');
    }

    #[inline]
    fn operand(&mut self, form: Form, operand: Operand) {
        match operand {
            Operand::Register(Register { access, set, index }) => {
                self.out.push(access.sigil());
                self.number(index);
                self.out.push(' ');
                self.out += set.name();
            }
            Operand::Count(count) => {
                self.out.push(Access::Direct.sigil());
                self.number(count);
            }
            Operand::Void => self.out += "void",
            Operand::Boolean(value) => self.out += if value { "true" } else { "false" },
            Operand::Integer(value) => self.number(value),
            Operand::Float(value) => self.float(value),
            Operand::Timeout(None) => self.out += "infinity",
            Operand::Timeout(Some(milliseconds)) => {
                let is_whole = milliseconds > 0 && milliseconds % 1000 == 0;
                self.number(if is_whole { milliseconds / 1000 } else { milliseconds });
                self.out += if is_whole { "s" } else { "ms" };
            }
            Operand::Literal(digits) if form == Form::BitsOrRegister => self.bits(digits),
            Operand::Literal(literal) => self.quoted(form, literal),
            Operand::Name(name) => self.name(form, &self.module.symbols[name]),
            Operand::Target(index) => self.mark(index as usize),
            Operand::Offset(offset) => self.out += &format!("{offset:#x}"),
        }
    }

    #[inline]
    fn number(&mut self, number: impl itoa::Integer) {
        self.out += itoa::Buffer::new().format(number);
    }

    fn mark(&mut self, index: usize) {
        let (arrival, number) = self.marks[index];
        self.out += if arrival == Arrival::Backwards { "loop_" } else { "mark_" };
        self.number(number);
    }

    /// Without an exponent, which the reference cannot read.
    fn float(&mut self, float: Float) {
        let value = float.get();
        if value.is_nan() {
            self.out += if value.is_sign_negative() { "-nan" } else { "nan" };
            if value.abs().to_bits() != f64::NAN.abs().to_bits() {
                self.caveat("a NaN with a payload");
            }
        } else {
            let _ = write!(self.out, "{value}{}", if value.fract() == 0.0 { ".0" } else { "" });
        }
    }

    /// In binary if it is short or has a leading zero byte, which hexadecimal would drop.
    fn bits(&mut self, digits: Symbol) {
        let digits = &self.module.symbols[digits];
        if digits.is_empty() {
            self.caveat("a bits literal of no bits");
            self.out += "0b0";
        } else if digits.len() == 8 || digits.starts_with("00000000") {
            self.out.extend(["0b", digits]);
        } else {
            self.out += "0x";
            let nibble =
                |bits: &[u8]| bits.iter().fold(0, |sum, bit| sum << 1 | u32::from(bit & 1));
            let nibbles = digits.as_bytes().chunks(4).map(nibble);
            self.out.extend(nibbles.filter_map(|nibble| char::from_digit(nibble, 16)));
        }
    }

    /// A module keeps escapes as they were written, so only the quotes are left to choose.
    fn quoted(&mut self, form: Form, literal: Symbol) {
        let literal = &self.module.symbols[literal];
        let quotes = if form == Form::Atom { ['\'', '"'] } else { ['"', '\''] };
        // A literal of several lines must end its statement, which a tag does not.
        let is_mangled = literal.contains("\r\n") || (form == Form::Tag && literal.contains('\n'));
        match quotes.into_iter().find(|&quote| !is_mangled && fits_between(literal, quote)) {
            Some(quote) => {
                self.out.push(quote);
                self.out += literal;
                self.out.push(quote);
            }
            None => {
                self.caveat("a literal that needs escapes to be written");
                self.escaped(literal);
            }
        }
        if form == Form::TextOrRegister && !lower::is_valid_text(literal) {
            self.caveat("a text that is not UTF-8");
        }
    }

    /// Writes a literal of the same meaning on one line.
    fn escaped(&mut self, literal: &str) {
        self.out.push('"');
        let mut characters = literal.chars();
        while let Some(first) = characters.next() {
            let is_escape = first == '\\';
            match if is_escape { characters.next() } else { Some(first) } {
                Some('\n') => self.out += "\\n",
                Some('\r') => self.out += "\\r",
                Some(character) if is_escape || character == '"' => {
                    self.out.extend(['\\', character]);
                }
                character => self.out.extend(character),
            }
        }
        self.out.push('"');
    }

    /// A name that the language cannot spell is quoted, so that it cannot pass for other lines.
    fn name(&mut self, form: Form, name: &str) {
        if lower::is_valid_name(form, name) {
            self.out += name;
        } else {
            self.caveat("a name that cannot be written in a source");
            let _ = write!(self.out, "{name:?}");
        }
    }
}

/// Whether the literal would end exactly at a closing `quote` put after it.
fn fits_between(literal: &str, quote: char) -> bool {
    let mut bytes = literal.bytes();
    while let Some(byte) = bytes.next() {
        if char::from(byte) == quote || (byte == b'\\' && bytes.next().is_none()) {
            return false;
        }
    }
    true
}
