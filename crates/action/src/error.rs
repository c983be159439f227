//! Why a reply gave no action.

/// The kinds of unusable reply. Where several apply, the first in this order is reported.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum ErrorKind {
    /// The reply ends inside thinking or inside an action.
    Truncated,
    /// The reply holds nothing in an accepted syntax.
    NoAction,
    /// The reply can be read in more than one way.
    Ambiguous,
    /// The name is not in the dialect's set.
    UnknownAction,
    /// It aims by an index or a handle, and no element list is at hand.
    NeedsElement,
    /// A required field is absent.
    MissingField,
    /// A field or a call is present but unusable.
    BadValue,
    /// Something is above a limit of length, count or nesting.
    Limit,
    /// A coordinate lies outside the dialect's space.
    OutOfBounds,
}

/// A reply that gave no action. The message is fit to send back to the model.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct ParseError {
    /// What went wrong.
    pub kind: ErrorKind,
    message: String,
}

pub(crate) type Result<T> = std::result::Result<T, ParseError>;

impl ErrorKind {
    pub(crate) fn because(self, message: impl Into<String>) -> ParseError {
        ParseError { kind: self, message: message.into() }
    }
}

impl ParseError {
    /// A stable name for the kind.
    pub fn code(&self) -> &'static str {
        match self.kind {
            ErrorKind::Truncated => "truncated",
            ErrorKind::NoAction => "no_action",
            ErrorKind::Ambiguous => "ambiguous",
            ErrorKind::UnknownAction => "unknown_action",
            ErrorKind::NeedsElement => "needs_element",
            ErrorKind::MissingField => "missing_field",
            ErrorKind::BadValue => "bad_value",
            ErrorKind::Limit => "limit",
            ErrorKind::OutOfBounds => "out_of_bounds",
        }
    }

    /// What a person can do when a model keeps replying like this.
    pub fn cure(&self) -> &'static str {
        match self.kind {
            ErrorKind::Truncated => "Let the model write longer replies, or have it think less.",
            ErrorKind::NeedsElement => "Aim by coordinates when there is no element list.",
            ErrorKind::OutOfBounds => "Choose the dialect whose coordinates this model uses.",
            _ => "Check that the dialect suits the model, or try another model.",
        }
    }
}
