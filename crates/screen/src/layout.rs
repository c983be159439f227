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

/// The distance between two boxes across the screen; negative where they overlap.
pub(crate) fn gap_x(a: DeviceRect, b: DeviceRect) -> i32 {
    a.min.x.max(b.min.x) - a.max.x.min(b.max.x)
}

/// The same, down the screen.
pub(crate) fn gap_y(a: DeviceRect, b: DeviceRect) -> i32 {
    a.min.y.max(b.min.y) - a.max.y.min(b.max.y)
}

/// Whether each box spans the height of the other's centre.
pub(crate) fn on_one_line(a: DeviceRect, b: DeviceRect) -> bool {
    a.y_range().contains(&b.center().y) && b.y_range().contains(&a.center().y)
}

/// Sorts from top to bottom, and from left to right within a line.
pub(crate) fn sort_for_reading(order: &mut [usize], bounds: impl Fn(usize) -> DeviceRect) {
    order.sort_by_key(|index| bounds(*index).min.y);
    for line in order.chunk_by_mut(|a, b| on_one_line(bounds(*a), bounds(*b))) {
        line.sort_by_key(|index| bounds(*index).min.x);
    }
}

/// A box's area, which may not fit its own type.
pub(crate) fn area(rect: DeviceRect) -> i64 {
    if rect.is_empty() { 0 } else { rect.to_i64().area() }
}
