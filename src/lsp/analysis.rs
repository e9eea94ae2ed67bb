//! What checking one file gave, with the file that each of its spans lies in.

use std::path::Path;
use std::rc::Rc;

use super::file::File;
use crate::Checked;
use crate::ir::{BodyId, Declaration, Declared};
use crate::source::Span;

#[derive(Debug)]
pub(super) struct Analysis {
    pub checked: Checked,
    /// One for each of the sources, the checked one first. A built-in module has none.
    pub files: Vec<Option<Rc<File>>>,
}

impl Analysis {
    /// The file that a span lies in, and the span within that file.
    pub fn place(&self, span: Span) -> Option<(&Rc<File>, Span)> {
        let sources = &self.checked.sources;
        let file = self.files[sources.index_of(span)].as_ref()?;
        Some((file, sources.file(span).relative(span)))
    }

    pub fn reads(&self, path: &Path) -> bool {
        self.files.iter().flatten().any(|file| file.path == path)
    }

    /// The body with this name: the file's own, or else an imported one.
    pub fn body(&self, name: &str) -> Option<BodyId> {
        self.checked.module.find(name)
    }

    fn native(&self, name: &str) -> Option<&Declaration> {
        let module = &self.checked.module;
        module.declared(Declared::NativeFunction).find(|it| &module.symbols[it.name] == name)
    }

    /// Whether an imported native module provides this function.
    pub fn is_native(&self, name: &str) -> bool {
        self.native(name).is_some()
    }

    /// The comment on a native function, in the description of its module.
    pub fn native_documentation(&self, name: &str) -> Option<String> {
        let span = self.native(name)?.span;
        let (own, source) = (self.files[0].as_ref()?, self.checked.sources.file(span));
        Some(own.with_source(source).documentation(source.relative(span).start))
    }

    /// Where an imported source defines a body.
    pub fn definition(&self, name: &str) -> Option<(&Rc<File>, Span)> {
        let span = self.checked.module[self.body(name)?].name_span;
        self.place(Some(span).filter(|span| !span.is_empty())?)
    }
}
