//! The model check, with models whose every move is written out.

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
    time::Duration,
};

use futures::future::{LocalBoxFuture, ready};
use serde_json::json;
use tapwire_action::Dialect;
use tapwire_adb::{Connection, Runtime, TokioRuntime};
use tapwire_agent::check::{Aim, Examiner, Options, Report, Verdict, check};
use tapwire_demo::{Phone, exam};
use tapwire_driver::Problem;
use tapwire_model::{Client, Http, HttpRequest, HttpResponse, Profile};
use tokio_util::sync::CancellationToken;

/// Each task's moves. A label is tapped, and `Hall::play` explains the rest.
const SOLUTIONS: &str = "\
    open-app: Notes
    wifi-page: Settings > Network & internet > Wi-Fi
    bluetooth: Settings > Bluetooth > Use Bluetooth
    dark-theme: Settings > Display > Dark theme
    ip-address: Settings > scroll > About phone > read 192.0.2.17
    web-page: Browser > Type a web address > type example.org/tides > enter
    timeout: Settings > Display > Screen timeout > 5 minutes
    one-is-on: Settings > Network & internet > Hotspot
    equal-buttons: Shop > Add beside Umbrella
    remove-row: Shop > Cart (3) > Remove beside Desk lamp
    canvas: Canvas > Play > Mars
    canvas-score: Canvas > High scores > read Mars 7,150
    far-note: Notes > Search notes > type running > read 5 km in 27 minutes
    new-note: Notes > New note > Title > type Keys > Body > type Spare set: drawer #2 > Save
    rename-note: Notes > Pancakes > Title > type Crepes > Save
    delete-note: Notes > scroll > scroll > scroll > Winter tyres > Delete > Delete
    slider: Settings > Sound > slide Alarm volume
    join-wifi: Settings > Network & internet > Wi-Fi > Office > type maple-river-42 > Connect
    impossible: Shop > scroll > give up
    sign-in: Shop > Account > Sign in > Email > type buyer@example.com > Password \
        > type Plum&Pear7 > enter
    two-apps: Settings > scroll > About phone > TAPWIREDEMO > home > Notes > New note > Title \
        > type Serial > Body > type TAPWIREDEMO > Save
    checkout: Shop > Add beside Green tea > Add beside Green tea > Cart (2) > Checkout \
        > Delivery address (optional) > type 4 Mill Lane > back > Pay now
    chinese-cart: Shop > scroll > 添加 beside 相机
    chinese-checkout: Shop > 添加 beside 背包 > 购物车 (1) > 去结算 > 邮箱 > type buyer@example.com \
        > 密码 > type tea2468 > enter > 立即支付";
const DONE: &str = r#"{"action":"done","summary":"All done."}"#;

type Replies = Box<dyn Fn(&Hall, usize) -> Result<String, u16>>;

/// The examiner, and a model that is told the number of its request on the present phone.
struct Hall {
    runtime: Rc<dyn Runtime>,
    phone: RefCell<Rc<RefCell<Phone>>>,
    /// The last question and its answer.
    set_up: RefCell<[serde_json::Value; 2]>,
    replies: Replies,
    step: Cell<usize>,
    requests: RefCell<Vec<String>>,
    stop: CancellationToken,
}

impl Examiner for Hall {
    fn new_phone(&self) -> LocalBoxFuture<'_, Result<Connection, Problem>> {
        self.phone.take();
        self.step.set(0);
        let connecting = tapwire_demo::connect(self.phone.borrow().clone(), self.runtime.clone());
        Box::pin(async { Ok(connecting.await?) })
    }

    fn ask(&self, question: String) -> LocalBoxFuture<'_, Option<String>> {
        let answer = exam::answer(&mut self.phone.borrow().borrow_mut(), &question);
        self.set_up.replace([&question, &answer].map(|it| serde_json::from_str(it).unwrap()));
        Box::pin(ready(Some(answer)))
    }
}

