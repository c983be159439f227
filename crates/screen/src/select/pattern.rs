//! Compares a selector's words with an element's.

use regex_lite::{Regex, RegexBuilder};

use super::{Matching, SelectError, Selector};
use crate::{
    Element,
    fold::{fold, plain},
    reading::words::JOINER,
};

/// The longest regular expression, as written and compiled. Matching is linear in the text.
const MAX_REGEX_BYTES: usize = 1_000;
const MAX_COMPILED_BYTES: usize = 64 << 10;

/// Which of an element's names is asked about.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Key {
    Text,
    Desc,
    Rid,
}

impl Key {
    pub fn name(self) -> &'static str {
        match self {
            Self::Text => "text",
            Self::Desc => "desc",
            Self::Rid => "rid",
        }
    }

    /// What `element` answers to.
    pub fn of(self, element: &Element) -> Vec<&str> {
        let desc = element.content_desc.as_deref();
        match self {
            Self::Rid => element.id_tail().into_iter().collect(),
            Self::Desc => desc.into_iter().flat_map(|desc| desc.lines().chain([desc])).collect(),
            Self::Text => {
                // What is on a whole page is listed by itself.
                let is_page = element.place.container && element.role != crate::Role::Field;
                let label = Some(&*element.label).filter(|_| !is_page);
                let parts = label.into_iter().flat_map(|label| label.split(JOINER));
                let own = [label, element.text.as_deref(), element.value.as_deref(), desc];
                let mut names: Vec<_> = parts.chain(own.into_iter().flatten()).collect();
                names.dedup();
                names
            }
        }
    }
}

/// The words that a selector gives.
pub(super) fn asked(selector: &Selector) -> impl Iterator<Item = (Key, &str)> {
    let keys =
        [(Key::Text, &selector.text), (Key::Desc, &selector.desc), (Key::Rid, &selector.rid)];
    keys.into_iter().filter_map(|(key, words)| Some((key, words.as_deref()?)))
}

/// Words, ready to be compared.
pub(super) struct Pattern<'a> {
    pub key: Key,
    written: &'a str,
    folded: String,
    contains: bool,
    regex: Option<Result<Regex, SelectError>>,
}

impl<'a> Pattern<'a> {
    pub fn new(key: Key, written: &'a str, matching: Matching) -> Result<Self, SelectError> {
        if written.trim().is_empty() {
            return Err(SelectError::Invalid(format!("The selector's {} is empty.", key.name())));
        }
        // As a layout file writes it.
        let short =
            ["@+id/", "@id/", "id/"].iter().find_map(|start| written.trim().strip_prefix(start));
        Ok(Self {
            key,
            written,
            folded: fold(short.filter(|_| key == Key::Rid).unwrap_or(written)),
            contains: matching == Matching::Contains,
            regex: (matching == Matching::Regex).then(|| compile(written)),
        })
    }

    /// Why it is no regular expression, if it was meant as one. It still matches itself.
    pub fn fault(self) -> Option<SelectError> {
        self.regex?.err()
    }

    pub fn matches(&self, element: &Element) -> bool {
        // A part of the package's name would match every id of the app.
        let whole_id = element.resource_id.as_deref();
        let whole_id = whole_id.filter(|_| self.key == Key::Rid && self.written.contains('/'));
        self.key.of(element).into_iter().chain(whole_id).any(|name| self.matches_text(name))
    }

    fn matches_text(&self, text: &str) -> bool {
        let folded = fold(text);
        let literally = match &*self.folded {
            // An icon font's character folds to nothing.
            "" => text.trim() == self.written.trim(),
            words if self.contains => folded.contains(words),
            words => folded == words,
        };
        literally
            || matches!(&self.regex, Some(Ok(regex))
                if regex.is_match(text) || regex.is_match(&folded) || regex.is_match(&plain(text)))
    }
}

fn compile(pattern: &str) -> Result<Regex, SelectError> {
    let fault = |cause: &dyn std::fmt::Display| {
        SelectError::BadRegex(format!("The regular expression cannot be used: {cause}."))
    };
    if pattern.len() > MAX_REGEX_BYTES {
        return Err(fault(&format_args!("it is longer than {MAX_REGEX_BYTES} bytes")));
    }
    let built =
        RegexBuilder::new(pattern).case_insensitive(true).size_limit(MAX_COMPILED_BYTES).build();
    built.map_err(|error| fault(&error))
}
