//! Which dialect and coordinate space explain where a model tapped.

use tapwire_action::{Action, Dialect, View, parse, smart_resize};
use tapwire_screen::{DevicePoint, DeviceSize, Mapping, PictureSize};

use super::Cost;

/// The largest median miss that fits, in the demo phone's pixels: about half an icon.
const NEAR: u32 = 48;

/// One reply to a request for a tap.
pub(super) struct Trial {
    pub reply: String,
    pub mapping: Mapping,
    /// The middle of the target.
    pub at: DevicePoint,
}

/// What a model's coordinates may count.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Space {
    unit: Unit,
    y_first: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Unit {
    Picture,
    Thousand,
    To999,
    Resized,
    Device,
    Fraction,
}

/// One way to read the replies, and how well it does.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Fit<T> {
    /// A dialect or a space.
    pub reading: T,
    /// The median distance from the targets in the phone's pixels, so a stray tap does not count.
    pub miss: u32,
}

/// What the aiming trials showed.
#[derive(Debug, Clone, PartialEq)]
pub struct Aim {
    /// How many trials there were.
    pub trials: usize,
    /// How many replies held a tap, in any dialect.
    pub taps: usize,
    /// The space that comes nearest, if most replies held a tap.
    pub space: Option<Fit<Space>>,
    /// The other spaces that fit, and so cannot be told from it.
    pub alike: Vec<Space>,
    /// The dialect that reads the taps best, if any puts them on the targets.
    pub dialect: Option<Fit<Dialect>>,
    /// The dialect in use.
    pub in_use: Dialect,
    /// Its miss, if it can read most of the taps.
    pub in_use_miss: Option<u32>,
    /// What the trials took.
    pub cost: Cost,
}

impl Aim {
    pub(super) fn of(trials: &[Trial], in_use: Dialect, cost: Cost) -> Self {
        let written: Vec<_> = trials.iter().map(|trial| written_point(&trial.reply)).collect();
        let spaces: Vec<_> = Space::all()
            .filter_map(|space| {
                let place =
                    |index: usize| Some(space.place(written[index]?, trials[index].mapping));
                fit(space, trials, &place)
            })
            .collect();
        let space = spaces.iter().copied().min_by_key(|fit| fit.miss);
        let alike = spaces.iter().filter(|fit| fit.is_near() && Some(**fit) != space);

        let read_as = |dialect| {
            let place = |index: usize| tap(dialect, &trials[index].reply, trials[index].mapping);
            fit(dialect, trials, &place)
        };
        let foreign =
            |dialect| trials.iter().filter(|it| !is_written_in(dialect, &it.reply)).count();
        let dialects = Dialect::ALL.into_iter().filter_map(read_as).filter(Fit::is_near);
        Self {
            trials: trials.len(),
            taps: written.iter().flatten().count(),
            space,
            alike: alike.map(|fit| fit.reading).collect(),
            dialect: dialects.min_by_key(|fit| (foreign(fit.reading), fit.miss)),
            in_use,
            in_use_miss: read_as(in_use).map(|fit| fit.miss),
            cost,
        }
    }

    /// Whether the dialect in use puts the taps on the targets.
    pub fn agrees(&self) -> bool {
        self.in_use_miss.is_some_and(|miss| miss <= NEAR)
    }

    /// The dialect to choose instead, if the one in use misses and another does not.
    pub fn advice(&self) -> Option<Dialect> {
        self.dialect.filter(|_| !self.agrees()).map(|fit| fit.reading)
    }

    /// The conclusion, in a sentence or two.
    pub fn conclusion(&self) -> String {
        let in_use = self.in_use;
        match (self.advice(), self.space) {
            _ if self.agrees() => format!("The dialect in use, {in_use}, suits this model."),
            (Some(better), _) => {
                format!("The dialect in use, {in_use}, is wrong for this model. Choose {better}.")
            }
            (None, Some(space)) if space.is_near() => {
                "No dialect reads this model's coordinates, so its taps by them will miss.".into()
            }
            (None, Some(_)) => "No coordinate space fits: this model aims poorly.".into(),
            (None, None) => "Too few taps to tell the dialect or the coordinate space.".into(),
        }
    }

    /// What the conclusion rests on, a sentence each.
    pub fn findings(&self) -> Vec<String> {
        let mut lines = vec![format!("{} of {} replies held a tap.", self.taps, self.trials)];
        if let Some(space) = self.space {
            let lead = if space.is_near() { "The coordinates are" } else { "The nearest space is" };
            lines.push(format!("{lead} {}: median miss {} px.", space.reading.name(), space.miss));
        }
        for other in &self.alike {
            lines.push(format!("These trials cannot tell that from {}.", other.name()));
        }
        if let Some(Fit { reading, miss }) = self.dialect {
            lines.push(format!("The best dialect is {reading}: median miss {miss} px."));
        }
        if self.space.is_some() && self.dialect.is_none_or(|best| best.reading != self.in_use) {
            lines.push(match self.in_use_miss {
                Some(miss) => format!("Read as {}, the median miss is {miss} px.", self.in_use),
                None => format!("Read as {}, most replies are unusable.", self.in_use),
            });
        }
        lines
    }
}

