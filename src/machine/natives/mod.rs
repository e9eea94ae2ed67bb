//! The native functions of Viua's standard library, except for its network module.

mod paths;

use std::io;

use super::fault::{self, Result};
use super::files::{FileStream, Port};
use super::heap::{Place, Registers, scalar_name};
use super::host::{FileKind, Refusal, Stream, System};
use super::interpreter::{Cpu, Event, Step, Trap, Wait};
use super::object::{Handle, Object, Vector};
use super::outcome::Abort;
use super::requests::{Progress, Request, error_number};
use super::value::{Atom, Kind, Slot, Value};
use crate::semantics::index;

/// The one standard module that the machine does not have.
pub(super) const NETWORK: &str = "std::posix::network";
/// The fields of a directory entry.
pub(super) const ENTRY_FIELDS: [&str; 3] = ["path", "is_directory", "is_regular_file"];
/// The tags of exceptions that only native functions and their values give.
pub(super) const TAGS: [&str; 4] = ["IO_error", "IO_cancel", "IO_fd", "Fstream"];

/// A function's result, which is empty if it has none.
type Outcome = std::result::Result<Slot, Trap>;

#[derive(Debug)]
pub(super) struct Native {
    pub name: &'static str,
    run: fn(&mut Call<'_, '_, '_>) -> Outcome,
}

impl Native {
    pub fn belongs_to(&self, module: &str) -> bool {
        self.name.strip_prefix(module).is_some_and(|rest| rest.starts_with("::"))
    }
}

macro_rules! natives {
    ($($name:literal => $run:expr,)*) => { &[$(Native { name: $name, run: $run }),*] };
}

pub(super) static NATIVES: &[Native] = natives! {
    "std::io::stdin::getline/0" => read_input_line,
    "std::io::stdout::write/1" => |call| write(call, Stream::Output),
    "std::io::stderr::write/1" => |call| write(call, Stream::Error),
    "std::io::fstream::open/1" => open_stream,
    "std::io::fstream::peek/1" => peek,
    "std::io::fstream::getline/1" => |call| call.read_stream(|it| it.read_until(b'\n')),
    "std::io::fstream::getline/2" => read_until,
    "std::io::fstream::read/1" => |call| call.read_stream(|it| it.read(u64::MAX)),
    "std::io::fstream::read/2" => read_some,
    "std::io::fstream::write/2" => write_stream,
    "std::kitchensink::sleep/1" => sleep,
    "std::os::system/1" => run_shell,
    "std::os::exec_pipe_stdout/1" => capture_output,
    "std::os::lsdir/1" => list,
    "std::os::fs::path::lexically_normal/1" => normal_path,
    "std::os::fs::path::lexically_relative/2" => relative_path,
    "std::posix::io::open/1" => open_port,
    "std::random::device::random/0" => |call| Ok(i64::from(call.random().i32(..)).into()),
    "std::random::device::urandom/0" => |call| Ok(i64::from(call.random().i32(..)).into()),
    "std::random::random/0" => |call| Ok(call.random().f64().into()),
    "std::random::randint/2" => random_integer,
    "std::typesystem::typeof/1" => type_of,
};

/// What a call that asks for a result raises, if the function has none.
pub(super) fn no_result() -> fault::Fault {
    fault::plain(
        "return value requested by frame but external function did not set return register",
    )
}

impl Cpu<'_, '_> {
    #[inline(never)]
    pub(super) fn call_native(&mut self, native: &'static Native, target: Option<Place>) -> Step {
        let arguments = self.take_arguments()?;
        // A function that waits leaves its result to the scheduler.
        self.process.destination = target;
        let result = (native.run)(&mut Call { cpu: self, name: native.name, arguments });
        self.machine.heap.release(arguments);
        match result? {
            result if result.is_empty() && target.is_some() => Err(no_result().into()),
            result => Ok(self.deliver(target, result)?),
        }
    }
}

/// A call of a native function.
struct Call<'c, 'm, 'a> {
    cpu: &'c mut Cpu<'m, 'a>,
    name: &'static str,
    arguments: Registers,
}

