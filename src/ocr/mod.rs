//! OCR's edge: the model files, and the workers that read with them.

pub mod models;
pub mod reader;
