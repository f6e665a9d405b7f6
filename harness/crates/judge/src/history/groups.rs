//! Where a change helped: a comparison, split by the value of a field.

use super::Digest;
use super::comparison::{Comparison, Measure, Pair, Scores};
use super::fields::Figures;
use super::interval::{Interval, mean};
use serde::Serialize;
use std::collections::HashMap;

/// A field with at most so many values gets a group for each.
const FEW_VALUES: usize = 6;
const QUARTERS: usize = 4;

#[derive(Serialize)]
pub struct Group {
    /// The least and the greatest value of the field.
    pub from: f64,
    pub to: f64,
    pub cases: usize,
    pub gain: f64,
    pub interval: Option<Interval>,
}

pub struct Split {
    pub field: String,
    pub groups: Vec<Group>,
    /// The cases in which the field has no value.
    pub without_value: usize,
    /// The gain is clearly positive on one side of some value, and clearly negative on the other.
    pub changes_sign: bool,
}

/// A case, by its value of the field.
type Point = (f64, Scores);

impl Split {
    /// A field of the input comes before a figure of that name that the solution printed.
    pub fn new(comparison: &Comparison, field: &str, inputs: &HashMap<Digest, Figures>) -> Self {
        let point = |pair: &Pair| {
            let sources =
                inputs.get(&pair.input()).into_iter().chain([&pair.now.data, &pair.before.data]);
            Some((*sources.filter_map(|figures| figures.get(field)).next()?, pair.scores()))
        };
        let mut points: Vec<Point> = comparison.pairs.iter().filter_map(point).collect();
        points.sort_by(|left, right| left.0.total_cmp(&right.0));
        let ends = group_ends(&points);
        let starts = [0].iter().chain(&ends);
        let measure = comparison.measure;
        let is_turning_point =
            |&end: &usize| have_opposite_gains(measure, &points[..end], &points[end..]);
        Self {
            field: field.to_owned(),
            groups: starts
                .zip(&ends)
                .map(|(&start, &end)| group(measure, &points[start..end]))
                .collect(),
            without_value: comparison.pairs.len() - points.len(),
            changes_sign: comparison.is_fair() && ends.iter().any(is_turning_point),
        }
    }
}

/// Where each group of the sorted points ends. Equal values stay together.
fn group_ends(points: &[Point]) -> Vec<usize> {
    let value_ends: Vec<usize> = (1..=points.len())
        .filter(|&end| end == points.len() || points[end - 1].0 != points[end].0)
        .collect();
    if value_ends.len() <= FEW_VALUES {
        return value_ends;
    }
    let nearest = |quarter: usize| {
        let ideal = points.len() * quarter / QUARTERS;
        value_ends.iter().copied().min_by_key(|end| end.abs_diff(ideal))
    };
    let mut ends: Vec<usize> = (1..=QUARTERS).filter_map(nearest).collect();
    ends.dedup();
    ends
}

fn gains(measure: Measure, points: &[Point]) -> Vec<f64> {
    measure.gains(&Vec::from_iter(points.iter().map(|point| point.1)))
}

fn group(measure: Measure, points: &[Point]) -> Group {
    let gains = gains(measure, points);
    Group {
        from: points[0].0,
        to: points[points.len() - 1].0,
        cases: points.len(),
        gain: mean(&gains),
        interval: Interval::of(&gains),
    }
}

fn have_opposite_gains(measure: Measure, below: &[Point], above: &[Point]) -> bool {
    let sides = [gains(measure, below), gains(measure, above)];
    let is_clear = |gains: &Vec<f64>| {
        Interval::of(gains).is_some_and(|it| it.is_above_zero() || it.is_below_zero())
    };
    mean(&sides[0]) * mean(&sides[1]) < 0.0 && sides.iter().all(is_clear)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::history::Run;
    use gavel_workspace::{Goal, Ranking};

    fn split(value: fn(i128) -> i128, score: fn(i128) -> i128) -> Split {
        let before = Run::of_scores(&[Some(1000); 100]);
        let mut now = Run::of_scores(&Vec::from_iter((0..100).map(|at| Some(score(at)))));
        for (case, at) in now.cases.iter_mut().zip(0..) {
            case.data.insert("N".into(), value(at) as f64);
        }
        let measure = Measure { goal: Goal::Max, ranking: Ranking::Sum };
        Split::new(&Comparison::new(measure, &before, &now), "N", &HashMap::new())
    }

    #[test]
    fn many_values_make_quarters_and_few_a_group_each() {
        let ranges =
            |split: Split| Vec::from_iter(split.groups.iter().map(|it| (it.from, it.to, it.cases)));
        let quarters = [(0.0, 24.0, 25), (25.0, 49.0, 25), (50.0, 74.0, 25), (75.0, 99.0, 25)];
        assert_eq!(ranges(split(|at| 99 - at, |_| 1)), quarters);
        assert_eq!(ranges(split(|at| at / 90, |_| 1)), [(0.0, 0.0, 90), (1.0, 1.0, 10)]);
    }

    #[test]
    fn only_a_clear_gain_beside_a_clear_loss_is_a_change_of_sign() {
        let turning = split(|at| at, |at| if at < 50 { 973 } else { 1056 });
        assert!(turning.changes_sign && (turning.groups[0].gain + 2.7).abs() < 1e-9);
        assert!(!split(|at| at, |at| 1001 + at).changes_sign);
        assert!(!split(|at| at, |at| if at < 50 { 989 + at % 2 * 20 } else { 1056 }).changes_sign);
    }
}
