//! The real binary, against servers that each test starts on loopback.

mod adb;
mod conventions;
mod harness;
mod mock;
mod operations;
mod parse;
mod proxy;
mod run;
mod site;
