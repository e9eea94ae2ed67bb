//! Instructions that do what their row of the table says: read their operands, change or consume
//! some, perhaps throw, and store a result of the row's type.
//!
//! That is all that a new instruction needs. [`Transfer::fold`] can add what its operands' values
//! say of the result.

use super::arithmetic::float;
use super::operands::Value;
use super::{Flow, Transfer};
use crate::analysis::cfg::slot;
use crate::analysis::domain::{Address, Fate, Orderings};
use crate::analysis::fault::Problem;
use crate::ir::Operand;
use crate::ir::escape::{self, Escapes};
use crate::isa::{Kinds, MAX_OPERANDS, Op, Role, Tag, Yields};
use crate::limits;
use crate::semantics::{self, index};
use crate::symbol::Symbol;
use crate::types::{Head, Interval, Name, Type};

/// What the values of an instruction's operands say.
#[derive(Clone, Copy)]
struct Folded<'t> {
    /// The result, or [`Type::NEVER`] if no more is known than the row says.
    result: Type<'t>,
    /// Whether the row's exception is still possible.
    can_throw: bool,
}

impl<'t> Folded<'t> {
    const UNKNOWN: Self = Self { result: Type::NEVER, can_throw: true };
    const SAFE: Self = Self { result: Type::NEVER, can_throw: false };

    fn to(result: Type<'t>) -> Self {
        Self { result, can_throw: false }
    }
}

fn bits<'t>(width: u64) -> Type<'t> {
    width
        .try_into()
        .map_or(Type::Any(Kinds::BITS), |width| Type::Bits { width, is_all_ones: false })
}

