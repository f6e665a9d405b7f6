//! `--format json`. These field names are a public format: add to them, never change them.

use super::{plain_evidence, plain_message};
use crate::history::summary::ComparisonSummary;
use crate::results::{CaseResult, ProblemResult, SolutionResult};
use anyhow::Result;
use gavel_build::Location;
use gavel_text::units::millis;
use gavel_workspace::Score;
use serde::Serialize;

#[derive(Serialize)]
struct Document<'a> {
    problems: Vec<Problem<'a>>,
    error: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    unstarted: Option<usize>,
}

#[derive(Serialize)]
struct Problem<'a> {
    name: &'a str,
    #[serde(flatten)]
    outcome: Outcome<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    solutions: Option<Vec<Solution<'a>>>,
    #[serde(flatten)]
    comparison: Option<&'a ComparisonSummary>,
}

#[derive(Serialize)]
struct Solution<'a> {
    name: &'a str,
    #[serde(flatten)]
    outcome: Outcome<'a>,
    as_expected: bool,
}

#[derive(Serialize)]
struct Outcome<'a> {
    verdict: &'static str,
    message: Option<&'a str>,
    cases: Vec<Case<'a>>,
    skipped: usize,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    locations: &'a [Location],
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<Score>,
    #[serde(skip_serializing_if = "Option::is_none")]
    relative: Option<f64>,
}

#[derive(Serialize)]
struct Case<'a> {
    name: &'a str,
    verdict: &'static str,
    cpu_ms: f64,
    wall_ms: f64,
    peak_kib: u64,
    cached: bool,
    message: Option<String>,
    detail: Option<String>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    locations: &'a [Location],
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<Score>,
    #[serde(skip_serializing_if = "Option::is_none")]
    relative: Option<f64>,
}

/// `error` is why the run as a whole failed or stopped, if it did.
pub fn document(
    reports: &[ProblemResult],
    unstarted: Option<usize>,
    error: Option<&str>,
) -> Result<Vec<u8>> {
    line(&Document { problems: reports.iter().map(problem).collect(), error, unstarted })
}

pub fn line(document: &impl Serialize) -> Result<Vec<u8>> {
    let mut bytes = serde_json::to_vec(document)?;
    bytes.push(b'\n');
    Ok(bytes)
}

fn problem(report: &ProblemResult) -> Problem<'_> {
    let solutions = report.solutions().map(|solution| Solution {
        name: &solution.name,
        outcome: outcome(solution),
        as_expected: solution.is_as_expected(),
    });
    let solutions = report.further.is_some().then(|| solutions.collect());
    Problem {
        name: &report.name,
        outcome: outcome(&report.lead),
        solutions,
        comparison: report.comparison.as_ref(),
    }
}

fn outcome(report: &SolutionResult) -> Outcome<'_> {
    Outcome {
        verdict: report.verdict.code(),
        message: report.message.as_deref(),
        cases: report.cases.iter().map(case).collect(),
        skipped: report.skipped,
        locations: &report.locations,
        score: report.score(),
        relative: report.mean_relative(),
    }
}

fn case(report: &CaseResult) -> Case<'_> {
    Case {
        name: &report.name,
        verdict: report.verdict.code(),
        cpu_ms: millis(report.usage.cpu),
        wall_ms: millis(report.usage.wall),
        peak_kib: report.usage.peak_bytes / 1024,
        cached: report.cached,
        message: plain_message(report),
        detail: plain_evidence(report),
        locations: &report.locations,
        score: report.score,
        relative: report.relative,
    }
}
