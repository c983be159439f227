//! The `tapwire` command.
fn main() {}
