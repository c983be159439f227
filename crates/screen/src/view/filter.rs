//! Which elements a view shows.

use crate::{DeviceRect, Element, Elements, Role, fold::fold};

/// Kinds of filter must all hold; of several of one kind, any.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Filter {
    /// Boxes that its centre may be in.
    pub regions: Vec<DeviceRect>,
    /// Only controls, and text read from pixels, which may be one.
    pub clickable: bool,
    /// Only what has a text, a description or an id.
    pub nonempty: bool,
    /// Not what is unlabelled, takes no touch and holds other elements.
    pub no_wrappers: bool,
    /// Parts of its text, label or description.
    pub where_text: Vec<String>,
    /// Parts of its resource id, or of the id of something merged into it.
    pub where_rid: Vec<String>,
    /// The most elements.
    pub limit: Option<usize>,
}

impl Filter {
    /// The elements that pass, in their order.
    pub fn apply<'a>(&self, elements: &'a Elements) -> Vec<&'a Element> {
        let folded = |parts: &[String]| parts.iter().map(|part| fold(part)).collect::<Vec<_>>();
        let (texts, ids) = (folded(&self.where_text), folded(&self.where_rid));
        let mut has_id = vec![ids.is_empty(); elements.elements.len()];
        let mut is_parent = vec![false; elements.elements.len()];
        for (at, element) in elements.elements.iter().enumerate() {
            has_id[element.kin.listed_as.unwrap_or(at)] |=
                holds_any(element.resource_id.as_deref(), &ids);
            if let Some(parent) = element.parent {
                is_parent[parent] = true;
            }
        }
        let passes = |(at, one): &(usize, &Element)| {
            let label = Some(&*one.label).filter(|label| !label.is_empty() && !one.place.container);
            let words = [one.shown_text(), label, one.content_desc.as_deref()];
            let is_mute = words.iter().all(Option::is_none);
            let is_tapped = one.role.is_control()
                || one.clickable == Some(true)
                || one.source == crate::Source::Ocr;
            let is_wrapper = is_mute && is_parent[*at] && !is_tapped && one.role != Role::List;
            has_id[*at]
                && (texts.is_empty() || words.iter().any(|text| holds_any(*text, &texts)))
                && (self.regions.is_empty()
                    || self.regions.iter().any(|r| r.contains(one.center())))
                && (!self.clickable || is_tapped)
                && (!self.nonempty || !is_mute || one.resource_id.is_some())
                && (!self.no_wrappers || !is_wrapper)
        };
        let passing = elements.iter().enumerate().filter(passes).map(|(_, element)| element);
        passing.take(self.limit.unwrap_or(usize::MAX)).collect()
    }
}

fn holds_any(text: Option<&str>, parts: &[String]) -> bool {
    let text = text.filter(|_| !parts.is_empty()).map(fold);
    text.is_some_and(|text| parts.iter().any(|part| text.contains(part)))
}

/// Reads a region written `left,top,right,bottom`.
pub fn region(text: &str) -> Result<DeviceRect, super::ViewError> {
    let edges: Option<Vec<i32>> = text.split(',').map(|edge| edge.trim().parse().ok()).collect();
    match edges.as_deref() {
        Some(&[left, top, right, bottom]) if left < right && top < bottom => {
            Ok(DeviceRect::new((left, top).into(), (right, bottom).into()))
        }
        _ => Err(super::ViewError::Region(text.into())),
    }
}
