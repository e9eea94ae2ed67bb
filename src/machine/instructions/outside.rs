//! The instructions that reach outside the process: to other processes, streams and modules.

use crate::isa::Tag;
use crate::machine::code::{Operand, Operands};
use crate::machine::fault::{self, Result};
use crate::machine::files::Port;
use crate::machine::heap::Place;
use crate::machine::host::Stream;
use crate::machine::interpreter::{Cpu, Event, MESSAGE_WEIGHT, Step, Trap, Wait};
use crate::machine::object::{Handle, Object};
use crate::machine::outcome::{Abort, LoadError};
use crate::machine::process::Call;
use crate::machine::requests::{BAD_DESCRIPTOR, Progress, Request};
use crate::symbol::Symbol;

impl Cpu<'_, '_> {
    pub(super) fn spawn(&mut self, target: &Operand, callee: &Operand) -> Step {
        let target = self.place_or_void(target)?;
        let (name, None) = self.callee(callee)? else {
            return Err(fault::plain("cannot spawn a process from closure").into());
        };
        let function = self.function(name, "call to")?;
        let arguments = self.take_arguments()?;
        let heap = &mut self.machine.heap;
        for place in arguments.places() {
            let argument = heap[place].take();
            heap[place] = heap.export(argument, self.process.identity.pid);
        }
        let child = self.machine.new_process(Call { function, arguments }, target.is_some());
        if let Some(target) = target {
            self.machine.heap.set(target, child.identity.pid.into());
        }
        Err(Trap::Event(Event::Spawned(child)))
    }

    pub(super) fn send(&mut self, process: &Operand, message: &Operand) -> Step {
        let (receiver, contents) = (self.scalar(process)?, self.take(message)?);
        if contents.is_empty() {
            return Err(fault::empty_register(message.register()?.index).into());
        }
        let message = self.machine.heap.export(contents, self.process.identity.pid);
        self.machine.heap.meter.add(MESSAGE_WEIGHT);
        Err(Trap::Event(Event::Sent(receiver, message)))
    }

    pub(super) fn wait(
        &mut self,
        target: &Operand,
        timeout: &Operand,
        wait: impl FnOnce(&mut Self) -> Result<Wait>,
    ) -> Step {
        self.process.destination = self.place_or_void(target)?;
        Err(Trap::Event(Event::Waits(wait(self)?, timeout.timeout()?)))
    }

    pub(super) fn print(&mut self, value: &Operand, ending: &str) -> Step {
        let value = self.read(value)?;
        self.render(value)?;
        self.machine.printed.extend(ending.as_bytes());
        self.write(Stream::Output)
    }

    /// Writes what was last rendered.
    pub(in crate::machine) fn write(&mut self, stream: Stream) -> Step {
        let machine = &mut *self.machine;
        Ok(machine.host.write(stream, &machine.printed).map_err(Abort::Output)?)
    }

    /// The target of a request, its descriptor, and its port unless that is a plain integer.
    fn begin_request(&mut self, operands: &Operands) -> Result<(Place, i64, Option<Handle<Port>>)> {
        let [target, port, consumed, _] = operands;
        // `*` may reach none of the three.
        let (target, _, _) = (self.place(target)?, self.place(port)?, self.place(consumed)?);
        match self.object::<Handle<Port>>(port) {
            Ok(port) => Ok((target, port.borrow().descriptor, Some(port.clone()))),
            Err(_) => Ok((target, self.scalar(port)?, None)),
        }
    }

    fn end_request(&mut self, target: Place, consumed: &Operand, request: Request) -> Result<()> {
        let consumed = self.take(consumed)?;
        let machine = &mut *self.machine;
        machine.heap.free(consumed);
        let request = machine.readers.submit(request, self.process.identity.pid);
        let request = machine.heap.alloc(Object::Request(request));
        machine.heap.set(target, request);
        Ok(())
    }

    pub(super) fn request_read(&mut self, operands @ [.., limit, _]: &Operands) -> Result<()> {
        let (target, descriptor, port) = self.begin_request(operands)?;
        let state = match (port, descriptor, self.unsigned(limit)?) {
            (Some(port), _, limit) => port.borrow_mut().read(limit),
            (None, 0, limit) => Progress::Reading { limit: limit.try_into().unwrap_or(usize::MAX) },
            _ => Progress::Failed(BAD_DESCRIPTOR),
        };
        self.end_request(target, limit, Request { descriptor, state })
    }

    pub(super) fn request_write(&mut self, operands @ [.., data, _]: &Operands) -> Step {
        // A port is only ever open for reading, so it fails like any other descriptor.
        let (target, descriptor, _) = self.begin_request(operands)?;
        let value = self.read(data)?;
        self.render(value)?;
        // The outcome is what was left unwritten.
        let state = match descriptor {
            1 => self.write(Stream::Output).map(|()| Progress::Done(Vec::new()))?,
            2 => self.write(Stream::Error).map(|()| Progress::Done(Vec::new()))?,
            _ => Progress::Failed(BAD_DESCRIPTOR),
        };
        Ok(self.end_request(target, data, Request { descriptor, state })?)
    }

    pub(super) fn request_close(&mut self, target: &Operand, port: &Operand) -> Result<()> {
        self.assign_object(target, |cpu| {
            let (value, heap) = (cpu.read(port)?, &cpu.machine.heap);
            let port = heap.view::<Handle<Port>>(value);
            let mut port = port.map_err(|_| heap.wrong_type("IO_port", value))?.borrow_mut();
            let request = Request { descriptor: port.descriptor, state: port.close() };
            Ok(Object::Request(Handle::new(request.into())))
        })
    }

    pub(super) fn cancel(&mut self, request: &Operand) -> Result<()> {
        let mut request = self.object::<Handle<Request>>(request)?.borrow_mut();
        if request.is_reading() {
            request.state = Progress::Cancelled;
        }
        Ok(())
    }

    pub(super) fn import(&mut self, name: Symbol) -> Step {
        let program = self.machine.program;
        let message = match program.imports.get(&name).ok_or_else(fault::malformed)? {
            Ok(import) => {
                self.machine.names.to_mut().define(program, import);
                return Ok(());
            }
            Err(refusal @ (LoadError::Native(_) | LoadError::Network(_))) => {
                return Err(Abort::Import(refusal.clone()).into());
            }
            Err(LoadError::Missing(name)) => format!("failed to locate module: {name}"),
            Err(other) => other.to_string(),
        };
        Err(fault::tagged(Tag::Link, message).into())
    }
}
