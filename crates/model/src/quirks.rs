//! What a model has refused, in a form that outlasts the client.

use serde::{Deserialize, Serialize};

use crate::{Profile, payload::Fields};

/// The request fields that one model refuses. It holds no key.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Quirks {
    /// The server, the model and the effort. A model that refuses one effort may take another,
    /// and the effort decides whether some take a temperature.
    of: String,
    pub(crate) refused: Fields,
}

impl Quirks {
    /// Nothing known yet of `profile`.
    pub(crate) fn of(profile: &Profile) -> Self {
        let effort = profile.effort().unwrap_or_default();
        let of = format!("{} {} {effort}", profile.base_url.without_query(), profile.model.trim());
        Self { of: of.trim_end().into(), refused: Fields::new() }
    }

    /// Names the server, model and effort that these are about, to store them under.
    pub fn subject(&self) -> &str {
        &self.of
    }
}
