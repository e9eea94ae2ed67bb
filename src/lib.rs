//! An assembler for Viua VM with a type-aware static analyser.
//!
//! [`check`] takes a source as far as it can and gives its findings; [`Checked::image`] then
//! gives the module. The library does no I/O. The commands and the language server, which do, are
//! behind the default feature `cli`.
//!
//! ```
//! use viua_asm::{Options, Source, check, imports::NoLibraries};
//!
//! let text = "\
//! .function: main/0
//!     text %1 local \"hello\"
//!     print %1 local
//!     izero %0 local
//!     return
//! .end
//! ";
//! let checked = check(&Source::new("hello.asm", text), &Options::default(), &NoLibraries);
//! assert!(checked.findings.is_empty());
//! assert!(checked.image().unwrap().to_bytes().starts_with(b"VIUA\0E"));
//! ```

// Without the commands, a few helpers that only they call are left over.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

pub mod bytecode;
pub mod diagnostic;
pub mod disassemble;
pub mod fix;
pub mod format;
pub mod imports;
pub mod ir;
pub mod isa;
pub mod machine;
pub mod report;
pub mod source;
pub mod symbol;

// Only this repository's binaries, tests and fuzz targets use these. Any release may change them.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[doc(hidden)]
pub mod docgen;
#[doc(hidden)]
pub mod lower;
#[doc(hidden)]
pub mod stdlib;
#[doc(hidden)]
pub mod syntax;

mod analysis;
mod annotations;
mod graph;
mod limits;
#[cfg(feature = "cli")]
mod lsp;
mod parallel;
mod pipeline;
mod semantics;
mod types;

pub use analysis::{Descriptions, Signature, TypeDefinition, TypeNote};
#[doc(inline)]
pub use lower::Dialect;
pub use pipeline::{Checked, CheckedFile, CheckedFiles, Depth, Options, Target, check, check_all};
pub use source::Source;
