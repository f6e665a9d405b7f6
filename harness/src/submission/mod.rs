//! Decides what may be submitted, and hands it over.

mod advice;
mod attack;
pub mod browser;
pub mod clipboard;
mod flushing;
mod make;
pub mod page;
mod single_file;

pub use advice::Advice;
pub use attack::Attacked;
use gavel_stress::described;
pub use make::Submission;

use anyhow::{Context, Result, bail};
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
    let suite = match Suite::load(&problem.name) {
        Ok(suite) => suite,
        // The judge may still be known.
        Err(_) if options.checks == Checks::Nothing => Suite::without_cases(&problem.name)?,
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
    let is_judged = options.checks != Checks::Nothing && !advice::cannot_be_run(problem, &suite);
    let request =
        Request { engine, plan: &plan, judge: judge.as_ref(), needs_executable: is_judged };
    let mut reviewer = Reviewer {
        request,
        suite: &suite,
        checks: options.checks,
        result: None,
        attacked: Attacked::NotPossible,
        advice: Advice::default(),
    };
    let decision = reviewer.decide()?;
    let Reviewer { result, attacked, advice, .. } = reviewer;
    let review = Review { decision, result, attacked, advice, plan, stamp };
    review.note_status(engine);
    Ok(review)
}

struct Reviewer<'a> {
    request: Request<'a>,
    suite: &'a Suite,
    checks: Checks,
    result: Option<ProblemResult>,
    attacked: Attacked,
    advice: Advice,
}

impl Reviewer<'_> {
    fn decide(&mut self) -> Result<Decision> {
        let Request { engine, plan, judge, needs_executable: is_judged } = self.request;
        ui::status("compiling the bundle");
        let submission = match self.request.make() {
            Ok(submission) => submission,
            Err(error) => return self.explain(error),
        };
        if let Some(reason) = judge.and_then(|judge| advice::excess(&submission, judge)) {
            return self.refuse(&reason, Some(&submission.source));
        }
        if is_judged {
            let bundle = Source::Built(submission.program.clone());
            let mut checked = check(engine, plan, self.suite, bundle, &mut self.advice)?;
            // A bundle's panic names a line of a file that the user has never seen.
            if checked.verdict == Verdict::RuntimeError && submission.bundled.is_some() {
                let own = check(
                    engine,
                    plan,
                    self.suite,
                    plan.entries[0].source.clone(),
                    &mut Advice::default(),
                )?;
                checked = if own.verdict == checked.verdict { own } else { checked };
            }
            let result = self.result.insert(ProblemResult::of(&plan.problem.name, checked));
            if result.lead.verdict != Verdict::Accepted {
                let reason = match result.lead.verdict {
                    Verdict::Error | Verdict::Unchecked => {
                        "it could not be judged; `--no-check` skips that"
                    }
                    _ => "it did not pass the test cases; `--no-check` skips them",
                };
                return self.refuse(reason, Some(&submission.source));
            }
        }
        // A scored solution takes its whole time limit on each input.
        let searches = matches!(self.checks, Checks::Everything | Checks::LongSearch);
        if is_judged && searches && plan.settings.goal.is_none() {
            let plan = Plan { jury: Jury::of(&plan.problem, self.suite)?, ..plan.clone() };
            self.attacked = attack::attack(
                engine,
                &plan,
                self.suite,
                &submission,
                self.checks,
                &mut self.advice,
            )
            .context("the extreme inputs could not be tried; `--no-check` skips them")?;
            if let Attacked::Failed(found) = &self.attacked {
                return self
                    .refuse(&format!("{}; `--no-check` skips that", found.headline()), None);
            }
        }
        self.advice.warnings.extend(flushing::warning(plan, &self.suite.config, &submission));
        self.advice.add_all(&submission, &plan.problem, self.suite, judge);
        Ok(Decision::Ready(Box::new(submission)))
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
