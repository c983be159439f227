//! Notices a model that goes round in circles.

use std::hash::{DefaultHasher, Hash, Hasher};

use tapwire_action::Action;
use tapwire_driver::Observation;

/// The time at which the same action on the same screen ends a run.
const STUCK_AT: usize = 3;
/// Waiting again for a download is patience, up to a point.
const STUCK_WAITING_AT: usize = 10;
/// So many inputs in a row that change nothing end a run, however they differ.
const IDLE_INPUTS: usize = 8;

pub enum Repeat {
    New,
    Again,
    Stuck,
}

/// An action with the screen that it was chosen on.
#[derive(Clone, Copy, PartialEq)]
pub struct Attempt {
    key: u64,
    waits: bool,
}

impl Attempt {
    pub fn new(action: &Action, screen: &Observation) -> Self {
        let mut hasher = DefaultHasher::new();
        let touched = match action {
            Action::Tap { at } | Action::DoubleTap { at } | Action::LongPress { at, .. } => {
                screen.elements.at(*at).filter(|element| !element.label.is_empty())
            }
            _ => None,
        };
        match touched {
            // A few pixels further on is still the same button.
            Some(element) => (action.name(), &element.handle).hash(&mut hasher),
            None => serde_json::json!(action).to_string().hash(&mut hasher),
        }
        match (action, screen.elements.focused_field()) {
            // The same words typed again lengthen the field, but that is no progress.
            (Action::InputText { text, .. }, Some(field)) if text.chars().count() > 1 => {
                field.handle.hash(&mut hasher);
                screen.elements.iter().for_each(|element| element.handle.hash(&mut hasher));
            }
            _ => screen.identity().hash(&mut hasher),
        }
        Self { key: hasher.finish(), waits: matches!(action, Action::Wait { .. }) }
    }
}

/// Every action carried out so far. Cycles of any length show up as repeats; scrolling a long list
/// does not, as its screen differs each time.
#[derive(Default)]
pub struct Repeats {
    done: Vec<Attempt>,
    idle_inputs: usize,
    any_effect: bool,
}

impl Repeats {
    pub fn judge(&self, attempt: Attempt) -> Repeat {
        let time = 1 + self.done.iter().filter(|&&done| done == attempt).count();
        let limit = if attempt.waits { STUCK_WAITING_AT } else { STUCK_AT };
        if time >= limit || self.idle_inputs >= IDLE_INPUTS {
            Repeat::Stuck
        } else if time == 2 && !attempt.waits {
            Repeat::Again
        } else {
            Repeat::New
        }
    }

    pub fn record(&mut self, attempt: Attempt) {
        self.done.push(attempt);
    }

    /// Notes whether the last input changed the screen.
    pub fn record_effect(&mut self, changed: bool) {
        self.idle_inputs = if changed { 0 } else { self.idle_inputs + 1 };
        self.any_effect |= changed;
    }

    /// Whether inputs were sent and not one of them showed.
    pub fn nothing_had_effect(&self) -> bool {
        self.idle_inputs > 0 && !self.any_effect
    }
}
