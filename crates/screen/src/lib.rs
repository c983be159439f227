//! Pictures, trees and elements of a phone's screen. No I/O.

mod geometry;

pub use geometry::*;
