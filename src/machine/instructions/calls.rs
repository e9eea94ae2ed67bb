//! Frames, calls and closures, and the deferred calls that run when frames end.

use std::mem;

use crate::ir::{self, MIN_CLOSURE_REGISTERS, Set};
use crate::isa::Tag;
use crate::machine::MAX_CALL_DEPTH;
use crate::machine::code::{Operand, Operands};
use crate::machine::fault::{self, Fault, Result};
use crate::machine::heap::{Place, Registers};
use crate::machine::interpreter::{Cpu, End, Event, Step, Trap};
use crate::machine::object::{Closure, Object, Variant};
use crate::machine::process::{Call, Exit, Frame, Stack, Suspended};
use crate::machine::program::{Definition, Function};
use crate::machine::value::{FunctionName, Slot};
use crate::symbol::Symbol;

impl Cpu<'_, '_> {
    pub(super) fn open_frame(&mut self, size: u16) -> Result<()> {
        let pending = &mut self.process.stack.pending_frame;
        if pending.is_some() {
            return Err(fault::plain("requested new frame while last one is unused"));
        }
        *pending = Some(self.machine.heap.new_set(size));
        Ok(())
    }

    pub(super) fn allocate(&mut self, size: u16) {
        let (heap, frame) = (&mut self.machine.heap, &mut self.process.stack.frame);
        heap.release(frame.locals);
        frame.locals = heap.new_set(size);
    }

    /// The function of that name, which must have a body. `use_` begins the message if it has none.
    #[inline]
    pub(super) fn function(&self, name: Symbol, use_: &str) -> Result<Function> {
        match self.machine.names.get(name) {
            Definition::Function(function) => Ok(function),
            _ => Err(self.no_function(name, use_)),
        }
    }

    #[cold]
    fn no_function(&self, name: Symbol, use_: &str) -> Fault {
        // The kernel calls a function native if it is written in bytecode.
        let is_native = matches!(self.machine.names.get(name), Definition::Native(_));
        let kind = if is_native { "non-native" } else { "undefined" };
        let name = &self.machine.program.module.symbols[name];
        fault::plain(format!("{use_} {kind} function: {name}"))
    }

    /// The name of the function to call, and its registers if it is a closure.
    #[inline(always)]
    pub(super) fn callee(&mut self, callee: &Operand) -> Result<(Symbol, Option<Registers>)> {
        match callee.form {
            ir::Operand::Name(name) => Ok((name, None)),
            _ => self.callee_in_register(callee),
        }
    }

    fn callee_in_register(&mut self, callee: &Operand) -> Result<(Symbol, Option<Registers>)> {
        let (value, heap) = (self.read(callee)?, &self.machine.heap);
        match (value.get(), value.cell().and_then(|id| Closure::of(&heap[id]))) {
            (Some(FunctionName(name)), _) => Ok((name, None)),
            (_, Some(closure)) => Ok((closure.function, Some(closure.registers))),
            _ => Err(heap.wrong_type(Tag::Function.name(), value)),
        }
    }

    /// Uses up the pending frame.
    #[inline(always)]
    pub(in crate::machine) fn take_arguments(&mut self) -> Result<Registers> {
        self.process.stack.pending_frame.take().ok_or_else(|| {
            fault::plain(
                "function call without a frame: use `frame 0' in source code if the function \
                 takes no parameters",
            )
        })
    }

    #[inline(always)]
    fn check_depth(&self, name: Symbol) -> Result<()> {
        if self.process.stack.has_room() { Ok(()) } else { Err(self.too_deep(name)) }
    }

    #[cold]
    fn too_deep(&self, name: Symbol) -> Fault {
        let name = &self.machine.program.module.symbols[name];
        fault::plain(format!("stack size ({MAX_CALL_DEPTH}) exceeded with call to '{name}'"))
    }

    pub(super) fn call(&mut self, target: &Operand, callee: &Operand) -> Step {
        let result = self.place_or_void(target)?;
        if target.form.register().is_some_and(|target| target.set == Set::Arguments) {
            return Err(fault::plain("a call cannot return into the frame that it uses up").into());
        }
        let (name, closure) = self.callee(callee)?;
        let function = match self.machine.names.get(name) {
            Definition::Function(function) => function,
            Definition::Native(native) => return self.call_native(native, result),
            _ => return Err(self.no_function(name, "call to").into()),
        };
        self.check_depth(name)?;
        let call = Call { function, arguments: self.take_arguments()? };
        let locals = closure.map_or(Registers::NONE, |set| self.machine.heap.retain(set));
        let stack = &mut self.process.stack;
        stack.push(Frame { locals, result, ..Frame::new(call) }, stack.frame.next);
        Ok(())
    }

