//! Values as `print` shows them, and as reports do.

use std::fmt::Display;
use std::io::Write;

use super::MAX_PRINTED_BYTES;
use super::fault::{self, Result};
use super::heap::Heap;
use super::object::Object;
use super::value::{Atom, FunctionName, Pid, Pointer, Slot, Value};
use crate::symbol::Symbols;

/// How much of a value a report keeps. Whoever shows it cuts it shorter still.
const REPORTED_BYTES: usize = 512;

/// Something that is still to be written.
enum Piece<'a> {
    /// A value on its own, or within a container, where strings and texts are quoted.
    Value {
        value: Value,
        is_element: bool,
        depth: usize,
    },
    Key(&'a str),
    Punctuation(&'static str),
}

/// Appends a value as the program sees it.
#[inline]
pub(super) fn print(heap: &Heap, symbols: &Symbols, value: Value, out: &mut Vec<u8>) -> Result<()> {
    Printer { heap, symbols, is_for_report: false, out, rest: Vec::new() }.write(value)
}

/// The start of a value, for a person to read: quoted as in a container, with processes by number
/// and pointers followed.
pub(super) fn describe(heap: &Heap, symbols: &Symbols, value: Value) -> String {
    let mut bytes = Vec::new();
    let printer = Printer { heap, symbols, is_for_report: true, out: &mut bytes, rest: Vec::new() };
    if printer.write(value).is_err() {
        bytes.extend(b"...");
    }
    String::from_utf8_lossy(&bytes).into()
}

struct Printer<'a> {
    heap: &'a Heap,
    symbols: &'a Symbols,
    is_for_report: bool,
    out: &'a mut Vec<u8>,
    /// Last piece first.
    rest: Vec<Piece<'a>>,
}

