//! What the report on the screen lets the user do next.

use crate::slow_version;
use crate::submission::Seen;
use gavel_judge::results::{CaseResult, ProblemResult, Remedy};
use gavel_workspace::cases::Suite;
use gavel_workspace::{Problem, Role, Verdict, Workspace};
use std::collections::VecDeque;

#[derive(Default)]
pub struct Offers {
    pub has_failed: bool,
    /// The failure that is shown in full.
    pub failure: Option<Failure>,
    /// All failures that the report names.
    pub seen: Seen,
    pub lacks_description: bool,
    pub lacks_interactor: bool,
    pub lacks_cases: bool,
    /// One is kept, and the user has not begun a brute force.
    pub has_slow_version: bool,
    /// Inputs can be made, and no case has shown the solution to be wrong.
    pub can_attack: bool,
    /// The lines of a full report that have not been shown yet.
    pub pages: VecDeque<String>,
}

#[derive(Clone)]
pub struct Failure {
    pub verdict: Verdict,
    pub remedy: Option<Remedy>,
    /// Set if nothing is wrong with the output but that it is not the answer.
    pub output: Option<ShownOutput>,
}

#[derive(Clone)]
pub struct ShownOutput {
    pub case: String,
    pub digest: u128,
}

impl Failure {
    pub fn of(case: &CaseResult) -> Self {
        let output = ShownOutput { case: case.name.clone(), digest: case.output_digest() };
        Self {
            verdict: case.verdict,
            remedy: case.remedy.clone(),
            output: case.is_mismatch.then_some(output),
        }
    }
}

impl Offers {
    pub fn of(workspace: &Workspace, problem: &Problem, result: Option<&ProblemResult>) -> Self {
        let suite = Suite::load(&problem.name)
            .or_else(|_| Suite::without_cases(&problem.name))
            .unwrap_or_default();
        let config = &suite.config;
        let lead = result.filter(|it| !it.is_unstarted).map(|it| &it.lead);
        let makes_inputs = config.input_format.is_some() || problem.has(Role::Stress);
        // A guess from the look of an output must not take a diff off the screen.
        let may_be_right = lead.is_some_and(|it| {
            it.verdict == Verdict::Accepted
                || it.may_have_other_answers() && suite.allows_other_answers()
        });
        Self {
            has_failed: result.is_some_and(|it| it.lead.verdict.is_failure()),
            failure: lead.and_then(|it| it.failures().next()).map(Failure::of),
            seen: result.map(|it| Seen::of_cases(&it.lead)).unwrap_or_default(),
            lacks_description: !makes_inputs,
            lacks_interactor: problem.lacks_interactor(config),
            lacks_cases: suite.cases.is_empty(),
            has_slow_version: !problem.has(Role::Stress)
                && slow_version::is_offered(workspace, problem),
            can_attack: makes_inputs && may_be_right && config.score.is_none(),
            pages: VecDeque::new(),
        }
    }

    pub fn remedy(&self) -> Option<&Remedy> {
        self.failure.as_ref()?.remedy.as_ref()
    }
}
