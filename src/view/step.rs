//! A step's card.

use leptos::prelude::*;
use tapwire_agent::Timing;

use super::screen::MarkOverlay;
use crate::{
    rules::{
        account::{Account, Phase},
        wording,
    },
    state::turn::Card,
};

/// What the model saw, thought and chose, and what came of it.
#[component]
pub fn StepCard(card: Card) -> impl IntoView {
    let Card { number, picture, account } = card;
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
        <li class="step">
            <div class="picture">
                {picture} {move || mark.get().map(|mark| view! { <MarkOverlay mark /> })}
            </div>
            {move || account.with(|account| words(number, account))}
        </li>
    }
    .into_any()
}

fn words(number: u32, account: &Account) -> impl IntoView + use<> {
    let (tone, result) = wording::step_result(&account.phase);
    let timing = match account.phase {
        Phase::Finished(_, timing) => Some(times(timing)),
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

fn times(Timing { look, think, act }: Timing) -> AnyView {
    let phases = [("Look", look), ("Think", think), ("Act", act)].map(|(name, time)| {
        view! {
            <div>
                <dt>{name}</dt>
                <dd>{wording::duration(time)}</dd>
            </div>
        }
    });
    view! { <dl class="timing">{phases}</dl> }.into_any()
}
