//! Prints the listing of saved UI dumps, and times the work on dumps and screenshots.
//!
//! `cargo run --release -p tapwire-screen --example screen -- FILE...`

use std::{error::Error, hint::black_box, time::Instant};

use tapwire_screen::{Elements, Frame, Layout, Mapping, Tree};

fn main() -> Result<(), Box<dyn Error>> {
    for path in std::env::args().skip(1) {
        let bytes = std::fs::read(&path)?;
        println!("# {path}");
        if path.ends_with(".png") || path.ends_with(".jpg") {
            picture(&bytes)
        } else {
            dump(&bytes)
        }?;
    }
    Ok(())
}

fn dump(bytes: &[u8]) -> Result<(), Box<dyn Error>> {
    let tree = timed("parse", || Tree::parse(bytes))?;
    let layout = Layout::of_size(tree.extent());
    let elements = timed("elements", || Elements::visible(&tree, &layout));
    let mapping = Mapping { picture: layout.size.cast_unit(), device: layout.size };
    println!("{}", timed("listing", || elements.listing(&mapping, usize::MAX)));
    Ok(())
}

fn picture(bytes: &[u8]) -> Result<(), Box<dyn Error>> {
    let frame = timed("decode", || Frame::decode(bytes))?;
    let (size, all) = (frame.size().to_u32(), frame.bounds());
    let same = frame.clone();
    let inverse = frame.pixels().iter().map(|byte| !byte).collect();
    let inverse = Frame::from_rgba(size.width, size.height, inverse)?;
    timed("fingerprint", || frame.fingerprint(all));
    timed("compare, same", || frame.changes_from(&same, all));
    timed("compare, all changed", || frame.changes_from(&inverse, all));
    let small = timed("shrink", || frame.shrunk_to(1280, 720));
    timed("jpeg", || small.jpeg(80))?;
    Ok(())
}

/// Reports the fastest of several runs.
fn timed<T>(name: &str, work: impl Fn() -> T) -> T {
    let run = |_| {
        let start = Instant::now();
        black_box(work());
        start.elapsed()
    };
    eprintln!("{name}: {:.2?}", (0..10).map(run).min().unwrap_or_default());
    work()
}
