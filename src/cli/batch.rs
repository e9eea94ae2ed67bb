//! The files that `viua check`, `viua types` and `viua doc` analyse in one run.

use super::outcome::Failure;
use super::walk::Input;
use super::workspace::Workspace;
use crate::bytecode::{FormatError, Image, Kind};
use crate::diagnostic::{Finding, Rule};
use crate::disassemble::disassemble;
use crate::lower::Dialect;
use crate::{CheckedFiles, Depth, Options, Source, Target, check_all, parallel};

/// Sources and modules to analyse without assembling them.
pub(super) struct Batch<'a> {
    workspace: Workspace<'a>,
    pub files: Vec<File<'a>>,
}

pub(super) struct File<'a> {
    pub input: &'a Input,
    /// Its text or, for a module, what `viua dis` prints.
    pub source: Source,
    options: Options,
    contents: Contents,
}

enum Contents {
    Source,
    Module(Kind),
    Damaged(FormatError),
}

impl<'a> Batch<'a> {
    /// The files with the bytes that `read` gives. Those that it fails on are added to `failures`.
    pub fn read(
        workspace: Workspace<'a>,
        inputs: impl Iterator<Item = &'a Input>,
        read: impl Fn(&Input) -> Result<Vec<u8>, Failure> + Send + Sync,
        depth: Depth,
        failures: &mut Vec<Failure>,
    ) -> Self {
        let opened =
            parallel::map(inputs.collect(), |input| Ok((input, open(input, read(input)?))));
        let opened = opened.into_iter().filter_map(|it| it.map_err(|it| failures.push(it)).ok());
        let files = opened.map(|(input, (source, contents))| {
            let configured = workspace.open(input, &source);
            let (target, dialect) = match contents {
                Contents::Module(Kind::Executable) => (Target::Executable, Some(Dialect::Current)),
                Contents::Module(Kind::Library) => (Target::Library, Some(Dialect::Current)),
                Contents::Source | Contents::Damaged(_) => (Target::Either, configured.dialect),
            };
            let options = Options { target, dialect, depth, verify_only: true, ..configured };
            File { input, source, options, contents }
        });
        Self { files: files.collect(), workspace }
    }

    pub fn check(&self) -> CheckedFiles {
        self.check_texts(&Vec::from_iter(self.files.iter().map(|file| file.source.clone())))
    }

    /// Checks the files as if they held these texts.
    pub fn check_texts(&self, texts: &[Source]) -> CheckedFiles {
        let options = self.files.iter().map(|file| file.options.clone());
        let inputs: Vec<_> = texts.iter().cloned().zip(options).collect();
        let mut checked = check_all(&inputs, &self.workspace);
        let CheckedFiles { sources, findings, .. } = &mut checked;
        // A disassembly must never be written over its module.
        for finding in findings.iter_mut() {
            let file = self.files.get(sources.index_of(finding.span));
            finding
                .fix
                .take_if(|_| file.is_some_and(|it| !matches!(it.contents, Contents::Source)));
        }
        for (source, file) in sources.iter().zip(&self.files) {
            if let Contents::Damaged(error) = &file.contents {
                let message = format!("this module is damaged {error}");
                let at = findings.partition_point(|it| it.span.start < source.base());
                findings.insert(at, Finding::new(Rule::InvalidImport, source.origin(), message));
            }
        }
        checked
    }
}

fn open(input: &Input, bytes: Vec<u8>) -> (Source, Contents) {
    let name = input.path.to_string_lossy();
    match Image::is_module(&bytes).then(|| disassemble(&bytes)) {
        None => (Source::from_bytes(name, bytes), Contents::Source),
        Some(Ok(module)) => (Source::new(name, module.text()), Contents::Module(module.kind)),
        Some(Err(error)) => (Source::new(name, "; A damaged module.\n"), Contents::Damaged(error)),
    }
}
