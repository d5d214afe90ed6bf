//! `qnnspec lsp`: a language server for specs, on stdin and stdout.

mod convert;
mod workspace;

use std::error::Error;
use std::path::Path;

use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{self, Notification as _};
use lsp_types::request::{self, Request as _};
use lsp_types::{
    CompletionOptions, GotoDefinitionResponse, HoverProviderCapability, OneOf, ServerCapabilities,
    TextDocumentPositionParams, TextDocumentSyncKind,
};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use self::workspace::Workspace;
use crate::failure::{Failure, Result, Status};

type Served<T> = std::result::Result<T, Box<dyn Error>>;

#[derive(clap::Args)]
pub struct Args {
    /// Changes nothing. Some editors always pass it.
    #[arg(long, hide = true)]
    stdio: bool,
}

pub fn serve(extra_specs: Option<&Path>) -> Result<Status> {
    let (connection, threads) = Connection::stdio();
    let served = converse(&connection, extra_specs);
    drop(connection);
    let served = served.and_then(|status| Ok(threads.join().map(|()| status)?));
    served.map_err(|cause| Failure::bad_input(format!("cannot talk to the editor: {cause}")))
}

fn converse(connection: &Connection, extra_specs: Option<&Path>) -> Served<Status> {
    let triggers = [".", "("].map(str::to_owned).to_vec();
    connection.initialize(json!(ServerCapabilities {
        text_document_sync: Some(TextDocumentSyncKind::FULL.into()),
        completion_provider: Some(CompletionOptions {
            trigger_characters: Some(triggers),
            ..Default::default()
        }),
        hover_provider: Some(HoverProviderCapability::Simple(true)),
        definition_provider: Some(OneOf::Left(true)),
        ..Default::default()
    }))?;
    let mut workspace = Workspace::new(extra_specs)?;
    for message in &connection.receiver {
        match message {
            Message::Request(request) if connection.handle_shutdown(&request)? => {
                return Ok(Status::Done);
            }
            Message::Request(request) => {
                connection.sender.send(respond(&mut workspace, request).into())?
            }
            Message::Notification(it) if it.method == notification::Exit::METHOD => break,
            Message::Notification(it) => take_note(&mut workspace, &it),
            Message::Response(_) => {}
        }
        // While keys are typed faster than the specs are checked, only the last text counts.
        if connection.receiver.is_empty() {
            for params in workspace.news() {
                let method = notification::PublishDiagnostics::METHOD.to_owned();
                connection.sender.send(Notification::new(method, params).into())?;
            }
        }
    }
    // The protocol asks for this status when the editor leaves without a shutdown.
    Ok(Status::No)
}

fn take_note(workspace: &mut Workspace, note: &Notification) {
    use notification::{DidChangeTextDocument, DidCloseTextDocument, DidOpenTextDocument};

    fn params<N: notification::Notification<Params: DeserializeOwned>>(
        note: &Notification,
    ) -> Option<N::Params> {
        note.clone().extract(N::METHOD).ok()
    }
    if let Some(opened) = params::<DidOpenTextDocument>(note) {
        workspace.edit(&opened.text_document.uri, Some(opened.text_document.text));
    } else if let Some(mut changed) = params::<DidChangeTextDocument>(note) {
        if let Some(whole) = changed.content_changes.pop() {
            workspace.edit(&changed.text_document.uri, Some(whole.text));
        }
    } else if let Some(closed) = params::<DidCloseTextDocument>(note) {
        workspace.edit(&closed.text_document.uri, None);
    }
}

fn respond(workspace: &mut Workspace, Request { id, method, params }: Request) -> Response {
    let answer: fn(&mut Workspace, &TextDocumentPositionParams) -> Value = match &*method {
        request::Completion::METHOD => |workspace, at| json!(workspace.completions(at)),
        request::HoverRequest::METHOD => |workspace, at| json!(workspace.hover(at)),
        request::GotoDefinition::METHOD => {
            |workspace, at| json!(workspace.definition(at).map(GotoDefinitionResponse::Scalar))
        }
        _ => {
            return Response::new_err(
                id,
                ErrorCode::MethodNotFound as i32,
                format!("`{method}` is not served"),
            );
        }
    };
    match serde_json::from_value(params) {
        Ok(at) => Response::new_ok(id, answer(workspace, &at)),
        Err(cause) => Response::new_err(id, ErrorCode::InvalidParams as i32, cause.to_string()),
    }
}
