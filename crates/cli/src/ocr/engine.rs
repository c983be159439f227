//! The native OCR engine, loaded when it is first needed.

use std::{path::PathBuf, rc::Rc};

use futures::future::LocalBoxFuture;
use tapwire_driver::{Problem, TextReader, ocr_models::FILES};
use tapwire_ocr::native::Reader;
use tapwire_screen::{Frame, PictureRect, TextLine};
use tokio::sync::OnceCell;

use super::models;

pub struct LazyReader {
    folder: PathBuf,
    engine: OnceCell<Reader>,
}

impl LazyReader {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, engine: OnceCell::new() }
    }

    async fn load(&self) -> Result<Reader, Problem> {
        let [detector, recogniser] = FILES.map(|file| models::read(&self.folder, file));
        let (detector, recogniser) = futures::try_join!(detector, recogniser)?;
        Ok(Reader::new(detector, recogniser))
    }
}

impl TextReader for LazyReader {
    fn read(
        &self,
        frame: Rc<Frame>,
        explained: Vec<PictureRect>,
    ) -> LocalBoxFuture<'_, Result<Vec<TextLine>, Problem>> {
        Box::pin(async {
            self.engine.get_or_try_init(|| self.load()).await?.read(frame, explained).await
        })
    }
}
