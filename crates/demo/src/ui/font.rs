//! The embedded fonts: measuring, wrapping, and glyphs that are rasterised once.

use std::{cell::RefCell, collections::HashMap, ops::Range, rc::Rc, sync::LazyLock};

use ab_glyph::{Font, FontRef, GlyphId, point};

use super::colour::Colour;

/// Glyphs are placed to this fraction of a pixel.
pub(super) const SUBPIXELS: f32 = 3.0;
/// The width of the box that stands for a missing glyph, in ems.
const MISSING_WIDTH: f32 = 0.8;

static FONTS: LazyLock<[Option<FontRef<'static>>; 4]> = LazyLock::new(|| {
    let files: [&[u8]; 4] = [
        include_bytes!("../../fonts/text-regular.otf"),
        include_bytes!("../../fonts/text-medium.otf"),
        include_bytes!("../../fonts/chinese.otf"),
        include_bytes!("../../fonts/icons.otf"),
    ];
    files.map(|file| FontRef::try_from_slice(file).ok())
});

/// A character, whether it is bold, its size's bits and its subpixel.
type MaskKey = (char, bool, u32, u8);

thread_local! {
    static MASKS: RefCell<HashMap<MaskKey, Option<Rc<Mask>>>> = RefCell::default();
}

/// A glyph's coverage, placed relative to the pen on the baseline.
pub(super) struct Mask {
    pub left: i32,
    pub top: i32,
    pub width: usize,
    pub coverage: Vec<u8>,
}

#[derive(Clone, Copy)]
pub(crate) struct Style {
    /// The em, in dp.
    pub size: f32,
    pub bold: bool,
    pub colour: Colour,
}

fn glyph(c: char, bold: bool) -> Option<(&'static FontRef<'static>, GlyphId, f32)> {
    let mut fonts = [usize::from(bold), 2, 3].into_iter().filter_map(|index| FONTS[index].as_ref());
    fonts.find_map(|font| {
        Some((font, Some(font.glyph_id(c)).filter(|id| id.0 != 0)?, font.units_per_em()?))
    })
}

pub(super) fn is_missing(c: char) -> bool {
    glyph(c, false).is_none()
}

pub(super) fn mask(c: char, bold: bool, pixels: f32, subpixel: u8) -> Option<Rc<Mask>> {
    let rasterise = || {
        let (font, id, em) = glyph(c, bold)?;
        let pen = point(f32::from(subpixel) / SUBPIXELS, 0.0);
        let outline = font
            .outline_glyph(id.with_scale_and_position(pixels * font.height_unscaled() / em, pen))?;
        let bounds = outline.px_bounds();
        let width = bounds.width() as usize;
        let mut coverage = vec![0; width * bounds.height() as usize];
        outline
            .draw(|x, y, share| coverage[y as usize * width + x as usize] = (share * 255.0) as u8);
        (width > 0).then(|| {
            Rc::new(Mask { left: bounds.min.x as i32, top: bounds.min.y as i32, width, coverage })
        })
    };
    MASKS.with_borrow_mut(|masks| {
        masks.entry((c, bold, pixels.to_bits(), subpixel)).or_insert_with(rasterise).clone()
    })
}

impl Style {
    pub fn line_height(self) -> f32 {
        (self.size * 1.36).round()
    }

    pub fn advance(self, c: char) -> f32 {
        self.size
            * glyph(c, self.bold)
                .map_or(MISSING_WIDTH, |(font, id, em)| font.h_advance_unscaled(id) / em)
    }

    pub fn width(self, text: &str) -> f32 {
        text.chars().map(|c| self.advance(c)).sum()
    }

    /// The lines of `text`, broken after a space where there is one. There is at least one.
    pub fn wrap(self, text: &str, width: f32) -> Vec<Range<usize>> {
        let mut lines = Vec::new();
        let (mut start, mut word, mut used) = (0, 0, 0.0);
        for (index, c) in text.char_indices() {
            if c == '\n' {
                lines.push(start..index);
                (start, used) = (index + 1, 0.0);
                continue;
            }
            // The margin is for text in a view that was measured to fit it exactly.
            if c != ' ' && index > start && used + self.advance(c) > width + 0.1 {
                let end = if word > start { word } else { index };
                lines.push(start..end);
                (start, used) = (end, self.width(&text[end..index]));
            }
            used += self.advance(c);
            if c == ' ' {
                word = index + 1;
            }
        }
        lines.push(start..text.len());
        lines
    }

    /// The first line of `text`, ending in an ellipsis if there is more.
    pub fn shorten(self, text: &str, width: f32) -> String {
        if self.wrap(text, width).len() == 1 {
            return text.into();
        }
        format!("{}…", text[self.wrap(text, width - self.advance('…'))[0].clone()].trim_end())
    }
}
