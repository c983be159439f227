//! Asks an OCR worker. The page uses this file too, without the rest of the crate.
//!
//! A request is `[id, name, arguments]`, and its reply `[id, succeeded, answer or cause]`. The
//! request `cancel` bears the id of the one that it ends.

use std::{
    cell::{Cell, RefCell},
    collections::HashMap,
    rc::Rc,
};

use futures::channel::oneshot;
use js_sys::{Array, ArrayBuffer, Uint8Array};
use wasm_bindgen::prelude::*;
use web_sys::{Event, MessageEvent, Worker};

const STOPPED: &str = "its worker could not be loaded, or has stopped";

/// Who waits for which reply. `None` once the worker has failed.
type Waiting = RefCell<Option<HashMap<u32, oneshot::Sender<Result<JsValue, String>>>>>;

/// A running worker. Dropping it ends the worker.
pub struct Remote {
    worker: Worker,
    last_id: Cell<u32>,
    waiting: Rc<Waiting>,
    _listener: Closure<dyn Fn(Event)>,
}

impl Remote {
    /// Starts the script at `url`.
    pub fn start(url: &str) -> Result<Self, String> {
        let worker = Worker::new(url).map_err(|_| STOPPED)?;
        let waiting: Rc<Waiting> = Rc::new(RefCell::new(Some(HashMap::new())));
        let listener = Closure::<dyn Fn(Event)>::new({
            let waiting = waiting.clone();
            move |event: Event| {
                let Some(message) = event.dyn_ref::<MessageEvent>() else {
                    // Reported to those who wait instead.
                    event.prevent_default();
                    waiting.take();
                    return;
                };
                let reply: Array = message.data().unchecked_into();
                let id = reply.get(0).as_f64().unwrap_or_default() as u32;
                let result = match reply.get(1).is_truthy() {
                    true => Ok(reply.get(2)),
                    false => Err(reply.get(2).as_string().unwrap_or_default()),
                };
                take(&waiting, id).map(|asker| asker.send(result));
            }
        });
        worker.set_onmessage(Some(listener.as_ref().unchecked_ref()));
        worker.set_onerror(Some(listener.as_ref().unchecked_ref()));
        Ok(Self { worker, last_id: Cell::new(0), waiting, _listener: listener })
    }

    /// How many requests it has yet to answer; `None` once it has failed.
    pub fn load(&self) -> Option<usize> {
        self.waiting.borrow().as_ref().map(HashMap::len)
    }

    /// Hands over the two models, with a `detail`, in a request that needs no answer.
    pub fn tell(&self, name: &str, [det, rec]: [ArrayBuffer; 2], detail: JsValue) {
        let moved = Array::of2(&det, &rec);
        self.post(0, name, &[det.into(), rec.into(), detail], &moved);
    }

    /// Sends a request about a picture, with a `detail`. Dropping the future cancels it.
    pub async fn ask(
        &self,
        name: &str,
        (width, height): (i32, i32),
        pixels: &[u8],
        detail: JsValue,
    ) -> Result<JsValue, String> {
        let id = self.last_id.get() + 1;
        self.last_id.set(id);
        let (asker, answer) = oneshot::channel();
        self.waiting.borrow_mut().as_mut().ok_or(STOPPED)?.insert(id, asker);
        let _pending = Pending(self, id);
        let pixels = Uint8Array::from(pixels).buffer();
        let moved = Array::of1(&pixels);
        self.post(id, name, &[width.into(), height.into(), pixels.into(), detail], &moved);
        answer.await.map_err(|_| STOPPED)?
    }

    fn post(&self, id: u32, name: &str, arguments: &[JsValue], moved: &Array) {
        let request = Array::of3(&id.into(), &name.into(), &arguments.iter().collect::<Array>());
        if self.worker.post_message_with_transfer(&request, moved).is_err() {
            self.waiting.take();
        }
    }
}

impl Drop for Remote {
    fn drop(&mut self) {
        self.worker.set_onmessage(None);
        self.worker.set_onerror(None);
        self.worker.terminate();
    }
}

/// Cancels a request that is still unanswered when this is dropped.
struct Pending<'a>(&'a Remote, u32);

impl Drop for Pending<'_> {
    fn drop(&mut self) {
        if take(&self.0.waiting, self.1).is_some() {
            self.0.post(self.1, "cancel", &[], &Array::new());
        }
    }
}

fn take(waiting: &Waiting, id: u32) -> Option<oneshot::Sender<Result<JsValue, String>>> {
    waiting.borrow_mut().as_mut()?.remove(&id)
}
