//! The home screen, recent apps and the lock screen.

use crate::{
    App, State, Toggle,
    ui::{Content, Scene, View, colour::*, icon, widgets::*},
};

const COLUMNS: usize = 4;

pub(super) fn app_icon(app: App, size: f32) -> View {
    let (icon, colour) = match app {
        App::Launcher | App::Settings => (icon::SETTINGS, SLATE),
        App::Notes => (icon::STICKY_NOTE_2, AMBER),
        App::Shop => (icon::SHOPPING_BAG, CORAL),
        App::Canvas => (icon::SPORTS_ESPORTS, GREEN),
        App::Browser => (icon::PUBLIC, BLUE),
    };
    badge(icon, colour, size)
}

fn wallpaper(children: impl IntoIterator<Item = View>) -> View {
    let content =
        Content::Wallpaper(Colour::themed(0x1f3f9e, 0x0b1230), Colour::themed(0x9a63cf, 0x3d2a66));
    View { content, ..column(children) }
}

/// As in real launchers, an icon and its name are one text view.
fn shortcut(app: App) -> View {
    let name = text(app.label(), 14.0, WHITE).id("icon").described(app.label()).centred();
    let name = name.padding([0.0, 76.0, 0.0, 8.0]).with([app_icon(app, 60.0)]).drawn_only();
    name.grow().on_tap(move |state| state.launch(app))
}

pub(super) fn home(scene: &Scene) -> View {
    let landscape = scene.metrics.is_landscape();
    // No clock here: one outside the status bar would make this a new screen every minute.
    let status = match (scene.state.is_on(Toggle::Wifi), scene.state.is_on(Toggle::AirplaneMode)) {
        (true, _) => "Online",
        (_, true) => "Offline",
        _ => "On mobile data",
    };
    let glance = column([
        text("Demo phone", 40.0, WHITE).bold(),
        text(format!("Android {} · {status}", scene.release), 17.0, WHITE.faded(215)),
    ]);
    let columns = if landscape { App::LAUNCHABLE.len() } else { COLUMNS };
    let (dock, grid) = App::LAUNCHABLE.split_at(columns);
    let grid =
        row(grid.iter().copied().map(shortcut)).with((grid.len()..columns).map(|_| spacer()));
    wallpaper([
        glance.id("glance").gap(2.0).padding([
            16.0,
            if landscape { 16.0 } else { 64.0 },
            16.0,
            0.0,
        ]),
        spacer(),
        grid.id("workspace").pad(8.0, 0.0),
        row(dock.iter().copied().map(shortcut))
            .id("hotseat")
            .pad(8.0, 10.0)
            .fill(WHITE.faded(38), 32.0),
    ])
    .gap(14.0)
    .pad(14.0, 12.0)
}

pub(super) fn recents(state: &State) -> View {
    let running = state.running();
    if running.is_empty() {
        return wallpaper([text("No recent items", 18.0, WHITE).centred().grow()]);
    }
    let task = |app: &App| {
        let app = *app;
        card([item(Some(app_icon(app, 44.0)), app.label(), app.package())])
            .on_tap(move |state| state.launch(app))
    };
    let clear = tonal_button("Clear all")
        .on_tap(|state| state.running().into_iter().for_each(|app| state.stop(app)));
    wallpaper([
        list(state, running.iter().map(task)).centred(),
        row([clear]).centred().pad(0.0, 20.0),
    ])
}

pub(super) fn lock_screen(scene: &Scene) -> View {
    let lock = glyph(icon::LOCK, 28.0, WHITE).described("Device locked");
    let hint = text("Swipe up to unlock", 15.0, WHITE).centred();
    wallpaper([
        spacer(),
        text(scene.clock(), 88.0, WHITE).id("clock").centred(),
        spacer().weight(2.0),
        lock,
        hint,
    ])
    .centred()
    .gap(14.0)
    .pad(0.0, 28.0)
}
