//! Qwen-VL: a tool's schema in the system message, and one user turn with the steps as a list.

use std::fmt::Write;

use serde_json::json;
use tapwire_action::{Dialect, smart_resize};
use tapwire_model::{Message, Request};

use super::Situation;

const CALL_FORM: &str = include_str!("text/qwen.txt");

pub fn request(dialect: Dialect, situation: &Situation) -> Request {
    let (width, height) = smart_resize(dialect, situation.mapping.picture).unwrap_or((999, 999));
    let system = format!("# Tools\n\n<tools>\n{}\n</tools>\n\n{CALL_FORM}", tool(width, height));
    let system = situation.instructions(dialect, &system);
    let mut text = format!("Task: {}\nSteps so far:", situation.task_and_digest());
    for turn in &situation.history.turns {
        let sentence = turn.thought.lines().find_map(|line| line.strip_prefix("Action:"));
        let step = match dialect {
            Dialect::Qwen25MobileUse => &turn.call,
            _ => sentence.unwrap_or(&turn.summary).trim(),
        };
        let _ = write!(text, "\nStep {}: {step}", turn.number);
    }
    text += &(situation.surprise() + &situation.remarks());
    let messages =
        vec![Message::system(system), Message::user(text), situation.showing(String::new())];
    Request { messages, ..Request::default() }
}

fn tool(width: u32, height: u32) -> serde_json::Value {
    let point = |about: &str| json!({ "type": "array", "description": format!("[x, y] {about}") });
    json!({ "type": "function", "function": {
        "name": "mobile_use",
        "description": format!(
            "Works an Android phone's touchscreen. The screen's resolution is {width}x{height}. \
             Aim at the middle of a control."
        ),
        "parameters": { "type": "object", "required": ["action"], "properties": {
            "action": { "type": "string", "enum": [
                "click", "long_press", "swipe", "type", "key", "open", "system_button", "wait",
                "answer", "terminate",
            ] },
            "coordinate": point("to click or hold, or where a swipe starts"),
            "coordinate2": point("where a swipe ends"),
            "text": { "type": "string", "description": "What to type or answer, a key, or an app to open" },
            "time": { "type": "number", "description": "Seconds to hold or wait" },
            "button": { "type": "string", "enum": ["Back", "Home", "Menu", "Enter"] },
            "status": { "type": "string", "enum": ["success", "failure"], "description": "For terminate" },
        } },
    } })
}
