//! A comparison of two runs as JSON shows it. These field names are a public format.

use super::comparison::{Comparison, Conclusion};
use super::groups::{Group, Split};
use super::interval::Interval;
use gavel_workspace::Ranking;
use serde::Serialize;
use std::cmp::Ordering;

#[derive(Serialize)]
pub struct ComparisonSummary {
    against: String,
    ranking: Ranking,
    wins: usize,
    ties: usize,
    losses: usize,
    gain: f64,
    interval: Option<Interval>,
    conclusion: Conclusion,
    #[serde(skip_serializing_if = "Option::is_none")]
    by: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    groups: Option<Vec<Group>>,
}

impl ComparisonSummary {
    pub fn new(against: &str, comparison: &Comparison, split: Option<Split>) -> Self {
        let (by, groups) = split.map(|split| (split.field, split.groups)).unzip();
        Self {
            against: against.to_owned(),
            ranking: comparison.measure.ranking,
            wins: comparison.count(Ordering::Greater),
            ties: comparison.count(Ordering::Equal),
            losses: comparison.count(Ordering::Less),
            gain: comparison.gain,
            interval: comparison.interval,
            conclusion: comparison.conclusion,
            by,
            groups,
        }
    }
}
