//! UI-TARS's mobile actions.

use tapwire_screen::DevicePoint;

use super::{
    normalise,
    reader::{Names, Reader},
};
use crate::{
    Action, Decision, Key,
    space::{ModelPlace, on_screen},
    syntax::{Value, fold},
};

const START: Names = &["start_box", "point", "start_point"];
const END: Names = &["end_box", "end_point"];
const TAGS: [&str; 6] =
    ["<|box_start|>", "<|box_end|>", "<point>", "</point>", "<bbox>", "</bbox>"];

impl Reader<'_> {
    pub fn ui_tars(&self, name: &str) -> Option<Decision> {
        let action = match normalise(name).as_str() {
            "click" => Action::Tap { at: self.tagged_point(START)? },
            "left_double" => Action::DoubleTap { at: self.tagged_point(START)? },
            "long_press" => {
                Action::LongPress { at: self.tagged_point(START)?, duration_ms: self.hold(800) }
            }
            "drag" => self.drag(1000)?,
            "scroll" if self.has(END) => self.drag(400)?,
            "scroll" => self.scroll()?,
            "type" => self.type_and_submit()?,
            "open_app" => self.launch(&["app_name"])?,
            "press_back" => Action::Back,
            "press_home" => Action::Home,
            "wait" => Action::Wait { ms: 5000 },
            "call_user" => self.take_over(&["content"]),
            "finished" => Action::Done { summary: self.remark(&["content"]), success: true },
            other => self.unknown(other)?,
        };
        Some(Decision { reason: self.remark(&["reason", "thought"]), ..action.into() })
    }

    fn drag(&self, duration_ms: u32) -> Option<Action> {
        let (from, to) = self.tagged_point(START).zip(self.tagged_point(END))?;
        Some(Action::Swipe { from, to, duration_ms })
    }

    /// The direction names the side to reveal, so the finger goes the other way.
    fn scroll(&self) -> Option<Action> {
        let device = self.view.mapping.device;
        let (width, height) = device.to_f64().into();
        let from = match self.has(START) {
            true => self.tagged_point(START),
            false => Some(on_screen(width / 2.0, height / 2.0, device)),
        };
        let (from, [dx, dy]) = from.zip(self.direction())?;
        let (x, y) = from.to_f64().into();
        let to = on_screen(x - dx * width / 4.0, y - dy * height / 4.0, device);
        Some(Action::Swipe { from, to, duration_ms: 400 })
    }

    /// One trailing newline means Enter.
    fn type_and_submit(&self) -> Option<Action> {
        let typing =
            |text| Some(Action::InputText { text: self.typable(text, false)?, clear: false });
        let enter = Action::Key { key: Key::Enter };
        let content = self.text(&["content"])?;
        match content.strip_suffix('\n') {
            None => typing(content),
            Some("") => Some(enter),
            Some(text) => {
                Some(Action::Sequence { actions: vec![typing(text)?.into(), enter.into()] })
            }
        }
    }

    /// Two numbers are a point and four a box, in whatever tags and brackets.
    fn tagged_point(&self, names: Names) -> Option<DevicePoint> {
        let (name, value) = self.require(names)?;
        let numbers: Option<Vec<f64>> = match value {
            Value::List(items) => items.iter().map(Value::number).collect(),
            _ => value.text().and_then(|text| {
                let text = TAGS.iter().fold(text.to_owned(), |text, tag| text.replace(tag, " "));
                let parts = text.split(|c: char| c.is_whitespace() || "()[],".contains(fold(c)));
                let parts = parts.filter(|part| !part.is_empty());
                parts.map(|part| Value::Bare(part.to_owned()).number()).collect()
            }),
        };
        match numbers.as_deref() {
            Some(&[x, y]) => self.convert(ModelPlace::Point([x, y])),
            Some(&[x1, y1, x2, y2]) => self.convert(ModelPlace::Box([x1, y1], [x2, y2])),
            _ => self.bad(name, "two numbers for a point or four for a box"),
        }
    }
}
