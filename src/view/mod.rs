//! The page's components. They draw `state` and call its methods.

mod composer;
mod file_button;
mod icon;
mod notice;
mod ocr;
mod screen;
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
    rules::wording::Tone,
    state::{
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
    let bench = Workbench::new(BrowserRuntime::for_page(), settings, ocr);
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
        <SettingsPanel settings ocr />
    }
}

#[component]
fn Bar(bench: Workbench, has_phone: Memo<bool>) -> impl IntoView {
    view! {
        <header class="bar">
            <h1>
                <span inner_html=include_str!("../../assets/icon.svg") />
                "Tapwire"
            </h1>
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
