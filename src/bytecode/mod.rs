//! The module format, both ways, and linking. Knows nothing of analysis.
//!
//! An [`Image`] is a module's tables and its undecoded code. `spec/module-format.md` has the
//! layout.

mod decode;
mod encode;
mod image;
mod link;
mod reader;

pub use self::decode::Decoded;
pub(crate) use self::encode::{code_size, encode, encode_body, entry_function, resolve_offsets};
pub(crate) use self::image::Extent;
pub use self::image::{Entry, Image, Kind};
pub use self::link::Savings;
pub(crate) use self::link::{link, strip};
pub use self::reader::FormatError;

/// The bytes that say what kind of operand follows.
mod marker {
    pub const DIRECT: u8 = 0x01;
    pub const INDIRECT: u8 = 0x02;
    pub const POINTER: u8 = 0x04;
    pub const STRING: u8 = 0x07;
    pub const BITS: u8 = 0x08;
    pub const INTEGER: u8 = 0x09;
    pub const VOID: u8 = 0x0b;
    pub const TRUE: u8 = 0x8c;
    pub const FALSE: u8 = 0x8d;
    /// In the place of a register set: a slot of a closure.
    pub const CLOSURE_SET: u8 = 5;
}

/// A large module is encoded and decoded in pieces of this many bodies, in parallel.
const PIECE_BODIES: usize = 1024;
