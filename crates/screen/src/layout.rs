//! The screen's size, and what the system lays over the app.

use crate::{DevicePoint, DeviceRect, DeviceSize};

/// What a tree does not say about its screen.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Layout {
    /// The screen's size, as rotated now.
    pub size: DeviceSize,
    /// The status bar, while shown.
    pub status_bar: Option<DeviceRect>,
    /// The navigation bar, while shown.
    pub navigation_bar: Option<DeviceRect>,
    /// The keyboard, while shown.
    pub keyboard: Option<DeviceRect>,
}

impl Layout {
    /// A screen with no bars and no keyboard.
    pub fn of_size(size: DeviceSize) -> Self {
        Self { size, ..Self::default() }
    }

    pub(crate) fn screen(&self) -> DeviceRect {
        DeviceRect::from_size(self.size)
    }

    pub(crate) fn bars(&self) -> impl Iterator<Item = DeviceRect> {
        self.status_bar.into_iter().chain(self.navigation_bar)
    }

    pub(crate) fn keyboard_hides(&self, point: DevicePoint) -> bool {
        self.keyboard.is_some_and(|keyboard| keyboard.contains(point))
    }

    /// Anything thinner than this, about 7 dp, is too little to aim at or to recognise.
    pub(crate) fn sliver(&self) -> i32 {
        (self.size.width.min(self.size.height) / 60).clamp(1, 24)
    }
}

/// A box's area, which may not fit its own type.
pub(crate) fn area(rect: DeviceRect) -> i64 {
    if rect.is_empty() { 0 } else { rect.to_i64().area() }
}
