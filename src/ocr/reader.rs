//! The page's end of the OCR workers, whose module is in `dist/ocr/`.

#[path = "../../crates/ocr/src/bin/ocr_worker/remote.rs"]
mod remote;

use std::{cell::RefCell, rc::Rc};

use futures::{TryFutureExt, future::LocalBoxFuture};
use gloo_timers::future::TimeoutFuture;
use js_sys::ArrayBuffer;
use remote::Remote;
use tapwire_driver::{Origin, Problem, TextReader};
use tapwire_screen::{Frame, PictureRect, TextLine};
use wasm_bindgen::JsValue;

/// Whether this browser can run the workers' module.
pub fn support() -> Result<(), Problem> {
    // A module whose one function uses a relaxed SIMD instruction.
    const PROBE: &[u8] = b"\0asm\x01\0\0\0\x01\x05\x01\x60\0\x01\x7b\x03\x02\x01\0\
        \x0a\x0f\x01\x0d\0\x41\0\xfd\x0f\x41\0\xfd\x0f\xfd\x80\x02\x0b";
    if js_sys::WebAssembly::validate(&js_sys::Uint8Array::from(PROBE)).unwrap_or(false) {
        return Ok(());
    }
    Err(Problem::new(
        Origin::Setup,
        "ocr_unsupported",
        "This browser or processor lacks the WebAssembly SIMD that OCR needs.",
        "Use Chrome 114 or later.",
    ))
}

/// Reads frames in workers, which start at the first read and end when it is dropped.
pub struct WorkerReader {
    models: [ArrayBuffer; 2],
    worker: RefCell<Option<Rc<Remote>>>,
}

impl WorkerReader {
    /// Takes the ONNX files of the detector and the recogniser.
    pub fn start(det: ArrayBuffer, rec: ArrayBuffer) -> Self {
        Self { models: [det, rec], worker: RefCell::default() }
    }

    /// The running worker, or a new one if there is none or it has failed.
    async fn worker(&self) -> Result<Rc<Remote>, String> {
        let running = || self.worker.borrow().clone().filter(|worker| worker.load().is_some());
        if let Some(worker) = running() {
            return Ok(worker);
        }
        let copies = [copy(&self.models[0]).await, copy(&self.models[1]).await];
        // Another read may have started one meanwhile.
        if let Some(worker) = running() {
            return Ok(worker);
        }
        let worker = Rc::new(Remote::start("ocr/start-ocr.js")?);
        worker.tell("start", copies, JsValue::NULL);
        self.worker.replace(Some(worker.clone()));
        Ok(worker)
    }

    async fn ask(
        &self,
        frame: Rc<Frame>,
        explained: Vec<PictureRect>,
    ) -> Result<Vec<TextLine>, String> {
        let explained = serde_json::to_string(&explained).map_err(|error| error.to_string())?;
        let worker = self.worker().await?;
        let lines = worker.ask("read", frame.size().into(), frame.pixels(), explained.into()).await;
        // The cause may lie in a worker that this one started, so the next read starts afresh.
        let lines = lines.inspect_err(|_| drop(self.worker.take()))?;
        serde_json::from_str(&lines.as_string().unwrap_or_default()).map_err(|why| why.to_string())
    }
}

/// Copies a model and then lets the page draw: both, with a frame, would be a felt pause.
async fn copy(model: &ArrayBuffer) -> ArrayBuffer {
    let copy = model.slice(0);
    TimeoutFuture::new(0).await;
    copy
}

impl TextReader for WorkerReader {
    fn read(
        &self,
        frame: Rc<Frame>,
        explained: Vec<PictureRect>,
    ) -> LocalBoxFuture<'_, Result<Vec<TextLine>, Problem>> {
        Box::pin(self.ask(frame, explained).map_err(|cause| {
            Problem::new(
                Origin::Provider,
                "ocr_failed",
                format!("OCR failed: {}.", cause.trim_end_matches('.')),
                "Check the connection to this page's server, and try again.",
            )
        }))
    }
}
