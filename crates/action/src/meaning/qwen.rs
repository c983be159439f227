//! Qwen's `mobile_use` tool.

use super::{normalise, reader::Reader};
use crate::{Action, Decision, Key, syntax::Value};

impl Reader<'_> {
    pub fn qwen(&self) -> Option<Decision> {
        let function = self.text(&["name"])?;
        if normalise(function) != "mobile_use" {
            return self.unknown(function);
        }
        let arguments = self.require(&["arguments"])?.1.unpacked();
        let Value::Object(fields) = &*arguments else { return self.bad("arguments", "an object") };
        let reader = Reader { fields, ..*self };
        let action = reader.mobile_use()?;
        Some(Decision { reason: reader.remark(&["reason", "thought"]), ..action.into() })
    }

    fn mobile_use(&self) -> Option<Action> {
        let point = || self.pair(&["coordinate"]);
        Some(match normalise(self.text(&["action"])?).as_str() {
            "click" => Action::Tap { at: point()? },
            "long_press" => Action::LongPress { at: point()?, duration_ms: self.hold(800) },
            "swipe" => {
                let (from, to) = point().zip(self.pair(&["coordinate2"]))?;
                Action::Swipe { from, to, duration_ms: 400 }
            }
            "type" => Action::InputText {
                text: self.typable(self.text(&["text"])?, false)?,
                clear: false,
            },
            "key" => Action::Key { key: self.key(&["text"])? },
            "open" => self.launch(&["text"])?,
            "wait" => self.wait(),
            "system_button" => match self.key(&["button"])? {
                // The tool's schema describes Menu as the view of background apps.
                Key::Menu => Action::Key { key: Key::AppSwitch },
                key => Action::Key { key },
            },
            "terminate" => match normalise(self.text(&["status"])?).as_str() {
                "success" => Action::Done { summary: None, success: true },
                "failure" => Action::Done { summary: None, success: false },
                _ => self.bad("status", "success or failure")?,
            },
            "answer" => Action::Done { summary: Some(self.text(&["text"])?.into()), success: true },
            other => self.unknown(other)?,
        })
    }
}
