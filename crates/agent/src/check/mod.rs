//! The model check: aiming trials, then tasks, each on a new demo phone that judges it.

mod aim;
mod report;
mod sitting;

use std::{pin::pin, rc::Rc};

use futures::future::{Either, LocalBoxFuture, select};
use tapwire_action::Dialect;
use tapwire_adb::{Connection, Runtime};
use tapwire_driver::Problem;
use tapwire_model::Client;
use tokio_util::sync::CancellationToken;

pub use aim::{Aim, Fit, Space};
pub use report::{Cost, Report, Score, Verdict};
use sitting::Sitting;

/// The id of the aiming trials, among those of the tasks.
pub const AIM: &str = "aim";

/// The holder of the phones, tasks and judges. It is asked in JSON, so it can live in a worker.
///
/// | `ask` | with | answer |
/// |---|---|---|
/// | `list` | | how many `targets`, and `tasks` with `id`, `words` and `steps` |
/// | `target` | `index` | sets it up: `words`, `x`, `y`, and the screen's `width` and `height` |
/// | `begin` | `id` | sets the task up |
/// | `judge` | `id`, `claim`, `said` | `verdict` and `why` |
pub trait Examiner {
    /// Throws the last phone away, and connects to a new one.
    fn new_phone(&self) -> LocalBoxFuture<'_, Result<Connection, Problem>>;
    /// Answers a question, about the newest phone.
    fn ask(&self, question: String) -> LocalBoxFuture<'_, Option<String>>;
}

/// What a check takes of the user's settings. Their notes, secrets and library stay out of it.
#[derive(Debug, Clone, Default)]
pub struct Options {
    /// `None` picks it by the model's name.
    pub dialect: Option<Dialect>,
    /// Instructions in place of Tapwire's own.
    pub prompt: Option<String>,
    /// The ids of the tasks to run, with [`AIM`] for the trials. Empty means all.
    pub only: Vec<String>,
    /// One limit in place of each task's own.
    pub max_steps: Option<u32>,
}

/// Checks the client's model. `on_progress` gets the report so far and a line on what is going on.
/// However it ends, the report holds what was finished.
pub async fn check(
    examiner: &dyn Examiner,
    client: &Client,
    runtime: Rc<dyn Runtime>,
    options: &Options,
    on_progress: &dyn Fn(&Report, &str),
    stop: &CancellationToken,
) -> Report {
    let model = client.profile().model.clone();
    let dialect = options.dialect.unwrap_or_else(|| Dialect::for_model(&model));
    let mut report = Report::new(model, dialect);
    let sitting = Sitting { examiner, client, runtime, options, on_progress };
    // The phones are thrown away, so a stopped run has nothing to put back and is just dropped.
    let ended = match select(pin!(stop.cancelled()), pin!(sitting.fill(&mut report))).await {
        Either::Left(_) => None,
        Either::Right((ended, _)) => Some(ended),
    };
    Report { stopped: ended.is_none(), problem: ended.and_then(Result::err), ..report }
}
