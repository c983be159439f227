//! Groups the detector's pixels into the boxes of lines. Text on a screen is level, so they are too.

use std::ops::RangeInclusive;

use tapwire_screen::{PicturePoint, PictureRect};

use crate::blocks::Block;

/// PP-OCR's own thresholds, of 255: 0.3 for a pixel, and 0.5 for the mean of a box.
const LEAST_CHANCE: u8 = 77;
const LEAST_MEAN: usize = 128;
const THINNEST_CORE: i32 = 3;
/// The detector marks a line's core, which is grown by its area times this over its perimeter.
const GROWTH: f32 = 1.6;
/// The heights of a block that holds one line, margins included, in the detector's pixels.
const LINE_HEIGHTS: RangeInclusive<i32> = 22..=96;

/// The lines in a block, in the frame's pixels from the block's corner. It lay at `place` on a
/// sheet of this `width`; nothing outside is looked at, so neighbours there are never joined.
pub(crate) fn group(
    chances: &[u8],
    width: i32,
    block: Block,
    place: PictureRect,
) -> Vec<PictureRect> {
    let index = |at: PicturePoint| ((at.y + place.min.y) * width + at.x + place.min.x) as usize;
    let chance = |at| chances.get(index(at)).copied().unwrap_or(0);
    let whole = PictureRect::from_size(place.size());
    let mut unseen: Vec<bool> = points(whole).map(|at| chance(at) >= LEAST_CHANCE).collect();
    let mut take = |at: PicturePoint| {
        whole.contains(at) && std::mem::take(&mut unseen[(at.y * whole.max.x + at.x) as usize])
    };

    let (from, to) = (block.scaled.to_f32(), block.bounds.size().to_f32());
    let mut lines = Vec::new();
    for seed in points(whole) {
        if !take(seed) {
            continue;
        }
        let (mut core, mut edge) = (pixel(seed), vec![seed]);
        while let Some(at) = edge.pop() {
            core = core.union(&pixel(at));
            edge.extend(points(pixel(at).inflate(1, 1)).filter(|near| take(*near)));
        }
        let sum: usize = points(core).map(|at| usize::from(chance(at))).sum();
        if core.width().min(core.height()) >= THINNEST_CORE
            && sum >= LEAST_MEAN * core.area() as usize
        {
            let core = core.to_f32();
            let by = core.area() * GROWTH / (2.0 * (core.width() + core.height()));
            let line = core.inflate(by, by).scale(to.width / from.width, to.height / from.height);
            lines.push(line.round().to_i32());
        }
    }
    lines
}

/// Whether a block as high as a line is mostly not in these `lines`. The detector does miss a
/// keypad's lone digits and a clock's huge ones, which the recogniser reads well.
pub(crate) fn is_overlooked(block: Block, lines: &[PictureRect]) -> bool {
    let covered: i32 = lines.iter().map(PictureRect::width).sum();
    LINE_HEIGHTS.contains(&block.scaled.height) && 3 * covered < block.bounds.width()
}

fn pixel(at: PicturePoint) -> PictureRect {
    PictureRect::from_origin_and_size(at, (1, 1).into())
}

fn points(region: PictureRect) -> impl Iterator<Item = PicturePoint> {
    region.y_range().flat_map(move |y| region.x_range().map(move |x| PicturePoint::new(x, y)))
}
