//! Canonical actions, coordinate spaces and reply dialects. No I/O.

mod action;
mod dialect;
mod error;

pub use action::{Action, Decision, Key};
pub use dialect::{Dialect, UnknownDialect};
pub use error::{ErrorKind, ParseError};
