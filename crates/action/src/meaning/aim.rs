//! Where a finger goes: coordinates, elements and directions.

use tapwire_screen::{DevicePoint, DeviceRect, Element};

use super::{
    excerpt,
    reader::{Names, Reader},
};
use crate::{
    Action, Dialect, ErrorKind,
    space::{ModelPlace, Space, on_screen},
    syntax::Value,
};

/// The named fields of a swipe's two ends.
const FROM: [&str; 2] = ["fromX", "fromY"];
const TO: [&str; 2] = ["toX", "toY"];

impl<'a> Reader<'a> {
    /// Whether the call names an element. An index belongs to mobilerun alone.
    pub fn aims_by_element(&self) -> bool {
        self.remark(&["target"]).is_some()
            || self.dialect == Dialect::MobilerunXml && self.has(&["index"])
    }

    pub fn element(&self) -> Option<&'a Element> {
        let Some(elements) = self.view.elements else {
            let message = "There is no element list for this screen. Aim by coordinates.";
            return self.fail(ErrorKind::NeedsElement, message);
        };
        if let Some(handle) = self.remark(&["target"]) {
            return elements.by_handle(handle.trim()).ok().or_else(|| {
                let wanted = format!("a handle in the current list, not {}", excerpt(&handle));
                self.bad("target", &wanted)
            });
        }
        let index = self.whole(&["index"], 0)?;
        elements.get(index as usize).or_else(|| self.bad("index", "in the current element list"))
    }

    pub fn centre_of(&self, element: &Element) -> DevicePoint {
        let centre = element.center().to_f64();
        on_screen(centre.x, centre.y, self.view.mapping.device)
    }

    /// The point of a tap or a press, in whichever way it is given.
    pub fn point(&self) -> Option<DevicePoint> {
        let points = ["point", "position", "coordinate"];
        let boxes: Names = match self.dialect {
            Dialect::GeminiJson => &["box_2d", "area", "bounds"],
            _ => &["area", "bounds"],
        };
        if self.aims_by_element() {
            self.element().map(|element| self.centre_of(element))
        } else if self.has(&["x", "y"]) {
            self.named_point(["x", "y"])
        } else if self.has(&points) {
            self.pair(&points)
        } else if self.has(&["x1", "y1", "x2", "y2"]) {
            let [x1, y1, x2, y2] = ["x1", "y1", "x2", "y2"].map(|name| self.number(&[name]));
            self.convert(ModelPlace::Box([x1?, y1?], [x2?, y2?]))
        } else if self.has(boxes) {
            let [x1, y1, x2, y2] = self.array(boxes)?;
            self.convert(ModelPlace::Box([x1, y1], [x2, y2]))
        } else if self.dialect == Dialect::OpenAutoglmFunction
            || self.dialect != Dialect::MobilerunXml && self.has(&["element"])
        {
            self.convert_from(Space::THOUSAND, ModelPlace::Point(self.array(&["element"])?))
        } else {
            self.named_point(["x", "y"])
        }
    }

    pub fn swipe(&self) -> Option<Action> {
        let (starts, ends) = (["from", "start", "coordinate"], ["to", "end", "coordinate2"]);
        let has_points = [&FROM[..], &TO, &starts, &ends].iter().any(|names| self.has(names));
        let (from, to) = if self.aims_by_element() {
            self.across(self.element().map(|element| element.bounds))?
        } else if !has_points && self.has(&["direction"]) {
            self.across(Some(DeviceRect::from_size(self.view.mapping.device)))?
        } else {
            let end = |named: [&str; 2], pair: Names| match self.dialect {
                _ if self.has(&named) => self.named_point(named),
                _ if self.has(pair) => self.pair(pair),
                Dialect::OpenAutoglmFunction => self.missing(pair[1]),
                Dialect::MobilerunXml => self.missing(pair[2]),
                _ => self.missing(named[0]),
            };
            end(FROM, &starts).zip(end(TO, &ends))?
        };
        let default = match self.dialect {
            Dialect::OpenAutoglmFunction => {
                (((to - from).to_f64().square_length() / 1000.0) as u32).clamp(1000, 2000)
            }
            Dialect::MobilerunXml => 1000,
            _ if self.has(&["coordinate"]) => 1000,
            _ => 400,
        };
        Some(Action::Swipe { from, to, duration_ms: self.duration(default, 100..=2000) })
    }

    /// The middle half of the centre line of an area, in the finger's `direction`.
    fn across(&self, area: Option<DeviceRect>) -> Option<(DevicePoint, DevicePoint)> {
        let ([dx, dy], area) = (self.direction()?, area?.to_f64());
        let at = |share: f64| {
            let x = area.center().x + dx * share * area.width();
            let y = area.center().y + dy * share * area.height();
            on_screen(x, y, self.view.mapping.device)
        };
        Some((at(-0.25), at(0.25)))
    }

    /// `direction` as a unit step.
    pub fn direction(&self) -> Option<[f64; 2]> {
        match self.text(&["direction"])?.trim().to_ascii_lowercase().as_str() {
            "up" => Some([0.0, -1.0]),
            "down" => Some([0.0, 1.0]),
            "left" => Some([-1.0, 0.0]),
            "right" => Some([1.0, 0.0]),
            _ => self.bad("direction", "up, down, left or right"),
        }
    }

    fn named_point(&self, names: [&str; 2]) -> Option<DevicePoint> {
        let [x, y] = names.map(|name| self.number(&[name]));
        self.convert(ModelPlace::Point([x?, y?]))
    }

    /// A point written as a list.
    pub fn pair(&self, names: Names) -> Option<DevicePoint> {
        self.convert(ModelPlace::Point(self.array(names)?))
    }

    /// A list of coordinates, put x first.
    fn array<const N: usize>(&self, names: Names) -> Option<[f64; N]> {
        let (name, value) = self.require(names)?;
        let numbers: Option<Vec<f64>> = match &*value.unpacked() {
            Value::List(items) => items.iter().map(Value::number).collect(),
            _ => None,
        };
        let numbers = numbers.and_then(|numbers| <[f64; N]>::try_from(numbers).ok());
        let mut numbers = numbers.or_else(|| self.bad(name, &format!("a list of {N} numbers")))?;
        if self.dialect == Dialect::GeminiJson {
            numbers.chunks_mut(2).for_each(<[f64]>::reverse);
        }
        Some(numbers)
    }

    pub fn convert(&self, place: ModelPlace) -> Option<DevicePoint> {
        self.convert_from(Space::of(self.dialect, self.view.mapping.picture), place)
    }

    fn convert_from(&self, space: Space, place: ModelPlace) -> Option<DevicePoint> {
        space.to_device(place, self.view.mapping.device).map_or_else(|e| self.record(e), Some)
    }
}