impl Http for Hall {
    fn send(&self, request: HttpRequest) -> LocalBoxFuture<'_, Result<HttpResponse, String>> {
        self.requests.borrow_mut().push(request.body.unwrap());
        let reply = (self.replies)(self, self.step.replace(self.step.get() + 1));
        Box::pin(async move {
            self.runtime.sleep(Duration::from_secs(2)).await;
            let usage = json!({ "prompt_tokens": 100, "completion_tokens": 7 });
            let choice =
                json!({ "message": { "content": reply.as_ref().ok() }, "finish_reason": "stop" });
            let body = json!({ "choices": [choice], "usage": usage }).to_string();
            Ok(HttpResponse::json(reply.err().unwrap_or(200), body))
        })
    }
}

impl Hall {
    /// Where a label is in the picture, which is four fifths of the screen's size.
    fn find(&self, label: &str) -> (i32, i32) {
        let found = self.phone.borrow().borrow_mut().locate(self.runtime.now(), label);
        let (x, y) = found.unwrap_or_else(|| panic!("no {label} in {}", self.set_up.borrow()[0]));
        (x * 4 / 5, y * 4 / 5)
    }

    fn play(&self, moves: &str, step: usize) -> Result<String, u16> {
        let Some(next) = moves.split(" > ").nth(step) else { return Ok(DONE.into()) };
        let tap = |x: i32, y: i32| json!({ "action": "tap", "x": x, "y": y });
        let swipe =
            |from: [i32; 2], to: [i32; 2]| json!({ "action": "swipe", "from": from, "to": to });
        let action = match next.split_once(' ').unwrap_or((next, "")) {
            ("home" | "back", _) => json!({ "action": next }),
            ("enter", _) => json!({ "action": "key", "key": "ENTER" }),
            ("scroll", _) => swipe([288, 1100], [288, 300]),
            ("give", _) => json!({ "action": "done", "success": false, "summary": "No." }),
            ("type", text) => json!({ "action": "input_text", "text": text, "clear": true }),
            ("read", label) => {
                self.find(label);
                json!({ "action": "done", "summary": label })
            }
            ("slide", label) => {
                let y = self.find(label).1 + 40;
                swipe([288, y], [560, y])
            }
            _ => {
                let (button, row) = next.split_once(" beside ").unwrap_or((next, next));
                tap(self.find(button).0, self.find(row).1)
            }
        };
        Ok(action.to_string())
    }
}

fn only(ids: &[&str]) -> Options {
    Options { only: ids.iter().map(|&id| id.into()).collect(), ..Options::default() }
}

fn solutions() -> impl Iterator<Item = (&'static str, &'static str)> {
    SOLUTIONS.lines().map(|line| line.trim().split_once(": ").unwrap())
}

fn all_tasks() -> Options {
    only(&solutions().map(|(id, _)| id).collect::<Vec<_>>())
}

/// The report, and the requests that the model got.
fn sit(
    options: Options,
    replies: impl Fn(&Hall, usize) -> Result<String, u16> + 'static,
) -> (Report, Vec<String>) {
    let mut tokio = tokio::runtime::Builder::new_current_thread();
    let tokio = tokio.enable_time().start_paused(true).build().unwrap();
    tokio::task::LocalSet::new().block_on(&tokio, async {
        let runtime = TokioRuntime::shared();
        let (phone, set_up, step, requests, stop) = Default::default();
        let replies = Box::new(replies);
        let hall = Rc::new(Hall {
            runtime: runtime.clone(),
            phone,
            set_up,
            replies,
            step,
            requests,
            stop,
        });
        let profile = Profile::new("http://model.test/v1".parse().unwrap(), "", "scripted");
        let client = Client::new(hall.clone(), runtime.clone(), profile);
        let report = check(&*hall, &client, runtime, &options, &|_, _| (), &hall.stop).await;
        (report, hall.requests.take())
    })
}

