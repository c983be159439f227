//! The page's end of the worker that holds the demo phone and its planner.
//!
//! Bytes are ADB, in both directions. A string is a chat request or, after `exam `, a question of
//! the model check; the strings that come back answer them in order. The worker's first message,
//! `null`, says that it is listening.

use std::{cell::RefCell, collections::VecDeque, rc::Rc};

use futures::{channel::oneshot, future::LocalBoxFuture};
use gloo_events::{EventListener, EventListenerOptions};
use js_sys::{Array, Uint8Array};
use tapwire_adb::ChannelLink;
use tapwire_driver::{Origin, Problem};
use tapwire_model::{Http, HttpRequest, HttpResponse};
use tokio::sync::mpsc::unbounded_channel;
use wasm_bindgen::JsCast;
use web_sys::{MessageEvent, Worker};

use super::message_of;

/// The running worker, which as an [`Http`] is the demo planner. Dropping it ends the worker.
pub struct DemoWorker {
    worker: Worker,
    askers: Rc<RefCell<VecDeque<oneshot::Sender<String>>>>,
    _listeners: [EventListener; 2],
}

impl DemoWorker {
    /// Loads the worker, and gives the cable to its phone as well.
    pub async fn start() -> Result<(Self, ChannelLink), Problem> {
        let worker = Worker::new("start-demo.js").map_err(|_| not_loaded())?;
        let (to_phone, mut from_page) = unbounded_channel::<Vec<u8>>();
        let (to_page, from_phone) = unbounded_channel();
        let (started, mut has_started) = unbounded_channel();
        let askers = Rc::new(RefCell::new(VecDeque::<oneshot::Sender<String>>::new()));
        let to_page = Rc::new(RefCell::new(Some(to_page)));

        let on_message = EventListener::new(&worker, "message", {
            let (askers, to_page, started) = (askers.clone(), to_page.clone(), started.clone());
            move |event| {
                let data = event.unchecked_ref::<MessageEvent>().data();
                if let Some(bytes) = data.dyn_ref::<Uint8Array>() {
                    to_page.borrow().as_ref().map(|link| link.send(bytes.to_vec()));
                } else if let Some(answer) = data.as_string() {
                    askers.borrow_mut().pop_front().map(|asker| asker.send(answer));
                } else {
                    started.send(true).ok();
                }
            }
        });
        let options = EventListenerOptions::enable_prevent_default();
        let on_error = EventListener::new_with_options(&worker, "error", options, move |event| {
            // Shown in the page instead: as a failure to load, or later as an unplug.
            event.prevent_default();
            started.send(false).ok();
            to_page.take();
        });
        let demo = Self { worker: worker.clone(), askers, _listeners: [on_message, on_error] };
        if has_started.recv().await != Some(true) {
            return Err(not_loaded());
        }

        wasm_bindgen_futures::spawn_local(async move {
            while let Some(bytes) = from_page.recv().await {
                let bytes = Uint8Array::from(bytes.as_slice());
                worker.post_message_with_transfer(&bytes, &Array::of1(&bytes.buffer())).ok();
            }
        });
        Ok((demo, ChannelLink::new(to_phone, from_phone)))
    }

    /// Puts a question of the model check to the worker.
    pub async fn examine(&self, question: &str) -> Option<String> {
        self.ask(format!("exam {question}")).await.ok()
    }

    async fn ask(&self, message: String) -> Result<String, String> {
        self.worker.post_message(&message.into()).map_err(|thrown| message_of(&thrown))?;
        let (asker, answer) = oneshot::channel();
        self.askers.borrow_mut().push_back(asker);
        Ok(answer.await.map_err(|_| "the demo planner has stopped")?)
    }
}

impl Http for DemoWorker {
    fn send(&self, request: HttpRequest) -> LocalBoxFuture<'_, Result<HttpResponse, String>> {
        Box::pin(async move {
            let answer = self.ask(request.body.unwrap_or_default()).await?;
            Ok(HttpResponse::json(200, answer))
        })
    }
}

impl Drop for DemoWorker {
    fn drop(&mut self) {
        self.worker.terminate();
    }
}

fn not_loaded() -> Problem {
    Problem::new(
        Origin::Setup,
        "demo_not_loaded",
        "The demo phone could not be loaded.",
        "Check the connection to this page's server, then try again.",
    )
}
