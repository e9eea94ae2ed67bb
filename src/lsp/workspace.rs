//! The open documents, the files around them, and the results of checking them.

use std::cell::{OnceCell, RefCell};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use gen_lsp_types::{TextDocumentContentChangeEvent as Change, TextDocumentItem, Uri};
use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::analysis::Analysis;
use super::client::Client;
use super::file::File;
use super::lines::Lines;
use super::{Host, Job, types};
use crate::diagnostic::Rule;
use crate::syntax::Directive;
use crate::{Depth, Source};

pub(super) struct Document {
    pub file: Rc<File>,
    /// Whether the client calls it Viua, rather than just assembly.
    is_declared_viua: bool,
    /// Whether it, or something that it depends on, has changed since it was last checked.
    pub is_stale: bool,
    /// Its last check, or why there could be none.
    pub checked: Result<Option<Rc<Analysis>>, String>,
    /// A check that also kept the types, made when a request first needs them.
    inspected: OnceCell<Option<Rc<Analysis>>>,
}

pub(super) struct Workspace<'h> {
    pub host: &'h dyn Host,
    pub client: Client,
    /// The one that was edited last comes last.
    pub documents: IndexMap<Uri, Document>,
    /// The sources under the client's folders, as of the last change on disk that it told of.
    listing: OnceCell<Vec<PathBuf>>,
    /// Files read from disk, kept so that an unchanged one is indexed once.
    closed: RefCell<FxHashMap<PathBuf, Rc<File>>>,
}

impl Document {
    fn invalidate(&mut self) {
        self.is_stale = true;
        self.inspected.take();
    }

    /// Whether a change to the file at `path` could change its findings.
    fn depends_on(&self, path: &Path) -> bool {
        let reads = |analysis: &Rc<Analysis>| {
            let lacks_import =
                || analysis.checked.findings.iter().any(|it| it.rule == Rule::InvalidImport);
            analysis.reads(path) || lacks_import()
        };
        self.is_stale || self.checked.iter().flatten().any(reads)
    }
}

impl<'h> Workspace<'h> {
    pub fn new(host: &'h dyn Host, client: Client) -> Self {
        let (documents, listing, closed) = Default::default();
        Self { host, client, documents, listing, closed }
    }

    pub fn open(&mut self, item: TextDocumentItem) {
        // A buffer that was never saved has no folder, and so no configuration or neighbours.
        let path = match item.uri.to_file_path() {
            Ok(path) if item.uri.scheme() == "file" => self.host.real_path(&path),
            _ => Path::new(std::path::MAIN_SEPARATOR_STR).join(item.uri.as_str().replace('/', "_")),
        };
        let is_declared_viua = item.language_id.to_string() == "viua";
        self.store(item.uri, path, item.text, item.version, is_declared_viua);
    }

    pub fn change(&mut self, uri: Uri, version: i32, changes: Vec<Change>) {
        let Some(Document { file, is_declared_viua, .. }) = self.documents.shift_remove(&uri)
        else {
            return;
        };
        let mut text = file.text().to_owned();
        let mut reindexed = None;
        // Editors send several changes from the bottom up, which leaves the lines above as they were.
        let mut first_changed_line = u32::MAX;
        for change in changes {
            match change {
                Change::TextDocumentContentChangeWholeDocument(whole) => {
                    (text, first_changed_line) = (whole.text, 0);
                }
                Change::TextDocumentContentChangePartial(part) => {
                    if part.range.start.line.max(part.range.end.line) >= first_changed_line {
                        reindexed = Some(Lines::new(&text, 0, self.client.encoding));
                    }
                    let lines = reindexed.as_ref().unwrap_or_else(|| file.lines());
                    let start = lines.offset(&text, part.range.start);
                    let end = lines.offset(&text, part.range.end).max(start);
                    first_changed_line = lines.line_of(start);
                    text.replace_range(start as usize..end as usize, &part.text);
                }
            }
        }
        self.store(uri, file.path.clone(), text, version, is_declared_viua);
    }

    fn store(&mut self, uri: Uri, path: PathBuf, text: String, version: i32, is_viua: bool) {
        self.invalidate_readers(&path);
        let source = Source::new(path.to_string_lossy(), text);
        let document = Document {
            file: File::new(uri.clone(), path, &source, Some(version), self.client.encoding).into(),
            is_declared_viua: is_viua,
            is_stale: true,
            checked: Ok(None),
            inspected: OnceCell::new(),
        };
        self.documents.insert(uri, document);
    }

