//! UI-TARS: the instructions and task as the first user turn, then replies and screenshots.

use tapwire_action::Dialect;
use tapwire_model::{Message, Request, Sampling};

use super::Situation;

const INSTRUCTIONS: &str = include_str!("text/ui_tars.txt");

pub fn request(dialect: Dialect, situation: &Situation) -> Request {
    let (instructions, task) =
        (situation.instructions(dialect, INSTRUCTIONS), situation.task_and_digest());
    let mut messages = vec![Message::user(format!("{instructions}\n## User Instruction\n{task}"))];
    // Earlier screenshots are not sent again, so their turns hold only what came of the action.
    for turn in &situation.history.turns {
        let thought = turn.thought.trim_start_matches("Thought:").trim();
        messages.push(Message::assistant(format!("Thought: {thought}\n{}", turn.call)));
        messages.push(Message::user(format!("Result: {}", turn.result)));
    }
    messages.push(situation.showing(situation.remarks().trim_start().into()));
    Request { messages, sampling: Sampling { temperature: Some(0.0), ..Sampling::default() } }
}
