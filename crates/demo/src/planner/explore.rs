//! Looks for something that is not on screen: by the labels that mention it, by scrolling, by
//! opening rows, and from the home screen. It taps nothing that does more than lead somewhere.

use std::collections::HashSet;

use super::{
    moves::{Move, Toward},
    screen::{Item, Screen},
    words::{HUBS, Name},
};

/// How many moves one search may take inside apps.
const MAX_MOVES: usize = 30;
/// How many pages deep it goes.
const MAX_DEPTH: usize = 4;
/// How many rows it opens that do not mention the name.
const MAX_GUESSES: usize = 8;

/// How far a search may stray.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Reach {
    /// It only scrolls: leaving the page could lose what was typed.
    Page,
    App,
    /// The app in front first, then the home screen.
    Phone,
    /// The home screen at once.
    FromHome,
    /// Only the home screen, as the name is an app's.
    Icons,
}

/// What is done on one page, in this order.
#[derive(Clone, Copy, PartialEq)]
enum Phase {
    ScanDown,
    ScanUp,
    OpenRows,
    Spent,
}

#[derive(Clone)]
struct Page {
    /// Its app and heading. It can have several, as a heading may scroll away.
    names: Vec<(String, String)>,
    phase: Phase,
    /// It was opened although its row did not mention the name.
    is_guess: bool,
}

#[derive(Clone, PartialEq)]
enum Last {
    /// With the look of the screen before it.
    Scroll(String),
    Row {
        is_guess: bool,
    },
    Other,
}

#[derive(Clone)]
pub struct Search {
    reach: Reach,
    /// The pages from where it started to where it is.
    trail: Vec<Page>,
    opened: HashSet<String>,
    last: Last,
    moves: usize,
    guesses: usize,
    was_home: bool,
    tried_drawer: bool,
}

impl Search {
    pub fn new(reach: Reach) -> Self {
        Self {
            reach,
            trail: Vec::new(),
            opened: HashSet::new(),
            last: Last::Other,
            moves: 0,
            guesses: 0,
            was_home: false,
            tried_drawer: false,
        }
    }

    pub fn has_opened(&self, item: &Item) -> bool {
        self.opened.contains(item.title())
    }

    /// Opens a row that has the very name, and keeps its place in case that is not the end.
    pub fn enter(&mut self, screen: &Screen, item: &Item, reason: String) -> Move {
        self.locate(screen);
        self.open(item, false, reason)
    }

    /// The next move, or none when there is nowhere left to look.
    pub fn next(&mut self, screen: &Screen, name: &Name, at_home: bool) -> Option<Move> {
        self.locate(screen);
        if at_home {
            return self.on_home_screen(screen, name);
        }
        self.moves += 1;
        let goes_home = self.reach >= Reach::Phone && !self.was_home;
        let inside = match self.reach {
            _ if self.moves > MAX_MOVES => None,
            Reach::Icons => None,
            Reach::FromHome if goes_home => None,
            _ => self.in_app(screen, name),
        };
        inside.or_else(|| goes_home.then(|| self.go_home(name)))
    }

    fn go_home(&mut self, name: &Name) -> Move {
        self.was_home = true;
        Move::home(format!("I will look for “{}” from the home screen.", name.shown))
    }

    /// Brings the trail up to date with where the last move led.
    fn locate(&mut self, screen: &Screen) {
        let name = (screen.app.clone(), screen.heading().to_owned());
        let last = std::mem::replace(&mut self.last, Last::Other);
        if let (Last::Scroll(before), Some(page)) = (&last, self.trail.last_mut()) {
            if *before == screen.look() {
                page.phase = page.phase.next();
            }
            page.names.push(name);
        } else if let Some(known) = self.trail.iter().rposition(|page| page.names.contains(&name)) {
            self.trail.truncate(known + 1);
        } else {
            if !matches!(last, Last::Row { .. }) {
                self.trail.pop();
            }
            let is_guess = last == Last::Row { is_guess: true };
            self.trail.push(Page { names: vec![name], phase: Phase::ScanDown, is_guess });
        }
    }

