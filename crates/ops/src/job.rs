//! A checked operation, and what it runs with.

use std::rc::Rc;

use futures::future::LocalBoxFuture;
use tapwire_driver::{Chooser, Consent, Driver, Hand, Origin, Problem, TextReader};
use tapwire_model::Client;

use crate::{Report, Result};

/// An operation whose arguments are right.
pub struct Job {
    /// What its context must hold.
    pub needs: Needs,
    work: Box<dyn FnOnce(Context) -> LocalBoxFuture<'static, Result<Report>>>,
}

/// What a job works with. One that needs nothing never waits, so it needs no runtime either.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Needs {
    /// [`Context::driver`].
    pub phone: bool,
    /// [`Context::model`].
    pub model: bool,
    /// [`Context::reader`], if OCR is on.
    pub reader: bool,
}

impl Needs {
    pub(crate) const PHONE: Self = Self { phone: true, model: false, reader: false };
}

impl Job {
    pub(crate) fn new(
        needs: Needs,
        work: impl AsyncFnOnce(&Context) -> Result<Report> + 'static,
    ) -> Self {
        Self { needs, work: Box::new(|context| Box::pin(async move { work(&context).await })) }
    }

    /// Does it. A no, such as absent text or a refused tap, is a report and not an error.
    pub async fn run(self, context: Context) -> Result<Report> {
        let _watch = context.driver.as_ref().map(Driver::attend);
        (self.work)(context).await
    }
}

/// The world of whoever runs a job.
#[derive(Clone)]
pub struct Context {
    /// The phone.
    pub driver: Option<Driver>,
    /// The vision model.
    pub model: Option<Rc<Client>>,
    /// OCR for saved pictures. A phone's screen is read by its driver's.
    pub reader: Option<Rc<dyn TextReader>>,
    /// Who answers the safety gate, when a model chose the operation. `None` for a person's own.
    pub gate: Option<Rc<dyn Consent>>,
    /// The files that arguments name.
    pub files: Rc<dyn Files>,
}

/// Saved screens in, pictures out.
pub trait Files {
    /// The whole file.
    fn read(&self, path: &str) -> Result<Vec<u8>>;
    /// Writes a PNG to `path`, or else under a name that no file has, and says where it is.
    fn save(&self, path: Option<&str>, png: &[u8]) -> Result<String>;
}

impl Context {
    pub(crate) fn driver(&self) -> Result<&Driver, Problem> {
        let none =
            || Problem::new(Origin::Phone, "no_phone", "No phone is connected.", "Connect one.");
        self.driver.as_ref().ok_or_else(none)
    }

    pub(crate) fn model(&self) -> Result<&Client, Problem> {
        let none = || Problem::new(Origin::Setup, "no_model", "No model is named.", "Name one.");
        self.model.as_deref().ok_or_else(none)
    }

    pub(crate) fn hand(&self) -> Result<Hand<'_>, Problem> {
        Ok(self.driver()?.hand(self.gate.as_deref().map_or(Chooser::Person, Chooser::Model)))
    }
}
