//! Decides which trial meets which case next. It starts no process and reads no clock.
//!
//! A new trial meets only a few cases. Further runs go to the trial that may still be the best, so
//! one that is clearly behind gets no more.

use super::estimate::{Estimate, Estimates, Observation};
use super::sampler::{self, Point};
use anyhow::Result;
use gavel_judge::history::comparison::Measure;
use gavel_workspace::parameter::{Parameter, as_text};
use rand::rngs::SmallRng;
use rand::seq::IteratorRandom;
use rand::{RngExt, SeedableRng};
use serde::{Deserialize, Serialize};
use std::collections::HashSet;

const RANDOM_TRIALS: usize = 10;
const FIRST_RUNS: usize = 2;
/// In the final, the centre and the leader meet so many cases.
const FINALIST_RUNS: usize = 20;
/// The share of the runs that goes to new trials, until the final.
const EXPLORING_SHARE: f64 = 0.7;
/// The share of new trials that vary the best one.
const VARIATION_SHARE: f64 = 0.2;
/// The share of the others that step on from the best ones, once there are enough trials.
const STEP_SHARE: f64 = 0.5;
const TRIALS_BEFORE_STEPS: usize = 30;
/// From this progress on, only the best trials run.
const FINAL_START: f64 = 0.9;
/// A trial that is behind the leader by so many standard errors gets no more runs.
const CLEARLY_BEHIND: f64 = 2.0;
/// The leader is the luckiest of many, so it beats the centre only by so many standard errors.
const CENTRE_BEHIND: f64 = 3.0;
/// The centre is that of so many of the best trials, or of a fifth of them if that is fewer.
const CENTRE_TRIALS: usize = 12;
/// Bounds the cost of a proposal.
const SAMPLED_TRIALS: usize = 300;
/// Estimates are made again when the runs have grown by this share, which keeps their total cost
/// in proportion.
const REFIT_GROWTH: f64 = 0.01;
/// After so many random points that were all tried before, none is taken to be left.
const RANDOM_ATTEMPTS: usize = 100;

#[derive(Clone, Deserialize, Serialize)]
pub struct Trial {
    pub point: Point,
    /// It is the centre of the best trials at the start of a final.
    pub is_centre: bool,
}

#[derive(Clone, Copy)]
pub struct Task {
    pub trial: usize,
    pub case: usize,
}

pub struct Search {
    parameters: Vec<Parameter>,
    measure: Measure,
    /// Cases are known by their places in a shuffled order.
    cases: usize,
    random: SmallRng,
    pub trials: Vec<Trial>,
    /// For each trial, the cases that it has been given.
    given: Vec<HashSet<usize>>,
    /// The values of each trial.
    tried: Vec<Vec<String>>,
    observations: Vec<Observation>,
    pub estimates: Estimates,
    fitted_runs: usize,
    /// How many runs have been given out.
    pub runs: usize,
}

impl Search {
    pub fn new(parameters: Vec<Parameter>, measure: Measure, cases: usize, seed: u64) -> Self {
        Self {
            parameters,
            measure,
            cases,
            random: SmallRng::seed_from_u64(seed),
            trials: Vec::new(),
            given: Vec::new(),
            tried: Vec::new(),
            observations: Vec::new(),
            estimates: Estimates::default(),
            fitted_runs: 0,
            runs: 0,
        }
    }

    pub fn add_trial(&mut self, trial: Trial) -> usize {
        self.tried.push(self.texts_at(&trial.point));
        self.trials.push(trial);
        self.given.push(HashSet::new());
        self.trials.len() - 1
    }

    pub fn tell(&mut self, observation: Observation) {
        self.give(Task { trial: observation.trial, case: observation.case });
        self.observations.push(observation);
    }

    /// The trials that failed a case which another run passed.
    pub fn failing_trials(&self) -> HashSet<usize> {
        let (passes, failures): (Vec<&Observation>, _) =
            self.observations.iter().partition(|it| it.score.is_some());
        let passable = HashSet::<usize>::from_iter(passes.iter().map(|it| it.case));
        failures.iter().filter(|it| passable.contains(&it.case)).map(|it| it.trial).collect()
    }

