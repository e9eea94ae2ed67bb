//! Frames, calls and closures, and the deferred calls that run when frames end.

use std::mem;

use crate::ir::{BodyId, BodyKind, MIN_CLOSURE_REGISTERS, Operand, Set};
use crate::isa::{Op, Tag};
use crate::machine::MAX_CALL_DEPTH;
use crate::machine::fault::{self, Result};
use crate::machine::heap::Registers;
use crate::machine::interpreter::{Cpu, End, Event, Step, Trap};
use crate::machine::outcome::Location;
use crate::machine::process::{Call, Exit, Frame, Stack, Suspended};
use crate::machine::value::{Closure, Value};
use crate::symbol::Symbol;

impl Cpu<'_, '_> {
    #[inline]
    pub(super) fn open_frame(&mut self, size: u16) -> Result<()> {
        let pending = &mut self.process.stack.pending_frame;
        if pending.is_some() {
            return Err(fault::plain("requested new frame while last one is unused"));
        }
        *pending = Some(self.machine.heap.new_set(size));
        Ok(())
    }

    #[inline]
    pub(super) fn allocate(&mut self, size: u16) {
        let (heap, frame) = (&mut self.machine.heap, &mut self.process.stack.frame);
        heap.release(frame.locals);
        frame.locals = heap.new_set(size);
    }

    /// The function or block of that name, if it has been loaded.
    #[inline]
    pub(super) fn body(&self, name: Symbol, is_block: bool) -> Option<BodyId> {
        let module = &self.machine.program.module;
        self.machine.names.get(name).filter(|&id| (module[id].kind == BodyKind::Block) == is_block)
    }

    /// The function of that name. `use_` begins the message if there is none.
    #[inline]
    pub(super) fn function(&self, name: Symbol, use_: &str) -> Result<BodyId> {
        self.body(name, false).ok_or_else(|| {
            let name = &self.machine.program.module.symbols[name];
            fault::plain(format!("{use_} undefined function: {name}"))
        })
    }

    /// The name of the function to call, and its registers if it is a closure.
    #[inline]
    pub(super) fn callee(&mut self, callee: Operand) -> Result<(Symbol, Option<Registers>)> {
        if let Operand::Name(name) = callee {
            return Ok((name, None));
        }
        let id = self.read(callee)?;
        match &self.machine.heap[id] {
            Value::Function(name) => Ok((*name, None)),
            Value::Closure(closure) => Ok((closure.function, Some(closure.registers))),
            other => Err(fault::wrong_type(Tag::Function.name(), other)),
        }
    }

    /// Uses up the pending frame.
    #[inline]
    pub(super) fn prepare(&mut self, function: BodyId) -> Result<Call> {
        let arguments = self.process.stack.pending_frame.take().ok_or_else(|| {
            fault::plain(
                "function call without a frame: use `frame 0' in source code if the function \
                 takes no parameters",
            )
        })?;
        Ok(Call { function, arguments })
    }

    #[inline]
    fn check_depth(&self, function: BodyId) -> Result<()> {
        // The first frame of a process does not count.
        if self.process.stack.frames() <= MAX_CALL_DEPTH {
            return Ok(());
        }
        let name = self.machine.program.module.name_of(function);
        Err(fault::plain(format!("stack size ({MAX_CALL_DEPTH}) exceeded with call to '{name}'")))
    }

    #[inline]
    pub(super) fn call(&mut self, target: Operand, callee: Operand) -> Result<()> {
        let result = self.place_or_void(target)?;
        if target.register().is_some_and(|target| target.set == Set::Arguments) {
            return Err(fault::plain("a call cannot return into the frame that it uses up"));
        }
        let (name, closure) = self.callee(callee)?;
        let function = self.function(name, "call to")?;
        self.check_depth(function)?;
        let call = self.prepare(function)?;
        let locals = closure.map_or(Registers::NONE, |set| self.machine.heap.retain(set));
        let stack = &mut self.process.stack;
        let caller = mem::replace(&mut stack.frame, Frame { locals, result, ..Frame::new(call) });
        stack.callers.push(caller);
        Ok(())
    }

    pub(super) fn tail_call(&mut self, callee: Operand) -> Step {
        let (name, closure) = self.callee(callee)?;
        let call = self.prepare(self.function(name, "tail call to")?)?;
        let locals = closure.map(|set| self.machine.heap.retain(set));
        self.exit(self.process.stack.callers.len(), Exit::TailCall(call, locals))
    }

