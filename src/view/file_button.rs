//! A button that opens the browser's file chooser.

use leptos::{html::Input, prelude::*};
use web_sys::File;

/// Hands the chosen files to `on_files`, also when the same ones are chosen again.
#[component]
pub fn FileButton(
    label: &'static str,
    accept: &'static str,
    on_files: impl Fn(Vec<File>) + 'static,
) -> impl IntoView {
    let input = NodeRef::<Input>::new();
    let on_change = move |_| {
        let Some(input) = input.get() else { return };
        let list = input.files();
        on_files((0..).map_while(|index| list.as_ref()?.get(index)).collect());
        input.set_value("");
    };
    view! {
        <button on:click=move |_| input.get().iter().for_each(|input| input.click())>{label}</button>
        <input type="file" multiple hidden accept=accept node_ref=input on:change=on_change />
    }
}