impl Call<'_, '_, '_> {
    fn argument(&self, index: u16) -> Result<Value> {
        let place =
            self.arguments.place(index).ok_or_else(|| fault::no_such_register(index.into()));
        let heap = &self.cpu.machine.heap;
        Some(heap.resolve(heap[place?].peek()))
            .filter(|value| !value.is_empty())
            .ok_or_else(|| fault::empty_register(index))
    }

    fn integer(&self, index: u16) -> Result<i64> {
        let (value, heap) = (self.argument(index)?, &self.cpu.machine.heap);
        value.get().ok_or_else(|| heap.wrong_type(scalar_name(Kind::Integer), value))
    }

    /// An argument as `print` shows it, which is how every path and command is given.
    fn printed(&mut self, index: u16) -> Result<Vec<u8>> {
        self.cpu.render(self.argument(index)?)?;
        Ok(self.cpu.machine.printed.clone())
    }

    fn string(&mut self, bytes: Vec<u8>) -> Outcome {
        Ok(self.cpu.machine.heap.string(bytes))
    }

    /// The stream that the first argument points at.
    fn stream(&self) -> Result<Handle<FileStream>> {
        self.cpu.machine.heap.view(self.cpu.dereference(self.argument(0)?)?).cloned()
    }

    fn read_stream(
        &mut self,
        read: impl FnOnce(&mut FileStream) -> io::Result<Vec<u8>>,
    ) -> Outcome {
        let bytes = read(&mut self.stream()?.borrow_mut());
        self.string(bytes.map_err(|error| self.failure(&error))?)
    }

    /// Asks something of the operating system. A refusal ends the run, and any other error is left
    /// to the function.
    fn ask<T>(
        &mut self,
        action: impl FnOnce(&mut dyn System) -> io::Result<T>,
    ) -> std::result::Result<io::Result<T>, Trap> {
        match self.cpu.machine.host.system().map_or(Err(Refusal.into()), action) {
            Err(error) if Refusal::is(&error) => {
                let at = self.cpu.process.location(&self.cpu.machine.program.code);
                Err(Abort::Refused { function: self.name, at }.into())
            }
            result => Ok(result),
        }
    }

    fn failure(&self, error: &io::Error) -> Trap {
        fault::plain(format!("{} failed: {error}", self.name)).into()
    }

    fn random(&mut self) -> &mut fastrand::Rng {
        let machine = &mut *self.cpu.machine;
        machine.random.get_or_insert_with(|| fastrand::Rng::with_seed(machine.host.random_seed()))
    }
}

fn read_input_line(call: &mut Call) -> Outcome {
    let request = Request { descriptor: 0, state: Progress::ReadingLine(Vec::new()) };
    let request = call.cpu.machine.readers.submit(request, call.cpu.process.identity.pid);
    Err(Trap::Event(Event::Waits(Wait::Request(request), None)))
}

fn write(call: &mut Call, stream: Stream) -> Outcome {
    call.cpu.render(call.argument(0)?)?;
    call.cpu.write(stream).map(|()| Slot::EMPTY)
}

fn open_stream(call: &mut Call) -> Outcome {
    let path = call.printed(0)?;
    let file = call.ask(|system| system.open(&path, true))?.ok();
    let heap = &mut call.cpu.machine.heap;
    let stream = FileStream::new(file, &heap.meter);
    Ok(heap.alloc(Object::FileStream(Handle::new(stream.into()))))
}

/// The kernel puts a byte 0x01 before the one that was asked for, and programs skip it.
fn peek(call: &mut Call) -> Outcome {
    call.read_stream(|stream| Ok(vec![0x01, stream.peek()?.unwrap_or(0xff)]))
}

fn read_until(call: &mut Call) -> Outcome {
    let delimiter = call.stream().and(call.printed(1))?.first().copied();
    let delimiter = delimiter.ok_or_else(|| fault::plain("the delimiter is empty"))?;
    call.read_stream(|stream| stream.read_until(delimiter))
}

fn read_some(call: &mut Call) -> Outcome {
    let limit = index::unsigned(call.stream().and(call.integer(1))?).map_err(fault::Fault::from)?;
    call.read_stream(|stream| stream.read(limit))
}

fn write_stream(call: &mut Call) -> Outcome {
    let (stream, bytes) = (call.stream()?, call.printed(1)?);
    call.ask(|_| stream.borrow_mut().write(&bytes))?.map_err(|error| call.failure(&error))?;
    Ok(Slot::EMPTY)
}

