//! The one seam to a phone.

use futures::future::LocalBoxFuture;

use crate::Result;

/// A phone on which ADB services can be opened, over USB, an adb server or anything else.
pub trait Transport {
    /// Opens a service such as `shell,v2,raw:ls`. Any number can be open at once.
    fn open<'a>(&'a self, service: &'a str) -> LocalBoxFuture<'a, Result<Box<dyn ByteStream>>>;
}

/// Bytes in both directions. Dropping the stream closes it.
pub trait ByteStream {
    /// The next bytes, or `None` once the other side has closed in good order. A lost link is an
    /// error. Cancelling a read loses nothing.
    fn read(&mut self) -> LocalBoxFuture<'_, Result<Option<Vec<u8>>>>;
    /// Writes all of `bytes`.
    fn write<'a>(&'a mut self, bytes: &'a [u8]) -> LocalBoxFuture<'a, Result<()>>;
}
