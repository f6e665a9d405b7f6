//! Has the compiler tell what each name in each crate refers to.
//!
//! A crate is split into pieces, and every piece is marked `#[deprecated]` with its number as the
//! note. Compiled on its own, as cargo would, the crate then warns once for each use of a piece,
//! whether by a path, a method call or a macro. The result is kept until the crate changes.

mod headers;
mod macros;
pub mod outline;
pub mod pieces;
pub mod program;
pub mod trace;
mod unit;

pub use unit::{Analyser, Units};
