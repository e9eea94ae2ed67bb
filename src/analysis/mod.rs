//! The static analyser.

mod describe;

pub use self::describe::{Descriptions, Signature, TypeNote};
use crate::diagnostic::Finding;
use crate::ir::{BodyId, Module};

/// What lies outside the module.
#[derive(Clone, Copy, Debug)]
pub struct World {
    /// Where an executable starts.
    pub main: Option<BodyId>,
    /// Whether there can be callers, senders and writers that we cannot see.
    pub is_open: bool,
}

/// Adds the module's faults to `findings`. Its spans refer to `text`.
pub fn analyse(
    _module: &Module,
    _text: &str,
    _world: World,
    _describe: bool,
    _findings: &mut Vec<Finding>,
) -> Descriptions {
    Descriptions::default()
}
