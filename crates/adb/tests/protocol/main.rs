//! The crate against scripted peers, on a paused clock.

mod garbled;
mod handshake;
mod keys;
mod peer;
mod server;
mod services;
mod streams;
mod usb;
