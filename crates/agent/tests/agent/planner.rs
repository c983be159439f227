//! What a visitor would type, carried out by the demo planner and judged by the phone's state.

use std::rc::Rc;

use tapwire_agent::{Answer, Outcome};
use tapwire_demo::{
    App, Config, Dialog, Field, Phone, Screen, State, Toggle, planner::PlannerHttp,
};

use crate::rig::on_phone;

#[derive(Default)]
struct Visit {
    succeeded: bool,
    summary: String,
    steps: usize,
    state: State,
}

/// Runs a task for a visitor who gives `answer` to whatever needs a yes.
fn visit(task: &str, answer: Answer, prepare: impl FnOnce(&mut Phone)) -> Visit {
    let mut visit = Visit::default();
    on_phone(Config::default(), async |rig| {
        prepare(&mut rig.phone.borrow_mut());
        rig.answer.set(answer);
        let outcome = rig.run_task(task, Rc::new(PlannerHttp::default())).await;
        let steps = rig.steps.borrow();
        let plans = steps.iter().filter_map(|step| Some(&step.plan.as_ref()?.summary));
        println!("{task}\n  {:?}\n  {outcome:?}", Vec::from_iter(plans));
        let (succeeded, summary) = match outcome {
            Outcome::Done { summary } => (true, summary),
            Outcome::NotDone { summary } => (false, summary),
            _ => panic!("the planner did not end the run itself"),
        };
        visit = Visit {
            succeeded,
            summary,
            steps: steps.len(),
            state: rig.phone.borrow().state.clone(),
        };
    });
    visit
}

/// The phone's state after a task that must succeed from the home screen.
fn after(task: &str) -> State {
    let visit = visit(task, Answer::Yes, |_| {});
    assert!(visit.succeeded);
    visit.state
}

const TO_WIFI: &str = "Open Settings and go to Wi-Fi";

#[test]
fn wifi_is_three_taps_from_the_home_screen() {
    let visit = visit(TO_WIFI, Answer::No, |_| {});
    assert_eq!((visit.succeeded, visit.state.screen(), visit.steps), (true, Screen::Wifi, 4));
}

#[test]
fn wifi_is_reached_from_other_screens() {
    use Screen::*;
    for start in [Recents, Wifi, Display, About, NoteEditor, Checkout, CanvasGame, Browser] {
        let visit = visit(TO_WIFI, Answer::No, |phone| phone.state.open(start));
        assert_eq!((visit.succeeded, visit.state.screen()), (true, Wifi), "from {start:?}");
    }
}

#[test]
fn wifi_is_reached_past_a_dialog_a_lock_and_a_turned_screen() {
    let obstacles: [fn(&mut Phone); 5] = [
        |phone| phone.open_dialog("Update ready", "Restart to install it."),
        |phone| {
            phone.state.open(Screen::Display);
            phone.state.dialog = Some(Dialog::ScreenTimeout);
        },
        |phone| {
            phone.state.open(Screen::Sound);
            phone.state.launch(App::Notes);
        },
        Phone::lock,
        |phone| phone.rotate(1),
    ];
    for (index, obstacle) in obstacles.into_iter().enumerate() {
        let visit = visit(TO_WIFI, Answer::No, obstacle);
        assert_eq!((visit.succeeded, visit.state.screen()), (true, Screen::Wifi), "{index}");
    }
}

#[test]
fn apps_and_pages_are_opened() {
    for (task, screen) in [
        ("open the shop", Screen::Shop),
        ("Open Canvas", Screen::CanvasMenu),
        ("Go to the battery settings", Screen::Battery),
        ("Show me About phone", Screen::About),
        ("Open Shop and go to the cart", Screen::Cart),
        ("Open Settings, go to Sound, then open Notes", Screen::Notes),
        ("Open Notes and go home", Screen::Home),
    ] {
        assert_eq!(after(task).screen(), screen, "{task}");
    }
}

#[test]
fn the_named_switches_change_and_no_others() {
    for (task, wanted) in [
        ("Turn on dark mode", &[(Toggle::DarkTheme, true)][..]),
        ("turn wifi off", &[(Toggle::Wifi, false)]),
        ("Turn on Wi-Fi", &[]),
        ("Enable airplane mode", &[(Toggle::AirplaneMode, true)]),
        ("Turn on the hotspot", &[(Toggle::Hotspot, true)]),
        ("Turn on auto-rotate", &[(Toggle::AutoRotate, true)]),
        (
            "Turn on Bluetooth and Do Not Disturb",
            &[(Toggle::Bluetooth, true), (Toggle::DoNotDisturb, true)],
        ),
    ] {
        let mut expected = State::default();
        wanted.iter().for_each(|&(toggle, on)| expected.set(toggle, on));
        assert_eq!(after(task).settings, expected.settings, "{task}");
    }
}

#[test]
fn notes_are_written() {
    for (task, body) in [
        (r#"Open Notes, tap New note, type "Milk" in Title and tap Save"#, ""),
        (r#"Add a note called "Milk""#, ""),
        (
            "Open Notes, tap New note, type 'Milk' in Title and 'Two, cold' in Body, tap Save",
            "Two, cold",
        ),
    ] {
        let notes = after(task).notes;
        assert_eq!((notes[0].title.as_str(), notes[0].body.as_str()), ("Milk", body), "{task}");
        assert_eq!(notes[1..], State::default().notes, "{task}");
    }
}

#[test]
fn a_note_far_down_the_list_is_found() {
    let state = after("Open Notes and open Winter tyres");
    assert_eq!(
        (state.screen(), state.field(Field::NoteTitle)),
        (Screen::NoteEditor, "Winter tyres")
    );
}

#[test]
fn what_it_cannot_do_fails_soon_and_changes_nothing() {
    for (task, most_steps, words) in [
        ("Order me a pizza", 1, "I do not understand"),
        ("Open the Weather app", 4, "I did not find it"),
        ("Open Settings and go to Wi-Fi calling", 30, "I opened “Settings”. I could not"),
        ("Turn on NFC", 30, "I did not find it"),
        ("Open Shop and tap Returns", 10, "I opened “Shop”. I could not"),
        ("Open Notes, tap Groceries, tap Delete and tap Delete", 5, "refused"),
    ] {
        let Visit { succeeded, summary, steps, state } = visit(task, Answer::No, |_| {});
        assert!(!succeeded && steps <= most_steps, "{task} took {steps} steps");
        assert!(summary.contains(words), "{summary}");
        let new = State::default();
        assert_eq!(
            (state.settings, state.network, state.notes, state.shop),
            (new.settings, new.network, new.notes, new.shop)
        );
    }
}
