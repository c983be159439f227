//! Picks the lines of OCR that are the app's text, and not an icon, a key or the status bar.

use crate::{
    DeviceRect, Element, Layout, Mapping, PictureRect, TextLine, layout::sort_for_reading,
    reading::words::tidy,
};

/// The most lines of one screen, and the most characters of one line, that are used.
const MAX_LINES: usize = 1_000;
const MAX_CHARS: usize = 300;
/// A lone character is believed from this confidence on.
const LONE_MIN_CONFIDENCE: f32 = 0.95;
/// What menus, squares, plus signs, people and the like are read as.
const ICON_LOOKALIKES: &str =
    "一二三十口日目回品田白自曰凸凹人入个山小米区中门丫了心女文京王廿卜厂川";
/// A status bar ends within this share of the screen's longer side.
const STATUS_BAR_MAX_SHARE: i32 = 20;

/// A line of text, on the screen.
pub(super) struct Line {
    pub text: String,
    pub bounds: DeviceRect,
    pub confidence: f32,
}

impl Line {
    /// About as far as the button that it may be drawn on reaches.
    pub fn surroundings(&self) -> DeviceRect {
        let size = self.bounds.height().min(self.bounds.width() * 2);
        self.bounds.inflate(size * 3 / 2, size * 3 / 4)
    }

    /// False for a password that is shown, and for one character on a control with a name, which
    /// is its icon.
    pub fn belongs_on(&self, control: &Element) -> bool {
        let is_icon = self.text.chars().count() == 1 && !control.label.is_empty();
        control.password != Some(true) && !is_icon
    }

    fn is_junk(&self) -> bool {
        let mut letters = self.text.chars().filter(|character| character.is_alphanumeric());
        let (first, second) = (letters.next(), letters.next());
        let Some(lone) = first.filter(|_| second.is_none()) else { return first.is_none() };
        // A day in a calendar is a lone digit, and many Chinese words are one character.
        let is_digit = lone.is_ascii_digit() && self.bounds.width() <= self.bounds.height();
        let is_price = lone.is_ascii_digit() && self.text.chars().count() > 1;
        let is_word = lone >= '\u{4e00}' && !ICON_LOOKALIKES.contains(lone);
        !((is_digit || is_price || is_word) && self.confidence >= LONE_MIN_CONFIDENCE)
    }

    fn starts_with_time(&self) -> bool {
        self.text.split_once(':').is_some_and(|(hour, rest)| {
            let minute = rest.get(..2).is_some_and(|minute| minute.parse::<u8>().is_ok());
            minute && hour.ends_with(|c: char| c.is_ascii_digit()) && hour.chars().count() <= 4
        })
    }
}

/// The app's lines, in reading order.
pub(super) fn worth_reading(read: &[TextLine], layout: &Layout, mapping: &Mapping) -> Vec<Line> {
    let place = |line: &TextLine| {
        let bounds = line.bounds.intersection(&PictureRect::from_size(mapping.picture))?;
        let bounds = mapping.rect_to_device(bounds).intersection(&layout.screen())?;
        // Small print must not pass for a sliver of something, which cannot be tapped.
        let lack = |length: i32| (layout.sliver() - length + 1).max(0) / 2;
        let bounds = bounds.inflate(lack(bounds.width()), lack(bounds.height()));
        Some(Line {
            text: tidy(&line.text.chars().take(MAX_CHARS).collect::<String>()),
            bounds: bounds.intersection(&layout.screen())?,
            confidence: line.confidence,
        })
    };
    let mut lines: Vec<_> = read.iter().take(MAX_LINES).filter_map(place).collect();
    let status_bar = layout.status_bar.or_else(|| status_bar_by_clock(&lines, layout));
    let system = [status_bar, layout.navigation_bar, layout.keyboard];
    lines.retain(|line| {
        !line.is_junk() && !system.iter().flatten().any(|part| part.contains(line.bounds.center()))
    });
    let mut order: Vec<_> = (0..lines.len()).collect();
    sort_for_reading(&mut order, |at| lines[at].bounds);
    let mut lines: Vec<_> = lines.into_iter().map(Some).collect();
    order.into_iter().filter_map(|at| lines[at].take()).collect()
}

/// A saved screenshot comes with no layout, but its status bar shows the time.
fn status_bar_by_clock(lines: &[Line], layout: &Layout) -> Option<DeviceRect> {
    let lowest = layout.size.width.max(layout.size.height) / STATUS_BAR_MAX_SHARE;
    let clock = lines.iter().find(|line| line.bounds.max.y <= lowest && line.starts_with_time())?;
    Some(DeviceRect::from_size((layout.size.width, clock.bounds.max.y).into()))
}
