//! `asm`, `viua check` and `viua explain`, run as their users run them.

mod asm;
mod check;
#[path = "../common/mod.rs"]
mod common;
mod config;
mod declarations;
mod drawing;
mod files;
mod fix;
mod formats;
#[cfg(target_os = "linux")]
mod hardship;
mod kernel_bugs;
mod possible;
mod rules;
mod search;
mod suppression;
