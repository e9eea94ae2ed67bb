//! What the client says that it can do, and what the server answers.

use std::path::PathBuf;

use gen_lsp_types::Uri;
use serde_json::{Value, json};

use super::features::semantic_tokens;
use super::lines::Encoding;

#[derive(Debug)]
pub(super) struct Client {
    pub encoding: Encoding,
    pub has_markdown_hovers: bool,
    pub has_markdown_completions: bool,
    pub has_symbol_trees: bool,
    pub has_file_watchers: bool,
    pub refreshes_inlay_hints: bool,
    pub folders: Vec<PathBuf>,
}

impl Client {
    /// Reads the parameters of `initialize` leniently: what is missing or malformed counts as no.
    pub fn new(params: &Value) -> Self {
        let capability = |path| params["capabilities"].pointer(path).unwrap_or(&Value::Null);
        let has = |path| capability(path) == true;
        let lists = |path, item: &str| {
            capability(path).as_array().is_some_and(|items| items.iter().any(|it| it == item))
        };
        let uris = match params["workspaceFolders"].as_array() {
            Some(folders) => folders.iter().map(|folder| &folder["uri"]).collect(),
            None => vec![&params["rootUri"]],
        };
        let path = |uri: &Value| Uri::parse(uri.as_str()?).ok()?.to_file_path().ok();
        let has_utf8 = lists("/general/positionEncodings", "utf-8");
        Self {
            encoding: if has_utf8 { Encoding::Utf8 } else { Encoding::Utf16 },
            has_markdown_hovers: lists("/textDocument/hover/contentFormat", "markdown"),
            has_markdown_completions: lists(
                "/textDocument/completion/completionItem/documentationFormat",
                "markdown",
            ),
            has_symbol_trees: has("/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport"),
            has_file_watchers: has("/workspace/didChangeWatchedFiles/dynamicRegistration"),
            refreshes_inlay_hints: has("/workspace/inlayHint/refreshSupport"),
            folders: uris.into_iter().filter_map(path).collect(),
        }
    }

    /// The answer to `initialize`.
    pub fn greeting(&self) -> Value {
        const INCREMENTAL: u8 = 2;
        json!({
            "serverInfo": { "name": "viua", "version": env!("CARGO_PKG_VERSION") },
            "capabilities": {
                "positionEncoding": if self.encoding == Encoding::Utf8 { "utf-8" } else { "utf-16" },
                "textDocumentSync": { "openClose": true, "change": INCREMENTAL, "save": true },
                "hoverProvider": true,
                "inlayHintProvider": true,
                "completionProvider": { "triggerCharacters": ["%", "*", "@", ".", "'", "\""] },
                "signatureHelpProvider": { "triggerCharacters": [" "] },
                "definitionProvider": true,
                "referencesProvider": true,
                "documentHighlightProvider": true,
                "renameProvider": { "prepareProvider": true },
                "documentSymbolProvider": true,
                "workspaceSymbolProvider": true,
                "foldingRangeProvider": true,
                "semanticTokensProvider": {
                    "legend": semantic_tokens::legend(),
                    "full": true,
                    "range": true,
                },
                "codeActionProvider": { "codeActionKinds": ["quickfix", "refactor.rewrite"] },
                "documentFormattingProvider": true,
                "workspace": {
                    "workspaceFolders": { "supported": true, "changeNotifications": true },
                },
            },
        })
    }
}
