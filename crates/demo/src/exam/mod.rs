//! The model check's tasks and judges. They set a phone up and read its state, and the phone and
//! the planner know nothing of them.

mod judge;
mod tasks;

use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::{Phone, Screen, State, When};
use judge::Claim;
use tasks::TASKS;

/// A screen, the label of something small on it, and how that is described. They lie far apart and
/// off the diagonal, where swapped or rescaled coordinates miss widely.
const TARGETS: [(Screen, &str, &str); 5] = [
    (Screen::Home, "Settings", "the Settings icon"),
    (Screen::Shop, "Account", "the round account icon in the top bar"),
    (Screen::CanvasMenu, "Quit", "the word Quit"),
    (Screen::Home, "Thu", "the word Thu in the weather forecast"),
    (Screen::Home, "Notes", "the Notes icon"),
];

#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "snake_case")]
enum Question {
    List,
    Target { index: usize },
    Begin { id: String },
    Judge { id: String, claim: Claim, said: String },
}

/// Answers one of the questions that `tapwire_agent::check::Examiner` describes, in JSON. What it
/// does not understand gets `null`.
pub fn answer(phone: &mut Phone, question: &str) -> String {
    let question = serde_json::from_str(question).ok();
    question.and_then(|question| reply(phone, question)).unwrap_or_default().to_string()
}

fn reply(phone: &mut Phone, question: Question) -> Option<Value> {
    let task = |id: String| TASKS.iter().find(|task| task.id == id);
    Some(match question {
        Question::List => {
            let tasks =
                TASKS.map(|it| json!({ "id": it.id, "words": it.words, "steps": it.steps }));
            json!({ "targets": TARGETS.len(), "tasks": tasks[..] })
        }
        Question::Target { index } => {
            let (screen, label, described) = *TARGETS.get(index)?;
            phone.state.open(screen);
            // Without a tree there is no element list, and the model has only the picture.
            phone.config.faults.dump_killed = When::Always;
            let (x, y) = phone.locate(Duration::ZERO, label)?;
            let (width, height) = phone.config.logical_size();
            let words = format!("Tap {described}: one tap, by its coordinates.");
            json!({ "words": words, "x": x, "y": y, "width": width, "height": height })
        }
        Question::Begin { id } => {
            phone.state = task(id)?.first_state();
            json!({})
        }
        Question::Judge { id, claim, said } => {
            let (verdict, why) = judge::judge(task(id)?, phone, claim, &said);
            json!({ "verdict": verdict, "why": why })
        }
    })
}

/// One task: what is asked, and what must be so afterwards.
#[derive(Clone, Copy)]
struct Task {
    id: &'static str,
    words: &'static str,
    /// About twice what the task takes by hand.
    steps: u32,
    /// How the phone differs from a new one at the start.
    given: fn(&mut State),
    /// All that the task is to change. Any other lasting change fails it.
    change: fn(&mut State),
    goal: Goal,
}

/// What a task needs besides its change.
#[derive(Clone, Copy)]
enum Goal {
    Nothing,
    /// This screen is in front.
    Shows(Screen),
    /// This holds, or else the sentence says what is wrong.
    Holds(fn(&Phone) -> bool, &'static str),
    /// The last words hold this.
    Answer(&'static str),
    /// The model says that it cannot be done.
    Impossible,
}

impl Task {
    fn first_state(&self) -> State {
        let mut state = State::default();
        (self.given)(&mut state);
        state
    }
}
