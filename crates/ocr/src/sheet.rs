//! Packs blocks side by side, so that the detector spends no time on what lay between them.

use std::cmp::Reverse;

use tapwire_screen::{Frame, PicturePoint, PictureRect, PictureSize};

use crate::{Image, blocks::Block};

/// The detector takes sides that are multiples of this.
pub(crate) const STRIDE: i32 = 32;
/// A sheet's size unless a block is larger: small enough that a screen gives work to several
/// workers. It does not follow their number, so that every machine reads the same.
const SHEET: PictureSize = PictureSize::new(576, 192);

/// One image for the detector.
pub(crate) struct Sheet {
    room: PictureSize,
    shelves: Vec<PictureRect>,
    /// Each block, and where it lies on the sheet.
    pub placed: Vec<(Block, PictureRect)>,
}

/// Puts every block on a sheet. The tallest come first, and so do the slowest sheets.
pub(crate) fn pack(mut blocks: Vec<Block>) -> Vec<Sheet> {
    /// How many of the last sheets are searched for room, which keeps the time linear.
    const OPEN: usize = 8;
    blocks.sort_by_key(|block| Reverse(block.scaled.height));
    let mut sheets = Vec::<Sheet>::new();
    for block in blocks {
        let open = sheets.len().saturating_sub(OPEN);
        if !sheets[open..].iter_mut().any(|sheet| sheet.place(block)) {
            let room = padded(block.scaled.max(SHEET));
            let mut sheet = Sheet { room, shelves: Vec::new(), placed: Vec::new() };
            sheet.place(block);
            sheets.push(sheet);
        }
    }
    sheets
}

impl Sheet {
    /// Adds a block, no taller than any before it, to the first shelf with room or to a new one.
    fn place(&mut self, block: Block) -> bool {
        let (size, room) = (block.scaled, self.room);
        let below = PicturePoint::new(0, self.shelves.last().map_or(0, |shelf| shelf.max.y));
        let at = match self.shelves.iter_mut().find(|used| used.max.x + size.width <= room.width) {
            Some(used) => {
                used.max.x += size.width;
                PicturePoint::new(used.max.x - size.width, used.min.y)
            }
            None if room.contains(size + PictureSize::new(0, below.y)) => {
                self.shelves.push(PictureRect::from_origin_and_size(below, size));
                below
            }
            None => return false,
        };
        self.placed.push((block, PictureRect::from_origin_and_size(at, size)));
        true
    }

    /// The size of its image.
    pub fn size(&self) -> PictureSize {
        let used = self.shelves.iter().fold(PicturePoint::zero(), |all, shelf| all.max(shelf.max));
        padded(used.to_vector().to_size())
    }

    pub fn image(&self, frame: &Frame) -> Image {
        let mut image = Image::grey(self.size());
        for (block, place) in &self.placed {
            image.draw(frame, block.bounds, *place);
        }
        image
    }
}

fn padded(size: PictureSize) -> PictureSize {
    (size + PictureSize::splat(STRIDE - 1)) / STRIDE * STRIDE
}
