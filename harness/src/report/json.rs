//! `--format json`. These field names are a public format: add to them, never change them.

use super::{plain_evidence, plain_message};
use crate::judge::{CaseReport, ProblemReport};
use anyhow::Result;
use serde::Serialize;
use std::time::Duration;

#[derive(Serialize)]
struct Document<'a> {
    problems: Vec<Problem<'a>>,
    error: Option<&'a str>,
}

#[derive(Serialize)]
struct Problem<'a> {
    name: &'a str,
    verdict: &'static str,
    message: Option<&'a str>,
    cases: Vec<Case<'a>>,
    skipped: usize,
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
}

/// `error` is why the run as a whole failed or stopped, if it did.
pub fn document(reports: &[ProblemReport], error: Option<&str>) -> Result<Vec<u8>> {
    let problems = reports.iter().map(|report| Problem {
        name: &report.name,
        verdict: report.verdict.code(),
        message: report.message.as_deref(),
        cases: report.cases.iter().map(case).collect(),
        skipped: report.skipped,
    });
    let mut bytes = serde_json::to_vec(&Document { problems: problems.collect(), error })?;
    bytes.push(b'\n');
    Ok(bytes)
}

fn case(report: &CaseReport) -> Case<'_> {
    let millis = |time: Duration| time.as_micros() as f64 / 1000.0;
    Case {
        name: &report.name,
        verdict: report.verdict.code(),
        cpu_ms: millis(report.usage.cpu),
        wall_ms: millis(report.usage.wall),
        peak_kib: report.usage.peak_bytes / 1024,
        cached: report.cached,
        message: plain_message(report),
        detail: plain_evidence(report),
    }
}