impl Printer<'_> {
    #[inline]
    fn write(mut self, value: Value) -> Result<()> {
        self.value(value, self.is_for_report, 0)?;
        while let Some(piece) = self.rest.pop() {
            match piece {
                Piece::Value { depth, .. } if depth > self.heap.cell_count() => {
                    return Err(fault::plain("a value that contains itself cannot be printed"));
                }
                Piece::Value { value, is_element, depth } => {
                    self.value(value, is_element, depth)?
                }
                Piece::Key(key) => {
                    self.quoted(key.as_bytes(), b'\'');
                    self.out.extend(b": ");
                }
                Piece::Punctuation(text) => self.out.extend(text.as_bytes()),
            }
            if self.out.len() > self.most() || self.out.len() + self.rest.len() > MAX_PRINTED_BYTES
            {
                return Err(fault::plain("the value is too large to print"));
            }
        }
        Ok(())
    }

    /// How many bytes or elements of one value are worth looking at.
    fn most(&self) -> usize {
        if self.is_for_report { REPORTED_BYTES } else { usize::MAX }
    }

    fn value(&mut self, value: Value, is_element: bool, depth: usize) -> Result<()> {
        let value = self.heap.resolve(value);
        if let Some(integer) = value.get::<i64>() {
            self.out.extend(itoa::Buffer::new().format(integer).as_bytes());
        } else if let Some(id) = value.cell() {
            self.object(&self.heap[id], is_element, depth + 1);
        } else if !value.is_empty() {
            self.scalar(value, depth + 1);
        } else if self.is_for_report {
            self.display("(empty)");
        } else {
            return Err(fault::plain("read from null register: an element is empty"));
        }
        Ok(())
    }

    fn scalar(&mut self, value: Value, depth: usize) {
        let symbols = self.symbols;
        if let Some(float) = value.get::<f64>() {
            match (float.is_nan(), float.is_sign_negative()) {
                (true, true) => self.display("-nan"),
                (true, false) => self.display("nan"),
                (false, _) => self.display(format_args!("{float:.6}")),
            }
        } else if let Some(boolean) = value.get::<bool>() {
            self.display(boolean);
        } else if let Some(Atom(name)) = value.get() {
            self.quoted(symbols[name].as_bytes(), b'\'');
        } else if let Some(FunctionName(name)) = value.get() {
            self.display(format_args!("Function: {}", &symbols[name]));
        } else if let Some(pid) = value.get::<Pid>() {
            match self.is_for_report {
                true => self.display(format_args!("<{pid}>")),
                false => self.display(format_args!("{:016x}:{:016x}:00000000:0000:0000", 0, pid.0)),
            }
        } else if !self.is_for_report {
            self.display(self.heap.type_name(value));
        } else if let Some(value) = value.get::<Pointer>().and_then(|it| self.heap.target(it)) {
            self.display("pointer to ");
            self.rest.push(Piece::Value { value, is_element: true, depth });
        } else {
            self.display("expired pointer");
        }
    }

    fn object(&mut self, object: &Object, is_element: bool, depth: usize) {
        let (symbols, most) = (self.symbols, self.most());
        let inner =
            |slot: &Slot, is_element| Piece::Value { value: slot.peek(), is_element, depth };
        match object {
            Object::Bits(bits) if bits.width() > most as u64 => {
                self.display(format_args!("<{} bits>", bits.width()));
            }
            Object::Bits(bits) => self.display(bits),
            Object::Closure(closure) => {
                self.display(format_args!("Closure: {}", &symbols[closure.function]));
            }
            Object::Request(_) if is_element => self.display("<I/O request>"),
            Object::Request(request) => {
                self.display(format_args!("<I/O request: {}.0>", request.borrow().descriptor));
            }
            Object::Port(port) if is_element && !self.is_for_report => {
                self.display(port.borrow().descriptor);
            }
            Object::Port(port) => self.display(format_args!("IO_fd: {}", port.borrow().descriptor)),
            Object::String(bytes) if is_element => {
                self.out.push(b'b');
                self.quoted(bytes, b'"');
            }
            Object::String(bytes) => self.out.extend_from_slice(bytes),
            Object::Text(text) if is_element => self.quoted(&text.bytes(), b'"'),
            Object::Text(text) => self.out.extend_from_slice(&text.bytes()),
            Object::Exception(exception) if is_element => {
                self.display(format_args!("{}: ", exception.tag));
                if self.is_for_report && !exception.value.is_empty() {
                    return self.rest.push(inner(&exception.value, true));
                }
                let is_hidden = exception.is_anonymous && !self.is_for_report;
                self.quoted(if is_hidden { &[] } else { &exception.message }, b'"');
            }
            Object::Exception(exception) if exception.value.is_empty() => {
                self.out.extend_from_slice(&exception.message);
            }
            Object::Exception(exception) => self.rest.push(inner(&exception.value, false)),
            Object::Vector(elements) => {
                self.out.push(b'[');
                self.rest.push(Piece::Punctuation("]"));
                for (index, element) in elements.iter().take(most).enumerate().rev() {
                    self.rest.push(inner(element, true));
                    self.rest.extend((index > 0).then_some(Piece::Punctuation(", ")));
                }
            }
            Object::Struct(fields) => {
                let mut fields: Vec<_> =
                    fields.iter().map(|(key, it)| (&symbols[key.0], it)).collect();
                fields.sort_unstable_by_key(|&(key, _)| key);
                self.out.push(b'{');
                self.rest.push(Piece::Punctuation("}"));
                for (index, (key, field)) in fields.into_iter().take(most).enumerate().rev() {
                    self.rest.extend([inner(field, true), Piece::Key(key)]);
                    self.rest.extend((index > 0).then_some(Piece::Punctuation(", ")));
                }
            }
            Object::FileStream(_) | Object::Vacant | Object::Holder { .. } => {
                self.display(object.type_name());
            }
        }
    }

    fn display(&mut self, value: impl Display) {
        // Writing to a vector cannot fail.
        let _ = write!(self.out, "{value}");
    }

    fn quoted(&mut self, bytes: &[u8], quote: u8) {
        self.out.push(quote);
        for &byte in bytes.iter().take(self.most()) {
            self.out.extend((byte == quote).then_some(b'\\'));
            self.out.push(byte);
        }
        self.out.push(quote);
    }
}