    pub fn close(&mut self, uri: &Uri) -> Option<Document> {
        let document = self.documents.shift_remove(uri)?;
        self.invalidate_readers(&document.file.path);
        Some(document)
    }

    fn invalidate_readers(&mut self, path: &Path) {
        let readers = self.documents.values_mut().filter(|document| document.depends_on(path));
        readers.for_each(Document::invalidate);
    }

    /// Forgets everything that was read from disk.
    pub fn invalidate_all(&mut self) {
        self.listing.take();
        self.documents.values_mut().for_each(Document::invalidate);
    }

    pub fn file(&self, uri: &Uri) -> Option<&Rc<File>> {
        self.documents.get(uri).map(|document| &document.file)
    }

    /// Whether a document is in this language. Many other assemblers use `.asm` too.
    pub fn is_viua(&self, document: &Document) -> bool {
        let File { path, source, .. } = &*document.file;
        let has_header = || {
            let mut directives =
                source.text().lines().filter_map(|it| it.split_whitespace().next());
            directives.any(|word| Directive::spelt(word).is_some_and(Directive::is_top_level))
        };
        document.is_declared_viua
            || path.extension().is_some_and(|extension| extension == "viua")
            || self.host.is_in_project(path)
            || has_header()
    }

    /// Checks a file, with the open documents standing in for what it imports.
    pub fn check(&self, file: &Rc<File>, depth: Depth) -> Result<Analysis, String> {
        let open = self.documents.values().map(|it| (it.file.path.as_path(), &it.file.source));
        let open: Vec<_> = open.collect();
        let companions = &|| self.listing.get_or_init(|| self.list()).as_slice();
        let job = Job { path: &file.path, source: &file.source, depth, open: &open, companions };
        let checked = self.host.check(&job)?;
        let imported = checked.sources.iter().skip(1).map(|source| {
            let path = self.host.path_of(source.name())?;
            self.open_at(&path).cloned().or_else(|| self.closed_file(path, source))
        });
        let files = std::iter::once(Some(file.clone())).chain(imported).collect();
        Ok(Analysis { checked, files })
    }

    /// An open document's findings, as of now.
    pub fn checked(&self, uri: &Uri) -> Option<Rc<Analysis>> {
        match self.documents.get(uri)? {
            Document { is_stale: false, checked, .. } => checked.clone().ok()?,
            _ => self.inspected(uri),
        }
    }

    /// An open document's findings and types, as of now.
    pub fn inspected(&self, uri: &Uri) -> Option<Rc<Analysis>> {
        let Document { file, inspected, .. } = self.documents.get(uri)?;
        inspected.get_or_init(|| self.check(file, types::DEPTH).ok().map(Rc::new)).clone()
    }

    fn open_at(&self, path: &Path) -> Option<&Rc<File>> {
        self.documents.values().map(|document| &document.file).find(|file| file.path == path)
    }

    fn closed_file(&self, path: PathBuf, source: &Source) -> Option<Rc<File>> {
        let mut closed = self.closed.borrow_mut();
        if let Some(known) = closed.get(&path).filter(|known| known.text() == source.text()) {
            return Some(known.clone());
        }
        let uri = Uri::from_file_path(&path).ok()?;
        let file = Rc::new(File::new(uri, path.clone(), source, None, self.client.encoding));
        closed.insert(path, file.clone());
        Some(file)
    }

    fn list(&self) -> Vec<PathBuf> {
        self.client.folders.iter().flat_map(|folder| self.host.sources_in(folder)).collect()
    }

    /// Every source as it is now: the open ones, what they import, and those in the folders.
    pub fn files(&self) -> Vec<Rc<File>> {
        let open = self.documents.values().filter(|document| self.is_viua(document));
        let mut files: IndexMap<_, _> =
            open.map(|it| (it.file.path.clone(), it.file.clone())).collect();
        let analyses: Vec<_> = self.documents.keys().filter_map(|uri| self.checked(uri)).collect();
        let imported = analyses.iter().flat_map(|it| it.files.iter().flatten());
        // Not every client tells of new files, so the folders are searched again.
        for path in imported.map(|file| file.path.clone()).chain(self.list()) {
            if !files.contains_key(&path) {
                let file = self.host.read(&path).and_then(|it| self.closed_file(path.clone(), &it));
                files.extend(file.map(|file| (path, file)));
            }
        }
        files.sort_unstable_keys();
        files.into_values().collect()
    }
}
