//! The model-labelled cases that lie beside the repository.

use serde_json::{Value, from_value};

use crate::{covers, outcome, view};

#[test]
fn every_labelled_case_matches() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/replies/cases.jsonl");
    let Ok(lines) = std::fs::read_to_string(path) else {
        return println!("skipped: ../shared is absent");
    };
    assert!(lines.lines().count() > 0);
    for line in lines.lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let [picture, device] =
            ["image", "device"].map(|key| from_value(case[key].clone()).unwrap());
        let dialect = from_value(case["dialect"].clone()).unwrap();
        let actual = outcome(dialect, case["reply"].as_str().unwrap(), &view(picture, device));
        assert!(covers(&actual, &case["expect"], 1), "{} gave {actual}", case["id"]);
    }
}
