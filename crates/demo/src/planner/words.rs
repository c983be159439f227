//! Forgiving comparison of a task's words with labels, and the English that the planner knows.

/// Words that never tell two labels apart.
const NOISE: &str = "a an the my and use please";
/// Words for the kind of thing, which people add or leave out: "the Wi-Fi settings page".
const KINDS: &str = "app application page screen setting menu tab button switch toggle option field box mode theme phone";
/// A label with one of these does something, so it is never tapped just to look.
const DEEDS: &str = "accept add agree allow apply archive block buy call cancel checkout clear \
    confirm connect continue create delete deny disable discard disconnect dismiss done enable \
    erase force forget format grant install log login logout new no ok order pair pay post power \
    purchase reboot remove reset restart restore save send share sign start stop submit subscribe \
    turn uninstall update wipe yes";
const UP: [&str; 3] = ["navigateup", "back", "goback"];
/// What the place that holds switches and their pages tends to be called.
pub const HUBS: [&str; 3] = ["settings", "preferences", "options"];

/// What the task calls something.
#[derive(Debug, Clone, PartialEq)]
pub struct Name {
    /// As the person wrote it.
    pub shown: String,
    /// The words of each label that would do.
    forms: Vec<Vec<String>>,
}

impl Name {
    pub fn new(text: &str) -> Self {
        Self::any_of(&[text])
    }

    /// Shown as the first.
    pub fn any_of(texts: &[&str]) -> Self {
        let shown = texts.first().copied().unwrap_or_default().to_owned();
        Self { shown, forms: texts.iter().map(|text| stems(text)).collect() }
    }

    pub fn is_exactly(&self, label: &str) -> bool {
        let label = stems(label).concat();
        !label.is_empty() && self.forms.iter().any(|form| form.concat() == label)
    }

    /// Whether a label names this thing: "Network & internet" is "network", but "Wi-Fi calling"
    /// is not "Wi-Fi".
    pub fn is(&self, label: &str) -> bool {
        let parts =
            label.split(['&', ':', '(']).chain([label]).map(|part| essence(&stems(part)).concat());
        parts
            .filter(|part| !part.is_empty())
            .any(|part| self.forms.iter().any(|form| essence(form).concat() == part))
    }

    /// Whether a label holds all of its words, as "Email address" holds "email".
    pub fn is_within(&self, label: &str) -> bool {
        let label = stems(label);
        self.forms
            .iter()
            .any(|form| essence(form).iter().all(|word| label.iter().any(|own| own == word)))
    }

    /// How many of its words a label mentions.
    pub fn mentions_in(&self, label: &str) -> usize {
        let label = stems(label);
        let is_in = |word: &&&str| {
            label.iter().any(|own| own == *word || word.len() >= 4 && own.contains(**word))
        };
        let count = |form| essence(form).iter().filter(|word| word.len() > 2).filter(is_in).count();
        self.forms.iter().map(|form| count(form)).max().unwrap_or(0)
    }
}

/// Lower case and singular, without punctuation or noise: "The Wi-Fi networks" is `wifi network`.
fn stems(text: &str) -> Vec<String> {
    let words = text.split_whitespace().map(letters);
    words.filter(|word| !word.is_empty() && !among(NOISE, word)).map(singular).collect()
}

fn letters(word: &str) -> String {
    word.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "")
}

fn singular(word: String) -> String {
    match (word.strip_suffix("ies"), word.strip_suffix('s')) {
        (Some(stem), _) if stem.len() > 2 => format!("{stem}y"),
        (_, Some(stem)) if stem.len() > 2 && !stem.ends_with('s') => stem.to_owned(),
        _ => word,
    }
}

/// Without the words for its kind. Of nothing but those, as in "the Settings app", the first stays.
fn essence(stems: &[String]) -> Vec<&str> {
    let all = stems.iter().map(String::as_str);
    let kept: Vec<_> = all.clone().filter(|word| !among(KINDS, word)).collect();
    if kept.is_empty() { all.take(1).collect() } else { kept }
}

/// Whether a word is in a list that spaces divide.
pub fn among(list: &str, word: &str) -> bool {
    list.split(' ').any(|own| own.eq_ignore_ascii_case(word))
}

/// Whether it holds nothing but words such as "the page".
pub fn is_vague(text: &str) -> bool {
    stems(text).iter().all(|word| among(KINDS, word) && word != "setting")
}

pub fn does_something(label: &str) -> bool {
    label.split_whitespace().any(|word| among(DEEDS, &letters(word)))
}

/// Whether it does something, other than start a new entry.
pub fn is_final(label: &str) -> bool {
    does_something(label) && !label.split_whitespace().any(|word| among("new create", word))
}

pub fn leads_up(label: &str) -> bool {
    UP.contains(&letters(label).as_str())
}
