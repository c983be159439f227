//! The chat client for OpenAI-compatible models.
