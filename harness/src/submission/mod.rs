//! Decides what may be submitted, and hands it over.

mod advice;
mod attack;
pub mod browser;
pub mod clipboard;
mod flushing;
mod make;
pub mod page;
mod seen;
mod single_file;
pub mod wording;

pub use advice::Advice;
pub use attack::Attacked;
use gavel_stress::described;
pub use make::Submission;
pub use seen::Seen;

use crate::slow_version;
use anyhow::{Context, Result, bail};
use attack::Target;
use gavel_build::BuildError;
use gavel_build::judges::Judge;
use gavel_build::plan::{Entry, Jury, MAIN, Plan, Profile, Selection, Solutions, Source};
use gavel_bundle::Refusal;
use gavel_judge::engine::{Batch, Engine, Event};
use gavel_judge::report::View;
use gavel_judge::results::{ProblemResult, SolutionResult};
use gavel_os::{files, ui};
use gavel_workspace::cases::Suite;
use gavel_workspace::status::{News, Searched, Stamp, Stamper};
use gavel_workspace::{Problem, Verdict};
use make::Request;
use std::path::PathBuf;

/// Each of them takes the whole time limit, and there may be thousands.
const SCORED_CASES: usize = 5;

pub struct Options<'a> {
    pub solution: Option<String>,
    pub judge: Option<&'a str>,
    pub checks: Checks,
    /// These failures do not stop it.
    pub seen: Seen,
}

/// What the file is run on.
#[derive(Clone, Copy, PartialEq)]
pub enum Checks {
    Nothing,
    Cases,
    /// The cases, the extreme inputs and a short stress test.
    Everything,
    /// The same, with a search that goes on for as long as a watch may be idle.
    LongSearch,
}

pub struct Review {
    pub decision: Decision,
    /// The file on the problem's cases, or the solution that does not compile.
    pub result: Option<ProblemResult>,
    pub attacked: Attacked,
    pub advice: Advice,
    pub plan: Plan,
    /// Of the files that were reviewed.
    pub stamp: Stamp,
}

pub enum Decision {
    Ready(Box<Submission>),
    DoesNotCompile,
    Refused {
        reason: String,
        /// The file that was tried.
        kept: Option<PathBuf>,
    },
}

impl Review {
    fn note_status(&self, engine: &Engine) {
        let name = &self.plan.problem.name;
        if self.plan.entries[0].name != MAIN
            || self.plan.settings.goal.is_some()
            || engine.cancel.is_set()
        {
            return;
        }
        // A failing input may just have become a case.
        let now = Stamper::default().stamp(name);
        let (stamp, extremes) = match &self.attacked {
            Attacked::Survived(survival) => (
                self.stamp,
                Some(survival.first_gap().map_or(Searched::Complete, Searched::Incomplete)),
            ),
            Attacked::Failed(found) if now.has_same_source(self.stamp) => {
                match found.result.rival {
                    Some(_) => (now, Some(Searched::Differs)),
                    None => (now, Some(Searched::Failed(found.result.verdict))),
                }
            }
            _ => (self.stamp, None),
        };
        if let Some(result) = &self.result {
            engine.builder.note(name, self.stamp, News::Judged(result.lead.verdict));
        }
        if let Some(searched) = extremes {
            engine.builder.note(name, stamp, News::Searched(searched));
        }
    }

    pub fn exit_code(&self) -> u8 {
        match self.decision {
            Decision::Ready(_) => 0,
            _ => self.result.as_ref().map_or(1, |result| result.exit_code().max(1)),
        }
    }
}

/// Makes the file to submit, and checks it.
pub fn review(engine: &Engine, problem: &Problem, options: &Options) -> Result<Review> {
    described::set_aside_misfits(engine.workspace, &problem.name)?;
    let stamp = Stamper::default().stamp(&problem.name);
    let checks = if options.seen.has_error() { Checks::Nothing } else { options.checks };
    let mut suite = match Suite::load(&problem.name) {
        Ok(suite) => suite,
        // The judge may still be known.
        Err(_) if checks == Checks::Nothing => Suite::without_cases(&problem.name)?,
        Err(error) => return Err(error),
    };
    let mut plan = Plan::without_jury(
        problem,
        &suite.config,
        &Solutions::one(engine.workspace, &options.solution),
    )?;
    let judge = Judge::choose(options.judge, suite.config.url.as_deref())?;
    if let Some(judge) = &judge {
        judge.limit(&mut plan.settings);
    }
    let is_judged = checks != Checks::Nothing && !advice::cannot_be_run(problem, &suite);
    let skipped = suite.cases.extract_if(.., |case| options.seen.skips(case)).map(|it| it.name);
    let skipped = gavel_text::list(Vec::from_iter(skipped));
    let mut advice = Advice::default();
    if !skipped.is_empty() {
        advice.warnings.push(format!("these cases have failed, and did not run again: {skipped}"));
    }
    let request =
        Request { engine, plan: &plan, judge: judge.as_ref(), needs_executable: is_judged };
    let mut reviewer = Reviewer {
        request,
        suite: &suite,
        checks,
        seen: &options.seen,
        stamp,
        has_all_cases: skipped.is_empty(),
        result: None,
        attacked: Attacked::NotTried,
        advice,
    };
    let decision = reviewer.decide()?;
    let Reviewer { result, attacked, advice, .. } = reviewer;
    let review = Review { decision, result, attacked, advice, plan, stamp };
    if skipped.is_empty() && options.seen.generated().is_empty() {
        review.note_status(engine);
    }
    Ok(review)
}

struct Reviewer<'a> {
    request: Request<'a>,
    suite: &'a Suite,
    checks: Checks,
    seen: &'a Seen,
    stamp: Stamp,
    /// None was left out for having been seen to fail.
    has_all_cases: bool,
    result: Option<ProblemResult>,
    attacked: Attacked,
    advice: Advice,
}

impl Reviewer<'_> {
    fn decide(&mut self) -> Result<Decision> {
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

pub fn analyse_libraries(engine: &Engine, plan: &Plan, url: Option<&str>) -> Result<()> {
    let judge = Judge::choose(None, url)?;
    Request { engine, plan, judge: judge.as_ref(), needs_executable: false }.analyse_libraries()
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
