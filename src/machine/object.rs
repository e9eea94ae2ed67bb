//! The values that live in the heap.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::ops::Deref;
use std::rc::Rc;

use super::bits::Bits;
use super::fault::Exception;
pub(super) use super::fields::Struct;
use super::files::{FileStream, Port};
use super::heap::Registers;
use super::meter::{Charge, Meter};
use super::requests::Request;
use super::text::Text;
use super::value::Slot;
use crate::isa::Tag;
use crate::symbol::Symbol;

/// About what a small reference-counted allocation takes.
const HANDLE_WEIGHT: usize = 48;

pub(super) type Vector = VecDeque<Slot>;
/// Something that is not copied when the value that holds it moves to another process.
pub(super) type Handle<T> = Rc<RefCell<T>>;

#[derive(Debug)]
pub(super) struct Closure {
    pub function: Symbol,
    pub registers: Registers,
}

/// The bytes of a string, which its copies share.
#[derive(Clone, Debug)]
pub(super) struct Bytes(Rc<(Box<[u8]>, Charge)>);

impl Bytes {
    pub fn new(bytes: impl Into<Box<[u8]>>, meter: &Meter) -> Self {
        let bytes = bytes.into();
        let charge = meter.hold(HANDLE_WEIGHT + bytes.len());
        Self(Rc::new((bytes, charge)))
    }
}

impl Deref for Bytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0.0
    }
}

impl PartialEq for Bytes {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

// A plain tag is quicker to test than one hidden in a field.
#[derive(Debug, Default)]
#[repr(u8)]
pub(super) enum Object {
    #[default]
    Vacant,
    /// Holds a pinned or a shared value. Programs see only that value.
    Holder {
        value: Slot,
        owners: u32,
    },
    String(Bytes),
    Text(Text),
    Bits(Box<Bits>),
    Vector(Vector),
    Struct(Struct),
    Closure(Closure),
    Exception(Box<Exception>),
    Request(Handle<Request>),
    FileStream(Handle<FileStream>),
    Port(Handle<Port>),
}

impl Object {
    /// A copy of an object that holds no values and can be copied.
    #[inline]
    pub fn clone_leaf(&self) -> Option<Self> {
        Some(match self {
            Self::String(bytes) => Self::String(bytes.clone()),
            Self::Text(text) => Self::Text(text.clone()),
            Self::Bits(bits) => Self::Bits(bits.clone()),
            _ => return None,
        })
    }

    /// Roughly how many bytes it takes outside its cell. Strings and texts share theirs, and so
    /// charge the meter themselves.
    #[inline(always)]
    pub fn weight(&self) -> usize {
        match self {
            Self::Bits(bits) => size_of::<Bits>() + bits.width() as usize / 8,
            Self::Vector(elements) => elements.capacity() * size_of::<Slot>(),
            Self::Struct(fields) => fields.weight(),
            Self::Exception(exception) => size_of::<Exception>() + exception.message.len(),
            Self::Request(_) | Self::FileStream(_) | Self::Port(_) => 2 * HANDLE_WEIGHT,
            _ => 0,
        }
    }
}

/// The contents of one variant of [`Object`].
pub(super) trait Variant {
    /// The name in type errors.
    const NAME: &'static str;

    fn of(object: &Object) -> Option<&Self>;

    fn of_mut(object: &mut Object) -> Option<&mut Self>;
}

macro_rules! variants {
    ($($variant:ident($contents:ty) $name:expr,)*) => {
        impl Object {
            /// The name in type errors, which is also the tag under which the object is thrown.
            pub fn type_name(&self) -> &str {
                if let Self::Exception(exception) = self {
                    return &exception.tag;
                }
                match self {
                    $(Self::$variant(_) => <$contents>::NAME,)*
                    Self::Vacant | Self::Holder { .. } => "",
                }
            }
        }

        $(impl Variant for $contents {
            const NAME: &'static str = $name;

            #[inline(always)]
            fn of(object: &Object) -> Option<&Self> {
                if let Object::$variant(contents) = object { Some(contents) } else { None }
            }

            #[inline(always)]
            fn of_mut(object: &mut Object) -> Option<&mut Self> {
                if let Object::$variant(contents) = object { Some(contents) } else { None }
            }
        })*
    };
}

variants! {
    String(Bytes) Tag::String.name(),
    Text(Text) Tag::Text.name(),
    Bits(Bits) Tag::Bits.name(),
    Vector(Vector) Tag::Vector.name(),
    Struct(Struct) Tag::Struct.name(),
    Closure(Closure) Tag::Closure.name(),
    Exception(Exception) Tag::Exception.name(),
    Request(Handle<Request>) Tag::IoRequest.name(),
    FileStream(Handle<FileStream>) "Fstream",
    Port(Handle<Port>) "IO_fd",
}
