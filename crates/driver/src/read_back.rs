//! Judging from the screens before and after whether a text arrived.

use tapwire_screen::{Element, Role};

use crate::Observation;

/// The longest PIN or one-time code. Its last character often submits it.
const LONGEST_CODE: usize = 10;
const MASKS: [char; 4] = ['•', '●', '*', '·'];

/// What became of a text.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Arrival {
    /// It is there, as far as the screen can tell.
    Whole,
    /// The field is as it was.
    Nothing,
    /// Only so many characters from its start are there.
    First(usize),
    /// The field holds something else.
    Other,
    /// The field was only to be cleared, and reports this, which may be its hint.
    Left(String),
    FieldGone,
}

/// What was sent.
#[derive(Clone, Copy)]
pub(crate) struct Typed<'a> {
    pub text: &'a str,
    pub clear: bool,
}

impl Typed<'_> {
    pub fn arrival(self, before: &Observation, after: &Observation) -> Arrival {
        // One thin letter looks like a caret, and clearing may end where it began.
        let must_show = !self.clear && self.text.chars().count() > 1;
        let by_picture =
            if must_show && !after.changed { Arrival::Nothing } else { Arrival::Whole };
        let field = before.elements.focused_field().filter(|_| after.good_tree().is_some());
        let Some(field) = field else { return by_picture };

        // Code boxes pass the focus on, and a search bar may give way to another field.
        let (old, now) = (fields(before), fields(after));
        let alike = |other: &&&Element| other.resource_id == field.resource_id;
        let position = old.iter().filter(alike).position(|other| other.handle == field.handle);
        let same = now.iter().filter(alike).nth(position.unwrap_or(0)).copied();
        let is_code =
            self.text.len() <= LONGEST_CODE && self.text.chars().all(char::is_alphanumeric);
        let Some(read) = same.or(after.elements.focused_field()) else {
            return if is_code { Arrival::Whole } else { Arrival::FieldGone };
        };
        // Some fields never report their text, such as passwords on Android 7.
        if field.text.is_none() && read.text.is_none() {
            return by_picture;
        }
        let (was, is) = (content(field), content(read));
        let arrival = match read.password == Some(true) && is_masked(is) {
            true => self.in_dots(if is_masked(was) { was } else { "" }, is),
            false => self.in_text(was, is),
        };
        let in_boxes = is_code && boxed(&old) != boxed(&now) && self.fills(&boxed(&now));
        let completed =
            !self.text.is_empty() && completes(read) && is != was && is.starts_with(self.text);
        // The next screen may have a field too.
        let submitted = is_code && same.is_none() && !self.text.is_empty();
        // A text that spells the hint reads as an empty field.
        let as_hint = after.changed && read.text.as_deref() == Some(self.text);
        if in_boxes || completed || submitted || as_hint { Arrival::Whole } else { arrival }
    }

    fn in_text(self, was: &str, is: &str) -> Arrival {
        if self.text.is_empty() {
            // What was not there before is the hint, which shows now.
            return if is.is_empty() || !was.contains(is) {
                Arrival::Whole
            } else {
                Arrival::Left(is.into())
            };
        }
        let kept = if self.clear { "" } else { was };
        let has_digits = self.text.contains(|c: char| c.is_ascii_digit());
        let is_number = has_digits && !self.text.contains(char::is_lowercase);
        let formatted = |is: &str| is_inserted(&bare(kept), &bare(self.text), &bare(is));
        let regrouped =
            || is_inserted(&bare(&ungrouped(kept)), &bare(self.text), &bare(&ungrouped(is)));
        if renderings(self.text).iter().any(|text| is_inserted(kept, text, is))
            || (is_number && (formatted(is) || regrouped()))
        {
            return Arrival::Whole;
        }
        let added = [is.strip_prefix(kept), Some(is)].into_iter().flatten();
        match added.into_iter().find(|added| !added.is_empty() && self.text.starts_with(added)) {
            _ if is == was && !self.clear => Arrival::Nothing,
            Some(start) => Arrival::First(start.chars().count()),
            None if is == was => Arrival::Nothing,
            None => Arrival::Other,
        }
    }

    fn in_dots(self, was: &str, is: &str) -> Arrival {
        let (was, count) = (was.chars().count(), is.chars().count());
        let kept = if self.clear { 0 } else { was };
        // Android's own fields show two dots for an emoji.
        let lengths = [self.text.chars().count(), self.text.encode_utf16().count()];
        match count.checked_sub(kept) {
            Some(added) if lengths.contains(&added) => Arrival::Whole,
            _ if self.text.is_empty() => Arrival::Left(is.into()),
            Some(0) => Arrival::Nothing,
            Some(added) if added < lengths[0] => Arrival::First(added),
            // The old text was selected, and so replaced.
            None if lengths.contains(&count) => Arrival::Whole,
            _ => Arrival::Other,
        }
    }

    fn fills(self, boxes: &str) -> bool {
        let in_dots = is_masked(boxes) && boxes.chars().count() == self.text.chars().count();
        !self.text.is_empty() && (boxes.contains(self.text) || in_dots)
    }
}

