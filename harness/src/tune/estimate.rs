//! How good each trial is, though no two have met the same cases.
//!
//! A run's points are taken as the sum of the trial's quality, the case's level and noise. The two
//! are fitted in turns. Bad trials and outliers have little say in a case's level.

use gavel_judge::history::comparison::Measure;
use gavel_judge::history::interval::mean;
use gavel_judge::history::standings::Rivals;
use gavel_workspace::Score;

const ROUNDS: usize = 20;
/// The noise of a bad trial is taken to be this share of its distance from the best.
const NOISE_BY_DISTANCE: f64 = 0.3;
/// The noise is that of so many of the best trials, since only they compete.
const LEADING_TRIALS: usize = 10;

/// One run. `None` is a failure.
#[derive(Clone, Copy)]
pub struct Observation {
    pub trial: usize,
    pub case: usize,
    pub score: Option<Score>,
}

#[derive(Clone, Copy)]
pub struct Estimate {
    pub trial: usize,
    /// In percent of a good trial's points. Only differences mean anything.
    pub quality: f64,
    pub runs: usize,
}

#[derive(Default)]
pub struct Estimates {
    /// Of the trials that have a result, the best first.
    pub ranked: Vec<Estimate>,
    /// The standard deviation of one run.
    noise: f64,
}

/// An observation, as the contest's ranking values it.
#[derive(Clone, Copy)]
struct Points {
    trial: usize,
    value: f64,
}

struct Case {
    runs: Vec<Points>,
    level: f64,
}

impl Estimates {
    pub fn of(observations: &[Observation], measure: Measure) -> Self {
        let mut cases = points_by_case(observations, measure);
        let trials = observations.iter().map(|it| it.trial + 1).max().unwrap_or(0);
        let qualities = fit(&mut cases, trials);
        let mut samples: Vec<Vec<f64>> = vec![Vec::new(); trials];
        for case in &cases {
            case.runs.iter().for_each(|it| samples[it.trial].push(it.value - case.level));
        }
        let estimate =
            |trial| Estimate { trial, quality: qualities[trial], runs: samples[trial].len() };
        let mut ranked: Vec<Estimate> =
            (0..trials).map(estimate).filter(|it| it.runs > 0).collect();
        ranked.sort_by(|left, right| right.quality.total_cmp(&left.quality));

        let leading = ranked.iter().filter(|it| it.runs > 1).take(LEADING_TRIALS);
        let squares = leading.clone().flat_map(|estimate| {
            samples[estimate.trial].iter().map(|value| (value - estimate.quality).powi(2))
        });
        let freedom: usize = leading.map(|it| it.runs - 1).sum();
        let noise = (squares.sum::<f64>() / freedom.max(1) as f64).sqrt();
        Self { ranked, noise }
    }

    /// The standard error of a quality that rests on so many runs.
    pub fn error(&self, runs: usize) -> f64 {
        self.noise / (runs as f64).sqrt()
    }

    /// The trial that is best even if it has been lucky.
    pub fn leader(&self) -> Option<Estimate> {
        let at_worst = |it: &Estimate| it.quality - 2.0 * self.error(it.runs);
        self.ranked
            .iter()
            .copied()
            .rev()
            .max_by(|left, right| at_worst(left).total_cmp(&at_worst(right)))
    }

    /// By how many standard errors `estimate` is worse than `other`.
    pub fn is_behind(&self, estimate: Estimate, other: Estimate, errors: f64) -> bool {
        other.quality - estimate.quality
            > errors * self.error(estimate.runs).hypot(self.error(other.runs))
    }
}

/// Scaled so that the best score of a case has 100 points on average.
fn points_by_case(observations: &[Observation], measure: Measure) -> Vec<Case> {
    let mut sorted = observations.to_vec();
    sorted.sort_by_key(|it| it.case);
    let points_of = |runs: &[Observation]| {
        let rivals = Rivals::new(measure.goal, runs.iter().filter_map(|it| it.score));
        let points = |run: &Observation| Points {
            trial: run.trial,
            value: run.score.map_or(0.0, |score| rivals.points(measure.ranking, score)),
        };
        Vec::from_iter(runs.iter().map(points))
    };
    let mut cases: Vec<Vec<Points>> =
        sorted.chunk_by(|a, b| a.case == b.case).map(points_of).collect();
    let tops = cases.iter().map(|case| case.iter().map(|it| it.value).fold(0.0, f64::max));
    let unit = mean(&Vec::from_iter(tops)) / 100.0;
    if unit > 0.0 {
        cases.iter_mut().flatten().for_each(|points| points.value /= unit);
    }
    let case = |runs: Vec<Points>| Case {
        level: runs.iter().map(|it| it.value).fold(0.0, f64::max),
        runs,
    };
    cases.into_iter().map(case).collect()
}

