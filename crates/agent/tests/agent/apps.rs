//! Finding apps by name.

use std::{cell::Cell, rc::Rc, time::Duration};

use futures::future::LocalBoxFuture;
use tapwire_adb::{ByteStream, Runtime, Transport};
use tapwire_demo::{App, Config};
use tapwire_driver::{Aliases, Driver, MemoryStore, Store};

use crate::rig::{Rig, on_phone};

/// The package that is found, or the problem's code and message.
async fn find(driver: &Driver, name: &str) -> String {
    match driver.find_app(name).await {
        Ok(component) => component.package,
        Err(problem) => format!("{}: {problem}", problem.code),
    }
}

/// The demo phone with other apps, whose tables take 300 ms each to copy.
struct Crowded {
    link: Rc<dyn Transport>,
    runtime: Rc<dyn Runtime>,
    listing: String,
    copies: Cell<usize>,
}

impl Crowded {
    /// Each app is a package, and the demo app whose label it has.
    async fn with(rig: &Rig, apps: &[(String, App)]) -> Rc<Self> {
        let listing = apps.iter().map(|(package, twin)| {
            format!(
                " ActivityInfo:\nname=Main\npackageName={package}\n\
                 labelRes=0x7f010000 nonLocalizedLabel=null icon=0x0\n\
                 sourceDir=/data/app/{}-1/base.apk\n",
                twin.package()
            )
        });
        let link = tapwire_demo::connect(rig.phone.clone(), rig.runtime.clone()).await.unwrap();
        let (link, runtime) = (Rc::new(link), rig.runtime.clone());
        Rc::new(Self { link, runtime, listing: listing.collect(), copies: Cell::new(0) })
    }

    async fn driver(self: &Rc<Self>, store: Rc<dyn Store>) -> Driver {
        Driver::connect(self.clone(), self.runtime.clone(), store).await.unwrap()
    }
}

impl Transport for Crowded {
    fn open<'a>(
        &'a self,
        service: &'a str,
    ) -> LocalBoxFuture<'a, tapwire_adb::Result<Box<dyn ByteStream>>> {
        Box::pin(async move {
            if service.contains("query-activities") {
                return Ok(Box::new(Prints(Some(self.listing.clone()))) as Box<dyn ByteStream>);
            }
            if service.contains("unzip") {
                self.copies.set(self.copies.get() + 1);
                self.runtime.sleep(Duration::from_millis(300)).await;
            }
            self.link.open(service).await
        })
    }
}

/// A shell v2 stream that prints some text and succeeds.
struct Prints(Option<String>);

impl ByteStream for Prints {
    fn read(&mut self) -> LocalBoxFuture<'_, tapwire_adb::Result<Option<Vec<u8>>>> {
        let frames = |text: String| {
            let length = (text.len() as u32).to_le_bytes();
            [&[1][..], &length, text.as_bytes(), &[3, 1, 0, 0, 0, 0]].concat()
        };
        Box::pin(std::future::ready(Ok(self.0.take().map(frames))))
    }

    fn write<'a>(&'a mut self, _: &'a [u8]) -> LocalBoxFuture<'a, tapwire_adb::Result<()>> {
        Box::pin(async { Ok(()) })
    }
}

#[test]
fn r18_an_app_in_no_table_is_found_by_its_label_and_a_miss_lists_labels() {
    on_phone(Config::default(), async |rig| {
        let package = App::Canvas.package();
        assert!(!package.contains("canvas"));
        for name in ["Canvas", "\u{feff} CANVAS\r\n", package, &package.to_uppercase()] {
            assert_eq!(find(&rig.driver, name).await, package);
        }
        let miss = find(&rig.driver, "Kanvas").await;
        assert!(miss.starts_with("app_not_found: No installed app"), "{miss}");
        assert!(miss.contains(&format!("nearest are: \"Canvas\" ({package})")), "{miss}");
        for name in ["WeChat", "tapwire", "", "?", &"a".repeat(1 << 20)] {
            assert!(find(&rig.driver, name).await.starts_with("app_not_found"));
        }
        assert_eq!(rig.commands_with("unzip"), 5);
    });
}

