//! How the pipeline asks its caller for a module, so that it need not know about files.

use std::io;
use std::sync::Arc;

use crate::diagnostic::Levels;
use crate::lower::Dialect;
use crate::source::Source;

/// A compiled module's file.
#[derive(Clone, Debug)]
pub struct Library {
    /// What to call it in messages. Two libraries with one path are the same library.
    pub path: String,
    /// Its contents.
    pub bytes: Arc<[u8]>,
}

/// The settings that can differ between the sources of one program.
#[derive(Clone, Debug, Default)]
pub struct SourceOptions {
    /// Its dialect, or `None` to go by its text.
    pub dialect: Option<Dialect>,
    /// What each rule's findings in it count as.
    pub levels: Levels,
}

/// What a module name stands for.
#[derive(Debug)]
pub enum Found {
    /// A `.module` file.
    Bytecode(Library),
    /// The source of a library, or the description of a native module. Two sources with one name
    /// are the same source.
    Source(Source, SourceOptions),
    /// A `.so` file. Its functions stay unknown, unless it belongs to the standard library.
    Native,
    /// An earlier build of the library that is being assembled.
    Itself,
}

/// Where the other modules come from.
pub trait Libraries {
    /// The modules to link whatever the source says.
    fn given(&self) -> &[Library] {
        &[]
    }

    /// Looks up a name such as `std::vector` for the source or library that is called `importer`.
    ///
    /// # Errors
    ///
    /// If the module exists but cannot be read.
    fn find(&self, name: &str, importer: &str) -> io::Result<Option<Found>>;

    /// Why a module that is nearly there was not found, and what to do about it.
    fn advice(&self, _name: &str, _importer: &str) -> Option<String> {
        None
    }
}

/// No other modules at all.
#[derive(Clone, Copy, Debug)]
pub struct NoLibraries;

impl Libraries for NoLibraries {
    fn find(&self, _: &str, _: &str) -> io::Result<Option<Found>> {
        Ok(None)
    }
}
