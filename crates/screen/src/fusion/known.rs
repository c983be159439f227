//! Whether the tree already says what was read, allowing for OCR's errors.

use super::Line;
use crate::{DeviceRect, Element, Elements, fold::letters, layout::gap_y};

/// One letter in this many may be misread.
const LETTERS_PER_ERROR: usize = 4;
/// How much of the text at one place is searched. The cap keeps the work linear.
const MAX_SEARCHED_BYTES: usize = 8_000;

/// How well the tree has a line.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Said {
    Exactly,
    Nearly,
    No,
}

/// The letters that the tree has, by place, in reading order.
pub(super) struct Known(Vec<(DeviceRect, String)>);

impl Known {
    pub fn of(elements: &Elements) -> Self {
        let said = elements.iter().map(|element| (element.bounds, letters(&placed_text(element))));
        Self(said.filter(|(_, letters)| !letters.is_empty()).collect())
    }

    /// A line may be part of a wrapped or shortened text, or run across several texts.
    pub fn says(&self, line: &Line) -> Said {
        let mut there = String::new();
        for (bounds, letters) in &self.0 {
            let shared_height = -gap_y(*bounds, line.bounds);
            let is_level = shared_height * 3 >= line.bounds.height().min(bounds.height());
            if is_level && bounds.intersects(&line.bounds) {
                there += &letters[..letters.floor_char_boundary(MAX_SEARCHED_BYTES - there.len())];
            }
        }
        let read = letters(&line.text);
        if there.contains(&read) {
            return Said::Exactly;
        }
        // An icon before a text is often read as one more character.
        let words = line.text.split(' ').map(letters).filter(|word| word.chars().count() > 1);
        let words: Vec<_> = words.collect();
        let has_words = !words.is_empty() && words.iter().all(|word| there.contains(word));
        let read: Vec<_> = read.chars().collect();
        if has_words || errors_within(&read, &there) <= read.len() / LETTERS_PER_ERROR {
            Said::Nearly
        } else {
            Said::No
        }
    }
}

fn placed_text(element: &Element) -> String {
    let value = element.value.as_deref().unwrap_or_default();
    // A page's title or description does not say where on it those words are.
    let label = match element.place.container {
        _ if element.class.ends_with("WebView") => "",
        true => element.text.as_deref().unwrap_or_default(),
        false => &element.label,
    };
    format!("{label} {value}")
}

/// The fewest edits that make `needle` a part of `text` (Sellers' algorithm).
fn errors_within(needle: &[char], text: &str) -> usize {
    let mut column: Vec<_> = (1..=needle.len()).collect();
    let mut fewest = needle.len();
    for character in text.chars() {
        let (mut diagonal, mut above) = (0, 0);
        for (cell, wanted) in column.iter_mut().zip(needle) {
            above = (diagonal + usize::from(*wanted != character)).min(*cell + 1).min(above + 1);
            diagonal = std::mem::replace(cell, above);
        }
        fewest = fewest.min(above);
    }
    fewest
}
