//! Typed access to a call's fields.
//!
//! A reply with several faults reports the gravest, whichever field holds it. So a method that
//! finds a fault records it and gives `None`, and its caller reads every field before giving up.

use std::{cell::RefCell, ops::RangeInclusive};

use super::{excerpt, normalise};
use crate::{
    Dialect, ErrorKind, Key, ParseError, View,
    syntax::{Fields, Value},
};

const MAX_TYPED_CHARS: usize = 500;

/// The gravest fault so far.
pub(super) type Problems = RefCell<Option<ParseError>>;

/// A field's name, then its aliases.
pub(super) type Names<'a> = &'a [&'a str];

#[derive(Clone, Copy)]
pub(super) struct Reader<'a> {
    /// The dialect whose space and defaults apply.
    pub dialect: Dialect,
    pub fields: &'a Fields,
    pub view: &'a View<'a>,
    pub problems: &'a Problems,
}

impl<'a> Reader<'a> {
    pub fn record<T>(&self, error: ParseError) -> Option<T> {
        let mut gravest = self.problems.borrow_mut();
        if gravest.as_ref().is_none_or(|earlier| error.kind < earlier.kind) {
            *gravest = Some(error);
        }
        None
    }

    pub fn fail<T>(&self, kind: ErrorKind, message: impl Into<String>) -> Option<T> {
        self.record(kind.because(message))
    }

    pub fn missing<T>(&self, name: &str) -> Option<T> {
        self.fail(ErrorKind::MissingField, format!("The action needs `{name}`."))
    }

    pub fn bad<T>(&self, name: &str, wanted: &str) -> Option<T> {
        self.fail(ErrorKind::BadValue, format!("`{name}` must be {wanted}."))
    }

    pub fn unknown<T>(&self, name: &str) -> Option<T> {
        let message = format!("There is no action {}. Use one of those listed.", excerpt(name));
        self.fail(ErrorKind::UnknownAction, message)
    }

    /// The first of the names that has a value.
    pub fn find<'n>(&self, names: Names<'n>) -> Option<(&'n str, &'a Value)> {
        let mut given = names.iter().filter_map(|&name| Some((name, self.fields.get(name)?)));
        given.find(|(_, value)| **value != Value::Null)
    }

    pub fn has(&self, names: Names) -> bool {
        self.find(names).is_some()
    }

    pub fn require<'n>(&self, names: Names<'n>) -> Option<(&'n str, &'a Value)> {
        self.find(names).or_else(|| self.missing(names[0]))
    }

    /// Required text, exactly as written.
    pub fn text(&self, names: Names) -> Option<&'a str> {
        let (name, value) = self.require(names)?;
        value.text().or_else(|| self.bad(name, "text"))
    }

    /// Required text that names something: trimmed, and not empty.
    pub fn name(&self, names: Names) -> Option<String> {
        match self.text(names)?.trim() {
            "" => self.bad(names[0], "text that is not empty"),
            name => Some(name.to_owned()),
        }
    }

    /// Optional text, where an empty one counts as none.
    pub fn remark(&self, names: Names) -> Option<String> {
        let mut texts = names.iter().filter_map(|&name| self.fields.get(name)?.text());
        texts.find(|text| !text.trim().is_empty()).map(str::to_owned)
    }

    pub fn number(&self, names: Names) -> Option<f64> {
        let (name, value) = self.require(names)?;
        value.number().or_else(|| self.bad(name, "a number"))
    }

    /// A required whole number, `least` or more.
    pub fn whole(&self, names: Names, least: u32) -> Option<u32> {
        match self.number(names)? {
            number if number.fract() == 0.0 && number >= f64::from(least) => Some(number as u32),
            _ => self.bad(names[0], &format!("a whole number from {least}")),
        }
    }

    pub fn boolean(&self, names: Names) -> Option<bool> {
        let (name, value) = self.find(names)?;
        value.boolean().or_else(|| self.bad(name, "true or false"))
    }

    /// The action's duration in milliseconds.
    pub fn duration(&self, default: u32, range: RangeInclusive<u32>) -> u32 {
        self.time(&["durationMs", "ms"], &["duration", "seconds", "time"], default, range)
    }

    /// A time in milliseconds. It is clamped and never refused.
    pub fn time(&self, ms: Names, seconds: Names, default: u32, range: RangeInclusive<u32>) -> u32 {
        let read = |names: Names| names.iter().find_map(|&n| self.fields.get(n)?.leading_number());
        let given = read(ms).or_else(|| read(seconds).map(|seconds| seconds * 1000.0));
        given.map_or(default, |ms| ms.round() as u32).clamp(*range.start(), *range.end())
    }

    pub fn at_most(&self, chars: usize, what: &str, text: &str) -> Option<String> {
        if text.chars().nth(chars).is_some() {
            let message = format!("The {what} is longer than {chars} characters.");
            return self.fail(ErrorKind::Limit, message);
        }
        Some(text.to_owned())
    }

    /// Text that may be typed. A control character could act as a key or reach a terminal.
    pub fn typable(&self, text: &str, clear: bool) -> Option<String> {
        if let Some(c) = text.chars().find(|&c| c.is_ascii_control() && c != '\n' && c != '\t') {
            let message = format!("The text holds the control character U+{:04X}.", u32::from(c));
            return self.fail(ErrorKind::BadValue, message);
        }
        if text.is_empty() && !clear {
            return self.fail(ErrorKind::BadValue, "The text to type is empty.");
        }
        self.at_most(MAX_TYPED_CHARS, "text", text)
    }

    pub fn key(&self, names: Names) -> Option<Key> {
        let name = normalise(self.text(names)?);
        Some(match name.strip_suffix("_button").unwrap_or(&name) {
            "back" => Key::Back,
            "home" => Key::Home,
            "enter" | "return" | "enter_key" => Key::Enter,
            "app_switch" | "recent" | "recents" | "recent_apps" => Key::AppSwitch,
            "menu" => Key::Menu,
            "search" => Key::Search,
            "power" => Key::Power,
            "camera" => Key::Camera,
            "volume_up" => Key::VolumeUp,
            "volume_down" => Key::VolumeDown,
            _ => self.bad(
                names[0],
                "BACK, HOME, ENTER, APP_SWITCH, MENU, SEARCH, POWER, CAMERA, VOLUME_UP or VOLUME_DOWN",
            )?,
        })
    }
}
