//! From a reply to its one action.

use tapwire_screen::{Elements, Mapping};

use crate::{Decision, Dialect, ErrorKind, ParseError, meaning, syntax};

/// The longest reply that is read, thinking included.
pub const MAX_REPLY_BYTES: usize = 1 << 20;

/// What the model was shown.
#[derive(Clone, Copy)]
pub struct View<'a> {
    /// The picture that was sent, and the screen that it shows.
    pub mapping: Mapping,
    /// The elements that were listed. A mobilerun index is a position in them, from 0.
    pub elements: Option<&'a Elements>,
}

/// A reply, understood.
#[derive(Debug, Clone, PartialEq)]
pub struct Parsed {
    /// What to do.
    pub decision: Decision,
    /// The thinking and prose around the action, trimmed.
    pub thought: String,
    /// The action as the model wrote it, to replay in later requests.
    pub source: String,
}

/// Reads the one action of a reply, in device pixels. Nothing is repaired or guessed.
pub fn parse(dialect: Dialect, reply: &str, view: &View) -> Result<Parsed, ParseError> {
    if reply.len() > MAX_REPLY_BYTES {
        return Err(ErrorKind::Limit
            .because(format!("The reply is longer than {MAX_REPLY_BYTES} bytes. Be brief.")));
    }
    let (candidates, thought, source) = syntax::scan(dialect, reply)?;
    let Some((first, others)) = candidates.split_first() else {
        return Err(ErrorKind::NoAction
            .because("The reply holds no action. Give exactly one, in the required format."));
    };
    let mut result = meaning::decide(first, view);
    for other in others.iter().filter(|other| *other != first) {
        match (&mut result, meaning::decide(other, view)) {
            // A repeat in other words must not lose the request for a yes.
            (Ok(kept), Ok(repeat)) if kept.action == repeat.action => {
                kept.sensitive |= repeat.sensitive;
                kept.message = kept.message.take().or(repeat.message);
            }
            _ => {
                return Err(ErrorKind::Ambiguous
                    .because("The reply holds two different actions. Give exactly one."));
            }
        }
    }
    result.map(|decision| Parsed { decision, thought, source })
}
