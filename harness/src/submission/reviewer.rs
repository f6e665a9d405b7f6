//! The steps of a review: the file is made, run on the cases, and attacked.

use super::attack::{self, Target};
use super::make::Request;
use super::{Advice, Attacked, Checks, Decision, Seen, Submission, advice, flushing};
use crate::slow_version;
use anyhow::{Context, Result, bail};
use gavel_build::BuildError;
use gavel_build::plan::{Entry, Jury, MAIN, Plan, Profile, Selection, Source};
use gavel_bundle::Refusal;
use gavel_judge::engine::{Batch, Engine, Event};
use gavel_judge::report::View;
use gavel_judge::results::{ProblemResult, SolutionResult};
use gavel_os::{files, ui};
use gavel_workspace::Verdict;
use gavel_workspace::cases::Suite;
use gavel_workspace::status::Stamp;

/// Each of them takes the whole time limit, and there may be thousands.
const SCORED_CASES: usize = 5;

pub struct Reviewer<'a> {
    pub request: Request<'a>,
    pub suite: &'a Suite,
    pub checks: Checks,
    pub seen: &'a Seen,
    pub stamp: Stamp,
    /// None was left out for having been seen to fail.
    pub has_all_cases: bool,
    pub result: Option<ProblemResult>,
    pub attacked: Attacked,
    pub advice: Advice,
}

impl Reviewer<'_> {
    pub fn decide(&mut self) -> Result<Decision> {
        let Request { plan, judge, needs_executable: is_judged, .. } = self.request;
        ui::status("compiling the bundle");
        let submission = match self.request.make() {
            Ok(submission) => submission,
            Err(error) => return self.explain(error),
        };
        if let Some(reason) = judge.and_then(|judge| advice::excess(&submission, judge)) {
            return self.refuse(&reason, Some(&submission.source));
        }
        if is_judged && let Some(refusal) = self.run(&submission)? {
            return Ok(refusal);
        }
        self.advice.warnings.extend(flushing::warning(plan, &self.suite.config, &submission));
        self.advice.add_all(&submission, &plan.problem, self.suite, judge);
        self.advice.add_remarks(self.result.as_ref(), &self.attacked, &plan.settings);
        if matches!(&self.attacked, Attacked::Survived(it) if !it.has_judged_outputs)
            && slow_version::is_offered(self.request.engine.workspace, &plan.problem)
        {
            let command = slow_version::command(&plan.problem);
            self.advice.notes.push(format!("`{command}` lets the slow version check this one"));
        }
        Ok(Decision::Ready(Box::new(submission)))
    }

    /// Returns the refusal, if there is one.
    fn run(&mut self, submission: &Submission) -> Result<Option<Decision>> {
        if self.has_all_cases || self.suite.cases.iter().any(|case| case.answer.is_some()) {
            self.result = Some(self.run_on_cases(submission)?);
        }
        let lead = self.result.as_ref().map(|it| &it.lead);
        let failed = lead.filter(|it| it.verdict != Verdict::Accepted && !self.seen.covers(it));
        let reason = failed.map(|it| match it.verdict {
            Verdict::Error | Verdict::Unchecked => {
                "it could not be judged; `--no-check` skips that"
            }
            _ => "it did not pass the test cases; `--no-check` skips them",
        });
        // Time, memory and crashes need no checker.
        if failed.is_none_or(SolutionResult::may_have_other_answers) {
            self.attacked = self.attack(submission)?;
        }
        match (&self.attacked, reason) {
            (Attacked::Failed(found), _) => self
                .refuse(&format!("{}; `--no-check` skips that", found.headline()), None)
                .map(Some),
            (_, Some(reason)) => self.refuse(reason, Some(&submission.source)).map(Some),
            (_, None) => Ok(None),
        }
    }

    fn run_on_cases(&mut self, submission: &Submission) -> Result<ProblemResult> {
        let Request { engine, plan, .. } = self.request;
        let (bundle, own) = (Source::Built(submission.program.clone()), &plan.entries[0]);
        let mut checked = check(engine, plan, self.suite, bundle, &mut self.advice)?;
        // A bundle's panic names a line of a file that the user has never seen.
        if checked.verdict == Verdict::RuntimeError && submission.bundled.is_some() {
            let own = check(engine, plan, self.suite, own.source.clone(), &mut Advice::default())?;
            checked = if own.verdict == checked.verdict { own } else { checked };
        }
        if own.name == MAIN && self.has_all_cases {
            slow_version::keep_if_only_slow(
                engine.workspace,
                &plan.problem,
                &mut checked,
                self.stamp,
            );
        }
        Ok(ProblemResult::of(&plan.problem.name, checked))
    }

    fn attack(&mut self, submission: &Submission) -> Result<Attacked> {
        let Request { engine, plan, .. } = self.request;
        let Self { suite, checks, seen, stamp, .. } = *self;
        // A scored solution takes its whole time limit on each input.
        if checks == Checks::Cases || plan.settings.goal.is_some() {
            return Ok(Attacked::NotTried);
        }
        let plan = &Plan { jury: Jury::of(&plan.problem, suite)?, ..plan.clone() };
        let target = Target { plan, suite, submission, checks, seen, stamp };
        attack::attack(engine, target, &mut self.advice)
            .context("the extreme inputs could not be tried; `--no-check` skips them")
    }

    /// The usual report is the best one for a solution that does not compile at all.
    fn explain(&mut self, error: anyhow::Error) -> Result<Decision> {
        let Request { engine, plan, .. } = self.request;
        let entry = &plan.entries[0];
        match engine.build(plan, &entry.source, Profile::RELEASE) {
            Ok(_) => {
                let with_cause =
                    |error| engine.builder.lack_of_space().map_or(error, anyhow::Error::msg);
                let refusal = error.downcast::<Refusal>().map_err(with_cause)?;
                self.refuse(&refusal.message, refusal.source.as_deref())
            }
            Err(BuildError::Trouble(message)) => bail!(message),
            Err(rejection) => {
                let unbuilt = SolutionResult::unbuilt(entry, rejection);
                self.result = Some(ProblemResult::of(&plan.problem.name, unbuilt));
                Ok(Decision::DoesNotCompile)
            }
        }
    }

    fn refuse(&self, reason: &str, source: Option<&str>) -> Result<Decision> {
        let path = self.request.kept_path();
        let keep = |source: &str| files::replace(&path, source.as_bytes()).map(|()| path.clone());
        Ok(Decision::Refused { reason: reason.to_owned(), kept: source.map(keep).transpose()? })
    }
}

