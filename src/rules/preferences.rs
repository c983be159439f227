//! The user's settings as plain data: how they are saved, and which model they name.

use serde::{Deserialize, Serialize};
use tapwire_action::Dialect;
use tapwire_model::{BaseUrl, Profile};

/// Raise this with any change that an older page would misread, or lose by saving over it.
const VERSION: u64 = 1;
/// The most steps that a run may be given.
pub const MOST_STEPS: u32 = 1000;

/// The settings, with text kept as it was typed.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Preferences {
    /// The provider's API.
    pub base_url: String,
    /// Empty for a server that needs none.
    pub api_key: String,
    /// Empty while no model is set.
    pub model: String,
    /// `None` is automatic: by the model's name.
    pub dialect: Option<Dialect>,
    /// From 1 to [`MOST_STEPS`].
    pub max_steps: u32,
}

/// Why saved settings cannot be used.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Unusable {
    /// They are damaged, or not ours.
    Unreadable,
    /// A later version of the page wrote them.
    Newer,
}

#[derive(Serialize, Deserialize)]
struct Saved<T> {
    version: u64,
    settings: T,
}

impl Default for Preferences {
    fn default() -> Self {
        let tapwire_agent::Settings { dialect, max_steps, .. } = Default::default();
        let (base_url, api_key, model) = Default::default();
        Self { base_url, api_key, model, dialect, max_steps }
    }
}

impl Preferences {
    /// The text to save.
    pub fn encode(&self) -> String {
        serde_json::to_string(&Saved { version: VERSION, settings: self }).unwrap_or_default()
    }

    /// Reads what [`Self::encode`] wrote.
    pub fn decode(text: &str) -> Result<Self, Unusable> {
        let saved: serde_json::Value =
            serde_json::from_str(text).map_err(|_| Unusable::Unreadable)?;
        if saved["version"].as_u64() > Some(VERSION) {
            return Err(Unusable::Newer);
        }
        let saved = Saved::<Self>::deserialize(saved).ok().map(|saved| saved.settings);
        saved.filter(|it| is_step_limit(it.max_steps)).ok_or(Unusable::Unreadable)
    }

    /// The model's name, if one is set.
    pub fn model_name(&self) -> Option<&str> {
        Some(self.model.trim()).filter(|name| !name.is_empty())
    }

    /// The model, if these name one in full. A `proxy` serves any but one on the user's machine.
    pub fn profile(&self, proxy: Option<String>) -> Option<Profile> {
        let base_url: BaseUrl = self.base_url.parse().ok()?;
        let proxy = proxy.filter(|_| !base_url.is_own_machine());
        Some(Profile { proxy, ..Profile::new(base_url, &self.api_key, self.model_name()?) })
    }

    /// What the loop takes from these.
    pub fn for_agent(&self) -> tapwire_agent::Settings {
        tapwire_agent::Settings { dialect: self.dialect, max_steps: self.max_steps }
    }
}

/// A typed step limit, if it is one.
pub fn parse_step_limit(text: &str) -> Option<u32> {
    text.trim().parse().ok().filter(|&steps| is_step_limit(steps))
}

fn is_step_limit(steps: u32) -> bool {
    (1..=MOST_STEPS).contains(&steps)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn naming(base_url: &str, model: &str) -> Preferences {
        Preferences { base_url: base_url.into(), model: model.into(), ..Default::default() }
    }

    #[test]
    fn what_is_saved_reads_back() {
        let dialect = Some(Dialect::MobilerunXml);
        let saved = Preferences { dialect, max_steps: 7, ..naming(" half an addr", "\"m\"") };
        assert!(Preferences::decode(&saved.encode()) == Ok(saved));
    }

    #[test]
    fn other_values_are_told_apart() {
        let why = |text| Preferences::decode(text).err();
        assert_eq!(why(r#"{"version":2,"profiles":[]}"#), Some(Unusable::Newer));
        assert_eq!(why(r#"{"version":1,"settings":{"model":"m"}}"#), None);
        for text in ["", "{", "[]", "7", "{}", r#"{"version":1,"settings":{"maxSteps":0}}"#] {
            assert_eq!(why(text), Some(Unusable::Unreadable), "{text}");
        }
    }

    #[test]
    fn only_a_model_elsewhere_goes_through_the_proxy() {
        let proxy = |url| naming(url, "m").profile(Some("proxy".into())).unwrap().proxy;
        assert_eq!(proxy("https://models.example/v1").as_deref(), Some("proxy"));
        assert_eq!(proxy("http://localhost:11434/v1"), None);
    }

    #[test]
    fn a_model_needs_an_address_and_a_name() {
        assert!(naming("https://models.example/v1", "  ").profile(None).is_none());
        assert!(naming("", "m").profile(None).is_none());
    }

    #[test]
    fn a_step_limit_is_a_whole_number_in_range() {
        let limits = [" 12 ", "1000", "1001", "0", "-1", "2.5", ""].map(parse_step_limit);
        assert_eq!(limits, [Some(12), Some(1000), None, None, None, None, None]);
    }
}
