//! The providers that can be picked from a list.

use serde::Serialize;

/// What to fill in for a provider.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub struct Preset {
    /// A stable name, for programs and saved settings.
    pub id: &'static str,
    /// The name to show.
    pub name: &'static str,
    /// Its API. Azure's holds `RESOURCE`, for the user to replace.
    pub base_url: &'static str,
    /// Whether it takes no request without a key.
    pub needs_key: bool,
    /// What else the user has to know. It may be empty.
    pub note: &'static str,
}

type Text = &'static str;

const fn hosted(id: Text, name: Text, base_url: Text, note: Text) -> Preset {
    Preset { id, name, base_url, needs_key: true, note }
}

const fn local(id: Text, name: Text, base_url: Text, note: Text) -> Preset {
    Preset { id, name, base_url, needs_key: false, note }
}

const MAY_NEED_PROXY: &str = "If the page cannot reach it, use the proxy of `tapwire serve`.";

impl Preset {
    /// Hosted providers, then servers on this computer.
    pub const ALL: &[Self] = &[
        hosted("openai", "OpenAI", "https://api.openai.com/v1", ""),
        hosted(
            "azure",
            "Azure OpenAI",
            "https://RESOURCE.openai.azure.com/openai/v1",
            "Replace RESOURCE with your resource's name. The model is the deployment's name.",
        ),
        hosted("gemini", "Gemini", "https://generativelanguage.googleapis.com/v1beta/openai", ""),
        hosted(
            "anthropic",
            "Anthropic",
            "https://api.anthropic.com/v1",
            "This API ignores the reasoning effort and caches nothing.",
        ),
        hosted("openrouter", "OpenRouter", "https://openrouter.ai/api/v1", ""),
        hosted("zhipu", "Zhipu", "https://open.bigmodel.cn/api/paas/v4", MAY_NEED_PROXY),
        hosted("zai", "z.ai", "https://api.z.ai/api/paas/v4", MAY_NEED_PROXY),
        hosted(
            "dashscope",
            "DashScope (China)",
            "https://dashscope.aliyuncs.com/compatible-mode/v1",
            "A key works in one region only.",
        ),
        hosted(
            "dashscope-intl",
            "DashScope (international)",
            "https://dashscope-intl.aliyuncs.com/compatible-mode/v1",
            "A key works in one region only.",
        ),
        hosted("modelscope", "ModelScope", "https://api-inference.modelscope.cn/v1", ""),
        hosted(
            "volcengine",
            "Volcengine",
            "https://ark.cn-beijing.volces.com/api/v3",
            "It is reported to block pages: use the proxy of `tapwire serve`.",
        ),
        local(
            "ollama",
            "Ollama",
            "http://localhost:11434/v1",
            "Raise OLLAMA_CONTEXT_LENGTH above 4k. A page that is not on localhost must be in \
             OLLAMA_ORIGINS.",
        ),
        local(
            "lmstudio",
            "LM Studio",
            "http://localhost:1234/v1",
            "For the page, turn on \"Enable CORS\".",
        ),
        local(
            "vllm",
            "vLLM",
            "http://localhost:8000/v1",
            "For the page, name its origin in --allowed-origins.",
        ),
        local(
            "llamacpp",
            "llama.cpp",
            "http://localhost:8080/v1",
            "Start it with the model's mmproj file. `tapwire serve` takes port 8080 too, so give \
             one of them another --port.",
        ),
    ];

    /// The preset with this id, in any case.
    pub fn by_id(id: &str) -> Option<&'static Self> {
        Self::ALL.iter().find(|preset| preset.id.eq_ignore_ascii_case(id.trim()))
    }
}
