//! Works through a task's goals. A goal is reached only when the screen shows it.

use super::{
    explore::{Reach, Search},
    moves::Move,
    request::Outcome,
    screen::{Item, Screen},
    task::Goal,
    words::{self, Name},
};

/// Where a goal stands.
enum Progress {
    /// With what was achieved, in words that follow "I".
    Reached(String),
    Next(Move),
    /// With the cause.
    Impossible(String),
}

use Progress::{Impossible, Next, Reached};

/// The move that should have reached the goal, and is still to be checked.
#[derive(Clone)]
enum Attempt {
    /// A tap, a key or a scroll, with what it will have achieved.
    Made(String),
    /// A tap on a field, by its handle, as its label may go once it has the focus.
    Focused(String),
    /// Typing into a field that held this.
    Typed(String),
}

#[derive(Clone)]
pub struct Run {
    goals: Vec<Goal>,
    /// One for each goal that has been reached.
    achieved: Vec<String>,
    search: Option<Search>,
    attempt: Option<Attempt>,
    /// The titles on the home screen, once it has been seen.
    icons: Vec<String>,
    home_app: Option<String>,
    pressed_home: bool,
    was_at_home: bool,
}

impl Run {
    pub fn new(goals: Vec<Goal>) -> Self {
        Self {
            goals,
            achieved: Vec::new(),
            search: None,
            attempt: None,
            icons: Vec::new(),
            home_app: None,
            pressed_home: false,
            was_at_home: false,
        }
    }

    pub fn next_move(&mut self, screen: &Screen, outcome: &Outcome) -> Move {
        if let Outcome::Failed(cause) = outcome {
            return self.give_up(cause);
        }
        if self.pressed_home || screen.app.contains("launcher") {
            self.home_app = Some(screen.app.clone());
            self.icons.extend(screen.with_role("button").map(|icon| icon.title().to_owned()));
        }
        while let Some(goal) = self.goals.get(self.achieved.len()).cloned() {
            match self.pursue(goal, screen, *outcome == Outcome::Done) {
                Reached(deed) => {
                    self.achieved.push(deed);
                    (self.search, self.attempt) = (None, None);
                }
                Next(next) => {
                    self.pressed_home = next.repeats(&Move::home(String::new()));
                    self.was_at_home = self.is_home(screen);
                    return next;
                }
                Impossible(cause) => return self.give_up(&cause),
            }
        }
        Move::Finish { success: true, summary: self.story() }
    }

    /// Ends the run, saying how far it got.
    pub fn give_up(&self, cause: &str) -> Move {
        let goal = self.goals.get(self.achieved.len()).map_or("finish".into(), Goal::to_string);
        Move::give_up(format!("{} I could not {goal}: {cause}.", self.story()).trim_start())
    }

    fn story(&self) -> String {
        match self.achieved.as_slice() {
            [] => String::new(),
            [only] => format!("I {only}."),
            [most @ .., last] => format!("I {} and {last}.", most.join(", ")),
        }
    }

    fn is_home(&self, screen: &Screen) -> bool {
        self.home_app.as_ref() == Some(&screen.app)
    }

    fn pursue(&mut self, goal: Goal, screen: &Screen, changed: bool) -> Progress {
        match (goal, self.attempt.take()) {
            (Goal::Open(name) | Goal::OpenApp(name), attempt) => self.open(&name, screen, attempt),
            (Goal::Switch(name, wanted), attempt) => {
                self.switch(&name, wanted, screen, attempt.is_some())
            }
            (Goal::Type(text, field), attempt) => {
                self.type_in(&text, field.as_ref(), screen, attempt)
            }
            (Goal::See(name), _) => {
                let mut items = screen.items.iter().filter(|item| item.role != "field");
                match items.any(|item| name.is_exactly(item.title())) {
                    true => Reached(format!("can see “{}”", name.shown)),
                    false => self.look_for(&name, screen),
                }
            }
            (Goal::Home, Some(Attempt::Made(deed))) => Reached(deed),
            (Goal::Home, None) => {
                self.attempt = Some(Attempt::Made("went to the home screen".into()));
                Next(Move::home("I will go to the home screen.".into()))
            }
            (_, Some(Attempt::Made(deed))) if changed => Reached(deed),
            (_, Some(_)) => Impossible("nothing changed when I tried".into()),
            (Goal::Tap(name), None) => match screen.control(&name) {
                Some(item) => {
                    let attempt = Attempt::Made(format!("tapped “{}”", item.title()));
                    self.tap(item, attempt, format!("I will tap “{}”.", item.title()))
                }
                None => self.look_for(&name, screen),
            },
            (Goal::Scroll(toward), None) => {
                self.attempt = Some(Attempt::Made("scrolled".into()));
                Next(Move::scroll(screen, toward, "I will scroll.".into()))
            }
            (Goal::Back, None) => {
                self.attempt = Some(Attempt::Made("went back".into()));
                Next(Move::back("I will go back.".into()))
            }
        }
    }

