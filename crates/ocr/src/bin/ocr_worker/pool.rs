//! The workers that hold the models, as the engine sees them.

use futures::future::LocalBoxFuture;
use js_sys::{Array, ArrayBuffer, Uint8Array};
use tapwire_ocr::{Answer, Error, Job, Pool, Reading, Result};
use wasm_bindgen::prelude::*;

use crate::remote::Remote;

/// Workers share no memory, so each has its own copy of the models.
const MAX_WORKERS: usize = 4;

pub struct Workers(Vec<Remote>);

impl Workers {
    /// One for each core, but no more than `most`.
    pub fn start(models: [ArrayBuffer; 2], most: Option<usize>) -> Result<Self> {
        let cores = crate::serve::scope().navigator().hardware_concurrency() as usize;
        let start = |_| {
            let worker = Remote::start("start-ocr.js").map_err(Error)?;
            // With the compiled module, so that it is fetched and compiled once.
            worker.tell("models", models.each_ref().map(|it| it.slice(0)), wasm_bindgen::module());
            Ok(worker)
        };
        (0..cores.min(most.unwrap_or(MAX_WORKERS)).max(1))
            .map(start)
            .collect::<Result<_>>()
            .map(Self)
    }
}

impl Pool for Workers {
    fn size(&self) -> usize {
        self.0.len()
    }

    fn run(&self, job: Job) -> LocalBoxFuture<'_, Result<Answer>> {
        Box::pin(async move {
            let worker = self.0.iter().min_by_key(|worker| worker.load().unwrap_or(usize::MAX));
            let worker = worker.ok_or_else(|| Error("it has no workers".into()))?;
            let (name, image) = match &job {
                Job::Detect(image) => ("detect", image),
                Job::Recognise(image) => ("recognise", image),
            };
            let answer = worker.ask(name, image.size.into(), &image.pixels, JsValue::NULL);
            Ok(match answer.await.map_err(Error)?.dyn_into::<Array>() {
                Ok(reading) => Answer::Text(Reading {
                    text: reading.get(0).as_string().unwrap_or_default(),
                    confidence: reading.get(1).as_f64().unwrap_or_default() as f32,
                }),
                Err(chances) => Answer::Chances(chances.unchecked_into::<Uint8Array>().to_vec()),
            })
        })
    }
}
