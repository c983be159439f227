//! Which part of each node can be seen.

use super::{Screen, roles::is_list};
use crate::{DeviceRect, Node};

/// A system bar takes less than this share of the screen's length.
const BAR_MAX_SHARE: i32 = 10;

impl Screen<'_> {
    pub(super) fn find_what_shows(&mut self) {
        // What each node's children are cut to. Other parents do not always clip.
        let mut viewports: Vec<DeviceRect> = Vec::with_capacity(self.items.len());
        let mut window = DeviceRect::zero();
        for index in 0..self.items.len() {
            let node = self.items[index].node;
            if node.parent.is_none() {
                window = node.bounds;
            }
            let viewport = match node.parent {
                Some(parent) => viewports[parent],
                None if self.adopt_system_window(node) => DeviceRect::zero(),
                None => self.layout.screen(),
            };
            let bounds = node.bounds.intersection(&viewport).unwrap_or_default();
            let clips = is_list(node) && !node.bounds.is_empty();
            viewports.push(if clips {
                viewport_of(node, window).intersection_unchecked(&viewport)
            } else {
                viewport
            });
            self.items[index].bounds = bounds;
            self.items[index].list = node.parent.and_then(|parent| {
                if is_list(self.items[parent].node) {
                    Some(parent)
                } else {
                    self.items[parent].list
                }
            });
        }
        for item in &mut self.items {
            if item.node.displayed == Some(false)
                || self.layout.bars().any(|bar| bar.contains_box(&item.bounds))
            {
                item.bounds = DeviceRect::zero();
            }
        }
    }

    /// If `root` is the keyboard or a system bar, as in a dump of every window, puts it in the
    /// layout. The notification shade and the volume panel are not bars.
    fn adopt_system_window(&mut self, root: &Node) -> bool {
        let (bounds, size) = (root.bounds, self.layout.size);
        let lying = bounds.width() >= size.width && bounds.height() < size.height / BAR_MAX_SHARE;
        let upright = bounds.height() >= size.height && bounds.width() < size.width / BAR_MAX_SHARE;
        let is_bar = root.package.as_deref() == Some("com.android.systemui") && (lying || upright);
        let slot = match root.keyboard {
            true => &mut self.layout.keyboard,
            false if is_bar && lying && bounds.min.y <= 0 => &mut self.layout.status_bar,
            false if is_bar => &mut self.layout.navigation_bar,
            false => return false,
        };
        slot.get_or_insert(bounds);
        true
    }
}

/// Up to Android 13, a window and a list that ends with it are reported short by the size of the
/// bars, while the rows in that last strip are there to be seen.
fn viewport_of(list: &Node, window: DeviceRect) -> DeviceRect {
    let end = |edge: i32, window_edge: i32| if edge == window_edge { i32::MAX } else { edge };
    let DeviceRect { min, max } = list.bounds;
    DeviceRect::new(min, (end(max.x, window.max.x), end(max.y, window.max.y)).into())
}
