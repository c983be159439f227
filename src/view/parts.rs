//! Small pieces that views are put together from.
//!
//! Leptos compiles its machinery anew for each shape of view and each closure. These have one
//! shape and box their closures, so that using them adds little to the first load.

use std::sync::Arc;

use leptos::prelude::*;

/// Reads a value, and is run again when a signal that it read changes.
pub type Getter<T> = Arc<dyn Fn() -> T + Send + Sync>;

/// A view that is drawn again when a signal that it read changes.
pub fn live(draw: impl Fn() -> AnyView + Send + Sync + 'static) -> AnyView {
    fn erased(draw: Getter<AnyView>) -> AnyView {
        (move || draw()).into_any()
    }
    erased(Arc::new(draw))
}

/// A view that is built when `shown` becomes true, and dropped when it becomes false.
pub fn when(
    shown: impl Fn() -> bool + Send + Sync + 'static,
    draw: impl Fn() -> AnyView + Send + Sync + 'static,
) -> AnyView {
    fn erased(shown: Getter<bool>, draw: Getter<AnyView>) -> AnyView {
        let shown = Memo::new(move |_| shown());
        live(move || if shown.get() { untrack(|| draw()) } else { nothing() })
    }
    erased(Arc::new(shown), Arc::new(draw))
}

pub fn nothing() -> AnyView {
    ().into_any()
}

pub fn group(class: &'static str, children: Vec<AnyView>) -> AnyView {
    view! { <div class=class>{children}</div> }.into_any()
}

pub fn paragraph(class: &'static str, text: &str) -> AnyView {
    view! { <p class=class>{text.to_owned()}</p> }.into_any()
}

/// A line of explanation.
pub fn remark(text: &str) -> AnyView {
    paragraph("muted small", text)
}

pub fn heading(text: &'static str) -> AnyView {
    view! { <h3>{text}</h3> }.into_any()
}

pub fn button(class: &'static str, label: &str, on_click: impl Fn() + 'static) -> AnyView {
    named_button(class, label, None, Box::new(on_click))
}

/// A row of a list, with a button whose name for screen readers includes the row's title.
pub fn row(title: &str, detail: &str, verb: &str, on_click: impl Fn() + 'static) -> AnyView {
    let action = named_button("quiet", verb, Some(format!("{verb} {title}")), Box::new(on_click));
    group("row", vec![group("", vec![paragraph("", title), remark(detail)]), action])
}

fn named_button(
    class: &'static str,
    label: &str,
    name: Option<String>,
    on_click: Box<dyn Fn()>,
) -> AnyView {
    view! {
        <button class=class aria-label=name on:click=move |_| on_click()>
            {label.to_owned()}
        </button>
    }
    .into_any()
}

/// A heading that unfolds. What is under it exists only while it is open.
pub fn fold(title: &'static str, content: Getter<AnyView>) -> AnyView {
    let open = RwSignal::new(false);
    view! {
        <details
            data-title=title
            on:toggle=move |event| {
                open.set(event_target::<web_sys::Element>(&event).has_attribute("open"));
            }
        >
            <summary>{title}</summary>
            {when(move || open.get(), move || content())}
        </details>
    }
    .into_any()
}