    /// `progress` is the share of the budget that is used. `None` if no run is worth making now.
    pub fn ask(&mut self, progress: f64) -> Result<Option<Task>> {
        if self.observations.len() as f64 > self.fitted_runs as f64 * (1.0 + REFIT_GROWTH) {
            self.refit();
        }
        if progress >= FINAL_START {
            self.add_centre();
        }
        let is_time_to_explore = progress < FINAL_START
            && (self.trials.len() < RANDOM_TRIALS
                || ((self.trials.len() * FIRST_RUNS) as f64) < self.runs as f64 * EXPLORING_SHARE);
        let mut trial = self.unfinished_trial();
        if trial.is_none() && is_time_to_explore {
            trial = self.propose()?;
        }
        if trial.is_none() && progress >= FINAL_START {
            trial = self.unfinished_leader();
        }
        let trial = trial
            .or_else(|| self.contender(self.shared_cases()))
            .or_else(|| self.add_random_trial_unless(progress >= FINAL_START))
            .or_else(|| self.contender(self.cases));
        Ok(trial.and_then(|trial| self.task_for(trial)))
    }

    pub fn refit(&mut self) {
        self.estimates = Estimates::of(&self.observations, self.measure);
        self.fitted_runs = self.observations.len();
    }

    /// The last centre, unless another trial has shown itself to be better.
    pub fn winner(&self) -> Option<Estimate> {
        let leader = self.estimates.leader()?;
        let centre = self.trials.iter().rposition(|trial| trial.is_centre);
        let centre = self.estimates.ranked.iter().find(|it| Some(it.trial) == centre);
        Some(
            centre
                .copied()
                .filter(|&it| !self.estimates.is_behind(it, leader, CENTRE_BEHIND))
                .unwrap_or(leader),
        )
    }

    pub fn is_clearly_behind(&self, estimate: Estimate, leader: Estimate) -> bool {
        self.estimates.is_behind(estimate, leader, CLEARLY_BEHIND)
    }

    pub fn values(&self, trial: usize) -> Vec<toml::Value> {
        self.values_at(&self.trials[trial].point)
    }

    fn values_at(&self, point: &Point) -> Vec<toml::Value> {
        self.parameters.iter().zip(point).map(|(parameter, &at)| parameter.value_at(at)).collect()
    }

    fn texts_at(&self, point: &Point) -> Vec<String> {
        self.values_at(point).iter().map(as_text).collect()
    }

    /// A score tells something only beside others on its case, so the cases come into use slowly.
    fn shared_cases(&self) -> usize {
        (4 + 2 * self.runs.isqrt()).min(self.cases)
    }

    fn give(&mut self, task: Task) {
        self.runs += usize::from(self.given[task.trial].insert(task.case));
    }

    fn task_for(&mut self, trial: usize) -> Option<Task> {
        let is_new = |case: &usize| !self.given[trial].contains(case);
        let shared = (0..self.shared_cases()).filter(is_new).choose(&mut self.random);
        let task = Task { trial, case: shared.or_else(|| (0..self.cases).find(is_new))? };
        self.give(task);
        Some(task)
    }

    fn unfinished_trial(&self) -> Option<usize> {
        let last = self.trials.len().checked_sub(1)?;
        let wanted = if self.trials[last].is_centre { FINALIST_RUNS } else { FIRST_RUNS };
        (self.given[last].len() < wanted.min(self.cases)).then_some(last)
    }

    /// Values that are best on most cases may fail badly on a few, which only more cases can show.
    fn unfinished_leader(&self) -> Option<usize> {
        let leader = self.estimates.leader()?.trial;
        (self.given[leader].len() < FINALIST_RUNS.min(self.cases)).then_some(leader)
    }

    /// Of the trials that have met fewer than `cases`, the one that is best if it has been unlucky.
    fn contender(&self, cases: usize) -> Option<usize> {
        let leader = self.estimates.leader()?;
        let runs = |it: &Estimate| self.given[it.trial].len();
        let at_best = |it: &Estimate| it.quality + 1.5 * self.estimates.error(runs(it));
        let open = self.estimates.ranked.iter().filter(|it| runs(it) < cases);
        let contenders = open.filter(|&&it| !self.is_clearly_behind(it, leader));
        Some(contenders.max_by(|left, right| at_best(left).total_cmp(&at_best(right)))?.trial)
    }

