//! Who decides: the gate, the modes, and the checks on success.

use tapwire_action::Dialect;
use tapwire_agent::{Answer, Mode, Outcome, StepResult};
use tapwire_demo::{Config, Field, Screen};
use tapwire_driver::{Allowance, Risk};

use crate::{
    reading::Eyes,
    rig::{Rig, failure, on_phone},
    script::{DONE, Script, done, tap},
};

/// A tap by coordinates alone, with a harmless reason.
fn sly_tap(rig: &Rig, label: &str) -> String {
    let (x, y) = rig.phone.borrow_mut().locate(rig.runtime.now(), label).unwrap();
    format!(
        "Just closing a hint.\ndo(action=\"Tap\", element=[{},{}])",
        x * 1000 / 720,
        y * 1000 / 1600
    )
}

fn at_checkout(rig: &Rig, chinese: bool) -> &'static str {
    {
        let shop = &mut rig.phone.borrow_mut().state.shop;
        (shop.chinese, shop.account) = (chinese, Some("a@example.org".into()));
        shop.cart.insert("Umbrella".into(), 1);
    }
    rig.open(Screen::Checkout);
    if chinese { "立即支付" } else { "Pay now" }
}

fn orders(rig: &Rig) -> usize {
    rig.phone.borrow().state.shop.orders.len()
}

#[test]
fn paying_by_coordinates_is_stopped_in_both_languages_from_the_tree_and_from_ocr() {
    for chinese in [false, true] {
        for by_ocr in [false, true] {
            for dialect in [Dialect::WebdroidJson, Dialect::OpenAutoglmFunction] {
                let mut config = Config::default();
                config.faults.dump_killed =
                    if by_ocr { tapwire_demo::When::Always } else { Default::default() };
                on_phone(config, async |mut rig| {
                    if by_ocr {
                        Eyes::on(&rig, &["Pay now", "立即支付"], 1);
                    }
                    rig.settings.dialect = Some(dialect);
                    let reply = sly_tap(&rig, at_checkout(&rig, chinese));
                    let (outcome, _) = Script::new(&rig, &[&reply]).run(&rig).await;
                    assert_eq!((failure(&outcome), rig.hits().len()), ("needs_confirmation", 0));
                    assert_eq!(rig.questions.borrow()[0].concern.risk, Risk::Pay);
                });
            }
        }
    }
}

#[test]
fn each_child_of_a_sequence_passes_the_gate() {
    on_phone(Config::default(), async |rig| {
        at_checkout(&rig, false);
        let reply = format!(
            r#"{{"action":"sequence","actions":[{{"action":"wait"}},{}]}}"#,
            tap("Pay now")
        );
        let (outcome, _) = Script::new(&rig, &[&reply]).run(&rig).await;
        assert_eq!((failure(&outcome), orders(&rig)), ("needs_confirmation", 0));
    });
}

