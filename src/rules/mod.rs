//! The page's logic that needs no browser, and so is tested on the host.

pub mod account;
pub mod advice;
pub mod entries;
pub mod gesture;
pub mod mark;
pub mod preferences;
pub mod section;
pub mod status;
pub mod wording;
