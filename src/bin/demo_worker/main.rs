//! The demo phone and its planner, as a module of their own for a worker.

#[cfg(target_arch = "wasm32")]
mod serve;

fn main() {
    #[cfg(target_arch = "wasm32")]
    serve::start();
}
