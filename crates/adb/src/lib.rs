//! The ADB wire protocol and the adb server's client, with no I/O of their own.
//!
//! Everything above this crate reaches a phone through one seam, [`Transport`]: open a service,
//! get a byte stream. Behind it stands a [`Connection`] over a [`Link`] (such as [`usb`]), or a
//! phone of an adb [`server`]. [`shell`] and [`sync`] work on either. Time and tasks come from a
//! [`Runtime`].

mod connection;
mod error;
mod handshake;
mod key;
mod link;
pub mod packet;
mod reader;
mod runtime;
pub mod server;
mod session;
pub mod shell;
pub mod sync;
mod transport;
pub mod usb;

pub use connection::{ANSWER_LIMIT, Connection};
pub use error::{Error, ErrorKind, Result};
pub use key::Key;
pub use link::{ChannelLink, Link};
pub use packet::Packet;
#[cfg(feature = "tokio-runtime")]
pub use runtime::TokioRuntime;
pub use runtime::{Runtime, TimedOut};
pub use transport::{ByteStream, Transport};
