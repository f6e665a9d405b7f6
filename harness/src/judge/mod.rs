//! Turns runs into verdicts. Everything here returns values and prints nothing.

pub mod archive;
mod cache;
mod case;
pub mod jury;
mod limits;
mod verdict;

pub use case::{Judge, Outcome, Solitude};
pub use limits::{close_call, crash_cause, helper_limits};
pub use verdict::{CaseReport, ProblemReport, Section, Verdict};
