//! Which events of a run must come before which.
//!
//! A process runs ahead until it blocks, so the order in which events were executed is only one of
//! many. These two structures keep what all of those orders have in common.

use std::rc::Rc;

use crate::machine::value::Pid;

/// How many waits of each process an event depends on.
#[derive(Clone, Debug, Default)]
pub(super) struct Clock(Rc<Vec<u32>>);

impl Clock {
    pub fn get(&self, pid: Pid) -> usize {
        self.0.get(pid.index()).map_or(0, |&waits| waits as usize)
    }

    /// Counts one more wait of `pid`, which was ended by an event with the clock `cause`.
    pub fn tick(&mut self, pid: Pid, cause: Option<&Self>) {
        let cause = cause.map_or(&[][..], |cause| &cause.0);
        let counts = Rc::make_mut(&mut self.0);
        counts.resize(counts.len().max(cause.len()).max(pid.index() + 1), 0);
        counts.iter_mut().zip(cause).for_each(|(own, &other)| *own = other.max(*own));
        counts[pid.index()] += 1;
    }

    pub fn size(&self) -> usize {
        self.0.len()
    }
}

/// An event, numbered in order of execution.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Moment(u32);

/// The order that any real run with the same outcomes must respect.
///
/// It has more than the clocks do: a timeout comes before every send that would have prevented it.
#[derive(Debug, Default)]
pub(super) struct Order {
    /// Of each moment, its latest edge, and the last search that reached it.
    moments: Vec<(Option<u32>, u32)>,
    /// Where each edge leads, and the previous edge from the same moment.
    edges: Vec<(Moment, Option<u32>)>,
    searches: u32,
}

impl Order {
    pub fn moment_after(&mut self, earlier: impl IntoIterator<Item = Moment>) -> Moment {
        let moment = Moment(self.moments.len() as u32);
        self.moments.push((None, 0));
        earlier.into_iter().for_each(|earlier| self.require(earlier, moment));
        moment
    }

    pub fn require(&mut self, earlier: Moment, later: Moment) {
        let previous = self.moments[earlier.0 as usize].0.replace(self.edges.len() as u32);
        self.edges.push((later, previous));
    }

    /// Whether one of `starts` is `goal` or must come before it. Each edge followed adds to `work`.
    pub fn any_precedes(&mut self, mut starts: Vec<Moment>, goal: Moment, work: &mut u64) -> bool {
        self.searches += 1;
        while let Some(moment) = starts.pop() {
            if moment == goal {
                return true;
            }
            let (mut edge, search) = self.moments[moment.0 as usize];
            self.moments[moment.0 as usize].1 = self.searches;
            while let Some(index) = edge.filter(|_| search != self.searches) {
                let (later, previous) = self.edges[index as usize];
                starts.push(later);
                edge = previous;
                *work += 1;
            }
        }
        false
    }
}
