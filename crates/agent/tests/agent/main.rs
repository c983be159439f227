//! Whole runs on the demo phone, on a virtual clock.

mod acting;
mod endings;
mod looking;
mod planner;
mod reading;
mod requests;
mod rig;
mod script;