    pub(super) fn defer(&mut self, callee: Operand) -> Result<()> {
        let (name, None) = self.callee(callee)? else {
            return Err(fault::plain("cannot defer a closure"));
        };
        let function = self.function(name, "defer of")?;
        self.check_depth(function)?;
        let call = self.prepare(function)?;
        let stack = &mut self.process.stack;
        stack.deferred.push((stack.callers.len(), call));
        Ok(())
    }

    #[inline]
    pub(super) fn return_from_call(&mut self) -> Step {
        let stack = &self.process.stack;
        let is_wanted = stack.frame.result.is_some();
        let result = match self.machine.heap.slots(stack.frame.locals) {
            [result, ..] if is_wanted => result.take(),
            _ => None,
        };
        if is_wanted && result.is_none() {
            let message =
                "return value requested by frame but function did not set return register";
            return Err(fault::plain(message).into());
        }
        self.exit(stack.callers.len(), Exit::Return(result))
    }

    /// Runs the deferred calls of the frames from `depth` up, latest first, and then takes the
    /// exit.
    #[inline]
    pub(super) fn exit(&mut self, mut depth: usize, mut exit: Exit) -> Step {
        loop {
            let (process, heap) = (&mut *self.process, &mut self.machine.heap);
            let stack = &mut process.stack;
            if let Some((_, call)) = stack.deferred.pop_if(|(made_at, _)| *made_at >= depth) {
                let stack = mem::replace(stack, Stack::new(call, stack.frames()));
                process.suspended.push(Suspended { stack, depth, exit });
                return Ok(());
            }
            match exit {
                Exit::Return(result) => {
                    if let Some(caller) = stack.callers.pop() {
                        let frame = mem::replace(&mut stack.frame, caller);
                        leave_blocks(stack, depth);
                        let target = frame.result;
                        frame.free(heap);
                        return Ok(self.deliver(target, result)?);
                    }
                    let Some(below) = process.suspended.pop() else {
                        let result =
                            heap.slots(stack.frame.locals).first_mut().and_then(Option::take);
                        let result = result.map(|result| heap.export(result));
                        return Err(Trap::Event(Event::Ended(End::Returned(result))));
                    };
                    mem::replace(stack, below.stack).free(heap);
                    (depth, exit) = (below.depth, below.exit);
                }
                Exit::TailCall(call, locals) => {
                    leave_blocks(stack, depth);
                    let frame = &mut stack.frame;
                    heap.release(mem::replace(&mut frame.parameters, call.arguments));
                    if let Some(locals) = locals {
                        heap.release(mem::replace(&mut frame.locals, locals));
                    }
                    frame.next = Location { body: call.function, index: 0 };
                    return Ok(());
                }
                Exit::Catch { block, handler } => {
                    while stack.callers.len() >= depth
                        && let Some(caller) = stack.callers.pop()
                    {
                        mem::replace(&mut stack.frame, caller).free(heap);
                    }
                    stack.blocks.truncate(block + 1);
                    stack.frame.next = Location { body: handler, index: 0 };
                    return Ok(());
                }
                Exit::Die(exception, crash) => return self.die(exception, crash),
            }
        }
    }

    pub(super) fn new_closure(&mut self, function: Symbol) -> Value {
        let heap = &mut self.machine.heap;
        let size = heap.slots(self.process.stack.frame.locals).len() as u16;
        Value::Closure(Closure {
            function,
            registers: heap.new_set(size.max(MIN_CLOSURE_REGISTERS)),
        })
    }

    pub(super) fn capture(
        &mut self,
        op: Op,
        closure: Operand,
        slot: u16,
        source: Operand,
    ) -> Result<()> {
        let registers = self.get::<Closure>(closure)?.registers;
        let slot = self.machine.heap.place(registers, slot).ok_or_else(|| {
            fault::plain(
                "cannot capture object: register index out exceeded size of closure register set",
            )
        })?;
        let contents = match op {
            Op::Capturemove => self.take(source)?,
            Op::Capturecopy => {
                let id = self.read(source)?;
                Some(self.machine.heap.copy(id)?)
            }
            _ => {
                let place = self.place(source)?;
                self.read(source)?;
                let shared = self.machine.heap.share(place);
                let old = mem::replace(&mut self.machine.heap[slot], shared);
                self.machine.heap.free(old);
                return Ok(());
            }
        };
        self.deliver(Some(slot), contents)
    }
}

/// Forgets the blocks of a frame that ends inside them.
#[inline]
fn leave_blocks(stack: &mut Stack, depth: usize) {
    while stack.blocks.pop_if(|block| block.depth >= depth).is_some() {}
}
