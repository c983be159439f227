//! Canonical actions, coordinate spaces and reply dialects.
