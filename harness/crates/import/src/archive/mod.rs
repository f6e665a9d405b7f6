//! Archives and libraries: folders whose binaries, examples and single files are solutions.

mod beside;
pub(crate) mod check_program;
mod contents;
mod contest;
mod heuristic;
mod included;
mod known;
mod krate;
mod leftovers;
mod locking;
mod names;
mod sidecar;
mod single_files;
mod store;
mod suite;
mod tally;
mod untouched;

pub use contents::Archive;
pub use store::store;
pub use suite::{is_suite, read_lone_suite};
pub use tally::{Created, Tally};
