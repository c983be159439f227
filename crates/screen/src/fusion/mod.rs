//! Adds the text that only the pixels have to the elements of a tree.

mod handles;
mod known;
mod lines;

use std::{collections::BTreeMap, sync::Arc};

use known::{Known, Said};
use lines::Line;

use crate::{
    DeviceRect, Element, Elements, Layout, Mapping, Role, Source, TextLine, Tree,
    element::Kin,
    layout::sort_for_reading,
    reading::{Screen, words},
    touch::{Place, Surface},
};

/// A control with more lines than this, or higher than this share of the screen, is a panel: its
/// lines may be buttons of their own.
const MAX_LABEL_LINES: usize = 3;
const BUTTON_MAX_SHARE: i32 = 6;

impl Elements {
    /// The visible view, plus the text that only the pixels have as elements of their own. Text
    /// in a control with no label becomes its label. The tree's elements keep their handles.
    pub fn fused(
        tree: Option<&Tree>,
        layout: &Layout,
        lines: &[TextLine],
        mapping: &Mapping,
    ) -> Self {
        let screen = tree.map(|tree| Screen::read(tree, layout));
        let layout = screen.as_ref().map_or(*layout, |screen| screen.layout);
        let mut fused =
            screen.map(|screen| Self::of(&screen, &screen.reading_order())).unwrap_or_default();
        let dialog = tree.and_then(|tree| dialog(tree, &layout));
        let known = Known::of(&fused);
        let mut by_control: BTreeMap<Option<usize>, Vec<(Line, Said)>> = BTreeMap::new();
        for line in lines::worth_reading(lines, &layout, mapping) {
            let control = fused.control_under(&line);
            let said = known.says(&line);
            if said != Said::Exactly
                && control.is_none_or(|at| line.belongs_on(&fused.elements[at]))
            {
                by_control.entry(control).or_default().push((line, said));
            }
        }

        let surface = Arc::new(Surface { controls: Vec::new(), layout });
        let (mut listed, mut unlisted) = (Vec::new(), Vec::new());
        for (control, lines) in by_control {
            let parent = control.filter(|at| *at < fused.listed);
            let mut button = control.map(|at| &mut fused.elements[at]).filter(|control| {
                lines.len() <= MAX_LABEL_LINES
                    && control.bounds.height() <= layout.size.height / BUTTON_MAX_SHARE
                    && !control.class.ends_with("WebView")
            });
            let is_nameless = parent.is_some()
                && button.as_ref().is_some_and(|one| one.label.is_empty() && one.value.is_none());
            for (line, said) in lines {
                match (&mut button, said) {
                    (Some(button), Said::No) if is_nameless => {
                        words::append(&mut button.label, &line.text);
                        button.gathered = true;
                        button.confidence =
                            Some(line.confidence.min(button.confidence.unwrap_or(1.0)));
                    }
                    // A tap on the dimmed page behind a dialog only closes the dialog.
                    (None, Said::No)
                        if dialog.is_some_and(|d| !d.contains(line.bounds.center())) =>
                    {
                        let reach = line.bounds;
                        unlisted.push(element(line, reach, None, &surface));
                    }
                    (button, Said::No) => {
                        let reach = button.as_ref().map_or(line.surroundings(), |one| one.bounds);
                        listed.push(element(line, reach, parent, &surface));
                    }
                    // "Pay now" is nearly "Play now": not worth listing, but a finger must find it.
                    (Some(button), _) => {
                        unlisted.push(element(line, button.bounds, parent, &surface))
                    }
                    (None, _) => {}
                }
            }
        }
        fused.elements.extend(unlisted);
        fused.insert(listed);
        fused
    }

    /// The position of the topmost control, short of a whole page, at the middle of a line.
    fn control_under(&self, line: &Line) -> Option<usize> {
        let controls = self.elements.iter().enumerate().filter(|(_, one)| {
            let is_control = one.role.is_control() && one.place.reachable && !one.place.container;
            is_control && one.bounds.contains(line.bounds.center())
        });
        controls.max_by_key(|(_, control)| control.place.height).map(|(at, _)| at)
    }

    /// Lists `read` among the others, in reading order.
    fn insert(&mut self, read: Vec<Element>) {
        if read.is_empty() {
            return;
        }
        let before = self.elements.len();
        self.elements.extend(read);
        let mut order: Vec<_> = (0..self.listed).chain(before..self.elements.len()).collect();
        sort_for_reading(&mut order, |at| self.elements[at].bounds);
        let unlisted = std::mem::replace(&mut self.listed, order.len())..before;
        let mut positions = vec![0; self.elements.len()];
        for (position, at) in order.into_iter().chain(unlisted).enumerate() {
            positions[at] = position;
        }
        let mut placed: Vec<_> = positions.iter().zip(self.elements.drain(..)).collect();
        placed.sort_by_key(|(position, _)| **position);
        self.elements.extend(placed.into_iter().map(|(_, element)| element));
        for Element { parent, kin, .. } in &mut self.elements {
            for link in [parent, &mut kin.listed_as, &mut kin.named_by] {
                *link = link.map(|at| positions[at]);
            }
        }
        self.name_read_text();
    }
}

/// The bounds of a tree whose windows reach neither side of the screen.
fn dialog(tree: &Tree, layout: &Layout) -> Option<DeviceRect> {
    let roots =
        tree.nodes().iter().filter(|node| node.parent.is_none() && node.displayed != Some(false));
    let all = roots.map(|root| root.bounds).reduce(|all, one| all.union(&one))?;
    Some(all).filter(|all| !all.is_empty() && all.min.x > 0 && all.max.x < layout.size.width)
}

fn element(
    line: Line,
    reach: DeviceRect,
    parent: Option<usize>,
    surface: &Arc<Surface>,
) -> Element {
    Element {
        handle: String::new(),
        role: Role::Text,
        class: String::new(),
        text: Some(line.text.clone()),
        content_desc: None,
        resource_id: None,
        package: None,
        label: line.text,
        value: None,
        bounds: line.bounds,
        clickable: None,
        enabled: None,
        focused: None,
        checkable: None,
        checked: None,
        selected: None,
        scrollable: None,
        long_clickable: None,
        password: None,
        covered: false,
        parent,
        source: Source::Ocr,
        confidence: Some(line.confidence),
        place: Place {
            // It was seen, so nothing lies on it.
            height: usize::MAX,
            shown: true,
            reachable: true,
            container: false,
            reach: reach.union(&line.bounds),
            surface: surface.clone(),
        },
        kin: Kin::default(),
        gathered: false,
    }
}
