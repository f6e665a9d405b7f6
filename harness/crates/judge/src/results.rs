//! What a run came to: the verdicts, their evidence and the exit code.
//! Outputs are boiled down first, so none is held to the end.

use crate::grade::findings::FirstRun;
use crate::grade::limits::is_starved;
use crate::grade::outcome::{self, Outcome, Standing};
use crate::history::fields::Figures;
use crate::history::summary::ComparisonSummary;
use crate::history::{Digest, Run, RunCase};
use gavel_build::plan::{Entry, MAIN, Plan, Source};
use gavel_build::{BuildError, Location, Warning};
use gavel_os::invocation::program;
use gavel_os::{Usage, files};
use gavel_text::units::millis;
use gavel_workspace::{Expectation, Rule, Score, Verdict};
use std::ops::Range;
use std::path::PathBuf;

/// A titled piece of evidence. Its text is escaped and styled.
#[derive(Clone, Default)]
pub struct Section {
    pub title: String,
    pub lines: Vec<String>,
    /// How many lines are left out before these, and after them.
    pub earlier: usize,
    pub later: usize,
    /// Some line is cut short.
    pub clipped: bool,
    /// The lines that the case's message says already.
    pub repeated: Range<usize>,
    /// The places of the lines that no cut may hide.
    pub essential: Vec<usize>,
}

/// What would let a wrong answer pass, if the statement allows it.
#[derive(Clone, PartialEq)]
pub enum Remedy {
    /// The arguments of `set`.
    Settings(String),
    /// `accept --also`, or a checker.
    OtherAnswer,
}

pub struct CaseResult {
    pub name: String,
    pub verdict: Verdict,
    pub usage: Usage,
    pub cached: bool,
    pub score: Option<Score>,
    /// Set in a scored problem, where cases are matched by it.
    pub input_digest: Option<Digest>,
    /// What the solution printed as `[DATA]`.
    pub data: Figures,
    /// The score as a percentage of the best.
    pub relative: Option<f64>,
    /// Without one, the best is only its own score.
    pub has_saved_score: bool,
    pub message: Option<String>,
    /// A pass that a slower judge might not repeat.
    pub close_call: Option<String>,
    /// The message is that of a panic.
    pub has_panicked: bool,
    /// The output is not the case's answer, and no checker has judged it.
    pub is_mismatch: bool,
    /// The solution that gave the answer, if that may be the wrong one.
    pub rival: Option<String>,
    /// Likely causes, such as the encoding of the input.
    pub hints: Vec<String>,
    /// What one of the hints proposes.
    pub remedy: Option<Remedy>,
    pub evidence: Vec<Section>,
    pub(crate) first_run: FirstRun,
    pub second_look: Vec<Section>,
    /// Where it panicked or overflowed.
    pub locations: Vec<Location>,
    /// The file of a failed case's input, unless that is in problem.toml.
    pub input_path: Option<PathBuf>,
}

pub struct SolutionResult {
    pub name: String,
    pub verdict: Verdict,
    /// Why it could not be judged at all.
    pub message: Option<String>,
    pub cases: Vec<CaseResult>,
    /// Cases that were selected but did not finish.
    pub skipped: usize,
    pub expectation: Expectation,
    pub(crate) standing: Standing,
    /// Those of the compile errors.
    pub locations: Vec<Location>,
    pub warnings: Vec<Warning>,
    /// In a scored problem, the text that it was built from.
    pub source: Vec<(PathBuf, String)>,
}

pub struct ProblemResult {
    pub name: String,
    /// The main solution, or the one that was named.
    pub lead: SolutionResult,
    /// The others, under `--all-solutions`.
    pub further: Option<Vec<SolutionResult>>,
    /// The main solution fails, and was never edited.
    pub is_unstarted: bool,
    /// Under `--against`.
    pub comparison: Option<ComparisonSummary>,
}

impl CaseResult {
    pub(crate) fn new(name: &str, verdict: Verdict, usage: Usage, message: Option<String>) -> Self {
        Self {
            name: name.to_owned(),
            verdict,
            usage,
            cached: false,
            score: None,
            input_digest: None,
            data: Figures::new(),
            relative: None,
            has_saved_score: false,
            message,
            close_call: None,
            has_panicked: false,
            is_mismatch: false,
            rival: None,
            hints: Vec::new(),
            remedy: None,
            evidence: Vec::new(),
            first_run: FirstRun::default(),
            second_look: Vec::new(),
            locations: Vec::new(),
            input_path: None,
        }
    }

    /// `None` unless the problem is scored.
    pub fn as_run_case(&self) -> Option<RunCase> {
        Some(RunCase {
            name: self.name.clone(),
            input: self.input_digest?,
            verdict: self.verdict.code().into(),
            score: self.score,
            cpu_ms: Some(millis(self.usage.cpu)),
            wall_ms: Some(millis(self.usage.wall)),
            starved: is_starved(self.usage),
            data: self.data.clone(),
        })
    }

    /// Of the output that the report shows.
    pub fn output_digest(&self) -> u128 {
        self.first_run.output_digest
    }

