//! What the page knows, as small `Copy` structs of signals, with the methods that change it.

pub mod check;
pub mod conversation;
pub mod keyboard;
pub mod library;
pub mod model;
pub mod ocr;
pub mod phone;
pub mod secrets;
pub mod settings;
pub mod turn;
pub mod workbench;
