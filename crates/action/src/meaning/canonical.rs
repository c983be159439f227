//! The canonical names and fields, which the JSON, AutoGLM and mobilerun dialects share.

use super::{
    normalise,
    reader::{Names, Reader},
};
use crate::{Action, Decision, Dialect, syntax::Value};

const MAX_URL_CHARS: usize = 2048;
const MAX_CLIPBOARD_CHARS: usize = 4000;
const CLEAR: Names = &["clear", "clearFirst", "replace"];

/// The canonical name for a normalised one.
pub(super) fn unalias(name: &str) -> &str {
    match name {
        "click" | "click_at" | "tap_at" | "click_area" | "tap_area" => "tap",
        "double_click" => "double_tap",
        "longpress" | "long_press_at" => "long_press",
        "type" | "input" | "type_text" | "type_name" | "type_text_direct" => "input_text",
        "system_button" | "press_button" => "key",
        "press_back" => "back",
        "press_home" => "home",
        "paste_text" => "paste",
        "open_app" | "launch_app" | "open_bundle_id" => "launch",
        "open_link" | "open_deeplink" => "open_url",
        "remember" => "note",
        "takeover" | "interact" | "call_api" => "take_over",
        "finish" | "complete" => "done",
        _ => name,
    }
}

impl Reader<'_> {
    /// A call whose name is in its `action` field.
    pub fn named_by_field(&self) -> Option<Decision> {
        self.canonical(self.text(&["action"])?)
    }

    pub fn canonical(&self, written: &str) -> Option<Decision> {
        let name = normalise(written);
        let kind = unalias(&name);
        let types = matches!(kind, "input_text" | "type_secret");
        // To mobilerun, index -1 is the focused field.
        let at_focus = types && self.fields.get("index").and_then(Value::number) == Some(-1.0);
        let aims = types || matches!(kind, "tap" | "double_tap" | "long_press" | "swipe");
        let element =
            (aims && !at_focus && self.aims_by_element()).then(|| self.element()).flatten();
        let (sensitive, message) = self.confirmation(kind);
        let action = self.action(&name, kind)?;
        let target = element.map(|element| element.handle.clone());
        let reason = self.remark(&["reason", "thought"]);
        let decision = Decision { action, reason, sensitive, message, target };
        let Some(field) = element.filter(|_| types) else { return Some(decision) };
        // The tap would press a button, and the text would go to whichever field has the focus.
        if field.role != tapwire_screen::Role::Field {
            return self.bad("target", "a text field. If it only opens one, tap it first");
        }
        let tap =
            Decision { action: Action::Tap { at: self.centre_of(field) }, ..decision.clone() };
        let reason = decision.reason.clone();
        let actions = vec![tap, decision];
        Some(Decision { reason, ..Action::Sequence { actions }.into() })
    }

    /// Whether the model asks for a yes, and in what words. `risk` is honoured on any action, as
    /// dropping it could only do harm; a `message` alone asks only on a tap.
    fn confirmation(&self, kind: &str) -> (bool, Option<String>) {
        let risk = self.remark(&["risk"]).map(|risk| normalise(&risk) == "sensitive");
        if kind == "tap" && risk == Some(false) {
            self.bad::<()>("risk", "\"sensitive\", or left out");
        }
        let risky = risk == Some(true);
        let asks = kind == "tap" || risky && !matches!(kind, "note" | "take_over" | "done");
        let message = self.remark(&["message"]).filter(|_| asks);
        (risky || message.is_some(), message)
    }

    fn action(&self, name: &str, kind: &str) -> Option<Action> {
        let autoglm = self.dialect == Dialect::OpenAutoglmFunction;
        Some(match kind {
            "tap" => Action::Tap { at: self.point()? },
            "double_tap" => Action::DoubleTap { at: self.point()? },
            "long_press" => {
                let default = match name {
                    "long_press_at" => 1000,
                    _ if autoglm => 3000,
                    _ => 800,
                };
                Action::LongPress { at: self.point()?, duration_ms: self.hold(default) }
            }
            "swipe" => self.swipe()?,
            "input_text" => {
                let clear = autoglm && matches!(name, "type" | "type_name")
                    || self.boolean(CLEAR).unwrap_or(false);
                let text = self.text(&["text", "content", "input", "value"])?;
                Action::InputText { text: self.typable(text, clear)?, clear }
            }
            "type_secret" => Action::TypeSecret {
                clear: self.boolean(CLEAR).unwrap_or(false),
                secret_id: self.name(&["secretId", "secret_id", "id"])?,
            },
            "key" => Action::Key { key: self.key(&["key", "button"])? },
            "back" => Action::Back,
            "home" => Action::Home,
            "paste" => Action::Paste,
            "launch" => self.launch(&["app", "appName", "name", "text"])?,
            "open_url" => Action::OpenUrl { url: self.url()? },
            "set_clipboard" => {
                let text = self.text(&["text", "content", "value"])?;
                Action::SetClipboard { text: self.at_most(MAX_CLIPBOARD_CHARS, "text", text)? }
            }
            "wait" => self.wait(),
            "note" => {
                let message = self.text(&["message", "content", "text", "information"])?;
                Action::Note { message: message.to_owned() }
            }
            "take_over" => {
                let names = ["message", "instruction", "content", "reason"];
                // AutoGLM writes `Interact` with no arguments.
                if name != "interact" {
                    self.text(&names)?;
                }
                self.take_over(&names)
            }
            "custom_tool" => Action::CustomTool {
                tool: self.name(&["tool", "toolName", "name"])?,
                input: self.find(&["input", "arguments", "args"]).map(|(_, input)| {
                    match self.dialect {
                        Dialect::MobilerunXml => input.unpacked().to_json(),
                        _ => input.to_json(),
                    }
                }),
            },
            "view_screenshot" => {
                self.require(&["ref", "step"])?;
                Action::ViewScreenshot {
                    reference: self.has(&["ref"]).then(|| self.name(&["ref"])).flatten(),
                    step: self.has(&["step"]).then(|| self.whole(&["step"], 0)).flatten(),
                }
            }
            "done" => Action::Done {
                summary: self.remark(&["summary", "message"]),
                success: self.boolean(&["success"]).unwrap_or(true),
            },
            "sequence" => self.sequence()?,
            "repeat" => self.repeat()?,
            _ => self.unknown(name)?,
        })
    }

    /// How long a long press lasts.
    pub fn hold(&self, default: u32) -> u32 {
        self.duration(default, 500..=5000)
    }

    pub fn wait(&self) -> Action {
        Action::Wait { ms: self.duration(1000, 100..=10_000) }
    }

    pub fn take_over(&self, names: Names) -> Action {
        let message = self.remark(names);
        Action::TakeOver { message: message.unwrap_or("The model asks you to take over.".into()) }
    }

    pub fn launch(&self, names: Names) -> Option<Action> {
        let package =
            self.remark(&["packageName", "package", "package_name", "app_id", "bundle_id"]);
        let package = package.map(|package| package.trim().to_owned());
        let app = match &package {
            Some(package) if self.remark(names).is_none() => package.clone(),
            _ => self.name(names)?,
        };
        let package_name = package.or_else(|| is_package(&app).then(|| app.clone()));
        Some(Action::Launch { app, package_name })
    }

    fn url(&self) -> Option<String> {
        let url = self.name(&["url", "uri", "link", "deepLink", "text"])?;
        let has_scheme =
            url.split_once(':').is_some_and(|(scheme, _)| is_identifier(scheme, "+-."));
        if !has_scheme || url.contains(|c: char| c.is_ascii_control()) {
            return self.bad("url", "one line that begins with a scheme, such as https:");
        }
        self.at_most(MAX_URL_CHARS, "URL", &url)
    }
}

/// `org.example.app`, but not a brand such as `Trip.com`.
fn is_package(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_lowercase())
        && name.contains('.')
        && name.split('.').all(|part| is_identifier(part, "_"))
}

/// A letter, then letters, digits and `marks`.
fn is_identifier(text: &str, marks: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || marks.contains(c))
}
