//! Finding things in `dumpsys` text.

/// How the heading of each section of `dumpsys window` starts.
pub(super) const SECTION: &str = "WINDOW MANAGER";

/// Lines of `dumpsys` output, without their indentation.
pub(super) struct Dump<'a>(pub Vec<&'a str>);

impl<'a> Dump<'a> {
    /// Leaves out what is listed under a display other than 0, which is where `input` goes.
    pub fn of_main_display(text: &'a str) -> Self {
        let mut is_main = true;
        let lines = text.lines().map(str::trim).filter(|line| {
            if line.starts_with(SECTION) {
                is_main = true;
            } else if let Some(heading) = line.strip_prefix("Display: ") {
                is_main = field(heading, "mDisplayId=").is_none_or(|id| id == "0");
            }
            is_main
        });
        Self(lines.collect())
    }

    /// The rest of each line that begins with `start`.
    pub fn after(&self, start: &'static str) -> impl DoubleEndedIterator<Item = &'a str> {
        self.0.iter().filter_map(move |line| line.strip_prefix(start))
    }

    /// The value of `key` on each line that has it. Lines that name a window are passed over, as
    /// an app can give its window any title.
    pub fn values(&self, key: &str) -> impl Iterator<Item = &'a str> {
        let lines = self.0.iter().filter(move |line| line.contains(key));
        lines.filter(|line| !line.contains("Window{")).filter_map(move |line| field(line, key))
    }

    /// The first `true` or `false` that `key` has.
    pub fn flag(&self, key: &str) -> Option<bool> {
        self.values(key).find_map(|value| value.parse().ok())
    }
}

/// The rest of the word in `line` that begins with `key`.
pub(super) fn field<'a>(line: &'a str, key: &str) -> Option<&'a str> {
    line.split_whitespace().find_map(|word| word.strip_prefix(key))
}

/// The first four numbers of `[0,66][1080,2220]` or `Rect(0, 0 - 1080, 2220)`.
pub(super) fn four_numbers(text: &str) -> Option<[i32; 4]> {
    let words = text.split(|c: char| !c.is_ascii_digit() && c != '-');
    let mut numbers = words.filter_map(|word| word.parse().ok());
    Some([numbers.next()?, numbers.next()?, numbers.next()?, numbers.next()?])
}

/// The id and title in `Window{c48019c u0 Title}`.
pub(super) fn window_name(text: &str) -> Option<(&str, &str)> {
    let (id, rest) = text.split_once("Window{")?.1.split_once(' ')?;
    let is_user = |word: &str| word.strip_prefix('u').is_some_and(|n| n.parse::<u32>().is_ok());
    let title = rest.split_once(' ').filter(|(word, _)| is_user(word)).map_or(rest, |(_, t)| t);
    Some((id, title.trim_end_matches([':', '}'])))
}
