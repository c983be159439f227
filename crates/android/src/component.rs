//! An activity's name, as Android's tools print and take it.

use std::fmt;

use serde::{Deserialize, Serialize};

/// An activity of an app. It displays as `package/activity`.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Component {
    /// The app, such as `com.android.settings`.
    pub package: String,
    /// The activity's full class name.
    pub activity: String,
}

impl Component {
    /// Reads `package/class`, or the short form `package/.Class`.
    pub fn parse(text: &str) -> Option<Self> {
        let is_name = |name: &str| {
            !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || "._$-".contains(c))
        };
        let (package, class) = text.trim().split_once('/')?;
        let prefix = if class.starts_with('.') { package } else { "" };
        (is_name(package) && is_name(class))
            .then(|| Self { package: package.to_owned(), activity: format!("{prefix}{class}") })
    }
}

impl fmt::Display for Component {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.package, self.activity)
    }
}
