//! Blocks, handlers, unwinding and watchdogs.

use std::mem;

use super::texts::text;
use crate::ir::Operand;
use crate::isa::Tag;
use crate::machine::MAX_BLOCK_DEPTH;
use crate::machine::fault::{self, Exception, Result};
use crate::machine::heap::{Owned, Registers};
use crate::machine::interpreter::{Cpu, End, Event, Step, Trap};
use crate::machine::outcome::{Crash, Location};
use crate::machine::process::{Block, Call, Exit, Handlers, Stack};
use crate::machine::show::Style;
use crate::machine::value::{Atom, Value};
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
        let handler = self.body(handler, true).ok_or_else(|| {
            let (handler, tag) = (&symbols[handler], &symbols[tag]);
            fault::plain(format!("registering undefined handler block '{handler}' to handle {tag}"))
        })?;
        let pending = self.process.stack.pending_try.as_mut();
        let handlers = pending.ok_or_else(|| fault::plain("catch without a try"))?;
        handlers.retain(|&(earlier, _)| earlier != tag);
        handlers.push((tag, handler));
        Ok(())
    }

    pub(super) fn enter(&mut self, name: Symbol) -> Result<()> {
        let symbols = &self.machine.program.module.symbols;
        let body = self.body(name, true).ok_or_else(|| {
            fault::plain(format!("cannot enter undefined block: {}", &symbols[name]))
        })?;
        let stack = &mut self.process.stack;
        let handlers =
            stack.pending_try.take().ok_or_else(|| fault::plain("enter without a try"))?;
        if stack.blocks.len() >= MAX_BLOCK_DEPTH {
            let name = &symbols[name];
            return Err(fault::plain(format!(
                "block depth ({MAX_BLOCK_DEPTH}) exceeded in '{name}'"
            )));
        }
        let after = mem::replace(&mut stack.frame.next, Location { body, index: 0 });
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

    pub(super) fn throw(&mut self, value: Operand) -> Result<Trap> {
        let value = self.take(value)?.ok_or_else(|| fault::plain("throw from null register"))?;
        let heap = &self.machine.heap;
        if let Value::Exception(_) = heap[value.id()] {
            return Ok(Trap::Throw(value));
        }
        let mut wrapper = fault::named(heap[heap.resolve(value.id())].type_name(), "");
        wrapper.value = Some(value);
        Ok(Trap::Fault(wrapper))
    }

    /// Starts to unwind, to the innermost handler of the exception's tag or to the process's end.
    pub(in crate::machine) fn raise(&mut self, exception: Owned) -> Step {
        let (stack, heap) = (&mut self.process.stack, &mut self.machine.heap);
        if let Some(arguments) = stack.pending_frame.take() {
            heap.release(arguments);
        }
        let tag = heap[exception.id()].type_name();
        let symbol = self.machine.program.module.symbols.get(tag);
        let catcher = stack.blocks.iter().enumerate().rev().find_map(|(index, block)| {
            let &(_, handler) = block.handlers.iter().find(|&&(tag, _)| Some(tag) == symbol)?;
            Some((block.depth + 1, Exit::Catch { block: index, handler }))
        });
        if let Some((depth, exit)) = catcher {
            heap.free(stack.caught.replace(exception));
            return self.exit(depth, exit);
        }
        let crash = Crash {
            process: self.process.identity,
            tag: tag.into(),
            message: self.machine.describe(exception.id(), Style::Printed),
            trace: self.process.trace(),
            origin: self.view::<Exception>(exception.id())?.origin.clone(),
        };
        self.exit(0, Exit::Die(exception, Box::new(crash)))
    }

    pub(super) fn set_watchdog(&mut self, name: Symbol) -> Result<()> {
        let function = self.function(name, "watchdog process from")?;
        if self.process.watchdog.is_some() {
            return Err(fault::plain("watchdog already set"));
        }
        let arguments = self.process.stack.pending_frame.take().unwrap_or(Registers::NONE);
        self.process.watchdog = Some(Call { function, arguments });
        Ok(())
    }

    /// Ends the process, unless its watchdog takes over.
    pub(super) fn die(&mut self, exception: Owned, crash: Box<Crash>) -> Step {
        let (process, heap) = (&mut *self.process, &mut self.machine.heap);
        let root = process.suspended.first().map_or(&process.stack, |first| &first.stack).root();
        let Some(watchdog) = process
            .watchdog
            .as_mut()
            .filter(|watchdog| !process.is_joinable && watchdog.function != root.function)
        else {
            return Err(Trap::Event(Event::Ended(End::Crashed(heap.export(exception), crash))));
        };

        let function = Value::Function(self.machine.program.module[root.function].name);
        let left = heap.slots(root.parameters).iter_mut().map(Option::take).filter(Option::is_some);
        let parameters = Value::Vector(left.collect());
        let fields = [
            ("function", heap.alloc(function)),
            ("exception", exception),
            ("parameters", heap.alloc(parameters)),
        ];
        let message = Value::Struct(fields.map(|(key, value)| (key.into(), Some(value))).into());

        let mut arguments = mem::take(&mut watchdog.arguments);
        if heap.slots(arguments).is_empty() {
            heap.release(arguments);
            arguments = heap.new_set(1);
        }
        let message = heap.alloc(message);
        let old = heap.slots(arguments)[0].replace(message);
        heap.free(old);
        let stack = Stack::new(Call { function: watchdog.function, arguments }, 0);
        mem::replace(&mut process.stack, stack).free(heap);
        process.suspended.drain(..).for_each(|suspended| suspended.free(heap));
        Ok(())
    }

    pub(super) fn draw(&mut self, target: Operand) -> Result<()> {
        let target = self.place_or_void(target)?;
        let caught = self.process.stack.caught.take();
        if target.is_some() && caught.is_none() {
            return Err(fault::plain("draw without a caught exception"));
        }
        self.deliver(target, caught)
    }

    pub(super) fn new_exception(&mut self, tag: Operand, value: Operand) -> Result<Value> {
        let mut exception = fault::named(self.get::<Atom>(tag)?.clone(), "");
        exception.value =
            self.place_or_void(value)?.and_then(|place| self.machine.heap[place].take());
        Ok(Value::Exception(exception))
    }

    pub(super) fn tag_of(&mut self, exception: Operand) -> Result<Value> {
        let Exception { tag, is_anonymous, .. } = self.get(exception)?;
        Ok(Value::Atom(if *is_anonymous { Tag::Exception.name().into() } else { tag.clone() }))
    }

    /// `exception_value`
    pub(super) fn unwrap(&mut self, target: Operand, exception: Operand) -> Result<()> {
        let target = self.place(target)?;
        let exception = self.get_mut::<Exception>(exception)?;
        if let Some(value) = exception.value.take() {
            return self.deliver(Some(target), Some(value));
        }
        if exception.message.is_empty() {
            return Err(fault::tagged(Tag::EmptyException, "exception has no value"));
        }
        let message = text(&exception.message)?;
        self.machine.heap.set(target, message);
        Ok(())
    }
}
