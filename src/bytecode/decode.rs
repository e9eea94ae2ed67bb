//! From an [`Image`] to the IR.

use std::borrow::Cow;
use std::fmt::Write;
use std::ops::Range;

use rayon::prelude::*;

use super::image::Extent;
use super::reader::{FormatError, Reader, Result};
use super::{Image, PIECE_BODIES, marker};
use crate::ir::{
    Access, Body, BodyId, BodyKind, Code, Declaration, Declared, Float, Module, Operand, Origin,
    Register, Set,
};
use crate::isa::{Control, Form, MAX_OPERANDS, Op};
use crate::source::Span;
use crate::symbol::Symbols;

/// A module's file, read and checked.
#[derive(Clone, Debug)]
pub struct Decoded {
    /// Its tables and code. The jump table is the true one, whatever the file lists: the reference
    /// leaves out the jumps of the libraries that it links into a library.
    pub image: Image,
    /// Its bodies, in the order of their code, `__entry` included. A module does not tell closures
    /// from functions, so one that does not start with `allocate_registers` is taken for a closure.
    pub module: Module,
}

impl Decoded {
    /// Parses and decodes a module's file.
    ///
    /// # Errors
    ///
    /// If the bytes are no module, or a truncated or corrupt one.
    pub fn read(bytes: &[u8]) -> Result<Self> {
        let image = Image::parse(bytes)?;
        let (module, jumps) = decode_with_jumps(&image, bytes.len() - image.code.len())?;
        Ok(Self { image: Image { jumps, ..image }, module })
    }
}

fn decode_with_jumps(image: &Image, header_size: usize) -> Result<(Module, Vec<usize>)> {
    let mut module = Module::default();
    module.metadata.extend(image.metadata.iter().cloned());
    let declared = [
        (Declared::Function, &image.function_signatures),
        (Declared::Block, &image.block_signatures),
        (Declared::DynamicImport, &image.dynamic_imports),
    ];
    for (kind, names) in declared {
        for name in names {
            module.declarations.push(Declaration {
                name: module.symbols.intern(name),
                kind,
                span: Span::default(),
            });
        }
    }

    let extents = image.extents();
    let piece = |extents: &[_]| decode_piece(&image.code, header_size, extents);
    let pieces = match extents.len() {
        ..=PIECE_BODIES => vec![piece(&extents)],
        _ => extents.par_chunks(PIECE_BODIES).map(piece).collect(),
    };
    let mut jumps = Vec::new();
    module.reserve(extents.len());
    for piece in pieces {
        let (bodies, their_jumps) = piece?;
        module.absorb(bodies);
        jumps.extend(their_jumps);
    }
    let is_second = |&id: &BodyId| module.definition(module[id].name) != Some(id);
    if let Some(Extent { entry, range, .. }) =
        module.body_ids().find(is_second).map(|id| &extents[id.index()])
    {
        let problem = format!("`{}` is defined a second time", entry.name.escape_debug());
        return Err(FormatError { offset: header_size + range.start, problem });
    }
    if let Some(stray) = image.jumps.iter().find(|jump| jumps.binary_search(jump).is_err()) {
        let problem = "the jump table lists this place, where no jump address starts".into();
        return Err(FormatError { offset: header_size + stray, problem });
    }
    Ok((module, jumps))
}

/// Decodes some bodies as a module of their own, and lists their jump addresses.
fn decode_piece(
    code: &[u8],
    header_size: usize,
    extents: &[Extent<'_>],
) -> Result<(Module, Vec<usize>)> {
    let mut module = Module::default();
    let mut decoder = Decoder {
        code,
        header_size,
        starts: Vec::new(),
        jumps: Vec::new(),
        scratch: Code::default(),
    };
    for Extent { entry, is_block, range } in extents {
        let name = module.symbols.intern(&entry.name);
        let code = decoder.body(range.clone(), &mut module.symbols)?;
        let kind = match code.ops().next() {
            _ if *is_block => BodyKind::Block,
            Some(Op::AllocateRegisters) => BodyKind::Function,
            _ => BodyKind::Closure,
        };
        module.push(Body {
            name,
            kind,
            origin: Origin::Compiled,
            name_span: Span::default(),
            span: Span::default(),
            code,
            broken_lines: Vec::new(),
        });
    }
    Ok((module, decoder.jumps))
}

struct Decoder<'a> {
    code: &'a [u8],
    header_size: usize,
    /// The code offset of each instruction of the current body.
    starts: Vec<usize>,
    /// The code offset of every jump address so far.
    jumps: Vec<usize>,
    scratch: Code,
}

