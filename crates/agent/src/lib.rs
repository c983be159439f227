//! The loop that carries out a task.
