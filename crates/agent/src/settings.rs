//! How a run behaves.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use tapwire_action::Dialect;
use tapwire_driver::{KeyboardUse, Policy};
use tapwire_screen::Predicate;

use crate::Library;

/// The actions that can be switched off: all but `done`, without which no run could end well.
pub const OPTIONAL_ACTIONS: [&str; 20] = [
    "tap",
    "double_tap",
    "long_press",
    "swipe",
    "input_text",
    "type_secret",
    "key",
    "back",
    "home",
    "paste",
    "launch",
    "open_url",
    "set_clipboard",
    "wait",
    "note",
    "take_over",
    "custom_tool",
    "view_screenshot",
    "sequence",
    "repeat",
];

/// How much a run does by itself.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Mode {
    /// Only sensitive actions wait for a yes.
    #[default]
    Automatic,
    /// Every action on the phone waits for a yes.
    StepByStep,
    /// The model plans one action, which is shown and not carried out.
    PlanOneStep,
}

/// How a run behaves.
#[derive(Debug, Clone)]
pub struct Settings {
    /// `None` picks it by the model's name.
    pub dialect: Option<Dialect>,
    /// The run ends after this many steps.
    pub max_steps: u32,
    /// How much it does by itself.
    pub mode: Mode,
    /// What needs no yes.
    pub policy: Policy,
    /// Names from [`OPTIONAL_ACTIONS`] that the model may not use.
    pub switched_off: BTreeSet<String>,
    /// Instructions in place of Tapwire's own, such as those that the model was trained on.
    pub prompt: Option<String>,
    /// What the screen must show for the task to count as done.
    pub until: Option<Predicate>,
    /// Keeps the screen on during the run.
    pub stay_awake: bool,
    /// Dims the screen while it is kept on.
    pub dim: bool,
    /// When ADB Keyboard types.
    pub keyboard: KeyboardUse,
    /// App cards, tools and aliases.
    pub library: Library,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            dialect: None,
            max_steps: 50,
            mode: Mode::default(),
            policy: Policy::default(),
            switched_off: BTreeSet::new(),
            prompt: None,
            until: None,
            stay_awake: true,
            dim: false,
            keyboard: KeyboardUse::default(),
            library: Library::default(),
        }
    }
}
