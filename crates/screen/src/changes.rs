//! Where two frames differ.

use std::collections::BTreeMap;

use euclid::{point2, size2};

use crate::{Frame, PictureRect};

const TILE: i32 = 32;
/// A text cursor is 1 or 2 dp wide, plus a blurred edge; a scroll bar is 4.
const CARET_MAX_WIDTH_DP: f32 = 3.0;
/// A cursor spans the whole line, so it is taller than an "l" of ordinary text.
const CARET_HEIGHT_DP: std::ops::RangeInclusive<f32> = 14.0..=96.0;
/// Less than all, for rounded ends and a letter of the same colour underneath.
const CARET_MIN_FILL: f32 = 0.85;

/// The 32 px tiles in which two frames differ, with the exact extent of each difference.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Changes {
    /// By row and column.
    tiles: BTreeMap<(i32, i32), Patch>,
    tiles_in_frame: i32,
}

/// The changed pixels of one tile.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
struct Patch {
    bounds: PictureRect,
    pixels: i32,
}

impl Changes {
    /// Compares two frames of one size.
    pub(crate) fn between(now: &Frame, earlier: &Frame, within: PictureRect) -> Self {
        let within = within.intersection(&now.bounds()).unwrap_or_default();
        let grid = grid(now);
        let mut patches = vec![Patch::default(); grid.area() as usize];
        for ((now, earlier), y) in now.rows(within).zip(earlier.rows(within)).zip(within.min.y..) {
            if !differ(now, earlier) {
                continue;
            }
            let (now, earlier) = (now.as_chunks().0, earlier.as_chunks().0);
            for column in within.min.x / TILE..=(within.max.x - 1) / TILE {
                let left = (column * TILE).max(within.min.x);
                let right = (column * TILE + TILE).min(within.max.x);
                let span = (left - within.min.x) as usize..(right - within.min.x) as usize;
                let patch = &mut patches[(y / TILE * grid.width + column) as usize];
                patch.add_row(&now[span.clone()], &earlier[span], left, y);
            }
        }
        Self::of_patches(patches.into_iter().filter(|patch| patch.pixels > 0), now)
    }

    pub(crate) fn everywhere(frame: &Frame) -> Self {
        let grid = grid(frame);
        let patches = (0..grid.area()).map(|index| {
            let corner = point2(index % grid.width, index / grid.width) * TILE;
            let tile = PictureRect::from_origin_and_size(corner, size2(TILE, TILE));
            let bounds = tile.intersection_unchecked(&frame.bounds());
            Patch { bounds, pixels: bounds.area() }
        });
        Self::of_patches(patches, frame)
    }

    fn of_patches(patches: impl Iterator<Item = Patch>, frame: &Frame) -> Self {
        let tiles = patches.map(|patch| ((patch.bounds.min / TILE).yx().to_tuple(), patch));
        Self { tiles: tiles.collect(), tiles_in_frame: grid(frame).area() }
    }

    /// Whether nothing changed.
    pub fn is_empty(&self) -> bool {
        self.tiles.is_empty()
    }

    /// The smallest box around every changed pixel.
    pub fn bounds(&self) -> Option<PictureRect> {
        self.tiles.values().map(|patch| patch.bounds).reduce(|all, one| all.union(&one))
    }

    /// The share of the whole frame's tiles that changed, from 0 to 1.
    pub fn share(&self) -> f32 {
        (self.tiles.len() as f32 / self.tiles_in_frame.max(1) as f32).min(1.0)
    }

    /// Whether a change reaches into `region`.
    pub fn touches(&self, region: PictureRect) -> bool {
        self.tiles.values().any(|patch| patch.bounds.intersection(&region).is_some())
    }

    /// Whether all that changed is one solid, thin, upright bar: a text cursor blinking.
    pub fn is_caret(&self, pixels_per_dp: f32) -> bool {
        self.bounds().map(|bounds| bounds.size().to_f32()).is_some_and(|size| {
            let pixels: i32 = self.tiles.values().map(|patch| patch.pixels).sum();
            size.width <= (CARET_MAX_WIDTH_DP * pixels_per_dp).ceil()
                && CARET_HEIGHT_DP.contains(&(size.height / pixels_per_dp))
                && pixels as f32 >= CARET_MIN_FILL * size.area()
        })
    }

    /// What changed in either.
    pub fn union(&self, other: &Self) -> Self {
        let mut tiles = self.tiles.clone();
        for (tile, patch) in &other.tiles {
            let both = tiles.entry(*tile).or_default();
            both.bounds = both.bounds.union(&patch.bounds);
            both.pixels = both.pixels.max(patch.pixels);
        }
        Self { tiles, tiles_in_frame: self.tiles_in_frame.max(other.tiles_in_frame) }
    }

    /// What changed here, leaving out every tile that changed in `other`.
    pub fn without(&self, other: &Self) -> Self {
        let mut rest = self.clone();
        rest.tiles.retain(|tile, _| !other.tiles.contains_key(tile));
        rest
    }
}

impl Patch {
    fn add_row(&mut self, now: &[[u8; 4]], earlier: &[[u8; 4]], left: i32, y: i32) {
        // One bit a pixel: a tile is as wide as a u32.
        let changed = now.iter().zip(earlier).enumerate().fold(0, |bits, (x, (now, earlier))| {
            bits | u32::from(u32::from_ne_bytes(*now) != u32::from_ne_bytes(*earlier)) << x
        });
        if changed != 0 {
            let first = point2(left + changed.trailing_zeros() as i32, y);
            let end = point2(left + TILE - changed.leading_zeros() as i32, y + 1);
            self.bounds = self.bounds.union(&PictureRect::new(first, end));
            self.pixels += changed.count_ones() as i32;
        }
    }
}

fn grid(frame: &Frame) -> crate::PictureSize {
    (frame.size() + size2(TILE - 1, TILE - 1)) / TILE
}

/// `!=`, in a form that is vectorised: on wasm, slices are compared a byte at a time.
fn differ(a: &[u8], b: &[u8]) -> bool {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks(), b.as_chunks());
    let words = a.iter().zip(b).map(|(a, b)| u64::from_ne_bytes(*a) ^ u64::from_ne_bytes(*b));
    words.fold(0, |bits, word| bits | word) != 0 || a_rest != b_rest
}
