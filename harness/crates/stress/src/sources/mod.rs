//! Where the inputs of a search come from.

mod cases;
mod extremes;
mod ladder;
mod listed;
mod screen;
mod worst;

pub use cases::{Cases, numbered_case};
pub use extremes::ExtremeInputs;
pub use listed::Listed;
