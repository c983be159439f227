//! A model server whose every answer the test gives.

use axum::{
    Json, Router,
    http::{HeaderMap, Uri},
    response::{IntoResponse, Response},
};
use serde_json::{Value, json};
use tokio::{
    net::TcpListener,
    sync::{mpsc, oneshot},
};

use crate::harness::in_time;

pub struct Mock {
    /// The host and port.
    pub server: String,
    pub base_url: String,
    pub calls: mpsc::UnboundedReceiver<Call>,
}

pub struct Call {
    pub uri: Uri,
    pub headers: HeaderMap,
    pub body: Value,
    /// Closed when the caller hangs up.
    pub response: oneshot::Sender<Response>,
}

impl Mock {
    pub async fn start() -> Self {
        let (sender, calls) = mpsc::unbounded_channel();
        let handler = async move |uri: Uri, headers: HeaderMap, Json(body): Json<Value>| {
            let (response, given) = oneshot::channel();
            let _ = sender.send(Call { uri, headers, body, response });
            given.await.unwrap_or_default()
        };
        let router =
            Router::new().fallback(handler).layer(axum::extract::DefaultBodyLimit::disable());
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let server = listener.local_addr().unwrap().to_string();
        tokio::spawn(axum::serve(listener, router).into_future());
        Self { base_url: format!("http://{server}/v1"), server, calls }
    }

    pub async fn next(&mut self) -> Call {
        in_time(self.calls.recv()).await.unwrap()
    }

    /// Gives `replies` in turn, and the last one from then on, until `run` ends. Returns the
    /// requests too.
    pub async fn converse<T>(
        &mut self,
        run: impl Future<Output = T>,
        replies: &[&str],
    ) -> (T, Vec<String>) {
        let (mut run, mut requests) = (std::pin::pin!(run), Vec::new());
        loop {
            tokio::select! {
                ended = &mut run => return (ended, requests),
                call = self.next() => {
                    let reply = replies[requests.len().min(replies.len() - 1)];
                    requests.push(call.body.to_string());
                    call.say(reply);
                }
            }
        }
    }
}

impl Call {
    pub fn respond(self, response: impl IntoResponse) {
        let _ = self.response.send(response.into_response());
    }

    /// Streams `content` as the model's reply.
    pub fn say(self, content: &str) {
        let chunk = json!({"choices": [{"delta": {"content": content}, "finish_reason": "stop"}]});
        let events = format!("data: {chunk}\n\ndata: [DONE]\n\n");
        self.respond(([("content-type", "text/event-stream")], events));
    }
}
