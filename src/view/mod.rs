//! The page's components. They draw `state` and call its methods.

mod check;
mod composer;
mod field;
mod file_button;
mod icon;
mod notice;
mod ocr;
mod parts;
mod screen;
mod sections;
mod settings;
mod stage;
mod step;
mod thread;
mod welcome;

use leptos::prelude::*;

use self::{
    composer::Composer, icon::Icon, notice::ProblemNotice, settings::SettingsPanel, stage::Stage,
    thread::Thread, welcome::Welcome,
};
use crate::{
    BrowserRuntime,
    rules::{section::Section, wording::Tone},
    state::{
        check::Check,
        ocr::Ocr,
        settings::{Panel, Settings},
        workbench::Workbench,
    },
};

/// The whole page.
#[component]
pub fn App() -> impl IntoView {
    let settings = Settings::load();
    let ocr = Ocr::load();
    let runtime = BrowserRuntime::for_page();
    let check = Check::new(runtime.clone());
    let bench = Workbench::new(runtime, settings, ocr);
    bench.adopt_permitted_phones();
    let has_phone = Memo::new(move |_| bench.phone.source.read().is_some());

    view! {
        <div class="app">
            <Bar bench has_phone />
            <Show when=move || has_phone.get() fallback=move || view! { <Welcome bench /> }>
                <Trouble bench />
                <main class="workbench">
                    <Stage bench />
                    <section class="conversation" aria-label="Conversation">
                        <Thread bench />
                        <Composer bench />
                    </section>
                </main>
            </Show>
        </div>
        <SettingsPanel bench check />
    }
}

#[component]
fn Bar(bench: Workbench, has_phone: Memo<bool>) -> impl IntoView {
    let settings = bench.settings;
    let to_safety = move || settings.panel.set(Panel::At(Section::Safety.title()));
    let unrestricted = parts::when(
        move || settings.with(|chosen| chosen.policy.unrestricted),
        move || parts::button("badge", "Unrestricted", to_safety),
    );
    view! {
        <header class="bar">
            <h1>
                <span inner_html=include_str!("../../assets/icon.svg") />
                "Tapwire"
            </h1>
            {unrestricted}
            <Show when=move || has_phone.get()>
                <button
                    class="quiet"
                    disabled=move || bench.conversation.is_running()
                    on:click=move |_| bench.choose_phone()
                >
                    <Icon path=icon::PLUG />
                    <span>"Connect phone"</span>
                </button>
            </Show>
            <button
                class="quiet"
                aria-haspopup="dialog"
                on:click=move |_| bench.settings.panel.set(Panel::Open)
            >
                <Icon path=icon::SLIDERS />
                <span>"Model settings"</span>
            </button>
        </header>
    }
    .into_any()
}

/// The workbench's passing problem, until it is dismissed.
#[component]
fn Trouble(bench: Workbench) -> impl IntoView {
    move || {
        bench.notice.get().map(|problem| {
            view! {
                <div class="banner">
                    <ProblemNotice problem tone=Tone::Warn>
                        <button on:click=move |_| bench.notice.set(None)>"Dismiss"</button>
                    </ProblemNotice>
                </div>
            }
            .into_any()
        })
    }
}
