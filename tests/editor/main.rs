//! The formatter, and the language server through the real `viua lsp`.

#[path = "../common/mod.rs"]
mod common;

mod actions;
mod client;
mod completion;
mod findings;
mod format;
mod navigation;
mod protocol;
mod reading;
