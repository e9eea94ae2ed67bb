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

pub mod analysis;
mod annotations;
pub mod bytecode;
#[cfg(feature = "cli")]
pub mod cli;
pub mod diagnostic;
pub mod disassemble;
pub mod docgen;
pub mod fix;
pub mod format;
pub mod graph;
pub mod imports;
pub mod ir;
pub mod isa;
mod limits;
pub mod lower;
#[cfg(feature = "cli")]
mod lsp;
pub mod machine;
mod parallel;
mod pipeline;
pub mod report;
pub mod semantics;
pub mod source;
pub mod stdlib;
pub mod symbol;
pub mod syntax;
mod types;

pub use pipeline::{Checked, CheckedFile, CheckedFiles, Depth, Options, Target, check, check_all};
pub use source::Source;
