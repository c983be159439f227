//! Pixels, and the few shapes that screens are made of: rounded boxes, gradients and glyphs.

use super::{
    Rect,
    colour::Colour,
    font::{self, SUBPIXELS, Style},
};

type Pixel = [u8; 4];

/// Takes dp, and draws only inside its clip.
pub(crate) struct Canvas {
    pixels: Vec<Pixel>,
    size: (u32, u32),
    scale: f32,
    dark: bool,
    /// Left, top, right and bottom, in pixels.
    clip: [i32; 4],
}

fn blend(under: &mut Pixel, over: Pixel, alpha: u32) {
    // Two channels at a time, in the even and the odd bytes of a word.
    const EVEN: u32 = 0x00ff_00ff;
    let (old, new, alpha) =
        (u32::from_le_bytes(*under), u32::from_le_bytes(over), alpha + (alpha >> 7));
    let even = ((old & EVEN) * (256 - alpha) + (new & EVEN) * alpha) >> 8 & EVEN;
    let odd = ((old >> 8 & EVEN) * (256 - alpha) + (new >> 8 & EVEN) * alpha) & !EVEN;
    *under = (even | odd).to_le_bytes();
}

impl Canvas {
    /// A black canvas.
    pub fn new(size: (u32, u32)) -> Self {
        let pixels = [[0, 0, 0, 255]].repeat((size.0 * size.1) as usize);
        Self { pixels, size, scale: 1.0, dark: false, clip: [0; 4] }
    }

    pub fn bytes(&self) -> &[u8] {
        self.pixels.as_flattened()
    }

    /// Makes `screen` fill the canvas, in one of the themes.
    pub(super) fn begin(&mut self, screen: Rect, dark: bool) {
        (self.scale, self.dark) = (self.size.0 as f32 / screen.width(), dark);
        self.clip_to(screen);
    }

    /// The nearest length that is the same number of pixels wherever it lies.
    pub(super) fn whole_pixels(&self, dp: f32) -> f32 {
        (dp * self.scale).round() / self.scale
    }

    pub(super) fn clip_to(&mut self, rect: Rect) {
        let [left, top, right, bottom] = rect.to_pixels(self.scale);
        self.clip = [
            left.max(0),
            top.max(0),
            right.min(self.size.0 as i32),
            bottom.min(self.size.1 as i32),
        ];
    }

    fn span(&mut self, y: i32, from: i32, to: i32, pixel: Pixel, alpha: u32) {
        let [left, top, right, bottom] = self.clip;
        let (from, to) = (from.max(left), to.min(right));
        if y < top || y >= bottom || from >= to || alpha == 0 {
            return;
        }
        let row = y as usize * self.size.0 as usize;
        let span = &mut self.pixels[row + from as usize..row + to as usize];
        if alpha == 255 {
            span.fill(pixel);
        } else {
            span.iter_mut().for_each(|under| blend(under, pixel, alpha));
        }
    }

    /// A box with rounded corners. A large radius makes a pill or a circle.
    pub(super) fn fill(&mut self, rect: Rect, radius: f32, colour: Colour) {
        let [left, top, right, bottom] = rect.to_pixels(self.scale);
        let (pixel, alpha) = (colour.rgba(self.dark), f32::from(colour.alpha));
        let radius = (radius * self.scale).min((right - left).min(bottom - top) as f32 / 2.0);
        for y in top.max(self.clip[1])..bottom.min(self.clip[3]) {
            let dy = radius - (y - top).min(bottom - 1 - y) as f32 - 0.5;
            let mut inset = 0;
            if dy > 0.0 {
                // Only the pixels that the corner's edge crosses need their coverage worked out.
                let reach = |radius: f32| (radius * radius - dy * dy).max(0.0).sqrt();
                inset = ((radius - reach(radius - 0.5)).ceil() as i32).min((right - left) / 2);
                for x in ((radius - reach(radius + 0.5)) as i32).max(0)..inset {
                    let coverage =
                        (radius + 0.5 - (radius - x as f32 - 0.5).hypot(dy)).clamp(0.0, 1.0);
                    for x in [left + x, right - 1 - x] {
                        self.span(y, x, x + 1, pixel, (coverage * alpha) as u32);
                    }
                }
            }
            self.span(y, left + inset, right - inset, pixel, colour.alpha.into());
        }
    }

    pub(super) fn circle(&mut self, centre: (f32, f32), diameter: f32, colour: Colour) {
        self.fill(Rect::around(centre, diameter, diameter), diameter, colour);
    }

    pub(super) fn gradient(&mut self, rect: Rect, from: Colour, to: Colour) {
        let [left, top, right, bottom] = rect.to_pixels(self.scale);
        for y in top..bottom {
            let mut pixel = from.rgba(self.dark);
            blend(&mut pixel, to.rgba(self.dark), (255 * (y - top) / (bottom - top)) as u32);
            self.span(y, left, right, pixel, 255);
        }
    }

    /// One line of text whose box starts at `(x, top)`.
    pub(super) fn text(&mut self, mut x: f32, top: f32, text: &str, style: Style) {
        let baseline = top + style.line_height() / 2.0 + style.size * 0.364;
        for c in text.chars() {
            if font::is_missing(c) {
                self.missing_glyph(x, baseline, c, style);
            } else {
                self.glyph(x, baseline, c, style);
            }
            x += style.advance(c);
        }
    }

    pub(super) fn icon(&mut self, (x, y): (f32, f32), icon: char, size: f32, colour: Colour) {
        self.glyph(x - size / 2.0, y + size / 2.0, icon, Style { size, bold: false, colour });
    }

    fn missing_glyph(&mut self, x: f32, baseline: f32, c: char, style: Style) {
        let frame = Rect::new(
            x + 1.5,
            baseline - style.size * 0.75,
            style.advance(c) - 3.0,
            style.size * 0.8,
        );
        let Rect { left, top, right, bottom } = frame.inset([1.0; 4]);
        let sides = [
            Rect { right: left, ..frame },
            Rect { bottom: top, ..frame },
            Rect { left: right, ..frame },
            Rect { top: bottom, ..frame },
        ];
        sides.into_iter().for_each(|side| self.fill(side, 0.0, style.colour));
    }

    fn glyph(&mut self, x: f32, baseline: f32, c: char, style: Style) {
        let x = x * self.scale;
        let subpixel = ((x - x.floor()) * SUBPIXELS) as u8;
        let Some(mask) = font::mask(c, style.bold, style.size * self.scale, subpixel) else {
            return;
        };
        let (left, top) =
            (x.floor() as i32 + mask.left, (baseline * self.scale).round() as i32 + mask.top);
        let (pixel, alpha) = (style.colour.rgba(self.dark), u32::from(style.colour.alpha));
        for (row, y) in mask.coverage.chunks(mask.width).zip(top..) {
            for (&coverage, x) in row.iter().zip(left..).filter(|(coverage, _)| **coverage > 0) {
                self.span(y, x, x + 1, pixel, u32::from(coverage) * alpha / 255);
            }
        }
    }
}
