//! The parts of the settings panel that something else can point to.

/// A folded part of the panel.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Section {
    /// How the model is asked.
    Replies,
    /// Limits, the screen during a run, and notes.
    Runs,
    /// What needs a yes, and what is switched off.
    Safety,
    /// ADB Keyboard.
    Keyboard,
    /// Values that are typed and never shown.
    Secrets,
    /// Advice for an app.
    Cards,
    /// Fixed answers.
    Tools,
    /// Other names for apps.
    Aliases,
}

impl Section {
    /// Its heading.
    pub fn title(self) -> &'static str {
        match self {
            Self::Replies => "Prompt and replies",
            Self::Runs => "Runs and notes",
            Self::Safety => "Safety",
            Self::Keyboard => "Keyboard",
            Self::Secrets => "Secrets",
            Self::Cards => "App cards",
            Self::Tools => "Tools",
            Self::Aliases => "App aliases",
        }
    }
}
