//! Environment variables, as people set them.

/// The trimmed value. A blank one counts as unset, as CI systems leave them so.
pub fn variable(name: &str) -> Option<String> {
    let value = std::env::var_os(name)?;
    Some(value.to_string_lossy().trim().to_owned()).filter(|value| !value.is_empty())
}
