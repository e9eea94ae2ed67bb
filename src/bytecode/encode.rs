//! From the IR to an [`Image`].

use rayon::prelude::*;

use super::{Entry, Image, Kind, PIECE_BODIES, link, marker};
use crate::diagnostic::{Finding, Rule};
use crate::ir::{
    Access, BodyId, BodyKind, Code, Declared, ENTRY_NAME, Module, Operand, Register, Set, arity,
};
use crate::isa::{Form, Op};
use crate::source::Span;
use crate::symbol::{Symbol, Symbols};

/// Encodes the bodies of `module` that `keep` accepts, and its metadata and signatures.
///
/// With the name of a `main` function the result is an executable, and otherwise a library. The
/// bodies must have no fatal finding.
pub fn encode(module: &Module, main: Option<Symbol>, keep: impl Fn(BodyId) -> bool) -> Image {
    let signatures = |kind| {
        module.declared(kind).map(|declared| module.symbols[declared.name].to_owned()).collect()
    };
    let mut image = Image {
        kind: if main.is_some() { Kind::Executable } else { Kind::Library },
        metadata: module.metadata.clone().into_iter().collect(),
        function_signatures: signatures(Declared::Function),
        block_signatures: signatures(Declared::Block),
        ..Image::default()
    };
    let entry = main.map(|main| entry_function(main, arity(&module.symbols[main]).unwrap_or(0)));
    let [before, after] = layout(module).map(|bodies| {
        bodies
            .into_iter()
            .filter(|&id| keep(id))
            .map(|id| (module.name_of(id), module[id].kind, &module[id].code))
    });
    let bodies: Vec<_> = before
        .chain(entry.iter().map(|code| (ENTRY_NAME, BodyKind::Function, code)))
        .chain(after)
        .collect();
    let piece = |bodies: &[_]| encode_piece(&module.symbols, bodies);
    let pieces = match bodies.len() {
        ..=PIECE_BODIES => vec![piece(&bodies)],
        _ => bodies.par_chunks(PIECE_BODIES).map(piece).collect(),
    };
    image.code.reserve(pieces.iter().map(|piece| piece.code.len()).sum());
    pieces.iter().for_each(|piece| link(&mut image, piece));
    image
}

/// Encodes some bodies as a library of their own.
fn encode_piece(symbols: &Symbols, bodies: &[(&str, BodyKind, &Code)]) -> Image {
    let (mut image, mut encoder) = (Image::default(), Encoder::new(symbols));
    // Enough for code without long literals.
    encoder
        .out
        .reserve(bodies.iter().map(|(.., code)| code.len() + 6 * code.operands().len()).sum());
    for &(name, kind, code) in bodies {
        let table = if kind == BodyKind::Block { &mut image.blocks } else { &mut image.functions };
        table.push(Entry { name: name.into(), offset: encoder.out.len() });
        encoder.body(code);
    }
    Image { jumps: encoder.jumps, code: encoder.out, ..image }
}

/// The code of one body, as if it stood first in a module.
pub fn encode_body(module: &Module, id: BodyId) -> Vec<u8> {
    let mut encoder = Encoder::new(&module.symbols);
    encoder.body(&module[id].code);
    encoder.out
}

/// How many bytes of code the bodies that `keep` accepts take.
pub fn code_size(module: &Module, keep: impl Fn(BodyId) -> bool) -> usize {
    encode(module, None, keep).code.len()
}

/// Turns the jump targets that were written as code offsets into ordinary ones.
pub fn resolve_offsets(module: &mut Module, findings: &mut Vec<Finding>) {
    if !std::mem::take(&mut module.has_offset_targets) {
        return;
    }
    let mut resolved = Vec::new();
    let mut encoder = Encoder::new(&module.symbols);
    for id in layout(module).concat() {
        encoder.body(&module[id].code);
        for (index, instruction) in module[id].code.iter().enumerate() {
            for (position, &operand) in instruction.operands.iter().enumerate() {
                let Operand::Offset(offset) = operand else { continue };
                let target = encoder
                    .starts
                    .binary_search(&(offset as usize))
                    .ok()
                    .filter(|&target| target != index);
                if target.is_none() {
                    let message =
                        format!("no other instruction of this body starts at offset {offset:#x}");
                    findings.push(
                        Finding::new(
                            Rule::InvalidJump,
                            instruction.operand_spans[position],
                            message,
                        )
                        .help("jump to a mark instead"),
                    );
                }
                resolved.push((id, index, position, target));
            }
        }
    }
    for (id, index, position, target) in resolved {
        module.code_mut(id).set_operand(
            index,
            position,
            Operand::Target(target.unwrap_or(0) as u32),
        );
        if target.is_none() {
            module.mark_broken(id);
        }
    }
}

/// The bodies in the order of their code: those before the entry function, and those after it.
fn layout(module: &Module) -> [Vec<BodyId>; 2] {
    let linked = module.linked_bodies();
    let (after, mut before): (Vec<_>, Vec<_>) =
        module.body_ids().partition(|id| linked[id.index()]);
    before.sort_by_key(|&id| module[id].kind);
    [before, after]
}

