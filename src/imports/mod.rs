//! Brings in the sources and modules that a source imports, and checks the names that it uses.
//!
//! | Step | Module |
//! |---|---|
//! | Lower a source, or decode a module, once in a run | `unit` |
//! | Follow every import to its unit | `load` |
//! | List what one program links and loads | `closure` |
//! | Find which unit defines a name, and report the names that none or two define | `index`, `names`, `link` |
//! | Join the units that are analysed together into one module | `group` |

mod closure;
mod group;
mod index;
mod libraries;
mod link;
mod load;
mod names;
mod unit;

pub(crate) use self::closure::Closure;
pub(crate) use self::group::{Group, Joined, Part, groups};
pub(crate) use self::index::Index;
pub use self::libraries::{Found, Libraries, Library, NoLibraries, SourceOptions};
pub(crate) use self::link::{check_static_links, linked_image};
pub(crate) use self::load::{Loaded, load};
pub(crate) use self::names::NameChecker;
pub(crate) use self::unit::describes_native_module;
pub(crate) use self::unit::{Contents, Unit, UnitId};
