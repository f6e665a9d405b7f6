//! `scores`.

use crate::cli::{PlainFormat, Scores};
use crate::guard::Guard;
use crate::page;
use anyhow::{Result, ensure};
use gavel_judge::history::comparison::Comparison;
use gavel_judge::history::groups::Split;
use gavel_judge::history::standings::{self, RankedRun};
use gavel_judge::history::summary::ComparisonSummary;
use gavel_judge::history::{History, Run, ScoredProblem};
use gavel_judge::report::{self, json};
use gavel_os::invocation::program;
use gavel_os::{files, ui};
use gavel_text::{count, escape};
use gavel_workspace::Workspace;
use serde::Serialize;
use std::path::{Component, Path};

#[derive(Serialize)]
struct Document<'a> {
    runs: Vec<RankedRun<'a>>,
}

pub fn scores(workspace: &Workspace, args: &Scores) -> Result<u8> {
    let (name, labels) = match args.words.as_slice() {
        [name, old, new] => (Some(name), Some([old, new])),
        [old, new] => (None, Some([old, new])),
        words => (words.first(), None),
    };
    ensure!(
        labels.is_some() || args.by.is_none(),
        "--by needs two runs to compare, as in `scores NAME OLD NEW`"
    );
    let chosen = super::choose(workspace, name.map(String::as_str))?;
    let problem = ScoredProblem::load(&chosen.name)?;
    let history = load_history(&problem.name)?;
    if let Some((label, dir)) = args.restore.as_ref().zip(args.into.as_ref()) {
        return restore(history.find(label, &problem)?.1, &workspace.user_path(dir)).map(|()| 0);
    }
    let compared = match labels {
        Some([old, new]) => Some([history.find(old, &problem)?, history.find(new, &problem)?]),
        None => None,
    };
    if let Some(typed) = &args.html {
        let path =
            Guard::new(workspace).admit(&workspace.user_path(typed), "--html", page::is_page)?;
        let labels = compared.map(|runs| runs.map(|(label, _)| label.to_owned()));
        path.write(
            page::render(&super::engine(workspace)?, &chosen, &problem, history, labels)?
                .as_bytes(),
        )?;
        ui::print_aside(format!("wrote {}", escape(typed.display().to_string())));
        return Ok(0);
    }
    match compared {
        Some([old, (_, new)]) => {
            let (text, document) = compare(&problem, old, new, args.by.as_deref())?;
            match args.format {
                PlainFormat::Json => ui::emit(&json::line(&document)?)?,
                PlainFormat::Human => ui::print(text),
            }
        }
        None => print_standings(&problem, &history, args.format)?,
    }
    Ok(0)
}

/// Warns of the runs that cannot be read.
fn load_history(problem: &str) -> Result<History> {
    let history = History::load(problem)?;
    history.warnings().for_each(ui::warning);
    Ok(history)
}

/// The comparison in words and as JSON. Without `by`, it is split along the first of the input's
/// fields on which the gain changes sign.
pub fn compare(
    problem: &ScoredProblem,
    (label, old): (&str, &Run),
    new: &Run,
    by: Option<&str>,
) -> Result<(String, ComparisonSummary)> {
    let comparison = Comparison::new(problem.measure(), old, new);
    let inputs = problem.input_fields()?;
    let split_by = |field: &str| Split::new(&comparison, field, &inputs);
    let split = match by {
        Some(field) => Some(problem.check_field(field, &[old, new]).map(|()| split_by(field))?),
        None => {
            problem.config.fields.iter().map(|field| split_by(field)).find(|it| it.changes_sign)
        }
    };
    let text = report::comparison::describe(label, &comparison, split.as_ref());
    Ok((text, ComparisonSummary::new(label, &comparison, split)))
}

fn print_standings(problem: &ScoredProblem, history: &History, format: PlainFormat) -> Result<()> {
    let name = &problem.name;
    let runs = standings::of(&history.runs, problem);
    match format {
        PlainFormat::Json => ui::emit(&json::line(&Document { runs })?)?,
        PlainFormat::Human if runs.is_empty() => {
            ui::print(format!(
                "{name} has no saved runs; `{} test {name} --save LABEL` keeps one",
                program()
            ));
        }
        PlainFormat::Human => ui::print(report::scores::ranking(&runs, problem.cases.len())),
    }
    Ok(())
}

fn restore(run: &Run, dir: &Path) -> Result<()> {
    let shown = files::shown(dir);
    ensure!(!run.source.is_empty(), "that run has no source in it");
    ensure!(files::entries(dir).is_empty(), "{shown} is not empty; give --into a new folder");
    for (path, text) in &run.source {
        // A saved run may come from anywhere, so its paths must not lead out of the folder.
        let path = files::normalize(path.as_ref());
        let inside = path.components().filter(|part| matches!(part, Component::Normal(_)));
        files::create(&dir.join(inside.collect::<std::path::PathBuf>()), text.as_bytes())?;
    }
    ui::print(escape(format!("wrote {} to {shown}", count(run.source.len(), "file"))));
    Ok(())
}
