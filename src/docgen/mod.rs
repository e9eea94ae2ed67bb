//! Documentation: the instruction reference, and what the analyser believes of a user's code.
//!
//! [`Reference`], [`Project`] and [`Listing`] hold the facts, and their `Serialize` forms are the
//! JSON formats. [`markdown`], [`site`], [`terminal`] and [`topics`] only lay those facts out.

mod directives;
mod entry;
mod examples;
mod highlight;
mod keywords;
mod listing;
pub mod markdown;
mod native;
mod page_names;
mod project;
mod prose;
mod reference;
mod search;
pub mod site;
pub mod terminal;
pub mod topics;

pub use self::directives::Directive;
pub use self::entry::{Entry, OperandEntry, Outcome, Raised, Spelling};
pub use self::examples::Example;
pub use self::listing::Listing;
pub use self::native::{NativeFunction, NativeModule};
pub use self::project::{File, Function, Link, Project};
pub use self::reference::{Chapter, Reference, TypeEntry};
