use tapwire_android::WindowState;

use super::{Arrival::*, *};

/// A screen of fields, each given by its attributes.
fn screen(fields: &[&str]) -> Observation {
    let field = |(row, attributes): (usize, &&str)| {
        let (top, bottom) = (200 + row * 150, 320 + row * 150);
        format!(
            r#"<node class="android.widget.EditText" {attributes} bounds="[0,{top}][900,{bottom}]"/>"#
        )
    };
    let fields: String = fields.iter().enumerate().map(field).collect();
    let xml = format!(r#"<hierarchy><node bounds="[0,0][1000,2000]">{fields}</node></hierarchy>"#);
    Observation::of_tree(xml.as_bytes(), WindowState::default())
}

fn typing(text: &str, before: &[&str], after: &[&str]) -> Arrival {
    Typed { text, clear: false }.arrival(&screen(before), &screen(after))
}

fn in_field(attributes: &str, was: &str, text: &str, is: &str) -> Arrival {
    let field = |text| format!(r#"focused="true" {attributes} text="{text}""#);
    typing(text, &[&field(was)], &[&field(is)])
}

#[test]
fn what_fields_and_dumps_do_to_a_text_is_allowed_for() {
    for (was, text, is) in [
        ("Search", "tea", "tea"),
        ("green cup", "tea ", "green tea cup"),
        ("éè", "ê", "éêè"),
        ("", "a🎉", "a&#127881;"),
        ("", "a🎉", "a.."),
        ("", "5550100199", "(555) 010-0199"),
        ("+1 ", "555-0100", "+1 555 0100"),
        ("", "4000123412341234", "4000 1234 1234 1234"),
        ("", "1234567.5", "$1,234,567.5"),
        ("", "sw1a 1aa", "SW1A 1AA"),
    ] {
        assert_eq!(in_field("", was, text, is), Whole, "{is}");
    }
    assert_eq!(in_field(r#"resource-id="a:id/url_bar""#, "", "exa", "example.com"), Whole);
}

#[test]
fn a_changed_text_is_not_taken_for_formatting() {
    for (was, text, is, arrival) in [
        ("Search", "tea", "Search", Nothing),
        ("tea cup", "tea", "tea cup", Nothing),
        ("ab", "bc", "abb", First(1)),
        ("", "1.5", "15", Other),
        ("", "-5", "5", Other),
        ("", "1500", "15.00", Other),
        ("", "a b", "ab", Other),
        ("", "nihao", "你好", Other),
        ("", "exa", "example.com", Other),
    ] {
        assert_eq!(in_field("", was, text, is), arrival, "{is}");
    }
}

#[test]
fn a_password_is_counted() {
    let password = |was, text, is| in_field(r#"password="true""#, was, text, is);
    assert_eq!(password("Password", "abcd", "•••d"), Whole);
    assert_eq!(password("••", "a🎉", "•••••"), Whole);
    assert_eq!(password("", "abcd", ""), Whole);
    assert_eq!(password("", "abcd", "••"), First(2));
    assert_eq!(password("Password", "password", "Password"), Nothing);
}

#[test]
fn a_code_may_fill_boxes_or_submit_itself() {
    let empty = [r#"focused="true""#, "", ""];
    assert_eq!(typing("123", &empty, &[r#"text="1""#, r#"text="2""#, r#"text="3""#]), Whole);
    assert_eq!(
        typing("123", &empty, &[r#"text="1""#, r#"text="3""#, r#"focused="true""#]),
        First(1)
    );
    assert_eq!(typing("123", &empty, &[]), Whole);
    assert_eq!(typing("a whole sentence", &empty, &[]), FieldGone);
}