    fn on_home_screen(&mut self, screen: &Screen, name: &Name) -> Option<Move> {
        if self.reach < Reach::Phone {
            return None;
        }
        self.trail.clear();
        let hub = screen.control(&Name::any_of(&HUBS)).filter(|_| self.reach != Reach::Icons);
        match hub {
            Some(hub) if self.moves > MAX_MOVES || !self.opened.insert(hub.title().into()) => None,
            Some(hub) => {
                self.was_home = true;
                Some(Move::tap(hub, format!("“{}” may be in {}.", name.shown, hub.title())))
            }
            // The launcher also shows the recent apps, and other pages than its first.
            None if !self.was_home => Some(self.go_home(name)),
            None if std::mem::replace(&mut self.tried_drawer, true) => None,
            None => Some(Move::scroll(screen, Toward::Bottom, "I will look for more apps.".into())),
        }
    }

    fn in_app(&mut self, screen: &Screen, name: &Name) -> Option<Move> {
        let (depth, shown) = (self.trail.len(), &name.shown);
        let roams = self.reach > Reach::Page;
        let untried = |item: &&Item| roams && item.is_harmless() && !self.has_opened(item);
        let rows: Vec<_> = screen.items.iter().filter(untried).collect();

        let leads = rows.iter().rev().map(|row| (name.mentions_in(&row.label), row));
        if let Some((1.., lead)) = leads.max_by_key(|(mentions, _)| *mentions)
            && depth < MAX_DEPTH
        {
            let reason = format!("“{}” looks like the way to “{shown}”.", lead.title());
            return Some(self.open(lead, false, reason));
        }

        // Rows are opened at a guess on an app's first page alone: deeper ones tend to be choices.
        let is_first_page = depth == 1 && !screen.is_subpage();
        let page = self.trail.last_mut()?;
        loop {
            let toward = match page.phase {
                Phase::ScanDown => Some(Toward::Bottom),
                Phase::ScanUp => (is_first_page || !roams).then_some(Toward::Top),
                Phase::OpenRows if is_first_page && roams && self.guesses < MAX_GUESSES => {
                    if let Some(row) = rows.iter().find(|row| screen.is_row(row)) {
                        self.guesses += 1;
                        let reason = format!("Perhaps “{shown}” is under “{}”.", row.title());
                        return Some(self.open(row, true, reason));
                    }
                    Some(Toward::Bottom)
                }
                Phase::OpenRows => None,
                Phase::Spent => break,
            };
            // A guess gets one scroll, or the long lists of wrong pages would use up the search.
            let has_had_enough = page.is_guess && page.names.len() > 1;
            if let Some(toward) = toward.filter(|_| screen.main_list().is_some() && !has_had_enough)
            {
                self.last = Last::Scroll(screen.look());
                return Some(Move::scroll(
                    screen,
                    toward,
                    format!("I will scroll to look for “{shown}”."),
                ));
            }
            page.phase = page.phase.next();
        }
        // With no list and no rows it is a dialog or the like, and the first page lies behind it.
        let is_exhausted = is_first_page && (self.guesses > 0 || screen.main_list().is_some());
        if is_exhausted {
            // So that the app's icon is not tried afterwards.
            self.opened.extend(page.names.iter().map(|(_, heading)| heading.clone()));
        }
        (roams && !is_exhausted)
            .then(|| Move::back(format!("“{shown}” is not here, so I will go back.")))
    }

    fn open(&mut self, item: &Item, is_guess: bool, reason: String) -> Move {
        self.opened.insert(item.title().to_owned());
        self.last = Last::Row { is_guess };
        Move::tap(item, reason)
    }
}

impl Phase {
    fn next(self) -> Self {
        match self {
            Self::ScanDown => Self::ScanUp,
            Self::ScanUp => Self::OpenRows,
            Self::OpenRows | Self::Spent => Self::Spent,
        }
    }
}
