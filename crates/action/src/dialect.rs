//! The ways in which models write an action.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

/// A reply syntax with its coordinate space and defaults.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "&str", try_from = "String")]
pub enum Dialect {
    /// A JSON object in picture pixels, for general models.
    WebdroidJson,
    /// `do(action="Tap", …)` in 0-1000, for AutoGLM.
    OpenAutoglmFunction,
    /// `<invoke>` elements in picture pixels, for general models.
    MobilerunXml,
    /// `Action: click(…)` in 0-1000, for UI-TARS 1.0 and Doubao's UI-TARS.
    UiTars1,
    /// `Action: click(…)` in pixels of the resized picture, for UI-TARS 1.5.
    UiTars15,
    /// A `mobile_use` tool call in pixels of the resized picture, for Qwen2.5-VL.
    Qwen25MobileUse,
    /// A `mobile_use` tool call in 0-999, for Qwen3-VL.
    Qwen3MobileUse,
    /// A JSON object in 0-1000 whose arrays are y first, for Gemini.
    GeminiJson,
}

impl Dialect {
    /// Every dialect.
    pub const ALL: [Self; 8] = [
        Self::WebdroidJson,
        Self::OpenAutoglmFunction,
        Self::MobilerunXml,
        Self::UiTars1,
        Self::UiTars15,
        Self::Qwen25MobileUse,
        Self::Qwen3MobileUse,
        Self::GeminiJson,
    ];

    /// The name used in settings and on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::WebdroidJson => "webdroid_json",
            Self::OpenAutoglmFunction => "open_autoglm_function",
            Self::MobilerunXml => "mobilerun_xml",
            Self::UiTars1 => "ui_tars_1",
            Self::UiTars15 => "ui_tars_1_5",
            Self::Qwen25MobileUse => "qwen25_mobile_use",
            Self::Qwen3MobileUse => "qwen3_mobile_use",
            Self::GeminiJson => "gemini_json",
        }
    }

    /// The dialect that a model was trained on, or `webdroid_json` for a general model.
    pub fn for_model(model: &str) -> Self {
        // Hosts spell one model as `Qwen/Qwen2.5-VL-7B`, `qwen2.5vl:7b` or `qwen2_5-vl`.
        let name = model.to_ascii_lowercase().replace(|c: char| !c.is_ascii_alphanumeric(), "");
        let has = |part| name.contains(part);
        if has("autoglm") {
            Self::OpenAutoglmFunction
        } else if has("uitars15") && !has("doubao") {
            Self::UiTars15
        } else if has("uitars") {
            Self::UiTars1
        } else if has("qwen25vl") {
            Self::Qwen25MobileUse
        } else if has("qwen3vl") {
            Self::Qwen3MobileUse
        } else if has("gemini") {
            Self::GeminiJson
        } else {
            Self::WebdroidJson
        }
    }
}

/// A name that is none of the dialects'.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a dialect. Choose one of {names}.", names = Dialect::ALL.map(Dialect::name).join(", "))]
pub struct UnknownDialect(String);

impl FromStr for Dialect {
    type Err = UnknownDialect;

    fn from_str(text: &str) -> Result<Self, UnknownDialect> {
        let name = text.trim().to_ascii_lowercase().replace(['-', '.', ' '], "_");
        let known = Self::ALL.into_iter().find(|dialect| dialect.name() == name);
        known.ok_or_else(|| UnknownDialect(text.to_owned()))
    }
}

impl TryFrom<String> for Dialect {
    type Error = UnknownDialect;

    fn try_from(text: String) -> Result<Self, UnknownDialect> {
        text.parse()
    }
}

impl From<Dialect> for &str {
    fn from(dialect: Dialect) -> Self {
        dialect.name()
    }
}

impl fmt::Display for Dialect {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.name())
    }
}
