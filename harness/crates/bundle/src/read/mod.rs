//! Reads a crate as one text that needs no other file.

mod attributes;
mod flatten;
pub mod forwarding;
mod includes;
mod old_syntax;
pub mod proconio;
mod snippets;

pub use flatten::{Reader, flatten};
