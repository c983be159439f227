//! The page's logic that needs no browser, and so is tested on the host.

pub mod account;
pub mod gesture;
pub mod mark;
pub mod preferences;
pub mod status;
pub mod wording;
