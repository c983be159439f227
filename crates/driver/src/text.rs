//! Text from pixels.

use std::rc::Rc;

use futures::future::LocalBoxFuture;
use tapwire_screen::{Frame, PictureRect, TextLine};

use crate::Problem;

/// An OCR engine: workers in the page, threads in the CLI.
pub trait TextReader {
    /// The lines of `frame`, but for those that lie in the `explained` boxes. Dropping the future
    /// ends the work soon. What was read is kept, so an unchanged part costs nothing again.
    fn read(
        &self,
        frame: Rc<Frame>,
        explained: Vec<PictureRect>,
    ) -> LocalBoxFuture<'_, Result<Vec<TextLine>, Problem>>;
}
