//! Blocks, handlers, unwinding and watchdogs.

use std::mem;

use super::texts::text;
use crate::isa::Tag;
use crate::machine::MAX_BLOCK_DEPTH;
use crate::machine::code::{Operand, Operands};
use crate::machine::fault::{self, Exception, Result};
use crate::machine::heap::Registers;
use crate::machine::interpreter::{Cpu, End, Event, Step, Trap};
use crate::machine::object::{Object, Struct, Vector};
use crate::machine::outcome::Crash;
use crate::machine::process::{Block, Call, Exit, Handlers, Stack};
use crate::machine::program::Definition;
use crate::machine::value::{Atom, FunctionName, Kind, Slot};
use crate::symbol::Symbol;

impl Cpu<'_, '_> {
    pub(super) fn open_try(&mut self) -> Result<()> {
        let pending = &mut self.process.stack.pending_try;
        if pending.is_some() {
            return Err(fault::plain("new try frame requested while last one is unused"));
        }
        *pending = Some(Handlers::new());
        Ok(())
    }

    pub(super) fn add_handler(&mut self, tag: Symbol, handler: Symbol) -> Result<()> {
        let symbols = &self.machine.program.module.symbols;
        let Definition::Block(handler) = self.machine.names.get(handler) else {
            let (handler, tag) = (&symbols[handler], &symbols[tag]);
            let message =
                format!("registering undefined handler block '{handler}' to handle {tag}");
            return Err(fault::plain(message));
        };
        let pending = self.process.stack.pending_try.as_mut();
        let handlers = pending.ok_or_else(|| fault::plain("catch without a try"))?;
        handlers.retain(|&(earlier, _)| earlier != tag);
        handlers.push((tag, handler));
        Ok(())
    }

    pub(super) fn enter(&mut self, name: Symbol) -> Result<()> {
        let symbols = &self.machine.program.module.symbols;
        let Definition::Block(start) = self.machine.names.get(name) else {
            return Err(fault::plain(format!("cannot enter undefined block: {}", &symbols[name])));
        };
        let stack = &mut self.process.stack;
        let handlers =
            stack.pending_try.take().ok_or_else(|| fault::plain("enter without a try"))?;
        if stack.blocks.len() >= MAX_BLOCK_DEPTH {
            let name = &symbols[name];
            return Err(fault::plain(format!(
                "block depth ({MAX_BLOCK_DEPTH}) exceeded in '{name}'"
            )));
        }
        let after = mem::replace(&mut stack.frame.next, start);
        stack.blocks.push(Block { depth: stack.callers.len(), after, handlers });
        Ok(())
    }

    pub(super) fn leave(&mut self) -> Result<()> {
        let stack = &mut self.process.stack;
        let block = stack.blocks.pop_if(|block| block.depth == stack.callers.len());
        stack.frame.next =
            block.ok_or_else(|| fault::plain("bad leave: no block has been entered"))?.after;
        Ok(())
    }

    pub(super) fn throw(&mut self, value: &Operand) -> Result<Trap> {
        let (value, heap) = (self.take(value)?, &self.machine.heap);
        match value.peek() {
            thrown if thrown.is_empty() => Err(fault::plain("throw from null register")),
            thrown
                if thrown.kind() == Kind::Object
                    && thrown.cell().is_some_and(|id| matches!(heap[id], Object::Exception(_))) =>
            {
                Ok(Trap::Throw(value))
            }
            thrown => {
                let mut wrapper = fault::named(heap.type_name(thrown), "");
                wrapper.value = value;
                Ok(Trap::Fault(wrapper))
            }
        }
    }

    /// Starts to unwind, to the innermost handler of the exception's tag or to the process's end.
    pub(in crate::machine) fn raise(&mut self, exception: Slot) -> Step {
        let (stack, heap) = (&mut self.process.stack, &mut self.machine.heap);
        if let Some(arguments) = stack.pending_frame.take() {
            heap.release(arguments);
        }
        let tag = heap.type_name(exception.peek());
        let symbol = self.machine.program.module.symbols.get(tag);
        let catcher = stack.blocks.iter().enumerate().rev().find_map(|(index, block)| {
            let &(_, handler) = block.handlers.iter().find(|&&(tag, _)| Some(tag) == symbol)?;
            Some((block.depth + 1, Exit::Catch { block: index, handler }))
        });
        if let Some((depth, exit)) = catcher {
            heap.free(mem::replace(&mut stack.caught, exception));
            return self.exit(depth, exit);
        }
        let crash = Crash {
            process: self.process.identity,
            tag: tag.into(),
            message: self.machine.printed(exception.peek()),
            trace: self.process.trace(&self.machine.program.code),
            snapshot: self.snapshot(),
            origin: self.machine.heap.view::<Exception>(exception.peek())?.origin.clone(),
        };
        self.exit(0, Exit::Die(exception, Box::new(crash)))
    }

