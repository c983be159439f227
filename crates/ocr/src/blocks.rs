//! Prepares a frame: cuts away what is blank or explained, and leaves the blocks that may be text.

use std::ops::Range;

use tapwire_screen::{Frame, PictureRect, PictureSize};

use crate::image::{edges, rows};

/// The least edge that counts as ink. Disabled text under a dialog's shade still has more.
pub(crate) const FAINTEST_INK: u8 = 16;
/// What a screen's short side is scaled to for the detector. Body text is then 15 to 20 px high.
const PHONE_SIDE: f32 = 576.0;
/// The same for squarer screens: tablets and open foldables fit nearly twice the text across.
const TABLET_SIDE: f32 = 1024.0;
const SQUAREST_PHONE: f32 = 1.7;
/// The most pixels that the detector gets in one block, which bounds its memory.
const MAX_BLOCK_PIXELS: f32 = 1_500_000.0;
/// A block's margin above and below, in the detector's pixels. At the sides it is twice this.
const MARGIN: f32 = 6.4;
/// A clock's digits, in the detector's pixels.
const TALLEST_LINE: f32 = 160.0;
/// How often rows and columns are cut in turn, which keeps the time linear in the pixels.
const MAX_DEPTH: u32 = 6;

/// A part of a frame with ink in it and none around it.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Block {
    pub bounds: PictureRect,
    /// The size at which the detector sees it.
    pub scaled: PictureSize,
}

/// The blocks of `frame`, top first, leaving out ink in the `explained` boxes.
pub(crate) fn find(frame: &Frame, explained: &[PictureRect]) -> Vec<Block> {
    let scale = scale_for(frame.size());
    let ink = Ink::of(frame, explained, scale);
    let mut found = Vec::new();
    ink.cut(frame.bounds(), MAX_DEPTH, &mut found);
    let block = |inked: PictureRect| {
        let bounds = inked.inflate(2 * ink.margin, ink.margin).intersection(&frame.bounds())?;
        let scale = scale.min((MAX_BLOCK_PIXELS / bounds.area() as f32).sqrt());
        let scaled = (bounds.size().to_f32() * scale).round().to_i32().max((1, 1).into());
        Some(Block { bounds, scaled })
    };
    found.into_iter().filter_map(block).collect()
}

fn scale_for(screen: PictureSize) -> f32 {
    let short = screen.width.min(screen.height) as f32;
    let long = screen.width.max(screen.height) as f32;
    let side = if long / short < SQUAREST_PHONE { TABLET_SIDE } else { PHONE_SIDE };
    (side / short).min(1.0)
}

/// One byte a pixel: 1 where a stroke begins or ends.
struct Ink {
    mask: Vec<u8>,
    width: usize,
    margin: i32,
    scale: f32,
}

impl Ink {
    fn of(frame: &Frame, explained: &[PictureRect], scale: f32) -> Self {
        let width = frame.size().width as usize;
        let mut mask = vec![0; frame.size().area() as usize];
        let mut channels = vec![0; width * 4];
        // Two plain passes, as each compiles to SIMD.
        for (row, marks) in rows(frame, frame.bounds()).zip(mask.chunks_exact_mut(width)) {
            for (channel, edge) in channels.iter_mut().zip(edges(row)) {
                *channel = edge.saturating_sub(FAINTEST_INK);
            }
            for (mark, pixel) in marks[1..].iter_mut().zip(channels.as_chunks().0) {
                *mark = u8::from(u32::from_le_bytes(*pixel) != 0);
            }
        }
        for region in explained.iter().filter_map(|region| region.intersection(&frame.bounds())) {
            let region = region.to_usize();
            region.y_range().for_each(|y| mask[y * width..][region.x_range()].fill(0));
        }
        Self { mask, width, margin: (MARGIN / scale).round() as i32, scale }
    }

    fn row(&self, y: i32, within: PictureRect) -> &[u8] {
        &self.mask[y as usize * self.width..][within.to_usize().x_range()]
    }

    /// Not a speck, a rule, the side of a card or a scroll bar.
    fn could_be_text(&self, inked: PictureRect) -> bool {
        let (width, height) = (inked.size().to_f32() * self.scale).into();
        width >= 2.0 && height >= 3.5 && (width >= MARGIN || height < 10.0 * width)
    }

    /// How many blank columns split a band. One that may be a line of large text needs more than
    /// the spaces in it, as the detector misses a word or digit that has lost its neighbours.
    fn column_gap(&self, height: i32) -> i32 {
        let may_be_a_line = height as f32 * self.scale <= TALLEST_LINE;
        (4 * self.margin).max(if may_be_a_line { height * 3 / 4 } else { 0 })
    }

    /// Splits a region at blank rows, each band at blank columns, and those parts again: the side
    /// of a card or a scroll bar has to go before the rows beside it are seen to be blank.
    fn cut(&self, region: PictureRect, depth: u32, found: &mut Vec<PictureRect>) {
        let inked = region.y_range().map(|y| self.row(y, region).contains(&1));
        for ys in runs(inked, region.min.y, 2 * self.margin) {
            let mut columns = vec![0; region.width() as usize];
            for y in ys.clone() {
                columns.iter_mut().zip(self.row(y, region)).for_each(|(sum, mark)| *sum |= mark);
            }
            let gap = self.column_gap(ys.end - ys.start);
            let parts = runs(columns.iter().map(|sum| *sum != 0), region.min.x, gap);
            for xs in &parts {
                let part = PictureRect::new((xs.start, ys.start).into(), (xs.end, ys.end).into());
                if !self.could_be_text(part) {
                    continue;
                }
                if parts.len() == 1 || depth == 0 {
                    found.push(part);
                } else {
                    self.cut(part, depth - 1, found);
                }
            }
        }
    }
}

/// The stretches of set places, counted from `first`, that at least `gap` clear ones keep apart.
pub(crate) fn runs(set: impl Iterator<Item = bool>, first: i32, gap: i32) -> Vec<Range<i32>> {
    let mut runs = Vec::<Range<i32>>::new();
    for (at, _) in (first..).zip(set).filter(|(_, set)| *set) {
        match runs.last_mut() {
            Some(run) if at - run.end < gap => run.end = at + 1,
            _ => runs.push(at..at + 1),
        }
    }
    runs
}
