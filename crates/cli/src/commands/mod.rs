//! One module a command, each with its `Args` and an `execute`.

pub mod demo_phone;
pub mod operate;
pub mod parse;
pub mod run;
pub mod serve;
