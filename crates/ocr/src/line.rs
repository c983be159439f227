//! Cuts a line out for the recogniser.

use tapwire_screen::{Frame, PictureRect, PictureSize};

use crate::{
    Image,
    blocks::{FAINTEST_INK, runs},
    image::{edges, rows},
};

/// PP-OCR is run at 48, but rendered text that fills the height reads as well at this one.
pub(crate) const HEIGHT: i32 = 32;
/// The recogniser gives one character or a blank for this many columns.
pub(crate) const STEP: i32 = 8;
/// Room above and below the ink, as a share of its height.
const MARGIN: f32 = 0.1;
/// A line that would be wider is squeezed to this: some 300 letters.
const MAX_WIDTH: i32 = 4096;

/// How a line is shaped for the recogniser.
#[derive(Clone, Copy)]
pub(crate) enum Look {
    /// Widened, as narrow letters otherwise share a step and get lost.
    First,
    /// Narrowed, as round digits otherwise pass for letters.
    Second,
}

/// Trims a detected box to its ink, above and below. The detector is looser than the recogniser
/// needs, and differs by a pixel from one frame to the next.
pub(crate) fn trimmed(frame: &Frame, detected: PictureRect) -> PictureRect {
    let strongest: Vec<u8> =
        rows(frame, detected).map(|row| edges(row).max().unwrap_or(0)).collect();
    let least = FAINTEST_INK.max(strongest.iter().max().unwrap_or(&0) / 4);
    let height = detected.height();
    let middle = detected.inflate(0, -height / 4).y_range();
    // Ink that keeps clear of the middle belongs to the next line.
    let ink = runs(strongest.iter().map(|edge| *edge > least), detected.min.y, height / 12 + 1)
        .into_iter()
        .filter(|run| run.start < middle.end && run.end > middle.start)
        .reduce(|first, last| first.start..last.end)
        .unwrap_or(detected.y_range());
    let margin = (ink.len() as f32 * MARGIN).round() as i32;
    let mut line = detected;
    line.min.y = line.min.y.max(ink.start - margin);
    line.max.y = line.max.y.min(ink.end + margin);
    line
}

/// The width of a line's image, which its cost follows.
pub(crate) fn width(line: PictureRect, look: Look) -> i32 {
    let stretch = match look {
        Look::First => 1.1,
        Look::Second => 0.9,
    };
    let width = line.width() as f32 * stretch * HEIGHT as f32 / line.height() as f32;
    ((width.min(MAX_WIDTH as f32) / STEP as f32).round() as i32).max(2) * STEP
}

pub(crate) fn image(frame: &Frame, line: PictureRect, look: Look) -> Image {
    let size = PictureSize::new(width(line, look), HEIGHT);
    let mut image = Image::grey(size);
    image.draw(frame, line, PictureRect::from_size(size));
    image
}
