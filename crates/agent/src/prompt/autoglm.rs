//! AutoGLM: alternating turns, each user turn naming the app in front.

use tapwire_action::Dialect;
use tapwire_model::{Message, Request, Sampling};

use super::Situation;

const SYSTEM: &str = include_str!("text/autoglm.txt");

/// What the models were tuned with.
const SAMPLING: Sampling = Sampling {
    temperature: Some(0.0),
    top_p: Some(0.85),
    frequency_penalty: Some(0.2),
    max_tokens: Some(3000),
};

pub fn request(situation: &Situation) -> Request {
    let mut lead = situation.task_and_digest();
    let mut state = |app: &str| {
        let lead = std::mem::replace(&mut lead, "** Screen Info **".into());
        format!("{lead}\n\n{}", serde_json::json!({ "current_app": app }))
    };
    let mut messages =
        vec![Message::system(situation.instructions(Dialect::OpenAutoglmFunction, SYSTEM))];
    for turn in &situation.history.turns {
        messages.push(Message::user(state(&turn.app)));
        let reply = format!("<think>{}</think><answer>{}</answer>", turn.thought, turn.call);
        messages.push(Message::assistant(reply));
    }
    let now = state(situation.screen.package().unwrap_or_default());
    messages.push(situation.showing(now + &situation.surprise() + &situation.remarks()));
    Request { messages, sampling: SAMPLING }
}
