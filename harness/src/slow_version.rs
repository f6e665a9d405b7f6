//! Keeps a solution that was right on its cases and too slow, so that it can become the reference
//! of a faster one.

use anyhow::{Result, anyhow, ensure};
use gavel_build::plan::{
    Concurrency, Job, MAIN, Plan, Profile, Setup, Solutions, Source, further_solutions,
    slow_solutions,
};
use gavel_import::config_edit;
use gavel_judge::engine::Engine;
use gavel_judge::results::SolutionResult;
use gavel_os::invocation::{program, shell_word};
use gavel_os::{files, ui};
use gavel_stress::{Found, Helpers, Testbed, described};
use gavel_workspace::cases::{Case, Suite};
use gavel_workspace::status::{Stamp, Stamper};
use gavel_workspace::store::Store;
use gavel_workspace::{Problem, Verdict, Workspace, crate_dir};
use std::path::{Path, PathBuf};

const NAME: &str = "slow";
/// A kept version is tried on so many cases, the smallest first.
const TRIED_CASES: usize = 20;

/// The first is the plainest as a rule. The latest may be one whose fault has been mended.
struct Versions {
    first: PathBuf,
    latest: PathBuf,
}

impl Versions {
    fn of(workspace: &Workspace, problem: &str) -> Self {
        let dir = workspace.state.slow_versions(problem);
        Self { first: dir.join("first.rs"), latest: dir.join("latest.rs") }
    }
}

/// Keeps the main solution if it passes some case, and fails in no way but by time. `judged` is
/// the stamp from before it was built.
pub fn keep_if_only_slow(
    workspace: &Workspace,
    problem: &Problem,
    result: &mut SolutionResult,
    judged: Stamp,
) {
    let is_only_slow = result.verdict == Verdict::TimeLimit
        && result.failures().all(|case| case.verdict == Verdict::TimeLimit)
        && result.cases.iter().any(|case| case.verdict == Verdict::Accepted);
    let failure = result.cases.iter_mut().find(|case| case.verdict.is_failure());
    if let Some(failure) = failure.filter(|_| is_only_slow) {
        failure.hints.extend(keep(workspace, problem, judged));
    }
}

/// Returns the advice for the report. A source that has changed since it was judged is not kept.
fn keep(workspace: &Workspace, problem: &Problem, judged: Stamp) -> Option<String> {
    let source = can_have_one(problem).then(|| current_source(problem).ok())??;
    Stamper::default().stamp(&problem.name).has_same_source(judged).then_some(())?;
    let Versions { first, latest } = Versions::of(workspace, &problem.name);
    files::replace(if first.exists() { &latest } else { &first }, source.as_bytes()).ok()?;
    Some(format!("this source is kept; `{}` makes it the brute force", command(problem)))
}

/// Keeps the main solution if it passes its cases, and an extreme input is TLE.
pub fn keep_if_found(bed: &Testbed, found: &mut Found, judged: Stamp) {
    let Testbed { engine, plan, suite, setup, .. } = bed;
    let keep = || {
        let passes = plan.entries[0].name == MAIN && try_on_cases(engine, setup, suite).is_ok();
        passes.then(|| keep(engine.workspace, &plan.problem, judged))?
    };
    if let Some(sure) = found.sure.as_mut().filter(|it| it.result.verdict == Verdict::TimeLimit) {
        sure.result.hints.extend(keep());
    } else if found.possible.iter().any(|it| it.verdict == Verdict::TimeLimit) {
        // A possible failure has no room for advice, so `submit` gives that.
        keep();
    }
}

/// Whether a version is kept, and the problem has no slow solution yet.
pub fn is_offered(workspace: &Workspace, problem: &Problem) -> bool {
    Versions::of(workspace, &problem.name).first.exists() && can_have_one(problem)
}

pub fn command(problem: &Problem) -> String {
    format!("{} add-stress {} --slow", program(), shell_word(&problem.name))
}

fn can_have_one(problem: &Problem) -> bool {
    let Ok(Suite { config, .. }) = Suite::without_cases(&problem.name) else { return false };
    let is_interactive = config.interactive || problem.has_interactor(&config);
    !is_interactive
        && config.score.is_none()
        && slow_solutions(&problem.name, &config).is_ok_and(|it| it.is_empty())
}

