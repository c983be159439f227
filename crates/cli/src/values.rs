//! Values that several commands take.

/// A word in any case, with dashes, spaces or underscores.
pub fn snake(text: &str) -> String {
    text.trim().to_lowercase().replace(['-', ' '], "_")
}

/// An Android package. The system's own is the only one without a dot.
pub fn package(text: &str) -> Result<String, &'static str> {
    let name = text.trim();
    let is_word = |word: &str| {
        !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    };
    let fits = name == "android" || (name.contains('.') && name.split('.').all(is_word));
    fits.then(|| name.into())
        .ok_or("expected a package, such as com.android.chrome; `tapwire app list` has them")
}

/// Text that is not blank, trimmed.
pub fn filled(text: &str) -> Result<String, &'static str> {
    Some(text.trim().to_owned()).filter(|text| !text.is_empty()).ok_or("it is empty")
}
