//! A server's error in any of its forms, and what it means.
//!
//! Providers agree on neither status nor code for most causes, so their words count too.

use serde_json::Value;

use crate::{Error, ErrorKind, Profile, payload::Fields};

const NO_CREDIT: &[&str] = &[
    "insufficient balance",      // z.ai, as a 429
    "余额不足",                  // Zhipu
    "credit balance is too low", // Anthropic, as a 400
    "arrearage",                 // DashScope, as a 400
    "accountoverdue",            // Volcengine, as a 403
];
const NO_VISION: &[&str] = &[
    "image_url is only supported",  // OpenAI
    "unknown variant `image_url`",  // DeepSeek
    "support image",                // Ollama, OpenRouter, LM Studio
    "image input is not supported", // llama.cpp, as a 500
    "required for image input",     // Ollama, as a 500
    "not a multimodal model",       // vLLM
    "not support vision",
    "text-only",
];
const TOO_LARGE: &[&str] =
    &["context_length", "context length", "context size", "context window", "prompt is too long"];
const BAD_KEY: &[&str] = &["api key", "api_key", "api-key", "apikey"];
const UNKNOWN_MODEL: &[&str] = &[
    "model_not_found",
    "deploymentnotfound",
    "unknown model",
    "invalid model",
    "not a valid model",
    "no endpoints found",
    "模型不存在",
];
const MISSING: &[&str] = &["not found", "not_found", "notfound", "not exist"];

/// What a server said was wrong.
#[derive(Debug)]
pub(crate) struct Complaint {
    status: u16,
    message: String,
    code: String,
    param: String,
    /// The code, the type and the message, in lower case.
    words: String,
}

impl Complaint {
    /// Reads the body of a response whose status is not a success.
    pub fn of_response(status: u16, body: &str) -> Self {
        let json = serde_json::from_str(body).unwrap_or_else(|_| Value::from(page_title(body)));
        Self::read(status, &json)
    }

    /// The error inside a body or event that came with status 200, if there is one.
    pub fn inside(json: &Value) -> Option<Self> {
        let outer = json.get(0).unwrap_or(json);
        let holder = [outer, &outer["choices"][0]].into_iter().find(|holder| {
            holder["error"].is_object() || holder["error"].as_str().is_some_and(|e| !e.is_empty())
        })?;
        let status = match holder["error"]["code"].as_u64() {
            Some(code @ 400..600) => code as u16,
            _ if holder["error"]["type"] == "invalid_request_error" => 400,
            _ => 200,
        };
        Some(Self::read(status, holder))
    }

    fn read(status: u16, json: &Value) -> Self {
        // Gemini wraps the object in an array; vLLM and some gateways leave `error` out.
        let outer = json.get(0).unwrap_or(json);
        let error = outer.get("error").unwrap_or(outer);
        // OpenRouter keeps the provider's own words in `raw`.
        let said = [
            error,
            &error["message"],
            &error["metadata"]["raw"],
            &error["msg"],
            &error["detail"],
            &outer["errors"]["message"],
        ];
        let mut message = said.iter().filter_map(|v| v.as_str()).collect::<Vec<_>>().join(": ");
        if message.is_empty() && !error.is_string() {
            message = error.to_string();
        }
        let message = message.split_whitespace().collect::<Vec<_>>().join(" ");
        let text = |name: &str| error[name].as_str().unwrap_or_default().to_owned();
        let words = format!("{} {} {message}", text("code"), text("type")).to_lowercase();
        Self { status, message, code: text("code"), param: text("param"), words }
    }

    /// Those of the `carried` fields that the server objects to.
    pub fn refused(&self, carried: &Fields) -> Fields {
        if !matches!(self.status, 400 | 422) {
            return Fields::new();
        }
        let named_in = |text: &str| -> Fields {
            let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
            words.filter_map(|word| carried.get(&word.to_ascii_lowercase()).cloned()).collect()
        };
        let mut named = named_in(&self.param);
        if named.is_empty() {
            named = named_in(&self.message);
        }
        // Of a pair named together, the second is the one to do without.
        for (kept, dropped) in [("stream", "stream_options"), ("temperature", "top_p")] {
            if named.contains(dropped) {
                named.remove(kept);
            }
        }
        named
    }

    /// The error to report.
    pub fn to_error(&self, profile: &Profile) -> Error {
        use ErrorKind::*;
        let (server, model) = (profile.base_url.server(), profile.model.trim());
        let kind = self.kind(profile);
        let cause = match kind {
            Unreachable | ProxyRefused => return Error::new(kind, &self.message),
            BadApiKey if profile.api_key.trim().is_empty() => format!("{server} needs an API key"),
            BadApiKey => format!("{server} did not accept the API key"),
            Forbidden => format!("{server} denied access to {model}"),
            NoCredit => format!("The account at {server} has no credit"),
            UnknownModel => format!("{server} has no model named {model}"),
            NoVision => format!("{model} does not take pictures"),
            RequestTooLarge => format!("The request is too large for {model}"),
            RateLimited => format!("{server} is limiting requests"),
            Server => format!("{server} failed to answer"),
            Declined => format!("The content filter of {server} stopped the request"),
            BadBaseUrl if self.status < 400 && self.status != 200 => {
                format!("{server} redirects to another address, where the key is not sent")
            }
            BadBaseUrl => format!("{server} has no chat API at this base URL"),
            _ => format!("{server} rejected the request"),
        };
        let status = match self.status {
            0 | 200 => String::new(),
            status => format!(" (HTTP {status})"),
        };
        match self.message.as_str() {
            "" => Error::new(kind, format!("{cause}{status}.")),
            said => Error::new(kind, format!("{cause}{status}: {said}")),
        }
    }

    fn kind(&self, profile: &Profile) -> ErrorKind {
        use ErrorKind::*;
        let says = |phrases: &[&str]| phrases.iter().any(|phrase| self.words.contains(phrase));
        // DashScope gives OpenAI's code for an empty account to a per-minute limit.
        let dashscope =
            profile.base_url.is_under("aliyuncs.com") || says(&["aliyun", "alibabacloud"]);
        match self.status {
            _ if profile.proxy.is_some() && self.code == "proxy_upstream" => Unreachable,
            _ if profile.proxy.is_some() && self.code == "proxy_refused" => ProxyRefused,
            0 | 300..400 | 405 => BadBaseUrl,
            402 => NoCredit,
            _ if says(NO_CREDIT) || (says(&["insufficient_quota"]) && !dashscope) => NoCredit,
            401 => BadApiKey,
            429 => RateLimited,
            413 => RequestTooLarge,
            _ if says(NO_VISION) => NoVision,
            _ if says(TOO_LARGE) => RequestTooLarge,
            // Gemini answers a bad key with a 400.
            200 | 400 | 403 if says(BAD_KEY) => BadApiKey,
            403 => Forbidden,
            _ if says(UNKNOWN_MODEL) => UnknownModel,
            200 | 400 | 404 if says(&["model"]) && says(MISSING) => UnknownModel,
            404 => BadBaseUrl,
            // LM Studio's answer to a base URL without /v1.
            200 if says(&["unexpected endpoint"]) => BadBaseUrl,
            _ if says(&["content_filter", "data_inspection_failed"]) => Declined,
            200 | 408 | 409 | 500.. => Server,
            _ => Rejected,
        }
    }
}

/// Plain text as it is; of a gateway's HTML page, only the title.
fn page_title(body: &str) -> &str {
    if !body.trim_start().starts_with('<') {
        return body;
    }
    body.split_once("<title>").and_then(|(_, rest)| rest.split('<').next()).unwrap_or_default()
}
