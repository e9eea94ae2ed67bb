//! What `viua check`, `viua types` and `viua doc` take: a source or a module.

use std::path::Path;

use crate::bytecode::{FormatError, Image, Kind};
use crate::diagnostic::{Finding, Rule};
use crate::disassemble::disassemble;
use crate::imports::Libraries;
use crate::lower::Dialect;
use crate::source::Span;
use crate::{Checked, Options, Source, Target, check};

/// A file to analyse without assembling it.
#[derive(Debug)]
pub(super) struct Program {
    /// Its text or, for a module, what `viua dis` prints.
    pub source: Source,
    pub options: Options,
    contents: Contents,
}

#[derive(Debug)]
enum Contents {
    Source,
    Module,
    Damaged(FormatError),
}

impl Program {
    pub fn new(path: &Path, bytes: Vec<u8>, options: Options) -> Self {
        let name = path.to_string_lossy();
        let mut options = Options { target: Target::Either, verify_only: true, ..options };
        let (source, contents) = match Image::is_module(&bytes).then(|| disassemble(&bytes)) {
            None => (Source::from_bytes(name, bytes), Contents::Source),
            Some(Ok(disassembly)) => {
                options.dialect = Some(Dialect::Current);
                options.target = match disassembly.kind {
                    Kind::Executable => Target::Executable,
                    Kind::Library => Target::Library,
                };
                (Source::new(name, disassembly.text()), Contents::Module)
            }
            Some(Err(error)) => {
                (Source::new(name, "; A damaged module.\n"), Contents::Damaged(error))
            }
        };
        Self { source, options, contents }
    }

    /// Runs the pipeline, minding what the file really holds.
    pub fn check(&self, libraries: &dyn Libraries) -> Checked {
        let mut checked = check(&self.source, &self.options, libraries);
        match &self.contents {
            Contents::Source => {}
            // Its disassembly must never be written over it.
            Contents::Module => checked.findings.iter_mut().for_each(|finding| finding.fix = None),
            Contents::Damaged(error) => {
                let message = format!("this module is damaged {error}");
                checked.findings.push(Finding::new(Rule::InvalidImport, Span::default(), message));
            }
        }
        checked
    }
}
