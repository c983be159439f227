//! The apps' APKs, as `query-activities` describes them and `unzip` opens them.

use std::rc::Rc;

use super::Call;
use crate::{App, arsc};

const BASE: &str = "base.apk";
const CHINESE_SPLIT: &str = "split_config.zh.apk";

fn path(app: App, file: &str) -> String {
    format!("/data/app/{}-1/{file}", app.package())
}

fn chinese_label(app: App) -> Option<&'static str> {
    match app {
        App::Settings => Some("设置"),
        App::Notes => Some("便签"),
        App::Shop => Some("商店"),
        App::Browser => Some("浏览器"),
        App::Launcher | App::Canvas => None,
    }
}

/// The long form of an activity. It has no label of its own, so the app's applies.
pub(super) fn activity_info(app: App) -> String {
    let (package, id) = (app.package(), arsc::LABEL_ID);
    let activity = app.first_screen().activity();
    let prefix = if activity.starts_with('.') { package } else { "" };
    let splits = chinese_label(app)
        .map(|_| format!("    splitSourceDirs=[{}]\n", path(app, CHINESE_SPLIT)))
        .unwrap_or_default();
    format!(
        "ActivityInfo:\n  name={prefix}{activity}\n  packageName={package}\n  \
         enabled=true exported=true directBootAware=false\n  ApplicationInfo:\n    \
         packageName={package}\n    \
         labelRes={id:#x} nonLocalizedLabel=null icon=0x0 banner=0x0\n    \
         sourceDir={}\n{splits}    dataDir=/data/user/0/{package}",
        path(app, BASE)
    )
}

pub(super) fn unzip(call: Call) -> u8 {
    let ["-p", apk, members @ ..] = call.args else {
        return call.complain(1, "usage: unzip [-d DIR] [-lnopqv] ZIP [FILE...] [-x FILE...]");
    };
    let table = App::ALL.into_iter().find_map(|app| match *apk {
        apk if apk == path(app, BASE) => Some(arsc::table(app.package(), [0; 4], app.label())),
        apk if apk == path(app, CHINESE_SPLIT) => {
            Some(arsc::table(app.package(), *b"zhCN", chinese_label(app)?))
        }
        _ => None,
    });
    let Some(table) = table else {
        return call.complain(1, format!("unzip: couldn't open {apk}: I/O error"));
    };
    if members.is_empty() || members.contains(&"resources.arsc") {
        call.io.stdout.write(Rc::new(table));
    }
    0
}
