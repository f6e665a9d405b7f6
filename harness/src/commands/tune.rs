//! `tune`.

use crate::cli::{PlainFormat, Tune};
use crate::tune::wording::{assignments, verdict};
use crate::tune::{self, Check, Limits, Progress, Runner, Subject, Tuning, Values};
use anyhow::{Result, ensure};
use gavel_build::Built;
use gavel_build::plan::{Profile, Selection, Solutions};
use gavel_judge::cluster::{Detail, Solution};
use gavel_judge::engine::Engine;
use gavel_judge::history::comparison::{Comparison, Conclusion};
use gavel_judge::history::summary::ComparisonSummary;
use gavel_judge::history::{Digest, ScoredProblem};
use gavel_judge::report::json;
use gavel_os::invocation::{program, shell_word};
use gavel_os::ui::{self, BOLD, YELLOW, paint};
use gavel_os::{self as os, files};
use gavel_text::{count, escape, has_word};
use gavel_workspace::Workspace;
use serde::Serialize;
use std::collections::HashSet;

/// Progress is also printed as a line this many times, which a log keeps.
const PRINTED_STEPS: f64 = 5.0;

#[derive(Serialize)]
struct Document {
    best: Option<Values>,
    runs: usize,
    trials: usize,
    confirmed: bool,
    /// Of the winner with the defaults.
    #[serde(flatten)]
    comparison: Option<ComparisonSummary>,
}

pub fn tune(workspace: &Workspace, args: &Tune) -> Result<u8> {
    super::use_jobs(&args.jobs)?;
    let chosen = super::choose(workspace, args.target.name.as_deref())?;
    let mut problem = ScoredProblem::load(&chosen.name)?;
    let selection = Selection {
        solutions: Solutions::one(workspace, &args.solution),
        cases: args.cases.clone(),
    };
    let mut plan = super::test::plans(std::slice::from_ref(&chosen), &selection)?.remove(0)?;
    let selected: HashSet<&str> = plan.cases.iter().map(|case| case.name.as_str()).collect();
    problem.cases.retain(|(_, case)| selected.contains(case.name.as_str()));
    let fixed = args.params.values();
    let has_parameters = !problem.config.tune.is_empty();
    problem.config.tune.retain(|name, _| !fixed.contains_key(name));
    ensure!(
        !has_parameters || !problem.config.tune.is_empty(),
        "--param holds every parameter fixed, so nothing is left to search"
    );
    plan.settings.params.extend(fixed);
    check_tunable(&problem)?;
    let engine = super::engine(workspace)?;
    let cluster = super::connect(&args.cluster, &engine)?;
    let Some(built) = super::build_solution(&engine, &plan, Profile::RELEASE)? else {
        return Ok(1);
    };
    warn_of_unnamed(&problem, &engine, &built);
    let solution =
        Solution { plan: &plan, entry: &plan.entries[0], profile: Profile::RELEASE, built: &built };
    let setup = engine.set_up(&plan, built.program.clone())?;
    let remote = cluster
        .as_ref()
        .map(|it| it.offer(workspace, &engine.builder, &solution, Detail::Failures))
        .transpose()?;

    // Other machines give other scores.
    let key = tune::search_key(&setup, cluster.is_some());
    let limits =
        Limits { runs: args.runs.map(|runs| runs as usize), time: args.time.map(|it| it.0) };
    let mut tuning = Tuning::open(workspace, &problem, key, args.seed, &limits)?;
    match tuning.progress().runs {
        0 if tuning.replaces_another => ui::note(
            "this is a new search, since the solver, its cases, its settings or the seed changed",
        ),
        0 => {}
        runs => ui::note(format!(
            "going on from {}; raise --runs or --time to search for longer",
            count(runs, "run")
        )),
    }
    let pool = super::scored_pool(&args.jobs)?;
    let checked = Runner::with(&engine, &plan, &setup, &pool, remote, |runner| {
        let mut display = Display { step: step_of(&tuning.progress()) };
        tuning.search(runner, |tuning| display.show(&tuning.progress()))?;
        let mut countdown = ui::Countdown::default();
        tuning.check(runner, |done, total| countdown.show(done, total, "runs against the defaults"))
    });
    let check = if os::interrupted() { None } else { Some(checked?) };
    if check.is_some() {
        tuning.end(Subject {
            solution: selection.solutions,
            params: plan.settings.params.clone(),
            is_on_cluster: cluster.is_some(),
            search_key: Digest(key),
        })?;
    }
    conclude(&problem, tuning.progress(), check.as_ref(), args.format).map(|()| 0)
}

