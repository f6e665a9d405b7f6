//! What the judge and the tools have in common. Nothing here uses either of them.

pub mod address;
pub mod cancel;
pub mod compare;
pub mod environment;
pub mod expectation;
pub mod files;
pub mod invocation;
pub mod markdown;
pub mod os;
pub mod parallel;
pub mod programs;
pub mod score;
pub mod text;
pub mod ui;
pub mod units;
pub mod verdict;
pub mod workspace;
