//! One module a command, each with its `Args` and an `execute`.

pub mod allowances;
pub mod demo_phone;
pub mod eval;
pub mod library;
pub mod models;
pub mod ocr;
pub mod operate;
pub mod parse;
pub mod providers;
pub mod run;
pub mod secrets;
pub mod serve;
