//! Values as `print` shows them.

use std::io::Write;

use super::MAX_PRINTED_BYTES;
use super::fault::{self, Result};
use super::heap::{Heap, Id, Owned};
use super::value::Value;
use crate::symbol::Symbols;

/// Something that is still to be written.
enum Piece<'a> {
    /// A value on its own, or within a container, where strings and texts are quoted.
    Value {
        id: Option<Id>,
        is_element: bool,
        depth: usize,
    },
    Key(&'a str),
    Punctuation(&'static str),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Style {
    /// As the program sees it.
    Printed,
    /// For a person who reads of a message: quoted as in a container, with processes by number.
    Message,
}

/// Appends a value to `out`.
pub(super) fn show(
    heap: &Heap,
    symbols: &Symbols,
    id: Id,
    style: Style,
    out: &mut Vec<u8>,
) -> Result<()> {
    let mut printer = Printer { heap, symbols, style, out, rest: Vec::new() };
    printer.value(id, style == Style::Message, 0);
    while let Some(piece) = printer.rest.pop() {
        match piece {
            Piece::Value { id: None, .. } => {
                return Err(fault::plain("read from null register: an element is empty"));
            }
            Piece::Value { depth, .. } if depth > heap.cell_count() => {
                return Err(fault::plain("a value that contains itself cannot be printed"));
            }
            Piece::Value { id: Some(id), is_element, depth } => {
                printer.value(id, is_element, depth)
            }
            Piece::Key(key) => {
                printer.quoted(key.as_bytes(), b'\'');
                printer.out.extend(b": ");
            }
            Piece::Punctuation(text) => printer.out.extend(text.as_bytes()),
        }
        if printer.out.len() + printer.rest.len() > MAX_PRINTED_BYTES {
            return Err(fault::plain("the value is too large to print"));
        }
    }
    Ok(())
}

struct Printer<'a> {
    heap: &'a Heap,
    symbols: &'a Symbols,
    style: Style,
    out: &'a mut Vec<u8>,
    /// Last piece first.
    rest: Vec<Piece<'a>>,
}

impl Printer<'_> {
    fn value(&mut self, id: Id, is_element: bool, depth: usize) {
        let heap = self.heap;
        let inner = |owned: Option<&Owned>, is_element| Piece::Value {
            id: owned.map(Owned::id),
            is_element,
            depth: depth + 1,
        };
        match &heap[id] {
            Value::Integer(value) => self.display(value),
            Value::Float(value) if value.is_nan() => {
                self.display(if value.is_sign_negative() { "-nan" } else { "nan" });
            }
            Value::Float(value) => self.display(format_args!("{value:.6}")),
            Value::Boolean(value) => self.display(value),
            Value::Bits(bits) => self.display(bits),
            value @ Value::Pointer(_) => self.display(value.type_name()),
            &Value::Function(name) => {
                self.display(format_args!("Function: {}", &self.symbols[name]))
            }
            Value::Closure(closure) => {
                self.display(format_args!("Closure: {}", &self.symbols[closure.function]));
            }
            Value::Pid(pid) if self.style == Style::Message => {
                self.display(format_args!("<{pid}>"))
            }
            Value::Pid(pid) => {
                self.display(format_args!("{:016x}:{:016x}:00000000:0000:0000", 0, pid.0));
            }
            Value::Request(_) if is_element => self.display("<I/O request>"),
            Value::Request(request) => {
                self.display(format_args!("<I/O request: {}.0>", request.borrow().descriptor));
            }
            Value::Atom(name) => self.quoted(name.as_bytes(), b'\''),
            Value::String(bytes) if is_element => {
                self.out.push(b'b');
                self.quoted(bytes, b'"');
            }
            Value::String(bytes) => self.out.extend_from_slice(bytes),
            Value::Text(characters) if is_element => {
                self.quoted(String::from_iter(&**characters).as_bytes(), b'"');
            }
            Value::Text(characters) => self.display(String::from_iter(&**characters)),
            Value::Exception(exception) if is_element => {
                self.display(format_args!("{}: ", exception.tag));
                self.quoted(if exception.is_anonymous { &[] } else { &exception.message }, b'"');
            }
            Value::Exception(exception) => match &exception.value {
                Some(value) => self.rest.push(inner(Some(value), false)),
                None => self.out.extend_from_slice(&exception.message),
            },
            Value::Shared { value, .. } => self.rest.push(inner(Some(value), is_element)),
            Value::Vector(elements) => {
                self.out.push(b'[');
                self.rest.push(Piece::Punctuation("]"));
                for (index, element) in elements.iter().enumerate().rev() {
                    self.rest.push(inner(element.as_ref(), true));
                    self.rest.extend((index > 0).then_some(Piece::Punctuation(", ")));
                }
            }
            Value::Struct(fields) => {
                self.out.push(b'{');
                self.rest.push(Piece::Punctuation("}"));
                for (index, (key, field)) in fields.iter().enumerate().rev() {
                    self.rest.extend([inner(field.as_ref(), true), Piece::Key(key)]);
                    self.rest.extend((index > 0).then_some(Piece::Punctuation(", ")));
                }
            }
        }
    }

    fn display(&mut self, value: impl std::fmt::Display) {
        // Writing to a vector cannot fail.
        let _ = write!(self.out, "{value}");
    }

    fn quoted(&mut self, bytes: &[u8], quote: u8) {
        self.out.push(quote);
        for &byte in bytes {
            self.out.extend((byte == quote).then_some(b'\\'));
            self.out.push(byte);
        }
        self.out.push(quote);
    }
}
