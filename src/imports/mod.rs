//! Brings in the modules that a source links or imports, and checks the names that it uses.

mod names;
mod resolve;

use std::io;
use std::ops::Range;

use indexmap::IndexSet;

pub(crate) use self::names::check_signatures;
pub(crate) use self::resolve::resolve;
use crate::bytecode::Image;
use crate::ir::BodyId;
use crate::lower::Dialect;
use crate::source::{Source, Span};

/// A compiled module's file.
#[derive(Clone, Debug)]
pub struct Library {
    /// What to call it in messages.
    pub path: String,
    /// Its contents.
    pub bytes: Vec<u8>,
}

/// What a module name stands for.
#[derive(Debug)]
pub enum Found {
    /// A `.module` file.
    Bytecode(Library),
    /// The source of a library that need not be built first, and its dialect if that is given.
    Source(Source, Option<Dialect>),
    /// A `.so` file, whose functions stay unknown.
    Native,
    /// The very library that is being checked.
    Itself,
}

/// Where the other modules come from.
pub trait Libraries {
    /// The modules to link whatever the source says.
    fn given(&self) -> &[Library] {
        &[]
    }

    /// Looks up a name such as `std::vector`.
    ///
    /// # Errors
    ///
    /// If the module exists but cannot be read.
    fn find(&self, name: &str) -> io::Result<Option<Found>>;
}

/// No other modules at all.
#[derive(Clone, Copy, Debug)]
pub struct NoLibraries;

impl Libraries for NoLibraries {
    fn find(&self, _: &str) -> io::Result<Option<Found>> {
        Ok(None)
    }
}

/// The outcome of resolving a source's imports.
#[derive(Debug, Default)]
pub(crate) struct Imports {
    /// The modules to link statically, in order.
    pub linked: Vec<Image>,
    /// The modules for the kernel to load, in order.
    pub dynamic: IndexSet<String>,
    /// Whether code can arrive that is not in the output.
    pub loads_at_run_time: bool,
    /// How many of the module's bodies go into the output: its own and the linked ones.
    output_bodies: usize,
    /// The modules whose bodies were added.
    added: Vec<Added>,
    /// The names of those that were found by name.
    seen_through: IndexSet<String>,
    /// Whether a module is native, or to be found only at run time, and so may define any name.
    has_opaque_module: bool,
    /// Whether a module failed to load, or is a source with mistakes of its own.
    is_incomplete: bool,
}

#[derive(Debug)]
struct Added {
    path: String,
    /// The directive or instruction that led to it.
    span: Span,
    bodies: Range<u32>,
}

impl Imports {
    pub fn is_in_output(&self, id: BodyId) -> bool {
        id.index() < self.output_bodies
    }
}
