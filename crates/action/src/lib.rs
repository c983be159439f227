//! Canonical actions, coordinate spaces and reply dialects. No I/O.
//!
//! [`parse`] works in two passes: `syntax` finds the calls that a reply holds, and `meaning` turns
//! each into a checked action in device pixels.

mod action;
mod dialect;
mod error;
mod meaning;
mod parse;
mod space;
mod syntax;

pub use action::{Action, Decision, Key};
pub use dialect::{Dialect, UnknownDialect};
pub use error::{ErrorKind, ParseError};
pub use parse::{MAX_REPLY_BYTES, Parsed, View, parse};
pub use space::smart_resize;
pub use syntax::MAX_NESTING;
