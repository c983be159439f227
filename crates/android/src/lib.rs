//! Typed Android shell commands and parsers of their output.
