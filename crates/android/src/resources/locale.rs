//! Which of a string's translations a phone shows.

use super::chunk::u32_at;

/// Android spells these languages both ways.
const SAME_LANGUAGES: [[&str; 2]; 4] = [["he", "iw"], ["id", "in"], ["yi", "ji"], ["fil", "tl"]];

/// In lower case. What is not known is empty.
pub struct Locale {
    language: String,
    script: String,
    region: String,
}

/// How well a translation suits, the worst first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    Untranslated,
    OtherRegion,
    Language,
    Region,
}

impl Locale {
    /// Reads a tag such as `de`, `zh-Hant-HK` or `en-US-u-mu-celsius`.
    pub fn parse(tag: &str) -> Self {
        let tag = tag.trim().to_ascii_lowercase();
        let mut parts = tag.split(['-', '_']).take_while(|part| part.len() > 1).peekable();
        let language = parts.next().unwrap_or_default();
        let script = parts.next_if(|part| part.len() == 4).unwrap_or_default();
        Self::new(language, script, parts.next().unwrap_or_default())
    }

    fn new(language: &str, script: &str, region: &str) -> Self {
        let script = match (language, script, region) {
            ("zh", "", "tw" | "hk" | "mo") => "hant",
            ("zh", "", _) => "hans",
            ("sr", "", _) => "cyrl",
            _ => script,
        };
        Self { language: language.into(), script: script.into(), region: region.into() }
    }

    /// Whether `code` names its language.
    pub fn speaks(&self, code: &str) -> bool {
        let both = |pair: &[&str; 2]| pair.contains(&code) && pair.contains(&&*self.language);
        code == self.language || SAME_LANGUAGES.iter().any(both)
    }

    /// How well a `ResTable_config` suits, and whether it has no other qualifier, such as a kind
    /// of screen. `None` when this locale never shows it.
    pub(super) fn rank(&self, config: &[u8]) -> Option<(Fit, bool)> {
        // Strings for one mobile network.
        if u32_at(config, 4)? != 0 {
            return None;
        }
        let plain = config.iter().take(36).skip(12).all(|byte| *byte == 0);
        let [language, region] = [(8, b'a'), (10, b'0')]
            .map(|(at, base)| config.get(at..at + 2).map_or(String::new(), |c| unpack(c, base)));
        let other = Self::new(&language, &letters(config.get(36..40).unwrap_or_default()), &region);
        let scripts_differ =
            !self.script.is_empty() && !other.script.is_empty() && self.script != other.script;
        let fit = match (&*self.language, &*self.region, &*other.region) {
            _ if other.language.is_empty() => Fit::Untranslated,
            _ if !self.speaks(&other.language) || scripts_differ => return None,
            (_, own, region) if own == region => Fit::Region,
            (.., "") => Fit::Language,
            // Untranslated strings count as American English, and the X regions are for testing.
            ("en", "us" | "", _) | (.., "xa" | "xb" | "xc") => return None,
            _ => Fit::OtherRegion,
        };
        Some((fit, plain))
    }
}

/// Two letters, or three of five bits each.
fn unpack(code: &[u8], base: u8) -> String {
    match *code {
        [high @ 0x80..=0xff, low] => {
            let bits = u16::from_be_bytes([high, low]);
            letters(&[0, 5, 10].map(|shift| base + (bits >> shift & 0x1f) as u8))
        }
        _ => letters(code),
    }
}

fn letters(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).trim_end_matches('\0').to_ascii_lowercase()
}
