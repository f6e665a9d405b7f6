//! The page of `scores --html`: one file with the runs as JSON, and the script that shows them.

mod comparisons;
mod pictures;

use crate::tune;
use anyhow::Result;
use gavel_build::plan::MAIN;
use gavel_judge::engine::Engine;
use gavel_judge::history::fields::Figures;
use gavel_judge::history::latest::Latest;
use gavel_judge::history::standings::{self, RankedRun};
use gavel_judge::history::{Digest, History, Run, RunCase, ScoredProblem};
use gavel_judge::report;
use gavel_os::invocation::{program, shell_word};
use gavel_os::ui;
use gavel_workspace::{Goal, Problem, Ranking, Score};
use serde::Serialize;
use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};

const FRAME: &str = include_str!("../../templates/page/frame.html");
const STYLE: &str = include_str!("../../templates/page/style.css");
const SCRIPTS: [&str; 7] = [
    include_str!("../../templates/page/model.js"),
    include_str!("../../templates/page/axis.js"),
    include_str!("../../templates/page/plot.js"),
    include_str!("../../templates/page/details.js"),
    include_str!("../../templates/page/cases.js"),
    include_str!("../../templates/page/tuning.js"),
    include_str!("../../templates/page/main.js"),
];
const SIGNATURE: &str = r#"<meta name="generator" content="Gavel">"#;
/// No saved run can have this label.
const UNSAVED_LABEL: &str = "latest / not saved";

/// For each name, a value for each case.
type Columns<'a> = BTreeMap<&'a str, Vec<Option<f64>>>;

#[derive(Serialize)]
struct Overview<'a> {
    problem: &'a str,
    subtitle: String,
    goal: Goal,
    ranking: Ranking,
    cases: Vec<PageCase<'a>>,
    fields: Columns<'a>,
    runs: Vec<PageRun<'a>>,
    comparisons: Vec<comparisons::Worded<'a>>,
    /// The labels of the old and the new run to compare first.
    compared: [Option<&'a str>; 2],
    latest: Option<&'a str>,
    /// The command that repeats the latest run.
    rerun: String,
    /// What to put before the labels of two runs, to compare them.
    compare: String,
    why_no_pictures: Option<String>,
    tuning: Option<tune::Summary>,
}

#[derive(Serialize)]
struct PageCase<'a> {
    name: &'a str,
    /// For a shell.
    word: String,
    best: Option<String>,
}

/// Its figures are text, as the command prints them.
#[derive(Serialize)]
struct PageRun<'a> {
    label: &'a str,
    /// For a shell. The run that is not saved has none.
    word: Option<String>,
    relative: String,
    total: String,
    failed: usize,
    wall: String,
    remarks: String,
    /// For each case its score, the verdict of its failure, or nothing if it was not judged.
    results: Vec<String>,
    /// For each case, the score in percent of the best.
    shares: Vec<f32>,
    data: Columns<'a>,
}

#[derive(Serialize)]
struct Details<'a> {
    /// The result of the attempt that these belong to, if that is not the run's own.
    later_result: Option<String>,
    message: Option<&'a str>,
    input: String,
    output: Cow<'a, str>,
    stderr: String,
    picture: Option<String>,
}

pub fn is_page(text: &str) -> bool {
    text.contains(SIGNATURE)
}

