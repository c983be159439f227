//! Notices a model that goes round in circles.

use tapwire_action::Action;

/// The time at which the same action on the same screen ends a run.
const STUCK_AT: usize = 3;
/// Waiting again for a download is patience, up to a point.
const STUCK_WAITING_AT: usize = 10;

pub enum Repeat {
    New,
    Again,
    Stuck,
}

/// Every action carried out so far, with the screen that it was chosen on. Cycles of any length
/// show up as repeats; scrolling a long list does not, as its screen differs each time.
#[derive(Default)]
pub struct Repeats(Vec<(u64, Action)>);

impl Repeats {
    pub fn judge(&self, screen: u64, action: &Action) -> Repeat {
        let earlier = self.0.iter().filter(|(old, done)| *old == screen && done == action).count();
        let waiting = matches!(action, Action::Wait { .. });
        match earlier + 1 {
            time if time >= if waiting { STUCK_WAITING_AT } else { STUCK_AT } => Repeat::Stuck,
            2 if !waiting => Repeat::Again,
            _ => Repeat::New,
        }
    }

    pub fn record(&mut self, screen: u64, action: &Action) {
        self.0.push((screen, action.clone()));
    }
}
