//! The instructions that reach outside the process: to other processes, streams and modules.

use std::cell::RefCell;
use std::rc::Rc;

use crate::ir::Operand;
use crate::isa::Tag;
use crate::machine::fault::{self, Result};
use crate::machine::heap::Place;
use crate::machine::interpreter::{Cpu, Event, Step, Trap, Wait};
use crate::machine::outcome::Abort;
use crate::machine::program::LoadError;
use crate::machine::streams::{BAD_DESCRIPTOR, Progress, Request, Stream};
use crate::machine::value::{Pid, Value};
use crate::symbol::Symbol;

impl Cpu<'_, '_> {
    pub(super) fn spawn(&mut self, target: Operand, callee: Operand) -> Result<Event> {
        let target = self.place_or_void(target)?;
        let (name, None) = self.callee(callee)? else {
            return Err(fault::plain("cannot spawn a process from closure"));
        };
        let call = self.prepare(self.function(name, "call to")?)?;
        let heap = &mut self.machine.heap;
        for index in 0..heap.slots(call.arguments).len() {
            let argument = heap.slots(call.arguments)[index].take();
            heap.slots(call.arguments)[index] = argument.map(|argument| heap.export(argument));
        }
        let child = self.machine.new_process(call, target.is_some());
        if let Some(target) = target {
            self.machine.heap.set(target, Value::Pid(child.identity.pid));
        }
        Ok(Event::Spawned(child))
    }

    pub(super) fn send(&mut self, process: Operand, message: Operand) -> Result<Event> {
        let (receiver, message) = (*self.get::<Pid>(process)?, self.take_value(message)?);
        Ok(Event::Sent(receiver, self.machine.heap.export(message)))
    }

    pub(super) fn wait(
        &mut self,
        target: Operand,
        timeout: Option<u32>,
        wait: impl FnOnce(&mut Self) -> Result<Wait>,
    ) -> Step {
        self.process.destination = self.place_or_void(target)?;
        Err(Trap::Event(Event::Waits(wait(self)?, timeout)))
    }

    pub(super) fn print(&mut self, value: Operand, ending: &str) -> Step {
        self.render(value)?;
        self.machine.printed.extend(ending.as_bytes());
        self.write(Stream::Output)
    }

    fn write(&mut self, stream: Stream) -> Step {
        let machine = &mut *self.machine;
        Ok(machine.host.write(stream, &machine.printed).map_err(Abort::Output)?)
    }

    /// The target and the descriptor of a request, after checking that `*` reaches no operand.
    fn begin_request(&mut self, operands: [Operand; 3]) -> Result<(Place, i64)> {
        let [target, port, consumed] = operands;
        let (target, _, _) = (self.place(target)?, self.place(port)?, self.place(consumed)?);
        Ok((target, self.integer(port)?))
    }

    fn end_request(&mut self, target: Place, consumed: Operand, request: Request) -> Result<()> {
        let consumed = self.take(consumed)?;
        self.machine.heap.free(consumed);
        let request = Rc::new(RefCell::new(request));
        if !request.borrow().is_finished() {
            self.machine.readers.push(&request);
        }
        self.machine.heap.set(target, Value::Request(request));
        Ok(())
    }

    pub(super) fn request_read(
        &mut self,
        target: Operand,
        port: Operand,
        limit: Operand,
    ) -> Result<()> {
        let (target, descriptor) = self.begin_request([target, port, limit])?;
        let state = match (descriptor, self.unsigned(limit)?) {
            (0, limit) => Progress::Reading { limit: limit.try_into().unwrap_or(usize::MAX) },
            _ => Progress::Failed(BAD_DESCRIPTOR),
        };
        self.end_request(target, limit, Request { descriptor, state })
    }

    pub(super) fn request_write(&mut self, target: Operand, port: Operand, data: Operand) -> Step {
        let (target, descriptor) = self.begin_request([target, port, data])?;
        self.render(data)?;
        // The outcome is what was left unwritten.
        let state = match descriptor {
            1 => self.write(Stream::Output).map(|()| Progress::Done(Vec::new()))?,
            2 => self.write(Stream::Error).map(|()| Progress::Done(Vec::new()))?,
            _ => Progress::Failed(BAD_DESCRIPTOR),
        };
        Ok(self.end_request(target, data, Request { descriptor, state })?)
    }

    pub(super) fn cancel(&mut self, request: Operand) -> Result<()> {
        let state = &mut self.get::<Rc<RefCell<Request>>>(request)?.borrow_mut().state;
        if let Progress::Reading { .. } = state {
            *state = Progress::Cancelled;
        }
        Ok(())
    }

    pub(super) fn import(&mut self, name: Symbol) -> Step {
        let program = self.machine.program;
        let message = match program.imports.get(&name).ok_or_else(fault::malformed)? {
            Ok(bodies) => {
                self.machine.names.to_mut().define(program, bodies.iter().copied());
                return Ok(());
            }
            Err(native @ LoadError::Native(_)) => return Err(Abort::Import(native.clone()).into()),
            Err(LoadError::Missing(name)) => format!("failed to locate module: {name}"),
            Err(other) => other.to_string(),
        };
        Err(fault::tagged(Tag::Link, message).into())
    }
}
