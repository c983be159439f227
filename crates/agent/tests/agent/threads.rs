//! Follow-ups, steering, and what the model may draw on.

use tapwire_agent::{Card, Library, Outcome, Thread, Tool};
use tapwire_demo::{Config, Field, Screen};
use tapwire_driver::{MemoryStore, Store};

use crate::{
    rig::{failure, on_phone},
    script::{DONE, Script, done, tap},
};

const NOTE: &str = r#"{"action":"note","message":"The code is 4711"}"#;

#[test]
fn a_follow_up_knows_the_earlier_task_also_in_another_process() {
    on_phone(Config::default(), async |mut rig| {
        Script::new(&rig, &[NOTE, &tap("Settings"), DONE]).run(&rig).await;
        rig.thread = Thread::decode(&rig.thread.encode()).unwrap();
        let text = Script::new(&rig, &[DONE]).run(&rig).await.1[0].text();
        for part in ["ended as done: finished", "Tap “Settings”", "The code is 4711", "Step 1 of"]
        {
            assert!(text.contains(part), "{part} is not in {text}");
        }
    });
}

#[test]
fn notes_reach_another_thread_only_when_handed_over() {
    on_phone(Config::default(), async |mut rig| {
        Script::new(&rig, &[NOTE, DONE]).run(&rig).await;
        let kept = Thread::with_notes(&rig.thread.notes());
        for (thread, knows) in [(Thread::default(), false), (kept, true)] {
            rig.thread = thread;
            let text = Script::new(&rig, &[DONE]).run(&rig).await.1[0].text();
            assert_eq!(text.contains("4711"), knows);
        }
    });
}

#[test]
fn a_thread_of_many_tasks_stays_bounded() {
    on_phone(Config::default(), async |rig| {
        let mut sizes = Vec::new();
        for _ in 0..12 {
            sizes.push(Script::new(&rig, &[NOTE, DONE]).run(&rig).await.1[0].text().len());
        }
        assert_eq!(sizes[6], sizes[11]);
    });
}

#[test]
fn a_message_during_a_run_holds_back_the_planned_action_and_steers_the_next() {
    on_phone(Config::default(), async |rig| {
        let thread = rig.thread.clone();
        let script =
            Script::new(&rig, &[&tap("Settings"), &tap("Notes"), DONE]).thinking(1, move |index| {
                if index == 0 {
                    thread.steer("No, the notes");
                }
            });
        let (outcome, asked) = script.run(&rig).await;
        assert_eq!((outcome, rig.hits()), (done(), vec!["Notes".to_owned()]));
        assert!(asked[1].text().contains("The person adds to the task: No, the notes"));
    });
}

