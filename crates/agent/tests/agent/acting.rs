//! Each action does what it says, where it was aimed, and only there.

use std::time::Duration;

use tapwire_action::Dialect;
use tapwire_agent::{Answer, Outcome, StepResult};
use tapwire_demo::{App, Config, Field, Input, Screen};

use crate::{
    rig::{failure, on_phone},
    script::{DONE, Script, done, tap},
};

#[test]
fn a_form_is_filled_in_on_every_android() {
    for api in [24, 26, 28, 29, 30, 31, 33, 36] {
        on_phone(Config { api, ..Config::default() }, async |rig| {
            let replies = [
                r#"{"action":"launch","app":"Notes"}"#,
                &tap("New note"),
                &tap("Title"),
                r#"{"action":"input_text","text":"draft"}"#,
                r##"{"action":"input_text","text":"#1 ~/a $b 'c' \"d\" 5%s & e","clear":true}"##,
                &tap("Save"),
                DONE,
            ];
            assert_eq!(Script::new(&rig, &replies).run(&rig).await.0, done(), "API {api}");
            assert_eq!(rig.phone.borrow().state.notes[0].title, "#1 ~/a $b 'c' \"d\" 5%s & e");
        });
    }
}

#[test]
fn gestures_keys_and_links_reach_the_phone() {
    on_phone(Config::default(), async |rig| {
        rig.open(Screen::Settings);
        let replies = [
            r#"{"action":"swipe","direction":"up"}"#,
            r#"{"action":"long_press","x":288,"y":10,"durationMs":900}"#,
            r#"{"action":"double_tap","x":288,"y":10}"#,
            r#"{"action":"key","key":"volume_up"}"#,
            r#"{"action":"back"}"#,
            r#"{"action":"wait","ms":500}"#,
            r#"{"action":"open_url","url":"https://example.org/?a=1&b=2"}"#,
            r#"{"action":"home"}"#,
            DONE,
        ];
        assert_eq!(Script::new(&rig, &replies).run(&rig).await.0, done());
        let phone = rig.phone.borrow();
        let inputs: Vec<_> = phone.inputs().iter().map(|event| event.input.clone()).collect();
        let expected = [
            Input::Swipe { from: (360, 1200), to: (360, 400), ms: 400 },
            Input::LongPress { x: 360, y: 13, ms: 900 },
            Input::Tap { x: 360, y: 13 },
            Input::Tap { x: 360, y: 13 },
            Input::Key(24),
            Input::Key(4),
            Input::Key(3),
        ];
        assert_eq!(inputs, expected);
        assert_eq!(phone.state.pages, ["https://example.org/?a=1&b=2"]);
        assert_eq!(phone.app(), App::Launcher);
    });
}

#[test]
fn a_batch_types_into_the_field_that_it_tapped() {
    on_phone(Config::default(), async |mut rig| {
        rig.settings.dialect = Some(Dialect::MobilerunXml);
        rig.open(Screen::Notes);
        let (x, y) = rig.phone.borrow_mut().locate(rig.runtime.now(), "Search notes").unwrap();
        let batch = format!(
            r#"<function_calls><invoke name="click_at"><parameter name="x">{}</parameter>
            <parameter name="y">{}</parameter></invoke>
            <invoke name="type"><parameter name="text">bread</parameter></invoke></function_calls>"#,
            x * 4 / 5,
            y * 4 / 5,
        );
        assert_eq!(Script::new(&rig, &[&batch, DONE]).run(&rig).await.0, done());
        assert_eq!(rig.phone.borrow().state.field(Field::NoteSearch), "bread");
    });
}

