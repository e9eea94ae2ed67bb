//! Findings, as the protocol's diagnostics.

use std::collections::{BTreeMap, BTreeSet};

use gen_lsp_types::{
    Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, DiagnosticTag,
    PublishDiagnosticsParams, Uri,
};
use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::diagnostic::{Finding, Label, Rule, Severity};
use crate::lsp::analysis::Analysis;
use crate::lsp::workspace::{Document, Workspace};

/// Keeps the client's list of findings up to date.
///
/// Checking a document can give findings in the files that it imports, open or not. So a file
/// shows those that any open document has found in it.
#[derive(Default)]
pub(in crate::lsp) struct Publisher {
    /// What the last check of each open document found, by file.
    found: BTreeMap<Uri, FxHashMap<Uri, Vec<Diagnostic>>>,
    /// What the client was last sent for each file.
    shown: FxHashMap<Uri, Vec<Diagnostic>>,
    /// The documents that have been checked or closed since the last messages.
    touched: IndexSet<Uri>,
}

impl Publisher {
    pub fn touch(&mut self, document: &Uri) {
        self.touched.insert(document.clone());
    }

    /// One message for each touched document, and for each other file whose findings have changed.
    pub fn messages(&mut self, workspace: &Workspace<'_>) -> Vec<PublishDiagnosticsParams> {
        let is_stale = |uri: &Uri| workspace.documents.get(uri).is_some_and(|it| it.is_stale);
        let touched: Vec<_> = self.touched.drain(..).filter(|uri| !is_stale(uri)).collect();
        let mut others = BTreeSet::new();
        for uri in &touched {
            others.extend(self.found.remove(uri).unwrap_or_default().into_keys());
            if let Some(found) = workspace.documents.get(uri).map(by_file) {
                others.extend(found.keys().cloned());
                self.found.insert(uri.clone(), found);
            }
        }
        // A stale file gets its message once it has been checked itself.
        others.retain(|uri| !is_stale(uri) && !touched.contains(uri));
        let mut messages: Vec<_> =
            touched.into_iter().map(|it| self.message(it, workspace)).collect();
        let is_news = |message: &PublishDiagnosticsParams| {
            self.shown.get(&message.uri).map_or(&[][..], Vec::as_slice) != message.diagnostics
        };
        messages.extend(others.into_iter().map(|uri| self.message(uri, workspace)).filter(is_news));
        for message in &messages {
            self.shown.insert(message.uri.clone(), message.diagnostics.clone());
        }
        messages
    }

    fn message(&self, uri: Uri, workspace: &Workspace<'_>) -> PublishDiagnosticsParams {
        // What a stale importer found may lie in a text that has since been edited.
        let is_current =
            |finder: &Uri| workspace.documents.get(finder).is_some_and(|it| !it.is_stale);
        let own = self.found.get(&uri).into_iter();
        let importers =
            self.found.iter().filter(|(finder, _)| **finder != uri && is_current(finder));
        let mut seen = FxHashSet::default();
        let mut diagnostics: Vec<Diagnostic> = Vec::new();
        for found in own.chain(importers.map(|(_, found)| found)).filter_map(|it| it.get(&uri)) {
            let key = |it: &Diagnostic| (it.range, it.code.clone());
            diagnostics.extend(found.iter().filter(|it| !seen.contains(&key(it))).cloned());
            seen.extend(found.iter().map(key));
        }
        let version = workspace.file(&uri).and_then(|file| file.version);
        PublishDiagnosticsParams { uri, version, diagnostics }
    }
}

fn by_file(document: &Document) -> FxHashMap<Uri, Vec<Diagnostic>> {
    let mut found = FxHashMap::<_, Vec<_>>::default();
    match &document.checked {
        Ok(Some(analysis)) => {
            for finding in &analysis.checked.findings {
                if let Some((uri, diagnostic)) = diagnostic(analysis, finding) {
                    found.entry(uri.clone()).or_default().push(diagnostic);
                }
            }
        }
        Ok(None) => {}
        // Without this, a file that could not be checked would look clean.
        Err(reason) => {
            let diagnostic = Diagnostic {
                severity: Some(DiagnosticSeverity::Error),
                source: Some("viua".into()),
                message: format!("this file was not checked: {reason}").into(),
                ..Diagnostic::default()
            };
            found.insert(document.file.uri.clone(), vec![diagnostic]);
        }
    }
    found
}

/// A finding, and the file that it lies in.
pub(super) fn diagnostic<'a>(
    analysis: &'a Analysis,
    finding: &Finding,
) -> Option<(&'a Uri, Diagnostic)> {
    let related = |label: &Label, message| {
        let (file, span) = analysis.place(label.span).filter(|_| label.is_in_source())?;
        Some(DiagnosticRelatedInformation { location: file.location(span), message })
    };
    let steps = (1..).zip(&finding.witness);
    let witness = steps.filter_map(|(step, it)| related(it, format!("{step}. {}", it.text)));
    let others = finding.related.iter().filter_map(|label| related(label, label.text.clone()));
    let places: Vec<_> = witness.chain(others).collect();

    // Some editors show nothing but the message.
    let remarks = [("note", &finding.note), ("help", &finding.help)].into_iter();
    let remarks = remarks.filter_map(|(kind, text)| Some(format!("\n{kind}: {}", text.as_ref()?)));
    let is_unnecessary = matches!(
        finding.rule,
        Rule::UnusedFunction | Rule::UnreachableCode | Rule::UnusedSuppression
    );
    let (file, span) = analysis.place(finding.span)?;
    let diagnostic = Diagnostic {
        range: file.range(span),
        severity: Some(match finding.severity {
            Severity::Error => DiagnosticSeverity::Error,
            Severity::Warning => DiagnosticSeverity::Warning,
        }),
        code: Some(finding.rule.name().to_owned().into()),
        source: Some("viua".into()),
        message: (finding.message.clone() + &remarks.collect::<String>()).into(),
        tags: is_unnecessary.then(|| vec![DiagnosticTag::Unnecessary]),
        related_information: (!places.is_empty()).then_some(places),
        ..Diagnostic::default()
    };
    Some((&file.uri, diagnostic))
}