#[test]
fn a_run_resumes_after_a_hand_over() {
    on_phone(Config::default(), async |rig| {
        let hand_over = Script::new(&rig, &[r#"{"action":"take_over","message":"Sign in"}"#]);
        assert!(matches!(hand_over.run(&rig).await.0, Outcome::HandedOver { .. }));
        assert_eq!(rig.thread.task().unwrap(), "Do the test's task");
        let (outcome, asked) = Script::new(&rig, &[DONE]).run(&rig).await;
        assert_eq!(outcome, done());
        assert!(asked[0].text().contains("who has had the phone since: Sign in"));
    });
}

#[test]
fn an_earlier_picture_comes_once_and_only_on_request() {
    on_phone(Config::default(), async |rig| {
        let view = |step| format!(r#"{{"action":"view_screenshot","step":{step}}}"#);
        let replies = [&tap("Settings"), &view(1), &view(9), DONE];
        let (_, asked) = Script::new(&rig, &replies).run(&rig).await;
        assert_eq!(
            asked.iter().map(|each| each.pictures().len()).collect::<Vec<_>>(),
            [1, 1, 2, 1]
        );
        assert_eq!(asked[2].pictures()[0].pixels(), asked[0].pictures()[0].pixels());
        assert!(asked[3].text().contains("No picture of that step"));
    });
}

#[test]
fn the_clipboard_is_pasted_into_the_field() {
    on_phone(Config::default(), async |rig| {
        rig.open(Screen::NoteEditor);
        let copy = r#"{"action":"set_clipboard","text":"5% & up"}"#;
        let replies = [copy, &tap("Title"), r#"{"action":"paste"}"#, DONE];
        assert_eq!(Script::new(&rig, &replies).run(&rig).await.0, done());
        assert_eq!(rig.phone.borrow().state.field(Field::NoteTitle), "5% & up");
    });
}

#[test]
fn a_tools_answer_comes_on_call_and_a_card_with_its_app() {
    on_phone(Config::default(), async |mut rig| {
        let tool = r#"[{"name":"Address","description":"Where I live","result":"12 Mill Lane"}]"#;
        rig.settings.library.import_tools(tool).unwrap();
        let replies = [r#"{"action":"custom_tool","tool":"address"}"#, &tap("Settings"), DONE];
        let (_, asked) = Script::new(&rig, &replies).run(&rig).await;
        let has =
            |text: &str| asked.iter().map(|each| each.text().contains(text)).collect::<Vec<_>>();
        assert_eq!(has("Address: Where I live"), [true; 3]);
        assert_eq!(has("12 Mill Lane"), [false, true, true]);
        assert_eq!(has("Leave USB debugging on"), [false, false, true]);
    });
}

#[test]
fn the_users_prompt_takes_the_place_of_ours_in_every_dialect() {
    for dialect in tapwire_action::Dialect::ALL {
        on_phone(Config::default(), async |mut rig| {
            (rig.settings.dialect, rig.settings.max_steps) = (Some(dialect), 1);
            rig.settings.prompt = Some("As trained.".into());
            let text = Script::new(&rig, &[DONE]).run(&rig).await.1[0].text();
            assert!(text.starts_with("As trained.") && !text.contains("Rules:"), "{text}");
        });
    }
}

#[test]
fn an_action_that_is_switched_off_is_not_carried_out_by_any_route() {
    for reply in [
        r#"{"action":"home"}"#,
        r#"{"action":"key","key":"HOME"}"#,
        r#"{"action":"sequence","actions":[{"action":"back"},{"action":"home"}]}"#,
    ] {
        on_phone(Config::default(), async |mut rig| {
            rig.settings.switched_off.insert("home".into());
            let (outcome, asked) = Script::new(&rig, &[reply]).run(&rig).await;
            assert_eq!((failure(&outcome), rig.hits().len()), ("action_switched_off", 0));
            assert!(asked[0].text().contains("switched off: home"));
        });
    }
}

#[test]
fn webdroids_cards_import_as_people_save_them_and_all_or_none() {
    let cards = "\u{feff}{\r\n \"x\": {\"packageName\": \" org.a \", \"title\": \"A\", \"content\": \"One\\r\\nTwo\"},\r\n \"org.b\": {\"content\": \"B\"}}\r\n";
    let mut library = Library::default();
    assert_eq!(library.import_cards(cards), Ok(2));
    assert_eq!(
        library.card("org.a"),
        Some(&Card { title: "A".into(), content: "One\nTwo".into() })
    );

    let before = library.clone();
    let too_long =
        format!(r#"[{{"name":"a","result":"b"}},{{"name":"c","result":"{}"}}]"#, "x".repeat(9000));
    assert!(library.import_tools(&too_long).unwrap_err().message.contains("tool \"c\" is longer"));
    assert!(library.import_cards("[]").unwrap_err().message.contains("of the form"));
    assert_eq!(library, before);
}

#[test]
fn the_library_is_saved_and_a_newer_one_is_not_misread() {
    let (store, mut library) = (MemoryStore::default(), Library::default());
    library.put_tool(Tool { name: "a".into(), ..Tool::default() }).unwrap();
    library.cards.clear();
    library.save(&store).unwrap();
    assert_eq!(Library::load(&store), Ok(library));
    store.put("library", r#"{"version":2,"content":[]}"#).unwrap();
    assert_eq!(Library::load(&store).unwrap_err().code, "saved_newer");
}
