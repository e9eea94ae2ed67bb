//! Finds imports for the commands that take a library's source in place of its built module.

use std::cell::{OnceCell, RefCell};
use std::collections::hash_map::Entry;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::config::{self, Governed, real_folder};
use super::exclude::Exclusions;
use super::files;
use super::libraries::{Built, LibraryPath, source_names};
use super::options::SourceArgs;
use super::walk::Input;
use crate::diagnostic::Level;
use crate::imports::{Found, Libraries, Library, SourceOptions, describes_native_module};
use crate::lower::lower;
use crate::{Options, Source};

/// The sources and modules of one run. Each file is read once.
pub(super) struct Workspace<'a> {
    args: &'a SourceArgs,
    exclusions: &'a Exclusions,
    here: PathBuf,
    state: RefCell<State>,
}

#[derive(Default)]
struct State {
    /// By real path.
    sources: FxHashMap<OsString, Rc<Known>>,
    modules: FxHashMap<PathBuf, Library>,
    /// Where each source and module looks for its imports, by its name.
    importers: FxHashMap<String, Importer>,
    /// By the folder of the importing source.
    searches: FxHashMap<OsString, Rc<Search>>,
    /// The real paths of the opened sources, by file name.
    opened: FxHashMap<OsString, Vec<PathBuf>>,
}

struct Known {
    source: Source,
    governed: Governed,
    options: SourceOptions,
    is_program: OnceCell<bool>,
}

/// What a module name stands for.
enum File {
    Source(Rc<Known>),
    Built(Built),
}

#[derive(Clone)]
struct Importer {
    own: Rc<Search>,
    /// That of the opened source that first led to it, which is tried second.
    outer: Rc<Search>,
}

/// Where the sources of one folder look for imports.
struct Search {
    built: LibraryPath,
    /// The folder, and those above it up to the root of its project.
    above: Vec<PathBuf>,
}

impl<'a> Workspace<'a> {
    pub fn new(args: &'a SourceArgs, exclusions: &'a Exclusions) -> Self {
        Self { args, exclusions, here: real_folder(Path::new(".")), state: RefCell::default() }
    }

    /// Makes `source` stand for an input's file, whatever is on the disk, and gives its options.
    pub fn open(&self, input: &Input, source: &Source) -> Options {
        let (state, governed) = (&mut *self.state.borrow_mut(), &input.governed);
        let (options, search) = (self.args.options_of(governed), self.search(state, governed));
        state
            .importers
            .insert(source.name().into(), Importer { own: search.clone(), outer: search });
        let known = Known {
            source: source.clone(),
            governed: governed.clone(),
            options: SourceOptions { dialect: options.dialect, levels: options.levels.clone() },
            is_program: OnceCell::new(),
        };
        let real = input.real_path();
        if state.sources.insert(real.into(), known.into()).is_none() && !input.is_stdin {
            let name = real.file_name().unwrap_or_default();
            state.opened.entry(name.into()).or_default().push(real.into());
        }
        options
    }

    fn search(&self, state: &mut State, source: &Governed) -> Rc<Search> {
        let folder = source.path.parent().unwrap_or(&source.path);
        let search = state.searches.entry(folder.into()).or_insert_with(|| {
            let is_marked =
                |it: &Path| [config::FILE_NAME, ".git"].iter().any(|m| it.join(m).exists());
            let root = folder.ancestors().position(is_marked);
            let root = root.or_else(|| folder.ancestors().position(|it| it == self.here));
            let above = folder.ancestors().take(root.unwrap_or(0) + 1).map(PathBuf::from).collect();
            Rc::new(Search { built: self.args.library_path(source), above })
        });
        search.clone()
    }

