//! Checks the model list and the token counts of a real server, for `scripts/check-real-model`.
//!
//! Usage: `probe BASE_URL MODEL [PROXY_ROUTE]`. Requests go through `curl`.

use std::{env, error::Error, process::Command, rc::Rc};

use futures::future::LocalBoxFuture;
use tapwire_adb::TokioRuntime;
use tapwire_model::*;

struct Curl;

impl Http for Curl {
    fn send(&self, request: HttpRequest) -> LocalBoxFuture<'_, Result<HttpResponse, String>> {
        let mut curl = Command::new("curl");
        curl.args(["-sS", "--noproxy", "*", "-w", "%{stderr}%{http_code} %{content_type}"]);
        for (name, value) in &request.headers {
            curl.args(["-H", &format!("{name}: {value}")]);
        }
        curl.args(request.body.iter().flat_map(|body| ["--data-raw", body])).arg(&request.url);
        Box::pin(async move {
            let output = curl.output().map_err(|error| error.to_string())?;
            let report = String::from_utf8_lossy(&output.stderr);
            let (status, content_type) = report.split_once(' ').unwrap_or_default();
            Ok(HttpResponse {
                status: status.parse().map_err(|_| report.to_string())?,
                headers: vec![("content-type".into(), content_type.into())],
                body: Box::pin(futures::stream::iter([Ok(output.stdout)])),
            })
        })
    }
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn Error>> {
    let (Some(base_url), Some(model)) = (env::args().nth(1), env::args().nth(2)) else {
        return Err("usage: probe BASE_URL MODEL [PROXY_ROUTE]".into());
    };
    let runtime = TokioRuntime::shared();
    let profile = Profile::new(base_url.parse()?, "", &model);
    let profile = Profile { proxy: env::args().nth(3), ..profile };
    let models = list_models(&Curl, &*runtime, &profile).await?;
    println!("models: {models:?}");
    if !models.contains(&model) {
        return Err("the model is not listed".into());
    }
    let request = Request {
        messages: vec![Message::user("What colour is grass? Answer in one word.")],
        sampling: Sampling { temperature: Some(0.0), max_tokens: Some(200), ..Sampling::default() },
    };
    for stream in [false, true] {
        let profile = Profile { stream, reasoning_effort: Some("none".into()), ..profile.clone() };
        let client = Client::new(Rc::new(Curl), runtime.clone(), profile);
        let reply = client.complete(&request, &|_| {}).await?;
        println!("stream {stream}: {:?}, {:?}, {:?}", reply.text, reply.usage, client.quirks());
        if !reply.usage.is_some_and(|usage| usage.input > 0 && usage.output > 0) {
            return Err("the tokens were not counted".into());
        }
    }
    Ok(())
}
