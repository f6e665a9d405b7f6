//! Whether one run is better than another, case by case.

use super::interval::{Interval, mean};
use super::{Digest, Run, RunCase};
use gavel_workspace::{Goal, Ranking, Score};
use serde::{Deserialize, Serialize};
use std::cmp::Ordering;

/// What turns two scores into a gain.
#[derive(Clone, Copy, PartialEq, Deserialize, Serialize)]
pub struct Measure {
    pub goal: Goal,
    pub ranking: Ranking,
}

/// One input's two scores. `None` is a failure.
#[derive(Clone, Copy)]
pub(crate) struct Scores {
    pub before: Option<Score>,
    pub now: Option<Score>,
}

#[derive(Clone, Copy)]
pub struct Pair<'a> {
    pub before: &'a RunCase,
    pub now: &'a RunCase,
}

pub struct Comparison<'a> {
    pub measure: Measure,
    pub pairs: Vec<Pair<'a>>,
    /// The cases of the newer run that the older one did not judge.
    pub unmatched: usize,
    /// The mean gain in percent, and its interval.
    pub gain: f64,
    pub interval: Option<Interval>,
    pub conclusion: Conclusion,
    pub starved_before: Option<usize>,
    pub starved_now: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Conclusion {
    Same,
    TooFew,
    Noise,
    Better,
    Worse,
    /// A solver that stops by the wall clock did less work in one of the runs.
    Starved,
    ScorerChanged,
}

/// Mean gains in percent, of which one is positive and one negative.
pub(crate) struct Disagreement {
    pub sum: f64,
    pub relative: f64,
}

impl Measure {
    /// Each case's gain in percent. Positive is better, whatever the goal.
    pub(crate) fn gains(self, cases: &[Scores]) -> Vec<f64> {
        match self.ranking {
            Ranking::Relative => cases.iter().map(|&case| self.relative_gain(case)).collect(),
            Ranking::Rank => {
                cases.iter().map(|&case| 100.0 * f64::from(self.order(case) as i8)).collect()
            }
            Ranking::Sum => {
                let size =
                    |case: &Scores| case.before.or(case.now).map_or(0.0, |it| it.real().abs());
                let typical = mean(&Vec::from_iter(cases.iter().map(size)));
                let unit = if typical > 0.0 { typical } else { 1.0 };
                cases.iter().map(|&case| 100.0 * self.points_gained(case) / unit).collect()
            }
        }
    }

    pub(crate) fn order(self, case: Scores) -> Ordering {
        self.goal.rank(case.now, case.before)
    }

    /// In percent of the better score.
    pub(crate) fn relative_gain(self, case: Scores) -> f64 {
        let best = self.goal.best([case.before, case.now]);
        self.goal.relative(case.now, best) - self.goal.relative(case.before, best)
    }

    /// A failure loses all of the other run's score.
    fn points_gained(self, case: Scores) -> f64 {
        let distance = match (case.now, case.before) {
            (Some(now), Some(before)) => now.minus(before).real(),
            (now, before) => now.or(before).map_or(0.0, Score::real),
        };
        distance.abs() * f64::from(self.order(case) as i8)
    }
}

impl Pair<'_> {
    pub(crate) fn scores(&self) -> Scores {
        Scores { before: self.before.score, now: self.now.score }
    }

    pub(crate) fn input(&self) -> Digest {
        self.now.input
    }
}

pub(crate) fn scores_of<'a>(pairs: impl IntoIterator<Item = &'a Pair<'a>>) -> Vec<Scores> {
    pairs.into_iter().map(Pair::scores).collect()
}

impl<'a> Comparison<'a> {
    pub fn new(measure: Measure, before: &'a Run, now: &'a Run) -> Self {
        let earlier = before.index();
        let pair = |now: &'a RunCase| Some(Pair { before: earlier.get(&now.input)?, now });
        let pairs: Vec<Pair> = now.judged_cases().filter_map(pair).collect();
        let scores = scores_of(&pairs);
        let gains = measure.gains(&scores);
        let interval = Interval::of(&gains);
        let starved_before = before.starved_cases();
        let starved_now = now.starved_cases();
        let is_same = !scores.is_empty() && scores.iter().all(|case| case.now == case.before);
        let conclusion = match interval {
            _ if is_same => Conclusion::Same,
            _ if before.has_other_scorer_than(now.scorer) => Conclusion::ScorerChanged,
            _ if starved_before.or(starved_now).is_some() => Conclusion::Starved,
            None => Conclusion::TooFew,
            Some(interval) if interval.is_above_zero() => Conclusion::Better,
            Some(interval) if interval.is_below_zero() => Conclusion::Worse,
            Some(_) => Conclusion::Noise,
        };
        Self {
            measure,
            unmatched: now.cases.len() - pairs.len(),
            pairs,
            gain: mean(&gains),
            interval,
            conclusion,
            starved_before,
            starved_now,
        }
    }

    pub(crate) fn count(&self, outcome: Ordering) -> usize {
        self.pairs.iter().filter(|pair| self.measure.order(pair.scores()) == outcome).count()
    }

    /// Whether a difference between the two runs can be put down to the solutions.
    pub(crate) fn is_fair(&self) -> bool {
        !matches!(self.conclusion, Conclusion::Starved | Conclusion::ScorerChanged)
    }

