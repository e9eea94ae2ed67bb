//! The message loop.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;
use std::sync::mpsc;

use gen_lsp_types as lsp;
use gen_lsp_types::{MessageType, Request as _, ShowMessageParams};
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, RequestId, Response};
use serde_json::{Value, json};

use super::Host;
use super::client::Client;
use super::features::findings::Publisher;
use super::features::{
    Answer, actions, completion, folding, formatting, hints, hover, navigation, rename,
    semantic_tokens, signature_help, symbols,
};
use super::workspace::Workspace;
use crate::Depth;

/// What clients ask for by themselves after each edit. Nobody is waiting for the answers.
const BACKGROUND_REQUESTS: [&str; 5] = [
    "textDocument/inlayHint",
    "textDocument/semanticTokens",
    "textDocument/codeAction",
    "textDocument/foldingRange",
    "textDocument/documentSymbol",
];

/// Why a session did not end with `shutdown` and `exit`.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// It never started.
    #[error(transparent)]
    Handshake(#[from] lsp_server::ProtocolError),
    /// The client left early.
    #[error("the client left without asking for a shutdown")]
    NoShutdown,
}

struct Server<'h> {
    connection: Connection,
    workspace: Workspace<'h>,
    publisher: Publisher,
    /// The messages that have arrived, and that are still to be handled.
    queue: VecDeque<Message>,
    is_shut_down: bool,
    requests_sent: i32,
    /// The last fault in a `viua.toml` that the user was told of.
    complaint: Option<String>,
}

/// Serves one client until it leaves.
///
/// # Errors
///
/// If the client does not follow the protocol at the start or the end.
pub fn serve(connection: Connection, host: &dyn Host) -> Result<(), Error> {
    let (id, params) = connection.initialize_start()?;
    let client = Client::new(&params);
    connection.initialize_finish(id, client.greeting())?;

    // The connection hands over one message at a time. To skip outdated work, we must see them all.
    let (arrivals, inbox) = mpsc::channel();
    let receiver = connection.receiver.clone();
    std::thread::spawn(move || receiver.into_iter().try_for_each(|it| arrivals.send(it).ok()));

    Server::new(connection, Workspace::new(host, client)).run(&inbox)
}

/// Runs `work`, and gives the message of its panic if it has one.
fn guarded<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str);
        let message = message.or_else(|| panic.downcast_ref::<&str>().copied());
        format!("internal error in viua: {}", message.unwrap_or("a panic"))
    })
}

