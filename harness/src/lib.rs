//! Gavel's commands. Its interface is the command line, and `docs/architecture.md` maps the crates
//! that it stands on. No other crate of the harness knows this one.

mod cli;
mod cluster_worker;
mod commands;
mod guard;
mod init;
mod library;
mod page;
mod prompt;
mod slow_version;
mod start;
mod submission;
mod tune;

pub use start::main;
