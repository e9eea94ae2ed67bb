//! How sure it is that a state is ever reached, and the way by which it was.

use crate::analysis::cfg::NodeId;
use crate::analysis::program::Site;

/// What can be said of the runs that enter a function in some context.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    /// Each one gets here, unless it ends on the way by a loop without end or an exception that
    /// nothing foretells.
    Always,
    /// Some get here: the branches on the way test only free inputs.
    ForSomeInput,
    /// None may get here, because of this step.
    Guess(Doubt, Site),
}

/// Why a step may be one that no run takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Doubt {
    /// It depends on a value that is neither known nor a free input.
    Condition,
    /// It depends on which of several variants a value is.
    Variant,
    /// It depends on the order of messages, or on a timeout.
    Timing,
    /// It is an exception that the instruction may or may not throw.
    Exception,
    /// It is the arm that a branch on a literal does not take.
    Switch,
}

impl Certainty {
    pub fn is_guess(self) -> bool {
        matches!(self, Self::Guess(..))
    }

    /// The certainty of a path that goes on with a step of this certainty.
    #[must_use]
    pub fn then(self, step: Self) -> Self {
        if self.is_guess() { self } else { self.max(step) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Path {
    pub certainty: Certainty,
    /// Whether it has passed a fault as if the instruction had worked. That finds further mistakes
    /// in the same run, but no real run takes such a path.
    pub is_recovering: bool,
    pub trace: Trace,
}

impl Path {
    pub const START: Self =
        Self { certainty: Certainty::Always, is_recovering: false, trace: Trace(0) };
}

/// The last [`Step`] of a path, in [`Traces`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Trace(u32);

/// A move from one node to another that need not be the next.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    pub from: NodeId,
    pub to: NodeId,
    pub kind: StepKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StepKind {
    Jump,
    Branch { is_taken: bool },
    Throw,
}

/// The steps of all paths, as a tree: paths share their beginnings.
#[derive(Debug, Default)]
pub struct Traces(Vec<(Trace, Step)>);

impl Traces {
    #[inline]
    pub fn extend(&mut self, trace: Trace, step: Step) -> Trace {
        self.0.push((trace, step));
        Trace(self.0.len() as u32)
    }

    /// The latest step of any path.
    pub fn latest(&self) -> Trace {
        Trace(self.0.len() as u32)
    }

    /// Drops the steps since one that was the [latest](Self::latest).
    pub fn forget_since(&mut self, trace: Trace) {
        self.0.truncate(trace.0 as usize);
    }

    /// A path's steps, the last one first.
    pub fn steps(&self, trace: Trace) -> impl Iterator<Item = Step> {
        let entry = |trace: Trace| self.0.get((trace.0 as usize).checked_sub(1)?);
        std::iter::successors(entry(trace), move |(earlier, _)| entry(*earlier)).map(|it| it.1)
    }

    /// The nodes that a path passed before `node`, the last one first, each with the kind of step
    /// that left it.
    pub fn nodes(
        &self,
        trace: Trace,
        node: NodeId,
    ) -> impl Iterator<Item = (NodeId, Option<StepKind>)> {
        let (mut steps, mut node) = (self.steps(trace).peekable(), node);
        std::iter::from_fn(move || {
            let step = steps.next_if(|step| step.to == node);
            node = step.map_or(node.checked_sub(1), |step| Some(step.from))?;
            Some((node, step.map(|step| step.kind)))
        })
    }
}
