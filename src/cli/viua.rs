//! `viua`: every command but the assembler. Each has a file of its own.

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use super::outcome::execute;

/// Tools for Viua VM assembly.
#[derive(Debug, Parser)]
#[command(name = "viua", version, args_override_self = true)]
pub(super) struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, Subcommand)]
enum Command {
    Check(super::check::Args),
    Build(super::build::Args),
    Fmt(super::fmt::Args),
    Doc(super::doc::DocArgs),
    Types(super::doc::TypesArgs),
    Run(super::run::Args),
    Explore(super::explore::Args),
    Dis(super::dis::Args),
    Explain(super::explain::Args),
    Lsp(super::lsp::Args),
    Completions(super::completions::Args),
}

/// Runs `viua` on the process's arguments.
pub fn main() -> ExitCode {
    execute(|args: Args| match args.command {
        Command::Check(args) => args.run(),
        Command::Build(args) => args.run(),
        Command::Fmt(args) => args.run(),
        Command::Doc(args) => args.run(),
        Command::Types(args) => args.run(),
        Command::Run(args) => args.run(),
        Command::Explore(args) => args.run(),
        Command::Dis(args) => args.run(),
        Command::Explain(args) => args.run(),
        Command::Lsp(args) => args.run(),
        Command::Completions(args) => args.run(Args::command(), super::asm::Args::command()),
    })
}
