//! The model check, on demo phones of its own.

use std::{cell::RefCell, rc::Rc};

use futures::future::LocalBoxFuture;
use leptos::prelude::*;
use tapwire_adb::{Connection, Runtime};
use tapwire_agent::check::{Examiner, Options, Report, check};
use tapwire_driver::{Origin, Problem};
use tapwire_model::{Client, Http, Profile};
use tokio_util::sync::CancellationToken;

use super::{
    model::{recall_quirks, remember_quirks},
    settings::Settings,
};
use crate::{
    edge::{
        demo::DemoWorker,
        fetch::{Fetch, announced},
    },
    rules::wording::DEMO_PLANNER,
};

/// The last check, or the one that is on.
#[derive(Clone, Copy)]
pub struct Check {
    pub report: RwSignal<Option<Report>>,
    /// What is going on, while a check is.
    pub doing: RwSignal<Option<String>>,
    /// What ended it early.
    pub problem: RwSignal<Option<Problem>>,
    stop: StoredValue<CancellationToken>,
    runtime: StoredValue<Rc<dyn Runtime>, LocalStorage>,
}

impl Check {
    /// No check yet.
    pub fn new(runtime: Rc<dyn Runtime>) -> Self {
        Self {
            report: RwSignal::new(None),
            doing: RwSignal::new(None),
            problem: RwSignal::new(None),
            stop: StoredValue::default(),
            runtime: StoredValue::new_local(runtime),
        }
    }

    /// Checks the model of `settings` in the background, or the demo planner if they name none.
    pub fn start(self, settings: Settings) {
        self.stop.set_value(CancellationToken::new());
        self.report.set(None);
        self.problem.set(None);
        self.doing.set(Some(String::new()));
        wasm_bindgen_futures::spawn_local(async move {
            self.problem.set(self.run(settings).await.err());
            self.doing.set(None);
        });
    }

    /// Ends the check. What is finished stays.
    pub fn stop(self) {
        self.stop.read_value().cancel();
    }

    async fn run(self, settings: Settings) -> Result<(), Problem> {
        let (named, profile, chosen) = untrack(|| {
            settings.with(|it| {
                (it.model_name().is_some(), it.profile(announced("tapwire-proxy")), it.for_agent())
            })
        });
        let mut options = Options::default();
        let (http, profile): (Rc<dyn Http>, _) = if named {
            (options.dialect, options.prompt) = (chosen.dialect, chosen.prompt);
            (Rc::new(Fetch), profile)
        } else {
            // The planner answers in the worker, so nothing goes to this address.
            let profile = "localhost".parse().ok().map(|url| Profile::new(url, "", DEMO_PLANNER));
            (Rc::new(DemoWorker::start().await?.0), profile)
        };
        let profile = profile.ok_or_else(|| {
            let message = "The model has no usable base URL.";
            Problem::new(Origin::Setup, "bad_base_url", message, "Fill in Base URL.")
        })?;
        let (runtime, stop) = (self.runtime.get_value(), self.stop.get_value());
        let client = recall_quirks(Client::new(http, runtime.clone(), profile));
        let quirks = client.quirks();
        let workers = Workers { newest: RefCell::default(), runtime: runtime.clone() };
        let show = |report: &Report, doing: &str| {
            if self.report.read_untracked().as_ref() != Some(report) {
                self.report.set(Some(report.clone()));
            }
            self.doing.set(Some(doing.into()));
        };
        let report = check(&workers, &client, runtime, &options, &show, &stop).await;
        remember_quirks(&client, &quirks);
        show(&report, "");
        report.problem.map_or(Ok(()), Err)
    }
}

/// Each new phone is a new worker, which holds the tasks and the judges too.
struct Workers {
    newest: RefCell<Option<Rc<DemoWorker>>>,
    runtime: Rc<dyn Runtime>,
}

impl Examiner for Workers {
    fn new_phone(&self) -> LocalBoxFuture<'_, Result<Connection, Problem>> {
        Box::pin(async {
            let (worker, link) = DemoWorker::start().await?;
            self.newest.replace(Some(Rc::new(worker)));
            Ok(Connection::open(Rc::new(link), None, self.runtime.clone(), &|| ()).await?)
        })
    }

    fn ask(&self, question: String) -> LocalBoxFuture<'_, Option<String>> {
        let worker = self.newest.borrow().clone();
        Box::pin(async move { worker?.examine(&question).await })
    }
}
