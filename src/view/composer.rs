//! The task box, and Stop.

use leptos::{ev::KeyboardEvent, html::Textarea, prelude::*};

use super::icon::{self, Icon};
use crate::{rules::wording, state::workbench::Workbench};

/// Safari ends a composition before its Enter arrives, and marks that key with this code alone.
const IME_KEY_CODE: u32 = 229;

/// Where a task is typed, started and stopped.
#[component]
pub fn Composer(bench: Workbench) -> impl IntoView {
    let running = Memo::new(move |_| bench.conversation.is_running());
    let asking = Memo::new(move |_| bench.conversation.question.read().is_some());
    let field = NodeRef::<Textarea>::new();
    // The keyboard comes back here when the button that had it goes away.
    Effect::new(move || {
        running.track();
        let adrift = document().active_element() == document().body().map(Into::into);
        if let Some(field) = field.get().filter(|_| !asking.get() && adrift && has_mouse()) {
            field.focus().ok();
        }
    });

    let on_key = move |event: KeyboardEvent| {
        let composing = event.is_composing() || event.key_code() == IME_KEY_CODE;
        if event.key() == "Enter" && !event.shift_key() && !composing {
            event.prevent_default();
            bench.submit();
        }
    };
    let hint = move || {
        bench.settings.with(|chosen| {
            wording::task_hint(bench.queued.get(), bench.phone.is_demo(), chosen.model_name())
        })
    };
    let start = move || {
        view! {
            <button
                class="primary"
                disabled=move || bench.draft.read().trim().is_empty()
                on:click=move |_| bench.submit()
            >
                <Icon path=icon::SEND />
                "Run"
            </button>
        }
    };

    view! {
        <div class="composer">
            <div class="box">
                <textarea
                    node_ref=field
                    rows="1"
                    aria-label="Task"
                    placeholder="Describe a task"
                    enterkeyhint="go"
                    prop:value=move || bench.draft.get()
                    on:input=move |event| {
                        bench.draft.set(event_target_value(&event));
                        bench.queued.set(false);
                    }
                    on:keydown=on_key
                />
                <Show when=move || running.get() fallback=start>
                    <button on:click=move |_| bench.conversation.stop()>
                        <Icon path=icon::SQUARE />
                        "Stop"
                    </button>
                </Show>
            </div>
            <p class="muted small">{hint}</p>
        </div>
    }
    .into_any()
}

/// On a touch screen, focus would raise a keyboard over the phone.
fn has_mouse() -> bool {
    window().match_media("(pointer: coarse)").ok().flatten().is_none_or(|touch| !touch.matches())
}
