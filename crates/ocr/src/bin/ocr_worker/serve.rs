//! Answers requests, as the first worker or as one of the others.

use std::{
    cell::{OnceCell, RefCell},
    collections::HashMap,
    rc::Rc,
};

use futures::future::{AbortHandle, abortable};
use js_sys::{Array, Uint8Array};
use tapwire_ocr::{Answer, Engine, Error, Image, Job, Models, Result};
use tapwire_screen::{Frame, PictureRect};
use wasm_bindgen::prelude::*;
use web_sys::DedicatedWorkerGlobalScope;

use crate::pool::Workers;

thread_local! {
    static ENGINE: OnceCell<Rc<Engine<Workers>>> = const { OnceCell::new() };
    static MODELS: OnceCell<Models> = const { OnceCell::new() };
    static READS: RefCell<HashMap<u32, AbortHandle>> = RefCell::default();
}

pub fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

/// Called by start-ocr.js with each request.
#[wasm_bindgen]
pub fn receive(id: u32, name: &str, arguments: Array) -> Result<(), JsError> {
    match name {
        "start" => {
            let most = arguments.get(2).as_f64().map(|most| most as usize);
            let workers = Workers::start([0, 1].map(|at| arguments.get(at).into()), most)?;
            ENGINE.with(|engine| engine.set(Rc::new(Engine::new(workers))).ok());
        }
        "read" => {
            let (reading, handle) = abortable(read(arguments));
            READS.with_borrow_mut(|reads| reads.insert(id, handle));
            wasm_bindgen_futures::spawn_local(async move {
                if let Ok(result) = reading.await {
                    reply(id, result);
                }
                READS.with_borrow_mut(|reads| reads.remove(&id));
            });
        }
        "cancel" => {
            READS.with_borrow(|reads| reads.get(&id).into_iter().for_each(AbortHandle::abort))
        }
        "forget" => engine()?.forget(),
        "models" => {
            let models = Models::new(bytes(&arguments, 0), bytes(&arguments, 1));
            MODELS.with(|cell| cell.set(models).ok());
        }
        "detect" => reply(id, run(Job::Detect(image(&arguments)))),
        "recognise" => reply(id, run(Job::Recognise(image(&arguments)))),
        _ => return Err(JsError::new(&format!("There is no request named {name}."))),
    }
    Ok(())
}

fn reply(id: u32, result: Result<JsValue>) {
    let succeeded = result.is_ok().into();
    let value = result.unwrap_or_else(|Error(cause)| cause.into());
    scope().post_message(&Array::of3(&id.into(), &succeeded, &value)).ok();
}

async fn read(arguments: Array) -> Result<JsValue> {
    let Image { size, pixels } = image(&arguments);
    let frame = Frame::from_rgba(size.width as u32, size.height as u32, pixels).map_err(failed)?;
    let explained = arguments.get(3).as_string().unwrap_or_default();
    let explained: Vec<PictureRect> = serde_json::from_str(&explained).map_err(failed)?;
    let lines = engine()?.read(&frame, &explained).await?;
    Ok(serde_json::to_string(&lines).map_err(failed)?.into())
}

fn run(job: Job) -> Result<JsValue> {
    Ok(match MODELS.with(|models| models.get().ok_or_else(not_started)?.run(&job))? {
        Answer::Chances(chances) => Uint8Array::from(chances.as_slice()).into(),
        Answer::Text(line) => Array::of2(&line.text.into(), &line.confidence.into()).into(),
    })
}

fn engine() -> Result<Rc<Engine<Workers>>> {
    ENGINE.with(|engine| engine.get().cloned()).ok_or_else(not_started)
}

fn image(arguments: &Array) -> Image {
    let side = |index| arguments.get(index).as_f64().unwrap_or_default() as i32;
    Image { size: (side(0), side(1)).into(), pixels: bytes(arguments, 2) }
}

fn bytes(arguments: &Array, index: u32) -> Vec<u8> {
    Uint8Array::new(&arguments.get(index)).to_vec()
}

fn not_started() -> Error {
    failed("its worker was given no models")
}

fn failed(cause: impl ToString) -> Error {
    Error(cause.to_string())
}
