//! The shortcuts of calls.
//!
//! Each gives `None`, having changed nothing, if the instruction needs its general step. None takes
//! more memory, so the limit on that needs no checking.

use crate::machine::code::Address;
use crate::machine::heap::Heap;
use crate::machine::process::{Call, Frame, Stack};
use crate::machine::program::Function;
use crate::machine::value::{Slot, Value};

#[inline(always)]
pub(super) fn open_frame(heap: &mut Heap, stack: &mut Stack, size: u16) -> Option<()> {
    if stack.pending_frame.is_some() {
        return None;
    }
    stack.pending_frame = Some(heap.reuse_set(size)?);
    Some(())
}

#[inline(always)]
pub(super) fn copy_argument(
    heap: &mut Heap,
    stack: &Stack,
    argument: u16,
    value: Value,
) -> Option<()> {
    let slot = &mut heap[stack.pending_frame?.place(argument)?];
    (value.is_scalar() && slot.is_empty()).then(|| *slot = Slot::owning(value))
}

#[inline(always)]
pub(super) fn move_argument(
    heap: &mut Heap,
    stack: &Stack,
    argument: u16,
    source: u16,
) -> Option<()> {
    heap.try_move(stack.pending_frame?.place(argument)?, stack.frame.locals.place(source)?)
}

#[inline(always)]
pub(super) fn allocate(heap: &mut Heap, stack: &mut Stack, size: u16) -> Option<()> {
    if stack.frame.locals.len() > 0 {
        return None;
    }
    stack.frame.locals = heap.reuse_set(size)?;
    Some(())
}

#[inline(always)]
pub(super) fn move_parameter(
    heap: &mut Heap,
    stack: &Stack,
    target: u16,
    parameter: u16,
) -> Option<()> {
    heap.try_move(stack.frame.locals.place(target)?, stack.frame.parameters.place(parameter)?)
}

#[inline(always)]
pub(super) fn call(
    stack: &mut Stack,
    function: &Function,
    target: Option<u16>,
    after: Address,
) -> Option<()> {
    let result = match target {
        Some(target) => Some(stack.frame.locals.place(target)?),
        None => None,
    };
    let has_room = stack.has_room() && stack.callers.len() < stack.callers.capacity();
    let arguments = stack.pending_frame.take_if(|_| has_room)?;
    stack.push(Frame { result, ..Frame::new(Call { function: *function, arguments }) }, after);
    Some(())
}

#[inline(always)]
pub(super) fn return_to_caller(heap: &mut Heap, stack: &mut Stack) -> Option<()> {
    if stack.callers.is_empty() || stack.has_deferred_calls() {
        return None;
    }
    if let Some(target) = stack.frame.result {
        let result = stack.frame.locals.place(0)?;
        if heap[result].is_empty() {
            return None;
        }
        heap.try_move(target, result)?;
    }
    stack.pop(heap).map(drop)
}
