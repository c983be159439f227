//! What lies on top of what, and where a finger can reach an element.

use std::{cmp::Reverse, fmt, sync::Arc};

use euclid::point2;

use crate::{DevicePoint, DeviceRect, Layout, layout::area};

/// How many free parts of an element are followed. The cap keeps a search linear.
const MAX_PIECES: usize = 16;

/// What takes touches on one screen, shared by its elements.
#[derive(PartialEq)]
pub(crate) struct Surface {
    /// Each control's height in the pile, and its bounds.
    pub controls: Vec<(usize, DeviceRect)>,
    /// The layout that the screen was read with, and what the tree added to it.
    pub layout: Layout,
}

/// An element's place in the pile.
#[derive(Clone, PartialEq)]
pub(crate) struct Place {
    /// Higher is nearer the finger.
    pub height: usize,
    /// Whether a person can see it.
    pub shown: bool,
    /// Whether it counts as being under a finger: a part of a row does not, the row does.
    pub reachable: bool,
    /// Whether it is too large to be one thing, like a whole clickable page.
    pub container: bool,
    /// Where a finger counts as being on it: more than its bounds for text read from pixels.
    pub reach: DeviceRect,
    pub surface: Arc<Surface>,
}

impl Place {
    pub fn tap_point(&self, bounds: DeviceRect, layout: &Layout) -> Option<DevicePoint> {
        let above = self.surface.controls.iter().filter(|(height, _)| *height > self.height);
        let system = layout.bars().chain(self.surface.layout.bars());
        let keyboard = layout.keyboard.or(self.surface.layout.keyboard);
        let obstacles = system.chain(keyboard).chain(above.map(|(_, bounds)| *bounds));
        free_point(bounds, obstacles, layout).filter(|_| self.shown)
    }
}

impl fmt::Debug for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Place({})", self.height)
    }
}

/// The centre of `bounds` if there is room around it, else the centre of the roomiest part that
/// the obstacles leave.
pub(crate) fn free_point(
    bounds: DeviceRect,
    obstacles: impl IntoIterator<Item = DeviceRect>,
    layout: &Layout,
) -> Option<DevicePoint> {
    let sliver = layout.sliver();
    let thickness = |piece: &DeviceRect| piece.width().min(piece.height());
    let on_screen =
        bounds.intersection(&layout.screen()).filter(|part| thickness(part) >= sliver)?;
    let centre = on_screen.center();
    let fingertip = DeviceRect::new(centre, centre).inflate(sliver / 2, sliver / 2);
    let mut centre_is_free = true;
    let mut pieces = vec![on_screen];
    for obstacle in obstacles.into_iter().filter_map(|obstacle| obstacle.intersection(&on_screen)) {
        centre_is_free &= !obstacle.intersects(&fingertip) && !obstacle.contains(centre);
        let mut rest: Vec<_> = pieces.drain(..).flat_map(|piece| around(piece, obstacle)).collect();
        rest.retain(|piece| thickness(piece) >= sliver);
        rest.sort_by_key(|piece| Reverse((thickness(piece), area(*piece))));
        for piece in rest {
            if pieces.len() < MAX_PIECES && !pieces.iter().any(|kept| kept.contains_box(&piece)) {
                pieces.push(piece);
            }
        }
    }
    if centre_is_free { Some(centre) } else { pieces.first().map(DeviceRect::center) }
}

/// The largest boxes of `piece` on each side of `obstacle`. They overlap, and some may be empty.
fn around(piece: DeviceRect, obstacle: DeviceRect) -> [DeviceRect; 4] {
    let (min, max) = (piece.min, piece.max);
    [
        DeviceRect::new(min, point2(max.x, obstacle.min.y.min(max.y))),
        DeviceRect::new(min, point2(obstacle.min.x.min(max.x), max.y)),
        DeviceRect::new(point2(obstacle.max.x.max(min.x), min.y), max),
        DeviceRect::new(point2(min.x, obstacle.max.y.max(min.y)), max),
    ]
}