    /// A source wins over a built module, unless it cannot be what that was built from.
    fn find_in(&self, state: &mut State, name: &str, search: &Search) -> io::Result<Option<File>> {
        let folders = || search.built.folders.iter().chain(&search.above);
        let mut paths = source_names(name).flat_map(|file| folders().map(move |it| it.join(&file)));
        let path =
            paths.find(|path| state.sources.contains_key(path.as_os_str()) || path.is_file());
        let known = path.map(|path| self.read(state, &path)).transpose()?;
        Ok(match (known, search.built.built(name)) {
            (Some(known), Some(built @ Built::Bytecode(_))) if known.is_program() => {
                Some(File::Built(built))
            }
            (Some(known), Some(Built::Native)) if !describes_native_module(&known.source) => {
                Some(File::Built(Built::Native))
            }
            (known, built) => known.map(File::Source).or(built.map(File::Built)),
        })
    }

    fn read(&self, state: &mut State, path: &Path) -> io::Result<Rc<Known>> {
        if let Some(known) = state.sources.get(path.as_os_str()) {
            return Ok(known.clone());
        }
        let real = path.canonicalize()?;
        let known = match state.sources.entry(real.clone().into()) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(place) => place.insert(self.load(path, &real)?.into()).clone(),
        };
        state.sources.insert(path.into(), known.clone());
        Ok(known)
    }

    fn load(&self, path: &Path, real: &Path) -> io::Result<Known> {
        let is_excluded = self.exclusions.hides(path, false);
        let governed = self.exclusions.configs.governing(path).map_err(io::Error::other)?;
        let Options { dialect, mut levels, .. } = self.args.options_of(&governed);
        if is_excluded {
            levels = Default::default();
            levels.set_warnings(Level::Allow);
        }
        let name = real.strip_prefix(&self.here).unwrap_or(real).to_string_lossy();
        let source = Source::from_bytes(name, files::read(path).map_err(io::Error::other)?);
        Ok(Known {
            source,
            governed,
            options: SourceOptions { dialect, levels },
            is_program: OnceCell::new(),
        })
    }
}

impl Libraries for Workspace<'_> {
    fn find(&self, name: &str, importer: &str) -> io::Result<Option<Found>> {
        let state = &mut *self.state.borrow_mut();
        let Some(Importer { own, outer }) = state.importers.get(importer).cloned() else {
            return Ok(None);
        };
        let mut file = self.find_in(state, name, &own)?;
        if file.is_none() && !Rc::ptr_eq(&own, &outer) {
            file = self.find_in(state, name, &outer)?;
        }
        let file = file.or_else(|| source_names(name).find_map(|tail| state.only_opened(&tail)));
        Ok(Some(match file {
            Some(File::Source(known)) => {
                if !state.importers.contains_key(known.source.name()) {
                    let own = self.search(state, &known.governed);
                    state.importers.insert(known.source.name().into(), Importer { own, outer });
                }
                Found::Source(known.source.clone(), known.options.clone())
            }
            Some(File::Built(Built::Bytecode(path))) => {
                let library = state.module(&path)?;
                state.importers.entry(library.path.clone()).or_insert(Importer { own, outer });
                Found::Bytecode(library)
            }
            Some(File::Built(Built::Native)) => Found::Native,
            None => return Ok(None),
        }))
    }

    fn advice(&self, name: &str, importer: &str) -> Option<String> {
        self.state.borrow().importers.get(importer)?.own.built.near_miss(name)
    }
}

impl State {
    fn module(&mut self, path: &Path) -> io::Result<Library> {
        Ok(match self.modules.entry(path.canonicalize()?) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(place) => {
                place.insert(files::read_library(path).map_err(io::Error::other)?).clone()
            }
        })
    }

    /// The opened source whose path ends in `tail`, if there is just one.
    fn only_opened(&self, tail: &Path) -> Option<File> {
        let mut paths = self.opened.get(tail.file_name()?)?.iter().filter(|it| it.ends_with(tail));
        let path = paths.next().filter(|_| paths.next().is_none())?;
        self.sources.get(path.as_os_str()).cloned().map(File::Source)
    }
}

impl Known {
    /// A program may well be named after the library that it tries out.
    fn is_program(&self) -> bool {
        *self.is_program.get_or_init(|| {
            let lowered = || lower(&self.source, self.options.dialect, &mut Vec::new());
            self.source.text().contains("main/")
                && lowered().is_some_and(|module| module.mains().next().is_some())
        })
    }
}