impl<'t> Transfer<'_, 't> {
    #[inline]
    pub(super) fn ordinary(&mut self) -> Flow<()> {
        match self.literal() {
            Some(value) => self.write(value),
            None => self.compute(),
        }
    }

    /// The value of an instruction that only stores its literal.
    #[inline]
    fn literal(&mut self) -> Option<Type<'t>> {
        Some(match (self.instruction.op, self.instruction.operands) {
            (Op::Izero, _) => Type::Integer(0),
            (Op::Integer, &[_, Operand::Integer(value)]) => Type::Integer(value.into()),
            (Op::Float, &[_, Operand::Float(value)]) => float(value.get()),
            (Op::Function, &[_, Operand::Name(name)]) => Type::Function(name),
            (Op::Atom, &[_, Operand::Literal(it)]) => {
                self.decode(it, Escapes::Simple).map_or(Type::Any(Kinds::ATOM), Type::Atom)
            }
            (Op::Text, &[_, Operand::Literal(it)]) => {
                self.decode(it, Escapes::Numeric).map_or(Type::Any(Kinds::TEXT), Type::Text)
            }
            (Op::String, &[_, Operand::Literal(it)]) => {
                self.decode(it, Escapes::Numeric).map_or(Type::Any(Kinds::STRING), Type::String)
            }
            (Op::Bits, &[_, Operand::Literal(digits)]) => {
                let digits = &self.env.program.module.symbols[digits];
                Type::Bits { width: digits.len() as u32, is_all_ones: !digits.contains('0') }
            }
            _ => return None,
        })
    }

    /// The contents of a literal, if they are UTF-8.
    #[inline]
    fn decode(&mut self, literal: Symbol, escapes: Escapes) -> Option<Name<'t>> {
        self.shared.literals[literal.index()].or_else(|| {
            let written = &self.env.program.module.symbols[literal];
            let name = self.types.name(str::from_utf8(&escape::decode(written, escapes)).ok()?);
            self.shared.literals[literal.index()] = Some(name).filter(|_| !written.contains('\\'));
            Some(name)
        })
    }

    fn compute(&mut self) -> Flow<()> {
        let row = self.instruction.row;
        let mut values = [Value::of(Type::NEVER); MAX_OPERANDS];
        let mut has_effects = false;
        for (position, param) in row.params.iter().enumerate() {
            if !matches!(param.role, Role::Write | Role::Immediate)
                && self.register(position).is_some()
            {
                values[position] = self.read(position)?;
                has_effects |= param.role != Role::Read;
            }
        }
        let Folded { result, can_throw } = self.fold(&mut values)?;
        if can_throw && row.throws.is_some() {
            self.may_throw_for(values.map(|value| value.raw));
        }
        for (position, param) in row.params.iter().enumerate().filter(|_| has_effects) {
            match param.role {
                _ if self.register(position).is_none() => {}
                Role::Mutate => self.mutate(values[position]),
                Role::Consume => {
                    self.take(position, values[position]).map(|()| self.deliver(None))?
                }
                Role::Store => {
                    self.take(position, values[position])?;
                    self.state[slot::HAND] = Type::EMPTY;
                    self.retarget(Address::Root(slot::HAND), || Fate::Lost);
                }
                _ => {}
            }
        }
        match row.yields {
            Yields::Nothing => Ok(()),
            _ if !result.is_never() => self.write(result),
            Yields::Value(kinds) => self.write(Type::Any(kinds)),
            Yields::LikeLeft => self.write(without_value(values[1].ty)),
            Yields::PointerTo(_) => self.write(Type::Any(Kinds::POINTER)),
            Yields::Varies(_) => self.write(Type::ANY),
        }
    }

    fn mutate(&mut self, mut value: Value<'t>) {
        self.state.write(self.types, &mut value.location, without_value(value.ty));
    }

    /// Goes on if the semantics gave a value.
    fn checked<T>(
        &mut self,
        operand: usize,
        result: semantics::Result<T>,
        to: impl FnOnce(T) -> Type<'t>,
    ) -> Flow<Folded<'t>> {
        match result {
            Ok(value) => Ok(Folded::to(to(value))),
            Err(error) => self.fault(Some(operand), Problem::Value(error)).map(|()| Folded::SAFE),
        }
    }

    fn fold(&mut self, values: &mut [Value<'t>; MAX_OPERANDS]) -> Flow<Folded<'t>> {
        use Type::{Bits, Float, Integer, String, Text};
        let (op, types) = (self.instruction.op, self.types);
        let text = |text: &str| {
            if text.len() <= limits::TEXT_BYTES {
                Text(types.name(text))
            } else {
                measured(types, text)
            }
        };
        let length = |text: Name<'t>| text.text().chars().count();
        let chars = |of: Name<'t>, range: std::ops::Range<usize>| {
            text(
                &of.text()
                    .chars()
                    .skip(range.start)
                    .take(range.len())
                    .collect::<std::string::String>(),
            )
        };
        Ok(match (op, values.map(|value| value.ty)) {
            (Op::Itof, [_, Integer(value), ..]) => Folded::to(float(semantics::itof(value))),
            (Op::Ftoi, [_, Float(value), ..]) => {
                Folded::to(Integer(semantics::ftoi(f64::from_bits(value))))
            }
            (Op::Stoi, [_, String(it), ..]) => {
                self.checked(1, semantics::stoi(it.text().as_bytes()), Integer)?
            }
            (Op::Stof, [_, String(it), ..]) => {
                self.checked(1, semantics::stof(it.text().as_bytes()), float)?
            }
            // What is read from a free string is a free number, but only the first time.
            (Op::Stoi, _) => {
                let is_free = self.state.use_up_freedom(values[1].raw);
                Folded {
                    result: self.state.name(Type::Any(Kinds::INTEGER), is_free),
                    can_throw: true,
                }
            }

            (Op::Text, [_, Text(it) | String(it), ..]) => Folded::to(Text(it)),
            (Op::Text, [_, Integer(value), ..]) => {
                Folded::to(text(itoa::Buffer::new().format(value)))
            }
            (Op::Textconcat, [_, Text(left), Text(right), _]) => {
                Folded::to(text(&[left.text(), right.text()].concat()))
            }
            (Op::Textlength, [_, Text(it), ..]) => Folded::to(Integer(length(it) as i64)),
            (Op::Textlength, _) => Folded::to(self.text_length(&mut values[1])),
            (Op::Textat, [_, Text(it), Integer(at), _]) => {
                self.checked(2, index::character(at, length(it)), |at| chars(it, at..at + 1))?
            }
            (Op::Textat, [_, it, ..]) if it.head() == Some(Head::Text) => {
                let is_before =
                    self.state.orderings(types, values[2].raw, it.parts()[0]) == Orderings::LESS;
                Folded { result: Type::NEVER, can_throw: !is_before || !is_unsigned(values[2].ty) }
            }
            (Op::Textsub, [_, Text(it), Integer(start), Integer(end)]) => {
                Folded::to(chars(it, index::subtext(start, end, length(it))))
            }
            (Op::Textcommonprefix | Op::Textcommonsuffix, _) => {
                Folded::to(Interval::at_least(0).into())
            }

            (Op::Bits, [_, Integer(width), ..]) => self.checked(1, index::unsigned(width), bits)?,
            (Op::BitsOfInteger, [_, Integer(value), ..]) => {
                self.checked(1, index::unsigned(value), |_| bits(64))?
            }
            (Op::BitsOfInteger, [_, it, ..]) => {
                Folded { result: bits(64), can_throw: !is_unsigned(it) }
            }
            (Op::Shl | Op::Shr | Op::Ashl | Op::Ashr, [_, _, Integer(by), _]) => {
                self.checked(2, index::unsigned(by), bits)?
            }
            (Op::Bitat, [_, of, Integer(at), _]) => {
                self.checked(2, index::bit(at, width(of)), |_| Type::NEVER)?
            }
            (Op::Bitset, [of, Integer(at), ..]) => {
                self.checked(1, index::bit(at, width(of)), |_| Type::NEVER)?
            }
            (Op::Rol | Op::Ror, [of, Integer(by), ..]) => {
                self.checked(1, index::rotation(by, width(of)), |_| Type::NEVER)?
            }
            (_, [_, Bits { width: left, is_all_ones }, Bits { width: right, .. }, _])
                if left != right =>
            {
                // A narrow left operand is the only way to cut a value, or an integer's bits, short.
                if left > right || right != 64 && !(op == Op::Bitand && is_all_ones) {
                    self.lint(None, Problem::Widths(left, right));
                }
                Folded::UNKNOWN
            }

            (Op::ExceptionTag, [_, exception, ..]) => match exception.exception() {
                // The kernel's own two know their tags only in `catch`.
                Some((Type::Atom(tag), _))
                    if matches!(
                        Tag::from_name(tag.text()),
                        Some(Tag::ZeroDivision | Tag::InvalidFieldAccess)
                    ) =>
                {
                    Folded::SAFE
                }
                known => known.map_or(Folded::SAFE, |(tag, _)| Folded::to(tag)),
            },
            (Op::IoRead | Op::IoWrite | Op::IoClose, _) => {
                Folded::to(Type::Request { is_close: op == Op::IoClose })
            }
            (Op::IoWait, [_, request, ..]) => {
                self.may_throw_to_handlers(types.exception(types.atom("IO_cancel"), Type::UNKNOWN));
                self.may_throw_to_handlers(
                    types.exception(types.atom(Tag::Integer.name()), Type::Any(Kinds::INTEGER)),
                );
                let outcome = match request {
                    Type::Request { is_close } => {
                        if is_close {
                            Kinds::BOOLEAN
                        } else {
                            Kinds::STRING
                        }
                    }
                    _ => Kinds::BOOLEAN | Kinds::STRING,
                };
                let can_throw = self.instruction.operands[2] != Operand::Timeout(None);
                Folded { result: self.state.name(Type::Any(outcome), true), can_throw }
            }
            _ => Folded::UNKNOWN,
        })
    }

    /// The length of a text that is not known, which it keeps for as long as it exists.
    fn text_length(&mut self, text: &mut Value<'t>) -> Type<'t> {
        if text.ty.head() == Some(Head::Text) {
            return text.ty.parts()[0];
        }
        let is_free = self.state.use_up_freedom(text.raw) && text.ty.head().is_none();
        let length = self.state.name(Interval::at_least(0).into(), is_free);
        self.refine(text, self.types.node(Head::Text, &[length]));
        length
    }
}

/// A type that is like another, with another value.
pub(super) fn without_value(ty: Type<'_>) -> Type<'_> {
    match ty {
        Type::Bits { width, .. } => bits(width.into()),
        Type::Variable(_, kinds) if !kinds.is_single() => ty,
        _ => Type::Any(ty.kinds()),
    }
}

fn measured<'t>(types: &crate::types::Types<'t>, text: &str) -> Type<'t> {
    types.node(Head::Text, &[Type::Integer(text.chars().count() as i64)])
}

fn width(bits: Type<'_>) -> u64 {
    if let Type::Bits { width, .. } = bits { width.into() } else { u64::MAX }
}

fn is_unsigned(ty: Type<'_>) -> bool {
    ty.interval().is_some_and(|it| it.low >= 0)
}
