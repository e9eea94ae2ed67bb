//! Types in English.

use std::fmt::{self, Display, Formatter};

use super::{Detail, Kinds, Record, Type};
use crate::symbol::{Symbol, Symbols};

/// How many fields of a struct are spelt out.
const SHOWN_FIELDS: usize = 6;

struct Shown<'a> {
    ty: &'a Type,
    symbols: &'a Symbols,
    /// Whether it follows "of" or "to", where an "or" needs brackets.
    is_nested: bool,
}

impl Type {
    /// The type in English: `pointer to vector of text`.
    pub fn display<'a>(&'a self, symbols: &'a Symbols) -> impl Display + 'a {
        Shown { ty: self, symbols, is_nested: false }
    }
}

impl Display for Shown<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let possible = self.ty.possible;
        let value = possible - Kinds::EMPTY;
        let is_one_word =
            possible.is_single() || [Kinds::NONE, Kinds::ANY, Kinds::NUMBER].contains(&possible);
        let (open, close) = if self.is_nested && !is_one_word { ("(", ")") } else { ("", "") };
        f.write_str(open)?;
        if value.is_single() {
            self.value(f, value)?;
            f.write_str(if value == possible { "" } else { " or nothing" })?;
        } else {
            possible.fmt(f)?;
        }
        f.write_str(close)
    }
}

impl<'a> Shown<'a> {
    fn part(&self, ty: &'a Type, is_nested: bool) -> Self {
        Self { ty, symbols: self.symbols, is_nested }
    }

    /// Writes `link` and a part, unless nothing is known of that.
    fn known_part(&self, f: &mut Formatter<'_>, link: &str, part: &'a Type) -> fmt::Result {
        if !part.has_value() || part.possible.contains(Kinds::ANY) {
            return Ok(());
        }
        write!(f, " {link} {}", self.part(part, true))
    }

    fn value(&self, f: &mut Formatter<'_>, kind: Kinds) -> fmt::Result {
        if matches!(&self.ty.detail, Detail::Pointer(pointer) if !pointer.may_be_live()) {
            f.write_str("expired ")?;
        }
        kind.fmt(f)?;
        match &self.ty.detail {
            Detail::Pointer(pointer) => write!(f, " to {}", self.part(&pointer.pointee, true)),
            Detail::Size(width) if kind == Kinds::BITS => write!(f, "({width})"),
            Detail::Vector(vector) => self.known_part(f, "of", &vector.element),
            Detail::Struct(record) => self.fields(f, record),
            Detail::Callable(callable) if callable.functions.len() == 1 => {
                write!(f, " {}", &self.symbols[callable.functions[0]])
            }
            Detail::Exception(exception) => {
                exception.tag.map_or(Ok(()), |tag| write!(f, " '{}'", &self.symbols[tag]))?;
                self.known_part(f, "with", &exception.payload)
            }
            Detail::Process(process) => self.known_part(f, "returning", &process.result),
            _ if kind == Kinds::POINTER => f.write_str(" to any"),
            _ => Ok(()),
        }
    }

    fn fields(&self, f: &mut Formatter<'_>, record: &'a Record) -> fmt::Result {
        let fields = record.fields().iter().filter(|(_, ty)| ty.has_value());
        let mut named: Vec<_> =
            fields.map(|(key, ty)| (&self.symbols[Symbol::from_index(key.0)], ty)).collect();
        if named.is_empty() {
            return Ok(());
        }
        named.sort_by_key(|&(name, _)| name);
        for (position, (name, ty)) in named.iter().take(SHOWN_FIELDS).enumerate() {
            write!(
                f,
                "{}{name}: {}",
                if position == 0 { " {" } else { ", " },
                self.part(ty, false)
            )?;
        }
        f.write_str(if named.len() > SHOWN_FIELDS || record.rest().has_value() {
            ", ...}"
        } else {
            "}"
        })
    }
}
