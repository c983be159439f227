//! Sizes in dp, and their way to pixels.

use crate::Config;

pub(crate) const STATUS_BAR: f32 = 32.0;
pub(crate) const NAVIGATION_BAR: f32 = 24.0;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Rect {
    pub left: f32,
    pub top: f32,
    pub right: f32,
    pub bottom: f32,
}

impl Rect {
    pub fn new(left: f32, top: f32, width: f32, height: f32) -> Self {
        Self { left, top, right: left + width, bottom: top + height }
    }

    pub fn around((x, y): (f32, f32), width: f32, height: f32) -> Self {
        Self::new(x - width / 2.0, y - height / 2.0, width, height)
    }

    pub fn width(self) -> f32 {
        self.right - self.left
    }

    pub fn height(self) -> f32 {
        self.bottom - self.top
    }

    pub fn centre(self) -> (f32, f32) {
        (self.left.midpoint(self.right), self.top.midpoint(self.bottom))
    }

    pub fn is_empty(self) -> bool {
        self.width() <= 0.0 || self.height() <= 0.0
    }

    pub fn contains(self, (x, y): (f32, f32)) -> bool {
        (self.left..self.right).contains(&x) && (self.top..self.bottom).contains(&y)
    }

    pub fn inset(self, [left, top, right, bottom]: [f32; 4]) -> Self {
        Self {
            left: self.left + left,
            top: self.top + top,
            right: self.right - right,
            bottom: self.bottom - bottom,
        }
    }

    pub fn within(self, other: Self) -> Self {
        Self {
            left: self.left.max(other.left),
            top: self.top.max(other.top),
            right: self.right.min(other.right),
            bottom: self.bottom.min(other.bottom),
        }
    }

    pub fn to_pixels(self, scale: f32) -> [i32; 4] {
        [self.left, self.top, self.right, self.bottom].map(|dp| (dp * scale).round() as i32)
    }
}

/// The screen as it is turned now.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Metrics {
    pub pixels: (u32, u32),
    /// Pixels to a dp.
    scale: f32,
}

impl Metrics {
    pub fn new(config: &Config, rotation: u8) -> Self {
        let (width, height) = config.logical_size();
        let pixels = if rotation % 2 == 1 { (height, width) } else { (width, height) };
        Self { pixels, scale: config.logical_density() as f32 / 160.0 }
    }

    pub fn screen(self) -> Rect {
        Rect::new(0.0, 0.0, self.pixels.0 as f32 / self.scale, self.pixels.1 as f32 / self.scale)
    }

    pub fn is_landscape(self) -> bool {
        self.pixels.0 > self.pixels.1
    }

    pub fn status_bar(self) -> Rect {
        Rect { bottom: STATUS_BAR, ..self.screen() }
    }

    pub fn navigation_bar(self) -> Rect {
        Rect { top: self.screen().bottom - NAVIGATION_BAR, ..self.screen() }
    }

    pub fn keyboard(self) -> Rect {
        let screen = self.screen();
        Rect { top: (screen.bottom - 290.0).max(screen.bottom / 2.0), ..screen }
    }

    pub fn to_dp(self, (x, y): (i32, i32)) -> (f32, f32) {
        (x as f32 / self.scale, y as f32 / self.scale)
    }

    pub fn to_pixels(self, rect: Rect) -> [i32; 4] {
        rect.to_pixels(self.scale)
    }

    /// As Android prints a rectangle.
    pub fn bounds(self, rect: Rect) -> String {
        let [left, top, right, bottom] = self.to_pixels(rect);
        format!("[{left},{top}][{right},{bottom}]")
    }
}
