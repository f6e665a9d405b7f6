//! A problem's valid inputs: the [`description`] that checks and makes them, and how to [`shrink`]
//! one that fails. It is optimised in every build, since it touches every byte of an input.
//!
//! It must not know the workspace, and it runs no program.

pub mod description;
// As a dependency, `kit` would bring `contest`, and an edit of that could break the harness.
#[path = "../../../../crates/kit/src/shared/mod.rs"]
pub mod shared;
pub mod shrink;
pub mod tally;
pub mod vary;
