//! Whether OCR is on, and turning it on. All phones share one engine.

use std::rc::Rc;

use futures::{
    FutureExt,
    future::{LocalBoxFuture, Shared},
};
use leptos::prelude::*;
use tapwire_driver::{Problem, TextReader};
use tapwire_screen::{Frame, PictureRect, TextLine};
use wasm_bindgen_futures::spawn_local;
use web_sys::File;

use crate::{
    edge::fetch::announced,
    ocr::{
        models::{self, Models},
        reader::{self, WorkerReader},
    },
};

/// How far OCR is.
#[derive(Clone, Copy, PartialEq)]
pub enum Stage {
    /// There are no models.
    Off,
    /// The models are arriving; this share of them has.
    Loading(f64),
    /// The models are here, or this site serves them when they are first needed.
    On,
}

/// An engine that starts when it is first awaited.
#[derive(Clone)]
struct Engine(Shared<LocalBoxFuture<'static, Result<Rc<WorkerReader>, Problem>>>);

impl TextReader for Engine {
    fn read(
        &self,
        frame: Rc<Frame>,
        explained: Vec<PictureRect>,
    ) -> LocalBoxFuture<'_, Result<Vec<TextLine>, Problem>> {
        // A read that is dropped must not leave the download half done.
        spawn_local(self.0.clone().map(drop));
        Box::pin(async { self.0.clone().await?.read(frame, explained).await })
    }
}

#[derive(Clone, Copy)]
pub struct Ocr {
    pub stage: RwSignal<Stage>,
    pub problem: RwSignal<Option<Problem>>,
    engine: RwSignal<Option<Engine>, LocalStorage>,
}

impl Ocr {
    /// On, if this site serves the models or this browser has kept them.
    pub fn load() -> Self {
        let ocr = Self {
            stage: RwSignal::new(Stage::Off),
            problem: RwSignal::new(None),
            engine: RwSignal::new_local(None),
        };
        match announced("tapwire-models") {
            Some(folder) => ocr.offer(async move {
                match models::kept().await {
                    Some(models) => Ok(models),
                    None => ocr.keep(ocr.download(Some(&folder)).await?).await,
                }
            }),
            None => spawn_local(async move {
                if let Some(models) = models::kept().await {
                    ocr.offer(async { Ok(models) });
                }
            }),
        }
        ocr
    }

    /// The engine, while OCR is on.
    pub fn reader(self) -> Option<Rc<dyn TextReader>> {
        self.engine.get().map(|engine| Rc::new(engine) as _)
    }

    /// Starts the engine now, so that no step has to wait for that.
    pub fn warm_up(self) {
        if let (Some(engine), Ok(dot)) =
            (self.engine.get_untracked(), Frame::from_rgba(1, 1, vec![0; 4]))
        {
            spawn_local(async move { drop(engine.read(Rc::new(dot), Vec::new()).await) });
        }
    }

    /// Turns OCR on with models from their makers' hub.
    pub fn use_hub(self) {
        self.offer(async move { self.keep(self.download(None).await?).await });
        self.warm_up();
    }

    /// Turns OCR on with the user's own copies.
    pub fn use_files(self, files: Vec<File>) {
        self.offer(async move {
            self.stage.set(Stage::Loading(0.0));
            self.keep(models::from_files(&files).await?).await
        });
        self.warm_up();
    }

    fn offer(self, models: impl Future<Output = Result<Models, Problem>> + 'static) {
        if let Err(problem) = reader::support() {
            return self.problem.set(Some(problem));
        }
        let start = async move {
            let models = models.await.inspect_err(|problem| {
                self.problem.set(Some(problem.clone()));
                self.stage.set(Stage::Off);
                self.engine.set(None);
            });
            let [detector, recogniser] = models?;
            self.stage.set(Stage::On);
            Ok(Rc::new(WorkerReader::start(detector, recogniser)))
        };
        self.problem.set(None);
        self.stage.set(Stage::On);
        self.engine.set(Some(Engine(start.boxed_local().shared())));
    }

    async fn download(self, folder: Option<&str>) -> Result<Models, Problem> {
        self.stage.set(Stage::Loading(0.0));
        models::download(folder, |share| self.stage.set(Stage::Loading(share))).await
    }

    /// Models that cannot be kept still serve this visit.
    async fn keep(self, models: Models) -> Result<Models, Problem> {
        self.problem.set(models::keep(&models).await.err());
        Ok(models)
    }
}
