//! The page's files.

use std::path::PathBuf;

use axum::{Router, extract::State, http::StatusCode, response::Html, routing::get};
use tower_http::services::ServeDir;

use super::PROXY_ROUTE;

pub const HOW_TO_GET_THE_PAGE: &str = "Run scripts/build in a checkout of Tapwire, and name the \
    dist folder that it writes with --site.";

const PROXY_TAG: &str = r#"<meta name="tapwire-proxy" content=""#;

pub fn router(site: PathBuf) -> Router {
    Router::new()
        .route("/", get(index))
        .route("/index.html", get(index))
        .fallback_service(ServeDir::new(&site).append_index_html_on_directories(false))
        .with_state(site)
}

/// Tells the page of the proxy, which spares it a probe that would fail on a static host.
async fn index(State(site): State<PathBuf>) -> Result<Html<String>, (StatusCode, String)> {
    let page = tokio::fs::read(site.join("index.html")).await.map_err(|_| {
        (StatusCode::NOT_FOUND, format!("This server has no page. {HOW_TO_GET_THE_PAGE}\n"))
    })?;
    let (empty, filled) = (format!("{PROXY_TAG}\""), format!("{PROXY_TAG}{PROXY_ROUTE}\""));
    Ok(Html(String::from_utf8_lossy(&page).replacen(&empty, &filled, 1)))
}
