//! Documentation: the instruction reference, and what the analyser believes of a user's code.
//!
//! [`Reference`], [`Project`] and [`Listing`] hold the facts, and their `Serialize` forms are the
//! JSON formats. [`markdown`], [`site`] and [`terminal`] only lay those facts out.

mod entry;
mod examples;
mod highlight;
mod listing;
pub mod markdown;
mod project;
mod prose;
mod reference;
mod search;
pub mod site;
pub mod terminal;

pub use self::entry::{Entry, OperandEntry, Outcome, Raised, Spelling};
pub use self::examples::Example;
pub use self::listing::Listing;
pub use self::project::{File, Function, Link, Project};
pub use self::reference::{Chapter, Reference, TypeEntry};
