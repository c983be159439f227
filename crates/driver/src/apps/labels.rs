//! Reads apps' labels from their APKs, a few at a time and for a limited time, and keeps them.

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use futures::{StreamExt, future::join, stream};
use serde::{Deserialize, Serialize};
use tapwire_android::{ErrorKind, Icon, Label};

use super::App;
use crate::{Problem, limits, watch::Phone};

/// After this long, one search starts on no further app.
const READING: Duration = Duration::from_secs(8);
/// One app's tables. Those of Settings run to tens of megabytes.
const ONE_APP: Duration = Duration::from_secs(10);
const AT_ONCE: usize = 3;

/// What is known of labels, by [`key`].
#[derive(Default)]
pub struct Memory {
    kept: Kept,
    /// Those that could not be read. They are tried again on the next connection.
    failed: BTreeSet<String>,
    no_unzip: bool,
}

/// What the store holds for a phone.
#[derive(Default, Serialize, Deserialize)]
struct Kept {
    locale: String,
    /// A system update changes apps without moving them.
    build: String,
    labels: BTreeMap<String, String>,
}

/// The phone's apps at one moment.
pub struct Listing<'a> {
    phone: &'a Phone,
    locale: String,
    deadline: Duration,
    icons: Vec<Icon>,
    /// One for each icon, with the labels that are known.
    pub apps: Vec<App>,
}

/// The id of a label that has to be read, and its key. An app's update changes its APK's path.
fn key(icon: &Icon) -> Option<(u32, String)> {
    let Some(Label::Resource(id)) = icon.label else { return None };
    Some((id, format!("{} {} {id:x}", icon.component.package, icon.apks.first()?)))
}

fn store_key(phone: &Phone) -> String {
    format!("app-labels.{}.v1", phone.android.info().serial)
}

impl<'a> Listing<'a> {
    pub async fn of(phone: &'a Phone) -> Result<Self, Problem> {
        let (android, runtime) = (&phone.android, &*phone.runtime);
        let (icons, locale) = join(
            limits::command(runtime, android.icons()),
            limits::command(runtime, android.locale()),
        )
        .await;
        let deadline = runtime.now() + READING;
        let mut listing = Self { phone, locale: locale?, deadline, icons: icons?, apps: vec![] };
        listing.recall();
        listing.name_apps();
        Ok(listing)
    }

    /// Loads what is kept for this language and system, less the apps that have gone.
    fn recall(&self) {
        let build = self.phone.android.properties().get("ro.build.fingerprint");
        let (locale, build) = (self.locale.clone(), build.cloned().unwrap_or_default());
        let fits = |kept: &Kept| kept.locale == locale && kept.build == build;
        let kept = &mut self.phone.apps.labels.borrow_mut().kept;
        if kept.labels.is_empty() || !fits(kept) {
            let stored = self.phone.apps.store.get(&store_key(self.phone));
            let stored = stored.and_then(|text| serde_json::from_str(&text).ok()).filter(fits);
            *kept = stored.unwrap_or(Kept { locale, build, labels: BTreeMap::new() });
        }
        let installed: BTreeSet<_> = self.icons.iter().filter_map(|i| Some(key(i)?.1)).collect();
        kept.labels.retain(|key, _| installed.contains(key));
    }

    fn name_apps(&mut self) {
        let memory = self.phone.apps.labels.borrow();
        let app = |icon: &Icon| {
            let label = match &icon.label {
                Some(Label::Text(text)) => Some(text.clone()),
                _ => key(icon).and_then(|(_, key)| memory.kept.labels.get(&key).cloned()),
            };
            App { label, component: icon.component.clone() }
        };
        self.apps = self.icons.iter().map(app).collect();
    }

    /// Reads the labels of the `wanted` apps while there is time, and says how many are left.
    pub async fn read(&mut self, wanted: impl Fn(&App) -> bool) -> Result<usize, Problem> {
        let unread = self.unread(&wanted);
        if unread.is_empty() {
            return Ok(0);
        }
        let this = &*self;
        let mut reads =
            stream::iter(&unread).map(|icons| this.read_app(icons)).buffer_unordered(AT_ONCE);
        while let Some(read) = reads.next().await {
            read?;
        }
        drop(reads);
        if let Ok(kept) = serde_json::to_string(&self.phone.apps.labels.borrow().kept) {
            // A store that is full only costs reading them again on the next connection.
            let _ = self.phone.apps.store.put(&store_key(self.phone), &kept);
        }
        self.name_apps();
        Ok(self.unread(&wanted).len())
    }

    /// The icons whose labels are still to be read, by app. Those that the user installed come
    /// first: aliases cover the system's, whose tables are also the largest.
    fn unread(&self, wanted: impl Fn(&App) -> bool) -> Vec<Vec<&Icon>> {
        let memory = self.phone.apps.labels.borrow();
        let mut by_app: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (icon, app) in self.icons.iter().zip(&self.apps) {
            let readable = key(icon).is_some_and(|(_, key)| !memory.failed.contains(&key));
            if readable && !memory.no_unzip && app.label.is_none() && wanted(app) {
                let system = !icon.apks.iter().any(|apk| apk.starts_with("/data/"));
                by_app.entry((system, &icon.component.package)).or_default().push(icon);
            }
        }
        by_app.into_values().collect()
    }

    async fn read_app(&self, icons: &[&Icon]) -> Result<(), Problem> {
        let (runtime, memory) = (&self.phone.runtime, &self.phone.apps.labels);
        let in_time = runtime.now() < self.deadline && !memory.borrow().no_unzip;
        let Some(Icon { apks, .. }) = icons.first().filter(|_| in_time) else { return Ok(()) };
        let (ids, keys): (Vec<_>, Vec<_>) = icons.iter().filter_map(|icon| key(icon)).unzip();
        let read = self.phone.android.read_labels(apks, &ids, &self.locale);
        let read = runtime.timeout(ONE_APP, read).await;
        let memory = &mut *memory.borrow_mut();
        let labels = match read {
            Ok(Ok(labels)) => labels,
            Ok(Err(error)) if error.kind == ErrorKind::Unreadable => {
                memory.no_unzip = true;
                return Ok(());
            }
            Ok(Err(error)) if error.kind != ErrorKind::Adb(tapwire_adb::ErrorKind::TooLarge) => {
                return Err(error.into());
            }
            _ => vec![None; keys.len()],
        };
        for (key, label) in keys.into_iter().zip(labels) {
            match label {
                Some(label) if memory.kept.locale == self.locale => {
                    memory.kept.labels.insert(key, label);
                }
                // Another search has seen the language change meanwhile.
                Some(_) => {}
                None => drop(memory.failed.insert(key)),
            }
        }
        Ok(())
    }
}
