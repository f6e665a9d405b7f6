//! Decides which pieces the solution needs. A piece goes only if nothing that stays can use it.

mod blame;
mod calls;
mod impls;
mod liveness;

pub use blame::largest_parts;
pub use liveness::{Start, kept};
