//! Presets, the model list, reasoning effort and remembered refusals.

use serde_json::{Value, json};
use tapwire_adb::TokioRuntime;
use tapwire_model::*;

use crate::script::*;

fn preset(id: &str) -> Profile {
    profile(Preset::by_id(id).unwrap().base_url)
}

async fn list(profile: &Profile, answers: Vec<Answer>) -> (Result<Vec<String>>, HttpRequest) {
    let script = Rig::new(answers).script;
    let listed = list_models(&*script, &*TokioRuntime::shared(), profile).await;
    (listed, script.sent.take().remove(0))
}

fn listing(ids: &[&str]) -> Vec<Answer> {
    let data: Vec<_> = ids.iter().map(|id| json!({ "id": id })).collect();
    vec![status(200, json!({ "data": data }))]
}

#[test]
fn presets_are_distinct_and_only_local_ones_need_no_key() {
    for preset in Preset::ALL {
        assert_eq!(Preset::by_id(&preset.id.to_uppercase()), Some(preset));
        let base: BaseUrl = preset.base_url.parse().unwrap();
        assert_eq!(base.to_string(), preset.base_url.to_lowercase());
        assert_eq!(preset.needs_key, !base.is_own_machine());
    }
}

#[tokio::test(start_paused = true)]
async fn the_list_is_sorted_bounded_and_without_geminis_prefix() {
    let long = "x".repeat(201);
    let ids = ["models/b", "models/a", "models/b", "", "bad\u{1b}[0m", &long];
    let (listed, sent) = list(&preset("gemini"), listing(&ids)).await;
    assert_eq!(listed.unwrap(), ["a", "b"]);
    assert!(sent.url.ends_with("/v1beta/openai/models") && sent.body.is_none());
    assert_eq!(sent.headers, [("Authorization".into(), format!("Bearer {KEY}"))]);
    assert_eq!(list(&preset("llamacpp"), listing(&ids)).await.0.unwrap(), ["models/a", "models/b"]);

    let many: Vec<_> = (0..3000).map(|n| n.to_string()).collect();
    let many: Vec<_> = many.iter().map(String::as_str).collect();
    let (listed, sent) = list(&preset("anthropic"), listing(&many)).await;
    assert_eq!(listed.unwrap().len(), 2000);
    assert!(sent.headers.contains(&("x-api-key".into(), KEY.into())));
}

#[tokio::test(start_paused = true)]
async fn through_the_proxy_the_list_has_a_route_of_its_own() {
    let proxy = Some("api/openai/chat/completions".into());
    let (listed, sent) = list(&Profile { proxy, ..preset("openai") }, listing(&["a"])).await;
    assert_eq!((listed.unwrap().len(), &*sent.url), (1, "api/openai/models"));
    let body: Value = serde_json::from_str(&sent.body.unwrap()).unwrap();
    assert_eq!(body, json!({ "baseUrl": "https://api.openai.com/v1", "apiKey": KEY }));
}

#[tokio::test(start_paused = true)]
async fn a_list_that_fails_says_why() {
    for (answers, code) in [
        (vec![status(404, "Not Found")], "no_model_list"),
        (vec![status(200, "<html>")], "no_model_list"),
        (vec![], "no_model_list"),
        (vec![status(401, json!({ "error": format!("Wrong: {KEY}") }))], "bad_api_key"),
        (vec![status(200, " ".repeat(17 << 20))], "reply_too_large"),
        (vec![Err("refused".into())], "local_model_unreachable"),
    ] {
        let error = list(&preset("ollama"), answers).await.0.unwrap_err();
        assert!(error.code() == code && !error.message.contains(KEY), "{error}");
    }
}

#[tokio::test(start_paused = true)]
async fn effort_is_sent_in_each_providers_way() {
    let both = json!({
        "reasoning_effort": "none", "chat_template_kwargs": { "enable_thinking": false },
    });
    for (id, effort, expected) in [
        ("openai", " Low ", json!({ "reasoning_effort": "low" })),
        ("gemini", "none", json!({ "reasoning_effort": "none" })),
        ("openrouter", "high", json!({ "reasoning": { "effort": "high" } })),
        ("dashscope-intl", "none", json!({ "enable_thinking": false })),
        ("zai", "none", json!({ "thinking": { "type": "disabled" } })),
        ("zhipu", "low", json!({ "thinking": { "type": "enabled" } })),
        ("volcengine", "none", json!({ "thinking": { "type": "disabled" } })),
        ("vllm", "none", both),
        ("vllm", " ", json!({})),
    ] {
        let rig =
            Rig::with(Profile { reasoning_effort: Some(effort.into()), ..preset(id) }, [fine()]);
        rig.ask().await.unwrap();
        let mut body = rig.bodies().remove(0);
        let about_effort =
            |name: &str| ["reason", "think", "kwargs"].iter().any(|w| name.contains(w));
        body.as_object_mut().unwrap().retain(|name, _| about_effort(name));
        assert_eq!(body, expected, "{id}");
    }
}

#[tokio::test(start_paused = true)]
async fn refusals_carry_over_to_a_new_client_of_the_same_model_and_effort() {
    let asking = |model: &str, effort: &str| Profile {
        model: model.into(),
        reasoning_effort: Some(effort.into()),
        ..profile(&format!("https://openrouter.ai/api/v1?key={KEY}"))
    };
    let refusal = status(400, json!({ "error": "Reasoning is mandatory for this endpoint." }));
    let first = Rig::with(asking("seer", "none"), [refusal, fine()]);
    first.ask().await.unwrap();
    let saved = serde_json::to_string(&first.client.quirks()).unwrap();
    assert!(!saved.contains(KEY));

    for (model, effort, sent) in
        [("seer", "none", false), ("seer", "low", true), ("b", "none", true)]
    {
        let mut rig = Rig::with(asking(model, effort), [fine()]);
        rig.client = rig.client.with_quirks(serde_json::from_str(&saved).unwrap());
        rig.ask().await.unwrap();
        assert_eq!(rig.bodies()[0].get("reasoning").is_some(), sent, "{model} {effort}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_local_server_and_a_plain_reply_may_be_silent_for_the_whole_time() {
    let plain = Profile { stream: false, ..preset("openai") };
    let no_first_event = Some(events(futures::stream::pending()));
    for (profile, answer) in [(plain, None), (preset("llamacpp"), no_first_event)] {
        let start = tokio::time::Instant::now();
        assert_eq!(Rig::with(profile, answer).code().await, "model_timeout");
        assert_eq!(start.elapsed().as_secs(), 600);
    }
}