/// Parses the parameters of `R`, and gives them to `handler`.
fn call<R: lsp::Request>(
    workspace: &Workspace<'_>,
    Request { id, params, .. }: Request,
    handler: impl FnOnce(&Workspace<'_>, R::Params) -> Answer<R::Result>,
) -> Response {
    let (code, message) = match serde_json::from_value(params) {
        Ok(params) => match guarded(|| handler(workspace, params)) {
            Ok(Ok(result)) => return Response::new_ok(id, result),
            Ok(Err(refusal)) => (ErrorCode::RequestFailed, refusal),
            Err(panic) => (ErrorCode::InternalError, panic),
        },
        Err(error) => (ErrorCode::InvalidParams, error.to_string()),
    };
    Response::new_err(id, code as i32, message)
}

fn dispatch(workspace: &Workspace<'_>, request: Request) -> Response {
    macro_rules! handlers {
        ($($request:ident => $handler:expr,)*) => {$(
            if request.method == lsp::$request::METHOD.as_str() {
                return call::<lsp::$request>(workspace, request, $handler);
            }
        )*};
    }
    handlers! {
        HoverRequest => |it, params| Ok(hover::hover(it, &params)),
        InlayHintRequest => |it, params| Ok(hints::hints(it, &params)),
        CompletionRequest => |it, params| Ok(completion::complete(it, &params)),
        SignatureHelpRequest => |it, params| Ok(signature_help::help(it, &params)),
        DefinitionRequest => |it, params| Ok(navigation::definition(it, &params)),
        ReferencesRequest => |it, params| Ok(navigation::references(it, &params)),
        DocumentHighlightRequest => |it, params| Ok(navigation::highlights(it, &params)),
        PrepareRenameRequest => |it, params| rename::prepare(it, &params),
        RenameRequest => |it, params| rename::rename(it, &params),
        DocumentSymbolRequest => |it, params| Ok(symbols::of_document(it, &params)),
        WorkspaceSymbolRequest => |it, params| Ok(Some(symbols::of_workspace(it, &params))),
        FoldingRangeRequest => |it, params| Ok(folding::ranges(it, &params)),
        SemanticTokensRequest => |it, params| Ok(semantic_tokens::of(it, &params.text_document, None)),
        SemanticTokensRangeRequest => |it, params| Ok(semantic_tokens::of(it, &params.text_document, Some(params.range))),
        CodeActionRequest => |it, params| Ok(actions::actions(it, &params)),
        DocumentFormattingRequest => |it, params| Ok(formatting::edits(it, &params)),
    }
    let message = format!("viua does not handle `{}`", request.method);
    Response::new_err(request.id, ErrorCode::MethodNotFound as i32, message)
}

/// The parameters of a notification, if it is an `N` and well formed.
fn params<N: lsp::Notification>(notification: &mut Notification) -> Option<N::Params> {
    (notification.method == N::METHOD.as_str()).then_some(())?;
    serde_json::from_value(notification.params.take()).ok()
}

impl<'h> Server<'h> {
    fn new(connection: Connection, workspace: Workspace<'h>) -> Self {
        Self {
            connection,
            workspace,
            publisher: Publisher::default(),
            queue: VecDeque::new(),
            is_shut_down: false,
            requests_sent: 0,
            complaint: None,
        }
    }

    fn run(mut self, inbox: &mpsc::Receiver<Message>) -> Result<(), Error> {
        self.watch_files();
        loop {
            self.queue.extend(inbox.try_iter());
            if self.work_before_next_request() {
                continue;
            }
            match self.queue.pop_front() {
                Some(Message::Notification(it)) if it.method == "exit" => break,
                Some(Message::Notification(notification)) => self.notice(notification),
                Some(Message::Request(request)) => self.answer(request),
                Some(Message::Response(_)) => {}
                None if !self.is_shut_down && (self.publish() || self.check_one()) => {}
                None => match inbox.recv() {
                    Ok(message) => self.queue.push_back(message),
                    Err(_) => break,
                },
            }
        }
        if self.is_shut_down { Ok(()) } else { Err(Error::NoShutdown) }
    }

    fn answer(&mut self, request: Request) {
        let refusal = |code: ErrorCode, message: &str| {
            Response::new_err(request.id.clone(), code as i32, message.into())
        };
        let response = if self.is_shut_down {
            refusal(ErrorCode::InvalidRequest, "the server has been shut down")
        } else if request.method == lsp::ShutdownRequest::METHOD.as_str() {
            self.is_shut_down = true;
            Response::new_ok(request.id, ())
        } else if self.is_cancelled(&request.id) {
            refusal(ErrorCode::RequestCanceled, "cancelled by the client")
        } else {
            dispatch(&self.workspace, request)
        };
        self.send(response);
    }

    fn is_cancelled(&self, id: &RequestId) -> bool {
        let id = json!(id);
        self.queue.iter().any(|message| {
            matches!(message, Message::Notification(it)
                if it.method == "$/cancelRequest" && it.params["id"] == id)
        })
    }

    fn notice(&mut self, mut notification: Notification) {
        let (it, workspace) = (&mut notification, &mut self.workspace);
        if let Some(open) = params::<lsp::DidOpenTextDocumentNotification>(it) {
            workspace.open(open.text_document);
        } else if let Some(change) = params::<lsp::DidChangeTextDocumentNotification>(it) {
            let document = change.text_document;
            let uri = document.text_document_identifier.uri;
            workspace.change(uri, document.version, change.content_changes);
        } else if let Some(close) = params::<lsp::DidCloseTextDocumentNotification>(it) {
            if let Some(document) = workspace.close(&close.text_document.uri) {
                self.publisher.touch(&document.file.uri);
            }
        } else if let Some(change) = params::<lsp::DidChangeWorkspaceFoldersNotification>(it) {
            let paths = |folders: Vec<lsp::WorkspaceFolder>| -> Vec<_> {
                folders.iter().filter_map(|folder| folder.uri.to_file_path().ok()).collect()
            };
            let removed = paths(change.event.removed);
            workspace.client.folders.retain(|folder| !removed.contains(folder));
            workspace.client.folders.extend(paths(change.event.added));
            workspace.invalidate_all();
        } else if let "textDocument/didSave"
        | "workspace/didChangeWatchedFiles"
        | "workspace/didChangeConfiguration" = it.method.as_str()
        {
            workspace.invalidate_all();
        }
    }

    /// Lets findings go before a request that can wait. Returns whether it did any work.
    fn work_before_next_request(&mut self) -> bool {
        let Some(Message::Request(request)) = self.queue.front() else { return false };
        let is_edit = |message: &Message| matches!(message, Message::Notification(it) if it.method == "textDocument/didChange");
        let can_wait = BACKGROUND_REQUESTS.iter().any(|it| request.method.starts_with(it));
        !self.is_shut_down
            && !self.queue.iter().any(is_edit)
            && (self.publish() || can_wait && self.check_one())
    }

    /// Sends the findings that are ready, and returns whether there were any.
    ///
    /// This is a step apart from checking, so that an edit that arrives during a check outdates
    /// its findings before anyone sees them.
    fn publish(&mut self) -> bool {
        let messages = self.publisher.messages(&self.workspace);
        let has_any = !messages.is_empty();
        messages.into_iter().for_each(|it| self.notify::<lsp::PublishDiagnosticsNotification>(it));
        has_any
    }

    /// Checks the stale document that was edited last, and returns whether there was one.
    fn check_one(&mut self) -> bool {
        let workspace = &self.workspace;
        let Some(stale) = workspace.documents.values().rposition(|it| it.is_stale) else {
            return false;
        };
        let document = &workspace.documents[stale];
        let check = || workspace.check(&document.file, Depth::Check).map(Rc::new);
        let checked =
            workspace.is_viua(document).then(|| guarded(check).and_then(|it| it)).transpose();
        // The client asks again for the hints of an edited document, but not of those that import it.
        let is_unedited = !matches!(document.checked, Ok(None));
        let complaint = checked.as_ref().err().cloned();

        let document = &mut self.workspace.documents[stale];
        (document.checked, document.is_stale) = (checked, false);
        self.publisher.touch(&document.file.uri);
        if let Some(message) = complaint.clone().filter(|_| complaint != self.complaint) {
            let params = ShowMessageParams { kind: MessageType::Error, message };
            self.notify::<lsp::ShowMessageNotification>(params);
        }
        self.complaint = complaint;
        if is_unedited && self.workspace.client.refreshes_inlay_hints {
            self.request("workspace/inlayHint/refresh", Value::Null);
        }
        true
    }

    fn watch_files(&mut self) {
        if self.workspace.client.has_file_watchers {
            let patterns = ["**/viua.toml", "**/*.{viua,asm,module}"];
            let registration = json!({
                "id": "sources",
                "method": "workspace/didChangeWatchedFiles",
                "registerOptions": { "watchers": patterns.map(|it| json!({ "globPattern": it })) },
            });
            self.request("client/registerCapability", json!({ "registrations": [registration] }));
        }
    }

    fn request(&mut self, method: &str, params: Value) {
        self.requests_sent += 1;
        self.send(Request::new(self.requests_sent.into(), method.into(), params));
    }

    fn notify<N: lsp::Notification>(&self, params: N::Params) {
        self.send(Notification::new(N::METHOD.as_str().into(), params));
    }

    fn send(&self, message: impl Into<Message>) {
        // If the client is gone, the loop finds that out when it next waits.
        let _ = self.connection.sender.send(message.into());
    }
}

#[cfg(test)]
mod tests {
    use std::path::{Path, PathBuf};
    use std::sync::Mutex;
    use std::sync::mpsc::{Receiver, Sender};

    use super::*;
    use crate::imports::NoLibraries;
    use crate::lsp::Job;
    use crate::{Checked, Options, Source, check};

    /// Tells of each text that it is asked to check, waits to be let go, and panics on `boom`.
    struct Gate {
        checks: Sender<String>,
        permits: Mutex<Receiver<()>>,
    }

    impl Host for Gate {
        fn real_path(&self, path: &Path) -> PathBuf {
            path.into()
        }

        fn path_of(&self, _: &str) -> Option<PathBuf> {
            None
        }

        fn is_in_project(&self, _: &Path) -> bool {
            true
        }

        fn sources_in(&self, _: &Path) -> Vec<PathBuf> {
            Vec::new()
        }

        fn read(&self, _: &Path) -> Option<Source> {
            None
        }

        fn check(&self, job: &Job<'_>) -> Result<Checked, String> {
            self.checks.send(job.source.text().into()).unwrap();
            // Once the test has dropped its end, nothing waits.
            let _ = self.permits.lock().unwrap().recv();
            assert!(!job.source.text().contains("boom"), "boom");
            Ok(check(job.source, &Options::default(), &NoLibraries))
        }
    }

    const URI: &str = "untitled:a";

    fn notification(method: &str, params: Value) -> Message {
        Notification::new(method.into(), params).into()
    }

    fn open(text: &str) -> Message {
        let item = json!({ "uri": URI, "languageId": "viua", "version": 1, "text": text });
        notification("textDocument/didOpen", json!({ "textDocument": item }))
    }

    fn edit(version: i32, text: &str) -> Message {
        let document = json!({ "uri": URI, "version": version });
        let params = json!({ "textDocument": document, "contentChanges": [{ "text": text }] });
        notification("textDocument/didChange", params)
    }

    fn hover(id: i32) -> Message {
        let position = json!({ "line": 0, "character": 6 });
        let params = json!({ "textDocument": { "uri": URI }, "position": position });
        Request::new(id.into(), "textDocument/hover".into(), params).into()
    }

    /// Opens `text`, sends `meanwhile` during its check, and gives the next `count` messages and
    /// every text that was checked.
    fn session(text: &str, meanwhile: Vec<Message>, count: usize) -> (Vec<Value>, Vec<String>) {
        let (connection, client) = Connection::memory();
        let ((checks, checked), (permit, permits)) = (mpsc::channel(), mpsc::channel());
        let (arrivals, inbox) = mpsc::channel();
        let server = std::thread::spawn(move || {
            let gate = Gate { checks, permits: permits.into() };
            Server::new(connection, Workspace::new(&gate, Client::new(&Value::Null))).run(&inbox)
        });
        arrivals.send(open(text)).unwrap();
        let first = checked.recv().unwrap();
        meanwhile.into_iter().for_each(|message| arrivals.send(message).unwrap());
        drop(permit);
        let messages = client.receiver.iter().take(count).map(|it| json!(it)).collect();
        drop(arrivals);
        assert!(matches!(server.join().unwrap(), Err(Error::NoShutdown)));
        assert_eq!(client.receiver.iter().count(), 0);
        (messages, [first].into_iter().chain(checked).collect())
    }

    #[test]
    fn work_that_a_newer_edit_or_a_cancellation_has_outdated_is_dropped() {
        let cancel = notification("$/cancelRequest", json!({ "id": 7 }));
        let (messages, checked) =
            session("1", vec![edit(2, "2"), hover(7), edit(3, "3"), cancel], 2);
        assert_eq!(checked, ["1", "3"]);
        assert_eq!(messages[0]["error"]["code"], ErrorCode::RequestCanceled as i32);
        assert_eq!(messages[1]["params"]["version"], 3);
    }

    #[test]
    fn findings_go_before_a_request_that_nobody_waits_for() {
        let params = json!({ "textDocument": { "uri": URI } });
        let folding = Request::new(2.into(), "textDocument/foldingRange".into(), params);
        let (messages, _) = session("1", vec![edit(2, "2"), hover(1), folding.into()], 3);
        assert_eq!((&messages[0]["id"], &messages[2]["id"]), (&json!(1), &json!(2)));
        assert_eq!(messages[1]["params"]["version"], 2);
    }

    #[test]
    fn a_panic_costs_one_request_or_one_check() {
        let (messages, _) = session("boom %1", vec![hover(1), edit(2, "iinc %1"), hover(2)], 4);
        assert_eq!(messages[0]["params"]["message"], "internal error in viua: boom");
        assert_eq!(messages[1]["error"]["code"], ErrorCode::InternalError as i32);
        assert_eq!(messages[2].get("result"), Some(&Value::Null));
        assert_eq!(messages[3]["params"]["diagnostics"][0]["code"], "invalid-syntax");
    }
}
