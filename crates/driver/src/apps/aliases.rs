//! Names for apps beside their labels.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// Each line is an app's names, then `=`, then the packages that it comes as.
const WELL_KNOWN: &str = include_str!("aliases.txt");

/// The packages that each name may mean. Case, spaces and punctuation in a name do not count.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Aliases(pub BTreeMap<String, Vec<String>>);

impl Aliases {
    /// Well-known apps, in English and Chinese.
    pub fn built_in() -> Self {
        let rows = WELL_KNOWN.lines().filter_map(|line| line.split_once(" = "));
        let entries = rows.flat_map(|(names, packages)| {
            let packages: Vec<_> = packages.split(' ').map(String::from).collect();
            names.split(", ").map(move |name| (name.to_owned(), packages.clone()))
        });
        Self(entries.collect())
    }

    pub(super) fn names_of(&self, package: &str) -> impl Iterator<Item = &String> {
        let means = move |listed: &String| listed.trim().eq_ignore_ascii_case(package);
        self.0.iter().filter(move |(_, packages)| packages.iter().any(means)).map(|(name, _)| name)
    }
}

#[cfg(test)]
mod tests {
    use tapwire_android::Component;

    use super::*;

    #[test]
    fn every_line_of_the_table_is_read_and_no_name_comes_twice() {
        let aliases = Aliases::built_in().0;
        assert_eq!(aliases.len(), WELL_KNOWN.lines().count() + WELL_KNOWN.matches(", ").count());
        for package in aliases.values().flatten() {
            assert!(Component::parse(&format!("{package}/.Main")).is_some(), "{package:?}");
        }
    }
}
