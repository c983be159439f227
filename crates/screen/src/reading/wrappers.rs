//! Drops the controls that are only scaffolding. Some toolkits make every box clickable, down to
//! the dividers and the stars of a rating.

use super::{Item, Screen, words};
use crate::{DeviceRect, Role, layout::area};

/// A control is filled when the controls in it take this many hundredths of it.
const FILLED_PERCENT: i64 = 95;

/// What a control has in it.
#[derive(Clone, Default)]
struct Content {
    controls_area: i64,
    /// The control that fills it alone.
    heir: Option<usize>,
    /// Whether there is a control or a list anywhere under it.
    has_control: bool,
    has_picture: bool,
}

impl Screen<'_> {
    pub(super) fn drop_wrappers(&mut self) {
        for (index, content) in self.contents().into_iter().enumerate() {
            let is_speck = self.is_speck(&self.items[index]);
            let item = &mut self.items[index];
            if !item.listed || item.role != Role::Button {
                continue;
            }
            if let Some(heir) = content.heir {
                item.listed = false;
                let mut label = std::mem::take(&mut item.label);
                words::append(&mut label, &self.items[heir].label);
                self.items[heir].label = label;
            } else if item.label.is_empty() {
                let is_frame = content.has_control && !content.has_picture;
                item.listed = !is_speck
                    && !fills(content.controls_area, item.bounds)
                    && (item.node.resource_id.is_some() || !is_frame);
            }
        }
    }

    /// Gives a dropped wrapper the labels in it: a tap on its margin may well do what they say.
    pub(super) fn label_wrappers(&mut self) {
        let mut inside = vec![String::new(); self.items.len()];
        for (index, item) in self.items.iter_mut().enumerate().rev() {
            if item.role.is_control() && item.shown() && !item.container {
                if !item.listed {
                    item.label = std::mem::take(&mut inside[index]);
                }
                if let Some(owner) = item.owner {
                    let mut label = words::excerpt(&item.label);
                    words::append(&mut label, &words::excerpt(&inside[owner]));
                    inside[owner] = label;
                }
            }
        }
    }

    /// Whether it is nameless and too small to be meant for a finger, the more so within a control.
    fn is_speck(&self, item: &Item) -> bool {
        let least = self.layout.sliver() * if item.owner.is_some() { 2 } else { 1 };
        item.role == Role::Button
            && item.label.is_empty()
            && item.node.resource_id.is_none()
            && item.bounds.width().min(item.bounds.height()) < least
    }

    fn contents(&self) -> Vec<Content> {
        let mut contents = vec![Content::default(); self.items.len()];
        for (index, item) in self.items.iter().enumerate().rev().filter(|(_, item)| item.shown()) {
            let is_control = item.role.is_control() && !self.is_speck(item);
            if let Some(parent) = item.node.parent {
                contents[parent].has_control |=
                    contents[index].has_control || is_control || item.role == Role::List;
            }
            let Some(owner) = item.owner else { continue };
            contents[owner].has_picture |= item.role == Role::Image;
            if is_control {
                contents[owner].controls_area += area(item.bounds);
                if fills(area(item.bounds), self.items[owner].bounds) {
                    contents[owner].heir.get_or_insert(index);
                }
            }
        }
        contents
    }
}

fn fills(part: i64, whole: DeviceRect) -> bool {
    part >= area(whole) * FILLED_PERCENT / 100
}
