//! Words the comparison of two runs.

use super::table::column_width;
use crate::history::comparison::{Comparison, Conclusion, Disagreement, Pair, scores_of};
use crate::history::groups::{Group, Split};
use crate::history::interval::Interval;
use anstyle::Style;
use gavel_os::ui::{BOLD, DIM, GREEN, RED, YELLOW, paint};
use gavel_text::{count, escape};
use gavel_workspace::{Ranking, Score};
use std::cmp::Ordering;

const MOVERS: usize = 3;
/// The histogram has this many rows of wins, and as many of losses.
const SIDE_BINS: i32 = 3;
const BAR_WIDTH: usize = 40;

/// A split takes the place of the histogram.
pub fn describe(label: &str, comparison: &Comparison, split: Option<&Split>) -> String {
    let heading = paint(BOLD, format!("against {}:", escape(label)));
    let mut lines = vec![format!("{heading} {}", tally(comparison))];
    lines.extend(left_out(comparison));
    lines.extend(movers(comparison));
    lines.extend(split.map_or_else(|| histogram(comparison), groups));
    lines.push(gain(comparison));
    lines.extend(disagreement(comparison));
    lines.push(conclusion(label, comparison));
    lines.join("\n  ")
}

pub fn left_out(comparison: &Comparison) -> Option<String> {
    (comparison.unmatched > 0).then(|| {
        format!(
            "{} left out, which only one of the runs judged",
            count(comparison.unmatched, "case")
        )
    })
}

pub fn disagreement(comparison: &Comparison) -> Option<String> {
    comparison.disagreement().map(|Disagreement { sum, relative }| {
        paint(YELLOW, format!("the sum ({sum:+.2}%) and the relative score ({relative:+.2}%) disagree; check `ranking`"))
    })
}

pub fn tally(comparison: &Comparison) -> String {
    let [wins, ties, losses] =
        [Ordering::Greater, Ordering::Equal, Ordering::Less].map(|it| comparison.count(it));
    let losses = if losses == 1 { "1 loss".to_owned() } else { format!("{losses} losses") };
    format!("{}, {}, {losses}", count(wins, "win"), count(ties, "tie"))
}

pub fn gain(comparison: &Comparison) -> String {
    let measure = measure_name(comparison.measure.ranking);
    format!("{measure}: {}", estimate(comparison.gain, comparison.interval))
}

fn measure_name(ranking: Ranking) -> &'static str {
    match ranking {
        Ranking::Relative => "gain in relative score",
        Ranking::Sum => "gain in the sum",
        Ranking::Rank => "wins less losses",
    }
}

fn estimate(gain: f64, interval: Option<Interval>) -> String {
    match interval {
        Some(Interval { low, high }) => {
            format!("{} (95% interval {} to {})", percent(gain), percent(low), percent(high))
        }
        None => percent(gain),
    }
}

/// A small gain gets more digits, so that it does not read as zero.
fn percent(gain: f64) -> String {
    let digits = if gain == 0.0 { 2.0 } else { (-gain.abs().log10()).ceil().clamp(2.0, 8.0) };
    format!("{gain:+.0$}%", digits as usize)
}

pub fn conclusion(label: &str, comparison: &Comparison) -> String {
    match comparison.conclusion {
        Conclusion::Better => paint(GREEN.bold(), "better, by more than noise"),
        Conclusion::Worse => paint(RED.bold(), "worse, by more than noise"),
        Conclusion::Noise => paint(BOLD, "no clear difference: this much could be noise"),
        Conclusion::TooFew => paint(BOLD, "too few cases differ to tell this from noise"),
        Conclusion::Same => paint(BOLD, "no difference: every score is the same"),
        Conclusion::ScorerChanged => paint(
            YELLOW.bold(),
            "no conclusion: the checker or interactor changed between the runs",
        ),
        Conclusion::Starved => {
            let runs = match (comparison.starved_before, comparison.starved_now) {
                (Some(_), Some(_)) => "both runs".to_owned(),
                (Some(_), None) => format!("the run `{}`", escape(label)),
                _ => "the newer run".to_owned(),
            };
            paint(YELLOW.bold(), format!("no conclusion: cases were starved of CPU in {runs}"))
        }
    }
}

