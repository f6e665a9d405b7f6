//! A problem's valid inputs: the [`description`] that checks and makes them, and how to [`shrink`]
//! one that fails. It is optimised in every build, since it touches every byte of an input.
//!
//! It must not know the workspace, and it runs no program.

pub mod description;
pub mod shrink;
