//! The one form in which errors reach a person or a program.

use serde::Serialize;

/// A failure with its kind, message and cure.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, thiserror::Error)]
#[error("{message}")]
pub struct Problem {
    /// A stable name for the kind.
    pub code: &'static str,
    /// What happened.
    pub message: String,
    /// What the user can do about it.
    pub cure: &'static str,
    /// Whose failure it is.
    #[serde(skip)]
    pub origin: Origin,
}

/// Whose failure a [`Problem`] is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    /// What was asked cannot be done on this screen or phone; asking for something else may work.
    Request,
    /// The phone or its link.
    Phone,
    /// The model or the OCR engine.
    Provider,
    /// Settings or storage.
    Setup,
}

impl Problem {
    /// A problem.
    pub fn new(
        origin: Origin,
        code: &'static str,
        message: impl Into<String>,
        cure: &'static str,
    ) -> Self {
        Self { code, message: message.into(), cure, origin }
    }
}

impl From<tapwire_adb::Error> for Problem {
    fn from(error: tapwire_adb::Error) -> Self {
        Self::new(Origin::Phone, error.code(), error.to_string(), error.cure())
    }
}

impl From<tapwire_android::Error> for Problem {
    fn from(error: tapwire_android::Error) -> Self {
        use tapwire_android::ErrorKind::{LaunchFailed, NoUrlHandler, NotTypable};
        let origin = match error.kind {
            NotTypable | LaunchFailed | NoUrlHandler => Origin::Request,
            _ => Origin::Phone,
        };
        Self::new(origin, error.code(), error.to_string(), error.cure())
    }
}

impl From<tapwire_screen::Error> for Problem {
    fn from(error: tapwire_screen::Error) -> Self {
        Self::new(Origin::Phone, error.code(), error.to_string(), error.cure())
    }
}

impl From<tapwire_screen::HandleError> for Problem {
    fn from(error: tapwire_screen::HandleError) -> Self {
        Self::new(Origin::Request, error.code(), error.to_string(), error.cure())
    }
}
