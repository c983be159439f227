//! Which part of each node can be seen.

use super::{Screen, roles::is_list};
use crate::{DeviceRect, Node};

/// A system bar takes less than this share of the screen's length.
const BAR_MAX_SHARE: i32 = 10;

impl Screen<'_> {
    pub(super) fn find_what_shows(&mut self) {
        // What each node's children are cut to. Other parents do not always clip.
        let mut viewports: Vec<DeviceRect> = Vec::with_capacity(self.items.len());
        for index in 0..self.items.len() {
            let node = self.items[index].node;
            let viewport = match node.parent {
                Some(parent) => viewports[parent],
                None if self.adopt_system_window(node) => DeviceRect::zero(),
                None => self.layout.screen(),
            };
            let bounds = node.bounds.intersection(&viewport).unwrap_or_default();
            viewports.push(if is_list(node) && !node.bounds.is_empty() {
                bounds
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
