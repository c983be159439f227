//! What the page knows, as small `Copy` structs of signals, with the methods that change it.

pub mod conversation;
pub mod ocr;
pub mod phone;
pub mod settings;
pub mod turn;
pub mod workbench;