impl Decoder<'_> {
    fn body(&mut self, range: Range<usize>, symbols: &mut Symbols) -> Result<Code> {
        let mut reader = Reader::new(&self.code[range.clone()], self.header_size + range.start);
        self.starts.clear();
        self.scratch.clear();
        // Enough for ordinary code, whose operands mostly take four bytes.
        self.scratch.reserve(range.len() / 6, range.len() / 4);
        while let [opcode, ..] = *reader.rest() {
            self.starts.push(reader.offset() - self.header_size);
            let op = Op::from_opcode(opcode)
                .ok_or_else(|| reader.error(format!("{opcode:#04x} is not an opcode")))?;
            reader.take(1, "an opcode")?;
            let params = op.row().params;
            let mut operands = [Operand::Void; MAX_OPERANDS];
            for (slot, param) in operands.iter_mut().zip(params) {
                if param.form == Form::Target {
                    self.jumps.push(reader.offset() - self.header_size);
                }
                *slot = operand(&mut reader, param.form, symbols)?;
            }
            self.scratch.synthesise(op, &operands[..params.len()], Span::default());
        }
        if !self
            .scratch
            .ops()
            .next_back()
            .is_some_and(|last| matches!(last.row().control, Control::Exit | Control::Jump))
        {
            return Err(reader.error("a body ends here, and execution can run off its end"));
        }
        self.resolve_jumps()?;
        Ok(self.scratch.finish())
    }

    fn resolve_jumps(&mut self) -> Result<()> {
        for (index, &start) in self.starts.iter().enumerate() {
            for position in 0..self.scratch.at(index).operands.len() {
                if let Operand::Offset(offset) = self.scratch.at(index).operands[position] {
                    let Ok(target) = self.starts.binary_search(&(offset as usize)) else {
                        let problem = format!(
                            "this jump leads to code offset {offset}, where no instruction of its \
                             body starts"
                        );
                        return Err(FormatError { offset: self.header_size + start, problem });
                    };
                    self.scratch.set_operand(index, position, Operand::Target(target as u32));
                }
            }
        }
        Ok(())
    }
}

fn operand(reader: &mut Reader<'_>, form: Form, symbols: &mut Symbols) -> Result<Operand> {
    const WHAT: &str = "an operand";
    let start = *reader;
    let unexpected = || start.error(format!("expected {}", form.description()));
    let first = reader.rest().first().copied();
    let access = match first {
        Some(marker::DIRECT) => Some(Access::Direct),
        Some(marker::INDIRECT) => Some(Access::Indirect),
        Some(marker::POINTER) => Some(Access::Pointer),
        _ => None,
    };
    Ok(match (form, access, first) {
        (Form::Count | Form::Slot { .. }, Some(_), _) => {
            let [_, _, high, low] = reader.array(WHAT)?;
            Operand::Count(u16::from_be_bytes([high, low]))
        }
        (_, Some(access), _) if form.takes_register() || form == Form::Allocation => {
            let [_, set, high, low] = reader.array(WHAT)?;
            let set = *Set::ALL.get(usize::from(set)).ok_or_else(unexpected)?;
            Register { access, set, index: u16::from_be_bytes([high, low]) }.into()
        }
        (Form::RegisterOrVoid, _, Some(marker::VOID)) => {
            reader.take(1, WHAT).map(|_| Operand::Void)?
        }
        (Form::BooleanOrRegister, _, Some(marker::TRUE | marker::FALSE)) => {
            Operand::Boolean(reader.array(WHAT)? == [marker::TRUE])
        }
        (Form::Integer | Form::Timeout, _, Some(marker::INTEGER)) => {
            let [_, bytes @ ..] = reader.array::<5>(WHAT)?;
            match form {
                Form::Integer => Operand::Integer(i32::from_be_bytes(bytes)),
                _ => Operand::Timeout(u32::from_be_bytes(bytes).checked_sub(1)),
            }
        }
        (Form::Float, ..) => Operand::Float(Float(reader.array(WHAT)?)),
        (Form::String | Form::TextOrRegister, _, Some(marker::STRING)) => {
            Operand::Literal(symbols.intern(&escape_non_unicode(&reader.terminated(WHAT)?[1..])))
        }
        (Form::BitsOrRegister, _, Some(marker::BITS)) => {
            reader.take(1, WHAT)?;
            let digits: String = reader.section("a bits literal")?.rest().iter().fold(
                String::new(),
                |mut digits, byte| {
                    let _ = write!(digits, "{byte:08b}");
                    digits
                },
            );
            Operand::Literal(symbols.intern(&digits))
        }
        (Form::Atom | Form::Tag, ..) => Operand::Literal(symbols.intern(reader.name(WHAT)?)),
        (Form::Function | Form::FunctionOrRegister | Form::Block | Form::Module, ..) => {
            Operand::Name(symbols.intern(reader.name("a name")?))
        }
        (Form::Target, ..) => Operand::Offset(
            u64::from_be_bytes(reader.array(WHAT)?).try_into().map_err(|_| unexpected())?,
        ),
        _ => return Err(unexpected()),
    })
}

/// A literal with the same meaning, in which bytes that are not UTF-8 are `\xhh`.
fn escape_non_unicode(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(literal) = str::from_utf8(bytes) {
        return literal.into();
    }
    let mut literal = String::new();
    for chunk in bytes.utf8_chunks() {
        let valid = chunk.valid();
        // The kernel drops a backslash before such a byte; kept, it would escape the new one.
        let dangling = (valid.len() - valid.trim_end_matches('\\').len()) % 2;
        literal += &valid[..valid.len() - dangling];
        literal.extend(chunk.invalid().escape_ascii().map(char::from));
    }
    literal.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bytes_outside_unicode_keep_their_meaning() {
        assert_eq!(escape_non_unicode(b"a\xe9 \\\xe9 \\\\\xe9"), r"a\xe9 \xe9 \\\xe9");
    }
}
