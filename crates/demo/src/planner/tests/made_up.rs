//! A small phone made of named pages, which shows four rows at a time.

use std::collections::{BTreeSet, HashMap};

use super::{Planner, ask};

/// A page's name and its rows. `>` leads to the page of the row's title, `*` is a switch, `_` a
/// field, and `!` a button that does something.
const PAGES: [(&str, &[&str]); 9] = [
    ("Home", &[">Recipes", ">Preferences"]),
    ("Recipes", &["_Dish name", "!Save"]),
    (
        "Preferences",
        &["!Erase everything", "*Torch", ">Comfort", ">Owner", ">Legal", ">Radios | WLAN, beacons"],
    ),
    ("Comfort", &["*Large print", "*Night-light"]),
    ("Owner", &["!Sign out"]),
    ("Legal", &["!Delete licences"]),
    ("Radios", &[">WLAN calling", ">WLAN", "*Beacons"]),
    ("WLAN calling", &[]),
    ("WLAN", &["*Use WLAN"]),
];
const ROWS_SHOWN: usize = 4;

#[derive(Default)]
struct Phone {
    /// The open pages above the home screen, each with its first visible row.
    stack: Vec<(&'static str, usize)>,
    on: BTreeSet<&'static str>,
    pressed: Vec<&'static str>,
    focused: bool,
    typed: String,
    steps: u32,
    summary: String,
}

impl Phone {
    fn at(pages: &[&'static str]) -> Self {
        Self { stack: pages.iter().map(|&page| (page, 0)).collect(), ..Self::default() }
    }

    fn page(&self) -> &'static str {
        self.stack.last().map_or("Home", |(page, _)| page)
    }

    fn rows(&self) -> &'static [&'static str] {
        PAGES.iter().find(|(name, _)| *name == self.page()).unwrap().1
    }

    fn listing(&self) -> String {
        let mut lines = vec![format!("head text {:?} @100,90", self.page())];
        lines.extend((self.stack.len() > 1).then(|| "up00 button \"Navigate up\" @30,90".into()));
        lines.extend((self.rows().len() > ROWS_SHOWN).then(|| "list list \"\" @288,700".into()));
        let first = self.stack.last().map_or(0, |(_, first)| *first);
        for (index, row) in self.rows().iter().enumerate().skip(first).take(ROWS_SHOWN) {
            let (role, flags) = match row.split_at(1) {
                ("*", name) => {
                    ("switch", if self.on.contains(name) { " on" } else { " off" }.into())
                }
                ("_", _) if self.focused => ("field", format!(" focused value={:?}", self.typed)),
                ("_", _) => ("field", String::new()),
                _ => ("button", String::new()),
            };
            lines.push(format!("row{index} {role} {:?}{flags} @288,600", &row[1..]));
        }
        lines.join("\n")
    }

    fn tap(&mut self, handle: &str) {
        match self.rows()[handle[3..].parse::<usize>().unwrap()].split_at(1) {
            (">", label) => self.stack.push((label.split(" | ").next().unwrap(), 0)),
            ("*", name) => drop(self.on.remove(name) || self.on.insert(name)),
            ("_", _) => self.focused = true,
            (_, name) => self.pressed.push(name),
        }
    }

    /// Whether the planner claims success.
    fn run(&mut self, task: &str) -> bool {
        let (mut planner, mut result, mut made) = (Planner::default(), "", HashMap::new());
        loop {
            self.steps += 1;
            let app = format!("org.example.{}", self.stack.first().map_or("desk", |(app, _)| app));
            let (before, pressed) = (self.listing(), self.pressed.len());
            let mut reply = ask(&mut planner, task, self.steps, result, &app, &before);
            match reply["action"].as_str().unwrap() {
                "tap" => self.tap(reply["target"].as_str().unwrap()),
                "input_text" => self.typed += reply["text"].as_str().unwrap(),
                "back" => drop(self.stack.pop()),
                "home" => self.stack.clear(),
                "swipe" => {
                    let last = self.rows().len().saturating_sub(ROWS_SHOWN);
                    if let Some((_, first)) = self.stack.last_mut() {
                        *first = if reply["direction"] == "up" { last } else { 0 };
                    }
                }
                _ => {
                    self.summary = reply["summary"].as_str().unwrap().into();
                    return reply["success"] == true;
                }
            }
            assert!(reply["reason"].take().is_string());
            let changed = self.listing() != before || self.pressed.len() > pressed;
            result = if changed { "done." } else { "done, but the screen did not change." };
            let times = made.entry((before, reply.to_string())).or_insert(0);
            *times += 1;
            assert!(*times < 3, "stuck on {reply}");
        }
    }
}

#[test]
fn it_reaches_a_page_from_anywhere() {
    for start in [
        &[][..],
        &["Recipes"],
        &["Preferences", "Legal"],
        &["Preferences", "Radios", "WLAN calling"],
    ] {
        let mut phone = Phone::at(start);
        assert!(phone.run("Open Preferences and go to WLAN"), "{start:?}: {}", phone.summary);
        assert_eq!(phone.page(), "WLAN");
    }
}

#[test]
fn wording_is_forgiven() {
    for task in [
        "\u{feff} please OPEN the preference app, then go to w-lan.\r\n",
        "Could you take me to the WLAN settings page?",
        "Show \"wlan\" in Preferences",
        "launch preferences\nopen radio\ntap on WLAN",
    ] {
        let mut phone = Phone::default();
        assert!(phone.run(task), "{task}: {}", phone.summary);
        assert_eq!(phone.page(), "WLAN", "{task}");
    }
}

#[test]
fn it_finds_switches_that_no_label_mentions_and_flips_only_those() {
    let mut phone = Phone::default();
    assert!(phone.run("Turn on night light and beacons"), "{}", phone.summary);
    assert_eq!(Vec::from_iter(phone.on), ["Beacons", "Night-light"]);
    assert!(phone.pressed.is_empty());
}

#[test]
fn a_switch_is_read_before_it_is_flipped() {
    for (task, was_on, is_on) in [
        ("Switch the torch on", true, true),
        ("Disable torch", true, false),
        ("Turn off the torch", false, false),
        ("Toggle the torch", false, true),
    ] {
        let mut phone = Phone::at(&["Preferences"]);
        phone.on.extend(was_on.then_some("Torch"));
        assert!(phone.run(task), "{task}");
        assert_eq!(
            (phone.on.contains("Torch"), phone.steps),
            (is_on, 1 + u32::from(was_on != is_on))
        );
    }
}

#[test]
fn quoted_text_is_typed_whole_into_the_named_field() {
    let mut phone = Phone::default();
    assert!(
        phone.run("Open Recipes, type “Mac, and tap water” in Name and tap Save"),
        "{}",
        phone.summary
    );
    assert_eq!((phone.typed.as_str(), phone.pressed), ("Mac, and tap water", vec!["Save"]));
}

#[test]
fn a_search_that_finds_nothing_changes_nothing_and_says_so() {
    for task in ["go to WLAN printing", "turn on the heater", "tap Delete licences", "delete WLAN"]
    {
        let mut phone = Phone::default();
        assert!(!phone.run(&format!("Open Preferences and {task}")), "{task}: {}", phone.summary);
        assert!(phone.summary.contains("I could not"), "{}", phone.summary);
        assert!(phone.on.is_empty() && phone.pressed.is_empty() && phone.steps < 40, "{task}");
    }
}