fn open_port(call: &mut Call) -> Outcome {
    let path = call.printed(0)?;
    let file = call.ask(|system| system.open(&path, false))?.map_err(|error| {
        fault::named("IO_error", format!("unknown errno: {}", error_number(&error)))
    })?;
    let machine = &mut *call.cpu.machine;
    machine.last_descriptor += 1;
    let port = Port { descriptor: machine.last_descriptor, file: Some(file) };
    Ok(machine.heap.alloc(Object::Port(Handle::new(port.into()))))
}

fn sleep(call: &mut Call) -> Outcome {
    let value = call.argument(0)?;
    let seconds =
        value.number().ok_or_else(|| call.cpu.machine.heap.wrong_type("Number", value))?;
    let milliseconds = seconds.to_integer().saturating_mul(1000).clamp(0, u32::MAX.into());
    Err(Trap::Event(Event::Waits(Wait::Time, Some(milliseconds as u32))))
}

fn run_shell(call: &mut Call) -> Outcome {
    let command = call.printed(0)?;
    // Like C's `system`, it gives -1 if there is no process to run the command.
    Ok(i64::from(call.ask(|system| system.run_shell(&command))?.unwrap_or(-1)).into())
}

fn capture_output(call: &mut Call) -> Outcome {
    let elements = call.cpu.machine.heap.view::<Vector>(call.argument(0)?)?;
    let mut words = Vec::new();
    for element in elements.iter().map(Slot::peek).collect::<Vec<_>>() {
        call.cpu.render(element)?;
        words.push(call.cpu.machine.printed.clone());
    }
    // A program that cannot be started prints nothing.
    let Some((program, arguments)) = words.split_first() else { return call.string(Vec::new()) };
    let output = call.ask(|system| system.capture_output(program, arguments))?;
    call.string(output.unwrap_or_default())
}

fn list(call: &mut Call) -> Outcome {
    let directory = call.printed(0)?;
    let listed = call.ask(|system| {
        let paths = system.list(&directory)?;
        Ok(paths.into_iter().map(|path| (system.kind(&path), path)).collect::<Vec<_>>())
    })?;
    let listed = listed.map_err(|error| call.failure(&error))?;
    let machine = &mut *call.cpu.machine;
    let keys = ENTRY_FIELDS.map(|name| machine.program.module.symbols.get(name).map(Atom));
    let entries = listed.into_iter().map(|(kind, path)| {
        let is = |wanted| Slot::from(kind == Some(wanted));
        let values = [machine.heap.string(path), is(FileKind::Directory), is(FileKind::Regular)];
        machine.heap.alloc(Object::Struct(keys.into_iter().flatten().zip(values).collect()))
    });
    let entries = Object::Vector(entries.collect());
    Ok(machine.heap.alloc(entries))
}

fn normal_path(call: &mut Call) -> Outcome {
    let path = call.printed(0)?;
    call.string(paths::normal(&path))
}

fn relative_path(call: &mut Call) -> Outcome {
    let (path, base) = (call.printed(0)?, call.printed(1)?);
    call.string(paths::relative(&path, &base))
}

/// From the first bound up to, but not including, the second.
fn random_integer(call: &mut Call) -> Outcome {
    let (first, second) = (call.integer(0)?, call.integer(1)?);
    let value = match first.cmp(&second) {
        std::cmp::Ordering::Less => call.random().i64(first..second),
        std::cmp::Ordering::Equal => first,
        std::cmp::Ordering::Greater => call.random().i64(second..first),
    };
    Ok(value.into())
}

fn type_of(call: &mut Call) -> Outcome {
    let pointer = call.argument(0)?;
    if !matches!(pointer.kind(), Kind::Pointer | Kind::SentPointer) {
        return Err(fault::plain("expected a pointer as parameter 0").into());
    }
    let name = call.cpu.machine.heap.type_name(call.cpu.dereference(pointer)?).into();
    call.string(name)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stdlib::MODULES;

    #[test]
    fn exactly_the_declared_functions_are_implemented() {
        let mut count = 0;
        for module in MODULES.iter().filter(|module| module.name != NETWORK) {
            let lines = module.source.lines();
            let mut declared: Vec<_> =
                lines.filter_map(|it| it.strip_prefix(".signature: ")).collect();
            let natives = NATIVES.iter().filter(|native| native.belongs_to(module.name));
            let mut implemented: Vec<_> = natives.map(|native| native.name).collect();
            declared.sort_unstable();
            implemented.sort_unstable();
            assert_eq!(declared, implemented);
            count += declared.len();
        }
        assert_eq!(count, NATIVES.len());
    }
}