fn check_tunable(problem: &ScoredProblem) -> Result<()> {
    let name = &problem.name;
    ensure!(
        !problem.config.tune.is_empty(),
        "{name} has no parameters to tune; add a line like `T0 = {{ min = 1, max = 1e4, log = true }}` under [tune] in cases/{name}/problem.toml"
    );
    for variable in problem.config.tune.keys() {
        ensure!(
            std::env::var_os(variable).is_none(),
            "{variable} is set in your environment, so the solver cannot run with its default; unset it, or rename the parameter"
        );
    }
    let inputs = problem.cases.iter().map(|(input, _)| input).collect::<HashSet<_>>().len();
    let cure = format!("add more with `{} add-seeds {name}`", program());
    ensure!(
        inputs >= 2,
        "a search needs some cases for itself and some to check its winner; {cure}"
    );
    if inputs < tune::FEWEST_CASES {
        ui::warning(format!(
            "no winner can be confirmed with fewer than {} different inputs; {cure}",
            tune::FEWEST_CASES
        ));
    }
    Ok(())
}

/// A mistyped name would make the search tune nothing but noise.
fn warn_of_unnamed(problem: &ScoredProblem, engine: &Engine, built: &Built) {
    let paths =
        built.sources.iter().map(|(path, _)| path.clone()).chain(engine.builder.files_read());
    let sources = paths.filter(|path| !files::has_extension(path, &["toml", "lock"]));
    let texts = Vec::from_iter(sources.filter_map(|path| files::read_text(&path).ok()));
    for name in
        problem.config.tune.keys().filter(|name| !texts.iter().any(|text| has_word(text, name)))
    {
        ui::warning(format!(
            "the solver's source never names {name}; check its spelling under [tune]"
        ));
    }
}

struct Display {
    step: usize,
}

fn step_of(progress: &Progress) -> usize {
    (progress.share * PRINTED_STEPS) as usize
}

impl Display {
    fn show(&mut self, progress: &Progress) {
        let Some(best) = &progress.best else { return };
        let best = assignments(best).join(" ");
        let line = format!(
            "{:3.0}%  {}, best so far: {best}",
            100.0 * progress.share,
            count(progress.runs, "run")
        );
        if step_of(progress) > self.step && progress.share < 1.0 {
            self.step = step_of(progress);
            ui::print_aside(escape(&line));
        }
        ui::status(&line);
    }
}

/// There is no check after Ctrl-C.
fn conclude(
    problem: &ScoredProblem,
    progress: Progress,
    check: Option<&Check>,
    format: PlainFormat,
) -> Result<()> {
    let comparison =
        check.map(|check| Comparison::new(problem.measure(), &check.defaults, &check.winner));
    if format == PlainFormat::Json {
        return ui::emit(&json::line(&Document {
            best: progress.best,
            runs: progress.runs,
            trials: progress.trials,
            confirmed: comparison.as_ref().is_some_and(|it| it.conclusion == Conclusion::Better),
            comparison: comparison.map(|it| ComparisonSummary::new("defaults", &it, None)),
        })?);
    }
    let heading = format!(
        "{}: {} in {}",
        escape(&problem.name),
        count(progress.trials, "trial"),
        count(progress.runs, "run")
    );
    let mut lines = vec![paint(BOLD, heading)];
    lines.extend(progress.best.iter().flat_map(ready_to_paste));
    match comparison {
        Some(comparison) => lines.extend(verdict(&comparison)),
        None => lines.push(paint(
            YELLOW.bold(),
            "interrupted, so nothing is confirmed; the same command goes on from here",
        )),
    }
    ui::print(lines.join("\n"));
    Ok(())
}

fn ready_to_paste(values: &Values) -> Vec<String> {
    let call = |(name, value): (&String, &toml::Value)| match value.as_str() {
        Some(text) => format!("  contest::param({name:?}, String::from({text:?}))"),
        None => format!("  contest::param({name:?}, {value})"),
    };
    let flags = assignments(values).into_iter().map(|it| format!(" --param {}", shell_word(&it)));
    let mut lines = vec!["the best values, for the source and for `test`:".to_owned()];
    lines.extend(values.iter().map(call));
    lines.push(format!(" {}", flags.collect::<String>()));
    lines
}