/// The cases that count most towards the gain.
fn movers(comparison: &Comparison) -> Vec<String> {
    let measure = comparison.measure;
    let relative = |pair: &Pair| measure.relative_gain(pair.scores());
    let gains = measure.gains(&scores_of(&comparison.pairs));
    let mut moved: Vec<(&Pair, f64)> = comparison.pairs.iter().zip(gains).collect();
    moved.retain(|(pair, _)| measure.order(pair.scores()) != Ordering::Equal);
    moved.sort_by(|left, right| {
        let by_relative = || relative(right.0).abs().total_cmp(&relative(left.0).abs());
        right.1.abs().total_cmp(&left.1.abs()).then_with(by_relative)
    });
    moved.truncate(MOVERS);
    let width = column_width(moved.iter().map(|(pair, _)| pair.now.name.as_str()));
    let score = |score: Option<Score>| score.map_or("failed".to_owned(), |score| score.to_string());
    let rows = moved.iter().map(|(pair, _)| {
        format!(
            "  {:width$}  {:>8}  from {} to {}",
            escape(&pair.now.name),
            percent(relative(pair)),
            score(pair.before.score),
            score(pair.now.score)
        )
    });
    (!moved.is_empty()).then(|| "moved most:".to_owned()).into_iter().chain(rows).collect()
}

fn histogram(comparison: &Comparison) -> Vec<String> {
    let gain = |pair: &Pair| comparison.measure.relative_gain(pair.scores());
    let gains: Vec<f64> = comparison.pairs.iter().map(gain).collect();
    let step =
        gains.iter().fold(0.0, |widest: f64, gain| widest.max(gain.abs())) / f64::from(SIDE_BINS);
    if step == 0.0 {
        return Vec::new();
    }
    let bin_of =
        |gain: f64| ((gain.abs() / step).ceil().copysign(gain) as i32).clamp(-SIDE_BINS, SIDE_BINS);
    let size = |bin: i32| gains.iter().filter(|&&gain| bin_of(gain) == bin).count();
    let tallest = (-SIDE_BINS..=SIDE_BINS).map(size).max().unwrap_or(1);
    let row = |bin: i32| {
        let (range, style) = match bin.cmp(&0) {
            Ordering::Equal => ("equal".to_owned(), DIM),
            Ordering::Greater => (format!("up to {}", percent(f64::from(bin) * step)), GREEN),
            Ordering::Less => (format!("down to {}", percent(f64::from(bin) * step)), RED),
        };
        let bar = "█".repeat((size(bin) * BAR_WIDTH).div_ceil(tallest));
        format!("  {range:>16} {:>5} {}", size(bin), paint(style, bar))
    };
    ["cases by relative gain:".to_owned()]
        .into_iter()
        .chain((-SIDE_BINS..=SIDE_BINS).rev().map(row))
        .collect()
}

fn groups(split: &Split) -> Vec<String> {
    let field = escape(&split.field);
    let mut lines = vec![match split.changes_sign {
        true => paint(YELLOW, format!("the gain changes sign along {field}, by more than noise:")),
        false => format!("by {field}:"),
    }];
    let range = |group: &Group| match group.from == group.to {
        true => group.from.to_string(),
        false => format!("{} to {}", group.from, group.to),
    };
    let width = split.groups.iter().map(|group| range(group).len()).max().unwrap_or(0);
    lines.extend(split.groups.iter().map(|group| {
        let style = match group.interval {
            Some(interval) if interval.is_above_zero() => GREEN,
            Some(interval) if interval.is_below_zero() => RED,
            _ => Style::new(),
        };
        let gain = paint(style, estimate(group.gain, group.interval));
        format!("  {:>width$}  {:>10}  {gain}", range(group), count(group.cases, "case"))
    }));
    if split.without_value > 0 {
        lines.push(format!("  {field} has no value in {}", count(split.without_value, "case")));
    }
    lines
}
