//! What kind of thing each node is, and which control it is part of.

use super::{Item, Screen, words};
use crate::{Node, Role, layout::area};

/// A node over this share of the screen is a page or a panel, not a row or a button.
const CONTAINER_MIN_SHARE: i64 = 3;

impl Screen<'_> {
    pub(super) fn assign_roles(&mut self) {
        let mut has_clickable_child = vec![false; self.items.len()];
        for item in self.items.iter().filter(|item| item.node.clickable == Some(true)) {
            if let Some(parent) = item.node.parent {
                has_clickable_child[parent] = true;
            }
        }
        for index in 0..self.items.len() {
            let node = self.items[index].node;
            let parent = node.parent.map(|parent| &self.items[parent]);
            let owner = parent.and_then(|parent| match parent.role {
                Role::List => None,
                role if role.is_control() => node.parent,
                _ => parent.owner,
            });
            let in_row = owner.is_some_and(|owner| !self.items[owner].container);
            // The open tab stops being clickable.
            let among_clickables = node.parent.is_some_and(|parent| has_clickable_child[parent]);
            let is_open_tab = node.selected == Some(true) && among_clickables;
            // On older Android a menu takes the taps for its rows. A web page's lists have the same
            // class, but take no focus.
            let is_adapter_row = !among_clickables
                && parent.is_some_and(|parent| {
                    is_adapter(parent.node) && parent.node.focusable == Some(true)
                });
            // A web page's drop-down is a list with a text of its own.
            let is_drop_down =
                is_adapter(node) && node.clickable == Some(true) && node.text.is_some();
            let takes_touch = node.clickable == Some(true)
                || node.long_clickable == Some(true)
                || is_adapter_row
                || is_open_tab && !in_row;
            let role = match role_of_class(node) {
                Some(role @ (Role::Field | Role::Slider)) => role,
                _ if is_list(node) && !is_drop_down => Role::List,
                Some(role) if takes_touch || !in_row => role,
                None if takes_touch => Role::Button,
                _ if node.class_name().contains("Image") => Role::Image,
                _ => Role::Text,
            };
            let item = &mut self.items[index];
            item.container = area(item.bounds) > area(self.layout.screen()) / CONTAINER_MIN_SHARE;
            (item.role, item.owner, item.words) = (role, owner, words::own(node, role));
            if let Some(row) = owner.filter(|_| in_row && !role.is_control()) {
                self.items[row].adopt_toggle(node);
            }
        }
    }
}

impl<'a> Item<'a> {
    /// Makes a row the switch that is drawn in it. Compose puts the state on the row and only the
    /// class on a child.
    fn adopt_toggle(&mut self, child: &'a Node) {
        let Some(role) = role_of_class(child).filter(|role| role.is_toggle()) else { return };
        if self.role == Role::Button && child.checkable == Some(true) {
            (self.role, self.toggle) = (role, child);
        } else if self.role == Role::Checkbox && child.checkable != Some(true) {
            self.role = role;
        }
    }
}

/// Whether it scrolls, or would if it held more: `scrollable` is false while everything fits.
pub(super) fn is_list(node: &Node) -> bool {
    let name = node.class_name();
    // A drop-down and a long label report that they scroll, but are tapped.
    let is_tapped =
        name.ends_with("Spinner") || name.ends_with("TextView") || name.contains("Edit");
    node.scrollable == Some(true) && !is_tapped
        || is_adapter(node)
        || name.ends_with("RecyclerView")
        || name.ends_with("ScrollView")
}

fn is_adapter(node: &Node) -> bool {
    node.class.ends_with("ListView") || node.class.ends_with("GridView")
}

/// The control that its class and its flags make it.
pub(crate) fn role_of_class(node: &Node) -> Option<Role> {
    let name = node.class_name();
    let is_any = |parts: &[&str]| parts.iter().any(|part| name.ends_with(part));
    Some(
        if is_any(&["EditText", "AutoCompleteTextView", "AutoComplete"])
            || node.password == Some(true)
        {
            Role::Field
        } else if is_any(&["SeekBar", "Slider", "RatingBar"]) {
            Role::Slider
        } else if is_any(&[
            "Switch",
            "SwitchCompat",
            "SwitchMaterial",
            "ToggleButton",
            "SlidingButton",
        ]) {
            Role::Switch
        } else if is_any(&["RadioButton"]) {
            Role::Radio
        } else if is_any(&["CheckBox"]) || node.checkable == Some(true) {
            Role::Checkbox
        } else if is_any(&["Button"]) {
            Role::Button
        } else {
            return None;
        },
    )
}
