//! The ADB wire protocol and the adb server's client, with no I/O of their own.
//!
//! Everything above this crate reaches a phone through one seam, [`Transport`]: open a service,
//! get a byte stream. Time and tasks come from a [`Runtime`].

mod error;
pub mod packet;
mod runtime;
mod transport;

pub use error::{Error, ErrorKind, Result};
#[cfg(feature = "tokio-runtime")]
pub use runtime::TokioRuntime;
pub use runtime::{Runtime, TimedOut};
pub use transport::{ByteStream, Transport};