    fn best_points(&self, count: usize) -> Vec<&Point> {
        self.estimates.ranked.iter().take(count).map(|it| &self.trials[it.trial].point).collect()
    }

    fn propose(&mut self) -> Result<Option<usize>> {
        if self.estimates.ranked.len() < RANDOM_TRIALS {
            return Ok(self.add_random_trial_unless(false));
        }
        let mut random = SmallRng::from_rng(&mut self.random);
        let best = self.best_points(SAMPLED_TRIALS);
        let point = if random.random_bool(VARIATION_SHARE) {
            sampler::variation(&self.parameters, best[0], &mut random)
        } else if best.len() > TRIALS_BEFORE_STEPS && random.random_bool(STEP_SHARE) {
            sampler::step(&self.parameters, &best, &mut random)
        } else {
            sampler::promising(&self.parameters, &best, &mut random)?
        };
        Ok(self.add_if_new(point))
    }

    fn add_random_trial_unless(&mut self, is_final: bool) -> Option<usize> {
        (0..RANDOM_ATTEMPTS).take_while(|_| !is_final).find_map(|_| {
            let point = sampler::at_random(&self.parameters, &mut self.random);
            self.add_if_new(point)
        })
    }

    fn add_centre(&mut self) {
        let count = (self.estimates.ranked.len() / 5).min(CENTRE_TRIALS);
        if count < 2 || self.trials.last().is_some_and(|trial| trial.is_centre) {
            return;
        }
        let point = sampler::centre(&self.parameters, &self.best_points(count));
        self.add_trial(Trial { point, is_centre: true });
    }

    fn add_if_new(&mut self, point: Point) -> Option<usize> {
        let is_new = !self.tried.contains(&self.texts_at(&point));
        is_new.then(|| self.add_trial(Trial { point, is_centre: false }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use gavel_workspace::{Goal, Ranking, Score};

    fn parameter(text: &str) -> Parameter {
        text.parse::<toml::Value>().unwrap().try_into().unwrap()
    }

    /// Cases differ a hundredfold in size, and a run has noise of up to 1%.
    fn run(
        parameters: &[Parameter],
        runs: usize,
        seed: u64,
        factor: fn(&Point) -> Option<f64>,
    ) -> Search {
        let measure = Measure { goal: Goal::Max, ranking: Ranking::Relative };
        let mut search = Search::new(parameters.to_vec(), measure, 100, seed);
        let mut random = SmallRng::seed_from_u64(!seed);
        for done in 0..runs {
            let Some(Task { trial, case }) = search.ask(done as f64 / runs as f64).unwrap() else {
                break;
            };
            let size = (case + 1) as f64 * random.random_range(0.99..1.01);
            let score = factor(&search.trials[trial].point).map(|it| Score::Real(it * size));
            search.tell(Observation { trial, case, score });
        }
        search.refit();
        search
    }

    #[test]
    fn it_finds_an_optimum_beside_failures_and_spends_little_on_bad_trials() {
        let parameters =
            ["{ min = 0, max = 1 }", "{ min = 0, max = 1 }", "['a', 'b', 'c']"].map(parameter);
        let factor = |point: &Point| {
            let loss = (point[0] - 0.8).powi(2) + (point[1] - 0.2).powi(2) + (point[2] - 1.0).abs();
            (point[0] < 0.9).then_some(1.0 - 0.2 * loss)
        };
        for seed in 0..5 {
            let search = run(&parameters, 300, seed, factor);
            let winner = search.winner().unwrap();
            assert!(factor(&search.trials[winner.trial].point).unwrap() > 0.996, "seed {seed}");
            let failing =
                search.estimates.ranked.iter().filter(|it| search.trials[it.trial].point[0] >= 0.9);
            assert!(failing.clone().all(|it| it.runs <= 4), "seed {seed}");
        }
    }

    #[test]
    fn it_ends_when_a_few_choices_are_settled() {
        let parameters = [parameter("[1, 2, 3]")];
        let search = run(&parameters, 10_000, 0, |point| Some(1.0 + point[0]));
        assert_eq!(search.trials[search.winner().unwrap().trial].point, [2.0]);
        assert!(search.trials.len() == 3 && search.runs < 130, "{} runs", search.runs);
    }
}