pub fn render(
    engine: &Engine,
    owner: &Problem,
    problem: &ScoredProblem,
    history: History,
    compared: Option<[String; 2]>,
) -> Result<String> {
    let saved = history.runs;
    let latest = Latest::read(engine.workspace, &problem.name);
    let mut runs = saved.clone();
    let label = latest.as_ref().and_then(|latest| place_latest(latest, &mut runs));
    let latest = latest.filter(|_| label.is_some());
    let ranked = ranking(&saved, &runs, problem);
    let labels = Vec::from_iter(ranked.iter().map(|it| it.label));
    let new = compared
        .as_ref()
        .map(|[_, new]| new.as_str())
        .or(label.as_deref())
        .or(labels.first().copied());
    let old = compared
        .as_ref()
        .map(|[old, _]| old.as_str())
        .or(labels.iter().copied().find(|&it| Some(it) != new));
    let others = labels.iter().copied().filter(|&it| Some(it) != new && Some(it) != old);
    let by_interest =
        Vec::from_iter(new.into_iter().chain(old).chain(others).map(|it| (it, &runs[it])));
    let bests = best_scores(&runs, problem);
    let inputs = problem.input_fields()?;
    let mut details =
        latest.as_ref().map(|latest| details(problem, latest)).transpose()?.unwrap_or_default();
    let why_no_pictures =
        pictures::add(engine, owner, problem, details.iter_mut().map(|(_, it)| it).collect())?;
    if let Some(why) = &why_no_pictures {
        ui::warning(why);
    }
    let direction = if problem.goal == Goal::Max { "higher" } else { "lower" };
    let overview = Overview {
        problem: &problem.name,
        subtitle: format!(
            "{}  ·  a {direction} score is better",
            gavel_text::count(problem.cases.len(), "case")
        ),
        goal: problem.goal,
        ranking: problem.ranking,
        cases: problem
            .cases
            .iter()
            .zip(&bests)
            .map(|((_, case), best)| page_case(&case.name, *best))
            .collect(),
        fields: columns(problem, |input| inputs.get(input)),
        runs: ranked
            .iter()
            .map(|standing| page_run(problem, &runs[standing.label], standing, &bests))
            .collect(),
        comparisons: comparisons::of(&by_interest, problem),
        compared: [old, new],
        latest: label.as_deref(),
        rerun: rerun_command(problem, latest.as_ref()),
        compare: format!("{} scores {}", program(), problem.name),
        why_no_pictures,
        tuning: tune::summary(engine, owner, problem),
    };
    Ok([
        FRAME,
        &format!("<style>\n{STYLE}</style>\n"),
        &json_element("overview", &overview)?,
        &json_element("kept", &BTreeMap::from_iter(details))?,
        &format!("<script>\n\"use strict\";\n{}</script>\n", SCRIPTS.concat()),
    ]
    .concat())
}

/// The saved runs are ranked among themselves, as `scores` ranks them. One that is not saved stands
/// where it would among all.
fn ranking<'a>(
    saved: &'a BTreeMap<String, Run>,
    all: &'a BTreeMap<String, Run>,
    problem: &ScoredProblem,
) -> Vec<RankedRun<'a>> {
    let mut ranked = standings::of(saved, problem);
    let mut among_all = standings::of(all, problem).into_iter().enumerate();
    if let Some((at, unsaved)) = among_all.find(|(_, it)| it.label == UNSAVED_LABEL) {
        ranked.insert(at, unsaved);
    }
    ranked
}

/// Returns its label among `runs`. A run whose saved file was deleted is gone.
fn place_latest(latest: &Latest, runs: &mut BTreeMap<String, Run>) -> Option<String> {
    if latest.label.is_some() {
        let copies = runs.iter().filter(|(_, run)| latest.is_saved_as(run)).map(|(label, _)| label);
        return copies.max_by_key(|&label| Some(label) == latest.label.as_ref()).cloned();
    }
    runs.insert(UNSAVED_LABEL.into(), latest.run.clone());
    Some(UNSAVED_LABEL.into())
}

/// For each case.
fn best_scores(runs: &BTreeMap<String, Run>, problem: &ScoredProblem) -> Vec<Option<Score>> {
    let indexes = Vec::from_iter(runs.values().map(Run::index));
    let best = |input: &Digest| {
        indexes.iter().fold(None, |best, index| {
            problem.goal.best([best, index.get(input).and_then(|it| it.score)])
        })
    };
    problem.cases.iter().map(|(input, _)| best(input)).collect()
}

fn page_case(name: &str, best: Option<Score>) -> PageCase<'_> {
    PageCase {
        name,
        word: shell_word(&glob::Pattern::escape(name)),
        best: best.map(|it| it.to_string()),
    }
}