fn current_source(problem: &Problem) -> Result<String> {
    gavel_bundle::one_file(problem.buildable()?)
}

/// Makes a kept version another solution that is expected to be TLE.
pub fn adopt(engine: &Engine, problem: &Problem) -> Result<()> {
    let (workspace, name) = (engine.workspace, &problem.name);
    let suite = Suite::load(name)?;
    if let Some(known) = slow_solutions(name, &suite.config)?.into_values().next() {
        let known = files::shown(&known);
        return Err(anyhow!("{name} has a slow solution already; to take another, delete {known}"));
    }
    ensure!(
        is_offered(workspace, problem),
        "no slow version of {name} is kept; Gavel keeps one when the solution passes its cases and a larger input is TLE"
    );
    let plan = Plan::without_cases(problem, &suite, &Solutions::Main)?;
    let (source, is_current) = best_version(engine, &plan, &suite)?;

    let taken = further_solutions(name)?;
    let mut names = [NAME.to_owned()].into_iter().chain((2..).map(|it| format!("{NAME}-{it}")));
    let solution = names.find(|it| !taken.contains_key(it)).unwrap_or_default();
    let path = crate_dir(name).join(format!("solutions/{solution}.rs"));
    let mut store = Store::open(workspace)?;
    // A name under `[expect]` with no file is harmless to a stress test, so this comes first.
    config_edit::set(&mut store, name, &[(format!("expect.{solution}"), "TLE")])?;
    store.add_file(&path, source.as_bytes())?;
    _ = std::fs::remove_dir_all(workspace.state.slow_versions(name));

    let origin =
        if is_current { "the current source" } else { "the earlier version that was too slow" };
    ui::print(format!("created {} from {origin}", files::shown(&path)));
    ui::print(match Helpers::can_make_inputs(&plan, &suite) {
        true => "`stress` and `submit` now compare with it, unless there is a brute force".into(),
        false => format!(
            "next: run `{} describe {name}`, so that `stress` and `submit` can compare with it",
            program()
        ),
    });
    Ok(())
}

/// The current source if that is a kept one, and else the oldest that fails no case. Also tells which.
fn best_version(engine: &Engine, plan: &Plan, suite: &Suite) -> Result<(String, bool)> {
    let Versions { first, latest } = Versions::of(engine.workspace, &plan.problem.name);
    let current = current_source(&plan.problem).ok();
    let read = |path: PathBuf| Some((files::read_text(&path).ok()?, path));
    let mut versions = Vec::from_iter([first, latest].into_iter().filter_map(read));
    versions.sort_by_key(|(source, _)| Some(source) != current.as_ref());
    let try_out = |path: &Path| {
        let built = engine.build(plan, &Source::of_file(path)?, Profile::RELEASE);
        let setup = engine.set_up(plan, built.map_err(|error| error.of_helper("it"))?.program)?;
        try_on_cases(engine, &setup, suite)
    };
    let mut fault = anyhow!("no kept version can be read");
    for (source, path) in versions {
        let Err(error) = try_out(&path) else {
            let is_current = current.as_ref() == Some(&source);
            return Ok((source, is_current));
        };
        fault = error.context(format!("{} cannot be a brute force", files::shown(&path)));
    }
    Err(fault.context("nothing was changed"))
}

/// Its time does not count.
fn try_on_cases(engine: &Engine, setup: &Setup, suite: &Suite) -> Result<()> {
    let is_extreme = |case: &Case| described::is_generated(case) && case.answer.is_none();
    let mut cases = Vec::from_iter(suite.cases.iter().filter(|case| !is_extreme(case)));
    cases.sort_by_key(|case| case.input.size());
    for case in cases.into_iter().take(TRIED_CASES) {
        let judged = engine.judge(Job { setup, case }, Concurrency::Alone);
        match judged.map(|it| it.grade.verdict) {
            None | Some(Verdict::TimeLimit) => break,
            Some(verdict) => ensure!(
                !verdict.is_failure(),
                "it is {} on the case `{}`",
                verdict.code(),
                gavel_text::clip(&case.name, 80)
            ),
        }
    }
    engine.cancel.check()
}
