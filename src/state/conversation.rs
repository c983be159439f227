//! The tasks given to one phone, and the run that is on.

use std::pin::pin;

use futures::{
    FutureExt,
    channel::oneshot,
    future::{LocalBoxFuture, select},
};
use leptos::prelude::*;
use tapwire_agent::{Answer, Confirmation, Event, Outcome, Settings, Supervisor};
use tapwire_model::Client;
use tokio_util::sync::CancellationToken;

use super::{phone::Session, turn::Turn};
use crate::rules::mark::Mark;

/// A phone's turns, oldest first, and what the run needs of the person.
#[derive(Clone, Copy)]
pub struct Conversation {
    pub turns: RwSignal<Vec<Turn>>,
    /// The action that waits for a yes.
    pub question: RwSignal<Option<Confirmation>>,
    /// The newest planned action.
    pub mark: RwSignal<Option<Mark>>,
    /// Whether that action is still to come.
    pub mark_pending: RwSignal<bool>,
    asker: StoredValue<Option<oneshot::Sender<Answer>>>,
    /// Present while a run is on.
    stop: RwSignal<Option<CancellationToken>>,
}

impl Conversation {
    /// An empty conversation.
    pub fn new() -> Self {
        Self {
            turns: RwSignal::default(),
            question: RwSignal::new(None),
            mark: RwSignal::new(None),
            mark_pending: RwSignal::new(false),
            asker: StoredValue::new(None),
            stop: RwSignal::new(None),
        }
    }

    /// Whether a run is on.
    pub fn is_running(self) -> bool {
        self.stop.read().is_some()
    }

    /// Runs `task` in the background, as a new turn.
    pub fn start(
        self,
        task: String,
        phone_name: &str,
        session: Session,
        client: Client,
        settings: Settings,
    ) {
        let byline = format!("{phone_name} · {}", client.profile().model);
        let turn = Turn::new(self.turns.read_untracked().len(), task, byline);
        let stop = CancellationToken::new();
        self.turns.write().push(turn.clone());
        self.stop.set(Some(stop.clone()));
        wasm_bindgen_futures::spawn_local(async move {
            let watcher = Watcher { conversation: self, turn: &turn };
            let run = tapwire_agent::run(
                &turn.task,
                &session.driver,
                &client,
                &settings,
                &watcher,
                &stop,
            );
            // By itself, a run that waits for a model or a person would not notice an unplug.
            let lost = session.lost.clone().map(Outcome::Failed);
            turn.end(select(lost, pin!(run)).await.factor_first().0);
            self.answer(Answer::No);
            self.mark.set(None);
            self.stop.set(None);
        });
    }

    /// Ends the run, if one is on. No input reaches the phone after this.
    pub fn stop(self) {
        if let Some(stop) = self.stop.get_untracked() {
            stop.cancel();
        }
    }

    /// Answers the question, if there is one.
    pub fn answer(self, answer: Answer) {
        self.question.set(None);
        if let Some(asker) = self.asker.write_value().take() {
            asker.send(answer).ok();
        }
    }
}

/// Turns a run's news into signals. Drawing happens later, when the run next waits.
struct Watcher<'a> {
    conversation: Conversation,
    turn: &'a Turn,
}

impl Supervisor for Watcher<'_> {
    fn notify(&self, event: Event) {
        let Conversation { mark, mark_pending, .. } = self.conversation;
        match &event {
            Event::Planned { plan, .. } => {
                mark.set(Mark::of(&plan.decision.action, plan.device));
                mark_pending.set(true);
            }
            Event::Finished(_) => mark_pending.set(false),
            _ => {}
        }
        self.turn.record(event);
    }

    fn confirm(&self, request: &Confirmation) -> LocalBoxFuture<'_, Answer> {
        let (asker, answer) = oneshot::channel();
        self.conversation.asker.set_value(Some(asker));
        self.conversation.question.set(Some(request.clone()));
        answer.map(|answer| answer.unwrap_or(Answer::No)).boxed_local()
    }
}
