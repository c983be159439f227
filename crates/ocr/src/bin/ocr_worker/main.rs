//! The page's OCR workers. The first holds the engine, and starts others that hold the models.
//!
//! `remote.rs` tells how they are asked. The requests, with their arguments:
//!
//! | to | request | answer |
//! |---|---|---|
//! | the first | `start`: detector, recogniser, and perhaps the most workers | |
//! | the first | `read`: width, height, RGBA, the explained boxes as JSON | the lines as JSON |
//! | the first | `forget` | |
//! | the others | `models`: detector, recogniser, this module compiled | |
//! | the others | `detect`: width, height, RGBA | a byte for each pixel |
//! | the others | `recognise`: width, height, RGBA | the text and its confidence |

#[cfg(target_arch = "wasm32")]
mod pool;
#[cfg(target_arch = "wasm32")]
mod remote;
#[cfg(target_arch = "wasm32")]
mod serve;

fn main() {}
