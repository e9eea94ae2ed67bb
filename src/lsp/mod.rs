//! The language server: a thin edge over the library, as the command line is.
//!
//! A file is checked whole at each edit. That is done only when no newer edit is waiting, so a burst
//! of edits costs one check. What the user has asked for, such as a completion, is answered first.
//!
//! | Module | Its job |
//! |---|---|
//! | `server`, `client` | The message loop; what the client can do |
//! | `workspace`, `analysis` | The open documents, and what checking each one gave |
//! | `file`, `lines`, `cursor` | One text: its tokens and names; its positions; the phrase at a position |
//! | `types` | All that the server asks of the analyser |
//! | `features` | One module for each group of requests |

mod analysis;
mod client;
mod cursor;
mod features;
mod file;
mod lines;
mod markup;
mod server;
mod types;
mod workspace;

use std::path::{Path, PathBuf};

pub use self::server::{Error, serve};
use crate::{Checked, Depth, Source};

/// The files and the configuration around the editor's buffers.
pub trait Host {
    /// The one path by which the host knows a file, however the client reached it.
    fn real_path(&self, path: &Path) -> PathBuf;

    /// The real path of the source that a check has given this name, unless it is built in.
    fn path_of(&self, name: &str) -> Option<PathBuf>;

    /// Whether a `viua.toml` governs a file.
    fn is_in_project(&self, path: &Path) -> bool;

    /// The real paths of the sources under a folder.
    fn sources_in(&self, folder: &Path) -> Vec<PathBuf>;

    /// A file as it is on disk.
    fn read(&self, path: &Path) -> Option<Source>;

    /// Checks a file with its imports, under the configuration as it is now.
    ///
    /// # Errors
    ///
    /// What is wrong with the configuration.
    fn check(&self, job: &Job<'_>) -> Result<Checked, String>;
}

/// A file to check, and what the editor knows better than the disk.
pub struct Job<'a> {
    /// The file's real path.
    pub path: &'a Path,
    /// Its text.
    pub source: &'a Source,
    /// How far to analyse it.
    pub depth: Depth,
    /// The open buffers, which stand in for their files.
    pub open: &'a [(&'a Path, &'a Source)],
    /// Lists the workspace's sources, among which an import is sought as a last resort.
    pub companions: &'a dyn Fn() -> &'a [PathBuf],
}
