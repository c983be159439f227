//! Finding an installed app by the name that someone calls it.

use tapwire_android::Component;

use crate::{Driver, Origin, Problem, limits};

const NEAR_MATCHES: usize = 5;

/// Well-known apps whose names cannot be read from their packages.
const ALIASES: &[(&[&str], &[&str])] = &[
    (&["settings", "设置"], &["com.android.settings"]),
    (&["gmail"], &["com.google.android.gm"]),
    (&["playstore", "googleplay"], &["com.android.vending"]),
    (&["clock", "时钟"], &["com.google.android.deskclock", "com.android.deskclock"]),
    (&["phone", "电话"], &["com.google.android.dialer", "com.samsung.android.dialer"]),
    (&["messages", "短信"], &["com.google.android.apps.messaging", "com.android.mms"]),
    (&["wechat", "微信"], &["com.tencent.mm"]),
    (&["alipay", "支付宝"], &["com.eg.android.AlipayGphone"]),
];

impl Driver {
    /// The installed app with this name or package.
    pub async fn find_app(&self, name: &str) -> Result<Component, Problem> {
        let apps =
            limits::command(&*self.phone.runtime, self.phone.android.launchable_apps()).await?;
        pick(&apps, name).cloned()
    }
}

fn pick<'a>(apps: &'a [Component], name: &str) -> Result<&'a Component, Problem> {
    let wanted = fold(name);
    let aliased = |app: &Component| {
        ALIASES.iter().any(|(names, packages)| {
            names.contains(&wanted.as_str()) && packages.contains(&app.package.as_str())
        })
    };
    let rules: [&dyn Fn(&Component) -> bool; 4] = [
        &|app| app.package.eq_ignore_ascii_case(name.trim()),
        &aliased,
        &|app| app.package.rsplit('.').next().is_some_and(|last| fold(last) == wanted),
        &|app| app.package.split('.').skip(1).any(|part| fold(part) == wanted),
    ];
    for rule in rules {
        let mut found: Vec<&Component> = apps.iter().filter(|app| rule(app)).collect();
        found.dedup_by_key(|app| &app.package);
        match found[..] {
            [] => {}
            [app] => return Ok(app),
            _ => return Err(miss(format!("Several apps could be {name:?}"), found)),
        }
    }
    let mut near: Vec<&Component> = apps.iter().collect();
    let likeness = |app: &Component| {
        let parts = app.package.split('.').map(|part| strsim::jaro_winkler(&fold(part), &wanted));
        parts.fold(0.0, f64::max)
    };
    near.sort_by(|a, b| likeness(b).total_cmp(&likeness(a)));
    Err(miss(format!("No installed app is called {name:?}. The nearest are"), near))
}

fn fold(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

fn miss(lead: String, apps: Vec<&Component>) -> Problem {
    let packages: Vec<&str> =
        apps.iter().take(NEAR_MATCHES).map(|app| app.package.as_str()).collect();
    Problem::new(
        Origin::Request,
        "app_not_found",
        format!("{lead}: {}.", packages.join(", ")),
        "Give the package name, or tap the app's icon.",
    )
}
