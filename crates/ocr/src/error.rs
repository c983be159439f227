//! Why a screen could not be read.

/// The result of reading text.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The models could not be loaded or run. It holds the cause.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("OCR failed: {}.", .0.trim_end_matches('.'))]
pub struct Error(pub String);

impl Error {
    /// A stable name, for programs and translations.
    pub fn code(&self) -> &'static str {
        "ocr_failed"
    }

    /// What the user can do about it.
    pub fn cure(&self) -> &'static str {
        "Try again. If it keeps failing, install the OCR models again or turn OCR off."
    }
}
