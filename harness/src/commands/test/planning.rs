//! The plans of a round, and the reports of problems that have none.

use anyhow::{Result, bail};
use gavel_build::judges::Judge;
use gavel_build::plan::{Effort, Plan, Profile, Selection};
use gavel_build::{BuildError, Location};
use gavel_judge::engine::Engine;
use gavel_judge::results::{ProblemResult, SolutionResult};
use gavel_os::ui;
use gavel_stress::described;
use gavel_workspace::Problem;
use gavel_workspace::cases::{Case, Suite};
use rayon::prelude::*;

/// One plan for each problem, or the reason why it cannot be judged.
pub fn plans(problems: &[Problem], selection: &Selection) -> Result<Vec<Result<Plan>>> {
    let load = |problem: &Problem| problem.buildable().and_then(|_| Suite::load(&problem.name));
    let suites: Vec<Result<Suite>> = problems.par_iter().map(load).collect();
    check_filters(selection, &suites)?;
    let plan = |(problem, suite): (&Problem, Result<Suite>)| Plan::new(problem, &suite?, selection);
    Ok(problems.par_iter().zip(suites).map(plan).collect())
}

fn check_filters(selection: &Selection, suites: &[Result<Suite>]) -> Result<()> {
    // A problem that cannot be read reports that, which says more.
    if suites.iter().any(Result::is_err) {
        return Ok(());
    }
    let cases = || suites.iter().flatten().flat_map(|suite| &suite.cases);
    for filter in &selection.cases {
        if cases().any(|case| Selection::filter_matches(filter, case)) {
            continue;
        }
        match gavel_text::nearest(filter.as_str(), cases().map(|case| case.name.as_str())) {
            Some(nearest) => bail!("no case matches `{filter}`; did you mean `{nearest}`?"),
            None => bail!(
                "no case matches `{filter}`; a pattern such as 'sample*' must match a whole name"
            ),
        }
    }
    Ok(())
}

/// An interactive problem with no interactor cannot be judged, but its solution can be compiled.
pub fn unplanned(
    engine: &Engine,
    problem: &Problem,
    selection: &Selection,
    error: &anyhow::Error,
) -> ProblemResult {
    let name = &problem.name;
    let suite =
        Suite::without_cases(name).ok().filter(|suite| problem.lacks_interactor(&suite.config));
    let plan = suite
        .and_then(|suite| Plan::without_jury(problem, &suite.config, &selection.solutions).ok());
    let Some(plan) = plan else { return ProblemResult::error(name, format!("{error:#}")) };
    let entry = &plan.entries[0];
    match engine.build(&plan, &entry.source, Profile::RELEASE.with_effort(Effort::Incremental)) {
        Ok(_) => ProblemResult::error(
            name,
            format!("the solution compiles, but it was not run\n{error:#}"),
        ),
        Err(BuildError::Trouble(_)) => ProblemResult::error(name, format!("{error:#}")),
        Err(rejection) => ProblemResult::of(name, SolutionResult::unbuilt(entry, rejection)),
    }
}

/// A description that was edited by hand has not met the cases yet. Large ones would take too long.
pub fn warn_of_misfit(problem: &Problem, cases: &[Case]) {
    const LARGEST_BYTES: u64 = 16 << 10;
    const MOST_CASES: usize = 30;
    let Ok(suite) = Suite::without_cases(&problem.name) else { return };
    let small = cases.iter().filter(|case| case.input.size() <= LARGEST_BYTES).take(MOST_CASES);
    let description = described::of_problem(&problem.name, &suite);
    if let Err(error) = description.and_then(|it| described::check_cases(it.as_ref(), small)) {
        ui::warning(error);
    }
}

/// Where the compiler misses a crate that the judge has, says how to add the judge's version.
pub fn suggest_crate(report: &mut ProblemResult) {
    let is_unresolved = |it: &&Location| {
        ["error[E0432]", "error[E0433]"].iter().any(|code| it.message.starts_with(code))
    };
    let named = report
        .lead
        .locations
        .iter()
        .filter(is_unresolved)
        .filter_map(|it| it.message.split('`').nth(1));
    let command = |name: &str| {
        let url = Suite::without_cases(&report.name).ok()?.config.url;
        let judge = Judge::choose(None, url.as_deref()).ok()??;
        Some(format!(
            "{} has `{name}`; add it with `{}`\n",
            judge.name,
            judge.command_to_add(name, &report.name)?
        ))
    };
    if let Some((advice, message)) =
        named.into_iter().find_map(command).zip(report.lead.message.as_mut())
    {
        message.insert_str(0, &advice);
    }
}
