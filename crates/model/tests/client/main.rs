//! The client against a scripted server, on a paused clock.

mod errors;
mod providers;
mod replies;
mod requests;
mod retries;
mod script;
