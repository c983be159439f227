//! OCR carries a step when the tree cannot, and costs nothing when it can.

use std::{cell::RefCell, rc::Rc, time::Duration};

use futures::future::LocalBoxFuture;
use tapwire_adb::Runtime;
use tapwire_demo::{Config, Delays, Phone, Screen, planner::PlannerHttp};
use tapwire_driver::{Need, Problem, TextReader};
use tapwire_screen::{Frame, PictureRect, TextLine};

use crate::{
    rig::{Rig, on_phone},
    script::{DONE, Script, done, tap},
};

/// Reads the given words wherever the phone draws them, and takes its time.
pub struct Eyes {
    phone: Rc<RefCell<Phone>>,
    runtime: Rc<dyn Runtime>,
    words: &'static [&'static str],
    time: Duration,
    /// How many boxes each read was told to leave out.
    reads: RefCell<Vec<usize>>,
}

impl Eyes {
    pub fn on(rig: &Rig, words: &'static [&'static str], seconds: u64) -> Rc<Self> {
        let (phone, runtime) = (rig.phone.clone(), rig.runtime.clone());
        let time = Duration::from_secs(seconds);
        let eyes = Rc::new(Self { phone, runtime, words, time, reads: RefCell::default() });
        rig.driver.set_reader(Some(eyes.clone()));
        eyes
    }
}

impl TextReader for Eyes {
    fn read(
        &self,
        _: Rc<Frame>,
        explained: Vec<PictureRect>,
    ) -> LocalBoxFuture<'_, Result<Vec<TextLine>, Problem>> {
        self.reads.borrow_mut().push(explained.len());
        let lines = self.words.iter().filter_map(|&word| {
            let centre = self.phone.borrow_mut().locate(self.runtime.now(), word)?.into();
            let bounds = PictureRect::new(centre, centre).inflate(word.len() as i32 * 9, 18);
            Some(TextLine { text: word.into(), bounds, confidence: 0.99 })
        });
        let lines = lines.collect();
        Box::pin(async {
            self.runtime.sleep(self.time).await;
            Ok(lines)
        })
    }
}

fn realistic() -> Config {
    Config { delays: Delays::realistic(), ..Config::default() }
}

#[test]
fn a_task_is_done_in_an_app_with_an_empty_tree() {
    on_phone(Config::default(), async |rig| {
        Eyes::on(&rig, &["Play", "High scores", "Quit", "Moon", "Mars", "Main menu"], 1);
        let planner = Rc::new(PlannerHttp::default());
        let outcome = rig.run_task("Open Canvas, tap Play and tap Mars", planner).await;
        assert_eq!(rig.screen(), Screen::CanvasGame, "{outcome:?}");
        assert!(rig.questions.borrow().is_empty());
    });
}

#[test]
fn a_step_does_not_wait_for_ocr_when_the_tree_is_good() {
    on_phone(realistic(), async |rig| {
        Eyes::on(&rig, &[], 20);
        rig.open(Screen::Settings);
        assert_eq!(Script::new(&rig, &[&tap("Network"), DONE]).run(&rig).await.0, done());
        assert!(rig.runtime.now() < Duration::from_secs(10));
    });
}

#[test]
fn ocr_works_while_the_dump_runs_and_only_once_for_a_screen() {
    on_phone(realistic(), async |rig| {
        let eyes = Eyes::on(&rig, &["Play"], 1);
        rig.open(Screen::CanvasMenu);
        for _ in 0..2 {
            let began = rig.runtime.now();
            let screen = rig.driver.observe(Need::Elements).await.unwrap();
            assert!(screen.elements.iter().any(|element| element.label == "Play"));
            assert!(rig.runtime.now() - began < Duration::from_secs(3));
        }
        assert_eq!(eyes.reads.borrow().len(), 1);
    });
}

#[test]
fn ocr_leaves_out_what_a_tree_at_hand_explains() {
    on_phone(Config::default(), async |rig| {
        rig.open(Screen::Settings);
        let screen = rig.driver.observe(Need::Tree).await.unwrap();
        let eyes = Eyes::on(&rig, &[], 1);
        assert!(rig.driver.with_text(screen).await.text.is_some());
        assert!(eyes.reads.borrow()[0] > 10);
    });
}

#[test]
fn r12_ocr_carries_a_screen_that_never_rests_without_the_dumps_ten_seconds() {
    let mut config = realistic();
    config.faults.never_idle = true;
    on_phone(config, async |rig| {
        Eyes::on(&rig, &["Battery"], 1);
        rig.open(Screen::Settings);
        let (outcome, asked) = Script::new(&rig, &[&tap("Battery"), DONE]).run(&rig).await;
        assert_eq!((outcome, rig.screen()), (done(), Screen::Battery));
        assert!(asked[0].text().contains("only text that was read from the picture"));
        assert!(rig.steps.borrow()[0].timing.look < Delays::realistic().dump_limit);
    });
}
