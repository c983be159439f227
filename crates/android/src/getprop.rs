//! `getprop`: what the phone is.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// What the phone is. Text that it does not tell is empty.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Info {
    /// The API level: 24 is Android 7.
    pub sdk: u32,
    /// The Android version, such as `14`.
    pub release: String,
    /// The maker, in its own spelling.
    pub manufacturer: String,
    /// The model's name or number.
    pub model: String,
    /// The serial number.
    pub serial: String,
    /// The user's language, such as `zh-Hans-CN`.
    pub locale: String,
}

impl Info {
    pub(crate) fn of(properties: &BTreeMap<String, String>) -> Option<Self> {
        let first = |names: &[&str]| {
            let values = names.iter().filter_map(|name| properties.get(*name));
            values.map(|value| value.trim()).find(|v| !v.is_empty()).unwrap_or("").to_owned()
        };
        Some(Self {
            sdk: first(&["ro.build.version.sdk"]).parse().ok()?,
            release: first(&["ro.build.version.release"]),
            manufacturer: first(&["ro.product.manufacturer"]),
            model: first(&["ro.product.model"]),
            serial: first(&["ro.serialno", "ro.boot.serialno"]),
            locale: first(&["persist.sys.locale", "ro.product.locale"]),
        })
    }
}

/// Reads `[name]: [value]` entries. A value can run over several lines.
pub(crate) fn parse(text: &str) -> BTreeMap<String, String> {
    let text = text.lines().map(str::trim).fold(String::new(), |all, line| all + "\n" + line);
    let entry = |entry: &str| {
        let (name, rest) = entry.split_once("]: [")?;
        let value = rest.rsplit_once(']').map_or(rest, |(value, _)| value);
        Some((name.to_owned(), value.to_owned()))
    };
    text.split("\n[").filter_map(entry).collect()
}
