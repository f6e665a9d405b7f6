//! What judging returns.

use crate::os::Usage;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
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

/// A titled piece of evidence. Its text is escaped, styled and of bounded length.
pub struct Section {
    pub title: String,
    pub lines: Vec<String>,
}

pub struct CaseReport {
    pub name: String,
    pub verdict: Verdict,
    pub usage: Usage,
    pub cached: bool,
    pub message: Option<String>,
    /// Likely causes, such as the encoding of the input.
    pub hints: Vec<String>,
    pub evidence: Vec<Section>,
}

impl CaseReport {
    pub fn new(name: &str, verdict: Verdict, usage: Usage, message: Option<String>) -> Self {
        let name = name.to_owned();
        Self {
            name,
            verdict,
            usage,
            cached: false,
            message,
            hints: Vec::new(),
            evidence: Vec::new(),
        }
    }
}

pub struct ProblemReport {
    pub name: String,
    pub verdict: Verdict,
    /// Why the problem as a whole could not be judged.
    pub message: Option<String>,
    pub cases: Vec<CaseReport>,
    /// Cases that were selected but did not finish.
    pub skipped: usize,
}

impl ProblemReport {
    pub fn unjudged(name: &str, verdict: Verdict, message: String) -> Self {
        Self {
            name: name.to_owned(),
            verdict,
            message: Some(message),
            cases: Vec::new(),
            skipped: 0,
        }
    }

    pub fn judged(name: &str, cases: Vec<CaseReport>, skipped: usize) -> Self {
        let verdicts = || cases.iter().map(|case| case.verdict);
        let error = verdicts().find(|&verdict| verdict == Verdict::Error);
        let verdict = match error.or(verdicts().find(|verdict| verdict.is_failure())) {
            Some(failure) => failure,
            None if skipped > 0 => Verdict::Skipped,
            None if verdicts().any(|verdict| verdict == Verdict::Accepted) => Verdict::Accepted,
            None => Verdict::Unchecked,
        };
        Self { name: name.to_owned(), verdict, message: None, cases, skipped }
    }
}
