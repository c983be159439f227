//! One phone: observe it, act on it, wait for it, and the safety gate.
//!
//! While anyone looks, background tasks sample frames, read the window state and dump the UI tree,
//! all overlapped (`watch`). What they find goes into plain state (`timeline`, `trees`), and an
//! observation is a condition on that state (`observe`).

mod act;
mod aim;
mod apps;
mod camera;
mod describe;
mod gate;
mod hand;
mod limits;
mod observation;
mod observe;
pub mod ocr_models;
mod perform;
mod problem;
mod scroll;
mod secrets;
mod store;
mod target;
mod text;
mod timeline;
mod trees;
mod wait;
mod watch;

use std::rc::Rc;

pub use act::{Answer, Confirmation, Consent, Refusal};
pub use gate::{Allowance, Concern, Policy, Risk};
pub use hand::{Chooser, Hand};
pub use observation::{Observation, Shot};
pub use observe::{Live, Need};
pub use problem::{Origin, Problem};
pub use scroll::Direction;
pub use secrets::{Secret, Vault};
pub use store::{MemoryStore, Store};
use tapwire_adb::{Runtime, Transport};
use tapwire_android::Android;
pub use tapwire_android::Info;
pub use target::{Reached, Target};
pub use text::TextReader;
pub use wait::{Condition, Waited};
pub use watch::Watch;

/// A connected phone. Clones share it.
#[derive(Clone)]
pub struct Driver {
    phone: Rc<watch::Phone>,
}

impl Driver {
    /// Learns what phone is behind `transport`.
    pub async fn connect(
        transport: Rc<dyn Transport>,
        runtime: Rc<dyn Runtime>,
        store: Rc<dyn Store>,
    ) -> Result<Self, Problem> {
        let android = limits::command(&*runtime, Android::connect(transport)).await?;
        Ok(Self { phone: Rc::new(watch::Phone::new(android, runtime, store)) })
    }

    /// The phone's make and Android version.
    pub fn info(&self) -> &Info {
        self.phone.android.info()
    }

    /// The clock that this phone is timed by.
    pub fn runtime(&self) -> &Rc<dyn Runtime> {
        &self.phone.runtime
    }
}
