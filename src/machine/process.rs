//! The state of one process: its calls, its blocks and its registers.

use std::{iter, mem};

use rustc_hash::FxHashMap;

use super::MAX_CALL_DEPTH;
use super::code::{Address, Code};
use super::heap::{Heap, Place, Registers};
use super::meter::{Charge, Meter};
use super::outcome::{Blocked, Crash, Identity, Location, Need, Unfinished};
use super::program::Function;
use super::value::Slot;
use crate::ir::BodyId;
use crate::symbol::Symbol;

/// A function and its arguments, set aside to be called later.
#[derive(Debug)]
pub(super) struct Call {
    pub function: Function,
    pub arguments: Registers,
}

/// A call in progress.
#[derive(Debug)]
pub(super) struct Frame {
    /// The function that was called, whose static registers a tail call goes on using.
    pub function: BodyId,
    /// The instruction to run next.
    pub next: Address,
    pub locals: Registers,
    pub parameters: Registers,
    /// Where the caller wants the result.
    pub result: Option<Place>,
}

impl Frame {
    #[inline(always)]
    pub fn new(Call { function, arguments }: Call) -> Self {
        let Function { body: function, start: next } = function;
        Self { function, next, locals: Registers::NONE, parameters: arguments, result: None }
    }

    #[inline(always)]
    pub fn free(self, heap: &mut Heap) {
        heap.release(self.locals);
        heap.release(self.parameters);
    }
}

/// The tag and the block of each `catch`.
pub(super) type Handlers = Vec<(Symbol, Address)>;

/// An entered block, or the handler that took its place.
#[derive(Debug)]
pub(super) struct Block {
    /// How many callers its frame has.
    pub depth: usize,
    pub after: Address,
    pub handlers: Handlers,
}

/// A chain of calls that an exception can unwind. Each deferred call starts one of its own.
#[derive(Debug)]
pub(super) struct Stack {
    pub frame: Frame,
    pub callers: Vec<Frame>,
    pub blocks: Vec<Block>,
    /// Each deferred call in the order made, after the number of callers that its frame has.
    pub deferred: Vec<(usize, Call)>,
    pub pending_frame: Option<Registers>,
    pub pending_try: Option<Handlers>,
    pub caught: Slot,
    /// How many frames the suspended stacks have.
    pub frames_below: usize,
}

impl Stack {
    pub fn new(call: Call, frames_below: usize) -> Self {
        Self {
            frame: Frame::new(call),
            callers: Vec::new(),
            blocks: Vec::new(),
            deferred: Vec::new(),
            pending_frame: None,
            pending_try: None,
            caught: Slot::EMPTY,
            frames_below,
        }
    }

    /// How many calls the process has in progress.
    #[inline(always)]
    pub fn frames(&self) -> usize {
        self.frames_below + self.callers.len() + 1
    }

    /// Whether one more call is within the limit, which the first frame of a process is outside.
    #[inline(always)]
    pub fn has_room(&self) -> bool {
        self.frames() <= MAX_CALL_DEPTH
    }

    /// Whether the running frame has deferred any calls.
    #[inline(always)]
    pub fn has_deferred_calls(&self) -> bool {
        self.deferred.last().is_some_and(|&(depth, _)| depth >= self.callers.len())
    }

    /// Starts a call, which is to return to the instruction at `next`.
    #[inline(always)]
    pub fn push(&mut self, callee: Frame, next: Address) {
        // Field by field, since a wide load would wait for the recent narrow stores to finish.
        let Frame { function, locals, parameters, result, .. } = self.frame;
        self.callers.push(Frame { function, next, locals, parameters, result });
        self.frame = callee;
    }

    /// Ends the running frame and its blocks, if it has a caller. Gives where that wants the result.
    #[inline(always)]
    pub fn pop(&mut self, heap: &mut Heap) -> Option<Option<Place>> {
        let caller = self.callers.pop()?;
        let ended = mem::replace(&mut self.frame, caller);
        self.leave_blocks(self.callers.len() + 1);
        let target = ended.result;
        ended.free(heap);
        Some(target)
    }

    /// Forgets the blocks of the frames from `depth` up.
    #[inline(always)]
    pub fn leave_blocks(&mut self, depth: usize) {
        if self.blocks.last().is_some_and(|block| block.depth >= depth) {
            self.blocks.truncate(self.blocks.partition_point(|block| block.depth < depth));
        }
    }

    fn weight(&self) -> usize {
        self.callers.capacity() * size_of::<Frame>()
            + self.blocks.capacity() * size_of::<Block>()
            + self.deferred.capacity() * size_of::<(usize, Call)>()
    }

    pub fn root(&self) -> &Frame {
        self.callers.first().unwrap_or(&self.frame)
    }

