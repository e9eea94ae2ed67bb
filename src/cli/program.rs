//! What `viua check`, `viua types` and `viua doc` take: a source or a module, among other files.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::Failure;
use super::check::walk::Input;
use super::config::real_folder;
use super::files::{self, LibraryPath};
use super::options::SourceArgs;
use crate::bytecode::{Image, Kind};
use crate::disassemble::disassemble;
use crate::imports::{Found, Libraries, Library};
use crate::lower::{Dialect, lower};
use crate::{Options, Source, Target};

/// A file to analyse without assembling it.
#[derive(Debug)]
pub(super) struct Program {
    /// Its text or, for a module, what `viua dis` prints.
    pub source: Source,
    pub options: Options,
    /// Whether it is a module, which must never be rewritten.
    pub is_compiled: bool,
}

impl Program {
    pub fn new(path: &Path, bytes: Vec<u8>, options: Options) -> Result<Self, Failure> {
        let name = path.to_string_lossy();
        let options = Options { target: Target::Either, verify_only: true, ..options };
        if !Image::is_module(&bytes) {
            return Ok(Self {
                source: Source::from_bytes(name, bytes),
                options,
                is_compiled: false,
            });
        }
        let disassembly = disassemble(&bytes).map_err(|error| Failure::Read {
            path: path.into(),
            source: io::Error::other(format!("the module is damaged {error}")),
        })?;
        let target = match disassembly.kind {
            Kind::Executable => Target::Executable,
            Kind::Library => Target::Library,
        };
        let options = Options { target, dialect: Some(Dialect::Current), ..options };
        Ok(Self { source: Source::new(name, disassembly.text), options, is_compiled: true })
    }
}

/// The files of one run, which may import one another without being built.
#[derive(Debug)]
pub(super) struct Siblings<'a> {
    inputs: &'a [Input],
    args: &'a SourceArgs,
    /// Each file under every tail of its path: `b`, `a/b` and so on up to the whole. A tail that
    /// several files share gives `None`. Built when the first import needs it.
    by_tail: OnceLock<FxHashMap<PathBuf, Option<&'a Input>>>,
}

impl<'a> Siblings<'a> {
    pub fn new(inputs: &'a [Input], args: &'a SourceArgs) -> Self {
        Self { inputs, args, by_tail: OnceLock::new() }
    }

    /// Where `importer` finds its modules: among these files, and then along `path`.
    pub fn of(&'a self, importer: &'a Input, path: LibraryPath) -> impl Libraries {
        Neighbourhood { siblings: self, importer, path }
    }

    fn ending_in(&self, tail: &Path) -> Option<&'a Input> {
        let index = || {
            let mut by_tail = FxHashMap::default();
            for input in self.inputs.iter().filter(|input| !input.is_stdin) {
                let stem = input.governed.path.with_extension("");
                let tails = stem.ancestors().skip(1).filter_map(|up| stem.strip_prefix(up).ok());
                for tail in tails.chain([stem.as_path()]) {
                    let known = by_tail.entry(tail.to_owned()).or_insert(Some(input));
                    // A source and the module beside it are one library.
                    *known = known.filter(|it| it.governed.path.with_extension("") == stem);
                }
            }
            by_tail
        };
        *self.by_tail.get_or_init(index).get(tail)?
    }
}

struct Neighbourhood<'a> {
    siblings: &'a Siblings<'a>,
    importer: &'a Input,
    path: LibraryPath,
}

impl Neighbourhood<'_> {
    /// The file for `a::b` is `a/b.asm`: under a library folder, under the folder nearest above the
    /// importer, or else wherever just one such file is.
    fn sibling(&self, name: &str) -> Option<&Input> {
        let stem = name.replace("::", "/");
        // By default, `asm --lib vector.asm` writes `Vector.module`.
        let uncapitalised =
            stem.split_at_checked(1).map(|(first, rest)| first.to_lowercase() + rest);
        [Some(stem), uncapitalised].into_iter().flatten().find_map(|stem| {
            let on_path = self.path.folders.iter().map(|folder| real_folder(folder).join(&stem));
            let above = self.importer.governed.path.ancestors().skip(1).map(|up| up.join(&stem));
            let mut tails = on_path.chain(above).chain([PathBuf::from(&stem)]);
            tails.find_map(|tail| self.siblings.ending_in(&tail))
        })
    }
}

impl Libraries for Neighbourhood<'_> {
    fn find(&self, name: &str) -> io::Result<Option<Found>> {
        let installed = self.path.find(name);
        let sibling = self.sibling(name).filter(|_| !matches!(installed, Ok(Some(Found::Native))));
        let Some(sibling) = sibling else { return installed };
        let path = sibling.path.to_string_lossy().into_owned();
        let bytes = files::read(&sibling.path).map_err(io::Error::other)?;
        if Image::is_module(&bytes) {
            return Ok(Some(Found::Bytecode(Library { path, bytes })));
        }
        let source = Source::from_bytes(path, bytes);
        let dialect = self.siblings.args.settings_of(&sibling.governed).options.dialect;
        // A program may well be named after the library that it tries out.
        let is_program = || {
            lower(&source, dialect, &mut Vec::new()).is_some_and(|it| it.mains().next().is_some())
        };
        if matches!(installed, Ok(Some(_))) && is_program() {
            return installed;
        }
        Ok(Some(Found::Source(source, dialect)))
    }
}
