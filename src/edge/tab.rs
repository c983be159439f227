//! Whether anyone can see the page.

use futures::channel::oneshot;
use gloo_events::EventListener;
use leptos::prelude::document;

/// Completes when the tab is in view.
pub async fn shown() {
    until_hidden_is(false).await;
}

/// Completes when the tab is out of view.
pub async fn hidden() {
    until_hidden_is(true).await;
}

async fn until_hidden_is(wanted: bool) {
    while document().hidden() != wanted {
        let (changed, change) = oneshot::channel();
        let _listener = EventListener::once(&document(), "visibilitychange", |_| {
            changed.send(()).ok();
        });
        change.await.ok();
    }
}
