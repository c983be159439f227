//! What can go wrong between the computer and the phone, and what cures it.

/// The result of an ADB operation.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure of the link or of a service.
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
    /// The phone was unplugged, or the link broke.
    Disconnected,
    /// The phone does not offer the service.
    Refused,
    /// The other side broke the protocol.
    Protocol,
}

impl Error {
    /// An error of `kind`.
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into() }
    }

    /// A stable name for the kind, for programs and translations.
    pub fn code(&self) -> &'static str {
        match self.kind {
            ErrorKind::Disconnected => "disconnected",
            ErrorKind::Refused => "service_refused",
            ErrorKind::Protocol => "adb_protocol",
        }
    }

    /// What the user can do about it.
    pub fn cure(&self) -> &'static str {
        match self.kind {
            ErrorKind::Disconnected => "Check the cable and plug the phone in again.",
            ErrorKind::Refused => "Tapwire needs Android 7 or later, started normally.",
            ErrorKind::Protocol => "Unplug the phone and plug it in again.",
        }
    }
}