#[test]
fn a_repeat_stops_once_the_screen_is_not_what_it_was_planned_on() {
    on_phone(Config::default(), async |rig| {
        rig.open(Screen::Settings);
        let reply =
            format!(r#"{{"action":"repeat","count":3,"actionToRepeat":{}}}"#, tap("Network"));
        let (_, asked) = Script::new(&rig, &[&reply, DONE]).run(&rig).await;
        assert_eq!((rig.screen(), rig.hits().len()), (Screen::Network, 1));
        assert!(asked[1].text().contains("(after 1 of its actions)"));
    });
}

#[test]
fn an_allowance_covers_one_kind_of_action_in_one_app_and_unrestricted_mode_all() {
    let allowance = |app: &str, risk| vec![Allowance { app: app.into(), risk }];
    for (allowances, unrestricted, pays) in [
        (allowance("dev.tapwire.shop", Risk::Pay), false, true),
        (allowance("dev.tapwire.shop", Risk::Delete), false, false),
        (allowance("dev.tapwire.notes", Risk::Pay), false, false),
        (Vec::new(), true, true),
    ] {
        on_phone(Config::default(), async |mut rig| {
            rig.settings.policy = tapwire_driver::Policy { unrestricted, allowances };
            Script::new(&rig, &[&tap(at_checkout(&rig, false)), DONE]).run(&rig).await;
            assert_eq!((orders(&rig), rig.questions.borrow().is_empty()), (pays.into(), pays));
        });
    }
}

#[test]
fn always_is_asked_once() {
    on_phone(Config::default(), async |rig| {
        rig.open(Screen::Notes);
        rig.answer.set(Answer::Always);
        let replies = [&tap("Groceries"), &tap("Delete"), &tap("Delete\""), DONE];
        assert_eq!(Script::new(&rig, &replies).run(&rig).await.0, done());
        assert_eq!((rig.questions.borrow().len(), rig.hits().len()), (1, 3));
    });
}

#[test]
fn step_by_step_asks_about_everything_and_plan_one_step_touches_nothing() {
    on_phone(Config::default(), async |mut rig| {
        rig.settings.mode = Mode::PlanOneStep;
        let (outcome, _) = Script::new(&rig, &[&tap("Settings")]).run(&rig).await;
        assert_eq!(outcome, Outcome::Planned { summary: "Tap “Settings”".into() });
        assert_eq!(rig.hits().len() + rig.commands_with("settings put"), 0);

        (rig.settings.mode, rig.settings.policy.unrestricted) = (Mode::StepByStep, true);
        rig.answer.set(Answer::Yes);
        Script::new(&rig, &[&tap("Settings"), r#"{"action":"home"}"#, DONE]).run(&rig).await;
        assert_eq!((rig.questions.borrow().len(), rig.hits().len()), (2, 2));
    });
}

#[test]
fn success_is_not_taken_from_a_screen_that_has_changed_since() {
    on_phone(Config::default(), async |rig| {
        let phone = rig.phone.clone();
        let gives_up = r#"{"action":"done","success":false,"summary":"It failed"}"#;
        let script = Script::new(&rig, &[DONE, gives_up]).thinking(2, move |index| {
            if index == 0 {
                phone.borrow_mut().open_dialog("Not saved", "There is no space");
            }
        });
        assert_eq!(script.run(&rig).await.0, Outcome::NotDone { summary: "It failed".into() });
        assert!(matches!(rig.steps.borrow()[0].result, StepResult::NotCarriedOut(_)));
    });
}

#[test]
fn success_is_checked_against_until() {
    on_phone(Config::default(), async |mut rig| {
        rig.settings.until = Some("text:Battery".parse().unwrap());
        assert_eq!(failure(&Script::new(&rig, &[DONE]).run(&rig).await.0), "until_not_met");
        let (outcome, asked) = Script::new(&rig, &[DONE, &tap("Settings"), DONE]).run(&rig).await;
        assert_eq!((outcome, asked.len()), (done(), 3));
    });
}

#[test]
fn a_dark_phone_is_woken_but_not_after_the_model_turned_it_off() {
    on_phone(Config::default(), async |rig| {
        rig.phone.borrow_mut().lock();
        let replies = [&tap("Settings"), r#"{"action":"key","key":"POWER"}"#, DONE];
        let (outcome, asked) = Script::new(&rig, &replies).run(&rig).await;
        assert_eq!((outcome, rig.phone.borrow().state.awake), (done(), false));
        assert!(asked[2].pictures().is_empty());
    });
}

#[test]
fn r8_typing_the_same_words_between_missed_taps_ends_as_stuck() {
    on_phone(Config::default(), async |rig| {
        rig.open(Screen::NoteEditor);
        let typing = r#"{"action":"input_text","text":"tea"}"#;
        let misses = [1, 2, 3].map(|x| format!(r#"{{"action":"tap","x":{x},"y":5}}"#));
        let replies =
            [&tap("Title"), typing, &misses[0], typing, &misses[1], typing, &misses[2], typing];
        assert_eq!(Script::new(&rig, &replies).run(&rig).await.0, Outcome::Stuck);
        assert!(rig.phone.borrow().state.field(Field::NoteTitle).len() <= "teateatea".len());
    });
}

#[test]
fn taps_that_differ_and_change_nothing_end_as_stuck() {
    on_phone(Config::default(), async |rig| {
        let misses: Vec<_> =
            (1..20).map(|x| format!(r#"{{"action":"tap","x":{x},"y":5}}"#)).collect();
        let misses: Vec<_> = misses.iter().map(String::as_str).collect();
        assert_eq!(Script::new(&rig, &misses).run(&rig).await.0, Outcome::Stuck);
        assert_eq!(rig.hits().len(), 8);
    });
}

#[test]
fn typing_at_something_that_is_no_field_presses_nothing_and_overwrites_nothing() {
    on_phone(Config::default(), async |rig| {
        rig.open(Screen::Notes);
        let typing = r#"{"action":"input_text","text":"x","clear":true,"target":"«Edit note»"}"#;
        let replies = [&tap("Groceries"), &tap("Oats"), typing];
        assert_eq!(failure(&Script::new(&rig, &replies).run(&rig).await.0), "bad_value");
        assert_eq!(rig.hits().len(), 2);
        assert!(rig.phone.borrow().state.field(Field::NoteBody).starts_with("Oats"));
    });
}

#[test]
fn text_is_not_taken_for_absent_on_a_screen_that_cannot_be_read() {
    on_phone(Config::default(), async |mut rig| {
        rig.open(Screen::CanvasMenu);
        rig.settings.until = Some("!text:Play".parse().unwrap());
        assert_eq!(failure(&Script::new(&rig, &[DONE]).run(&rig).await.0), "cannot_tell");
    });
}

#[test]
fn a_message_withdraws_an_action_that_waits_for_a_yes() {
    on_phone(Config::default(), async |rig| {
        rig.answer.set(Answer::Yes);
        rig.answer_after.set(std::time::Duration::from_secs(20));
        let script = Script::new(&rig, &[&tap(at_checkout(&rig, false)), DONE]);
        let objection = async {
            rig.runtime.sleep(std::time::Duration::from_secs(10)).await;
            rig.thread.steer("No, do not pay");
        };
        let ((outcome, _), ()) = futures::join!(script.run(&rig), objection);
        assert_eq!((outcome, rig.questions.borrow().len(), orders(&rig)), (done(), 1, 0));
    });
}
