//! Turns the file that `viua run` or `viua explore` is given into a program.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::exclude::Exclusions;
use super::files;
use super::options::SourceArgs;
use super::outcome::{Failure, Verdict, warn};
use super::output::ReportArgs;
use super::stdin::Stdin;
use super::walk::Input;
use super::workspace::Workspace;
use crate::bytecode::{Decoded, Image};
use crate::machine::{Abort, LoadError, Program};
use crate::report::run::Reporter;
use crate::source::Sources;
use crate::{Depth, Options, Source, check};

#[derive(Debug, clap::Args)]
pub(super) struct ExecutableArgs {
    /// The source or compiled module, or - for standard input, and then the arguments to give it
    #[arg(required = true, trailing_var_arg = true, value_names = ["FILE", "ARG"], num_args = 1..)]
    pub command_line: Vec<OsString>,

    /// Give the program this file as its standard input
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,

    /// Do not analyse a source first
    #[arg(long)]
    no_sa: bool,

    #[command(flatten)]
    report: ReportArgs,

    #[command(flatten)]
    source: SourceArgs,
}

pub(super) struct Executable {
    pub program: Program,
    pub arguments: Vec<Vec<u8>>,
    sources: Sources,
}

impl Executable {
    pub fn reporter(&self) -> Reporter<'_> {
        Reporter { program: &self.program, sources: &self.sources }
    }
}

impl ExecutableArgs {
    /// The input that `--input` names, or else `default`.
    pub fn input(&self, default: Stdin) -> Result<Stdin, Failure> {
        let Some(path) = &self.input else { return Ok(default) };
        if files::is_stream(path) {
            return Ok(Stdin::standard());
        }
        Stdin::file(path).map_err(|source| Failure::Read { path: path.clone(), source })
    }

    /// The program, unless the source has errors, which have then been printed.
    pub fn load(&self) -> Result<Option<Executable>, Failure> {
        let path = Path::new(&self.command_line[0]);
        let bytes = files::read(path)?;
        files::refuse_native(path, &bytes)?;
        let cannot_run = |problem| format!("cannot run `{}`: {problem}", path.display());
        let (program, sources) = if Image::is_module(&bytes) {
            let decoded = Decoded::read(&bytes)
                .map_err(|error| Failure::Damaged(cannot_run(format!("it is damaged {error}"))))?;
            let libraries = self.source.settings(path)?.libraries;
            (Program::from_module(decoded.module, &libraries), Sources::default())
        } else {
            let source = Source::from_bytes(path.to_string_lossy(), bytes);
            let exclusions = Exclusions::new(self.source.configs()?, &[])?;
            let libraries = Workspace::new(&self.source, &exclusions);
            let options = libraries.open(&Input::named(path, &exclusions.configs)?, &source);
            let depth = if self.no_sa { Depth::None } else { Depth::Check };
            let checked = check(&source, &Options { depth, ..options }, &libraries);
            self.report.print(&checked)?;
            if checked.has_errors() {
                return Ok(None);
            }
            let sources = checked.sources.clone();
            (Program::from_source(checked, &libraries), sources)
        };
        let program = program.map_err(|error| match error {
            LoadError::Damaged { .. } => Failure::Damaged(cannot_run(error.to_string())),
            _ => Failure::Usage(cannot_run(error.to_string())),
        })?;
        if let Some(first) = self.command_line.get(1).filter(|_| !program.takes_arguments()) {
            let first = first.display();
            warn(&format!(
                "`main/0` takes no arguments, so `{first}` is ignored; options go before the file"
            ))?;
        }
        let arguments = self.command_line.iter().map(|word| word.as_encoded_bytes().into());
        Ok(Some(Executable { program, arguments: arguments.collect(), sources }))
    }
}

impl Executable {
    /// Reports why the machine gave up. Only running out of memory is the program's fault.
    pub fn aborted(&self, abort: Abort) -> Result<Verdict, Failure> {
        match abort {
            Abort::Output(error) => Err(error.into()),
            Abort::Import(refusal) => Err(Failure::Usage(refusal.to_string())),
            Abort::Refused { function, at } => {
                let place = self.reporter().place(at);
                Err(Failure::Usage(format!("a replay cannot call `{function}` {place}")))
            }
            Abort::Memory => {
                writeln!(io::stderr(), "error: {abort}")?;
                Ok(Verdict::Fault)
            }
        }
    }
}
