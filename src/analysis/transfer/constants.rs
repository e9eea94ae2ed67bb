//! Constants, lengths and widths: enough of them to prove a fault, or that a branch is not taken.

use std::borrow::Cow;
use std::cmp::Ordering;

use super::operands::Fetched;
use crate::analysis::fault::Problem;
use crate::analysis::run::Run;
use crate::analysis::value::Provenance;
use crate::ir::Operand;
use crate::ir::escape::{self, Escapes};
use crate::isa::{Op, Tag, Yields};
use crate::symbol::Symbol;
use crate::types::{Detail, Kinds, Record, Type};

#[derive(Clone, Copy)]
enum Number {
    Integer(i64),
    Float(f64),
}

impl Number {
    fn of(ty: &Type) -> Option<Self> {
        match *ty.detail() {
            Detail::Integer(value) => Some(Self::Integer(value)),
            Detail::Float(bits) => Some(Self::Float(f64::from_bits(bits))),
            _ => None,
        }
    }

    fn integer(self) -> i64 {
        match self {
            Self::Integer(value) => value,
            Self::Float(value) => value as i64,
        }
    }

    fn float(self) -> f64 {
        match self {
            Self::Integer(value) => value as f64,
            Self::Float(value) => value,
        }
    }

    /// The kernel converts the right operand to the type of the left.
    fn compare(self, right: Self) -> Option<Ordering> {
        match self {
            Self::Integer(left) => Some(left.cmp(&right.integer())),
            Self::Float(left) => left.partial_cmp(&right.float()),
        }
    }

    fn combine(
        self,
        right: Self,
        integers: fn(i64, i64) -> Option<i64>,
        floats: fn(f64, f64) -> f64,
    ) -> Option<Type> {
        match self {
            Self::Integer(left) => integers(left, right.integer()).map(Type::integer),
            Self::Float(left) => Some(Type::float(floats(left, right.float()))),
        }
    }
}

/// The position that a possibly negative index means among `size` items, if that is known and
/// valid.
pub(super) fn position(index: i64, size: Option<u32>) -> Option<u32> {
    let from_start = if index < 0 { index + i64::from(size?) } else { index };
    u32::try_from(from_start).ok().filter(|&position| size.is_none_or(|size| position < size))
}

