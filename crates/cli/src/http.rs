//! HTTP to model servers, for the chat client and for the proxy.

use std::{error::Error, iter, time::Duration};

use futures::{TryStreamExt, future::LocalBoxFuture};
use reqwest::{Client, ClientBuilder, redirect};
use tapwire_model::{BaseUrl, Http, HttpRequest, HttpResponse};

use crate::failure::{Exit, Failure, Result};

const CONNECT_LIMIT: Duration = Duration::from_secs(15);
const DOWNLOAD_SILENCE: Duration = Duration::from_secs(30);

/// A client that follows no redirect, so that a key stays with its own server.
pub fn client(adjust: impl FnOnce(ClientBuilder) -> ClientBuilder) -> Result<Client> {
    // This fails only when an earlier call has done it.
    #[allow(deprecated, reason = "ring has no post-quantum key exchange, but builds in seconds")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let builder = Client::builder()
        .redirect(redirect::Policy::none())
        .connect_timeout(CONNECT_LIMIT)
        .user_agent(concat!("tapwire/", env!("CARGO_PKG_VERSION")));
    adjust(builder).build().map_err(|error| {
        let message = format!("HTTPS could not be set up: {}.", root_cause(&error));
        Failure::new(Exit::Configuration, "no_tls", message, "Install the CA certificates.")
    })
}

/// The innermost error. It says what happened and, unlike the outermost, does not quote the URL.
pub fn root_cause(error: &reqwest::Error) -> &(dyn Error + 'static) {
    iter::successors(error.source(), |&cause| cause.source()).last().unwrap_or(error)
}

/// Fetches a pinned file of `bytes`, reporting each piece's size, or says why it cannot.
pub async fn download(url: &str, bytes: u64, arrived: impl Fn(u64)) -> Result<Vec<u8>, String> {
    let why = |error: reqwest::Error| {
        error.status().map_or_else(|| root_cause(&error).to_string(), |status| status.to_string())
    };
    // No key is sent, and a hash vouches for the content, so a redirect does no harm.
    let client =
        client(|it| it.redirect(redirect::Policy::default()).read_timeout(DOWNLOAD_SILENCE));
    let client = client.map_err(|_| "HTTPS could not be set up")?;
    let response = client.get(url).send().await.and_then(|it| it.error_for_status());
    let (mut body, mut content) = (response.map_err(why)?.bytes_stream(), Vec::new());
    while content.len() as u64 <= bytes
        && let Some(chunk) = body.try_next().await.map_err(why)?
    {
        content.extend_from_slice(&chunk);
        arrived(chunk.len() as u64);
    }
    Ok(content)
}

/// The chat client's network.
pub struct NativeHttp(Client);

impl NativeHttp {
    /// `HTTPS_PROXY` and its kin apply, except to a server on this computer.
    pub fn to(server: &BaseUrl) -> Result<Self> {
        client(|builder| if server.is_own_machine() { builder.no_proxy() } else { builder })
            .map(Self)
    }
}

impl Http for NativeHttp {
    fn send(&self, request: HttpRequest) -> LocalBoxFuture<'_, Result<HttpResponse, String>> {
        let why = |error: reqwest::Error| root_cause(&error).to_string();
        Box::pin(async move {
            let response = send(&self.0, request).await.map_err(why)?;
            let headers = response.headers().iter().map(|(name, value)| {
                (name.to_string(), String::from_utf8_lossy(value.as_bytes()).into_owned())
            });
            Ok(HttpResponse {
                status: response.status().as_u16(),
                headers: headers.collect(),
                body: Box::pin(response.bytes_stream().map_ok(Vec::from).map_err(why)),
            })
        })
    }
}

/// Sends `request` with `client`.
pub async fn send(client: &Client, request: HttpRequest) -> reqwest::Result<reqwest::Response> {
    let mut builder = match request.body {
        Some(body) => client.post(request.url).body(body),
        None => client.get(request.url),
    };
    for (name, value) in request.headers {
        builder = builder.header(name, value);
    }
    builder.send().await.map_err(reqwest::Error::without_url)
}
