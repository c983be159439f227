//! Text that was read from pixels.

use serde::{Deserialize, Serialize};

use crate::PictureRect;

/// One line that OCR found in a frame.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct TextLine {
    /// What it says.
    pub text: String,
    /// Where it is in the frame.
    pub bounds: PictureRect,
    /// How sure the reader is, from 0 to 1.
    pub confidence: f32,
}
