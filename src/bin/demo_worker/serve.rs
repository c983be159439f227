//! The worker's end of the messages that `edge::demo` describes.

use std::{cell::RefCell, rc::Rc};

use gloo_events::EventListener;
use js_sys::{Array, Uint8Array};
use tapwire_demo::{Config, Phone, exam, planner::Planner};
use tapwire_web::BrowserRuntime;
use tokio::sync::mpsc::unbounded_channel;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::spawn_local;
use web_sys::{DedicatedWorkerGlobalScope, MessageEvent};

/// Switches the phone on, and answers the page for as long as the worker lives.
pub fn start() {
    console_error_panic_hook::set_once();
    let page: DedicatedWorkerGlobalScope = js_sys::global().unchecked_into();
    let (to_phone, from_page) = unbounded_channel();
    let (to_page, mut from_phone) = unbounded_channel::<Vec<u8>>();
    let phone = Rc::new(RefCell::new(Phone::new(Config::default())));
    let runtime = BrowserRuntime::for_worker();
    spawn_local(tapwire_demo::serve(phone.clone(), runtime, from_page, to_page));

    let mut planner = Planner::default();
    let asker = page.clone();
    EventListener::new(&page, "message", move |event| {
        let data = event.unchecked_ref::<MessageEvent>().data();
        let Some(request) = data.as_string() else {
            to_phone.send(Uint8Array::from(data).to_vec()).ok();
            return;
        };
        let answer = match request.strip_prefix("exam ") {
            Some(question) => exam::answer(&mut phone.borrow_mut(), question),
            None => planner.answer(&request),
        };
        asker.post_message(&answer.into()).ok();
    })
    .forget();

    spawn_local(async move {
        page.post_message(&JsValue::NULL).ok();
        while let Some(bytes) = from_phone.recv().await {
            let bytes = Uint8Array::from(bytes.as_slice());
            page.post_message_with_transfer(&bytes, &Array::of1(&bytes.buffer())).ok();
        }
    });
}