    /// The close call and the hints.
    pub(crate) fn notes(&self) -> impl Iterator<Item = &String> {
        self.close_call.iter().chain(&self.hints)
    }

    pub(crate) fn trouble(name: &str, message: String) -> Self {
        Self::new(name, Verdict::Error, Usage::default(), Some(message))
    }
}

impl SolutionResult {
    fn new(entry: &Entry, outcome: Outcome, message: Option<String>) -> Self {
        Self {
            name: entry.name.clone(),
            verdict: outcome.verdict,
            message,
            cases: Vec::new(),
            skipped: 0,
            expectation: entry.expectation.clone(),
            standing: outcome.standing,
            locations: Vec::new(),
            warnings: Vec::new(),
            source: Vec::new(),
        }
    }

    pub fn unbuilt(entry: &Entry, error: BuildError) -> Self {
        let outcome = Outcome::of_unbuilt(entry, error.verdict());
        match error {
            BuildError::Rejected { messages, locations } => {
                Self { locations, ..Self::new(entry, outcome, Some(messages)) }
            }
            BuildError::Trouble(message) => Self::new(entry, outcome, Some(message)),
        }
    }

    /// `cases` are those of the plan that finished.
    pub(crate) fn judged(plan: &Plan, entry: &Entry, cases: Vec<CaseResult>) -> Self {
        let skipped = plan.cases.len() - cases.len();
        let outcome =
            Outcome::of_cases(entry, &verdicts(&cases), skipped, plan.has_other_cases_to_check);
        let name = &plan.problem.name;
        let message = outcome.has_nothing_to_check.then(|| {
            format!(
                "nothing to check: no case in cases/{name} has an answer; put a NAME.out beside a NAME.in, or use `{} add-case {name}`",
                program()
            )
        });
        Self { cases, skipped, ..Self::new(entry, outcome, message) }
    }

    pub fn failures(&self) -> impl Iterator<Item = &CaseResult> {
        self.cases.iter().filter(|case| case.verdict.is_failure())
    }

    /// Whether it fails only by outputs that are not the answers, and those may be right too.
    pub fn may_have_other_answers(&self) -> bool {
        self.failures().all(|case| case.is_mismatch)
            && self.failures().any(|case| case.remedy == Some(Remedy::OtherAnswer))
    }

    /// The first case whose verdict was not expected of it.
    pub fn surprise(&self) -> Option<&CaseResult> {
        self.broken_rule().map(|(case, _)| case)
    }

    pub(crate) fn broken_rule(&self) -> Option<(&CaseResult, &Rule)> {
        self.cases
            .iter()
            .find_map(|case| Some((case, self.expectation.broken_by(&case.name, case.verdict)?)))
    }

    /// A rule whose required verdict never came, though all cases were judged.
    pub(crate) fn unmet_rule(&self) -> Option<&Rule> {
        self.expectation.unmet(&verdicts(&self.cases)).filter(|_| self.skipped == 0)
    }

    pub(crate) fn is_as_expected(&self) -> bool {
        self.standing == Standing::AsExpected
    }

    pub(crate) fn usage(&self) -> Usage {
        self.cases.iter().map(|case| case.usage).fold(Usage::default(), Usage::max)
    }

    /// The sum over the cases that have a score. `None` unless the problem is scored.
    pub(crate) fn score(&self) -> Option<Score> {
        let is_scored = self.cases.iter().any(|case| case.input_digest.is_some());
        is_scored.then(|| Score::sum(self.cases.iter().filter_map(|case| case.score)))
    }

    pub fn as_run(&self) -> Run {
        let mut run = Run::new(self.cases.iter().filter_map(CaseResult::as_run_case).collect());
        run.source =
            self.source.iter().map(|(path, text)| (files::shown(path), text.clone())).collect();
        run
    }

    pub(crate) fn mean_relative(&self) -> Option<f64> {
        let shares: Vec<f64> = self.cases.iter().filter_map(|case| case.relative).collect();
        (!shares.is_empty()).then(|| shares.iter().sum::<f64>() / shares.len() as f64)
    }
}

fn verdicts(cases: &[CaseResult]) -> Vec<(&str, Verdict)> {
    cases.iter().map(|case| (case.name.as_str(), case.verdict)).collect()
}

impl ProblemResult {
    pub fn of(name: &str, lead: SolutionResult) -> Self {
        Self { name: name.to_owned(), lead, further: None, is_unstarted: false, comparison: None }
    }

    pub fn error(name: &str, message: String) -> Self {
        let main = Entry::passing(MAIN, Source::Main);
        Self::of(name, SolutionResult::unbuilt(&main, BuildError::Trouble(message)))
    }

    pub(crate) fn all_solutions(&self) -> impl Iterator<Item = &SolutionResult> {
        [&self.lead].into_iter().chain(self.further.iter().flatten())
    }

    /// Those that are held to an expectation.
    pub(crate) fn solutions(&self) -> impl Iterator<Item = &SolutionResult> {
        self.all_solutions().filter(|solution| solution.standing != Standing::Excused)
    }

    pub fn exit_code(&self) -> u8 {
        outcome::exit_code(self.all_solutions().map(|it| (it.verdict, it.standing)))
    }
}
