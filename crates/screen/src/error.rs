//! What can be wrong with a picture, a tree or a handle, and what cures it.

/// The result of reading a picture or a tree.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A picture or a tree that cannot be used.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    /// What to act on.
    pub kind: ErrorKind,
    /// What happened, as a sentence.
    pub message: String,
}

/// The causes that have different cures.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ErrorKind {
    /// The bytes are not a whole picture.
    BadPicture,
    /// The bytes are not a whole UI tree.
    BadTree,
    /// A region lies outside the picture.
    OutsidePicture,
    /// A picture or a tree is past a limit.
    TooLarge,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into() }
    }

    /// A stable name for the kind, for programs and translations.
    pub fn code(&self) -> &'static str {
        match self.kind {
            ErrorKind::BadPicture => "bad_picture",
            ErrorKind::BadTree => "bad_tree",
            ErrorKind::OutsidePicture => "outside_picture",
            ErrorKind::TooLarge => "screen_too_large",
        }
    }

    /// What the user can do about it.
    pub fn cure(&self) -> &'static str {
        match self.kind {
            ErrorKind::BadPicture => "Take the screenshot again, or give a PNG or JPEG file.",
            ErrorKind::BadTree => "Dump the screen again once it is still.",
            ErrorKind::OutsidePicture => "Give a region that overlaps the picture.",
            ErrorKind::TooLarge => "Give the picture or the dump of a single screen.",
        }
    }
}

/// Why a handle names no element of this screen.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum HandleError {
    /// Nothing on the screen has it.
    #[error("No element on the screen has that handle now.")]
    Gone,
    /// It could mean any of several elements.
    #[error("The screen has changed, and that handle could mean several identical elements.")]
    Ambiguous,
}

impl HandleError {
    /// A stable name, for programs and translations.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Gone => "handle_gone",
            Self::Ambiguous => "handle_ambiguous",
        }
    }

    /// What the user can do about it.
    pub fn cure(&self) -> &'static str {
        "Look at the screen again and use a handle from the new list; a label is not a handle."
    }
}
