use std::{
    pin::pin,
    task::{Context, Waker},
};

use futures::executor::block_on;
use tapwire_ocr::Engine;
use tapwire_screen::{Frame, PictureRect};

use crate::fake::{Asked, DARK, Fake, LIGHT, SCRIBBLE, Screen, rect};

const ROWS: [[i32; 4]; 3] = [[20, 100, 120, 116], [20, 300, 320, 316], [20, 500, 220, 516]];

fn list(names: [u8; 3], scroll: i32) -> Frame {
    let row = |screen: Screen, (name, [left, top, right, bottom]): (u8, [i32; 4])| {
        screen.word(name, [left, top + scroll, right, bottom + scroll])
    };
    names.into_iter().zip(ROWS).fold(Screen::phone(), row).frame()
}

fn text(engine: &Engine<&Fake>, frame: &Frame, explained: &[PictureRect]) -> String {
    block_on(engine.read(frame, explained)).unwrap().into_iter().map(|line| line.text).collect()
}

fn read_once(frame: &Frame, explained: &[PictureRect]) -> (String, Asked) {
    let fake = Fake::default();
    (text(&Engine::new(&fake), frame, explained), fake.asked.take())
}

#[test]
fn lines_are_found_where_they_are_on_any_screen() {
    let screens = [(360, 800, LIGHT), (1440, 3120, DARK), (2400, 1080, LIGHT), (1600, 2560, DARK)];
    for (width, height, background) in screens {
        let (right, bottom) = (width as i32, height as i32);
        let words =
            [[0, 0, 150, 24], [60, 400, 300, 440], [right - 150, bottom - 24, right, bottom]];
        let screen = Screen::new(width, height, background);
        let frame = (1..).zip(words).fold(screen, |it, (name, at)| it.word(name, at)).frame();
        let lines = block_on(Engine::new(&Fake::default()).read(&frame, &[])).unwrap();
        assert_eq!(lines.iter().map(|line| &*line.text).collect::<String>(), "123", "{frame:?}");
        for (line, word) in lines.iter().zip(words.map(rect)) {
            assert!(line.bounds.contains_box(&word), "{line:?}");
            assert!(word.inflate(word.height(), word.height() / 4).contains_box(&line.bounds));
            assert!(frame.bounds().contains_box(&line.bounds));
        }
    }
}

#[test]
fn plain_areas_rules_and_scroll_bars_reach_no_model() {
    let screen = Screen::phone().fill(DARK, [0, 0, 360, 90]).fill(DARK, [0, 400, 360, 402]);
    assert_eq!(read_once(&screen.frame(), &[]), Default::default());

    let bar = Screen::phone().fill(DARK, [350, 0, 360, 800]).word(1, ROWS[0]).word(2, ROWS[2]);
    let (text, asked) = read_once(&bar.frame(), &[]);
    assert_eq!(text, "12");
    assert!(asked.detected_pixels < 360 * 800 / 8, "{asked:?}");
}

#[test]
fn neighbours_on_a_sheet_stay_apart() {
    let frame = Screen::phone().word(1, [260, 50, 360, 66]).word(2, [0, 700, 100, 716]).frame();
    assert_eq!(read_once(&frame, &[]).0, "12");
}

#[test]
fn the_words_of_large_text_are_detected_together() {
    let frame = Screen::phone().word(1, [20, 50, 80, 170]).word(2, [160, 50, 220, 170]).frame();
    let (text, asked) = read_once(&frame, &[]);
    assert_eq!(text, "12");
    assert!(asked.detected_pixels >= 224 * 160, "{asked:?}");
}

#[test]
fn a_lone_digit_that_the_detector_misses_is_read_but_no_picture() {
    let fake = Fake { blind: true, ..Fake::default() };
    let screen = Screen::phone().word(7, [50, 50, 70, 80]).word(SCRIBBLE, [200, 50, 230, 80]);
    assert_eq!(text(&Engine::new(&fake), &screen.word(1, [20, 300, 300, 600]).frame(), &[]), "7");
    assert_eq!(fake.asked.take().line_widths.len(), 2);
}

#[test]
fn explained_lines_cost_nothing_and_partly_explained_ones_are_read() {
    let frame = list([1, 2, 3], 0);
    let all = ROWS.map(|row| rect(row).inflate(4, 4));
    assert_eq!(read_once(&frame, &all), Default::default());
    assert_eq!(read_once(&frame, &[all[0], rect([10, 490, 100, 530])]).0, "23");
    assert_eq!(read_once(&frame, &[rect([-5, -5, 9999, 200]), rect([9, 9, 0, 0])]).0, "23");
}

