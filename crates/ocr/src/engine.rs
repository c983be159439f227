//! Decides what of a frame the models must see, keeps a pool busy with it, and remembers.

use std::{
    cell::RefCell,
    collections::{BinaryHeap, HashMap, HashSet},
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
/// The same where the detector saw no line, as most such blocks are icons.
const LEAST_UNDETECTED_CONFIDENCE: f32 = 0.8;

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

        let lines = work.finish();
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
    /// The places that are read though the detector saw no line there.
    undetected: HashSet<PictureRect>,
    lines: Vec<TextLine>,
}

impl<'a> Work<'a> {
    fn new(frame: &'a Frame, explained: &'a [PictureRect], memory: &'a RefCell<Memory>) -> Self {
        let (sheets, unread, places, undetected, lines) = Default::default();
        let mut work = Self { frame, explained, memory, sheets, unread, places, undetected, lines };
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
        let frame = self.frame;
        let placed = boxes.iter().map(|found| found.translate(block.bounds.min.to_vector()));
        for found in placed.filter_map(|found| found.intersection(&frame.bounds())) {
            self.add_place(line::trimmed(frame, found));
        }
        if boxes::is_overlooked(block, boxes) {
            let bounds = line::trimmed(frame, block.bounds);
            self.undetected.insert(bounds);
            self.add_place(bounds);
        }
    }

    fn add_place(&mut self, bounds: PictureRect) {
        if self.is_explained(bounds) {
            return;
        }
        let key = image::key(self.frame, bounds);
        let known = self.memory.borrow_mut().lines.get(key);
        if let Some(reading) = known {
            return self.add_line(bounds, reading);
        }
        let places = self.places.entry(key).or_default();
        if places.is_empty() {
            self.unread.push((line::width(bounds), key));
        }
        places.push(bounds);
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
        let is_text = if self.undetected.contains(&bounds) {
            // An icon is read as one letter or sign, and seldom as a digit.
            let letters = text.chars().filter(|it| it.is_alphabetic()).count();
            confidence >= LEAST_UNDETECTED_CONFIDENCE
                && (letters > 1 || text.contains(|it: char| it.is_ascii_digit()))
        } else {
            confidence >= LEAST_CONFIDENCE && !text.is_empty()
        };
        if is_text {
            self.lines.push(TextLine { text, bounds, confidence });
        }
    }

    /// The lines from the top. One that was read whole replaces the pieces that were detected.
    fn finish(self) -> Vec<TextLine> {
        let (mut lines, pieces): (Vec<_>, Vec<_>) =
            self.lines.into_iter().partition(|line| self.undetected.contains(&line.bounds));
        let wholes: Vec<_> = lines.iter().map(|line| line.bounds).collect();
        let is_apart = |line: &TextLine| !wholes.iter().any(|it| it.contains(line.bounds.center()));
        lines.extend(pieces.into_iter().filter(is_apart));
        lines.sort_by_key(|line| (line.bounds.min.y, line.bounds.min.x));
        lines
    }
}