/// Sets the levels, and returns the qualities.
fn fit(cases: &mut [Case], trials: usize) -> Vec<f64> {
    let mut runs = vec![0.0f64; trials];
    cases.iter().flat_map(|case| &case.runs).for_each(|it| runs[it.trial] += 1.0);
    let qualities_by = |cases: &[Case]| {
        let mut qualities = vec![0.0; trials];
        for case in cases {
            for run in &case.runs {
                qualities[run.trial] += (run.value - case.level) / runs[run.trial];
            }
        }
        qualities
    };
    for _ in 0..ROUNDS {
        let qualities = qualities_by(cases);
        let with_runs = qualities.iter().zip(&runs).filter(|(_, runs)| **runs > 0.0);
        let good = quantile(with_runs.map(|(quality, _)| *quality).collect(), 0.9);
        let residual = |run: &Points, level: f64| run.value - qualities[run.trial] - level;
        let sizes =
            cases.iter().flat_map(|case| case.runs.iter().map(|it| residual(it, case.level).abs()));
        let usual = 2.0 * quantile(sizes.collect(), 0.5) + 1e-9;
        for case in &mut *cases {
            let (mut sum, mut weights) = (0.0, 0.0);
            for run in &case.runs {
                let residual = residual(run, case.level);
                let distance = NOISE_BY_DISTANCE * (good - qualities[run.trial]).max(0.0);
                let weight = 1.0 / (usual * usual + residual * residual + distance * distance);
                sum += weight * residual;
                weights += weight;
            }
            case.level += sum / weights;
        }
    }
    qualities_by(cases)
}

fn quantile(mut values: Vec<f64>, share: f64) -> f64 {
    let at = (values.len() as f64 * share) as usize;
    if values.is_empty() { 0.0 } else { *values.select_nth_unstable_by(at, f64::total_cmp).1 }
}

#[cfg(test)]
mod tests {
    use super::*;
    use gavel_workspace::{Goal, Ranking};

    fn order(goal: Goal, ranking: Ranking, runs: &[(usize, usize, Option<i128>)]) -> Vec<usize> {
        let observe = |&(trial, case, score): &(usize, usize, Option<i128>)| Observation {
            trial,
            case,
            score: score.map(Score::Integer),
        };
        let observations: Vec<Observation> = runs.iter().map(observe).collect();
        let estimates = Estimates::of(&observations, Measure { goal, ranking });
        estimates.ranked.iter().map(|it| it.trial).collect()
    }

    #[test]
    fn an_easy_case_flatters_no_trial() {
        // Case 1 gives 1,000 more than case 0. Trial 0 meets only that one, and is the worst.
        let runs = [(0, 1, Some(1010)), (1, 1, Some(1020)), (1, 0, Some(20)), (2, 0, Some(30))];
        assert_eq!(order(Goal::Max, Ranking::Sum, &runs), [2, 1, 0]);
    }

    #[test]
    fn the_ranking_decides_and_a_failure_counts_against_its_trial() {
        let runs = [(0, 0, Some(10)), (0, 1, Some(1000)), (1, 0, Some(20)), (1, 1, Some(900))];
        assert_eq!(order(Goal::Max, Ranking::Sum, &runs), [0, 1]);
        assert_eq!(order(Goal::Max, Ranking::Relative, &runs), [1, 0]);
        let runs = [(0, 0, Some(9)), (0, 1, None), (1, 0, Some(10)), (1, 1, Some(10))];
        for ranking in [Ranking::Sum, Ranking::Relative] {
            assert_eq!(order(Goal::Min, ranking, &runs), [1, 0]);
        }
    }
}
