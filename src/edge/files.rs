//! The bytes of a chosen file or a small download.

use js_sys::Uint8Array;
use leptos::prelude::window;
use tapwire_driver::{Origin, Problem, adb_keyboard::DOWNLOAD};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{File, Response};

use super::message_of;

/// A file is read whole into wasm memory, which never shrinks.
const MAX_FILE_MIB: u32 = 32;

/// A file that the user chose.
pub async fn read(file: &File) -> Result<Vec<u8>, Problem> {
    let refuse = |why: String| {
        let message = format!("{} cannot be read: {why}", file.name());
        Problem::new(Origin::Setup, "file_unreadable", message, "Choose another file.")
    };
    if file.size() > f64::from(MAX_FILE_MIB << 20) {
        return Err(refuse(format!("it is larger than {MAX_FILE_MIB} MiB.")));
    }
    let content = JsFuture::from(file.array_buffer()).await;
    Ok(Uint8Array::new(&content.map_err(|thrown| refuse(message_of(&thrown)))?).to_vec())
}

/// The pinned build of ADB Keyboard, checked.
pub async fn download_keyboard() -> Result<Vec<u8>, Problem> {
    let getting = async {
        let response: Response =
            JsFuture::from(window().fetch_with_str(DOWNLOAD.url)).await?.unchecked_into();
        if !response.ok() {
            return Err(JsValue::from(format!("the server answered {}", response.status())));
        }
        let content = JsFuture::from(response.array_buffer()?).await?;
        let subtle = window().crypto()?.subtle();
        let hash = subtle.digest_with_str_and_buffer_source("SHA-256", content.unchecked_ref())?;
        Ok([content, JsFuture::from(hash).await?].map(|bytes| Uint8Array::new(&bytes)))
    };
    let [content, digest] = getting.await.map_err(|thrown| not_downloaded(&message_of(&thrown)))?;
    DOWNLOAD.check_digest(&digest.to_vec())?;
    Ok(content.to_vec())
}

/// ADB Keyboard did not arrive, for this reason.
pub fn not_downloaded(why: &str) -> Problem {
    Problem::new(
        Origin::Setup,
        "keyboard_download_failed",
        format!("ADB Keyboard could not be downloaded: {why}."),
        "Get the APK from its releases, and choose that file.",
    )
}
