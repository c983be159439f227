//! A step's card.

use leptos::prelude::*;
use tapwire_agent::Timing;
use tapwire_model::Usage;

use super::{
    parts::{group, live, paragraph},
    screen::MarkOverlay,
};
use crate::{
    rules::{
        account::{Account, Phase},
        wording,
    },
    state::{
        secrets::Secrets,
        turn::{Aside, Card},
    },
};

/// What the model saw, thought and chose, and what came of it.
#[component]
pub fn StepCard(card: Card, secrets: Secrets) -> impl IntoView {
    let Card { number, picture, account, asides: said } = card;
    let account = RwSignal::from(account);
    let mark = Memo::new(move |_| account.read().mark.clone());
    let picture = move || {
        picture.get().map(|picture| {
            view! {
                <img
                    src=picture.url.clone()
                    width=picture.size.width
                    height=picture.size.height
                    alt=format!("The screen at step {number}")
                    loading="lazy"
                    decoding="async"
                />
            }
        })
    };
    view! {
        <li>
            <div class="step">
                <div class="picture">
                    {picture} {move || mark.get().map(|mark| view! { <MarkOverlay mark /> })}
                </div>
                {live(move || account.with(|account| words(number, account)))}
            </div>
            {asides(said, secrets)}
        </li>
    }
    .into_any()
}

/// The person's messages and the run's notices.
pub fn asides(said: ArcRwSignal<Vec<Aside>>, secrets: Secrets) -> AnyView {
    let draw = move |aside: &Aside| match aside {
        Aside::Message(text) => paragraph("message", &secrets.mask(text)),
        Aside::Notice(text) => paragraph("remark small", text),
    };
    live(move || group("asides", said.read().iter().map(draw).collect()))
}

fn words(number: u32, account: &Account) -> AnyView {
    let (tone, result) = wording::step_result(&account.phase);
    let timing = match account.phase {
        Phase::Finished(_, timing) => Some(figures(timing, account.usage)),
        _ => None,
    };
    view! {
        <div class="account">
            <h4>
                <span class="number">{number}</span>
                {wording::step_title(account).to_owned()}
            </h4>
            <p class="thought" hidden=account.thought.is_empty()>
                {account.thought.clone()}
            </p>
            <footer class=tone.class()>
                <p class="result">
                    <span class="dot" />
                    {result}
                </p>
                {timing}
            </footer>
        </div>
    }
    .into_any()
}

fn figures(Timing { look, think, act }: Timing, usage: Option<Usage>) -> AnyView {
    let times = [("Look", look), ("Think", think), ("Act", act)];
    let times = times.into_iter().map(|(name, time)| (name, wording::duration(time)));
    let figures =
        times.chain(usage.map(|it| ("Tokens", wording::tokens(it)))).map(|(name, figure)| {
            view! {
                <div>
                    <dt>{name}</dt>
                    <dd>{figure}</dd>
                </div>
            }
            .into_any()
        });
    view! { <dl class="timing">{figures.collect::<Vec<_>>()}</dl> }.into_any()
}