impl<T> Fit<T> {
    /// Whether this reading puts the taps on the targets.
    pub fn is_near(&self) -> bool {
        self.miss <= NEAR
    }
}

impl Space {
    fn all() -> impl Iterator<Item = Self> {
        use Unit::*;
        let units = [Picture, Thousand, To999, Resized, Device, Fraction];
        [false, true].into_iter().flat_map(move |y_first| units.map(|unit| Self { unit, y_first }))
    }

    /// Such as `picture pixels` or `0-1000, y first`.
    pub fn name(self) -> String {
        let unit = match self.unit {
            Unit::Picture => "picture pixels",
            Unit::Thousand => "0-1000",
            Unit::To999 => "0-999",
            Unit::Resized => "resized pixels",
            Unit::Device => "device pixels",
            Unit::Fraction => "fractions",
        };
        format!("{unit}{}", if self.y_first { ", y first" } else { "" })
    }

    fn place(self, [first, second]: [f64; 2], Mapping { picture, device }: Mapping) -> DevicePoint {
        let resized = smart_resize(Dialect::Qwen25MobileUse, picture).unwrap_or_default();
        let [width, height] = match self.unit {
            Unit::Picture => picture.to_array().map(f64::from),
            Unit::Thousand => [1000.0; 2],
            Unit::To999 => [999.0; 2],
            Unit::Resized => [resized.0, resized.1].map(f64::from),
            Unit::Device => device.to_array().map(f64::from),
            Unit::Fraction => [1.0; 2],
        };
        let (x, y) = if self.y_first { (second, first) } else { (first, second) };
        let pixel = |share: f64, side: i32| (share * f64::from(side)).round() as i32;
        DevicePoint::new(pixel(x / width, device.width), pixel(y / height, device.height))
    }
}

/// The median miss of a reading, which `place`s each trial's tap. One that it cannot read is
/// infinitely far off.
fn fit<T>(
    reading: T,
    trials: &[Trial],
    place: &dyn Fn(usize) -> Option<DevicePoint>,
) -> Option<Fit<T>> {
    let misses = trials.iter().enumerate().filter_map(|(index, trial)| {
        Some((place(index)?.to_f64() - trial.at.to_f64()).length().round() as u32)
    });
    let misses: Vec<_> = misses.collect();
    let covers_most =
        |most: &u32| misses.iter().filter(|&it| it <= most).count() > trials.len() / 2;
    Some(Fit { reading, miss: misses.iter().copied().filter(covers_most).min()? })
}

fn tap(dialect: Dialect, reply: &str, mapping: Mapping) -> Option<DevicePoint> {
    match parse(dialect, reply, &View { mapping, elements: None }).ok()?.decision.action {
        Action::Tap { at } => Some(at),
        _ => None,
    }
}

/// The general dialects read each other's syntax, and this tells them apart.
fn is_written_in(dialect: Dialect, reply: &str) -> bool {
    match dialect {
        Dialect::OpenAutoglmFunction => reply.contains("do("),
        Dialect::MobilerunXml => reply.contains("<invoke"),
        Dialect::WebdroidJson | Dialect::GeminiJson => {
            !["do(", "<invoke", "mobile_use"].iter().any(|mark| reply.contains(mark))
        }
        _ => true,
    }
}

/// A tap's two numbers as they were written, in any syntax. The parser gives only checked places,
/// so it is shown a screen on which a place is a hundred times its numbers, and numbers that it
/// would refuse, fractions and large ones, are scaled first.
fn written_point(reply: &str) -> Option<[f64; 2]> {
    let device = DeviceSize::new(100_000, 100_000);
    let mapping = Mapping { picture: PictureSize::new(1000, 1000), device };
    let syntaxes =
        [Dialect::WebdroidJson, Dialect::UiTars1, Dialect::Qwen3MobileUse, Dialect::GeminiJson];
    [1.0, 0.25, 1000.0].into_iter().find_map(|factor| {
        let reply = scaled(reply, factor);
        syntaxes.into_iter().find_map(|dialect| {
            let [x, y] =
                tap(dialect, &reply, mapping)?.to_f64().to_array().map(|it| it / 100.0 / factor);
            Some(match dialect {
                Dialect::Qwen3MobileUse => [x * 0.999, y * 0.999],
                // Only its `box_2d` gets this far, and the parser has turned that round.
                Dialect::GeminiJson => [y, x],
                _ => [x, y],
            })
        })
    })
}

/// `text` with each number that is a word by itself multiplied.
fn scaled(text: &str, factor: f64) -> String {
    let ends_word = |c: char| !c.is_alphanumeric() && c != '_' && c != '.';
    let scale = |piece: &str| {
        let word = piece.trim_end_matches(ends_word);
        match word.parse::<f64>() {
            Ok(number) => format!("{}{}", number * factor, &piece[word.len()..]),
            Err(_) => piece.into(),
        }
    };
    text.split_inclusive(ends_word).map(scale).collect()
}
