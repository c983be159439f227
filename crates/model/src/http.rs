//! The seam to the network: `fetch` in the page, a native client in the CLI.

use std::fmt;

use futures::{
    future::LocalBoxFuture,
    stream::{self, LocalBoxStream},
};

/// Sends HTTP requests, and follows no redirect.
pub trait Http {
    /// The response, once its headers are in; or why there is none. Dropping the future or the
    /// body aborts the request.
    fn send(&self, request: HttpRequest) -> LocalBoxFuture<'_, Result<HttpResponse, String>>;
}

/// One request.
#[derive(Clone, PartialEq, Eq)]
pub struct HttpRequest {
    /// Where it goes.
    pub url: String,
    /// Names and values.
    pub headers: Vec<(String, String)>,
    /// It is a POST when there is a body, else a GET.
    pub body: Option<String>,
}

// Any of the three fields may hold a key.
impl fmt::Debug for HttpRequest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let url = self.url.split('?').next().unwrap_or_default();
        f.debug_struct("HttpRequest").field("url", &url).finish_non_exhaustive()
    }
}

/// A response whose body is still arriving.
pub struct HttpResponse {
    /// The status code; 0 for a redirect that a browser hides.
    pub status: u16,
    /// Names, in any case, and values.
    pub headers: Vec<(String, String)>,
    /// The body's bytes, or why they stopped.
    pub body: LocalBoxStream<'static, Result<Vec<u8>, String>>,
}

impl HttpResponse {
    /// A complete JSON response.
    pub fn json(status: u16, text: impl Into<String>) -> Self {
        Self {
            status,
            headers: vec![("content-type".into(), "application/json".into())],
            body: Box::pin(stream::iter([Ok(text.into().into_bytes())])),
        }
    }

    pub(crate) fn header(&self, name: &str) -> Option<&str> {
        let (_, value) = self.headers.iter().find(|(own, _)| own.eq_ignore_ascii_case(name))?;
        Some(value.trim())
    }
}
