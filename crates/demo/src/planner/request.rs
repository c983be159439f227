//! What the planner takes from a chat request. It cannot see the picture.

use serde_json::Value;

use super::screen::Screen;

/// What came of the last move.
#[derive(PartialEq)]
pub enum Outcome {
    Done,
    NoChange,
    NotCarriedOut,
    Failed(String),
}

pub struct Request {
    pub task: String,
    pub step: u32,
    pub last_step: u32,
    pub outcome: Outcome,
    pub screen: Screen,
}

impl Request {
    pub fn read(json: &str) -> Option<Self> {
        let request: Value = serde_json::from_str(json).ok()?;
        let turns = request["messages"].as_array()?.iter().filter(|turn| turn["role"] == "user");
        let texts: Vec<&str> = turns.flat_map(|turn| texts(&turn["content"])).collect();
        let task = texts.iter().find_map(|text| text.strip_prefix("Task:"))?;

        // The listing holds no `<`, so no label can pass for these tags.
        let (preamble, screen) = texts.last()?.rsplit_once("<screen app=\"")?;
        let (app, listing) = screen.split_once('"')?;
        let status = preamble.lines().rev().find(|line| line.starts_with("Step "))?;
        let numbers = status.split(|c: char| !c.is_ascii_digit()).filter_map(|n| n.parse().ok());
        let [step, last_step, width, height, ..] = numbers.collect::<Vec<u32>>()[..] else {
            return None;
        };

        let outcome = match texts.iter().rev().find_map(|text| text.strip_prefix("Result: ")) {
            Some(result) if result.starts_with("done, but") => Outcome::NoChange,
            Some(result) if result.starts_with("not carried out") => Outcome::NotCarriedOut,
            result => {
                match result.and_then(|result| result.lines().next()?.strip_prefix("failed:")) {
                    Some(cause) => Outcome::Failed(cause.trim().trim_end_matches('.').to_owned()),
                    None => Outcome::Done,
                }
            }
        };
        let screen = Screen::read(app, listing, (width, height));
        Some(Self { task: task.to_owned(), step, last_step, outcome, screen })
    }
}

/// A message's content is a string or a list of parts.
fn texts(content: &Value) -> Vec<&str> {
    match content {
        Value::Array(parts) => parts.iter().filter_map(|part| part["text"].as_str()).collect(),
        _ => content.as_str().into_iter().collect(),
    }
}
