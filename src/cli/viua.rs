//! `viua`: every command but the assembler.

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Tools for Viua VM assembly.
#[derive(Debug, Parser)]
#[command(name = "viua", version)]
pub(super) struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, Subcommand)]
enum Command {}

/// Runs `viua` on the process's arguments.
pub fn main() -> ExitCode {
    let _ = Args::try_parse();
    ExitCode::from(2)
}
