//! The verdicts.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
pub enum Verdict {
    Accepted,
    WrongAnswer,
    TimeLimit,
    MemoryLimit,
    OutputLimit,
    RuntimeError,
    CompileError,
    Unchecked,
    Error,
    /// A problem that `--fail-fast` or Ctrl-C cut short before any failure of its own.
    Skipped,
}

impl Verdict {
    /// The ways in which a solution can fail a case.
    pub const CASE_FAILURES: [Self; 5] = [
        Self::WrongAnswer,
        Self::TimeLimit,
        Self::MemoryLimit,
        Self::OutputLimit,
        Self::RuntimeError,
    ];

    pub fn code(self) -> &'static str {
        match self {
            Self::Accepted => "AC",
            Self::WrongAnswer => "WA",
            Self::TimeLimit => "TLE",
            Self::MemoryLimit => "MLE",
            Self::OutputLimit => "OLE",
            Self::RuntimeError => "RE",
            Self::CompileError => "CE",
            Self::Unchecked => "UNCHECKED",
            Self::Error => "ERROR",
            Self::Skipped => "SKIPPED",
        }
    }

    pub fn exit_code(self) -> u8 {
        match self {
            Self::Accepted | Self::Unchecked | Self::Skipped => 0,
            Self::Error => 2,
            _ => 1,
        }
    }

    pub fn is_failure(self) -> bool {
        self.exit_code() != 0
    }
}
