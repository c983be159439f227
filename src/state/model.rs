//! Reaching the chosen model: what it refuses, and its provider's list.

use leptos::prelude::*;
use tapwire_adb::Runtime;
use tapwire_driver::{Origin, Problem, Store};
use tapwire_model::{Client, Quirks, list_models};

use super::settings::Settings;
use crate::edge::{
    fetch::{Fetch, announced},
    storage::LocalStore,
};

/// Hands `client` the request fields that its model refused on earlier runs.
pub fn recall_quirks(client: Client) -> Client {
    let saved = LocalStore.get(&key(&client.quirks()));
    match saved.and_then(|text| serde_json::from_str(&text).ok()) {
        Some(quirks) => client.with_quirks(quirks),
        None => client,
    }
}

/// Saves what `client` has learnt since `before`. Unsaved, it costs one more request next time.
pub fn remember_quirks(client: &Client, before: &Quirks) {
    let quirks = client.quirks();
    if quirks != *before {
        LocalStore.put(&key(&quirks), &serde_json::to_string(&quirks).unwrap_or_default()).ok();
    }
}

/// The models that the provider in `settings` lists.
pub async fn list(settings: Settings, runtime: &dyn Runtime) -> Result<Vec<String>, Problem> {
    let provider = untrack(|| settings.with(|chosen| chosen.provider(announced("tapwire-proxy"))));
    let listed = async { list_models(&Fetch, runtime, &provider?).await }.await;
    listed.map_err(|error| {
        Problem::new(Origin::Provider, error.code(), error.to_string(), error.cure())
    })
}

fn key(quirks: &Quirks) -> String {
    format!("refused.{}", quirks.subject())
}
