//! One node of a UI tree, and how its attributes are written.

use quick_xml::events::{BytesStart, attributes::AttrError};

use crate::DeviceRect;

/// Bounds are kept within this, far past any screen, so that sums of them cannot overflow.
const MAX_COORDINATE: i64 = 1 << 20;
/// The longest character reference, `&#x0010ffff;`.
const MAX_REFERENCE: usize = 12;

/// A view, as the dump describes it. A flag that the dump leaves out is `None`, and so is an
/// empty text.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Node {
    /// Its parent's position in the tree, always before its own.
    pub parent: Option<usize>,
    /// Such as `android.widget.Button`.
    pub class: String,
    /// What it shows. An empty field reports its hint here.
    pub text: Option<String>,
    /// Its description for screen readers.
    pub content_desc: Option<String>,
    /// A field's hint; only recent Android reports it.
    pub hint: Option<String>,
    /// Such as `android:id/title`.
    pub resource_id: Option<String>,
    /// The app that it belongs to.
    pub package: Option<String>,
    /// Where it is. A view that is scrolled away may have an empty or inverted box.
    pub bounds: DeviceRect,
    /// Higher is drawn later among siblings; only recent Android reports it. For the root of a
    /// `--windows` window, the window's layer.
    pub drawing_order: Option<i32>,
    /// Whether it is the root of the keyboard's window.
    pub keyboard: bool,
    /// Whether the user can see it.
    pub displayed: Option<bool>,
    /// Whether it takes a tap.
    pub clickable: Option<bool>,
    /// Whether it takes a long press.
    pub long_clickable: Option<bool>,
    /// Whether it responds.
    pub enabled: Option<bool>,
    /// Whether keys can go to it.
    pub focusable: Option<bool>,
    /// Whether keys go to it.
    pub focused: Option<bool>,
    /// Whether it can be on or off.
    pub checkable: Option<bool>,
    /// Whether it is on.
    pub checked: Option<bool>,
    /// Whether it is the chosen one of its group.
    pub selected: Option<bool>,
    /// Whether it has more to scroll to.
    pub scrollable: Option<bool>,
    /// Whether it hides what is typed.
    pub password: Option<bool>,
}

impl Node {
    pub(crate) fn read(tag: &BytesStart) -> Result<Self, AttrError> {
        let mut node = Self::default();
        // The check for repeated names is quadratic.
        for attribute in tag.attributes().with_checks(false) {
            let attribute = attribute?;
            let value = &*attribute.value;
            let text = || (!value.is_empty()).then(|| unescape(value));
            let flag = || value.trim().eq_ignore_ascii_case("true");
            match attribute.key.0 {
                "class" => node.class = unescape(value),
                "text" => node.text = text(),
                "content-desc" => node.content_desc = text(),
                "hint" => node.hint = text(),
                "resource-id" => node.resource_id = text(),
                "package" => node.package = text(),
                "bounds" => node.bounds = bounds(value).unwrap_or_default(),
                "drawing-order" => node.drawing_order = value.parse().ok(),
                "displayed" | "visible-to-user" => node.displayed = Some(flag()),
                "clickable" => node.clickable = Some(flag()),
                "long-clickable" => node.long_clickable = Some(flag()),
                "enabled" => node.enabled = Some(flag()),
                "focusable" => node.focusable = Some(flag()),
                "focused" => node.focused = Some(flag()),
                "checkable" => node.checkable = Some(flag()),
                "checked" => node.checked = Some(flag()),
                "selected" => node.selected = Some(flag()),
                "scrollable" => node.scrollable = Some(flag()),
                "password" => node.password = Some(flag()),
                _ => {}
            }
        }
        // Appium names the tag after the class.
        if node.class.is_empty() && tag.name().0 != "node" {
            node.class = tag.name().0.to_owned();
        }
        Ok(node)
    }

    /// The class without its package.
    pub(crate) fn class_name(&self) -> &str {
        self.class.rsplit('.').next().unwrap_or_default()
    }
}

/// Reads `[left,top][right,bottom]`.
fn bounds(text: &str) -> Option<DeviceRect> {
    let mut numbers = text.split(['[', ']', ',', ' ']).filter(|part| !part.is_empty());
    let mut next = || {
        let number: i64 = numbers.next()?.parse().ok()?;
        Some(number.clamp(-MAX_COORDINATE, MAX_COORDINATE) as i32)
    };
    Some(DeviceRect::new((next()?, next()?).into(), (next()?, next()?).into()))
}

/// Resolves references as Android writes them, which an XML library refuses: it may refer to NUL,
/// and to an emoji by its two UTF-16 halves, or by one of them where the text was cut.
fn unescape(raw: &str) -> String {
    if !raw.contains('&') {
        return raw.to_owned();
    }
    let mut pieces = raw.split('&');
    let mut units: Vec<u16> = pieces.next().unwrap_or_default().encode_utf16().collect();
    for piece in pieces {
        let (code, rest) = reference(piece).unwrap_or(('&'.into(), piece));
        match char::from_u32(code) {
            Some('\0') => {}
            Some(character) => units.extend_from_slice(character.encode_utf16(&mut [0; 2])),
            None => units.push(code.try_into().unwrap_or(char::REPLACEMENT_CHARACTER as u16)),
        }
        units.extend(rest.encode_utf16());
    }
    String::from_utf16_lossy(&units)
}

/// The code that the text after a `&` refers to, and what follows the reference.
fn reference(piece: &str) -> Option<(u32, &str)> {
    let (name, rest) = piece.split_once(';').filter(|(name, _)| name.len() <= MAX_REFERENCE)?;
    let code = match (name.strip_prefix("#x"), name.strip_prefix('#')) {
        (Some(hex), _) => u32::from_str_radix(hex, 16).ok()?,
        (_, Some(decimal)) => decimal.parse().ok()?,
        _ => quick_xml::escape::resolve_xml_entity(name)?.chars().next()?.into(),
    };
    Some((code, rest))
}
