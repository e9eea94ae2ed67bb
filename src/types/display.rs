//! Types in English.

use std::fmt::{self, Display, Formatter};

use super::{Detail, Key, Kinds, Record, Type};
use crate::symbol::Symbols;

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

    /// A type that reads the same, without the fields of large structs that are never shown.
    pub(crate) fn abridged(self, symbols: &Symbols) -> Self {
        if self.weight <= 4 * SHOWN_FIELDS as u16 {
            return self;
        }
        let Detail::Struct(record) = &self.detail else {
            return self.with_detail(self.detail.map_parts(|part| part.clone().abridged(symbols)));
        };
        let (shown, has_more) = shown_fields(record, symbols);
        let mut short = Record::filled(if has_more { Self::ANYTHING } else { Self::EMPTY });
        shown.into_iter().for_each(|(key, ty)| short.set(*key, ty.clone().abridged(symbols)));
        self.with_record(short)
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
        let (shown, has_more) = shown_fields(record, self.symbols);
        if shown.is_empty() {
            return Ok(());
        }
        for (position, (key, ty)) in shown.into_iter().enumerate() {
            let (before, name) =
                (if position == 0 { " {" } else { ", " }, name_of(*key, self.symbols));
            write!(f, "{before}{name}: {}", self.part(ty, false))?;
        }
        f.write_str(if has_more { ", ...}" } else { "}" })
    }
}

fn name_of(key: Key, symbols: &Symbols) -> &str {
    &symbols[key.atom()]
}

/// The first few fields by name, and whether there may be more.
fn shown_fields<'a>(record: &'a Record, symbols: &Symbols) -> (Vec<&'a (Key, Type)>, bool) {
    let mut fields = Vec::from_iter(record.fields().iter().filter(|(_, ty)| ty.has_value()));
    let (name, is_long) =
        (|field: &&(Key, Type)| name_of(field.0, symbols), fields.len() > SHOWN_FIELDS);
    if is_long {
        fields.select_nth_unstable_by_key(SHOWN_FIELDS, name);
        fields.truncate(SHOWN_FIELDS);
    }
    fields.sort_unstable_by_key(name);
    (fields, is_long || record.rest().has_value())
}
