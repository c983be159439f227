//! The jobs that one frame needs, and what becomes of their answers.

use std::{
    cell::RefCell,
    collections::{BinaryHeap, HashMap, HashSet},
};

use tapwire_screen::{Frame, PictureRect, PictureSize, TextLine};

use crate::{
    Answer, Error, Job, Reading, Result,
    blocks::{self, Block},
    boxes,
    cache::Cache,
    image,
    line::{self, Look},
    sheet::{self, Sheet},
};

/// A line that is read with less confidence is taken for a drawing.
const LEAST_CONFIDENCE: f32 = 0.5;
/// The same where the detector saw no line, as most such blocks are icons.
const LEAST_UNDETECTED_CONFIDENCE: f32 = 0.8;
/// Under this, a line of several characters gets a second look.
const DOUBTFUL: f32 = 0.9;

/// What outlasts a frame.
#[derive(Default)]
pub(crate) struct Memory {
    /// The boxes in a block, by its pixels and the size at which they were seen.
    blocks: Cache<(u64, PictureSize), Vec<PictureRect>>,
    /// The text of a line, by its pixels.
    lines: Cache<u64, Reading>,
    /// The last frame's pixels, what was explained in it, and its lines.
    pub last: Option<(u64, Vec<PictureRect>, Vec<TextLine>)>,
}

/// What a job was started for.
pub(crate) enum Task {
    Sheet(Sheet),
    Line(u64),
}

/// What is left to do for one frame.
pub(crate) struct Work<'a> {
    frame: &'a Frame,
    explained: &'a [PictureRect],
    memory: &'a RefCell<Memory>,
    sheets: std::vec::IntoIter<Sheet>,
    /// Lines' widths and keys. The widest go first, so that all workers end at about one time.
    unread: BinaryHeap<(i32, u64)>,
    /// Every place where the pixels of an unread line appear.
    places: HashMap<u64, Vec<PictureRect>>,
    /// The first readings of lines that wait for a second look.
    doubtful: HashMap<u64, Reading>,
    /// The places that are read though the detector saw no line there.
    undetected: HashSet<PictureRect>,
    lines: Vec<TextLine>,
}

impl<'a> Work<'a> {
    pub fn new(
        frame: &'a Frame,
        explained: &'a [PictureRect],
        memory: &'a RefCell<Memory>,
    ) -> Self {
        let (sheets, unread, places, doubtful, undetected, lines) = Default::default();
        let mut work =
            Self { frame, explained, memory, sheets, unread, places, doubtful, undetected, lines };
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
    pub fn next_job(&mut self) -> Option<(Task, Job)> {
        if let Some(sheet) = self.sheets.next() {
            let job = Job::Detect(sheet.image(self.frame));
            return Some((Task::Sheet(sheet), job));
        }
        let (_, key) = self.unread.pop()?;
        let place = self.places.get(&key)?.first()?;
        let look = if self.doubtful.contains_key(&key) { Look::Second } else { Look::First };
        Some((Task::Line(key), Job::Recognise(line::image(self.frame, *place, look))))
    }

    pub fn accept(&mut self, task: Task, answer: Answer) -> Result<()> {
        match (task, answer) {
            (Task::Sheet(sheet), Answer::Chances(chances)) => {
                let width = sheet.size().width;
                for (block, place) in sheet.placed {
                    let boxes = boxes::group(&chances, width, block, place);
                    self.add_boxes(block, &boxes);
                    self.memory.borrow_mut().blocks.insert(self.key_of(block), boxes);
                }
            }
            (Task::Line(key), Answer::Text(reading)) => self.add_reading(key, reading),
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
            self.unread.push((line::width(bounds, Look::First), key));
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

    fn add_reading(&mut self, key: u64, reading: Reading) {
        let reading = match self.doubtful.remove(&key) {
            Some(first) if first.confidence >= reading.confidence => first,
            None if (LEAST_CONFIDENCE..DOUBTFUL).contains(&reading.confidence)
                && reading.text.chars().count() > 1
                && let Some([place, ..]) = self.places.get(&key).map(Vec::as_slice) =>
            {
                self.unread.push((line::width(*place, Look::Second), key));
                self.doubtful.insert(key, reading);
                return;
            }
            _ => reading,
        };
        for bounds in self.places.remove(&key).unwrap_or_default() {
            self.add_line(bounds, reading.clone());
        }
        self.memory.borrow_mut().lines.insert(key, reading);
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

    /// The lines from the top. A block that was read whole replaces the pieces detected in it, if
    /// they were less than half of its text.
    pub fn finish(self) -> Vec<TextLine> {
        let (wholes, mut lines): (Vec<_>, Vec<_>) =
            self.lines.into_iter().partition(|line| self.undetected.contains(&line.bounds));
        let length = |line: &TextLine| line.text.chars().filter(|it| it.is_alphanumeric()).count();
        for whole in wholes {
            let is_piece = |line: &TextLine| whole.bounds.contains(line.bounds.center());
            let detected: usize = lines.iter().filter(|line| is_piece(line)).map(length).sum();
            if 2 * detected < length(&whole) {
                lines.retain(|line| !is_piece(line));
                lines.push(whole);
            }
        }
        lines.sort_by_key(|line| (line.bounds.min.y, line.bounds.min.x));
        lines
    }
}
