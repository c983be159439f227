//! The engine's clock and executor.

use std::{
    cell::{Cell, RefCell},
    collections::BTreeMap,
    rc::Rc,
    time::Duration,
};

use futures::{
    FutureExt,
    channel::oneshot,
    future::{LocalBoxFuture, select},
};
use gloo_events::EventListener;
use gloo_timers::future::TimeoutFuture;
use tapwire_adb::Runtime;
use wasm_bindgen::prelude::*;
use web_sys::{MessageEvent, Worker};

/// `setTimeout` fires at once when given more than this.
const LONGEST_TIMER_MS: u128 = i32::MAX as u128;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = performance, js_name = now)]
    fn performance_now() -> f64;
}

/// The browser's time and tasks.
pub struct BrowserRuntime {
    alarms: Option<Alarms>,
}

impl BrowserRuntime {
    /// For the page: its timers keep full speed while the tab is hidden.
    pub fn for_page() -> Rc<dyn Runtime> {
        Rc::new(Self { alarms: Alarms::start() })
    }

    /// For a worker, whose own timers are never slowed.
    pub fn for_worker() -> Rc<dyn Runtime> {
        Rc::new(Self { alarms: None })
    }
}

impl Runtime for BrowserRuntime {
    fn now(&self) -> Duration {
        Duration::from_secs_f64(performance_now() / 1000.0)
    }

    fn sleep(&self, duration: Duration) -> LocalBoxFuture<'static, ()> {
        let ms = duration.as_micros().div_ceil(1000).min(LONGEST_TIMER_MS) as u32;
        let timer = TimeoutFuture::new(ms);
        // Both are set, so that time passes even if the worker never loads.
        match self.alarms.as_ref().and_then(|alarms| alarms.set(ms)) {
            Some(alarm) => select(timer, alarm).map(drop).boxed_local(),
            None => timer.boxed_local(),
        }
    }

    fn spawn(&self, task: LocalBoxFuture<'static, ()>) {
        wasm_bindgen_futures::spawn_local(task);
    }
}

/// Timers that run in a worker.
struct Alarms {
    worker: Worker,
    last_id: Cell<u32>,
    waiting: Rc<RefCell<BTreeMap<u32, oneshot::Sender<()>>>>,
    _listener: EventListener,
}

impl Alarms {
    fn start() -> Option<Self> {
        let worker = Worker::new("start-timers.js").ok()?;
        let waiting = Rc::new(RefCell::new(BTreeMap::<u32, oneshot::Sender<()>>::new()));
        let due = waiting.clone();
        let listener = EventListener::new(&worker, "message", move |event| {
            let id = event.unchecked_ref::<MessageEvent>().data().as_f64();
            if let Some(sleeper) = id.and_then(|id| due.borrow_mut().remove(&(id as u32))) {
                sleeper.send(()).ok();
            }
        });
        Some(Self { worker, last_id: Cell::new(0), waiting, _listener: listener })
    }

    fn set(&self, ms: u32) -> Option<oneshot::Receiver<()>> {
        let id = self.last_id.get().wrapping_add(1);
        self.last_id.set(id);
        self.worker.post_message(&js_sys::Array::of2(&id.into(), &ms.into())).ok()?;
        let (sleeper, alarm) = oneshot::channel();
        self.waiting.borrow_mut().insert(id, sleeper);
        Some(alarm)
    }
}
