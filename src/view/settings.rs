//! The settings panel.

use leptos::{html::Dialog, prelude::*};

use super::{
    check::ModelCheck,
    icon::{self, Icon},
    notice::{Notice, shown_problem},
    ocr::OcrSettings,
    sections::sections,
};
use crate::{
    rules::wording::{self, Tone},
    state::{
        check::Check,
        settings::{Panel, Settings},
        workbench::Workbench,
    },
};

/// A sheet over the page. The browser gives a modal dialog its focus handling and Escape.
#[component]
pub fn SettingsPanel(bench: Workbench, check: Check) -> impl IntoView {
    let Workbench { settings, ocr, .. } = bench;
    let dialog = NodeRef::<Dialog>::new();
    Effect::new(move || match (dialog.get(), settings.panel.get()) {
        (Some(dialog), Panel::Closed) => dialog.close(),
        (Some(dialog), panel) => show(&dialog, panel),
        (None, _) => {}
    });
    // This event comes late: the panel may have been opened again meanwhile.
    let on_close = move |_| {
        if dialog.get().is_some_and(|dialog| !dialog.open()) {
            settings.panel.set(Panel::Closed);
        }
    };

    view! {
        <dialog class="settings" node_ref=dialog aria-label="Settings" closedby="any" on:close=on_close>
            <div>
                <header>
                    <h2>"Model settings"</h2>
                    <button
                        class="quiet"
                        aria-label="Close"
                        on:click=move |_| settings.panel.set(Panel::Closed)
                    >
                        <Icon path=icon::CLOSE />
                    </button>
                </header>
                <p class="muted small">
                    "Any vision model with an OpenAI-compatible API. It is sent the phone's screen \
                    at each step. Changes are saved in this browser as you type."
                </p>
                <Warnings settings />
                {sections(bench)}
                <ModelCheck check settings />
                <OcrSettings ocr />
            </div>
        </dialog>
    }
    .into_any()
}

/// Opens at the part that was asked for, or else at the top.
fn show(dialog: &web_sys::HtmlDialogElement, panel: Panel) {
    dialog.show_modal().ok();
    dialog.set_scroll_top(0.0);
    if let Panel::At(title) = panel
        && let Ok(Some(part)) = dialog.query_selector(&format!("[data-title='{title}']"))
    {
        part.set_attribute("open", "").ok();
        // By then the part has been drawn, and there is room to bring it to the top.
        request_animation_frame(move || request_animation_frame(move || part.scroll_into_view()));
    }
}

#[component]
fn Warnings(settings: Settings) -> impl IntoView {
    let needed = move || {
        (settings.panel.get() == Panel::ModelNeeded).then(|| {
            let lines = vec!["Fill in Base URL and Model. Your task is still in its box.".into()];
            view! { <Notice tone=Tone::Plain title="This task needs a model" lines /> }
        })
    };
    let unusable = move || {
        settings.unusable.get().map(|why| {
            let lines = vec!["They are left as they are, so changes here are not saved.".into()];
            view! {
                <Notice tone=Tone::Warn title=wording::unusable(why) lines>
                    <button on:click=move |_| settings.save()>"Replace them with these"</button>
                </Notice>
            }
        })
    };
    (needed, unusable, shown_problem(settings.unsaved))
}