fn fields(screen: &Observation) -> Vec<&Element> {
    screen.elements.iter().filter(|element| element.role == Role::Field).collect()
}

/// A field's text, unless that is known to be its hint.
fn content(field: &Element) -> &str {
    let is_content = field.value.is_some() || field.password == Some(true);
    field.text.as_deref().filter(|_| is_content).unwrap_or_default()
}

/// What the fields of one character hold, in order.
fn boxed(fields: &[&Element]) -> String {
    fields.iter().map(|field| content(field)).filter(|text| text.chars().count() == 1).collect()
}

/// The newest character of a password may still be showing.
fn is_masked(text: &str) -> bool {
    !text.is_empty() && text.chars().filter(|c| !MASKS.contains(c)).count() <= 1
}

/// An address bar appends its suggestion to what is typed.
fn completes(field: &Element) -> bool {
    field.resource_id.as_ref().is_some_and(|id| id.contains("url_bar") || id.contains("url_view"))
}

/// Whether `is` is `was` with `text` put in at one place, or `text` alone: `was` may have been a
/// hint, or selected.
fn is_inserted(was: &str, text: &str, is: &str) -> bool {
    if is == text || is.len() != was.len() + text.len() {
        return is == text;
    }
    let same = |(a, b): &(u8, u8)| a == b;
    let start = was.bytes().zip(is.bytes()).take_while(same).count();
    let end = was.bytes().rev().zip(is.bytes().rev()).take_while(same).count();
    let span = is.ceil_char_boundary(was.len() - end)..is.floor_char_boundary(start + text.len());
    is.get(span).is_some_and(|span| span.contains(text))
}

/// How the text may read in a dump, which has dots for what XML cannot hold and on older
/// versions two marks for an emoji; or in a field that is all capitals.
fn renderings(text: &str) -> [String; 5] {
    let dumped = |beyond_bmp: Option<&str>| {
        let mut dumped = String::new();
        for c in text.chars() {
            match (c, beyond_bmp) {
                ('\u{fdd0}'..='\u{fddf}' | '\u{fffe}' | '\u{ffff}', _) => dumped.push('.'),
                ('\u{10000}'.., Some(marks)) => dumped += marks,
                _ => dumped.push(c),
            }
        }
        dumped
    };
    [text.into(), dumped(None), dumped(Some("..")), dumped(Some("??")), text.to_uppercase()]
}

/// A number without what phone, card, date and money fields put around its digits. A sign and a
/// decimal mark change its value, so they stay.
fn bare(number: &str) -> String {
    let is_layout = |c: char| c.is_whitespace() || "-()/$€£¥".contains(c);
    let sign = number.starts_with('-').then_some('-');
    sign.into_iter().chain(number.chars().filter(|c| !is_layout(*c))).collect()
}

/// A number without the marks between its thousands.
fn ungrouped(number: &str) -> String {
    let is_group =
        |at: usize| number.bytes().skip(at + 1).take(4).take_while(u8::is_ascii_digit).count() == 3;
    let kept = number.char_indices().filter(|&(at, c)| !(matches!(c, ',' | '.') && is_group(at)));
    kept.map(|(_, c)| c).collect()
}

#[cfg(test)]
mod tests;