#[test]
fn text_with_no_focused_field_is_a_failure_and_not_a_silent_loss() {
    on_phone(Config::default(), async |rig| {
        let script = Script::new(&rig, &[r#"{"action":"input_text","text":"a"}"#]);
        assert_eq!(failure(&script.run(&rig).await.0), "no_focused_field");
        assert!(rig.hits().is_empty());
    });
}

#[test]
fn r7_taps_hit_all_four_corners_of_an_overridden_screen() {
    for physical_picture in [false, true] {
        let mut config = Config { size: (720, 1560), ..Config::default() };
        config.faults.override_size = Some((540, 1170));
        config.faults.capture_at_physical_size = physical_picture;
        on_phone(config, async |mut rig| {
            rig.settings.dialect = Some(Dialect::OpenAutoglmFunction);
            rig.answer.set(Answer::Yes);
            let taps = ["0,0", "1000,0", "0,1000", "1000,1000"]
                .map(|point| format!(r#"do(action="Tap", element=[{point}])"#));
            let replies = [&taps[0], &taps[1], &taps[2], &taps[3], DONE];
            assert_eq!(Script::new(&rig, &replies).run(&rig).await.0, done());
            let inputs: Vec<_> =
                rig.phone.borrow().inputs().iter().map(|e| e.input.clone()).collect();
            let corners = [(0, 0), (539, 0), (0, 1169), (539, 1169)];
            assert_eq!(inputs, corners.map(|(x, y)| Input::Tap { x, y }));
        });
    }
}

#[test]
fn r15_a_tap_planned_before_the_screen_turned_is_dropped() {
    on_phone(Config::default(), async |rig| {
        rig.open(Screen::Settings);
        let phone = rig.phone.clone();
        let script = Script::new(&rig, &[&tap("Network"), &tap("Network"), DONE]).thinking(
            2,
            move |index| {
                if index == 0 {
                    phone.borrow_mut().rotate(1);
                }
            },
        );
        let (outcome, asked) = script.run(&rig).await;
        assert_eq!((outcome, rig.screen(), rig.hits().len()), (done(), Screen::Network, 1));
        assert!(asked[1].text().contains("not carried out: the screen turned"));
        assert_eq!(asked[1].pictures()[0].size().to_tuple(), (1280, 576));
    });
}

#[test]
fn a_tap_is_dropped_when_a_dialog_opens_or_the_list_moves_while_the_model_thinks() {
    let changes: [fn(&mut tapwire_demo::Phone); 2] = [
        |phone| phone.open_dialog("Battery low", "10% left"),
        |phone| phone.state.notes.swap(0, 1),
    ];
    for change in changes {
        for dialect in [Dialect::WebdroidJson, Dialect::OpenAutoglmFunction] {
            on_phone(Config::default(), async |mut rig| {
                rig.settings.dialect = Some(dialect);
                rig.open(Screen::Notes);
                let (x, y) = rig.phone.borrow_mut().locate(rig.runtime.now(), "Groceries").unwrap();
                let reply = format!(
                    r#"do(action="Tap", element=[{},{}])"#,
                    x * 1000 / 720,
                    y * 1000 / 1600
                );
                let phone = rig.phone.clone();
                let script = Script::new(&rig, &[&reply, DONE]).thinking(2, move |index| {
                    if index == 0 {
                        change(&mut phone.borrow_mut());
                    }
                });
                script.run(&rig).await;
                assert!(rig.hits().is_empty(), "{dialect:?} hit {:?}", rig.hits());
                assert!(matches!(rig.steps.borrow()[0].result, StepResult::NotCarriedOut(_)));
            });
        }
    }
}

#[test]
fn a_change_elsewhere_does_not_cost_a_step() {
    on_phone(Config::default(), async |rig| {
        rig.open(Screen::Notes);
        let phone = rig.phone.clone();
        let script = Script::new(&rig, &[&tap("Groceries"), DONE])
            .thinking(2, move |_| phone.borrow_mut().state.notes[4].body = "Done".into());
        script.run(&rig).await;
        assert_eq!(rig.screen(), Screen::NoteEditor);
    });
}

#[test]
fn deleting_waits_for_a_yes() {
    for (answer, deleted) in
        [(Answer::Yes, true), (Answer::No, false), (Answer::NobodyToAsk, false)]
    {
        on_phone(Config::default(), async |rig| {
            rig.open(Screen::Notes);
            rig.answer.set(answer);
            let confirm = r#"{"action":"tap","target":"«Delete"»"}"#;
            let replies = [&tap("Groceries"), &tap("Delete"), confirm, DONE];
            let (outcome, _) = Script::new(&rig, &replies).run(&rig).await;
            assert_eq!(rig.questions.borrow()[0].question, "Tap “Delete”");
            assert_eq!(rig.phone.borrow().state.notes[0].title != "Groceries", deleted);
            match answer {
                Answer::Yes | Answer::Always => assert_eq!(outcome, done()),
                Answer::No => assert!(matches!(outcome, Outcome::NotDone { .. })),
                Answer::NobodyToAsk => assert_eq!(failure(&outcome), "needs_confirmation"),
            }
        });
    }
}

#[test]
fn a_yes_does_not_carry_over_to_another_screen() {
    on_phone(Config::default(), async |rig| {
        rig.open(Screen::Notes);
        rig.answer.set(Answer::Yes);
        rig.answer_after.set(Duration::from_secs(20));
        let (phone, later) = (rig.phone.clone(), rig.runtime.sleep(Duration::from_secs(10)));
        rig.runtime.spawn(Box::pin(async move {
            later.await;
            phone.borrow_mut().state.launch(App::Shop);
        }));
        Script::new(&rig, &[&tap("Groceries"), &tap("Delete"), DONE]).run(&rig).await;
        assert_eq!((rig.questions.borrow().len(), rig.hits().len()), (1, 1));
    });
}
