//! The conversation so far.

use leptos::{html::Div, prelude::*};
use tapwire_agent::{Answer, Confirmation};

use super::{notice::Notice, step::StepCard, welcome::Suggestions};
use crate::{
    rules::wording::{self, Tone},
    state::{conversation::Conversation, turn::Turn, workbench::Workbench},
};

/// Every turn, and under them the question that the run is asking.
#[component]
pub fn Thread(bench: Workbench) -> impl IntoView {
    let conversation = bench.conversation;
    let thread = NodeRef::<Div>::new();
    // A new task brings a reader who had scrolled back to the newest end, which is at zero.
    Effect::new(move || {
        conversation.turns.track();
        thread.get().inspect(|thread| thread.set_scroll_top(0.0));
    });
    let question = move || {
        conversation.question.get().map(|request| view! { <Question conversation request /> })
    };
    view! {
        <div class="thread" node_ref=thread tabindex="0" role="group" aria-label="Steps">
            <Show
                when=move || !conversation.turns.read().is_empty()
                fallback=move || view! { <Opening bench /> }
            >
                <div class="turns">
                    <For each=move || conversation.turns.get() key=|turn| turn.id let:turn>
                        <TurnView turn />
                    </For>
                </div>
            </Show>
        </div>
        {question}
    }
    .into_any()
}

#[component]
fn Opening(bench: Workbench) -> impl IntoView {
    view! {
        <div class="opening">
            <h3>"Give the phone a task"</h3>
            <p class="muted">"Or use it yourself: click to tap, drag to swipe."</p>
            <Show when=move || bench.phone.is_demo()>
                <Suggestions bench intro="Some to start with" />
            </Show>
        </div>
    }
    .into_any()
}

#[component]
fn TurnView(turn: Turn) -> impl IntoView {
    let Turn { task, byline, cards, outcome, .. } = turn;
    let outcome = move || {
        let (tone, title, lines) = wording::outcome(outcome.get()?);
        Some(view! { <div class="outcome"><Notice tone title lines /></div> })
    };
    view! {
        <article class="turn">
            <header>
                <h3>{task}</h3>
                <p class="muted small">{byline}</p>
            </header>
            <ol class="steps">
                <For each=move || cards.get() key=|card| card.number let:card>
                    <StepCard card />
                </For>
            </ol>
            {outcome}
        </article>
    }
    .into_any()
}

#[component]
fn Question(conversation: Conversation, request: Confirmation) -> impl IntoView {
    let card = NodeRef::<Div>::new();
    // The card takes the focus, never a button: a key meant for the task box must not answer.
    card.on_load(|card| drop(card.focus()));
    let lines = vec![request.concern.reason];
    view! {
        <div class="confirmation" node_ref=card tabindex="-1" role="group" aria-label="Confirmation">
            <Notice tone=Tone::Warn title=format!("{}?", request.question) lines>
                <button class="primary" on:click=move |_| conversation.answer(Answer::Yes)>
                    "Approve"
                </button>
                <button on:click=move |_| conversation.answer(Answer::No)>"Refuse"</button>
            </Notice>
        </div>
    }
    .into_any()
}