/// The number with which a string starts, as `stoi` reads it.
fn leading_integer(string: &[u8]) -> Option<i32> {
    let string = skip_spaces(string);
    let sign = usize::from(matches!(string, [b'+' | b'-', ..]));
    let length = sign + string[sign..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    String::from_utf8_lossy(&string[..length]).parse().ok()
}

fn starts_with_float(string: &[u8]) -> bool {
    let string = skip_spaces(string);
    let unsigned = &string[usize::from(matches!(string, [b'+' | b'-', ..]))..];
    let is_word =
        |word: &[u8]| unsigned.get(..3).is_some_and(|start| start.eq_ignore_ascii_case(word));
    matches!(unsigned, [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..])
        || is_word(b"inf")
        || is_word(b"nan")
}

fn skip_spaces(string: &[u8]) -> &[u8] {
    &string[string.iter().take_while(|byte| matches!(byte, b' ' | b'\t'..=b'\r')).count()..]
}

impl Run<'_, '_> {
    /// The instruction's result, if its operands say more of it than the table does.
    #[inline]
    pub(super) fn fold(&mut self, left: &Fetched, right: &Fetched) -> Option<Type> {
        let instruction = self.at.instruction;
        let numbers = || Some((Number::of(&left.ty)?, Number::of(&right.ty)?));
        let mut compare = |test: fn(Ordering) -> bool| {
            let known = numbers().and_then(|(a, b)| a.compare(b)).map(test);
            self.comparison([left, right], known, test)
        };
        let text = |length| Type::sized(Kinds::TEXT, length).with_truth(Some(false));
        Some(match instruction.op {
            Op::Izero => Type::integer(0),
            Op::Integer | Op::Float | Op::String | Op::Atom => self.literal()?,
            Op::Text => match self.at.instruction.operands[1] {
                Operand::Literal(contents) => self.literal_text(contents),
                _ if left.ty.possible() == Kinds::TEXT => left.ty.clone().with_truth(Some(false)),
                _ => match left.ty.as_literal().filter(|_| left.ty.possible() == Kinds::STRING) {
                    Some(contents) => self.literal_text(contents),
                    None => text(None),
                },
            },
            Op::Bits => self.literal().or_else(|| {
                Some(
                    Type::sized(Kinds::BITS, Some(left.ty.as_integer()?.try_into().ok()?))
                        .with_truth(Some(false)),
                )
            })?,
            Op::Add => numbers().and_then(|(a, b)| a.combine(b, i64::checked_add, |a, b| a + b))?,
            Op::Sub => numbers().and_then(|(a, b)| a.combine(b, i64::checked_sub, |a, b| a - b))?,
            Op::Mul => numbers().and_then(|(a, b)| a.combine(b, i64::checked_mul, |a, b| a * b))?,
            Op::Div => numbers()
                .filter(|(_, b)| b.integer() != 0)
                .and_then(|(a, b)| a.combine(b, i64::checked_div, |a, b| a / b))?,
            Op::Lt => compare(Ordering::is_lt),
            Op::Lte => compare(Ordering::is_le),
            Op::Gt => compare(Ordering::is_gt),
            Op::Gte => compare(Ordering::is_ge),
            Op::Eq => compare(Ordering::is_eq),
            Op::Itof => Type::float(Number::of(&left.ty)?.float()),
            Op::Ftoi => Type::integer(Number::of(&left.ty)?.integer()),
            Op::Stoi => Type::integer(leading_integer(&self.contents(&left.ty)?)?.into()),
            Op::Atomeq | Op::Streq | Op::Texteq => {
                let known = self.have_same_contents(&left.ty, &right.ty);
                self.comparison([left, right], known, Ordering::is_eq)
            }
            Op::Not | Op::And | Op::Or => self.logic(left, right),
            Op::Textlength | Op::Vlen => Type::integer(left.ty.size()?.into()),
            Op::Textconcat => {
                text(left.ty.size().zip(right.ty.size()).and_then(|(a, b)| a.checked_add(b)))
            }
            Op::Textat => text(Some(1)),
            Op::BitsOfInteger => Type::sized(Kinds::BITS, Some(64)),
            Op::Struct => Type::record(Record::filled(Type::EMPTY)),
            Op::Structkeys => self.keys_of(left),
            Op::Shl | Op::Shr | Op::Ashl | Op::Ashr => {
                Type::sized(Kinds::BITS, right.ty.as_integer().and_then(|it| it.try_into().ok()))
            }
            Op::ExceptionTag => match left.ty.detail() {
                Detail::Exception(exception) => Type::literal(Kinds::ATOM, exception.tag?),
                _ => return None,
            },
            _ if left.ty.possible() == Kinds::BITS
                && instruction.row().yields == Yields::LikeLeft =>
            {
                if let (Some(left), Some(right)) = (left.ty.size(), right.ty.size())
                    && left != right
                {
                    self.lint(None, Problem::Widths(left, right));
                }
                Type::sized(Kinds::BITS, left.ty.size())
            }
            _ => return None,
        })
    }

    fn literal(&self) -> Option<Type> {
        let symbols = &self.root.program.module.symbols;
        Some(match (self.at.instruction.op, self.at.instruction.operands[1]) {
            (_, Operand::Integer(value)) => Type::integer(value.into()),
            (_, Operand::Float(value)) => Type::float(value.get()),
            (Op::Atom, Operand::Literal(atom)) => {
                Type::literal(Kinds::ATOM, atom).with_truth(Some(true))
            }
            (Op::String, Operand::Literal(string)) => {
                Type::literal(Kinds::STRING, string).with_truth(Some(!symbols[string].is_empty()))
            }
            (Op::Bits, Operand::Literal(digits)) => {
                Type::sized(Kinds::BITS, Some(symbols[digits].len() as u32))
                    .with_truth(Some(symbols[digits].contains('1')))
            }
            _ => return None,
        })
    }

    fn literal_text(&self, contents: Symbol) -> Type {
        let bytes = escape::decode(&self.root.program.module.symbols[contents], Escapes::Numeric);
        let length = bytes.iter().filter(|&&byte| byte >> 6 != 0b10).count() as u32;
        // What it says cannot make a fault, only rule out a path.
        let detail = if self.root.is_confirming {
            Detail::Text { contents, length }
        } else {
            Detail::Size(length)
        };
        Type::of(Kinds::TEXT).with_detail(detail).with_truth(Some(false))
    }

    /// The bytes of a string, text or atom, if they are known.
    fn contents(&self, ty: &Type) -> Option<Cow<'_, [u8]>> {
        Some(self.decode(ty.as_literal()?, ty))
    }

    fn decode(&self, literal: Symbol, ty: &Type) -> Cow<'_, [u8]> {
        let escapes = if ty.possible() == Kinds::ATOM { Escapes::Simple } else { Escapes::Numeric };
        escape::decode(&self.root.program.module.symbols[literal], escapes)
    }

    fn have_same_contents(&self, left: &Type, right: &Type) -> Option<bool> {
        let (lefts, rights) = (left.detail().literals()?, right.detail().literals()?);
        let is_on_right =
            |&a: &Symbol| rights.iter().any(|&b| self.decode(a, left) == self.decode(b, right));
        let may_be_same = lefts.iter().any(is_on_right);
        (!may_be_same || lefts.len() + rights.len() == 2).then_some(may_be_same)
    }

    /// The type of an ordinary instruction's mutated operand afterwards.
    pub(super) fn after_mutation(&self, operand: &Fetched) -> Type {
        let step = if self.at.instruction.op == Op::Iinc { 1 } else { -1 };
        let ty = match *operand.ty.detail() {
            Detail::Integer(value) => value.checked_add(step).map(Type::integer),
            Detail::Size(width) => Some(Type::sized(Kinds::BITS, Some(width))),
            _ => None,
        };
        ty.map_or_else(|| operand.ty.outline(), |ty| ty.with_sources(operand.ty.sources()))
    }

    /// Reports the instruction if its operands' values make it fail. Returns whether there is no
    /// more to say of the exception that the table lists for it.
    pub(super) fn is_proven_safe(&mut self, left: &Fetched, right: &Fetched) -> bool {
        if self.at.instruction.op != Op::Div {
            self.by_value(left);
        }
        self.by_value(right);
        self.suspect_overrun(right, left.ty.size());
        let instruction = self.at.instruction;
        let last = instruction.operands.len() - 1;
        let tag = instruction.row().throws.map(|throws| throws.tag);
        let provenance = |operand: &Fetched| {
            operand.place.map_or(Provenance::Initial, |place| self.state.get(place.slot).provenance)
        };
        let zero_divisor = |is_fraction| {
            (last, Problem::ZeroDivisor { made: provenance(right), is_fraction }, tag)
        };
        let verdict = match instruction.op {
            Op::Div => Number::of(&right.ty).map(|divisor| {
                (divisor.integer() == 0).then(|| zero_divisor(divisor.float() != 0.0))
            }),
            Op::Wrapdiv | Op::Saturatingsdiv | Op::Checkedsdiv => match right.ty.truth() {
                Some(false) => Some(Some(zero_divisor(false))),
                Some(true) if instruction.op != Op::Checkedsdiv => Some(None),
                _ => None,
            },
            Op::Stoi | Op::Stof => self.contents(&left.ty).map(|string| {
                let is_valid = if instruction.op == Op::Stoi {
                    leading_integer(&string).is_some()
                } else {
                    starts_with_float(&string)
                };
                (!is_valid).then(|| (last, Problem::NotANumber(provenance(left)), tag))
            }),
            Op::Textat => right.ty.as_integer().zip(left.ty.size()).map(|(index, size)| {
                position(index, Some(size)).is_none().then_some((
                    last,
                    Problem::Index { index, size: Some(size), of: Kinds::TEXT },
                    tag,
                ))
            }),
            Op::Bits if instruction.operands[1].register().is_none() => Some(None),
            Op::Bits | Op::BitsOfInteger => left
                .ty
                .as_integer()
                .map(|value| (value < 0).then_some((last, Problem::Negative(value), tag))),
            Op::Bitat
            | Op::Bitset
            | Op::Rol
            | Op::Ror
            | Op::Shl
            | Op::Shr
            | Op::Ashl
            | Op::Ashr => right
                .ty
                .as_integer()
                .map(|index| bit_index_fault(instruction.op, index, left.ty.size())),
            Op::IoWait => {
                // A failed request throws whatever describes the failure.
                self.raise_unknown();
                (instruction.operands[last] == Operand::Timeout(None)).then_some(None)
            }
            _ => None,
        };
        let is_decided = verdict.is_some();
        if let Some((position, problem, tag)) = verdict.flatten() {
            self.fault(Some(position), problem, tag, true);
        }
        is_decided
    }
}

fn bit_index_fault(
    op: Op,
    index: i64,
    width: Option<u32>,
) -> Option<(usize, Problem, Option<Tag>)> {
    let position = op.row().params.iter().position(|param| param.accepts == Kinds::INTEGER)?;
    let highest = match op {
        Op::Bitat | Op::Bitset => width.map(|width| i64::from(width) - 1),
        Op::Rol | Op::Ror => width.map(i64::from),
        _ => None,
    };
    if index < 0 {
        return Some((position, Problem::Negative(index), Some(Tag::Exception)));
    }
    (index > highest?).then_some((
        position,
        Problem::Index { index, size: width, of: Kinds::BITS },
        None,
    ))
}
