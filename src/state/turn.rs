//! One task in the conversation: a card for each step, and how it ended.

use std::sync::Arc;

use leptos::prelude::*;
use tapwire_agent::{Event, Outcome, Step};
use tapwire_model::Usage;

use crate::{edge::pictures::Picture, rules::account::Account};

/// A task and its run. Clones share it.
#[derive(Clone)]
pub struct Turn {
    /// Its place in the conversation.
    pub id: usize,
    pub task: String,
    /// Which model ran it, on which phone.
    pub byline: String,
    pub cards: ArcRwSignal<Vec<Card>>,
    /// What was said before the first step.
    pub opening: ArcRwSignal<Vec<Aside>>,
    /// The tokens of all its steps, once any were counted.
    pub usage: ArcRwSignal<Option<Usage>>,
    /// `None` while it runs.
    pub outcome: ArcRwSignal<Option<Outcome>>,
}

/// A step. Its parts are signals of their own, so news of one step redraws no other.
#[derive(Clone)]
pub struct Card {
    pub number: u32,
    /// What the model was shown.
    pub picture: ArcRwSignal<Option<Arc<Picture>>>,
    pub account: ArcRwSignal<Account>,
    /// What was said during it.
    pub asides: ArcRwSignal<Vec<Aside>>,
}

/// Something said in the course of a run.
#[derive(Clone)]
pub enum Aside {
    /// By the person, to steer it.
    Message(String),
    /// By Tapwire.
    Notice(String),
}

impl Turn {
    /// A turn with no steps yet.
    pub fn new(id: usize, task: String, byline: String) -> Self {
        let (cards, opening, usage, outcome) = Default::default();
        Self { id, task, byline, cards, opening, usage, outcome }
    }

    /// Shows `aside` after the newest step.
    pub fn add(&self, aside: Aside) {
        let cards = self.cards.read_untracked();
        cards.last().map_or(&self.opening, |card| &card.asides).write().push(aside);
    }

    /// Takes in news of the run, which is always of its newest step.
    pub fn record(&self, event: Event) {
        match event {
            Event::Looking { step: number } => {
                let (picture, account, asides) = Default::default();
                return self.cards.write().push(Card { number, picture, account, asides });
            }
            Event::Notice(text) => return self.add(Aside::Notice(text)),
            Event::Finished(Step { usage: Some(usage), .. }) => self.count(usage),
            _ => {}
        }
        let Some(card) = self.cards.read_untracked().last().cloned() else { return };
        if let Event::Asking { picture, .. } = &event {
            card.picture.set(Picture::new(picture).map(Arc::new));
        }
        card.account.write().record(event);
    }

    fn count(&self, usage: Usage) {
        let sum = self.usage.get_untracked().unwrap_or_default();
        self.usage.set(Some(Usage {
            input: sum.input.saturating_add(usage.input),
            output: sum.output.saturating_add(usage.output),
            cached: sum.cached.saturating_add(usage.cached),
        }));
    }

    /// Closes the turn, and any step that was under way.
    pub fn end(&self, outcome: Outcome) {
        if let Some(card) = self.cards.read_untracked().last() {
            card.account.write().cut_short();
        }
        self.outcome.set(Some(outcome));
    }
}
