//! Actions in plain words.

use tapwire_action::Action;
use tapwire_screen::DevicePoint;

use crate::{Observation, aim::is_upright};

const LONGEST_LABEL: usize = 60;

impl Observation {
    /// What `action` does on this screen, such as `Tap “Wi-Fi”`.
    pub fn describe(&self, action: &Action) -> String {
        match action {
            Action::Tap { at } => format!("Tap {}", self.place(*at)),
            Action::DoubleTap { at } => format!("Double-tap {}", self.place(*at)),
            Action::LongPress { at, .. } => format!("Hold {}", self.place(*at)),
            Action::Swipe { from, to, .. } => {
                let direction = match (is_upright(*from, *to), to.y < from.y, to.x < from.x) {
                    (true, true, _) => "up",
                    (true, false, _) => "down",
                    (false, _, true) => "left",
                    (false, _, false) => "right",
                };
                format!("Swipe {direction}")
            }
            Action::InputText { text, .. } if text.is_empty() => "Clear the field".into(),
            Action::InputText { text, .. } => format!("Type “{text}”"),
            Action::TypeSecret { secret_id, .. } => format!("Type the secret “{secret_id}”"),
            Action::Key { key } => format!("Press {key:?}"),
            Action::Back => "Go back".into(),
            Action::Home => "Go to the home screen".into(),
            Action::Paste => "Paste".into(),
            Action::Launch { app, .. } => format!("Open {app}"),
            Action::OpenUrl { url } => format!("Open {url}"),
            Action::SetClipboard { text } => format!("Copy “{text}”"),
            Action::Wait { ms } => format!("Wait {} s", f64::from(*ms) / 1000.0),
            Action::Note { message } => format!("Note: {message}"),
            Action::TakeOver { .. } => "Hand over to you".into(),
            Action::CustomTool { tool, .. } => format!("Use the tool “{tool}”"),
            Action::ViewScreenshot { .. } => "Look at an earlier screen".into(),
            Action::Done { success: true, .. } => "Finish".into(),
            Action::Done { success: false, .. } => "Give up".into(),
            Action::Sequence { actions } => {
                let parts: Vec<_> =
                    actions.iter().map(|each| self.describe(&each.action)).collect();
                parts.join("; ")
            }
            Action::Repeat { count, action, .. } => {
                format!("{}, {count} times", self.describe(&action.action))
            }
        }
    }

    fn place(&self, point: DevicePoint) -> String {
        let title = self.elements.at(point).and_then(|element| {
            let title = element.label.split(" | ").next().filter(|title| !title.is_empty());
            title.or_else(|| element.id_tail())
        });
        match title {
            Some(title) => format!("“{}”", title.chars().take(LONGEST_LABEL).collect::<String>()),
            None => format!("at {}, {}", point.x, point.y),
        }
    }
}
