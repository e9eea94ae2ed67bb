//! What a register can hold.

use std::cell::RefCell;
use std::collections::{BTreeMap, VecDeque};
use std::fmt;
use std::rc::Rc;

use super::bits::Bits;
use super::fault::Exception;
use super::heap::{Address, Owned, Registers, Slot};
use super::streams::Request;
use crate::isa::Tag;
use crate::symbol::Symbol;

/// A process's number. Processes are numbered in the order in which they start.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pid(pub u32);

impl Pid {
    /// The process that runs the main function.
    pub const MAIN: Self = Self(0);

    pub(super) fn index(self) -> usize {
        self.0 as usize
    }
}

impl fmt::Display for Pid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "process {}", self.0)
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Pointer {
    /// `None` once the pointer has been sent.
    pub target: Option<Address>,
    pub maker: Pid,
}

#[derive(Debug)]
pub(super) struct Closure {
    pub function: Symbol,
    pub registers: Registers,
}

// A plain tag is quicker to test than one hidden in a field.
#[derive(Debug)]
#[repr(u8)]
pub(super) enum Value {
    Integer(i64),
    Float(f64),
    Boolean(bool),
    Pointer(Pointer),
    Function(Symbol),
    Pid(Pid),
    String(Rc<[u8]>),
    Text(Rc<[char]>),
    Atom(Rc<str>),
    Bits(Box<Bits>),
    Request(Rc<RefCell<Request>>),
    Vector(VecDeque<Slot>),
    Struct(BTreeMap<Rc<str>, Slot>),
    Closure(Closure),
    Exception(Box<Exception>),
    /// What `capture` leaves in each of the registers that share a value. Programs never see it.
    Shared {
        value: Owned,
        owners: u32,
    },
}

impl Value {
    /// What an unused cell of the heap holds.
    pub const VACANT: Self = Self::Boolean(false);

    /// The name in type errors, which is also the tag under which the value is thrown.
    pub fn type_name(&self) -> &str {
        let tag = match self {
            Self::Integer(_) => Tag::Integer,
            Self::Float(_) => Tag::Float,
            Self::Boolean(_) => Tag::Boolean,
            Self::Pointer(_) | Self::Shared { .. } => Tag::Pointer,
            Self::Function(_) => Tag::Function,
            Self::Pid(_) => Tag::Process,
            Self::String(_) => Tag::String,
            Self::Text(_) => Tag::Text,
            Self::Atom(_) => Tag::Atom,
            Self::Bits(_) => Tag::Bits,
            Self::Request(_) => Tag::IoRequest,
            Self::Vector(_) => Tag::Vector,
            Self::Struct(_) => Tag::Struct,
            Self::Closure(_) => Tag::Closure,
            Self::Exception(exception) => return &exception.tag,
        };
        tag.name()
    }

    /// Whether the value owns no memory, so that it can simply be written over.
    #[inline]
    pub fn is_scalar(&self) -> bool {
        use Value::{Boolean, Float, Function, Integer, Pid, Pointer};
        matches!(self, Integer(_) | Float(_) | Boolean(_) | Pointer(_) | Function(_) | Pid(_))
    }

    /// A copy of a value that holds no others.
    #[inline]
    pub fn clone_leaf(&self) -> Option<Self> {
        Some(match self {
            Self::Integer(value) => Self::Integer(*value),
            Self::Float(value) => Self::Float(*value),
            Self::Boolean(value) => Self::Boolean(*value),
            Self::Pointer(pointer) => Self::Pointer(*pointer),
            Self::Function(name) => Self::Function(*name),
            Self::Pid(pid) => Self::Pid(*pid),
            Self::String(bytes) => Self::String(bytes.clone()),
            Self::Text(characters) => Self::Text(characters.clone()),
            Self::Atom(name) => Self::Atom(name.clone()),
            Self::Bits(bits) => Self::Bits(bits.clone()),
            _ => return None,
        })
    }

    /// Roughly how many bytes the value takes outside its cell. It never changes in place.
    #[inline]
    pub fn weight(&self) -> usize {
        match self {
            Self::String(bytes) => bytes.len(),
            Self::Text(characters) => size_of_val(&**characters),
            Self::Bits(bits) => size_of::<Bits>() + bits.width() as usize / 8,
            Self::Exception(exception) => size_of::<Exception>() + exception.message.len(),
            // The first node of the map.
            Self::Struct(_) => 256,
            _ => 0,
        }
    }
}

/// The contents of one variant of [`Value`].
pub(super) trait Variant {
    /// The name in type errors.
    const NAME: &'static str;

    fn of(value: &Value) -> Option<&Self>;

    fn of_mut(value: &mut Value) -> Option<&mut Self>;
}

macro_rules! variants {
    ($($variant:ident($contents:ty) $tag:ident,)*) => {$(
        impl Variant for $contents {
            const NAME: &'static str = Tag::$tag.name();

            #[inline]
            fn of(value: &Value) -> Option<&Self> {
                if let Value::$variant(contents) = value { Some(contents) } else { None }
            }

            #[inline]
            fn of_mut(value: &mut Value) -> Option<&mut Self> {
                if let Value::$variant(contents) = value { Some(contents) } else { None }
            }
        }
    )*};
}

pub(super) type Bytes = Rc<[u8]>;
pub(super) type Text = Rc<[char]>;
pub(super) type Atom = Rc<str>;
pub(super) type Vector = VecDeque<Slot>;
pub(super) type Struct = BTreeMap<Atom, Slot>;

variants! {
    Integer(i64) Integer,
    Float(f64) Float,
    Boolean(bool) Boolean,
    Pointer(Pointer) Pointer,
    Pid(Pid) Process,
    String(Bytes) String,
    Text(Text) Text,
    Atom(Atom) Atom,
    Bits(Bits) Bits,
    Request(Rc<RefCell<Request>>) IoRequest,
    Vector(Vector) Vector,
    Struct(Struct) Struct,
    Closure(Closure) Closure,
    Exception(Exception) Exception,
}
