//! Frames and JPEGs, handed to the browser to show.

use js_sys::{Array, Uint8Array};
use tapwire_screen::{Frame, Jpeg, PictureSize};
use wasm_bindgen::{Clamped, JsCast};
use web_sys::{Blob, BlobPropertyBag, CanvasRenderingContext2d, HtmlCanvasElement, ImageData, Url};

/// Puts a frame's pixels on a canvas, which takes the frame's size.
pub fn paint(canvas: &HtmlCanvasElement, frame: &Frame) -> Option<()> {
    let (width, height) = frame.size().to_u32().to_tuple();
    if (canvas.width(), canvas.height()) != (width, height) {
        canvas.set_width(width);
        canvas.set_height(height);
    }
    let context: CanvasRenderingContext2d = canvas.get_context("2d").ok()??.unchecked_into();
    let pixels = ImageData::new_with_u8_clamped_array(Clamped(frame.pixels()), width).ok()?;
    context.put_image_data(&pixels, 0, 0).ok()
}

/// A JPEG held by the browser, outside the module's memory, for as long as this lives.
pub struct Picture {
    /// What an `img` takes as its source.
    pub url: String,
    /// Its size in pixels.
    pub size: PictureSize,
}

impl Picture {
    /// Hands `jpeg` to the browser.
    pub fn new(jpeg: &Jpeg) -> Option<Self> {
        let options = BlobPropertyBag::new();
        options.set_type("image/jpeg");
        let parts = Array::of1(&Uint8Array::from(jpeg.bytes.as_slice()));
        let blob = Blob::new_with_u8_array_sequence_and_options(&parts, &options).ok()?;
        Some(Self { url: Url::create_object_url_with_blob(&blob).ok()?, size: jpeg.size })
    }
}

impl Drop for Picture {
    fn drop(&mut self) {
        Url::revoke_object_url(&self.url).ok();
    }
}
