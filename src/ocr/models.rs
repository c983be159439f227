//! Getting the OCR model files, checking them, and keeping them for offline use.
//!
//! They are 31 MB, so they stay in the browser's own buffers and never enter wasm memory.

use futures::TryStreamExt;
use js_sys::{Array, ArrayBuffer, Uint8Array};
use leptos::prelude::window;
use tapwire_driver::{Origin, PinnedFile, Problem, ocr_models::FILES};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use wasm_streams::ReadableStream;
use web_sys::{Blob, Cache, File, Response};

use crate::edge::message_of;

const CACHE: &str = "tapwire-ocr-models-v1";

/// The detector and the recogniser.
pub type Models = [ArrayBuffer; 2];

/// The models that this browser has kept, if it has both.
pub async fn kept() -> Option<Models> {
    let cache = cache().await.ok()?;
    let read = async |file: PinnedFile| {
        let response: Response = settled(cache.match_with_str(file.name)).await.ok()?;
        let content = settled(response.array_buffer().ok()?).await.ok()?;
        checked(file, content).await.ok()
    };
    Some([read(FILES[0]).await?, read(FILES[1]).await?])
}

/// Downloads both from `folder`, else from the makers' hub, reporting the share that has arrived.
pub async fn download(folder: Option<&str>, progress: impl Fn(f64)) -> Result<Models, Problem> {
    let total: u64 = FILES.iter().map(|file| file.bytes).sum();
    let mut arrived = 0;
    let mut get = async |file: PinnedFile| {
        let url = folder.map_or(file.url.into(), |folder| format!("{folder}{}", file.name));
        let content = fetch(&url, file.bytes, |count| {
            arrived += count;
            progress(arrived as f64 / total as f64);
        });
        checked(file, content.await.map_err(|thrown| not_downloaded(file, &thrown))?).await
    };
    Ok([get(FILES[0]).await?, get(FILES[1]).await?])
}

/// Takes both from files of the user's, whatever they are called.
pub async fn from_files(files: &[File]) -> Result<Models, Problem> {
    let take = async |file: PinnedFile| {
        let fits = files.iter().find(|given| given.size() as u64 == file.bytes);
        let given = fits.or_else(|| files.iter().find(|given| given.name() == file.name));
        let given = given.ok_or_else(|| {
            let message = format!("{} is not among the chosen files.", file.name);
            Problem::new(Origin::Setup, "ocr_models_missing", message, "Choose both files at once.")
        })?;
        let content = settled(given.array_buffer()).await;
        checked(file, content.map_err(|thrown| unreadable(&thrown))?).await
    };
    Ok([take(FILES[0]).await?, take(FILES[1]).await?])
}

/// Keeps both for later visits.
pub async fn keep(models: &Models) -> Result<(), Problem> {
    let store = async {
        let cache = cache().await?;
        for (file, content) in FILES.iter().zip(models) {
            let response = Response::new_with_opt_buffer_source(Some(content))?;
            JsFuture::from(cache.put_with_str(file.name, &response)).await?;
        }
        Ok(())
    };
    store.await.map_err(|thrown: JsValue| {
        let message = format!("The OCR models could not be kept: {}", message_of(&thrown));
        let cure = "OCR works until the page is closed. Free some disk space to keep it.";
        Problem::new(Origin::Setup, "ocr_models_not_kept", message, cure)
    })
}

async fn cache() -> Result<Cache, JsValue> {
    // An insecure origin has no cache storage, and calling it would throw.
    if !window().is_secure_context() {
        return Err("the page is not on HTTPS or localhost".into());
    }
    settled(window().caches()?.open(CACHE)).await
}

async fn fetch(url: &str, limit: u64, mut count: impl FnMut(u64)) -> Result<ArrayBuffer, JsValue> {
    let response: Response = settled(window().fetch_with_str(url)).await?;
    let body = response.body().filter(|_| response.ok());
    let body = body.ok_or_else(|| format!("the server answered {}", response.status()))?;
    let (mut stream, chunks) = (ReadableStream::from_raw(body).into_stream(), Array::new());
    let mut size = 0;
    while size <= limit
        && let Some(chunk) = stream.try_next().await?
    {
        let length = chunk.unchecked_ref::<Uint8Array>().length().into();
        size += length;
        count(length);
        chunks.push(&chunk);
    }
    settled(Blob::new_with_u8_array_sequence(&chunks)?.array_buffer()).await
}

async fn checked(file: PinnedFile, content: ArrayBuffer) -> Result<ArrayBuffer, Problem> {
    let hash = async {
        if !window().is_secure_context() {
            return Err("only a page on HTTPS or localhost can check them".into());
        }
        let subtle = window().crypto()?.subtle();
        JsFuture::from(subtle.digest_with_str_and_buffer_source("SHA-256", &content)?).await
    };
    let digest = hash.await.map_err(|thrown| unreadable(&thrown))?;
    file.check_digest(&Uint8Array::new(&digest).to_vec())?;
    Ok(content)
}

async fn settled<T: JsCast>(promise: js_sys::Promise) -> Result<T, JsValue> {
    JsFuture::from(promise).await?.dyn_into()
}

fn not_downloaded(file: PinnedFile, thrown: &JsValue) -> Problem {
    Problem::new(
        Origin::Provider,
        "ocr_download_failed",
        format!("{} could not be downloaded: {}.", file.name, message_of(thrown)),
        "Save both files by their links, then choose them here.",
    )
}

fn unreadable(thrown: &JsValue) -> Problem {
    let message = format!("The OCR models could not be read: {}.", message_of(thrown));
    Problem::new(Origin::Setup, "ocr_models_unreadable", message, "Get them again.")
}
