//! One build of a solution, with all that a search needs to try inputs on it.

use super::Helpers;
use anyhow::{Context, Result};
use gavel_build::plan::{Concurrency, Job, Plan, Setup};
use gavel_judge::engine::Engine;
use gavel_judge::grade::{Cause, Judged};
use gavel_text::compare::Allowance;
use gavel_workspace::Verdict;
use gavel_workspace::cases::{Case, Suite};

#[derive(Clone)]
pub struct Testbed<'a> {
    pub engine: &'a Engine<'a>,
    pub plan: &'a Plan,
    pub suite: &'a Suite,
    pub setup: Setup,
    pub build: Build,
    pub helpers: Helpers,
    /// How many inputs are tried at once.
    pub jobs: usize,
    pub show_status: fn(&str),
    /// The user has seen a generated input fail in these ways. A search goes on, and does not report them.
    pub excused: &'a [Verdict],
}

/// What the solution's program was built from, and how.
#[derive(Clone, Copy, PartialEq)]
pub enum Build {
    /// With overflow checks and debug assertions.
    Checked,
    Release,
    /// The file to submit.
    Bundle,
}

impl Testbed<'_> {
    pub(crate) fn judge(&self, setup: &Setup, case: &Case) -> Result<Judged> {
        let job = Job { setup, case };
        self.engine.judge(job, Concurrency::for_cases(usize::MAX)).context("interrupted")
    }

    /// Why a solution that failed on a generated input may be right after all.
    pub(crate) fn doubts(&self, judged: &Judged) -> Vec<String> {
        let unread = self.helpers.unread().iter();
        let mut doubts = Vec::from_iter(unread.map(|line| {
            format!("the input may break this constraint, which the description lacks: {line}")
        }));
        if self.excused.contains(&judged.grade.verdict) {
            doubts.push("the user has excused such a failure".into());
        }
        let config = &self.suite.config;
        let other_answers = self.suite.allows_other_answers().then_some(Allowance::OtherAnswers);
        let allows = other_answers
            .or(config.statement_allows)
            .filter(|_| judged.grade.cause == Cause::Mismatch);
        doubts.extend(allows.and_then(|it| config.advice_on(it, &self.plan.problem.name)));
        doubts
    }
}