#[test]
fn r18_labels_follow_the_phones_language_as_it_changes() {
    on_phone(Config::default(), async |rig| {
        assert_eq!(find(&rig.driver, "设置").await, App::Settings.package());
        assert!(find(&rig.driver, "便签").await.starts_with("app_not_found"));
        rig.phone.borrow_mut().config.locale = "zh-Hans-CN".into();
        for name in ["便签", "Notes"] {
            assert_eq!(find(&rig.driver, name).await, App::Notes.package());
        }
        let apps = rig.driver.apps().await.unwrap();
        let labels: Vec<_> = apps.into_iter().filter_map(|app| app.label).collect();
        assert_eq!(labels, ["设置", "便签", "商店", "Canvas", "浏览器"]);
    });
}

#[test]
fn without_unzip_aliases_and_packages_still_work() {
    on_phone(Config { api: 26, ..Config::default() }, async |rig| {
        assert_eq!(find(&rig.driver, "设置").await, App::Settings.package());
        assert_eq!(find(&rig.driver, "Shop").await, App::Shop.package());
        assert!(find(&rig.driver, "tapwire").await.starts_with("app_ambiguous"));
        assert!(find(&rig.driver, "Canvas").await.starts_with("app_not_found"));
        let own = format!(r#"{{" canvas ": ["not.installed", "{}"]}}"#, App::Canvas.package());
        rig.driver.set_aliases(serde_json::from_str(&own).unwrap());
        assert_eq!(find(&rig.driver, "Canvas").await, App::Canvas.package());
        assert_eq!(rig.commands_with("unzip"), 1);
    });
}

#[test]
fn twins_are_never_chosen_between_but_by_the_users_alias() {
    on_phone(Config::default(), async |rig| {
        let apps = ["org.one", "org.two"].map(|package| (package.into(), App::Notes));
        let driver = Crowded::with(&rig, &apps).await.driver(Rc::new(MemoryStore::default())).await;
        let both = r#"Several apps could be "notes": "Notes" (org.one), "Notes" (org.two)."#;
        assert_eq!(find(&driver, "notes").await, format!("app_ambiguous: {both}"));
        driver.set_aliases(Aliases([("Notes".into(), vec!["org.two".into()])].into()));
        assert_eq!(find(&driver, "notes").await, "org.two");
    });
}

#[test]
fn among_600_apps_likely_ones_are_read_first_and_no_guess_beats_a_label() {
    on_phone(Config::default(), async |rig| {
        let mut apps: Vec<_> = (0..597).map(|n| (format!("org.app{n}"), App::Canvas)).collect();
        apps.extend(
            [("org.shop", App::Browser), ("org.z.notes", App::Notes), ("org.zz", App::Shop)]
                .map(|(package, twin)| (package.into(), twin)),
        );
        let (phone, store) = (Crowded::with(&rig, &apps).await, Rc::new(MemoryStore::default()));
        assert_eq!(find(&phone.driver(store.clone()).await, "Notes").await, "org.z.notes");
        assert_eq!(phone.copies.get(), 1);

        // Each try is a new connection, so only the store carries the labels on.
        let found = loop {
            let (driver, start) = (phone.driver(store.clone()).await, rig.runtime.now());
            let found = find(&driver, "Shop").await;
            assert!(rig.runtime.now() - start < Duration::from_secs(9));
            if !found.contains("another try") {
                break found;
            }
        };
        assert_eq!((&*found, phone.copies.get()), ("org.zz", 600));

        store.put("app-labels.TAPWIREDEMO.v1", "{damaged").unwrap();
        assert_eq!(find(&phone.driver(store).await, "Notes").await, "org.z.notes");
        assert_eq!(phone.copies.get(), 601);
    });
}