#[test]
fn an_explained_line_between_others_is_not_read() {
    let lines = [[20, 100, 200, 110], [20, 118, 200, 128], [20, 136, 200, 146]];
    let frame = (1..).zip(lines).fold(Screen::phone(), |it, (name, at)| it.word(name, at)).frame();
    let (text, asked) = read_once(&frame, &[rect([18, 118, 90, 128]), rect([90, 118, 202, 128])]);
    assert_eq!((&*text, asked.line_widths.len()), ("13", 2));
}

#[test]
fn only_what_changed_is_read_again() {
    let fake = Fake::default();
    let engine = Engine::new(&fake);
    assert_eq!(text(&engine, &list([1, 2, 3], 0), &[]), "123");
    let whole = fake.asked.take();

    assert_eq!(text(&engine, &list([1, 2, 3], 0), &[]), "123");
    assert_eq!(text(&engine, &list([1, 2, 3], 0), &[rect([0, 0, 360, 200])]), "23");
    let scrolled = block_on(engine.read(&list([1, 2, 3], 37), &[])).unwrap();
    assert_eq!(scrolled[0].bounds.center().y, rect(ROWS[0]).center().y + 37);
    assert_eq!(fake.asked.take(), Asked::default());

    assert_eq!(text(&engine, &list([4, 2, 3], 0), &[]), "423");
    let part = fake.asked.take();
    assert_eq!(part.line_widths.len(), 1);
    assert!(part.detected_pixels < whole.detected_pixels / 2);

    engine.forget();
    text(&engine, &list([1, 2, 3], 0), &[]);
    assert_eq!(fake.asked.take(), whole);
}

#[test]
fn equal_lines_are_read_once_and_doubtful_ones_dropped() {
    let screen = Screen::phone().word(1, ROWS[0]).word(SCRIBBLE, ROWS[1]);
    let (text, asked) = read_once(&screen.word(1, [200, 600, 300, 616]).frame(), &[]);
    assert_eq!((&*text, asked.line_widths.len()), ("11", 2));
}

#[test]
fn a_doubtful_line_gets_one_more_look_and_the_surer_reading_wins() {
    let frame = Screen::phone().word(1, ROWS[0]).frame();
    for (second, expected) in [(0.8, "00"), (0.6, "O0")] {
        let fake = Fake { script: vec![("00", second), ("O0", 0.7)].into(), ..Fake::default() };
        assert_eq!(text(&Engine::new(&fake), &frame, &[]), expected);
        assert!(matches!(fake.asked.take().line_widths[..], [wide, narrow] if narrow < wide));
    }
}

#[test]
fn every_worker_gets_a_job_and_the_widest_goes_first() {
    let fake = Fake { workers: 2, ..Fake::default() };
    assert_eq!(text(&Engine::new(&fake), &list([1, 2, 3], 0), &[]), "123");
    let asked = fake.asked.take();
    assert_eq!(asked.most_running, 2);
    assert!(asked.line_widths.is_sorted_by(|first, second| first > second), "{asked:?}");
}

#[test]
fn a_dropped_read_starts_no_more_jobs_and_keeps_its_answers() {
    let (fake, frame) = (Fake::default(), list([1, 2, 3], 0));
    let engine = Engine::new(&fake);
    {
        let mut reading = pin!(engine.read(&frame, &[]));
        while fake.asked.borrow().line_widths.len() < 2 {
            assert!(reading.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_pending());
        }
    }
    assert_eq!(fake.asked.take().line_widths.len(), 2);
    assert_eq!(text(&engine, &frame, &[]), "123");
    let asked = fake.asked.take();
    assert_eq!((asked.detected_pixels, asked.line_widths.len()), (0, 2));
}

#[test]
fn a_failure_is_reported_and_not_remembered() {
    let (fake, frame) = (Fake { broken: true.into(), ..Fake::default() }, list([1, 2, 3], 0));
    let engine = Engine::new(&fake);
    let error = block_on(engine.read(&frame, &[])).unwrap_err();
    assert_eq!(error.to_string(), "OCR failed: it is out of memory.");
    fake.broken.take();
    assert_eq!(text(&engine, &frame, &[]), "123");
}

#[test]
fn noise_of_any_shape_is_read_within_bounds() {
    let mut seed = 7u32;
    for (width, height) in [(1, 1), (2, 900), (3, 3), (16_384, 9), (9, 16_384), (97, 131)] {
        let mut next = || {
            seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            (seed >> 24) as u8 | 0x90
        };
        let pixels = (0..width * height * 4).map(|_| next()).collect();
        let frame = Frame::from_rgba(width, height, pixels).unwrap();
        let fake = Fake::default();
        let lines = block_on(Engine::new(&fake).read(&frame, &[])).unwrap();
        assert!(lines.iter().all(|line| frame.bounds().contains_box(&line.bounds)));
        assert!(fake.asked.take().line_widths.iter().all(|width| *width <= 4096));
    }
}
