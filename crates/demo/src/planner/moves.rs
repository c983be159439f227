//! The replies that the planner gives.

use serde_json::{Value, json};

use super::screen::{Item, Screen};

/// Slow enough that a list does not fly on past rows that were never seen.
const SCROLL_MS: u32 = 700;

#[derive(Clone)]
pub enum Move {
    Act { action: Value, reason: String },
    Finish { success: bool, summary: String },
}

/// Which part of a list to bring into view.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Toward {
    Top,
    Bottom,
}

impl Move {
    pub fn tap(item: &Item, reason: String) -> Self {
        Self::Act { action: json!({ "action": "tap", "target": item.handle }), reason }
    }

    pub fn scroll(screen: &Screen, toward: Toward, reason: String) -> Self {
        let finger = if toward == Toward::Bottom { "up" } else { "down" };
        let mut action = json!({ "action": "swipe", "direction": finger, "durationMs": SCROLL_MS });
        if let Some(list) = screen.main_list() {
            action["target"] = json!(list.handle);
        }
        Self::Act { action, reason }
    }

    pub fn type_text(text: &str, reason: String) -> Self {
        Self::Act { action: json!({ "action": "input_text", "text": text }), reason }
    }

    pub fn back(reason: String) -> Self {
        Self::Act { action: json!({ "action": "back" }), reason }
    }

    pub fn home(reason: String) -> Self {
        Self::Act { action: json!({ "action": "home" }), reason }
    }

    pub fn give_up(summary: impl Into<String>) -> Self {
        Self::Finish { success: false, summary: summary.into() }
    }

    /// Whether it is the same action, for whatever reason.
    pub fn repeats(&self, other: &Self) -> bool {
        matches!((self, other), (Self::Act { action: a, .. }, Self::Act { action: b, .. }) if a == b)
    }

    pub fn to_json(&self) -> String {
        match self {
            Self::Act { action, reason } => {
                let mut reply = action.clone();
                reply["reason"] = json!(reason);
                reply
            }
            Self::Finish { success, summary } => {
                json!({ "action": "done", "success": success, "summary": summary })
            }
        }
        .to_string()
    }
}