/// The function that passes the command line, which the kernel puts in local 1, to main.
pub fn entry_function(main: Symbol, arity: u16) -> Code {
    let local = |index| Operand::from(Register::local(index));
    let argument = |index| Operand::from(Register::direct(Set::Arguments, index));
    let mut code = Code::default();
    let mut emit = |op, operands: &[Operand]| code.synthesise(op, operands, Span::default());
    emit(Op::Frame, &[Operand::Count(arity)]);
    if arity == 2 {
        emit(Op::Izero, &[local(0)]);
        emit(Op::Vpop, &[local(0), local(1), local(0)]);
        emit(Op::Copy, &[argument(0), local(0)]);
    }
    if arity > 0 {
        emit(Op::Copy, &[argument(arity - 1), local(1)]);
    }
    emit(Op::Call, &[local(1), Operand::Name(main)]);
    emit(Op::Move, &[local(0), local(1)]);
    emit(Op::Halt, &[]);
    code
}

struct Encoder<'a> {
    symbols: &'a Symbols,
    out: Vec<u8>,
    /// The offset of every jump address.
    jumps: Vec<usize>,
    /// The offset of each instruction of the latest body.
    starts: Vec<usize>,
}

impl<'a> Encoder<'a> {
    fn new(symbols: &'a Symbols) -> Self {
        Self { symbols, out: Vec::new(), jumps: Vec::new(), starts: Vec::new() }
    }

    fn body(&mut self, code: &Code) {
        let first_jump = self.jumps.len();
        self.starts.clear();
        for instruction in code.iter() {
            self.starts.push(self.out.len());
            self.out.push(instruction.op as u8);
            for (param, operand) in instruction.described() {
                self.operand(param.form, operand);
            }
        }
        // Each address holds an instruction index until the body's offsets are known.
        for &jump in &self.jumps[first_jump..] {
            if let Some(address) = self.out[jump..].first_chunk_mut() {
                *address =
                    (self.starts[u64::from_be_bytes(*address) as usize] as u64).to_be_bytes();
            }
        }
    }

    #[inline]
    fn operand(&mut self, form: Form, operand: Operand) {
        match (operand, form) {
            (Operand::Register(Register { access, set, index }), _) => {
                self.register(access, set as u8, index)
            }
            (Operand::Count(slot), Form::Slot { marked_indirect }) => {
                self.register(
                    if marked_indirect { Access::Indirect } else { Access::Direct },
                    marker::CLOSURE_SET,
                    slot,
                );
            }
            (Operand::Count(count), _) => self.register(Access::Direct, Set::Local as u8, count),
            (Operand::Void, _) => self.out.push(marker::VOID),
            (Operand::Boolean(value), _) => {
                self.out.push(if value { marker::TRUE } else { marker::FALSE })
            }
            (Operand::Integer(value), _) => self.integer(value.to_be_bytes()),
            (Operand::Timeout(timeout), _) => {
                self.integer(timeout.map_or(0, |milliseconds| milliseconds + 1).to_be_bytes())
            }
            (Operand::Float(value), _) => self.out.extend_from_slice(&value.0),
            (Operand::Literal(digits), Form::BitsOrRegister) => self.bits(digits),
            (Operand::Literal(text), Form::String | Form::TextOrRegister) => {
                self.out.push(marker::STRING);
                self.name(text);
            }
            (Operand::Literal(name) | Operand::Name(name), _) => self.name(name),
            (Operand::Target(index), _) => {
                self.jumps.push(self.out.len());
                self.out.extend_from_slice(&u64::from(index).to_be_bytes());
            }
            (Operand::Offset(offset), _) => {
                self.out.extend_from_slice(&u64::from(offset).to_be_bytes())
            }
        }
    }

    #[inline]
    fn register(&mut self, access: Access, set: u8, index: u16) {
        let access = match access {
            Access::Direct => marker::DIRECT,
            Access::Indirect => marker::INDIRECT,
            Access::Pointer => marker::POINTER,
        };
        let [high, low] = index.to_be_bytes();
        self.out.extend_from_slice(&[access, set, high, low]);
    }

    fn integer(&mut self, [a, b, c, d]: [u8; 4]) {
        self.out.extend_from_slice(&[marker::INTEGER, a, b, c, d]);
    }

    fn name(&mut self, symbol: Symbol) {
        self.out.extend_from_slice(self.symbols[symbol].as_bytes());
        self.out.push(0);
    }

    fn bits(&mut self, digits: Symbol) {
        let bytes = self.symbols[digits].as_bytes().chunks(8);
        self.out.push(marker::BITS);
        self.out.extend_from_slice(&(bytes.len() as u64).to_le_bytes());
        self.out
            .extend(bytes.map(|digits| digits.iter().fold(0, |byte, digit| byte << 1 | digit & 1)));
    }
}
