//! The spaces in which models give coordinates, and the one conversion out of them.

use tapwire_screen::{DevicePoint, DeviceSize, PictureSize};

use crate::{Dialect, ErrorKind, error::Result};

/// Vision encoders of the Qwen2 family cut a picture into squares of this side.
const PATCH: f64 = 28.0;
const MAX_PIXELS: f64 = 12_845_056.0;

/// The size to which the model's server scales a picture, for the dialects that answer in it.
pub fn smart_resize(dialect: Dialect, picture: PictureSize) -> Option<(u32, u32)> {
    let min_pixels = match dialect {
        _ if picture.is_empty() => return None,
        Dialect::UiTars15 => 78_400.0,
        Dialect::Qwen25MobileUse => 3_136.0,
        _ => return None,
    };
    let sides = [f64::from(picture.width), f64::from(picture.height)];
    let area = sides[0] * sides[1];
    let mut patches = sides.map(|side| (side / PATCH).round_ties_even().max(1.0));
    let pixels = patches[0] * patches[1] * PATCH * PATCH;
    if pixels > MAX_PIXELS {
        patches = sides.map(|side| (side / (area / MAX_PIXELS).sqrt() / PATCH).floor().max(1.0));
    } else if pixels < min_pixels {
        patches = sides.map(|side| (side * (min_pixels / area).sqrt() / PATCH).ceil());
    }
    Some(patches.map(|count| (count * PATCH) as u32).into())
}

/// A place as the model wrote it. Only a [`Space`] can make device pixels of it.
#[derive(Clone, Copy)]
pub(crate) enum ModelPlace {
    Point([f64; 2]),
    /// Stands for its centre.
    Box([f64; 2], [f64; 2]),
}

/// The range of a model's coordinates.
#[derive(Clone, Copy)]
pub(crate) enum Space {
    /// Pixels of a picture of this size.
    Pixels([f64; 2]),
    /// 0 to 1000 on both axes, where this value is the far edge.
    Relative(f64),
}

impl Space {
    pub const THOUSAND: Self = Self::Relative(1000.0);

    pub fn of(dialect: Dialect, picture: PictureSize) -> Self {
        match dialect {
            Dialect::WebdroidJson | Dialect::MobilerunXml => {
                Self::Pixels(picture.to_array().map(f64::from))
            }
            Dialect::OpenAutoglmFunction | Dialect::UiTars1 | Dialect::GeminiJson => Self::THOUSAND,
            Dialect::Qwen3MobileUse => Self::Relative(999.0),
            Dialect::UiTars15 | Dialect::Qwen25MobileUse => {
                let (width, height) = smart_resize(dialect, picture).unwrap_or_default();
                Self::Pixels([width, height].map(f64::from))
            }
        }
    }

    /// Checks a place, then scales it with a single rounding.
    pub fn to_device(self, place: ModelPlace, device: DeviceSize) -> Result<DevicePoint> {
        let (min, max) = match place {
            ModelPlace::Point(point) => (point, point),
            ModelPlace::Box(min, max) => (min, max),
        };
        let values = [min[0], min[1], max[0], max[1]];
        if values.iter().all(|v| (0.0..=1.0).contains(v)) && values.iter().any(|v| v.fract() != 0.0)
        {
            return Err(ErrorKind::Ambiguous
                .because(format!("The coordinates look like fractions. {}", self.advice())));
        }
        if min[0] > max[0] || min[1] > max[1] {
            return Err(ErrorKind::BadValue.because("The box's minimum exceeds its maximum."));
        }
        // The far edge of a box lies just outside it, so it may equal the picture's size.
        let (size, inside) = match self {
            Self::Pixels(size) => (size, [0, 1].map(|i| min[i] < size[i] && max[i] <= size[i])),
            Self::Relative(edge) => ([edge; 2], max.map(|value| value <= 1000.0)),
        };
        if inside.contains(&false) || values.iter().any(|&value| value < 0.0) {
            return Err(ErrorKind::OutOfBounds
                .because(format!("A coordinate is off the screen. {}", self.advice())));
        }
        let [x, y] = [0, 1].map(|i| f64::midpoint(min[i], max[i]) / size[i]);
        Ok(on_screen(x * f64::from(device.width), y * f64::from(device.height), device))
    }

    fn advice(self) -> String {
        match self {
            Self::Pixels([width, height]) => {
                format!("Give pixels from 0, with x below {width} and y below {height}.")
            }
            Self::Relative(edge) => format!("Give x and y from 0 to {edge}."),
        }
    }
}

/// The pixel of the screen that is nearest to a position in device pixels.
pub(crate) fn on_screen(x: f64, y: f64, device: DeviceSize) -> DevicePoint {
    let axis = |value: f64, size: i32| (value.round() as i32).min(size.saturating_sub(1)).max(0);
    DevicePoint::new(axis(x, device.width), axis(y, device.height))
}
