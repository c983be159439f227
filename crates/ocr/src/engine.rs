//! Decides what of a frame the models must see, keeps a pool busy with it, and remembers.

use std::{
    cell::RefCell,
    collections::{BinaryHeap, HashMap},
};

use futures::{StreamExt, stream::FuturesUnordered};
use tapwire_screen::{Frame, PictureRect, PictureSize, TextLine};

use crate::{
    Answer, Error, Job, Pool, Reading, Result,
    blocks::{self, Block},
    boxes,
    cache::Cache,
    image, line,
    sheet::{self, Sheet},
};

/// A line that is read with less confidence is taken for a drawing.
const LEAST_CONFIDENCE: f32 = 0.5;

/// Reads frames with the models in a [`Pool`].
pub struct Engine<P> {
    pool: P,
    memory: RefCell<Memory>,
}

#[derive(Default)]
struct Memory {
    /// The boxes in a block, by its pixels and the size at which they were seen.
    blocks: Cache<(u64, PictureSize), Vec<PictureRect>>,
    /// The text of a line, by its pixels.
    lines: Cache<u64, Reading>,
    /// The last frame's pixels, what was explained in it, and its lines.
    last: Option<(u64, Vec<PictureRect>, Vec<TextLine>)>,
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
                && let Some((task, job)) = work.next()
            {
                running.push(async { (task, self.pool.run(job).await) });
            }
            let Some((task, answer)) = running.next().await else { break };
            work.accept(task, answer?)?;
        }

        let mut lines = work.lines;
        lines.sort_by_key(|line| (line.bounds.min.y, line.bounds.min.x));
        self.memory.borrow_mut().last = Some((key, explained.to_vec(), lines.clone()));
        Ok(lines)
    }
}

/// What a job was started for.
enum Task {
    Sheet(Sheet),
    Line(u64),
}

/// What is left to do for one frame.
struct Work<'a> {
    frame: &'a Frame,
    explained: &'a [PictureRect],
    memory: &'a RefCell<Memory>,
    sheets: std::vec::IntoIter<Sheet>,
    /// Lines' widths and keys. The widest go first, so that all workers end at about one time.
    unread: BinaryHeap<(i32, u64)>,
    /// Every place where the pixels of an unread line appear.
    places: HashMap<u64, Vec<PictureRect>>,
    lines: Vec<TextLine>,
}

impl<'a> Work<'a> {
    fn new(frame: &'a Frame, explained: &'a [PictureRect], memory: &'a RefCell<Memory>) -> Self {
        let (sheets, unread, places, lines) = Default::default();
        let mut work = Self { frame, explained, memory, sheets, unread, places, lines };
        let mut unseen = Vec::new();
        for block in blocks::find(frame, explained) {
            let known = memory.borrow_mut().blocks.get(work.key_of(block));
            match known {
                Some(boxes) => work.add_boxes(block, &boxes),
                None => unseen.push(block),
            }
        }
        work.sheets = sheet::pack(unseen).into_iter();
        work
    }

    /// Sheets go before lines, as they lead to more work.
    fn next(&mut self) -> Option<(Task, Job)> {
        if let Some(sheet) = self.sheets.next() {
            let job = Job::Detect(sheet.image(self.frame));
            return Some((Task::Sheet(sheet), job));
        }
        let (_, key) = self.unread.pop()?;
        let place = self.places.get(&key)?.first()?;
        Some((Task::Line(key), Job::Recognise(line::image(self.frame, *place))))
    }

    fn accept(&mut self, task: Task, answer: Answer) -> Result<()> {
        match (task, answer) {
            (Task::Sheet(sheet), Answer::Chances(chances)) => {
                let width = sheet.size().width;
                for (block, place) in sheet.placed {
                    let boxes = boxes::group(&chances, width, block, place);
                    self.add_boxes(block, &boxes);
                    self.memory.borrow_mut().blocks.insert(self.key_of(block), boxes);
                }
            }
            (Task::Line(key), Answer::Text(reading)) => {
                for bounds in self.places.remove(&key).unwrap_or_default() {
                    self.add_line(bounds, reading.clone());
                }
                self.memory.borrow_mut().lines.insert(key, reading);
            }
            _ => return Err(Error("a job was answered by the wrong model".into())),
        }
        Ok(())
    }

    fn key_of(&self, block: Block) -> (u64, PictureSize) {
        (image::key(self.frame, block.bounds), block.scaled)
    }

    fn add_boxes(&mut self, block: Block, boxes: &[PictureRect]) {
        for found in boxes {
            let found = found.translate(block.bounds.min.to_vector());
            let Some(found) = found.intersection(&self.frame.bounds()) else { continue };
            let bounds = line::trimmed(self.frame, found);
            if self.is_explained(bounds) {
                continue;
            }
            let key = image::key(self.frame, bounds);
            let known = self.memory.borrow_mut().lines.get(key);
            if let Some(reading) = known {
                self.add_line(bounds, reading);
                continue;
            }
            let places = self.places.entry(key).or_default();
            if places.is_empty() {
                self.unread.push((line::width(bounds), key));
            }
            places.push(bounds);
        }
    }

    /// Whether explained boxes hold a line's middle from end to end, but for its margins.
    fn is_explained(&self, line: PictureRect) -> bool {
        let y = line.center().y;
        let margin = (line.height() / 2).min((line.width() - 1) / 2);
        let mut x = line.min.x + margin;
        while let Some(holder) = self.explained.iter().find(|it| it.contains((x, y).into())) {
            x = holder.max.x;
        }
        x >= line.max.x - margin
    }

    fn add_line(&mut self, bounds: PictureRect, Reading { text, confidence }: Reading) {
        if confidence >= LEAST_CONFIDENCE && !text.is_empty() {
            self.lines.push(TextLine { text, bounds, confidence });
        }
    }
}