    pub(super) fn tail_call(&mut self, callee: &Operand) -> Step {
        let (name, closure) = self.callee(callee)?;
        let function = self.function(name, "tail call to")?;
        let call = Call { function, arguments: self.take_arguments()? };
        let locals = closure.map(|set| self.machine.heap.retain(set));
        self.exit(self.process.stack.callers.len(), Exit::TailCall(call, locals))
    }

    pub(super) fn defer(&mut self, callee: &Operand) -> Result<()> {
        let (name, None) = self.callee(callee)? else {
            return Err(fault::plain("cannot defer a closure"));
        };
        let function = self.function(name, "defer of")?;
        self.check_depth(name)?;
        let call = Call { function, arguments: self.take_arguments()? };
        let stack = &mut self.process.stack;
        stack.deferred.push((stack.callers.len(), call));
        Ok(())
    }

    pub(super) fn return_from_call(&mut self) -> Step {
        let stack = &self.process.stack;
        let mut result = Slot::EMPTY;
        if stack.frame.result.is_some() {
            result = self.take_result();
            if result.is_empty() {
                let message =
                    "return value requested by frame but function did not set return register";
                return Err(fault::plain(message).into());
            }
        }
        self.exit(self.process.stack.callers.len(), Exit::Return(result))
    }

    #[inline(always)]
    fn take_result(&mut self) -> Slot {
        let place = self.process.stack.frame.locals.place(0);
        place.map_or(Slot::EMPTY, |place| self.machine.heap[place].take())
    }

    /// Runs the deferred calls of the frames from `depth` up, latest first, and then takes the
    /// exit.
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
                    if let Some(target) = stack.pop(heap) {
                        return Ok(self.deliver(target, result)?);
                    }
                    let Some(below) = process.suspended.pop() else {
                        let result = self.take_result();
                        let result = self.machine.heap.export(result, self.process.identity.pid);
                        return Err(Trap::Event(Event::Ended(End::Returned(result))));
                    };
                    mem::replace(stack, below.stack).free(heap);
                    (depth, exit) = (below.depth, below.exit);
                }
                Exit::TailCall(call, locals) => {
                    stack.leave_blocks(depth);
                    let frame = &mut stack.frame;
                    heap.release(mem::replace(&mut frame.parameters, call.arguments));
                    if let Some(locals) = locals {
                        heap.release(mem::replace(&mut frame.locals, locals));
                    }
                    frame.next = call.function.start;
                    return Ok(());
                }
                Exit::Catch { block, handler } => {
                    while stack.callers.len() >= depth
                        && let Some(caller) = stack.callers.pop()
                    {
                        mem::replace(&mut stack.frame, caller).free(heap);
                    }
                    stack.blocks.truncate(block + 1);
                    stack.frame.next = handler;
                    return Ok(());
                }
                Exit::Die(exception, crash) => return self.die(exception, crash),
            }
        }
    }

    pub(super) fn new_closure(&mut self, target: &Operand, function: Symbol) -> Result<()> {
        self.assign_object(target, |cpu| {
            let size = cpu.process.stack.frame.locals.len().max(MIN_CLOSURE_REGISTERS);
            Ok(Object::Closure(Closure { function, registers: cpu.machine.heap.new_set(size) }))
        })
    }

    fn closure_register(&mut self, closure: &Operand, slot: &Operand) -> Result<Place> {
        self.object::<Closure>(closure)?.registers.place(slot.count()?).ok_or_else(|| {
            fault::plain(
                "cannot capture object: register index out exceeded size of closure register set",
            )
        })
    }

    /// `capturecopy` and `capturemove`
    pub(super) fn capture(
        &mut self,
        [closure, slot, source, _]: &Operands,
        get: fn(&mut Self, &Operand) -> Result<Slot>,
    ) -> Result<()> {
        let (slot, contents) = (self.closure_register(closure, slot)?, get(self, source)?);
        self.machine.heap.put(slot, contents)
    }

    /// `capture`
    pub(super) fn capture_shared(&mut self, [closure, slot, source, _]: &Operands) -> Result<()> {
        let (slot, place) = (self.closure_register(closure, slot)?, self.place(source)?);
        self.read(source)?;
        let heap = &mut self.machine.heap;
        let shared = heap.share(place);
        let old = mem::replace(&mut heap[slot], shared);
        heap.free(old);
        Ok(())
    }
}
