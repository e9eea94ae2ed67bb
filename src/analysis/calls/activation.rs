//! What is kept of one function in one context. A large program has hundreds of thousands.

use smallvec::SmallVec;

use super::ActivationId;
use crate::analysis::domain::{Outcome, ProcessId, Snapshot};
use crate::analysis::events::{Crossing, Events};
use crate::analysis::fault::Fault;
use crate::analysis::transfer::{Context, Exit};
use crate::isa::Tag;

#[derive(Debug)]
pub struct Activation<'t> {
    pub context: Context,
    pub entry: Snapshot<'t>,
    pub exits: &'t [Exit<Outcome<'t>>],
    /// Whether it, or anything that it leads to, may have a fault.
    pub is_suspect: bool,
    /// If every run of it fails, the tag of that fault.
    pub doom: Option<Option<Tag>>,
    /// Whether it or a callee has used the mail.
    pub(super) uses_mail: bool,
    /// Whether it is the same at any precision: neither it nor any callee has joined paths, shared
    /// a context or used the mail.
    pub(super) is_lossless: bool,
    /// See [`Events::has_lost`].
    pub(super) has_lost: bool,
    pub(super) has_lost_guess: bool,
    /// Whether it ran out of work, so that its exits say nothing.
    pub is_cut_short: bool,
    /// Whether its exits can still grow, because it is being analysed or is on a cycle of calls.
    pub(super) is_open: bool,
    /// Only one that is suspect or uses the mail has this.
    pub(super) history: Option<Box<History<'t>>>,
}

/// What it takes to explain an activation's faults, and to run it again.
#[derive(Debug, Default)]
pub(super) struct History<'t> {
    pub events: Events<'t>,
    pub calls: Calls,
    /// The activations that have used its exits, if those can rest on messages.
    pub callers: SmallVec<[ActivationId; 2]>,
    /// How often it has been run again because of messages.
    pub message_rounds: u32,
}

pub(super) type Calls = SmallVec<[CallEdge; 2]>;

#[derive(Clone, Copy, Debug)]
pub struct CallEdge {
    pub crossing: Crossing,
    pub callee: ActivationId,
    /// The process that it starts, if it is no call.
    pub process: Option<ProcessId>,
}

impl<'t> Activation<'t> {
    /// One that has yet to be run.
    pub(super) fn new(context: Context, entry: Snapshot<'t>) -> Self {
        Self {
            context,
            entry,
            exits: &[],
            is_suspect: false,
            doom: None,
            uses_mail: false,
            is_lossless: false,
            has_lost: false,
            has_lost_guess: false,
            is_cut_short: false,
            is_open: true,
            history: None,
        }
    }

    pub fn faults(&self) -> &[Fault<'t>] {
        self.history.as_ref().map_or(&[], |it| &it.events.faults)
    }

    pub fn joins(&self) -> &[(Crossing, ProcessId)] {
        self.history.as_ref().map_or(&[], |it| &it.events.joins)
    }

    /// The calls that it makes and the processes that it starts. They are forgotten if none leads
    /// to a fault or to another process.
    pub fn calls(&self) -> &[CallEdge] {
        self.history.as_ref().map_or(&[], |it| &it.calls)
    }
}
