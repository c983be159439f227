//! One task in the conversation: a card for each step, and how it ended.

use std::sync::Arc;

use leptos::prelude::*;
use tapwire_agent::{Event, Outcome};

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
}

impl Turn {
    /// A turn with no steps yet.
    pub fn new(id: usize, task: String, byline: String) -> Self {
        Self { id, task, byline, cards: ArcRwSignal::default(), outcome: ArcRwSignal::default() }
    }

    /// Takes in news of the run, which is always of its newest step.
    pub fn record(&self, event: Event) {
        if let Event::Looking { step: number } = event {
            let (picture, account) = Default::default();
            return self.cards.write().push(Card { number, picture, account });
        }
        let Some(card) = self.cards.read_untracked().last().cloned() else { return };
        if let Event::Asking { picture, .. } = &event {
            card.picture.set(Picture::new(picture).map(Arc::new));
        }
        card.account.write().record(event);
    }

    /// Closes the turn, and any step that was under way.
    pub fn end(&self, outcome: Outcome) {
        if let Some(card) = self.cards.read_untracked().last() {
            card.account.write().cut_short();
        }
        self.outcome.set(Some(outcome));
    }
}
