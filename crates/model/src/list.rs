//! The names of a provider's models.

use std::time::Duration;

use serde_json::{Value, json};
use tapwire_adb::Runtime;

use crate::{
    Error, ErrorKind, Http, Profile, Result, clean_key,
    complaint::Complaint,
    payload,
    receive::{self, Body, MAX_SILENCE},
};

const MAX_LIST_TIME: Duration = Duration::from_secs(20);
const MAX_MODELS: usize = 2000;
const MAX_NAME_BYTES: usize = 200;

/// The models that the provider lists, sorted. Not every provider has a list, and a list may lack
/// models that work, so always let the user type a name. It is asked for once, with no retry.
pub async fn list_models(
    http: &dyn Http,
    runtime: &dyn Runtime,
    profile: &Profile,
) -> Result<Vec<String>> {
    let key = clean_key(&profile.api_key)?;
    let listed = runtime.timeout(MAX_LIST_TIME, ask(http, runtime, profile, key)).await;
    let late = || no_list(profile, &format!("within {} seconds", MAX_LIST_TIME.as_secs()));
    listed.unwrap_or_else(|_| Err(late())).map_err(|error| error.fit_to_show(key))
}

async fn ask(
    http: &dyn Http,
    runtime: &dyn Runtime,
    profile: &Profile,
    key: &str,
) -> Result<Vec<String>> {
    let base = &profile.base_url;
    let request = match &profile.proxy {
        None => base.models_request(key),
        Some(chat_route) => {
            let parent = chat_route.strip_suffix("chat/completions");
            let parent = parent.ok_or_else(|| no_list(profile, "through this proxy"))?;
            let envelope = json!({ "baseUrl": base.to_string(), "apiKey": key });
            payload::to_proxy(format!("{parent}models"), &envelope)
        }
    };
    let response = http.send(request).await.map_err(|why| receive::unreachable(profile, &why))?;
    let status = response.status;
    let text = Body::new(response.body, runtime, MAX_SILENCE).text().await?;
    let json: Value = serde_json::from_str(&text).unwrap_or_default();
    let complaint = match status {
        200..300 => Complaint::inside(&json),
        404 | 405 | 501 => return Err(no_list(profile, &format!("(HTTP {status})"))),
        _ => Some(Complaint::of_response(status, &text)),
    };
    if let Some(complaint) = complaint {
        return Err(complaint.to_error(profile));
    }
    let models = json["data"].as_array().or(json.as_array());
    let models = models.ok_or_else(|| no_list(profile, "in a known form"))?;
    // Gemini lists `models/NAME` and takes the bare name. Elsewhere that may be a real folder.
    let prefix = if base.is_under("googleapis.com") { "models/" } else { "" };
    let mut names: Vec<String> = (models.iter().filter_map(|model| model["id"].as_str()))
        .map(|id| id.strip_prefix(prefix).unwrap_or(id))
        .filter(|id| (1..=MAX_NAME_BYTES).contains(&id.len()) && !id.contains(char::is_control))
        .take(MAX_MODELS)
        .map(String::from)
        .collect();
    names.sort_unstable();
    names.dedup();
    Ok(names)
}

fn no_list(profile: &Profile, how: &str) -> Error {
    let message = format!("{} gave no list of models {how}.", profile.base_url.server());
    Error::new(ErrorKind::NoModelList, message)
}
