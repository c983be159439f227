//! Finds the calls in a reply, without judging what they mean.

mod call;
mod cursor;
mod literal;
mod scan;
mod value;
mod xml;

pub(crate) use cursor::fold;
pub(crate) use scan::scan;
pub(crate) use value::{Fields, Value};

use crate::Dialect;

/// How deep lists and objects may lie inside one another.
pub const MAX_NESTING: usize = 32;

/// A name and its arguments, as written.
#[derive(Debug, PartialEq)]
pub(crate) struct Call {
    pub name: String,
    pub fields: Fields,
}

/// Something in a reply that is meant as its action.
#[derive(Debug, PartialEq)]
pub(crate) enum Candidate {
    /// A JSON object, with the dialect whose space and defaults it has.
    Object(Dialect, Fields),
    /// A function call, likewise.
    Function(Dialect, Call),
    /// One or more `<invoke>` elements.
    Batch(Vec<Call>),
    /// Closed, but not well formed.
    Malformed,
}

/// Why reading stopped short.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Fault {
    /// The text ran out.
    Ended,
    /// The syntax is wrong.
    Malformed,
    /// A string with unescaped quotes could end in several places.
    SeveralEnds,
    /// Past [`MAX_NESTING`].
    TooDeep,
}

type Read<T> = Result<T, Fault>;
