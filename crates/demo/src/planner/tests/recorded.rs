//! Four screens of a Pixel: home, Settings, its network page, and that page in airplane mode.

use tapwire_screen::{Elements, Layout, Mapping, Tree};

use super::{Planner, ask};

/// What the planner does on each screen in turn: the title of what it taps, or how it ends.
fn walk(task: &str, screens: usize) -> Option<Vec<String>> {
    let mut planner = Planner::default();
    let step = |number: u32| {
        let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/recordings/screens");
        let xml = std::fs::read(format!("{folder}/pixel-airplane-0{number}.xml")).ok()?;
        let tree = Tree::parse(&xml).unwrap();
        let elements = Elements::visible(&tree, &Layout::of_size(tree.extent()));
        let mapping = Mapping { picture: (576, 1280).into(), device: tree.extent() };
        let app = elements[0].package.as_deref().unwrap();
        let reply =
            ask(&mut planner, task, number, "done.", app, &elements.listing(&mapping, 6000));
        Some(match reply["target"].as_str() {
            Some(handle) => {
                elements.by_handle(handle).unwrap().label.split(" | ").next()?.to_owned()
            }
            None => format!("success: {}", reply["success"]),
        })
    };
    (1..).take(screens).map(step).collect()
}

#[test]
fn it_finds_its_way_on_a_real_phone() {
    let network = "Network & internet";
    for (task, expected) in [
        (
            "Open Settings, go to network and turn on airplane mode",
            &["Settings", network, "Airplane mode", "success: true"][..],
        ),
        ("Open Settings and go to Network and internet", &["Settings", network, "success: true"]),
        // On this phone Wi-Fi lies one page further, where the recording does not go.
        ("Open Settings and go to Wi-Fi", &["Settings", network, "Internet"]),
    ] {
        let Some(walked) = walk(task, expected.len()) else {
            return println!("skipped: ../shared is absent");
        };
        assert_eq!(walked, expected, "{task}");
    }
}
