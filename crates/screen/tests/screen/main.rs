//! Frames, trees and elements, on screens of our own and on recordings of real phones.

mod build;
mod frames;
mod handles;
mod listing;
mod properties;
mod recordings;
mod touch;
mod trees;
mod view;
