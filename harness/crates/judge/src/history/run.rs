//! One run of a solution on a scored problem's cases, and its file.

use super::fields::Figures;
use anyhow::{Result, ensure};
use gavel_os::files;
use gavel_workspace::toml_text::parse_toml;
use gavel_workspace::{Score, Verdict};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, HashMap};
use std::path::Path;

/// A key that a reader can do without needs no new number.
const FORMAT: i64 = 1;
/// A few starved cases among many do not move a conclusion.
const TOLERATED_STARVED_SHARE: f64 = 0.1;

/// Environment variables for the solution.
pub type Params = BTreeMap<String, String>;

#[derive(Clone, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub struct Run {
    format: i64,
    /// A digest of what gave the scores. The earliest runs have none.
    pub scorer: Option<Digest>,
    /// The cluster that ran it.
    pub ran_on: Option<String>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub params: Params,
    #[serde(rename = "case", default)]
    pub cases: Vec<RunCase>,
    /// The text of each of the solution's files.
    #[serde(default)]
    pub source: BTreeMap<String, String>,
}

#[derive(Clone, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub struct RunCase {
    pub name: String,
    pub input: Digest,
    pub verdict: String,
    /// `None` where the case failed.
    #[serde(default, with = "gavel_workspace::exact_score")]
    pub score: Option<Score>,
    pub cpu_ms: Option<f64>,
    pub wall_ms: Option<f64>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub starved: bool,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub data: Figures,
}

/// XXH3-128, written in hexadecimal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, Serialize)]
#[serde(try_from = "String", into = "String")]
pub struct Digest(pub u128);

/// The judged cases of a run, by their inputs.
pub type CaseIndex<'a> = HashMap<Digest, &'a RunCase>;

impl Run {
    pub fn new(cases: Vec<RunCase>) -> Self {
        Self {
            format: FORMAT,
            scorer: None,
            ran_on: None,
            params: Params::new(),
            cases,
            source: BTreeMap::new(),
        }
    }

    pub(crate) fn read(path: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        struct Header {
            format: i64,
        }
        // The file grows with the cases, so the limit for settings does not apply.
        let text = std::fs::read_to_string(path)
            .map_err(|error| anyhow::anyhow!("cannot read {}: {error}", files::shown(path)))?;
        let run = parse_toml::<Self>(path, &text);
        let format = match &run {
            Ok(run) => run.format,
            Err(_) => parse_toml::<Header>(path, &text)?.format,
        };
        let shown = files::shown(path);
        ensure!(format == FORMAT, "{shown} is of format {format}, which needs a newer Gavel");
        run
    }

    /// An ERROR is no fault of the solution, so such a case counts as not run.
    pub fn judged_cases(&self) -> impl Iterator<Item = &RunCase> {
        self.cases.iter().filter(|case| case.verdict != Verdict::Error.code())
    }

    pub fn index(&self) -> CaseIndex<'_> {
        self.judged_cases().map(|case| (case.input, case)).collect()
    }

    /// How many cases were starved of CPU, if they are enough to matter.
    pub(crate) fn starved_cases(&self) -> Option<usize> {
        let starved = self.cases.iter().filter(|case| case.starved).count();
        (starved as f64 > self.cases.len() as f64 * TOLERATED_STARVED_SHARE).then_some(starved)
    }

    pub(crate) fn has_other_scorer_than(&self, scorer: Option<Digest>) -> bool {
        self.scorer.zip(scorer).is_some_and(|(own, other)| own != other)
    }
}

impl TryFrom<String> for Digest {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        u128::from_str_radix(&text, 16).map(Self).map_err(|_| "this is not a hexadecimal digest")
    }
}

impl From<Digest> for String {
    fn from(digest: Digest) -> Self {
        format!("{:032x}", digest.0)
    }
}

#[cfg(test)]
impl Run {
    /// Each score is that of the input with its position as the digest.
    pub(crate) fn of_scores(scores: &[Option<i128>]) -> Self {
        let case = |(at, score): (usize, &Option<i128>)| RunCase {
            name: at.to_string(),
            input: Digest(at as u128),
            verdict: if score.is_some() { "AC" } else { "WA" }.into(),
            score: score.map(Score::Integer),
            cpu_ms: None,
            wall_ms: None,
            starved: false,
            data: Figures::new(),
        };
        Self::new(scores.iter().enumerate().map(case).collect())
    }
}
