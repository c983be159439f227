//! The loop that carries out a task: observe, ask, parse, gate, act.

mod event;
mod history;
mod prompt;
mod repeats;
mod run;

pub use event::{Event, Outcome, Plan, Step, StepResult, Supervisor, Timing};
pub use run::{Settings, run};
pub use tapwire_driver::{Answer, Confirmation};