    pub(crate) fn disagreement(&self) -> Option<Disagreement> {
        let scores = scores_of(&self.pairs);
        let gain = |ranking| mean(&Measure { ranking, ..self.measure }.gains(&scores));
        let sum = gain(Ranking::Sum);
        let relative = gain(Ranking::Relative);
        (sum * relative < 0.0 && self.is_fair()).then_some(Disagreement { sum, relative })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use Conclusion::*;

    const RANKINGS: [Ranking; 3] = [Ranking::Relative, Ranking::Sum, Ranking::Rank];
    /// Turns a uniform number into a factor on the score, or into a failure.
    type Spread = fn(f64) -> Option<f64>;
    const EVEN: Spread = |it| Some(0.95 + 0.1 * it);
    const HEAVY_TAILED: Spread = |it| Some(1.0 + 0.01 / (it + 1e-9));
    const FAILING: Spread = |it| (it > 0.1).then_some(0.95 + 0.1 * it);

    fn conclude(ranking: Ranking, before: &Run, now: &Run) -> Conclusion {
        Comparison::new(Measure { goal: Goal::Max, ranking }, before, now).conclusion
    }

    /// The conclusions of seeded comparisons. Cases differ a thousandfold in size.
    fn simulate(
        trials: u64,
        cases: u64,
        ranking: Ranking,
        spread: Spread,
        shift: f64,
    ) -> Vec<Conclusion> {
        let uniform = |key: (u64, u64, u8)| {
            f64::from(gavel_os::files::fingerprint(&(key, ranking, cases)) as u32)
                / f64::from(u32::MAX)
        };
        let run = |trial: u64, side: u8, factor: f64| {
            let score = |case: u64| {
                let size = 1e6 * 1e3f64.powf(uniform((trial, case, 0)));
                Some((size * factor * spread(uniform((trial, case, side)))?) as i128)
            };
            Run::of_scores(&Vec::from_iter((0..cases).map(score)))
        };
        (0..trials)
            .map(|trial| conclude(ranking, &run(trial, 1, 1.0), &run(trial, 2, 1.0 + shift)))
            .collect()
    }

    #[test]
    fn an_unchanged_solver_is_called_different_about_one_time_in_twenty() {
        for spread in [EVEN, HEAVY_TAILED, FAILING] {
            for ranking in RANKINGS {
                let conclusions = simulate(500, 30, ranking, spread, 0.0);
                let errors = conclusions.iter().filter(|it| matches!(it, Better | Worse)).count();
                // 25 are expected, with a standard deviation of 5. Ties make `rank` cautious.
                let fewest = if ranking == Ranking::Rank { 5 } else { 11 };
                assert!((fewest..=39).contains(&errors), "{errors} of 500 under {ranking:?}");
            }
        }
    }

    #[test]
    fn a_gain_of_two_percent_shows_on_a_hundred_cases() {
        let conclusions = simulate(100, 100, Ranking::Relative, EVEN, 0.02);
        assert!(conclusions.iter().filter(|&&it| it == Better).count() >= 97);
    }

    #[test]
    fn a_change_that_wins_everywhere_is_never_missed() {
        let run = |added: i128| {
            Run::of_scores(&Vec::from_iter((0..100).map(|at| Some(1 + 1000 * at + added))))
        };
        for ranking in RANKINGS {
            assert_eq!(conclude(ranking, &run(0), &run(1)), Better);
            assert_eq!(conclude(ranking, &run(1), &run(0)), Worse);
        }
    }

    #[test]
    fn the_conclusion_follows_the_ranking() {
        // Small cases gain a fifth, and large ones lose 3%.
        let before = Run::of_scores(&[[Some(100); 30], [Some(100_000); 30]].concat());
        let now = Run::of_scores(&[[Some(120); 30], [Some(97_000); 30]].concat());
        assert_eq!(RANKINGS.map(|it| conclude(it, &before, &now)), [Better, Worse, Noise]);
        let measure = Measure { goal: Goal::Min, ranking: Ranking::Sum };
        let comparison = Comparison::new(measure, &before, &now);
        assert!((comparison.gain - 100.0 * 2980.0 / 100_100.0).abs() < 1e-9);
        assert!(comparison.disagreement().is_some_and(|it| it.relative < 0.0));
        let failure = Scores { before: Some(Score::Integer(7)), now: None };
        assert_eq!(measure.gains(&[failure]), [-100.0]);
    }

    #[test]
    fn unequal_conditions_allow_no_conclusion() {
        let run = |score| Run::of_scores(&[Some(score); 10]);
        let mut starved = run(1);
        starved.cases[0].starved = true;
        assert_eq!(conclude(Ranking::Sum, &starved, &run(2)), Better);
        starved.cases[1].starved = true;
        assert_eq!(conclude(Ranking::Sum, &starved, &run(2)), Starved);
        assert_eq!(conclude(Ranking::Sum, &run(2), &starved), Starved);
        assert_eq!(conclude(Ranking::Sum, &run(1), &starved), Same);
        let mut runs = [run(1), run(2)];
        runs[0].scorer = Some(Digest(1));
        assert_eq!(conclude(Ranking::Sum, &runs[0], &runs[1]), Better);
        runs[1].scorer = Some(Digest(2));
        assert_eq!(conclude(Ranking::Sum, &runs[0], &runs[1]), ScorerChanged);
    }
}
