//! What the solver finds, before it is put into words.

use super::value::Provenance;
use crate::diagnostic::{Class, Rule};
use crate::ir::{Access, Set};
use crate::isa::Tag;
use crate::symbol::Symbol;
use crate::types::{Expiry, Key, Kinds, Site, Type};

#[derive(Clone, Debug)]
pub(super) struct Fault {
    pub site: Site,
    pub operand: Option<usize>,
    pub problem: Problem,
    /// The exception that the kernel raises, if it raises one there and then.
    pub tag: Option<Tag>,
    /// Whether a handler catches that.
    pub is_caught: bool,
    /// Whether every path to the instruction has the fault.
    pub on_every_path: bool,
    /// The calls and branches that lead to it.
    pub steps: Vec<Step>,
}

impl Fault {
    /// The calls that lead to it, outermost first.
    pub fn calls(&self) -> impl DoubleEndedIterator<Item = Site> {
        self.steps.iter().filter(|step| step.kind == StepKind::Call).map(|step| step.site)
    }

    /// Whether every path that gets here fails, with no choice on the way into a callee.
    pub fn is_inescapable(&self) -> bool {
        self.on_every_path && !self.is_lint() && !self.steps.iter().any(Step::is_free_choice)
    }

    pub fn is_lint(&self) -> bool {
        self.problem.rule().class() == Class::Lint
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Step {
    pub site: Site,
    pub kind: StepKind,
}

impl Step {
    /// Whether the path could as well have gone another way here.
    pub fn is_free_choice(&self) -> bool {
        matches!(self.kind, StepKind::Branch { is_forced: false, .. } | StepKind::Throw)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum StepKind {
    Call,
    Enter,
    /// The instruction throws, and a handler takes over.
    Throw,
    Branch {
        taken: bool,
        /// Whether the condition is known, so that there was no choice.
        is_forced: bool,
    },
    /// A jump back that starts this round of a loop.
    Round(u32),
}

#[derive(Clone, Debug)]
pub(super) enum Problem {
    /// With `packed`, the empty register is that one of a `vector`'s range.
    Empty {
        provenance: Provenance,
        packed: Option<u16>,
    },
    Mismatch(Box<Mismatch>),
    /// The argument in this slot cannot be what the function needs.
    Argument {
        slot: usize,
        function: Symbol,
        mismatch: Box<Mismatch>,
        used_at: Option<Site>,
    },
    HoldsUncopyable(Type),
    Expired(Expiry),
    /// `needed` is how many registers the whole function needs, and `leaves_gap` whether it does
    /// not use all of those past `count`.
    OutOfRange {
        set: Set,
        index: i64,
        count: u32,
        needed: u32,
        leaves_gap: bool,
    },
    SlotOutOfRange {
        slot: u16,
        count: u16,
    },
    Access(Access),
    PacksItself,
    PacksOtherSet,
    NoFrame,
    PendingFrame(Provenance),
    SlotFilledTwice(Provenance),
    SlotUnfilled {
        slot: usize,
        frame: Provenance,
    },
    Arity {
        function: Symbol,
        given: u16,
        expected: u16,
        frame: Provenance,
    },
    NoResult {
        function: Option<Symbol>,
        returned_at: Option<Site>,
    },
    MainWithoutResult,
    NoTry,
    PendingTry(Provenance),
    NothingCaught(Provenance),
    LeaveOutsideBlock,
    ZeroDivisor {
        made: Provenance,
        is_fraction: bool,
    },
    Index {
        index: i64,
        size: Option<u32>,
        of: Kinds,
    },
    MissingField {
        key: Option<Key>,
        of: Type,
    },
    NoPayload,
    NotANumber(Provenance),
    Negative(i64),
    JoinedTwice(Site),
    JoinsItself,
    SecondWatchdog,
    NothingSent,
    /// No fault yet, but following the paths one by one could show one.
    WorthALook,
    UselessCheck {
        is_empty: bool,
    },
    EmptySwap,
    UnusedTry(Provenance),
    Widths(u32, u32),
}

#[derive(Clone, Debug)]
pub(super) struct Mismatch {
    pub found: Type,
    /// The kinds of `found` that do not fit.
    pub misfit: Kinds,
    pub expected: Type,
    pub provenance: Provenance,
    pub subject: Subject,
}

/// Which value of an operand has the wrong type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Subject {
    /// The one that the instruction uses.
    Value,
    /// The pointer that `*` follows.
    Pointer,
    /// The index that `@` reads.
    Index,
}

impl Mismatch {
    /// Whether adding or dropping a `*` is what is needed.
    pub fn is_about_pointerness(&self) -> bool {
        (self.misfit == Kinds::POINTER) != (self.expected.possible() == Kinds::POINTER)
    }
}

impl Problem {
    pub fn rule(&self) -> Rule {
        match self {
            Self::Empty { .. } => Rule::EmptyRegister,
            Self::Mismatch(mismatch) | Self::Argument { mismatch, .. }
                if mismatch.is_about_pointerness() =>
            {
                Rule::PointerMismatch
            }
            Self::Mismatch(_) | Self::Argument { .. } | Self::HoldsUncopyable(_) => {
                Rule::TypeMismatch
            }
            Self::Expired(_) => Rule::ExpiredPointer,
            Self::OutOfRange { .. } | Self::SlotOutOfRange { .. } | Self::PacksItself => {
                Rule::RegisterOutOfRange
            }
            Self::Access(_) | Self::PacksOtherSet => Rule::InvalidAccess,
            Self::NoFrame
            | Self::PendingFrame(_)
            | Self::SlotFilledTwice(_)
            | Self::SlotUnfilled { .. } => Rule::InvalidFrame,
            Self::Arity { .. } => Rule::ArityMismatch,
            Self::NoResult { .. } | Self::MainWithoutResult => Rule::MissingResult,
            Self::NoTry
            | Self::PendingTry(_)
            | Self::NothingCaught(_)
            | Self::LeaveOutsideBlock => Rule::InvalidHandler,
            Self::ZeroDivisor { .. } => Rule::ZeroDivisor,
            Self::Index { .. } | Self::WorthALook => Rule::IndexOutOfRange,
            Self::MissingField { .. } | Self::NoPayload => Rule::MissingField,
            Self::NotANumber(_) | Self::Negative(_) => Rule::InvalidConversion,
            Self::JoinedTwice(_) | Self::JoinsItself | Self::SecondWatchdog => {
                Rule::InvalidProcessUse
            }
            Self::NothingSent => Rule::EndlessWait,
            Self::UselessCheck { .. } => Rule::UselessCheck,
            Self::EmptySwap => Rule::EmptySwap,
            Self::UnusedTry(_) => Rule::UnusedTry,
            Self::Widths(..) => Rule::WidthMismatch,
        }
    }
}
