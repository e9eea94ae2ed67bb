//! `asm`: the assembler.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Parser, ValueEnum};

use super::choices::Selector;
use super::files;
use super::options::{Settings, SourceArgs};
use super::outcome::{Failure, Verdict, execute};
use super::output::{ReportArgs, for_stdout};
use crate::bytecode::Image;
use crate::diagnostic::Rule;
use crate::imports::Library;
use crate::ir::escape;
use crate::{Checked, Depth, Options, Target, check};

/// Checks a Viua VM assembly file and assembles it into a module.
#[derive(Debug, Parser)]
#[command(name = "asm", version, args_override_self = true)]
pub(super) struct Args {
    /// The source to assemble, or - for standard input
    file: PathBuf,

    /// Compiled libraries to link statically
    modules: Vec<PathBuf>,

    /// Where to write the module, or - for standard output [default: a.out, or Name.module with --lib]
    #[arg(short, long, value_name = "FILE")]
    out: Option<PathBuf>,

    /// Make a library instead of an executable
    #[arg(short = 'c', long)]
    lib: bool,

    /// Only check the source; write nothing
    #[arg(short = 'C', long)]
    verify: bool,

    /// Analyse the source (the default)
    #[arg(long, overrides_with = "no_sa")]
    new_sa: bool,

    /// Do not analyse the source
    #[arg(long, overrides_with = "new_sa")]
    no_sa: bool,

    /// Drop the functions and blocks that the entry point cannot reach, linked ones included
    #[arg(long, conflicts_with_all = ["lib", "size", "meta"])]
    strip_unused: bool,

    /// Print the size in bytes of the source's own code; write nothing
    #[arg(long)]
    size: bool,

    /// Print the `.info:` entries; write nothing
    #[arg(long)]
    meta: bool,

    /// Say what is written
    #[arg(short, long)]
    verbose: bool,

    /// Turn a check off
    #[arg(short = 'W', value_name = "CHECK")]
    silenced: Vec<Silenced>,

    #[command(flatten)]
    report: ReportArgs,

    #[command(flatten)]
    source: SourceArgs,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Silenced {
    UnusedValue,
    UnusedRegister,
}

/// Runs `asm` on the process's arguments.
pub fn main() -> ExitCode {
    execute(Args::run)
}

impl Args {
    fn run(mut self) -> Result<Verdict, Failure> {
        self.source.allow.extend(self.silenced.iter().map(|silenced| {
            Selector::Rule(match silenced {
                Silenced::UnusedValue => Rule::UnusedValue,
                Silenced::UnusedRegister => Rule::UnusedRegister,
            })
        }));
        let source = files::read_assembly(&self.file)?;
        let Settings { options, mut libraries } = self.source.settings(&self.file)?;
        libraries.given =
            self.modules.iter().map(|path| read_module(path)).collect::<Result<_, _>>()?;
        libraries.earlier_build = self.earlier_build();
        let mut checked = check(&source, &self.options(options), &libraries);
        if self.size || self.meta {
            // Both are about the source alone.
            checked.findings.retain(|finding| finding.rule != Rule::InvalidImport);
        }

        self.report.print(&checked)?;
        let verdict = if checked.has_errors() {
            Verdict::Fault
        } else {
            self.emit(&checked).map(|()| Verdict::Success)?
        };
        // The process is about to end, and freeing a large module piece by piece takes a while.
        std::mem::forget((source, checked));
        Ok(verdict)
    }

    fn output(&self) -> Result<PathBuf, Failure> {
        match &self.out {
            Some(out) => Ok(out.clone()),
            None if !self.lib => Ok("a.out".into()),
            None if files::is_stream(&self.file) => {
                Err(Failure::Usage("a library from standard input needs `--out`".into()))
            }
            None => Ok(library_name(&self.file)),
        }
    }

    /// The file that a library replaces, if it is named after the source.
    fn earlier_build(&self) -> Option<PathBuf> {
        let out = self.output().ok().filter(|_| self.lib)?;
        let is_namesake = out.file_stem()?.eq_ignore_ascii_case(self.file.file_stem()?);
        out.canonicalize().ok().filter(|_| is_namesake)
    }

    fn options(&self, configured: Options) -> Options {
        Options {
            target: match (self.lib, self.size || self.meta) {
                (true, _) => Target::Library,
                (false, true) => Target::Either,
                (false, false) => Target::Executable,
            },
            depth: if self.no_sa { Depth::None } else { Depth::Check },
            verify_only: (self.verify || self.meta) && !self.size,
            ..configured
        }
    }

    fn emit(&self, checked: &Checked) -> Result<(), Failure> {
        let mut stdout = io::stdout().lock();
        if self.size {
            writeln!(stdout, "{}", checked.code_size())?;
        } else if self.meta {
            for (key, value) in &checked.module.metadata {
                let entry = format!("{key} = {}\n", escape::quote(value));
                stdout.write_all(for_stdout(&entry).as_bytes())?;
            }
        } else if !self.verify
            && let Some(mut image) = checked.image()
        {
            let out = self.output()?;
            let stripped = self.strip_unused.then(|| checked.strip_unused(&mut image));
            files::write(&out, |mut file| image.write(&mut file))?;
            match stripped {
                Some(Some(savings)) => writeln!(io::stderr(), "stripped {savings}")?,
                Some(None) => writeln!(
                    io::stderr(),
                    "stripped nothing: the program loads modules as it runs, and they may name any function"
                )?,
                None => {}
            }
            if self.verbose {
                let (functions, blocks, bytes) =
                    (image.functions.len(), image.blocks.len(), image.code.len());
                writeln!(
                    io::stderr(),
                    "wrote `{}`: {functions} functions, {blocks} blocks, {bytes} bytes of code",
                    out.display()
                )?;
            }
        }
        Ok(())
    }
}

/// Reads a module to link, and names the mistake if it is another kind of file.
fn read_module(path: &Path) -> Result<Library, Failure> {
    let library = files::read_library(path)?;
    files::refuse_native(path, &library.bytes)?;
    if files::has_source_extension(path) && !Image::is_module(&library.bytes) {
        return Err(Failure::Usage(format!(
            "`{}` is a second source, and `asm` takes only one; assemble it with `--lib` and name \
             its module here, or import it and use `viua build`",
            library.path
        )));
    }
    Ok(library)
}

/// A library is named after its source, capitalised unless the path starts with a folder.
fn library_name(source: &Path) -> PathBuf {
    let module = source.with_extension("module");
    match module.to_str().and_then(|name| name.split_at_checked(1)) {
        Some((first, rest)) if module.components().count() == 1 => {
            format!("{}{rest}", first.to_ascii_uppercase()).into()
        }
        _ => module,
    }
}
