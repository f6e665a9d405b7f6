//! What `submit` tries beyond the problem's own cases: the extreme inputs, and a short stress test.

use super::{Advice, Submission};
use anyhow::Result;
use gavel_build::plan::{Plan, Setup};
use gavel_judge::engine::Engine;
use gavel_os::invocation::{self, program};
use gavel_os::{environment, files, ui};
use gavel_stress::extremes::{Attack, Summary, overflow};
use gavel_stress::{
    Budget, Counterexample, Failure, Given, Helpers, HuntContext, Recorder, described, hunt,
};
use gavel_workspace::cases::Suite;
use serde::{Deserialize, Serialize};
use std::time::Duration;

const HUNT_TIME: Duration = Duration::from_millis(700);
const SHRINK_TIME: Duration = Duration::from_secs(3);

pub enum Attacked {
    /// The problem has neither a description nor a generator.
    NotPossible,
    Survived(Box<Survival>),
    /// With what led to it, in words.
    Failed(String, Box<Counterexample>),
}

/// It is remembered, so that a watch can do the work before the user submits.
#[derive(Deserialize, Serialize)]
pub struct Survival {
    key: Option<u128>,
    pub summary: Summary,
    /// How many inputs of the stress test passed, if there is a brute force.
    pub hunted: Option<u64>,
}

/// `plan` has the problem's jury.
pub fn attack(
    engine: &Engine,
    plan: &Plan,
    suite: &Suite,
    submission: &Submission,
    advice: &mut Advice,
) -> Result<Attacked> {
    let mut setup = engine.set_up(plan, submission.program.clone())?;
    setup.settings.env.clear();
    let name = &plan.problem.name;
    if !Helpers::can_make_inputs(plan, suite) {
        let checked = overflow::checked_build(engine, plan);
        let harmless =
            checked.map(|it| overflow::harmless_overflows(engine, plan, &setup, &it, &suite.cases));
        advice
            .warnings
            .extend(harmless.unwrap_or_default().first().map(overflow::harmless_overflow_warning));
        advice.notes.push(format!(
            "only its own cases were tried; `{} describe {name}` adds extreme inputs",
            program()
        ));
        return Ok(Attacked::NotPossible);
    }
    let helpers = Helpers::build(engine, plan, suite, Given::default())?;
    described::check_cases(helpers.description(), &suite.cases)?;
    let path = engine.workspace.state.extremes_record(name);
    let key = key(engine, plan, suite, submission, &setup, &helpers);
    if let Some(survival) =
        files::read_json::<Survival>(&path).filter(|it| key.is_some() && it.key == key)
    {
        return Ok(Attacked::Survived(Box::new(survival)));
    }
    let recorder = || Recorder {
        engine,
        plan,
        config: &suite.config,
        setup: &setup,
        helpers: &helpers,
        is_checked: false,
    };
    let outcome =
        Attack { recorder: recorder(), cases: &suite.cases, seed: 0, time: None }.run()?;
    if let Some((shape, found)) = outcome.failure {
        return Ok(Attacked::Failed(format!("the extreme input `{shape}`"), Box::new(found)));
    }
    let mut survival = Survival { key, summary: outcome.summary, hunted: None };
    match short_hunt(engine, plan, &setup, &helpers) {
        Ok(Hunt::NotPossible) => {}
        Ok(Hunt::Passed(count)) => survival.hunted = Some(count),
        Ok(Hunt::Failed(failure)) => {
            let found = recorder().failure(failure.case, failure.judged)?;
            return Ok(Attacked::Failed(
                "a small input of the stress test".into(),
                Box::new(found),
            ));
        }
        Err(fault) => {
            let cause = format!("{fault:#}");
            survival.summary.warnings.push(format!(
                "there was no stress test: {}",
                cause.lines().next().unwrap_or_default()
            ));
        }
    }
    engine.cancel.check()?;
    files::write_json(&path, &survival)?;
    Ok(Attacked::Survived(Box::new(survival)))
}

/// The program itself is left out, as it is in a new folder each time. The text stands for it, and
/// the libraries that it is linked with.
fn key(
    engine: &Engine,
    plan: &Plan,
    suite: &Suite,
    submission: &Submission,
    setup: &Setup,
    helpers: &Helpers,
) -> Option<u128> {
    let libraries = engine.builder.solution_recipe(plan.problem.buildable().ok()?).ok()?.id;
    let solution = (&submission.source, submission.compiler_id, libraries);
    let inputs = (&suite.config.input_format, Vec::from_iter(helpers.programs()), &suite.cases);
    let surroundings = (invocation::build_id(), environment::digest());
    let is_knowable = plan.jury.jurors().all(|juror| !juror.has_files_elsewhere());
    is_knowable.then(|| {
        files::fingerprint(&(solution, inputs, &setup.jury, &setup.settings, surroundings))
    })
}

enum Hunt {
    /// Nothing can judge an output.
    NotPossible,
    Passed(u64),
    Failed(Box<Failure>),
}

fn short_hunt(engine: &Engine, plan: &Plan, setup: &Setup, helpers: &Helpers) -> Result<Hunt> {
    let context = HuntContext::new(engine, plan, setup.clone(), helpers.clone())?;
    if !context.has_reference && setup.jury.is_empty() {
        return Ok(Hunt::NotPossible);
    }
    ui::status("running a short stress test");
    let hunted = hunt(&context, &Budget { seed: 0, runs: None, time: Some(HUNT_TIME) }, |_| {});
    match hunted.finding {
        Some((_, found)) => Ok(Hunt::Failed(Box::new(context.shrink(found?, SHRINK_TIME, |_| {})))),
        None => Ok(Hunt::Passed(hunted.passed)),
    }
}
