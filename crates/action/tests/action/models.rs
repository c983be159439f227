//! Choosing a dialect.

use tapwire_action::Dialect::{self, *};

#[test]
fn a_model_is_known_however_its_host_spells_it() {
    for (model, dialect) in [
        ("zai-org/AutoGLM-Phone-9B-Multilingual", OpenAutoglmFunction),
        ("my-autoglm", OpenAutoglmFunction),
        ("ByteDance-Seed/UI-TARS-72B-DPO", UiTars1),
        ("bytedance/ui-tars-1.5-7b", UiTars15),
        ("doubao-1-5-ui-tars-250428", UiTars1),
        ("qwen2.5vl:7b", Qwen25MobileUse),
        (" Qwen/Qwen2.5-VL-72B-Instruct ", Qwen25MobileUse),
        ("qwen3-vl:8b", Qwen3MobileUse),
        ("models/gemini-2.5-flash", GeminiJson),
        ("qwen3-coder", WebdroidJson),
        ("gpt-4o", WebdroidJson),
        ("", WebdroidJson),
    ] {
        assert_eq!(Dialect::for_model(model), dialect, "{model}");
    }
}

#[test]
fn names_round_trip_and_a_wrong_one_lists_the_choices() {
    for dialect in Dialect::ALL {
        assert_eq!(dialect.name().parse(), Ok(dialect));
        assert_eq!(serde_json::json!(dialect), dialect.name());
    }
    assert_eq!(" UI-TARS-1.5 ".parse(), Ok(UiTars15));
    assert!("yaml".parse::<Dialect>().unwrap_err().to_string().contains("gemini_json"));
}
