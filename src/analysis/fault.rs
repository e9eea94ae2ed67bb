//! What an instruction can find wrong, before it is judged and put into words.

use super::cfg::NodeId;
use super::domain::Path;
use super::program::Site;
use crate::ir::{Access, Set};
use crate::isa::{Kinds, Tag};
use crate::semantics;
use crate::symbol::Symbol;
use crate::types::{Name, Type};

/// An instruction that fails in every run that one abstract state stands for.
#[derive(Clone, Debug)]
pub struct Fault<'t> {
    pub node: NodeId,
    /// The position of the operand that is at fault.
    pub operand: Option<u8>,
    pub problem: Problem<'t>,
    pub path: Path,
    /// Whether a handler of the same function, or a watchdog, takes the exception.
    pub is_handled: bool,
}

#[derive(Clone, Debug)]
pub enum Problem<'t> {
    /// With `packed`, the empty register is that one of a `vector`'s range.
    Empty {
        packed: Option<u16>,
    },
    Mismatch {
        found: Type<'t>,
        expected: Kinds,
        subject: Subject,
    },
    HoldsUncopyable(Type<'t>),
    Expired {
        by: Site,
        is_foreign: bool,
    },
    OutOfRange {
        set: Set,
        index: i64,
        count: u32,
    },
    SlotOutOfRange {
        slot: u16,
        count: i64,
    },
    Access(Access),
    PacksItself,
    PacksOtherSet,

    NoFrame,
    PendingFrame,
    SlotFilledTwice,
    SlotUnfilled(u16),
    Arity {
        function: Symbol,
        given: u16,
        expected: u16,
    },
    NoResult {
        function: Option<Symbol>,
        returned_at: Option<Site>,
    },
    MainWithoutResult,
    /// A native function is started in some other way than by `call`.
    NativeUse(Symbol),
    /// An argument, or with no `slot` the result, is not what a function declares.
    Undeclared {
        function: Symbol,
        slot: Option<u16>,
        found: Type<'t>,
        declared: Type<'t>,
    },
    UndeclaredThrow {
        function: Symbol,
        tag: Name<'t>,
    },

    NoTry,
    PendingTry,
    NothingCaught,
    LeaveOutsideBlock,

    ZeroDivisor {
        is_fraction: bool,
    },
    /// A constant that the instruction refuses.
    Value(semantics::Error),
    /// An index that is not a constant, but is surely no less than the length.
    PastTheEnd,
    MissingField {
        key: Option<Name<'t>>,
        of: Type<'t>,
    },
    NoPayload,

    CannotBeJoined,
    JoinsItself,
    SecondWatchdog,
    NothingSent {
        has_timeout: bool,
    },

    Widths(u32, u32),
    TextCondition,
}

/// Which value of an operand has the wrong type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    /// The one that the instruction uses.
    Value,
    /// The pointer that `*` follows.
    Pointer,
    /// The index that `@` reads.
    Index,
}

impl Problem<'_> {
    /// The exception that the kernel raises there and then. Without one, no handler can help.
    pub fn tag(&self) -> Option<Tag> {
        Some(match *self {
            Self::Mismatch { subject: Subject::Pointer, .. } => Tag::NotAPointer,
            Self::Mismatch { expected: Kinds::COPYABLE, .. } | Self::HoldsUncopyable(_) => {
                Tag::NotCopyable
            }
            Self::Expired { is_foreign: true, .. } => Tag::InvalidDereference,
            Self::Expired { .. } => Tag::ExpiredPointer,
            Self::OutOfRange { index: ..0, .. } => Tag::InvalidRegisterIndex,
            Self::Access(_) => Tag::InvalidAccess,
            Self::ZeroDivisor { .. } => Tag::ZeroDivision,
            Self::Value(error) if !error.kernel_aborts() => error.tag(),
            Self::PastTheEnd => Tag::OutOfBounds,
            Self::MissingField { .. } => Tag::InvalidFieldAccess,
            Self::NoPayload => Tag::EmptyException,
            Self::CannotBeJoined | Self::JoinsItself => Tag::CannotBeJoined,
            Self::Empty { .. }
            | Self::Mismatch { .. }
            | Self::OutOfRange { .. }
            | Self::SlotOutOfRange { .. }
            | Self::PacksItself
            | Self::PacksOtherSet
            | Self::NoResult { returned_at: Some(_), .. }
            | Self::SecondWatchdog
            | Self::NothingSent { has_timeout: true } => Tag::Exception,
            _ => return None,
        })
    }

    /// Whether the instruction works all the same.
    pub fn is_lint(&self) -> bool {
        matches!(self, Self::Widths(..) | Self::TextCondition)
    }

    /// Whether programs cause it on purpose, to catch the exception.
    pub fn is_ordinary_exception(&self) -> bool {
        matches!(
            self,
            Self::ZeroDivisor { .. }
                | Self::Value(_)
                | Self::PastTheEnd
                | Self::MissingField { .. }
                | Self::NoPayload
                | Self::NothingSent { .. }
        )
    }

    /// Whether it is wrong whatever values there are, and so even where no run gets to.
    pub fn is_structural(&self) -> bool {
        matches!(
            self,
            Self::OutOfRange { .. }
                | Self::SlotOutOfRange { .. }
                | Self::Access(_)
                | Self::PacksItself
                | Self::PacksOtherSet
                | Self::NoFrame
                | Self::PendingFrame
                | Self::SlotFilledTwice
                | Self::SlotUnfilled(_)
                | Self::Arity { .. }
                | Self::NativeUse(_)
                | Self::Undeclared { .. }
                | Self::NoTry
                | Self::PendingTry
                | Self::LeaveOutsideBlock
        )
    }
}

/// A set of the kernel's tags. It has one more member, which stands for faults that have none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tags(u32);

impl Tags {
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self(u32::MAX);
    /// All that a handler could catch.
    pub const CATCHABLE: Self = Self(u32::MAX >> 1);

    pub fn of(tag: Option<Tag>) -> Self {
        Self(1 << tag.map_or(31, |tag| tag as u32))
    }

    pub fn has(self, tag: Option<Tag>) -> bool {
        self.0 & Self::of(tag).0 != 0
    }

    #[must_use]
    pub fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    #[must_use]
    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}
