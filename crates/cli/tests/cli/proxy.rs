//! `tapwire serve`: the model proxy.

use std::convert::Infallible;

use axum::{body::Body, http::StatusCode, response::Redirect};
use reqwest::{RequestBuilder, Response};
use serde_json::{Value, json};
use tokio::{process::Child, sync::mpsc, task::JoinHandle};

use crate::{harness::*, mock::Mock};

struct Proxy {
    server: Child,
    route: String,
    _home: Home,
}

impl Proxy {
    async fn allowing(server: &str) -> Self {
        let home = Home::new();
        let mut command = home.command(&["serve", "--port=0", "--allow", server]);
        // A request that took this system proxy would fail.
        let (_held, port) = closed_port();
        let (server, url) =
            start(command.env("ALL_PROXY", format!("http://127.0.0.1:{port}"))).await;
        Self { server, route: url + "api/openai/chat/completions", _home: home }
    }

    fn post(&self, body: &Value) -> RequestBuilder {
        http().post(&self.route).header("content-type", "application/json").body(body.to_string())
    }

    fn ask(&self, base_url: &str, key: &str) -> JoinHandle<Response> {
        let sent = self.post(&envelope(base_url, key)).send();
        tokio::spawn(async { in_time(sent).await.unwrap() })
    }
}

fn envelope(base_url: &str, key: &str) -> Value {
    json!({"baseUrl": base_url, "apiKey": key, "payload": {"model": "seer"}})
}

async fn error(response: Response) -> (u16, Value) {
    let (status, text) = (response.status().as_u16(), response.text().await.unwrap());
    assert!(!text.contains(KEY));
    (status, serde_json::from_str::<Value>(&text).unwrap()["error"].take())
}

#[tokio::test]
async fn the_payload_goes_out_with_the_key_and_the_wait_comes_back() {
    let mut mock = Mock::start().await;
    let mut proxy = Proxy::allowing(&mock.server).await;
    for (key, authorization) in
        [(format!("{KEY}\n"), Some(format!("Bearer {KEY}"))), ("".into(), None)]
    {
        let asked = proxy.ask(&format!("{}//", mock.base_url), &key);
        let call = mock.next().await;
        assert_eq!(
            (call.uri.path(), &call.body),
            ("/v1/chat/completions", &json!({"model": "seer"}))
        );
        let header = call.headers.get("authorization").map(|h| h.to_str().unwrap().to_owned());
        assert_eq!(header, authorization);
        let headers = [("retry-after", "7"), ("set-cookie", "a=b")];
        call.respond((StatusCode::TOO_MANY_REQUESTS, headers, "slow down"));
        let response = asked.await.unwrap();
        assert_eq!(response.status(), 429);
        assert_eq!(response.headers()["retry-after"], "7");
        assert!(!response.headers().contains_key("set-cookie"));
        assert_eq!(response.text().await.unwrap(), "slow down");
    }
    proxy.server.start_kill().unwrap();
    assert!(!format!("{:?}", Ended::of(proxy.server).await).contains(KEY));
}

#[tokio::test]
async fn r14_pieces_pass_at_once_and_hanging_up_reaches_the_provider() {
    let mut mock = Mock::start().await;
    let proxy = Proxy::allowing(&mock.server).await;
    let asked = proxy.ask(&mock.base_url, KEY);
    let (pieces, mut queue) = mpsc::unbounded_channel::<Result<&str, Infallible>>();
    let body = futures::stream::poll_fn(move |context| queue.poll_recv(context));
    pieces.send(Ok("one")).unwrap();
    mock.next().await.respond(Body::from_stream(body));
    let mut response = asked.await.unwrap();
    assert_eq!(in_time(response.chunk()).await.unwrap().unwrap(), "one");
    drop(response);
    in_time(pieces.closed()).await;

    let asked = proxy.ask(&mock.base_url, KEY);
    let mut unanswered = mock.next().await;
    asked.abort();
    in_time(unanswered.response.closed()).await;
}

#[tokio::test]
async fn a_server_that_allow_does_not_name_is_never_reached() {
    let (mut allowed, mut other) = (Mock::start().await, Mock::start().await);
    let proxy = Proxy::allowing(&allowed.server).await;
    for host in ["127.0.0.1", "localhost", "2130706433", "[::ffff:127.0.0.1]"] {
        let asked = proxy.ask(&other.base_url.replace("127.0.0.1", host), KEY);
        let (status, error) = error(asked.await.unwrap()).await;
        assert!(status == 403 && error["message"].as_str().unwrap().contains("--allow"), "{host}");
    }
    let asked = proxy.ask(&allowed.base_url, KEY);
    allowed.next().await.respond(Redirect::temporary(&other.base_url));
    let response = asked.await.unwrap();
    assert!(response.status() == 307 && !response.headers().contains_key("location"));
    assert!(other.calls.is_empty());

    let by_name = Proxy::allowing("localhost").await;
    let asked = by_name.ask(&other.base_url.replace("127.0.0.1", "localhost"), KEY);
    other.next().await.respond("here");
    assert_eq!(asked.await.unwrap().status(), 200);
}

#[tokio::test]
async fn only_well_formed_requests_of_the_own_page_pass() {
    let mock = Mock::start().await;
    let proxy = Proxy::allowing(&mock.server).await;
    let good = envelope(&mock.base_url, KEY);
    let with = |name: &str, value| {
        let mut body = good.clone();
        body[name] = value;
        proxy.post(&body)
    };
    for (request, status) in [
        (proxy.post(&good).header("origin", "https://other.example"), 403),
        (proxy.post(&good).header("host", "other.example"), 403),
        (
            http().post(&proxy.route).header("content-type", "text/plain").body(good.to_string()),
            415,
        ),
        (http().get(&proxy.route), 405),
        (proxy.post(&json!(KEY)), 400),
        (with("payload", json!([])), 400),
        (with("baseUrl", json!(mock.base_url.replace("http", "ftp"))), 400),
        (with("apiKey", json!(format!("{KEY}\r\nx: y"))), 400),
        (with("payload", json!({"text": "a".repeat(10 << 20)})), 413),
    ] {
        assert_eq!(error(request.send().await.unwrap()).await.0, status);
    }
    assert!(mock.calls.is_empty());
}

#[tokio::test]
async fn a_stopped_provider_is_a_bad_gateway() {
    let (_held, port) = closed_port();
    let proxy = Proxy::allowing(&format!("127.0.0.1:{port}")).await;
    let asked = proxy.ask(&format!("http://127.0.0.1:{port}/v1?key={KEY}"), KEY);
    let (status, error) = error(asked.await.unwrap()).await;
    assert_eq!((status, &error["code"]), (502, &json!("proxy_upstream")));
}
