//! What is kept of a run for its report. Outputs are boiled down first, so none is held to the end.

use super::Section;
use crate::build::{BuildError, Warning};
use crate::grade::findings::FirstRun;
use crate::invocation::program;
use crate::os::Usage;
use crate::plan::{Entry, MAIN, Plan};
use crate::score::Score;
use crate::verdict::{Expectation, Verdict};
use std::path::PathBuf;

pub struct CaseReport {
    pub name: String,
    pub verdict: Verdict,
    pub usage: Usage,
    pub cached: bool,
    pub score: Option<Score>,
    /// Set in a scored problem, where cases are matched by it.
    pub input_digest: Option<u128>,
    /// The score as a percentage of the best.
    pub relative: Option<f64>,
    pub message: Option<String>,
    /// Likely causes, such as the encoding of the input.
    pub hints: Vec<String>,
    pub evidence: Vec<Section>,
    pub first_run: FirstRun,
    pub second_look: Vec<Section>,
}

pub struct SolutionReport {
    pub name: String,
    pub verdict: Verdict,
    /// Why it could not be judged at all.
    pub message: Option<String>,
    pub cases: Vec<CaseReport>,
    /// Cases that were selected but did not finish.
    pub skipped: usize,
    pub expectation: Expectation,
    pub warnings: Vec<Warning>,
    /// In a scored problem, the text that it was built from.
    pub source: Vec<(PathBuf, String)>,
}

pub struct ProblemReport {
    pub name: String,
    /// The main solution, or the one that was named.
    pub lead: SolutionReport,
    /// The others, under `--all-solutions`.
    pub further: Option<Vec<SolutionReport>>,
    /// The main solution fails, and was never edited.
    pub is_unstarted: bool,
}

impl CaseReport {
    pub fn new(name: &str, verdict: Verdict, usage: Usage, message: Option<String>) -> Self {
        Self {
            name: name.to_owned(),
            verdict,
            usage,
            cached: false,
            score: None,
            input_digest: None,
            relative: None,
            message,
            hints: Vec::new(),
            evidence: Vec::new(),
            first_run: FirstRun::default(),
            second_look: Vec::new(),
        }
    }

    pub fn trouble(name: &str, message: String) -> Self {
        Self::new(name, Verdict::Error, Usage::default(), Some(message))
    }
}

impl SolutionReport {
    fn empty(name: &str, verdict: Verdict, message: Option<String>) -> Self {
        Self {
            name: name.to_owned(),
            verdict,
            message,
            cases: Vec::new(),
            skipped: 0,
            expectation: Expectation::pass(),
            warnings: Vec::new(),
            source: Vec::new(),
        }
    }

    pub fn unbuilt(entry: &Entry, error: BuildError) -> Self {
        let (verdict, message) = match error {
            BuildError::Rejected(messages) => (Verdict::CompileError, messages),
            BuildError::Trouble(message) => (Verdict::Error, message),
        };
        Self {
            expectation: entry.expectation.clone(),
            ..Self::empty(&entry.name, verdict, Some(message))
        }
    }

    /// `cases` are those of the plan that finished.
    pub fn judged(plan: &Plan, entry: &Entry, cases: Vec<CaseReport>) -> Self {
        let (name, skipped) = (&plan.problem.name, plan.cases.len() - cases.len());
        let report = match Verdict::overall(cases.iter().map(|case| case.verdict), skipped) {
            Verdict::Unchecked if !plan.is_checkable => {
                let message = format!(
                    "nothing to check: no case in cases/{name} has an answer; put a NAME.out beside a NAME.in, or use `{} add-case {name}`",
                    program()
                );
                Self::empty(&entry.name, Verdict::Error, Some(message))
            }
            verdict => Self::empty(&entry.name, verdict, None),
        };
        Self { cases, skipped, expectation: entry.expectation.clone(), ..report }
    }

    pub fn failures(&self) -> impl Iterator<Item = &CaseReport> {
        self.cases.iter().filter(|case| case.verdict.is_failure())
    }

    /// The first failure that was not expected of it.
    pub fn surprise(&self) -> Option<&CaseReport> {
        self.failures().find(|case| !self.expectation.allows(case.verdict))
    }

    pub fn is_as_expected(&self) -> bool {
        self.expectation.is_met_by(self.verdict, self.cases.iter().map(|case| case.verdict))
    }

    pub fn usage(&self) -> Usage {
        self.cases.iter().map(|case| case.usage).fold(Usage::default(), Usage::max)
    }

    /// The sum over the cases that have a score. `None` unless the problem is scored.
    pub fn score(&self) -> Option<Score> {
        let is_scored = self.cases.iter().any(|case| case.input_digest.is_some());
        is_scored.then(|| Score::sum(self.cases.iter().filter_map(|case| case.score)))
    }

    pub fn mean_relative(&self) -> Option<f64> {
        let shares: Vec<f64> = self.cases.iter().filter_map(|case| case.relative).collect();
        (!shares.is_empty()).then(|| shares.iter().sum::<f64>() / shares.len() as f64)
    }

    fn exit_code(&self) -> u8 {
        match self.verdict {
            Verdict::Skipped => 0,
            _ if self.is_as_expected() => 0,
            verdict => verdict.exit_code().max(1),
        }
    }
}

impl ProblemReport {
    pub fn of(name: &str, lead: SolutionReport) -> Self {
        Self { name: name.to_owned(), lead, further: None, is_unstarted: false }
    }

    pub fn error(name: &str, message: String) -> Self {
        Self::of(name, SolutionReport::empty(MAIN, Verdict::Error, Some(message)))
    }

    /// Those that are held to an expectation. A package's own solutions can be tried before the
    /// user has written one.
    pub fn solutions(&self) -> impl Iterator<Item = &SolutionReport> {
        let further = self.further.as_deref().unwrap_or_default();
        let lead_is_excused =
            self.is_unstarted && !further.is_empty() && self.lead.verdict != Verdict::Error;
        (!lead_is_excused).then_some(&self.lead).into_iter().chain(further)
    }

    pub fn exit_code(&self) -> u8 {
        self.solutions().map(SolutionReport::exit_code).max().unwrap_or(0)
    }
}
