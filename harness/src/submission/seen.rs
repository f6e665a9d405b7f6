//! The failures that the user has seen, and wants to submit in spite of.

use gavel_judge::results::{CaseResult, SolutionResult};
use gavel_stress::described;
use gavel_workspace::Verdict;
use gavel_workspace::cases::Case;

#[derive(Clone, Default)]
pub struct Seen {
    cases: Vec<(String, Verdict)>,
    /// A generated input stands for all others with its verdict, since a search finds ever new ones.
    generated: Vec<Verdict>,
    /// The problem could not be judged, so no check can run.
    has_error: bool,
}

impl Seen {
    pub fn of_cases(result: &SolutionResult) -> Self {
        let mut seen = Self { has_error: result.verdict == Verdict::Error, ..Self::default() };
        result.failures().for_each(|case| seen.add_case(&case.name, case.verdict));
        seen
    }

    /// For what a search has found.
    pub fn of_search(failure: &CaseResult) -> Self {
        Self {
            cases: vec![(failure.name.clone(), failure.verdict)],
            generated: vec![failure.verdict],
            has_error: false,
        }
    }

    pub fn error() -> Self {
        Self { has_error: true, ..Self::default() }
    }

    fn add_case(&mut self, name: &str, verdict: Verdict) {
        self.cases.push((name.to_owned(), verdict));
        self.generated.extend(described::is_generated_name(name).then_some(verdict));
    }

    pub fn add(&mut self, later: Self) {
        self.cases.extend(later.cases);
        self.generated.extend(later.generated);
        self.has_error |= later.has_error;
    }

    pub fn has_error(&self) -> bool {
        self.has_error
    }

    pub fn generated(&self) -> &[Verdict] {
        &self.generated
    }

    /// A case that is WA still runs, as it is quick and tells a search about the input.
    pub fn skips(&self, case: &Case) -> bool {
        self.cases
            .iter()
            .any(|(name, verdict)| *name == case.name && *verdict != Verdict::WrongAnswer)
    }

    /// Whether the solution fails, but only as it was seen to.
    pub fn covers(&self, result: &SolutionResult) -> bool {
        let is_seen = |case: &CaseResult| self.cases.contains(&(case.name.clone(), case.verdict));
        Verdict::CASE_FAILURES.contains(&result.verdict) && result.failures().all(is_seen)
    }
}
