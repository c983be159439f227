//! The model settings.

use std::str::FromStr;

use leptos::{html::Dialog, prelude::*};
use tapwire_action::Dialect;
use tapwire_model::{BaseUrl, clean_key};

use super::{
    icon::{self, Icon},
    notice::{Notice, ProblemNotice},
    ocr::OcrSettings,
};
use crate::{
    rules::{
        preferences::{MOST_STEPS, Preferences, parse_step_limit},
        wording::{self, Tone},
    },
    state::{
        ocr::Ocr,
        settings::{Panel, Settings},
    },
};

/// A sheet over the page. The browser gives a modal dialog its focus handling and Escape.
#[component]
pub fn SettingsPanel(settings: Settings, ocr: Ocr) -> impl IntoView {
    let dialog = NodeRef::<Dialog>::new();
    Effect::new(move || match (dialog.get(), settings.panel.get()) {
        (Some(dialog), Panel::Closed) => dialog.close(),
        (Some(dialog), _) => drop(dialog.show_modal()),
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
                <Fields settings />
                <OcrSettings ocr />
            </div>
        </dialog>
    }
    .into_any()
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
    let unsaved = move || settings.unsaved.get().map(|problem| view! { <ProblemNotice problem /> });
    (needed, unusable, unsaved)
}

#[component]
fn Fields(settings: Settings) -> impl IntoView {
    let dialects = Dialect::ALL.map(|it| view! { <option value=it.name()>{it.name()}</option> });
    let automatic = move || settings.with(|it| wording::automatic_dialect(it.model_name()));
    view! {
        <Field
            settings
            label="Base URL"
            placeholder="https://api.openai.com/v1"
            help="For Ollama on this computer, http://localhost:11434/v1."
            read=|it| it.base_url.clone()
            write=|it, text| it.base_url = text
            check=|text| BaseUrl::from_str(text).err().map(|error| error.to_string())
        />
        <Field
            settings
            label="API key"
            kind="password"
            help="Used for that address only. A local server usually needs none."
            read=|it| it.api_key.clone()
            write=|it, text| it.api_key = text
            check=|text| clean_key(text).err().map(|error| error.to_string())
        />
        <Field
            settings
            label="Model"
            help="Its name at the provider. Left empty, the demo phone uses the demo planner."
            read=|it| it.model.clone()
            write=|it, text| it.model = text
            check=|_| None
        />
        <div class="field">
            <label for="dialect">"Dialect"</label>
            <select
                id="dialect"
                aria-describedby="dialect-help"
                prop:value=move || settings.with(|it| it.dialect.map_or("", Dialect::name))
                on:change=move |event| {
                    settings.edit(|it| it.dialect = event_target_value(&event).parse().ok());
                }
            >
                <option value="">{automatic}</option>
                {dialects}
            </select>
            <p id="dialect-help">"How the model writes its actions."</p>
        </div>
        <Field
            settings
            label="Max steps"
            help="A run that has not finished by then is ended."
            read=|it| it.max_steps.to_string()
            write=|it, text| it.max_steps = parse_step_limit(&text).unwrap_or(it.max_steps)
            check=|text| {
                let complaint = || format!("Give a whole number from 1 to {MOST_STEPS}.");
                parse_step_limit(text).is_none().then(complaint)
            }
        />
    }
    .into_any()
}

/// One line of text, saved as it is typed. `check` is heard once the field is left.
#[component]
fn Field(
    settings: Settings,
    label: &'static str,
    help: &'static str,
    #[prop(default = "text")] kind: &'static str,
    #[prop(optional)] placeholder: &'static str,
    read: fn(&Preferences) -> String,
    write: fn(&mut Preferences, String),
    check: fn(&str) -> Option<String>,
) -> impl IntoView {
    let id = label.to_lowercase().replace(' ', "-");
    let help_id = format!("{id}-help");
    let value = Memo::new(move |_| settings.with(read));
    let complaint = RwSignal::new(None::<String>);
    view! {
        <div class="field" class:bad=move || complaint.read().is_some()>
            <label for=id.clone()>{label}</label>
            <input
                id=id
                type=kind
                placeholder=placeholder
                autocomplete="off"
                autocapitalize="off"
                spellcheck="false"
                aria-describedby=help_id.clone()
                aria-invalid=move || complaint.read().is_some().to_string()
                prop:value=value
                on:input=move |event| {
                    complaint.set(None);
                    settings.edit(|it| write(it, event_target_value(&event)));
                }
                on:change=move |event| complaint.set(check(&event_target_value(&event)))
            />
            <p id=help_id aria-live="polite">
                {move || complaint.get().unwrap_or_else(|| help.into())}
            </p>
        </div>
    }
    .into_any()
}
