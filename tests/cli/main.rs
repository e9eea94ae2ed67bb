//! `asm`, `viua check` and `viua explain`, run as their users run them.

mod asm;
mod check;
mod config;
mod drawing;
mod files;
mod fix;
mod formats;
#[cfg(target_os = "linux")]
mod hardship;
mod project;
mod rules;
mod suppression;
