//! The request for each dialect, laid out as its models expect.
//!
//! What stays the same comes first and the screen last, so that providers can cache the start.

mod autoglm;
mod general;
mod qwen;
mod ui_tars;

use tapwire_action::Dialect;
use tapwire_driver::Observation;
use tapwire_model::{Message, Part, Request, Role};
use tapwire_screen::{Jpeg, Mapping};

use crate::history::History;

const RULES: &str = include_str!("text/rules.txt");

/// All that a request is made from.
pub struct Situation<'a> {
    pub task: &'a str,
    pub history: &'a History,
    pub step: u32,
    pub max_steps: u32,
    pub screen: &'a Observation,
    pub picture: &'a Jpeg,
    pub mapping: Mapping,
}

/// General models are shown the elements. Those trained on phones go by the picture alone.
pub fn lists_elements(dialect: Dialect) -> bool {
    matches!(dialect, Dialect::WebdroidJson | Dialect::GeminiJson | Dialect::MobilerunXml)
}

pub fn request(dialect: Dialect, situation: &Situation) -> Request {
    let mut request = match dialect {
        Dialect::WebdroidJson | Dialect::GeminiJson | Dialect::MobilerunXml => {
            general::request(dialect, situation)
        }
        Dialect::OpenAutoglmFunction => autoglm::request(situation),
        Dialect::UiTars1 | Dialect::UiTars15 => ui_tars::request(situation),
        Dialect::Qwen25MobileUse | Dialect::Qwen3MobileUse => qwen::request(dialect, situation),
    };
    // Many chat templates refuse two turns of one role in a row.
    request.messages.dedup_by(|next, kept| {
        let same = next.role == kept.role;
        if same {
            kept.parts.append(&mut next.parts);
        }
        same
    });
    request
}

impl Situation<'_> {
    /// A user turn of the picture and `text`. A blank picture would only mislead, so it stays out.
    fn showing(&self, text: String) -> Message {
        let picture = (!self.screen.shot.blank).then(|| Part::Jpeg(self.picture.bytes[..].into()));
        let text = (!text.is_empty()).then_some(Part::Text(text));
        Message { role: Role::User, parts: picture.into_iter().chain(text).collect() }
    }

    /// What the picture does not tell, one sentence a line.
    fn remarks(&self) -> String {
        let window = &self.screen.window;
        let off = window.screen_on == Some(false);
        let remarks = [
            (off, "\nThe screen is off."),
            (window.locked == Some(true), "\nThe phone is locked."),
            (self.screen.shot.blank && !off, "\nThere is no picture: this screen is protected."),
            (!self.screen.at_rest, "\nThe screen is still moving."),
        ];
        remarks.into_iter().filter(|(applies, _)| *applies).map(|(_, text)| text).collect()
    }

    /// The task, and the steps that are too old to be replayed whole.
    fn task_and_digest(&self) -> String {
        let digest = self.history.digest().map(|digest| format!("\n\n{digest}"));
        format!("{}{}", self.task, digest.unwrap_or_default())
    }

    /// The last step's result, unless all went as the model would assume.
    fn surprise(&self) -> String {
        let last = self.history.turns.last().filter(|turn| turn.result != "done.");
        last.map(|turn| format!("\nYour last action: {}", turn.result)).unwrap_or_default()
    }
}
