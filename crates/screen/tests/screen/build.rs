//! Writes small trees for a 1080x2400 screen.

use tapwire_screen::{DeviceRect, Element, Elements, Layout, Mapping, TextLine, Tree};

pub const SCREEN: [i32; 4] = [0, 0, 1080, 2400];
pub const TAP: &str = r#"clickable="true""#;

pub fn rect([left, top, right, bottom]: [i32; 4]) -> DeviceRect {
    DeviceRect::new((left, top).into(), (right, bottom).into())
}

pub fn layout() -> Layout {
    Layout::of_size((1080, 2400).into())
}

pub fn with_keyboard() -> Layout {
    Layout { keyboard: Some(rect([0, 1500, 1080, 2400])), ..layout() }
}

pub fn mapping() -> Mapping {
    Mapping { picture: (540, 1200).into(), device: layout().size }
}

pub fn node(class: &str, [l, t, r, b]: [i32; 4], attributes: &str, children: &[String]) -> String {
    let children = children.concat();
    format!(
        r#"<node class="android.widget.{class}" package="org.example" bounds="[{l},{t}][{r},{b}]" {attributes}>{children}</node>"#
    )
}

pub fn text(words: &str, at: [i32; 4]) -> String {
    node("TextView", at, &format!(r#"text="{words}""#), &[])
}

pub fn button(words: &str, at: [i32; 4]) -> String {
    node("Button", at, &format!(r#"text="{words}" {TAP}"#), &[])
}

pub fn list(rows: &[String]) -> String {
    node("RecyclerView", [0, 200, 1080, 2400], r#"scrollable="true""#, rows)
}

/// A clickable row 200 high, with a title, a summary and whatever stands at its right.
pub fn row(top: i32, title: &str, summary: &str, right: &[String]) -> String {
    let texts = [
        text(title, [40, top + 20, 500, top + 100]),
        text(summary, [40, top + 100, 700, top + 180]),
    ];
    node("LinearLayout", [0, top, 1080, top + 200], TAP, &[&texts, right].concat())
}

/// Where a switch or a button stands in the row at `top`.
pub fn right_of(top: i32) -> [i32; 4] {
    [880, top + 50, 1040, top + 150]
}

pub fn dump(children: &[String]) -> String {
    format!(r#"<hierarchy rotation="0">{}</hierarchy>"#, node("FrameLayout", SCREEN, "", children))
}

pub fn tree(children: &[String]) -> Tree {
    Tree::parse(dump(children).as_bytes()).unwrap()
}

pub fn visible(children: &[String]) -> Elements {
    Elements::visible(&tree(children), &layout())
}

pub fn labels(elements: &Elements) -> Vec<&str> {
    elements.iter().map(|element| &*element.label).collect()
}

/// The first control with this label, or else the first of anything.
#[track_caller]
pub fn named<'a>(elements: &'a Elements, label: &str) -> &'a Element {
    let matches = elements.iter().filter(|element| element.label == label);
    let found = matches.min_by_key(|element| !element.role.is_control());
    found.unwrap_or_else(|| panic!("no {label:?} in {:?}", labels(elements)))
}

/// A line read at this place on the screen, from a picture of half its size.
pub fn line(words: &str, at: [i32; 4]) -> TextLine {
    TextLine { text: words.into(), bounds: mapping().rect_to_picture(rect(at)), confidence: 0.98 }
}

pub fn fused(children: &[String], lines: &[TextLine]) -> Elements {
    Elements::fused(Some(&tree(children)), &layout(), lines, &mapping())
}
