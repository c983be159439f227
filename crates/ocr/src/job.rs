//! The seam between the engine and whatever runs the models.

use futures::future::LocalBoxFuture;

use crate::{Image, Result};

/// One run of a model.
#[derive(Debug)]
pub enum Job {
    /// Find the text in an image whose sides are multiples of 32.
    Detect(Image),
    /// Read one line, 32 pixels high and a multiple of 8 wide.
    Recognise(Image),
}

/// What a model gave.
#[derive(Debug)]
pub enum Answer {
    /// For each pixel, the chance that it lies in the core of a line, from 0 to 255.
    Chances(Vec<u8>),
    /// What a line says.
    Text(Reading),
}

/// The text of one line.
#[derive(Debug, Clone, PartialEq)]
pub struct Reading {
    /// Empty if there is none.
    pub text: String,
    /// The mean chance of its characters, from 0 to 1.
    pub confidence: f32,
}

/// Threads or workers that hold the models.
pub trait Pool {
    /// How many jobs it runs at once.
    fn size(&self) -> usize;

    /// Runs a job where there is room.
    fn run(&self, job: Job) -> LocalBoxFuture<'_, Result<Answer>>;
}
