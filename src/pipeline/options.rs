//! What a command asks of the pipeline.

use crate::analysis::Depth;
use crate::diagnostic::Levels;
use crate::lower::Dialect;

/// What a source is to become.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Target {
    /// A program, which needs a main function.
    #[default]
    Executable,
    /// A module to link or import.
    Library,
    /// An executable if it has a main function, and otherwise a library.
    Either,
}

/// What to do with a source.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// What it is to become.
    pub target: Target,
    /// Its dialect, or `None` to go by its text.
    pub dialect: Option<Dialect>,
    /// How far to analyse it.
    pub depth: Depth,
    /// Whether no module is wanted, so that the class instructions of 2017 are only warnings.
    pub verify_only: bool,
    /// What each rule's findings count as.
    pub levels: Levels,
}
