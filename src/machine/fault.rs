//! Exceptions. Programs can see their tags and messages, so both are part of the language.

use std::rc::Rc;

use super::outcome::Crash;
use super::value::Slot;
use crate::isa::Tag;
use crate::semantics;

#[derive(Debug)]
pub(super) struct Exception {
    /// What `catch` matches.
    pub tag: Rc<str>,
    pub message: Vec<u8>,
    pub value: Slot,
    /// Whether `exception_tag` gives `'Exception'`, and a container prints no message for it.
    pub is_anonymous: bool,
    /// The end of the first process that it ended.
    pub origin: Option<Rc<Crash>>,
}

/// An exception that an instruction raises.
pub(super) type Fault = Box<Exception>;

pub(super) type Result<T> = std::result::Result<T, Fault>;

#[cold]
pub(super) fn named(tag: impl Into<Rc<str>>, message: impl Into<Vec<u8>>) -> Fault {
    let (tag, message) = (tag.into(), message.into());
    Box::new(Exception { tag, message, value: Slot::EMPTY, is_anonymous: false, origin: None })
}

#[cold]
pub(super) fn tagged(tag: Tag, message: impl Into<Vec<u8>>) -> Fault {
    let mut fault = named(tag.name(), message);
    fault.is_anonymous = matches!(tag, Tag::ZeroDivision | Tag::InvalidFieldAccess);
    fault
}

#[cold]
pub(super) fn plain(message: impl Into<Vec<u8>>) -> Fault {
    tagged(Tag::Exception, message)
}

#[cold]
pub(super) fn empty_register(index: u16) -> Fault {
    plain(format!("read from null register: {index}"))
}

#[cold]
pub(super) fn no_such_register(index: i64) -> Fault {
    plain(format!("register access out of bounds: read from {index}"))
}

/// Neither the assembler nor the decoder makes such an instruction, but other users of the IR can.
#[cold]
pub(super) fn malformed() -> Fault {
    plain("invalid operand type")
}

impl From<semantics::Error> for Fault {
    #[cold]
    fn from(error: semantics::Error) -> Self {
        tagged(error.tag(), error.to_string())
    }
}