    pub(super) fn set_watchdog(&mut self, name: Symbol) -> Result<()> {
        if let Definition::Native(native) = self.machine.names.get(name) {
            let message = "watchdog process must be a native function, used foreign";
            return Err(fault::plain(format!("{message} {}", native.name)));
        }
        let function = self.function(name, "watchdog process from")?;
        if self.process.watchdog.is_some() {
            return Err(fault::plain("watchdog already set"));
        }
        let arguments = self.process.stack.pending_frame.take().unwrap_or(Registers::NONE);
        self.process.watchdog = Some(Call { function, arguments });
        Ok(())
    }

    /// Ends the process, unless its watchdog takes over.
    pub(super) fn die(&mut self, exception: Slot, crash: Box<Crash>) -> Step {
        let (process, heap) = (&mut *self.process, &mut self.machine.heap);
        let root = process.suspended.first().map_or(&process.stack, |first| &first.stack).root();
        let Some(watchdog) = process
            .watchdog
            .as_mut()
            .filter(|watchdog| !process.is_joinable && watchdog.function.body != root.function)
        else {
            let exception = heap.export(exception, process.identity.pid);
            return Err(Trap::Event(Event::Ended(End::Crashed(exception, crash))));
        };

        let function = FunctionName(self.machine.program.module[root.function].name);
        let left = root.parameters.places().map(|place| heap[place].take());
        let parameters: Vector = left.filter(|slot| !slot.is_empty()).collect();
        let values = [function.into(), exception, heap.alloc(Object::Vector(parameters))];
        let message: Struct =
            Symbol::DEATH_MESSAGE_FIELDS.map(Atom).into_iter().zip(values).collect();

        let kept = Some(mem::take(&mut watchdog.arguments)).filter(|set| set.len() > 0);
        let arguments = kept.unwrap_or_else(|| heap.new_set(1));
        let (place, message) =
            (arguments.place(0).ok_or_else(fault::malformed)?, heap.alloc(Object::Struct(message)));
        let old = mem::replace(&mut heap[place], message);
        heap.free(old);
        let stack = Stack::new(Call { function: watchdog.function, arguments }, 0);
        mem::replace(&mut process.stack, stack).free(heap);
        process.suspended.drain(..).for_each(|suspended| suspended.free(heap));
        Ok(())
    }

    pub(super) fn draw(&mut self, target: &Operand) -> Result<()> {
        let target = self.place_or_void(target)?;
        let caught = self.process.stack.caught.take();
        if target.is_some() && caught.is_empty() {
            return Err(fault::plain("draw without a caught exception"));
        }
        self.deliver(target, caught)
    }

    pub(super) fn new_exception(&mut self, [target, tag, value, _]: &Operands) -> Result<()> {
        self.assign_object(target, |cpu| {
            let Atom(tag) = cpu.scalar(tag)?;
            let mut exception = fault::named(&cpu.machine.program.module.symbols[tag], "");
            if !value.is_void() {
                exception.value = cpu.take(value)?;
            }
            Ok(Object::Exception(exception))
        })
    }

    pub(super) fn tag_of(&mut self, target: &Operand, exception: &Operand) -> Result<()> {
        let symbols = &self.machine.program.module.symbols;
        self.assign(target, |cpu| {
            let Exception { tag, is_anonymous, .. } = cpu.object(exception)?;
            let name = symbols.get(tag).filter(|_| !is_anonymous);
            Ok(Atom(name.unwrap_or(Tag::Exception.into())))
        })
    }

    /// `exception_value`
    pub(super) fn unwrap(&mut self, target: &Operand, exception: &Operand) -> Result<()> {
        let (target, exception) = (self.place(target)?, self.read(exception)?);
        let heap = &mut self.machine.heap;
        let value = heap.view_mut::<Exception>(exception)?.value.take();
        if !value.is_empty() {
            return heap.put(target, value);
        }
        let message = &heap.view::<Exception>(exception)?.message;
        if message.is_empty() {
            return Err(fault::tagged(Tag::EmptyException, "exception has no value"));
        }
        let message = text(message, &heap.meter)?;
        heap.set_text(target, message);
        Ok(())
    }
}
