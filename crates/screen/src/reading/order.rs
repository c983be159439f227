//! The order in which a person reads a screen, and the order in which it is piled up.

use super::Screen;
use crate::{Role, layout::sort_for_reading};

impl Screen<'_> {
    /// The listed nodes from top to bottom, and from left to right within a line.
    pub fn reading_order(&self) -> Vec<usize> {
        let mut order: Vec<_> = (0..self.items.len()).filter(|at| self.items[*at].listed).collect();
        sort_for_reading(&mut order, |index| self.items[index].bounds);
        order
    }

    /// Each node's height in the pile. A child lies on its parent, and a sibling on those drawn
    /// before it.
    pub(super) fn heights(&self) -> Vec<usize> {
        let count = self.items.len();
        let nodes = |index: usize| self.items[index].node;
        let mut sizes = vec![1; count];
        for index in (0..count).rev() {
            if let Some(parent) = nodes(index).parent {
                sizes[parent] += sizes[index];
            }
        }
        // Where the tree gives no drawing order, its own order stands in. But that is an order for
        // reading aloud, and may put the backdrop of a dialog or a dock after what stands on it.
        let is_backdrop = |index: usize| {
            let item = &self.items[index];
            let is_band = item.label.is_empty() && item.bounds.width() >= self.layout.size.width;
            item.role == Role::Button && sizes[index] == 1 && (item.container || is_band)
        };
        let mut siblings: Vec<_> = (0..count).collect();
        siblings.sort_by_key(|&at| (nodes(at).parent, nodes(at).drawing_order, !is_backdrop(at)));
        let mut heights = vec![0; count];
        for family in siblings.chunk_by(|a, b| nodes(*a).parent == nodes(*b).parent) {
            let mut height = nodes(family[0]).parent.map_or(0, |parent| heights[parent] + 1);
            for &index in family {
                heights[index] = height;
                height += sizes[index];
            }
        }
        heights
    }
}
