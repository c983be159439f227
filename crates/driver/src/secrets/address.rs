//! Package names and hosts, from what people type and what browsers show.

use url::Url;

/// A package name in lower case. An app's label will not do: any app can take any label.
pub fn package_of(typed: &str) -> Option<String> {
    let name: String = typed.chars().filter(|c| !c.is_whitespace() && *c != '\u{feff}').collect();
    let name = name.to_lowercase();
    let package = name.trim_start_matches("package:").split('/').next()?;
    let is_word = |word: &str| {
        !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    };
    (package.contains('.') && package.split('.').all(is_word)).then(|| package.into())
}

/// The host that a person means. Browsers hide `www.`, so it is no part of a site.
pub fn site_of(typed: &str) -> Option<String> {
    let typed: String = typed.split_whitespace().collect();
    let host = host_of(typed.trim_start_matches("*."))?;
    Some(host.strip_prefix("www.").filter(|rest| rest.contains('.')).unwrap_or(&host).into())
}

/// The host of a web address, with or without its scheme.
pub fn host_of(address: &str) -> Option<String> {
    // Samsung Internet starts its bar with a direction mark.
    let address = address.trim().trim_matches(['\u{200e}', '\u{feff}']);
    let has_scheme = address.split_once("://").is_some_and(|(start, _)| !start.contains('/'));
    let url = Url::parse(&format!("{}{address}", if has_scheme { "" } else { "https://" })).ok()?;
    let host = url.host_str()?.trim_end_matches('.');
    let plain = matches!(url.scheme(), "http" | "https") && url.username().is_empty();
    let named = host == "localhost" || (host.contains('.') && !host.starts_with('.'));
    (plain && named).then(|| host.into())
}

/// Whether `host` is `site` or a subdomain of it.
pub fn is_within(host: &str, site: &str) -> bool {
    host.strip_suffix(site).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
}
