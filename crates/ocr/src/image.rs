//! Scaled parts of a frame, as the models are given them.

use fast_image_resize::{
    FilterType, ResizeAlg, ResizeOptions, Resizer,
    images::{TypedCroppedImage, TypedCroppedImageMut, TypedImage, TypedImageRef},
    pixels::U8x4,
};
use tapwire_screen::{Frame, PictureRect, PictureSize};
use xxhash_rust::xxh3::Xxh3;

/// RGBA pixels, row by row.
#[derive(Debug)]
pub struct Image {
    /// Its width and height.
    pub size: PictureSize,
    /// Four bytes a pixel.
    pub pixels: Vec<u8>,
}

impl Image {
    /// Mid grey, which the models take for padding.
    pub(crate) fn grey(size: PictureSize) -> Self {
        Self { size, pixels: vec![128; size.area() as usize * 4] }
    }

    /// Scales the part `from` of a frame to fill `to`. `None` if either lies outside its picture.
    pub(crate) fn draw(&mut self, frame: &Frame, from: PictureRect, to: PictureRect) -> Option<()> {
        let (whole, own) = (frame.size().to_u32(), self.size.to_u32());
        let (from, to) = (from.to_rect().try_cast::<u32>()?, to.to_rect().try_cast::<u32>()?);
        let source = TypedImageRef::<U8x4>::from_buffer(whole.width, whole.height, frame.pixels());
        let (source, at) = (source.ok()?, from.origin);
        // Cropped first, so that no pixel outside the part, and so outside its key, has a say.
        let source = TypedCroppedImage::from_ref(&source, at.x, at.y, from.width(), from.height());
        let mut target = TypedImage::from_buffer(own.width, own.height, &mut self.pixels).ok()?;
        let at = to.origin;
        let target =
            TypedCroppedImageMut::from_ref(&mut target, at.x, at.y, to.width(), to.height());
        let options = ResizeOptions::new()
            .resize_alg(ResizeAlg::Convolution(FilterType::Bilinear))
            .use_alpha(false);
        Resizer::new().resize_typed(&source.ok()?, &mut target.ok()?, &options).ok()
    }
}

/// The rows of the part of `region` that lies in the frame.
pub(crate) fn rows(frame: &Frame, region: PictureRect) -> impl Iterator<Item = &[u8]> {
    let region = region.intersection(&frame.bounds()).unwrap_or_default().to_usize();
    let stride = frame.size().width as usize * 4;
    region.y_range().map(move |y| &frame.pixels()[y * stride..][region.min.x * 4..region.max.x * 4])
}

/// Names the pixels of `region` wherever they lie, so that they are known again after a scroll.
pub(crate) fn key(frame: &Frame, region: PictureRect) -> u64 {
    let mut hasher = Xxh3::with_seed(region.width() as u64);
    rows(frame, region).for_each(|row| hasher.update(row));
    hasher.digest()
}

/// For each byte of a row, how much it differs from the one two pixels on: smoothing spreads the
/// edge of a stroke over that much. Rules, plain areas and soft gradients give next to nothing.
pub(crate) fn edges(row: &[u8]) -> impl Iterator<Item = u8> {
    row.iter().zip(row.get(8..).unwrap_or_default()).map(|(left, right)| left.abs_diff(*right))
}
