//! The ways in which a name can mean an app.

use tapwire_android::Component;

use super::{Aliases, App};
use crate::{Origin, Problem};

const MAX_NAME_CHARS: usize = 255;
const LISTED_APPS: usize = 5;

/// What someone called an app.
pub struct Name<'a> {
    given: &'a str,
    folded: String,
}

/// `None` when no app matches, and a problem when several do.
type Found = Option<Result<Component, Problem>>;

/// What is left when case, spaces and punctuation do not count. A plus tells apps apart.
fn fold(name: &str) -> String {
    let counts = |c: &char| c.is_alphanumeric() || *c == '+';
    let folded: String = name.chars().flat_map(char::to_lowercase).filter(counts).collect();
    // Some labels are symbols alone.
    if folded.is_empty() { name.trim().into() } else { folded }
}

impl<'a> Name<'a> {
    pub fn new(given: &'a str) -> Result<Self, Problem> {
        let given = given.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
        if !(1..=MAX_NAME_CHARS).contains(&given.chars().count()) {
            return Err(not_found(format!("An app's name has 1 to {MAX_NAME_CHARS} characters.")));
        }
        Ok(Self { given, folded: fold(given) })
    }

    /// The first icon of the package of this name, or the icon of this `package/activity`.
    pub fn as_package(&self, apps: &[App]) -> Option<Component> {
        let component = Component::parse(self.given);
        let mut all = apps.iter().map(|app| &app.component);
        (all.clone().find(|app| app.package == self.given || component.as_ref() == Some(app)))
            .or_else(|| all.find(|app| app.package.eq_ignore_ascii_case(self.given)))
            .cloned()
    }

    pub fn is_in_package(&self, app: &App) -> bool {
        let package = fold(&app.component.package);
        let mut words = self.given.split_whitespace().map(fold);
        package.contains(&self.folded)
            || words.any(|word| word.len() > 2 && package.contains(&word))
    }

    pub fn is_alias(&self, aliases: &Aliases, app: &App) -> bool {
        aliases.names_of(&app.component.package).any(|name| fold(name) == self.folded)
    }

    pub fn by_label(&self, apps: &[App]) -> Found {
        let is_label = |app: &&App| app.label.as_ref().is_some_and(|l| fold(l) == self.folded);
        self.one_of(apps.iter().filter(is_label).collect())
    }

    pub fn by_alias(&self, aliases: &Aliases, apps: &[App]) -> Found {
        let mut found: Vec<_> = apps.iter().filter(|app| self.is_alias(aliases, app)).collect();
        // Of one package's icons, such as Phone and Contacts, the one that goes by an alias.
        found.sort_by_cached_key(|app| {
            let label = app.label.as_deref().map(fold);
            !aliases.names_of(&app.component.package).any(|name| Some(fold(name)) == label)
        });
        self.one_of(found)
    }

    /// By a package's last word; failing that, by another word of an app that has no label.
    pub fn by_package_word(&self, apps: &[App]) -> Found {
        let is_name = |word: &str| fold(word) == self.folded;
        let last = |app: &&App| app.component.package.rsplit('.').take(1).any(is_name);
        let any = |app: &&App| {
            app.label.is_none() && app.component.package.split('.').skip(1).any(is_name)
        };
        self.one_of(apps.iter().filter(last).collect())
            .or_else(|| self.one_of(apps.iter().filter(any).collect()))
    }

    fn one_of(&self, found: Vec<&App>) -> Found {
        let first = &found.first()?.component;
        if found.iter().all(|app| app.component.package == first.package) {
            return Some(Ok(first.clone()));
        }
        let message = format!("Several apps could be {:?}: {}.", self.given, listed(found));
        let cure = "Give the package name of the one that you mean, or set an alias for it.";
        Some(Err(Problem::new(Origin::Request, "app_ambiguous", message, cure)))
    }

    /// The problem that no app matches, when `unread` apps' labels are not known yet.
    pub fn miss(&self, apps: &[App], unread: usize) -> Problem {
        let mut near: Vec<_> = apps.iter().collect();
        near.sort_by_cached_key(|app| std::cmp::Reverse(self.likeness(app)));
        let mut message = match unread {
            0 => format!("No installed app is called {:?}.", self.given),
            _ => format!(
                "No app called {:?} was found in time; another try reads the {unread} apps that \
                 are left.",
                self.given
            ),
        };
        if !near.is_empty() {
            message += &format!(" The nearest are: {}.", listed(near));
        }
        not_found(message)
    }

    fn likeness(&self, app: &App) -> u32 {
        let score = |text: &str| {
            let text = fold(text);
            let holds = |a: &str, b: &str| b.len() > 2 && a.contains(b);
            let within = holds(&text, &self.folded) || holds(&self.folded, &text);
            (strsim::jaro_winkler(&text, &self.folded) * 100.0) as u32 + 100 * u32::from(within)
        };
        // A label comes before a package's word that is as near.
        let words = app.component.package.split('.').skip(1).map(score);
        words.chain(app.label.iter().map(|label| score(label) + 5)).max().unwrap_or(0)
    }
}

fn listed(apps: Vec<&App>) -> String {
    let named = apps.iter().take(LISTED_APPS).map(|app| match &app.label {
        Some(label) => format!("{label:?} ({})", app.component.package),
        None => app.component.package.clone(),
    });
    named.collect::<Vec<_>>().join(", ")
}

fn not_found(message: String) -> Problem {
    let cure = "Give the name under the app's icon or its package name, or tap the icon.";
    Problem::new(Origin::Request, "app_not_found", message, cure)
}
