//! Reads the text in a phone's screen with PP-OCRv6 small. docs/ocr.md tells how.
//!
//! The [`Engine`] decides what has to be looked at, and hands [`Job`]s to a [`Pool`] of threads or
//! workers. Only `Models`, which answers a job, knows of tract.

mod blocks;
mod boxes;
mod cache;
mod ctc;
mod engine;
mod error;
#[cfg(feature = "tract")]
mod graph;
mod image;
mod job;
mod line;
#[cfg(feature = "tract")]
mod models;
#[cfg(feature = "threads")]
pub mod native;
mod sheet;
mod work;

pub use ctc::Alphabet;
pub use engine::Engine;
pub use error::{Error, Result};
pub use image::Image;
pub use job::{Answer, Job, Pool, Reading};
#[cfg(feature = "tract")]
pub use models::Models;