fn rerun_command(problem: &ScoredProblem, latest: Option<&Latest>) -> String {
    let flag = |name: &str, value: &str| format!(" --{name} {}", shell_word(value));
    let origins = latest.and_then(|it| it.origin.as_ref()).filter(|it| it.solution != MAIN);
    let params = latest
        .iter()
        .flat_map(|it| &it.run.params)
        .map(|(key, value)| flag("param", &format!("{key}={value}")));
    let flags: String =
        origins.map(|it| flag("solution", &it.solution)).into_iter().chain(params).collect();
    format!("{} test {}{flags}", program(), problem.name)
}

fn page_run<'a>(
    problem: &ScoredProblem,
    run: &'a Run,
    standing: &RankedRun<'a>,
    bests: &[Option<Score>],
) -> PageRun<'a> {
    let index = run.index();
    let cases = || problem.cases.iter().map(|(input, _)| index.get(input));
    let share = |(case, best): (Option<&&RunCase>, &Option<Score>)| {
        problem.goal.relative(case.and_then(|it| it.score), *best) as f32
    };
    let mut remarks = report::scores::remarks(standing, problem.cases.len());
    remarks.extend(
        (standing.label == UNSAVED_LABEL)
            .then(|| "it does not count for the others' relative scores".into()),
    );
    PageRun {
        label: standing.label,
        word: (standing.label != UNSAVED_LABEL).then(|| shell_word(standing.label)),
        relative: format!("{:.2}%", standing.relative),
        total: standing.score.to_string(),
        failed: standing.failed,
        wall: report::scores::slowest(standing),
        remarks: ui::unpaint(&remarks.join(", ")),
        results: cases().map(|case| case.map(|it| result_text(it)).unwrap_or_default()).collect(),
        shares: cases().zip(bests).map(share).collect(),
        data: columns(problem, |input| Some(&index.get(input)?.data)),
    }
}

fn result_text(case: &RunCase) -> String {
    case.score.map_or(case.verdict.clone(), |score| score.to_string())
}

fn columns<'a>(
    problem: &ScoredProblem,
    figures: impl Fn(&Digest) -> Option<&'a Figures>,
) -> Columns<'a> {
    let mut columns = Columns::new();
    for (at, (input, _)) in problem.cases.iter().enumerate() {
        for (name, &value) in figures(input).into_iter().flatten() {
            columns.entry(name).or_insert_with(|| vec![None; problem.cases.len()])[at] =
                Some(value);
        }
    }
    columns
}

/// Each with the position of its case. Those that were added last come first.
fn details<'a>(problem: &ScoredProblem, latest: &'a Latest) -> Result<Vec<(usize, Details<'a>)>> {
    let kept: HashMap<Digest, _> =
        latest.kept.iter().enumerate().map(|(order, case)| (case.input, (order, case))).collect();
    let mut details = Vec::new();
    for (at, (input, case)) in problem.cases.iter().enumerate() {
        let Some((order, kept)) = kept.get(input) else { continue };
        let entry = Details {
            later_result: kept.later_attempt.as_ref().map(result_text),
            message: kept.message.as_deref(),
            input: String::from_utf8_lossy(&case.input.read()?).into_owned(),
            output: String::from_utf8_lossy(&kept.output),
            stderr: ui::unpaint(&String::from_utf8_lossy(&kept.stderr)),
            picture: None,
        };
        details.push((*order, (at, entry)));
    }
    details.sort_by_key(|(order, _)| *order);
    Ok(details.into_iter().map(|(_, entry)| entry).collect())
}

/// Only `</` and `<!` can end or disturb the element, and JSON can spell both otherwise.
fn json_element(id: &str, value: &impl Serialize) -> Result<String> {
    let json = serde_json::to_string(value)?.replace("</", "<\\/").replace("<!", "<\\u0021");
    Ok(format!("<script type=\"application/json\" id=\"{id}\">{json}</script>\n"))
}
