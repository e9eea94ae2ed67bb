//! The documentation of the standard library's native modules, read from their declarations.

use serde::Serialize;

use crate::stdlib;

/// What applies to every native function, in Markdown.
pub(super) const CALLING: &str = "A native function can only be called with `call`. It cannot be \
    the function of a `tailcall`, `defer`, `process` or `watchdog`. If its result is `nothing`, \
    the target of the call must be `void`.";

/// What the reference says of one native module. Prose is Markdown.
#[derive(Debug, Serialize)]
pub struct NativeModule {
    /// The name to import it by.
    pub name: &'static str,
    /// What it is for.
    pub description: String,
    /// Its functions.
    pub functions: Vec<NativeFunction>,
}

/// What the reference says of one native function.
#[derive(Debug, Serialize)]
pub struct NativeFunction {
    /// Its name, with its arity.
    pub name: &'static str,
    /// Its declared type: `(any) -> I/O port throws 'IO_error'`.
    pub spec: &'static str,
    /// What it does.
    pub description: String,
}

impl NativeModule {
    pub(super) fn all() -> Vec<Self> {
        stdlib::MODULES.iter().map(|module| Self::new(module.name, module.source)).collect()
    }

    /// Blank lines divide the source into the module's comment and one declaration for each function.
    fn new(name: &'static str, source: &'static str) -> Self {
        let lines: Vec<_> = source.lines().collect();
        let mut sections = lines.split(|line| line.is_empty());
        let description = sections.next().map(prose).unwrap_or_default();
        Self { name, description, functions: sections.filter_map(NativeFunction::new).collect() }
    }

    /// The line that makes its functions available.
    pub(super) fn import(&self) -> String {
        format!(".import: [[dynamic]] {}", self.name)
    }
}

impl NativeFunction {
    fn new(lines: &[&'static str]) -> Option<Self> {
        let [comment @ .., spec, signature] = lines else { return None };
        Some(Self {
            name: signature.strip_prefix(".signature: ")?,
            spec: spec.strip_prefix("; viua: spec ")?,
            description: prose(comment),
        })
    }
}

/// A comment as Markdown, with each paragraph on one line.
fn prose(comment: &[&str]) -> String {
    let lines: Vec<_> = comment.iter().map(|line| line.trim_start_matches([';', ' '])).collect();
    let paragraphs = lines.split(|line| line.is_empty()).map(|lines| lines.join(" "));
    paragraphs.collect::<Vec<_>>().join("\n\n")
}
