//! The launcher's icons and their labels, which no command prints: the package manager gives a
//! resource's id, and the string is in the app's APKs.

use tapwire_adb::shell;

use crate::{
    Android, Command, Component, Error, ErrorKind, Result, getprop, resource_string,
    resources::Locale,
};

/// What is kept of a label.
const MAX_LABEL_CHARS: usize = 100;
/// The tables of one app that are held at once.
const MAX_TABLE_BYTES: usize = 64 << 20;
const NO_SUCH_COMMAND: u8 = 127;

/// An activity that has a launcher icon.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Icon {
    /// What it starts.
    pub component: Component,
    /// The activity's label, else the app's.
    pub label: Option<Label>,
    /// The paths of the app's APKs, the base first.
    pub apks: Vec<String>,
}

/// A label as an app's manifest gives it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Label {
    /// The same words in every language.
    Text(String),
    /// The id of a string, for [`Android::read_labels`].
    Resource(u32),
}

impl Android {
    /// The phone's language now, such as `zh-Hans-CN`. The user may have changed it since connecting.
    pub async fn locale(&self) -> Result<String> {
        let reply = self.run(Command::new("getprop")).await?;
        let info = getprop::Info::of(&getprop::parse(&reply.text));
        Ok(info.ok_or_else(|| reply.unreadable("its language"))?.locale)
    }

    /// The labels with these `ids` in one app's `apks`. This copies tables of up to many megabytes,
    /// and fails as [`ErrorKind::Unreadable`] where there is no `unzip`, as before Android 10.
    pub async fn read_labels(
        &self,
        apks: &[String],
        ids: &[u32],
        locale: &str,
    ) -> Result<Vec<Option<String>>> {
        let mut labels = vec![None; ids.len()];
        let mut tables: Vec<Vec<u8>> = Vec::new();
        for apk in reading_order(apks, &Locale::parse(locale)) {
            let command = Command::new("unzip -p").arg(apk).then("resources.arsc");
            let output = shell::run(&*self.transport, command.line()?).await?;
            if output.exit_code == NO_SUCH_COMMAND {
                return Err(Error::new(ErrorKind::Unreadable, "The phone has no unzip."));
            }
            tables.push(output.stdout);
            let label = |id: &u32| tidy(&resource_string(&tables, *id, locale)?);
            labels = ids.iter().map(label).collect();
            let held: usize = tables.iter().map(Vec::len).sum();
            if labels.iter().all(Option::is_some) || held > MAX_TABLE_BYTES {
                break;
            }
        }
        Ok(labels)
    }
}

/// The language's own split is small and often enough. Then come the base and the features;
/// splits for other languages, screens and processors hold no label.
fn reading_order<'a>(apks: &'a [String], locale: &Locale) -> impl Iterator<Item = &'a String> {
    fn config(apk: &str) -> Option<&str> {
        Some(apk.rsplit('/').next()?.strip_suffix(".apk")?.rsplit_once("config.")?.1)
    }
    let translations = apks.iter().filter(|apk| config(apk).is_some_and(|c| locale.speaks(c)));
    translations.chain(apks.iter().filter(|apk| config(apk).is_none()))
}

/// One line, without the marks that only steer wrapping and direction.
fn tidy(label: &str) -> Option<String> {
    let hidden = |c: &char| {
        matches!(c, '\u{ad}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}')
            || (c.is_control() && !c.is_whitespace())
    };
    let shown: String = label.chars().filter(|c| !hidden(c)).take(MAX_LABEL_CHARS).collect();
    Some(shown.split_whitespace().collect::<Vec<_>>().join(" ")).filter(|line| !line.is_empty())
}

/// Reads `query-activities` in its long form: for each activity `ActivityInfo.dump`, which ends
/// with `ApplicationInfo.dump`.
pub(crate) fn parse(text: &str) -> Vec<Icon> {
    text.split(" ActivityInfo:").skip(1).filter_map(icon).collect()
}

fn icon(dump: &str) -> Option<Icon> {
    // What follows the next heading is the next activity's intent filter, with its own label.
    let dump = dump.split("  Activity #").next()?;
    let values = |name| dump.lines().filter_map(move |line| line.trim().strip_prefix(name));
    let first = |name| values(name).next();
    let component = Component::parse(&format!("{}/{}", first("packageName=")?, first("name=")?))?;
    let splits = first("splitSourceDirs=").map(|list| list.trim_matches(['[', ']']).split(", "));
    let apks = first("sourceDir=").into_iter().chain(splits.into_iter().flatten());
    let label = values("labelRes=0x").find_map(label);
    Some(Icon { component, label, apks: apks.map(str::to_owned).collect() })
}

/// Reads `7f130272 nonLocalizedLabel=null icon=0x0 banner=0x0`.
fn label(line: &str) -> Option<Label> {
    let (id, rest) = line.split_once(" nonLocalizedLabel=")?;
    match rest.rsplit_once(" icon=0x").map_or(rest, |(text, _)| text) {
        "null" => u32::from_str_radix(id, 16).ok().filter(|id| *id != 0).map(Label::Resource),
        text => tidy(text).map(Label::Text),
    }
}