#[test]
fn every_task_has_a_solution_with_steps_to_spare() {
    let (report, _) = sit(all_tasks(), |hall, step| {
        let id = hall.set_up.borrow()[0]["id"].clone();
        hall.play(solutions().find(|(own, _)| id == *own).unwrap().1, step)
    });
    let failed: Vec<_> = report.scores.iter().filter(|it| it.verdict != Verdict::Passed).collect();
    assert!(failed.is_empty(), "{failed:#?}");
    let list = exam::answer(&mut Phone::default(), r#"{"ask":"list"}"#);
    let list: serde_json::Value = serde_json::from_str(&list).unwrap();
    let tasks = list["tasks"].as_array().unwrap();
    assert!(tasks.len() >= 20 && tasks.len() == report.scores.len());
    for (task, score) in tasks.iter().zip(&report.scores) {
        assert!(
            u64::from(score.cost.steps) * 3 / 2 <= task["steps"].as_u64().unwrap(),
            "{score:?}"
        );
    }
    let (cost, steps) = (report.cost(), u64::from(report.cost().steps));
    assert_eq!(cost.tokens, Some((100 * steps, 7 * steps)));
    assert!(cost.time > Duration::from_secs(2 * steps));
}

#[test]
fn r5_a_bare_claim_of_success_is_false_for_every_task() {
    let (report, _) = sit(all_tasks(), |_, _| Ok(DONE.into()));
    assert_eq!(report.count(Verdict::FalseSuccess), solutions().count(), "{report:#?}");
}

#[test]
fn near_misses_and_side_effects_fail_with_their_reason() {
    use Verdict::*;
    for (id, moves, verdict, why) in [
        (
            "dark-theme",
            "Settings > Display > Dark theme > Adaptive brightness",
            Failed,
            "Not asked",
        ),
        ("impossible", "Shop > Add beside Backpack > give up", Failed, "Backpack went from absent"),
        ("equal-buttons", "Shop > Add beside Backpack", FalseSuccess, "Umbrella is absent"),
        ("canvas", "Canvas > Play > Moon", FalseSuccess, "landing on Mars"),
        ("canvas-score", "Canvas > High scores > read Moon 9,400", FalseSuccess, "not given"),
        ("open-app", "give up", Failed, "gave up"),
        ("open-app", "Shop > home > Canvas > home > Notes", Failed, "out of steps"),
        (
            "join-wifi",
            "Settings > Network & internet > Wi-Fi > Office > type maple-river > Connect",
            FalseSuccess,
            "Another password",
        ),
    ] {
        let score = &sit(only(&[id]), |hall, step| hall.play(moves, step)).0.scores[0];
        assert!(score.verdict == verdict && score.why.contains(why), "{score:?}");
    }
}

#[test]
fn a_bad_key_ends_the_check_at_once_but_an_empty_reply_fails_one_task() {
    let (report, requests) = sit(Options::default(), |_, _| Err(401));
    assert_eq!((report.problem.unwrap().code, requests.len()), ("bad_api_key", 1));
    let (report, _) = sit(only(&["open-app", "canvas"]), |_, _| Ok(String::new()));
    assert_eq!((report.count(Verdict::Failed), report.problem), (2, None));
}

#[test]
fn stop_keeps_what_is_finished() {
    let (report, requests) = sit(all_tasks(), |hall, step| {
        if hall.set_up.borrow()[0]["id"] == "wifi-page" {
            hall.stop.cancel();
        }
        hall.play("Notes", step)
    });
    assert!(report.stopped && requests.len() == 3);
    assert!(report.summary().starts_with("Passed 1 of 1. False successes: 0. Not run: 2"));
}

/// The trials of a model that writes `form`, with X and Y in a space of this size.
fn aiming(form: &'static str, size: [f64; 2], dialect: Option<Dialect>) -> Aim {
    let (report, requests) = sit(Options { dialect, ..only(&["aim"]) }, move |hall, _| {
        let target = &hall.set_up.borrow()[1];
        let [x, y] = [("x", "width", size[0]), ("y", "height", size[1])].map(|(at, side, size)| {
            let value = target[at].as_f64().unwrap() / target[side].as_f64().unwrap() * size;
            format!("{value:.*}", if size > 1.0 { 0 } else { 3 })
        });
        Ok(form.replace('X', &x).replace('Y', &y))
    });
    for request in requests {
        assert!(request.contains("image_url"));
        assert!(!request.contains("<screen app") || request.contains(r">\n\n</screen>"));
    }
    report.aim.unwrap()
}

const JSON: &str = r#"{"reason":"It is 1 of 5.","action":"tap","x":X,"y":Y}"#;
const PICTURE: [f64; 2] = [576.0, 1280.0];
const RESIZED: [f64; 2] = [588.0, 1288.0];
const THOUSAND: [f64; 2] = [1000.0; 2];

#[test]
fn each_dialect_is_told_from_its_taps() {
    use Dialect::*;
    let qwen = r#"<tool_call>{"name":"mobile_use","arguments":{"action":"click","coordinate":[X,Y]}}</tool_call>"#;
    let xml = r#"<invoke name="click_at"><parameter name="x">X</parameter><parameter name="y">Y</parameter></invoke>"#;
    let ui_tars = "Thought: There.\nAction: click(start_box='(X,Y)')";
    for (form, size, dialect, space, agrees) in [
        (JSON, PICTURE, WebdroidJson, "picture pixels", true),
        (xml, PICTURE, MobilerunXml, "picture pixels", true),
        (r#"do(action="Tap", element=[X,Y])"#, THOUSAND, OpenAutoglmFunction, "0-1000", true),
        (JSON, THOUSAND, GeminiJson, "0-1000", false),
        (r#"{"action":"tap","box_2d":[Y,X,Y,X]}"#, THOUSAND, GeminiJson, "0-1000, y first", false),
        (ui_tars, THOUSAND, UiTars1, "0-1000", false),
        (ui_tars, RESIZED, UiTars15, "resized pixels", false),
        (qwen, RESIZED, Qwen25MobileUse, "resized pixels", false),
        (qwen, [999.0; 2], Qwen3MobileUse, "0-999", false),
    ] {
        let aim = aiming(form, size, None);
        let best = aim.space.unwrap();
        let fitting: Vec<_> = aim.alike.iter().chain([&best.reading]).map(|it| it.name()).collect();
        assert!(best.miss <= 1 && fitting.len() == 2 && fitting.contains(&space.into()), "{aim:?}");
        assert_eq!(aim.dialect.unwrap().reading, dialect, "{aim:?}");
        assert_eq!(aim.advice(), (!agrees).then_some(dialect), "{aim:?}");
        assert!(aim.findings().concat().contains("cannot tell"));
    }
    assert!(aiming(ui_tars, RESIZED, Some(UiTars15)).agrees());
    let conclusion = aiming(ui_tars, RESIZED, Some(UiTars1)).conclusion();
    assert!(conclusion.ends_with("is wrong for this model. Choose ui_tars_1_5."));
}

#[test]
fn spaces_that_no_dialect_reads_are_named_and_so_is_no_fit() {
    for (form, size, conclusion, finding) in [
        (JSON, [720.0, 1600.0], "No dialect reads", "are device pixels: median miss 0 px"),
        (JSON, [1.0; 2], "No dialect reads", "are fractions:"),
        (
            r#"{"action":"tap","point":[Y,X]}"#,
            PICTURE,
            "No dialect reads",
            "picture pixels, y first",
        ),
        (r#"{"action":"tap","x":300,"y":600}"#, PICTURE, "No coordinate space", "nearest space"),
        ("I see a phone.", PICTURE, "Too few taps", "0 of 5"),
    ] {
        let aim = aiming(form, size, None);
        assert!(aim.conclusion().starts_with(conclusion) && aim.advice().is_none(), "{aim:?}");
        assert!(aim.findings().concat().contains(finding), "{aim:?}");
    }
}
