//! OCR on all of this computer's cores.

use std::{
    cell::LazyCell,
    rc::Rc,
    sync::{Arc, Mutex, mpsc},
    thread,
};

use futures::{channel::oneshot, future::LocalBoxFuture};
use tapwire_driver::{Origin, Problem, TextReader};
use tapwire_screen::{Frame, PictureRect, TextLine};

use crate::{Answer, Engine, Error, Job, Models, Pool, Result};

/// A screen has too few lines to keep more threads busy.
const MAX_THREADS: usize = 16;

/// Reads frames on threads, which start at the first read and end when it is dropped.
pub struct Reader(LazyCell<Engine<Threads>, Box<dyn FnOnce() -> Engine<Threads>>>);

impl Reader {
    /// Takes the ONNX files of the detector and the recogniser.
    pub fn new(det: Vec<u8>, rec: Vec<u8>) -> Self {
        Self(LazyCell::new(Box::new(|| Engine::new(Threads::start(Models::new(det, rec))))))
    }
}

impl TextReader for Reader {
    fn read(
        &self,
        frame: Rc<Frame>,
        explained: Vec<PictureRect>,
    ) -> LocalBoxFuture<'_, Result<Vec<TextLine>, Problem>> {
        Box::pin(async move {
            self.0.read(&frame, &explained).await.map_err(|error| {
                Problem::new(Origin::Provider, error.code(), error.to_string(), error.cure())
            })
        })
    }
}

type Order = (Job, oneshot::Sender<Result<Answer>>);

struct Threads {
    orders: mpsc::Sender<Order>,
    count: usize,
}

impl Threads {
    fn start(models: Models) -> Self {
        let count = thread::available_parallelism().map_or(1, |cores| MAX_THREADS.min(cores.get()));
        let (orders, queue) = mpsc::channel::<Order>();
        let (models, queue) = (Arc::new(models), Arc::new(Mutex::new(queue)));
        for _ in 0..count {
            let (models, queue) = (models.clone(), queue.clone());
            let next = move || queue.lock().ok()?.recv().ok();
            spawn(move || {
                while let Some((job, asker)) = next() {
                    if !asker.is_canceled() {
                        asker.send(models.run(&job)).ok();
                    }
                }
            });
        }
        // Meanwhile the first job loads the detector.
        spawn(move || models.load_recogniser());
        Self { orders, count }
    }
}

/// If no thread can be started, jobs find nobody listening, and say so.
fn spawn(work: impl FnOnce() + Send + 'static) {
    thread::Builder::new().name("ocr".into()).spawn(work).ok();
}

impl Pool for Threads {
    fn size(&self) -> usize {
        self.count
    }

    fn run(&self, job: Job) -> LocalBoxFuture<'_, Result<Answer>> {
        let (asker, answer) = oneshot::channel();
        self.orders.send((job, asker)).ok();
        Box::pin(async { answer.await.map_err(|_| Error("its threads have stopped".into()))? })
    }
}
