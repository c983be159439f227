//! Output of real phones, kept beside the repository. Each file is served as the answer to the
//! product's own command.

use std::{fs, path::PathBuf};

use serde_json::{Value, json};
use tapwire_android::Android;

use crate::phone::{Phone, answering, now, prints};

fn folder(name: &str) -> Option<PathBuf> {
    let path = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../../../shared/recordings");
    if !path.is_dir() {
        eprintln!("skipped: the recordings are not beside the repository");
        return None;
    }
    Some(path.join(name))
}

fn read(command: &str, text: String) -> Value {
    if command == "getprop" {
        let android = now(Android::connect(Phone::new(move |_| prints(&text)))).unwrap();
        let mut found = json!(android.info());
        found["propertyCount"] = json!(android.properties().len());
        found["hasMultilineValue"] = json!(android.properties().values().any(|v| v.contains('\n')));
        return found;
    }
    let script = move |line: &str| prints(if line.contains("current-user") { "0" } else { &text });
    let (android, _) = Phone::connect(34, "Acme", script);
    if command.starts_with("pm list") {
        return json!({ "packages": now(android.packages()).unwrap() });
    }
    if command == "wm size" {
        return json!({ "size": now(android.screen_size()).unwrap() });
    }
    let state = now(android.window()).unwrap();
    json!({
        "package": state.app.as_ref().map(|app| &app.package),
        "activity": state.app.as_ref().map(|app| &app.activity),
        "rotation": state.rotation,
        "size": state.size,
        "density": state.density,
        "keyboardShown": state.keyboard_shown,
        "keyboardFrame": state.keyboard,
        "screenOn": state.screen_on,
        "locked": state.locked,
    })
}

#[test]
fn every_recorded_output_reads_as_labelled_with_either_line_ending() {
    // Labels that describe the file, or a value that an override replaces.
    const NOT_READ: [&str; 5] = ["command", "kind", "note", "physicalSize", "physicalDensity"];
    let Some(folder) = folder("shell") else { return };
    let labels: Value =
        serde_json::from_slice(&fs::read(folder.join("expected.json")).unwrap()).unwrap();
    for (name, expected) in labels["files"].as_object().unwrap() {
        let (command, text) =
            (expected["command"].as_str().unwrap(), fs::read_to_string(folder.join(name)).unwrap());
        let found = read(command, text.clone());
        assert_eq!(read(command, text.replace('\n', "\r\n")), found, "{name} with CRLF");
        for (key, value) in expected.as_object().unwrap() {
            // An app must not be invented; for the rest, null means that the label is left open.
            if !NOT_READ.contains(&key.as_str()) && (!value.is_null() || key == "package") {
                assert_eq!(&found[key], value, "{key} of {name}");
            }
        }
    }
}

#[test]
fn recorded_noise_around_a_dump_is_cut_off() {
    let Some(folder) = folder("dumps") else { return };
    let dump = |name| now(answering(prints(fs::read(folder.join(name)).unwrap())).dump());
    for name in ["composed-miui-stacktrace-prefix.txt", "composed-trailer-text.txt", "api27.xml"] {
        let xml = dump(name).unwrap();
        assert!(xml.starts_with(b"<?xml") && xml.ends_with(b"</hierarchy>"), "{name}");
    }
    assert_eq!(dump("error-only.txt").unwrap_err().code(), "dump_failed");
}
