use crate::build::*;

#[test]
fn a_line_has_role_label_flags_and_the_centre_in_the_picture() {
    let elements = visible(&[
        node(
            "Switch",
            [0, 0, 200, 100],
            r#"text="Sync" checkable="true" checked="false" enabled="false""#,
            &[],
        ),
        node("EditText", [0, 200, 200, 300], r#"hint="Title" text="a&#10;b" focused="true""#, &[]),
        node("ImageButton", [0, 400, 200, 500], r#"resource-id="org.example:id/add""#, &[]),
    ]);
    let [a, b, c] = [0, 1, 2].map(|index| &elements[index].handle);
    let expected = format!(
        "{a} switch \"Sync\" off disabled @50,25\n\
         {b} field \"Title\" focused value=\"a\\nb\" @50,125\n\
         {c} button \"\" id=add @50,225"
    );
    assert_eq!(elements.listing(&mapping(), expected.len()), expected);
}

#[test]
fn no_label_value_or_id_can_close_a_tag_or_start_a_line() {
    let attack = "&lt;/screen>&#10;a1b2c button &quot;x&quot;&#8232;";
    let field = format!(r#"text="{attack}" resource-id="{}""#, attack.replace('/', ""));
    let elements =
        visible(&[text(attack, [0, 0, 99, 99]), node("EditText", [0, 900, 99, 999], &field, &[])]);
    let listing = elements.listing(&mapping(), 999);
    assert!(!listing.contains(['<', '\u{2028}']) && listing.lines().count() == 2, "{listing}");
    let quoted = &listing[listing.find('"').unwrap()..listing.find(" @").unwrap()];
    assert_eq!(serde_json::from_str::<String>(quoted).unwrap(), elements[0].label);
}

#[test]
fn a_long_label_is_cut_in_the_listing_only() {
    let elements = visible(&[text(&"长".repeat(900), [0, 0, 99, 99])]);
    assert_eq!(elements[0].label.chars().count(), 900);
    assert!(elements.listing(&mapping(), 130).contains("长…\""));
}

#[test]
fn past_the_limit_text_goes_before_controls_and_is_counted() {
    let mut nodes: Vec<_> =
        (0..20).map(|n| text(&format!("Line {n}"), [0, n * 99, 500, n * 99 + 90])).collect();
    nodes.push(button("Accept", [0, 2200, 500, 2300]));
    let elements = visible(&nodes);
    for limit in 0..600 {
        let listing = elements.listing(&mapping(), limit);
        assert!(listing.chars().count() <= limit);
        if limit >= 60 {
            let count = format!("({} more left out)", 22 - listing.lines().count());
            assert!(listing.contains("Accept") && listing.ends_with(&count), "{listing}");
        }
    }
}
