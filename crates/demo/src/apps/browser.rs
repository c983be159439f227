//! A browser with no network: it takes a link and shows the address.

use crate::{
    Field, State,
    ui::{View, colour::*, icon, widgets::*},
};

impl State {
    /// Loads what is in the address bar.
    pub(crate) fn browse(&mut self) {
        let typed = self.field(Field::Address).trim();
        if !typed.is_empty() {
            let address =
                if typed.contains("://") { typed.into() } else { format!("https://{typed}") };
            self.fields.insert(Field::Address, address.clone());
            self.pages.push(address);
            self.focus = None;
        }
    }
}

pub(super) fn view(state: &State) -> View {
    let address = bare_field(state, Field::Address, "Type a web address", 16.0)
        .id("url_bar")
        .on_enter(State::browse);
    // As in real browsers, typing replaces the address.
    let address = address.on_tap(|state| {
        state.focus_on(Field::Address);
        let filled = !state.field(Field::Address).is_empty();
        state.focus.iter_mut().for_each(|focus| focus.all_selected = filled);
    });
    let globe = badge(icon::PUBLIC, BLUE, 72.0);
    let (icon, body) = match state.pages.last() {
        None => (
            icon::SEARCH,
            notice(
                globe,
                "Browser",
                "The demo phone has no network. It shows the address of any link that it is given.",
            ),
        ),
        Some(url) => {
            let host = url.split(['/', '?', '#']).nth(2).unwrap_or_default();
            (
                if url.starts_with("https:") { icon::LOCK } else { icon::INFO },
                notice(globe, host, url),
            )
        }
    };
    page([
        column([search_bar(icon, address)]).id("toolbar").pad(16.0, 10.0),
        body.class("android.webkit.WebView"),
    ])
}
