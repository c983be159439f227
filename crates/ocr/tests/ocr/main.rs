//! The engine's logic, with models that need no weights. The real ones run in the page's and the
//! CLI's tests.

mod ctc;
mod engine;
mod fake;
