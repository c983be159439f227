//! Writes a PNG of every screen into the folder given, and prints how long they took.

use std::{
    error::Error,
    fs,
    path::PathBuf,
    time::{Duration, Instant},
};

use tapwire_demo::{App, Input, Phone, Screen};

/// Each step taps a label, or after `+` types text.
const TOURS: &[(App, &str)] = &[
    (App::Launcher, ""),
    (App::Settings, "Network & internet|Wi-Fi|Office|+secret"),
    (App::Settings, "Bluetooth|Use Bluetooth"),
    (App::Settings, "Apps"),
    (App::Settings, "Notifications"),
    (App::Settings, "Sound"),
    (App::Settings, "Battery"),
    (App::Settings, "Storage"),
    (App::Settings, "Location"),
    (App::Settings, "Display|Dark theme|Screen timeout"),
    (
        App::Notes,
        "Groceries|Delete|Cancel|Body|+, and a line that is long enough to wrap\n\u{2603}",
    ),
    (App::Shop, "Add|Cart (1)|Checkout|Email|+me@example.com\tsecret|Sign in|Pay now"),
    (
        App::Shop,
        "Add|Account|Language|中文 (Chinese)|返回|购物车 (1)|去结算|邮箱|+me@example.com\tsecret\n",
    ),
    (App::Canvas, "High scores|Back|Play|Moon"),
    (App::Browser, "Type a web address|+example.com/docs\n"),
];

fn main() -> Result<(), Box<dyn Error>> {
    let folder = PathBuf::from(std::env::args().nth(1).ok_or("Name a folder for the pictures.")?);
    fs::create_dir_all(&folder)?;
    let mut times = Vec::new();
    let mut shoot = |phone: &mut Phone, now| {
        let started = Instant::now();
        let png = phone.screenshot(now);
        times.push(started.elapsed());
        fs::write(folder.join(format!("{:02}-{}.png", times.len(), phone.screen().name())), png)
    };
    for &(app, steps) in TOURS {
        let (mut phone, mut now) = (Phone::default(), Duration::ZERO);
        phone.state.launch(app);
        shoot(&mut phone, now)?;
        for step in steps.split_terminator('|') {
            let input = match step.strip_prefix('+') {
                Some(text) => Input::Text(text.into()),
                None => phone.locate(now, step).map(|(x, y)| Input::Tap { x, y }).ok_or(step)?,
            };
            phone.input(now, input);
            now += Duration::from_millis(400);
            shoot(&mut phone, now)?;
        }
    }
    let mut phone = Phone::default();
    phone.rotate(1);
    shoot(&mut phone, Duration::ZERO)?;
    phone.rotate(0);
    for screen in [Screen::About, Screen::Recents] {
        let mut phone = Phone::default();
        phone.state.launch(App::Settings);
        phone.state.open(screen);
        shoot(&mut phone, Duration::ZERO)?;
    }
    phone.state.locked = true;
    shoot(&mut phone, Duration::ZERO)?;
    times.sort();
    println!(
        "{} pictures, drawn and encoded in a median of {:?}",
        times.len(),
        times[times.len() / 2]
    );
    Ok(())
}