    /// Where it goes on, then where each of its blocks and calls returns to, innermost first.
    fn continuations(&self) -> impl Iterator<Item = Address> {
        let mut blocks = self.blocks.iter().rev().peekable();
        let frames = iter::once((self.callers.len(), &self.frame));
        frames.chain(self.callers.iter().enumerate().rev()).flat_map(move |(depth, frame)| {
            let entered = iter::from_fn(|| blocks.next_if(|block| block.depth == depth));
            let nexts = iter::once(frame.next).chain(entered.map(|block| block.after));
            nexts.collect::<Vec<_>>()
        })
    }

    pub fn free(self, heap: &mut Heap) {
        self.callers.into_iter().chain([self.frame]).for_each(|frame| frame.free(heap));
        let unused = self.deferred.into_iter().map(|(_, call)| call.arguments);
        unused.chain(self.pending_frame).for_each(|arguments| heap.release(arguments));
        heap.free(self.caught);
    }
}

fn before(next: Address, code: &Code) -> Location {
    let next = code.location(next);
    Location { index: next.index.saturating_sub(1), ..next }
}

/// A way of ending frames, which their deferred calls hold up.
#[derive(Debug)]
pub(super) enum Exit {
    Return(Slot),
    /// With the registers of a closure, if it is one that is called.
    TailCall(Call, Option<Registers>),
    /// To a handler of the block with this index.
    Catch {
        block: usize,
        handler: Address,
    },
    Die(Slot, Box<Crash>),
}

/// A stack that waits for the deferred calls of its frames from `depth` up.
#[derive(Debug)]
pub(super) struct Suspended {
    pub stack: Stack,
    pub depth: usize,
    pub exit: Exit,
}

impl Suspended {
    pub fn free(self, heap: &mut Heap) {
        self.stack.free(heap);
        match self.exit {
            Exit::Return(result) => heap.free(result),
            Exit::TailCall(call, locals) => {
                locals.into_iter().chain([call.arguments]).for_each(|set| heap.release(set));
            }
            Exit::Catch { .. } => {}
            Exit::Die(exception, _) => heap.free(exception),
        }
    }
}

#[derive(Debug)]
pub(super) struct Process {
    pub identity: Identity,
    pub is_joinable: bool,
    pub stack: Stack,
    pub suspended: Vec<Suspended>,
    /// Made on first use, like the statics.
    pub globals: Option<Registers>,
    pub statics: FxHashMap<BodyId, Registers>,
    /// Once the watchdog runs, its arguments are [`Registers::NONE`] here.
    pub watchdog: Option<Call>,
    /// Where to store what the process waits for.
    pub destination: Option<Place>,
    /// For its stacks.
    charge: Charge,
}

impl Process {
    pub fn new(identity: Identity, call: Call, is_joinable: bool, meter: &Meter) -> Self {
        Self {
            identity,
            is_joinable,
            stack: Stack::new(call, 0),
            suspended: Vec::new(),
            globals: None,
            statics: FxHashMap::default(),
            watchdog: None,
            destination: None,
            charge: meter.hold(0),
        }
    }

    /// Brings the count of its memory up to date. One turn can add only a little.
    pub fn update_charge(&mut self) {
        let below = self.suspended.iter().map(|it| size_of::<Suspended>() + it.stack.weight());
        self.charge.set(self.stack.weight() + below.sum::<usize>());
    }

    /// The instruction that is running, or that the process waits in.
    pub fn location(&self, code: &Code) -> Location {
        before(self.stack.frame.next, code)
    }

    pub fn blocked(&self, need: Need, code: &Code) -> Blocked {
        Blocked { process: self.identity, need, at: self.location(code) }
    }

    /// The running instruction, then each call and `enter` that led to it.
    pub fn trace(&self, code: &Code) -> Vec<Location> {
        let below = self.suspended.iter().rev().map(|suspended| &suspended.stack);
        let nexts = iter::once(&self.stack).chain(below).flat_map(Stack::continuations);
        nexts.map(|next| before(next, code)).collect()
    }

    pub fn unfinished(&self, need: Option<Need>, code: &Code) -> Unfinished {
        let mut trace = self.trace(code);
        if need.is_none() {
            trace[0] = code.location(self.stack.frame.next);
        }
        Unfinished { process: self.identity, need, trace }
    }

    pub fn free(self, heap: &mut Heap) {
        self.stack.free(heap);
        self.suspended.into_iter().for_each(|suspended| suspended.free(heap));
        let watchdog = self.watchdog.map(|call| call.arguments);
        let sets = self.statics.into_values().chain(self.globals).chain(watchdog);
        sets.for_each(|registers| heap.release(registers));
    }
}
