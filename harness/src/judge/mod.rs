//! The five steps from a problem to its report: `plan`, `build`, `execute`, `grade` and `report`.
//! `engine` takes jobs through them, here or on a `cluster`. `history` holds the saved runs that
//! reports compare.

pub mod build;
mod bytes_as_text;
pub mod cluster;
pub mod engine;
pub mod execute;
pub mod grade;
pub mod history;
pub mod judges;
pub mod location;
pub mod plan;
pub mod protocol;
pub mod report;
pub mod results;
pub mod rust_text;
pub mod rust_version;
