//! Rows and columns. A column's children are as wide as it is; a row's are centred in its height.

use super::{Content, Rect, View};

/// The distance of a floating view from its parent's corner.
const FLOAT_MARGIN: f32 = 20.0;

impl View {
    fn in_flow(&self) -> impl Iterator<Item = &View> {
        self.children.iter().filter(|child| !child.floats)
    }

    fn gaps(&self) -> f32 {
        self.gap * self.in_flow().count().saturating_sub(1) as f32
    }

    fn natural_width(&self) -> f32 {
        self.width.unwrap_or_else(|| {
            let widths = self.in_flow().map(View::natural_width);
            let inner = match &self.content {
                Content::Text { text, style, .. } => style.width(text),
                _ if self.horizontal => widths.sum::<f32>() + self.gaps(),
                _ => widths.fold(0.0, f32::max),
            };
            inner + self.padding[0] + self.padding[2]
        })
    }

    pub(super) fn natural_height(&self, width: f32) -> f32 {
        self.height.unwrap_or_else(|| {
            let width = width - self.padding[0] - self.padding[2];
            let inner = match &self.content {
                Content::Text { text, style, wraps: true } => {
                    style.line_height() * style.wrap(text, width).len() as f32
                }
                Content::Text { style, .. } | Content::Field { style, .. } => style.line_height(),
                _ if self.horizontal => {
                    let children = self.in_flow().zip(self.lengths(width, View::natural_width));
                    children.map(|(child, width)| child.natural_height(width)).fold(0.0, f32::max)
                }
                _ => {
                    self.in_flow().map(|child| child.natural_height(width)).sum::<f32>()
                        + self.gaps()
                }
            };
            inner + self.padding[1] + self.padding[3]
        })
    }

    /// The children's lengths along this view: those with a weight share what the others leave.
    fn lengths(&self, room: f32, natural: impl Fn(&View) -> f32) -> Vec<f32> {
        let fixed: Vec<_> = self
            .in_flow()
            .map(|child| if child.weight > 0.0 { 0.0 } else { natural(child) })
            .collect();
        let left = (room - self.gaps() - fixed.iter().sum::<f32>()).max(0.0);
        let weights = self.in_flow().map(|child| child.weight).sum::<f32>().max(f32::EPSILON);
        self.in_flow()
            .zip(fixed)
            .map(|(child, fixed)| fixed + left * child.weight / weights)
            .collect()
    }

    /// Puts this view at `rect`, of which only the part in `clip` shows.
    pub(super) fn place(&mut self, rect: Rect, clip: Rect) {
        (self.rect, self.visible) = (rect, rect.within(clip));
        let mut inner = rect.inset(self.padding);
        // A text's children are its picture, which goes in the padding above the words.
        if let Content::Text { .. } = self.content {
            inner = Rect { bottom: inner.top, ..rect };
        }
        let (room, lengths) = match self.horizontal {
            true => (inner.width(), self.lengths(inner.width(), View::natural_width)),
            false => (
                inner.height(),
                self.lengths(inner.height(), |child| child.natural_height(inner.width())),
            ),
        };
        let spare = room - self.gaps() - lengths.iter().sum::<f32>();
        let mut along = if self.centred { spare.max(0.0) / 2.0 } else { 0.0 };
        if let Some(scroll) = self.scroll {
            self.overflow = (-spare).max(0.0);
            along -= scroll.clamp(0.0, self.overflow);
        }
        let mut lengths = lengths.into_iter();
        for child in &mut self.children {
            let rect = if child.floats {
                let width = child.natural_width();
                let height = child.natural_height(width);
                Rect::new(
                    inner.right - FLOAT_MARGIN - width,
                    inner.bottom - FLOAT_MARGIN - height,
                    width,
                    height,
                )
            } else {
                let length = lengths.next().unwrap_or_default();
                let start = along;
                along += length + self.gap;
                if self.horizontal {
                    // A row with a weight has its height from outside, and hands it on.
                    let stretches =
                        self.weight > 0.0 && child.height.is_none() && child.weight > 0.0;
                    let height =
                        if stretches { inner.height() } else { child.natural_height(length) };
                    Rect::new(inner.left + start, inner.centre().1 - height / 2.0, length, height)
                } else {
                    let width = child.width.unwrap_or(inner.width());
                    let left =
                        if self.centred { inner.centre().0 - width / 2.0 } else { inner.left };
                    Rect::new(left, inner.top + start, width, length)
                }
            };
            child.place(rect, self.visible);
        }
    }
}
