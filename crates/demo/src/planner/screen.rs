//! The listing of a screen, read back into items.

use super::words::{self, Name};

/// One line of the listing.
pub struct Item {
    pub handle: String,
    pub role: String,
    /// Its label, or its id when it has none.
    pub label: String,
    pub value: String,
    flags: Vec<String>,
    centre: (u32, u32),
}

impl Item {
    fn read(line: &str) -> Option<Self> {
        let (handle, rest) = line.split_once(' ')?;
        let (role, rest) = rest.split_once(' ')?;
        let (mut label, rest) = json_string(rest)?;
        let (flags, centre) = rest.rsplit_once(" @")?;
        let (x, y) = centre.trim().split_once(',')?;
        let (value, flags) = match flags.split_once(" value=") {
            Some((before, rest)) => {
                json_string(rest).map(|(v, after)| (v, [before, after].concat()))?
            }
            None => (String::new(), flags.to_owned()),
        };
        let flags: Vec<_> = flags.split_whitespace().map(str::to_owned).collect();
        if let Some(id) = flags.iter().find_map(|flag| flag.strip_prefix("id=")) {
            label = id.replace('_', " ");
        }
        let centre = (x.parse().ok()?, y.parse().ok()?);
        Some(Self { handle: handle.into(), role: role.into(), label, value, flags, centre })
    }

    /// A row's first line, without the summary under it.
    pub fn title(&self) -> &str {
        self.label.split(" | ").find(|part| part.contains(char::is_alphanumeric)).unwrap_or("")
    }

    pub fn is(&self, flag: &str) -> bool {
        self.flags.iter().any(|own| own == flag)
    }

    /// Whether it is on, if it can be on or off.
    pub fn state(&self) -> Option<bool> {
        (self.is("on") || self.is("off")).then(|| self.is("on"))
    }

    pub fn is_control(&self) -> bool {
        !matches!(self.role.as_str(), "text" | "image" | "list")
    }

    /// Whether it looks as if tapping it only leads somewhere.
    pub fn is_harmless(&self) -> bool {
        self.role == "button"
            && self.state().is_none()
            && !self.is("disabled")
            && !self.is("covered")
            && !self.title().is_empty()
            && !words::does_something(self.title())
            && !words::leads_up(self.title())
    }
}

/// The JSON string that `text` starts with, and what follows it.
fn json_string(text: &str) -> Option<(String, &str)> {
    let mut strings = serde_json::Deserializer::from_str(text).into_iter::<String>();
    let string = strings.next()?.ok()?;
    Some((string, text.get(strings.byte_offset()..)?))
}

pub struct Screen {
    pub app: String,
    pub items: Vec<Item>,
    size: (u32, u32),
}

impl Screen {
    pub fn read(app: &str, listing: &str, size: (u32, u32)) -> Self {
        Self { app: app.to_owned(), items: listing.lines().filter_map(Item::read).collect(), size }
    }

    /// The first text in the top quarter.
    pub fn heading(&self) -> &str {
        let mut texts = self.with_role("text").filter(|text| text.centre.1 < self.size.1 / 4);
        texts.find(|text| !text.title().is_empty()).map_or("", Item::title)
    }

    pub fn with_role(&self, role: &str) -> impl Iterator<Item = &Item> {
        self.items.iter().filter(move |item| item.role == role)
    }

    /// The control of that name, a button for choice. On a canvas, which lists no controls, any
    /// text may be one.
    pub fn control(&self, name: &Name) -> Option<&Item> {
        let drawn = !self.items.iter().any(Item::is_control);
        let controls = self.items.iter().filter(|item| drawn || item.is_control());
        let named = controls.filter(|item| name.is(item.title()));
        named.min_by_key(|item| (!name.is_exactly(item.title()), item.role != "button"))
    }

    /// The list nearest to the middle.
    pub fn main_list(&self) -> Option<&Item> {
        self.with_role("list").min_by_key(|list| list.centre.1.abs_diff(self.size.1 / 2))
    }

    /// Whether an item is centred across the screen, as a row is and an icon in a bar is not.
    pub fn is_row(&self, item: &Item) -> bool {
        item.centre.0.abs_diff(self.size.0 / 2) < self.size.0 / 8
    }

    /// Whether it shows an arrow to a page above it.
    pub fn is_subpage(&self) -> bool {
        self.with_role("button").any(|button| words::leads_up(button.title()))
    }

    /// What tells it from other screens. Summaries, which hold clocks and counters, do not.
    pub fn look(&self) -> String {
        let items = self.items.iter().map(|item| (item.title(), item.state(), &item.value));
        format!("{}{:?}", self.app, items.collect::<Vec<_>>())
    }
}
