//! Shows what OCR adds to a saved screen, and draws its marks.
//!
//! `cargo run -p tapwire-screen --example fuse -- DUMP PICTURE LINES OUT.png`, where LINES is a line of
//! `tapwire ocr`.

use std::{error::Error, fs};

use tapwire_screen::{Elements, Frame, Layout, Mapping, PictureRect, TextLine, Tree};

#[derive(serde::Deserialize)]
struct Reading {
    lines: Vec<Line>,
}

#[derive(serde::Deserialize)]
struct Line {
    text: String,
    bounds: [f32; 4],
}

fn main() -> Result<(), Box<dyn Error>> {
    let paths: Vec<_> = std::env::args().skip(1).collect();
    let [dump, picture, lines, out] = &paths[..] else { return Err("give four files".into()) };
    let (tree, frame) = (Tree::parse(&fs::read(dump)?)?, Frame::decode(&fs::read(picture)?)?);
    let reading: Reading = serde_json::from_slice(&fs::read(lines)?)?;
    let lines = reading.lines.into_iter().map(|Line { text, bounds }| {
        let [left, top, right, bottom] = bounds.map(|edge| edge as i32);
        let bounds = PictureRect::new((left, top).into(), (right, bottom).into());
        TextLine { text, bounds, confidence: 1.0 }
    });
    let layout = Layout::of_size(frame.size().cast_unit());
    let mapping = Mapping { picture: frame.size(), device: layout.size };
    let elements = Elements::fused(Some(&tree), &layout, &lines.collect::<Vec<_>>(), &mapping);
    let read = elements.iter().filter(|element| element.confidence.is_some());
    let read: Vec<_> = read.map(|element| &element.label).collect();
    println!("poor: {}, read: {read:?}", tree.is_poor(&layout));
    Ok(fs::write(out, frame.marked(&elements, &mapping).png()?)?)
}