/// Judges a program on the cases as the judge would run it.
fn check(
    engine: &Engine,
    plan: &Plan,
    suite: &Suite,
    source: Source,
    advice: &mut Advice,
) -> Result<SolutionResult> {
    let (own, stops) = (&plan.entries[0], plan.settings.stops);
    let mut plan = match Plan::new(&plan.problem, suite, &Selection::default()) {
        Ok(plan) => plan,
        Err(error) => return Ok(SolutionResult::unbuilt(own, error.into())),
    };
    plan.entries = vec![Entry::passing(&own.name, source)];
    if plan.settings.goal.is_some() && plan.cases.len() > SCORED_CASES {
        advice.notes.push(format!(
            "a scored problem's bundle runs on only the first {SCORED_CASES} of its {} cases",
            plan.cases.len()
        ));
        plan.cases.truncate(SCORED_CASES);
    }
    // A judge gives `contest::main` no hint about the stack.
    plan.settings.env.clear();
    plan.settings.stops = stops;
    let batch = Batch {
        plans: &[&plan],
        profile: Profile::RELEASE,
        is_being_edited: false,
        fail_fast: false,
        use_cache: false,
        view: View::new(false),
        keep_output: None,
        scored_pool: None,
        cluster: None,
    };
    let mut report = None;
    engine.judge_batch(&batch, |event| match event {
        Event::Progress { done, total } => ui::progress(done, total, "cases"),
        Event::Finished(mut reports) => report = reports.pop(),
    });
    engine.cancel.check()?;
    report.context("the bundle was not judged")
}
