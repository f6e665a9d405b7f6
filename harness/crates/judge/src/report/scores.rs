//! Words scores: a run's totals, and the ranking of all runs.

use super::table::column_width;
use crate::history::standings::RankedRun;
use crate::results::SolutionResult;
use gavel_os::ui::{BOLD, RED, YELLOW, paint};
use gavel_text::units::about_time;
use gavel_text::{count, escape};
use std::time::Duration;

/// None unless the problem is scored.
pub(crate) fn totals(report: &SolutionResult) -> Vec<String> {
    let Some(total) = report.score() else { return Vec::new() };
    let failed = report.failures().count();
    let scored = report.cases.iter().filter(|case| case.score.is_some()).count();
    let over = match report.cases.len() + report.skipped {
        all if all == scored => String::new(),
        all => format!(" from only {scored} of {}", count(all, "case")),
    };
    let relative = report
        .mean_relative()
        .filter(|_| report.cases.iter().any(|case| case.has_saved_score))
        .map(|mean| format!(", {mean:.2}% of the best"))
        .unwrap_or_default();
    let failed =
        if failed > 0 { paint(RED.bold(), format!("{failed} failed")) } else { "0 failed".into() };
    let wall = about_time(report.usage().wall);
    let mut lines = vec![format!(
        "{} {total}{over}{relative}, {failed}, at most {wall} of wall clock",
        paint(BOLD, "total")
    )];
    lines.extend(report.as_run().starved_cases().map(|starved| {
        let starved = count(starved, "case");
        paint(YELLOW, format!("other work starved {starved} of CPU; close it, or lower -j"))
    }));
    lines
}

/// `cases` is how many the problem has today.
pub fn ranking(standings: &[RankedRun], cases: usize) -> String {
    let width = column_width(standings.iter().map(|it| it.label).chain(["run"]));
    let total_width =
        standings.iter().map(|it| it.score.to_string().len()).fold("total".len(), usize::max);
    let heading = paint(
        BOLD,
        format!("{:width$}  relative  {:>total_width$}  failed     wall  cases", "run", "total"),
    );
    let rows = standings.iter().map(|run| {
        let label = escape(run.label);
        let total = run.score.to_string();
        format!(
            "{label:width$}  {:7.2}%  {total:>total_width$}  {:>6}  {:>7}  {}",
            run.relative,
            run.failed,
            slowest(run),
            remarks(run, cases).join(", ")
        )
    });
    [heading].into_iter().chain(rows).collect::<Vec<_>>().join("\n")
}

pub fn remarks(run: &RankedRun, cases: usize) -> Vec<String> {
    let coverage = if run.cases == cases {
        cases.to_string()
    } else {
        format!("only {} of {cases}", run.cases)
    };
    let mut remarks = vec![coverage];
    remarks.extend(run.starved.then(|| paint(YELLOW, "starved of CPU")));
    remarks.extend(run.other_scorer.then(|| paint(YELLOW, "another checker or interactor")));
    remarks.extend(run.params.iter().map(|(key, value)| escape(format!("{key}={value}"))));
    remarks.extend(run.ran_on.map(|cluster| escape(format!("on {cluster}"))));
    remarks
}

pub fn slowest(run: &RankedRun) -> String {
    let wall = run.slowest_wall_ms.and_then(|ms| Duration::try_from_secs_f64(ms / 1000.0).ok());
    wall.map_or("-".into(), about_time)
}
