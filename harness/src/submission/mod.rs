//! Decides what may be submitted, and hands it over.

mod advice;
mod attack;
pub mod browser;
pub mod clipboard;
mod flushing;
mod make;
pub mod page;
mod reviewer;
mod seen;
mod single_file;
pub mod wording;

pub use advice::Advice;
pub use attack::Attacked;
use gavel_stress::described;
pub use make::Submission;
pub use seen::Seen;

use anyhow::Result;
use gavel_build::judges::Judge;
use gavel_build::plan::{MAIN, Plan, Solutions};
use gavel_judge::engine::Engine;
use gavel_judge::results::ProblemResult;
use gavel_workspace::Problem;
use gavel_workspace::cases::Suite;
use gavel_workspace::status::{News, Searched, Stamp, Stamper};
use make::Request;
use reviewer::Reviewer;
use std::path::PathBuf;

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
    if options.seen.has_error() {
        advice.warnings.push("the file was not run, since the problem could not be judged".into());
    } else if !skipped.is_empty() {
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

pub fn analyse_libraries(engine: &Engine, plan: &Plan, url: Option<&str>) -> Result<()> {
    let judge = Judge::choose(None, url)?;
    Request { engine, plan, judge: judge.as_ref(), needs_executable: false }.analyse_libraries()
}
