//! Screens whose "words" are striped bars, and models that read them. A word's blue is its name.

use std::{cell::RefCell, future::poll_fn, task::Poll};

use futures::future::LocalBoxFuture;
use tapwire_ocr::{Answer, Error, Image, Job, Pool, Reading, Result};
use tapwire_screen::{Frame, PictureRect};

pub const LIGHT: [u8; 4] = [250, 250, 0, 255];
pub const DARK: [u8; 4] = [10, 10, 0, 255];
/// The word that is read with little confidence.
pub const SCRIBBLE: u8 = 9;

pub fn rect([left, top, right, bottom]: [i32; 4]) -> PictureRect {
    PictureRect::new((left, top).into(), (right, bottom).into())
}

pub struct Screen {
    width: usize,
    pixels: Vec<[u8; 4]>,
}

impl Screen {
    pub fn new(width: usize, height: usize, background: [u8; 4]) -> Self {
        Self { width, pixels: vec![background; width * height] }
    }

    pub fn phone() -> Self {
        Self::new(360, 800, LIGHT)
    }

    /// A word named 1 to 9: green stripes on whatever lies there.
    pub fn word(self, name: u8, bounds: [i32; 4]) -> Self {
        self.paint(bounds, |x, [_, green, ..]| {
            [128, green ^ (x as u8 & 4) << 5, 160 + name * 10, 255]
        })
    }

    pub fn fill(self, colour: [u8; 4], bounds: [i32; 4]) -> Self {
        self.paint(bounds, |_, _| colour)
    }

    fn paint(mut self, bounds: [i32; 4], colour: impl Fn(usize, [u8; 4]) -> [u8; 4]) -> Self {
        let bounds = rect(bounds).to_usize();
        for y in bounds.y_range() {
            let row = &mut self.pixels[y * self.width..][bounds.x_range()];
            row.iter_mut().enumerate().for_each(|(x, pixel)| *pixel = colour(x, *pixel));
        }
        self
    }

    pub fn frame(self) -> Frame {
        let (width, height) = (self.width as u32, (self.pixels.len() / self.width) as u32);
        Frame::from_rgba(width, height, self.pixels.into_flattened()).unwrap()
    }
}

/// What the models were asked.
#[derive(Debug, Default, Clone, PartialEq)]
pub struct Asked {
    pub detected_pixels: i32,
    pub line_widths: Vec<i32>,
    pub running: usize,
    pub most_running: usize,
}

#[derive(Default)]
pub struct Fake {
    pub workers: usize,
    /// Its detector finds nothing.
    pub blind: bool,
    /// Readings to give instead, last first.
    pub script: RefCell<Vec<(&'static str, f32)>>,
    pub broken: RefCell<bool>,
    pub asked: RefCell<Asked>,
}

impl Pool for &Fake {
    fn size(&self) -> usize {
        self.workers
    }

    fn run(&self, job: Job) -> LocalBoxFuture<'_, Result<Answer>> {
        let mut asked = self.asked.borrow_mut();
        asked.running += 1;
        asked.most_running = asked.most_running.max(asked.running);
        let answer = match job {
            Job::Detect(image) => {
                assert_eq!((image.size.width % 32, image.size.height % 32), (0, 0));
                asked.detected_pixels += image.size.area();
                Answer::Chances(
                    blues(&image)
                        .map(|blue| if blue > 160 && !self.blind { 255 } else { 0 })
                        .collect(),
                )
            }
            Job::Recognise(image) => {
                assert_eq!((image.size.width % 8, image.size.height), (0, 32));
                asked.line_widths.push(image.size.width);
                let name = blues(&image).max().unwrap().saturating_sub(155) / 10;
                let (text, confidence) = match self.script.borrow_mut().pop() {
                    Some((text, confidence)) => (text.into(), confidence),
                    None => (name.to_string(), if name == SCRIBBLE { 0.3 } else { 0.9 }),
                };
                Answer::Text(Reading { text, confidence })
            }
        };
        Box::pin(async {
            yield_once().await;
            self.asked.borrow_mut().running -= 1;
            if *self.broken.borrow() {
                Err(Error("it is out of memory".into()))
            } else {
                Ok(answer)
            }
        })
    }
}

fn blues(image: &Image) -> impl Iterator<Item = u8> {
    image.pixels.iter().skip(2).step_by(4).copied()
}

async fn yield_once() {
    let mut yielded = false;
    poll_fn(|context| {
        context.waker().wake_by_ref();
        if std::mem::replace(&mut yielded, true) { Poll::Ready(()) } else { Poll::Pending }
    })
    .await;
}
