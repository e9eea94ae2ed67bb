//! The commands: arguments, files and every other kind of I/O.

pub mod asm;
mod atomic;
mod batch;
mod build;
mod check;
mod choices;
mod completions;
mod config;
mod dis;
mod doc;
mod exclude;
mod executable;
mod explain;
mod explore;
mod files;
mod fmt;
mod ignores;
mod interrupt;
mod libraries;
mod lsp;
mod options;
mod outcome;
mod output;
mod run;
mod stdin;
mod streams;
mod system;
mod terminal;
mod threads;
pub mod viua;
mod walk;
mod workspace;

use self::outcome::{Failure, Verdict, execute, warn};
