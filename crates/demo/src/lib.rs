//! The demo phone and its planner.
