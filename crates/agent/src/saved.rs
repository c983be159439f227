//! Stored values carry their format's version, so that none is ever misread or saved over.

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::Value;
use tapwire_driver::{Origin, Problem};

#[derive(Serialize, Deserialize)]
struct Saved<T> {
    version: u32,
    content: T,
}

pub fn encode(version: u32, content: &impl Serialize) -> String {
    serde_json::json!(Saved { version, content }).to_string()
}

/// `what` names the value in an error.
pub fn decode<T: DeserializeOwned>(version: u32, text: &str, what: &str) -> Result<T, Problem> {
    let damaged = |error: serde_json::Error| {
        let message = format!("The saved {what} cannot be read: {error}.");
        Problem::new(Origin::Setup, "saved_unreadable", message, "Mend or delete what was saved.")
    };
    let saved: Saved<Value> = serde_json::from_str(text).map_err(damaged)?;
    if saved.version > version {
        let message = format!("The {what} was saved by a newer Tapwire.");
        return Err(Problem::new(Origin::Setup, "saved_newer", message, "Update Tapwire."));
    }
    serde_json::from_value(saved.content).map_err(damaged)
}
