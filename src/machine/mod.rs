//! An interpreter over the IR: it runs programs by the rules of `spec/machine.md`.
//!
//! Nothing in the assembler or the analyser depends on it. It reaches the outside only through a
//! [`Host`], and no program can make it panic.
//!
//! ```
//! use viua_asm::machine::{self, Ending, MemoryHost, Program};
//! use viua_asm::{Options, Source, check, imports::NoLibraries};
//!
//! let text = ".function: main/0\n print (integer %1 42)\n izero %0\n return\n.end";
//! let checked = check(&Source::new("answer.asm", text), &Options::default(), &NoLibraries);
//! let program = Program::from_source(checked, &NoLibraries)?;
//!
//! let mut host = MemoryHost::default();
//! let ending = machine::run(&program, &[b"answer".to_vec()], &mut host, None)?;
//! assert!(matches!(ending, Ending::Exit(0)));
//! assert_eq!(host.output, b"42\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bits;
mod code;
pub mod explore;
mod fault;
mod fields;
mod files;
mod heap;
mod host;
mod inspect;
mod instructions;
mod interpreter;
mod meter;
mod natives;
mod object;
mod outcome;
mod process;
mod program;
mod requests;
mod scheduler;
mod shortcuts;
mod show;
mod text;
mod value;

pub use self::host::{File, FileKind, Host, MemoryHost, Refusal, Stream, System};
pub use self::outcome::{
    Abort, Blocked, Crash, Effect, Ending, Identity, LoadError, Location, Need, Snapshot, Traced,
    Unfinished,
};
pub use self::program::Program;
pub use self::scheduler::run;
pub use self::value::Pid;

/// How many calls a process may have in progress, besides the one with which it started.
pub const MAX_CALL_DEPTH: usize = 8192;
/// How many entered blocks a chain of calls may have.
pub const MAX_BLOCK_DEPTH: usize = 65_536;
/// The width of the widest bit string that an instruction may ask for.
pub const MAX_BITS: u64 = 1 << 24;
/// The length of the longest printed form of a container.
pub const MAX_PRINTED_BYTES: usize = 64 << 20;
/// About how many bytes a program's values, registers and processes may take together.
pub const MAX_MEMORY: usize = 1 << 30;
