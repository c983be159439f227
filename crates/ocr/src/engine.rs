//! Keeps a pool busy with what a frame needs, and remembers what was read.

use std::cell::RefCell;

use futures::{StreamExt, stream::FuturesUnordered};
use tapwire_screen::{Frame, PictureRect, TextLine};

use crate::{
    Pool, Result, image,
    work::{Memory, Work},
};

/// Reads frames with the models in a [`Pool`].
pub struct Engine<P> {
    pool: P,
    memory: RefCell<Memory>,
}

impl<P: Pool> Engine<P> {
    /// An engine that has seen nothing.
    pub fn new(pool: P) -> Self {
        Self { pool, memory: RefCell::default() }
    }

    /// Drops all that it remembers.
    pub fn forget(&self) {
        self.memory.take();
    }

    /// The lines of `frame` from the top, but for those that lie in the `explained` boxes.
    /// Once the future is dropped no further job starts, and the answers so far are kept.
    pub async fn read(&self, frame: &Frame, explained: &[PictureRect]) -> Result<Vec<TextLine>> {
        let key = image::key(frame, frame.bounds());
        if let Some((last_key, last_explained, lines)) = &self.memory.borrow().last
            && (*last_key, &last_explained[..]) == (key, explained)
        {
            return Ok(lines.clone());
        }

        let mut work = Work::new(frame, explained, &self.memory);
        let mut running = FuturesUnordered::new();
        loop {
            while running.len() < self.pool.size().max(1)
                && let Some((task, job)) = work.next_job()
            {
                running.push(async { (task, self.pool.run(job).await) });
            }
            let Some((task, answer)) = running.next().await else { break };
            work.accept(task, answer?)?;
        }

        let lines = work.finish();
        self.memory.borrow_mut().last = Some((key, explained.to_vec(), lines.clone()));
        Ok(lines)
    }
}
