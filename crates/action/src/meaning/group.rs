//! Actions that hold others: `sequence`, `repeat` and a mobilerun batch.

use super::{canonical::unalias, normalise, reader::Reader};
use crate::{
    Action, Decision, ErrorKind,
    syntax::{Call, Value},
};

const MAX_CHILDREN: usize = 8;
const MAX_REPEATS: u32 = 10;

impl Reader<'_> {
    pub fn batch(&self, calls: &[Call]) -> Option<Decision> {
        if let [call] = calls {
            return Reader { fields: &call.fields, ..*self }.canonical(&call.name);
        }
        let child = |call: &Call| Reader { fields: &call.fields, ..*self }.child(&call.name);
        self.in_order(calls.iter().map(child).collect()).map(Decision::from)
    }

    pub fn sequence(&self) -> Option<Action> {
        let (name, value) = self.require(&["actions", "steps"])?;
        match &*value.unpacked() {
            Value::List(items) if !items.is_empty() => {
                self.in_order(items.iter().map(|item| self.child_object(name, item)).collect())
            }
            _ => self.bad(name, "a list of at least one action"),
        }
    }

    pub fn repeat(&self) -> Option<Action> {
        let count = self.whole(&["count", "times"], 1);
        let (name, value) = self.require(&["actionToRepeat", "step"])?;
        let (child, count) = (self.child_object(name, &value.unpacked())?, count?);
        if matches!(child.action, Action::Sequence { .. }) {
            return self.bad(name, "a single action, not typing that first taps its field");
        }
        if count > MAX_REPEATS {
            let message = format!("An action is repeated at most {MAX_REPEATS} times.");
            return self.fail(ErrorKind::Limit, message);
        }
        let delay_ms = self.time(&["delayMs"], &["delay"], 0, 0..=5000);
        Some(Action::Repeat { count, action: Box::new(child), delay_ms })
    }

    fn in_order(&self, children: Vec<Option<Decision>>) -> Option<Action> {
        if children.len() > MAX_CHILDREN {
            let message = format!("A reply holds at most {MAX_CHILDREN} actions.");
            return self.fail(ErrorKind::Limit, message);
        }
        let mut actions = Vec::new();
        for child in children {
            match child? {
                // Typing into a named field is a tap and the typing.
                Decision { action: Action::Sequence { actions: both }, .. } => actions.extend(both),
                child => actions.push(child),
            }
        }
        Some(Action::Sequence { actions })
    }

    fn child_object(&self, name: &str, value: &Value) -> Option<Decision> {
        let Value::Object(fields) = value else { return self.bad(name, "made of action objects") };
        let reader = Reader { fields, ..*self };
        reader.child(reader.text(&["action"])?)
    }

    fn child(&self, name: &str) -> Option<Decision> {
        match unalias(&normalise(name)) {
            kind @ ("done" | "take_over" | "view_screenshot" | "sequence" | "repeat") => {
                self.fail(ErrorKind::BadValue, format!("`{kind}` must be a reply's only action."))
            }
            _ => self.canonical(name),
        }
    }
}