    fn open(&mut self, name: &Name, screen: &Screen, attempt: Option<Attempt>) -> Progress {
        let at_home = self.is_home(screen);
        if !at_home && name.is(screen.heading()) {
            return Reached(format!("opened “{}”", screen.heading()));
        }
        // An app need not show its name, and an entry may open in an editor.
        let shows_it = self.was_at_home || screen.with_role("field").any(|f| name.is(&f.value));
        if let Some(Attempt::Made(deed)) = attempt.filter(|_| shows_it && !at_home) {
            return Reached(deed);
        }
        // An app that is in front will do as the place to go on from.
        let has_more = self.achieved.len() + 1 < self.goals.len();
        if has_more && !at_home && screen.app.rsplit('.').next().is_some_and(|app| name.is(app)) {
            return Reached(format!("was in “{}” already", name.shown));
        }
        let search = self.search(name);
        match screen.control(name).filter(|item| item.role == "button" && !search.has_opened(item))
        {
            Some(item) => obstacle(item).unwrap_or_else(|| {
                let next = self.search(name).enter(
                    screen,
                    item,
                    format!("I will open “{}”.", item.title()),
                );
                self.attempt = Some(Attempt::Made(format!("opened “{}”", item.title())));
                Next(next)
            }),
            None => self.look_for(name, screen),
        }
    }

    fn switch(
        &mut self,
        name: &Name,
        wanted: Option<bool>,
        screen: &Screen,
        flipped: bool,
    ) -> Progress {
        let mut switches = screen.items.iter().filter_map(|item| Some((item, item.state()?)));
        let Some((item, is_on)) = switches.find(|(item, _)| name.is(item.title())) else {
            return match flipped {
                true => Impossible("the switch went out of sight when I tapped it".into()),
                false => self.look_for(name, screen),
            };
        };
        let wanted = wanted.unwrap_or(!is_on);
        self.goals[self.achieved.len()] = Goal::Switch(name.clone(), Some(wanted));
        let (title, state) = (item.title(), if is_on { "on" } else { "off" });
        match (is_on == wanted, flipped) {
            (true, true) => Reached(format!("turned {state} “{title}”")),
            (true, false) => Reached(format!("found “{title}” {state} already")),
            (false, true) => Impossible(format!("it stayed {state} when I tapped it")),
            (false, false) => {
                let reason = format!("“{title}” is {state}, so I will switch it.");
                self.tap(item, Attempt::Made(String::new()), reason)
            }
        }
    }

    fn type_in(
        &mut self,
        text: &str,
        name: Option<&Name>,
        screen: &Screen,
        attempt: Option<Attempt>,
    ) -> Progress {
        let fields = || screen.with_role("field");
        let focused = fields().find(|field| field.is("focused"));
        let named = match name {
            Some(name) => fields()
                .find(|field| name.is(field.title()))
                .or_else(|| fields().find(|field| name.is_within(&field.label))),
            None => focused.or(fields().next()),
        };
        let field = match attempt {
            Some(Attempt::Typed(before)) => {
                return match focused.is_some_and(|f| f.value != before && holds(f, text)) {
                    true => Reached(format!("typed “{text}”")),
                    false => Impossible("the text did not appear in the field".into()),
                };
            }
            Some(Attempt::Focused(handle)) => {
                match fields().find(|f| f.handle == handle).or(named).or(focused) {
                    Some(field) if field.is("focused") => field,
                    _ => return Impossible("the field did not take the focus".into()),
                }
            }
            _ => match named {
                Some(field) => field,
                None => return self.look_for(name.unwrap_or(&Name::new("a text field")), screen),
            },
        };
        if !field.is("focused") {
            let reason = format!("I will tap the field “{}” to type in it.", field.title());
            return self.tap(field, Attempt::Focused(field.handle.clone()), reason);
        }
        self.attempt = Some(Attempt::Typed(field.value.clone()));
        Next(Move::type_text(text, format!("I will type “{text}”.")))
    }

    fn tap(&mut self, item: &Item, attempt: Attempt, reason: String) -> Progress {
        obstacle(item).unwrap_or_else(|| {
            self.attempt = Some(attempt);
            Next(Move::tap(item, reason))
        })
    }

    fn look_for(&mut self, name: &Name, screen: &Screen) -> Progress {
        let at_home = self.is_home(screen);
        match self.search(name).next(screen, name, at_home) {
            Some(next) => Next(next),
            None if screen.items.is_empty() => Impossible("I cannot read this screen".into()),
            None => Impossible("I did not find it".into()),
        }
    }

    fn search(&mut self, name: &Name) -> &mut Search {
        let (done, ahead) = self.goals.split_at(self.achieved.len());
        let reach = match (done.last(), ahead.first()) {
            (_, Some(Goal::OpenApp(_))) => Reach::Icons,
            (_, Some(Goal::Open(_))) if self.icons.iter().any(|icon| name.is(icon)) => Reach::Icons,
            (None, Some(Goal::Open(_) | Goal::Switch(..))) => Reach::FromHome,
            (_, Some(Goal::Open(_) | Goal::Switch(..))) => Reach::Phone,
            // A "Delete" on some other page is not the one that was meant.
            (Some(Goal::Open(_) | Goal::OpenApp(_)), Some(Goal::Tap(_)))
                if !words::is_final(&name.shown) =>
            {
                Reach::App
            }
            _ => Reach::Page,
        };
        self.search.get_or_insert_with(|| Search::new(reach))
    }
}

/// What keeps a finger from an item, if anything does.
fn obstacle(item: &Item) -> Option<Progress> {
    if item.is("disabled") {
        return Some(Impossible(format!("“{}” is greyed out", item.title())));
    }
    let reason = format!("The keyboard covers “{}”, so I will close it.", item.title());
    item.is("covered").then(|| Next(Move::back(reason)))
}

/// A password shows only as dots, and a long value is listed cut short.
fn holds(field: &Item, text: &str) -> bool {
    field.is("password")
        || field.value.contains(text)
        || field.value.strip_suffix('…').is_some_and(|start| text.starts_with(start))
}
