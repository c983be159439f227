//! The vault's own behaviour; `screens` has what depends on a screen.

mod screens;

use super::{Secret, Vault};

const VALUE: &str = "Tr0ub4dor&3 \"é😀\"/x+y";

fn vault_of(values: &[&str]) -> Vault {
    let mut vault = Vault::default();
    for (value, number) in values.iter().zip(1..) {
        vault.put(Secret::new(format!("s{number}"), "", value).unwrap());
    }
    vault
}

fn list(names: &[&str]) -> Vec<String> {
    names.iter().map(|&name| name.into()).collect()
}

#[test]
fn a_value_is_masked_however_it_is_spelt() {
    let vault = vault_of(&[VALUE, "4111111111111234", "7391"]);
    for (text, masked) in [
        (format!("a {VALUE} b").as_str(), "a [secret] b"),
        (&VALUE.to_uppercase(), "[secret]"),
        (&serde_json::json!({ "k": VALUE }).to_string(), r#"{"k":"[secret]"}"#),
        (r#"Tr0ub4dor\u00263 \"\u00e9\ud83d\ude00\"\/x+y"#, "[secret]"),
        ("?p=Tr0ub4dor%263%20%22%C3%A9%F0%9F%98%80%22%2Fx%2By&q", "?p=[secret]&q"),
        ("?p=Tr0ub4dor%263+%22%c3%a9%f0%9f%98%80%22%2fx%2by&q", "?p=[secret]&q"),
        ("Tr0ub…", "[secret]…"),
        ("TrOub4d...", "[secret]..."),
        ("4111 1111 1111 1234", "[secret]"),
        ("4111-1111-1111", "[secret]"),
        ("Visa •••• 1234", "Visa •••• [secret]"),
        ("PIN:7391. 7 3 9 1, 密码7391", "PIN:[secret]. [secret], 密码[secret]"),
        (r"pin\n7391", r"pin\n[secret]"),
    ] {
        assert_eq!(vault.mask(text), masked, "{text}");
    }
}

#[test]
fn ordinary_text_is_left_alone() {
    let vault = vault_of(&["Password123!", "ada.byron@gmail.com", "7391"]);
    let text = "Password, gmail.com, Ada, order 5573912, $73.91, [73,91], 100% \\ + %e";
    assert_eq!(vault.mask(text), text);
}

#[test]
fn no_random_value_survives_masking() {
    let alphabet: Vec<_> = "aZ09ßİé中😀 -/\\\"%+&…\n\u{200e}".chars().collect();
    let mut seed = 7_u64;
    let mut random = |length| -> String {
        let next = |_| {
            seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            alphabet[(seed >> 33) as usize % alphabet.len()]
        };
        (0..length).map(next).collect()
    };
    for round in 0..500 {
        let value = format!("q{}xw", random(round % 20));
        let (vault, around) = (vault_of(&[&value]), random(8));
        let url = url::form_urlencoded::byte_serialize(value.as_bytes()).collect();
        for form in [serde_json::json!(value).to_string(), url, value] {
            let masked = vault.mask(&format!("{around}:{form}:{around}"));
            assert!(!masked.contains(['q', 'x', 'w']), "{form:?} became {masked:?}");
        }
    }
}

#[test]
fn a_sealed_vault_opens_only_whole_and_with_its_key() {
    let mut vault = vault_of(&[VALUE]);
    vault.bind(" S1", list(&["org.example.app"]), list(&["example.com"])).unwrap();
    let sealed = vault.seal(&[1; 32], [2; 24]);
    let opened = Vault::open(&format!("\u{feff}{sealed}\r\n"), &[1; 32]).unwrap();
    assert_eq!(opened.secrets(), vault.secrets());
    assert_eq!(opened.mask(VALUE), Vault::MASK);
    assert_ne!(sealed, vault.seal(&[1; 32], [3; 24]));
    assert_eq!(sealed.len(), vault_of(&["7391"]).seal(&[1; 32], [2; 24]).len());

    assert_eq!(Vault::open(&sealed, &[9; 32]).unwrap_err().code, "vault_unreadable");
    for at in 0..sealed.len() {
        let mut damaged = sealed.clone();
        damaged.replace_range(at..=at, if &sealed[at..=at] == "A" { "B" } else { "A" });
        assert!(Vault::open(&damaged, &[1; 32]).is_err());
        assert!(Vault::open(&sealed[..at], &[1; 32]).is_err());
    }
    let printed = format!("{vault:?}{}{sealed}", serde_json::json!(vault.secrets()));
    assert!(printed.contains("example.com") && !printed.contains("Tr0ub"));
}

#[test]
fn webdroid_secrets_import_unbound() {
    let mut vault = Vault::default();
    let json = "\u{feff}[\r\n{\"id\":\" mail \",\"label\":\"Mail\",\"value\":\" hunter2 \"},\r\n\
                {\"id\":\"pin\",\"value\":7391}]\r\n";
    assert_eq!(vault.import_webdroid(json), Ok(2));
    let read: Vec<_> = vault.secrets().iter().map(|s| [&*s.id, &s.label, &s.value]).collect();
    assert_eq!(read, [["mail", "Mail", " hunter2 "], ["pin", "pin", "7391"]]);
    assert!(!vault.secrets().iter().any(Secret::is_bound));
    vault.remove("PIN");
    assert_eq!(vault.mask("7391 hunter2"), "7391 [secret]");
}

#[test]
fn a_bad_import_adds_nothing_and_quotes_no_value() {
    let good = r#"{"id":"a","value":"hunter2"}"#;
    for (json, cause) in [
        (r#""hunter2""#.to_owned(), "not a list"),
        (r#"[{"id":"a","value":hunter2}]"#.into(), "line 1, column 20"),
        (format!(r#"[{good},"hunter2"]"#), "Entry 2: The secret has no id"),
        (format!("[{good},{good}]"), "Entry 2: The secret has the id"),
        (r#"[{"id":"a","label":"is hunter2","value":"hunter2"}]"#.into(), "the model sees"),
        (r#"[{"id":"a","value":"7 3"}]"#.into(), "fewer than 3"),
        (format!(r#"[{{"id":"a","value":"{}"}}]"#, "hunter2".repeat(200)), "more than 1000"),
        (format!("[{}]", [good; 201].join(",")), "more than 200"),
        ("[".repeat(100_000), "not valid JSON"),
        (" ".repeat(Vault::MAX_IMPORT_BYTES + 1), "bytes"),
    ] {
        let mut vault = Vault::default();
        let message = vault.import_webdroid(&json).unwrap_err().message;
        assert!(message.contains(cause) && !message.contains("hunter"), "{message}");
        assert!(vault.secrets().is_empty());
    }
}

#[test]
fn apps_and_sites_are_taken_as_people_type_them() {
    let mut vault = vault_of(&[VALUE]);
    let sites = [" HTTPS://WWW.Example.com:8443/in?to=http://b.test ", "*.b.test", "", "c.test./x"];
    vault.bind("s1", list(&[" Org.Example.App/.Main ", " "]), list(&sites)).unwrap();
    assert_eq!(vault.secrets()[0].apps, ["org.example.app"]);
    assert_eq!(vault.secrets()[0].sites, ["example.com", "b.test", "c.test"]);
    for (apps, sites) in [("Shop", ""), ("", "com"), ("", ".com"), ("", "ada@example.com")] {
        assert_eq!(vault.bind("s1", list(&[apps]), list(&[sites])).unwrap_err().code, "bad_secret");
    }
    assert_eq!(vault.bind("s2", vec![], vec![]).unwrap_err().code, "unknown_secret");
}
