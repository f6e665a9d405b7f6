//! Ranks runs on a problem's cases of today.

use super::{CaseIndex, Digest, Params, Run, ScoredProblem};
use gavel_workspace::{Goal, Ranking, Score};
use serde::Serialize;
use std::cmp::Ordering;
use std::collections::BTreeMap;

#[derive(Serialize)]
pub struct RankedRun<'a> {
    pub label: &'a str,
    pub score: Score,
    /// The mean over the cases that it ran.
    pub relative: f64,
    /// How many of today's cases it ran, and failed.
    pub cases: usize,
    pub failed: usize,
    pub params: &'a Params,
    pub slowest_wall_ms: Option<f64>,
    pub starved: bool,
    pub other_scorer: bool,
    pub ran_on: Option<&'a str>,
    /// What the contest would give it. A case that it did not run gives nothing.
    #[serde(skip)]
    points: f64,
}

/// The scores that the runs have for one input, from the worst to the best.
pub struct Rivals {
    goal: Goal,
    scores: Vec<Score>,
}

/// The best run comes first, and those with another scorer come last.
pub fn of<'a>(runs: &'a BTreeMap<String, Run>, problem: &ScoredProblem) -> Vec<RankedRun<'a>> {
    let indexes: Vec<CaseIndex> = runs.values().map(Run::index).collect();
    let rivals_on = |input: Digest| {
        (input, Rivals::new(problem.goal, indexes.iter().filter_map(|it| it.get(&input)?.score)))
    };
    let inputs: Vec<(Digest, Rivals)> =
        problem.cases.iter().map(|(input, _)| rivals_on(*input)).collect();
    let rank = |((label, run), index): ((&'a String, &'a Run), &CaseIndex)| {
        let ran: Vec<_> = inputs
            .iter()
            .filter_map(|(input, rivals)| Some((*index.get(input)?, rivals)))
            .collect();
        let passed = || ran.iter().filter_map(|(case, rivals)| Some((case.score?, *rivals)));
        let total = |ranking| {
            passed().fold(0.0, |sum, (score, rivals)| sum + rivals.points(ranking, score))
        };
        RankedRun {
            label,
            score: Score::sum(passed().map(|(score, _)| score)),
            relative: total(Ranking::Relative) / ran.len().max(1) as f64,
            cases: ran.len(),
            failed: ran.len() - passed().count(),
            params: &run.params,
            slowest_wall_ms: ran.iter().filter_map(|(case, _)| case.wall_ms).reduce(f64::max),
            starved: run.starved_cases().is_some(),
            other_scorer: run.has_other_scorer_than(Some(problem.scorer)),
            ran_on: run.ran_on.as_deref(),
            points: total(problem.ranking),
        }
    };
    let mut standings: Vec<RankedRun> = runs.iter().zip(&indexes).map(rank).collect();
    standings.sort_by(|left, right| {
        left.other_scorer.cmp(&right.other_scorer).then(right.points.total_cmp(&left.points))
    });
    standings
}

impl Rivals {
    pub fn new(goal: Goal, scores: impl IntoIterator<Item = Score>) -> Self {
        let mut scores = Vec::from_iter(scores);
        scores.sort_by(|&left, &right| goal.rank(Some(left), Some(right)));
        Self { goal, scores }
    }

    /// `score` is one of them. A failure has no points.
    pub fn points(&self, ranking: Ranking, score: Score) -> f64 {
        match ranking {
            Ranking::Relative => self.goal.relative(Some(score), self.scores.last().copied()),
            // Counted from where a failure would lie, which is well beyond the worst score.
            Ranking::Sum => {
                let worst = self.scores[0].real();
                (score.real() - worst).abs() + worst.abs()
            }
            Ranking::Rank => {
                let is_beaten_by = |rival: &Score| self.goal.rank(Some(*rival), Some(score));
                let worse = self.scores.partition_point(|it| is_beaten_by(it) == Ordering::Less);
                let not_better =
                    self.scores.partition_point(|it| is_beaten_by(it) != Ordering::Greater);
                (worse + not_better) as f64 / self.scores.len() as f64
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use gavel_workspace::cases::Case;

    fn order(goal: Goal, ranking: Ranking, runs: &[(&str, &[Option<i128>])]) -> String {
        let case = |at| (Digest(at), Case::unnamed(b""));
        let cases = (0..3).map(case).collect();
        let problem = ScoredProblem {
            name: String::new(),
            goal,
            ranking,
            config: Default::default(),
            scorer: Digest(0),
            cases,
        };
        let runs = runs
            .iter()
            .map(|(label, scores)| (label.to_string(), Run::of_scores(scores)))
            .collect();
        of(&runs, &problem).iter().map(|run| run.label).collect()
    }

    #[test]
    fn each_ranking_has_its_own_winner() {
        let runs: [(&str, &[_]); 3] = [
            ("a", &[Some(2000), Some(1), Some(1)]),
            ("b", &[Some(900), Some(100), Some(10)]),
            ("c", &[Some(901), Some(2), Some(11)]),
        ];
        assert_eq!(order(Goal::Max, Ranking::Sum, &runs), "abc");
        assert_eq!(order(Goal::Max, Ranking::Relative, &runs), "bca");
        assert_eq!(order(Goal::Max, Ranking::Rank, &runs), "cba");
    }

    #[test]
    fn a_missing_or_failed_case_is_never_a_good_low_score() {
        let runs: [(&str, &[_]); 3] =
            [("a", &[Some(9)]), ("b", &[Some(9), Some(9), None]), ("c", &[Some(10); 3])];
        for ranking in [Ranking::Sum, Ranking::Relative] {
            assert_eq!(order(Goal::Min, ranking, &runs), "cba");
        }
    }
}
