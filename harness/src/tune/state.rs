//! A search and the checks of its winners, as the entries of its log make them.

use super::budget::Spent;
use super::estimate::Observation;
use super::log::Entry;
use super::search::Search;
use anyhow::{Result, bail, ensure};
use gavel_judge::history::{Digest, RunCase};
use gavel_workspace::parameter::Parameter;
use serde::Serialize;
use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

/// By the name of the parameter.
pub type Values = BTreeMap<String, toml::Value>;

pub struct State {
    pub parameters: Vec<(String, Parameter)>,
    pub search: Search,
    pub search_time: Duration,
    /// The runs of the search that have a result, and those of them that passed.
    pub finished_runs: usize,
    pub passed: usize,
    /// By the trial, which the defaults lack, and the input.
    pub checks: HashMap<(Option<usize>, Digest), RunCase>,
}

/// A trial, as the page shows it.
#[derive(Serialize)]
pub struct TrialSummary {
    values: Values,
    /// In percent, beside the winner.
    gain: f64,
    runs: usize,
    is_winner: bool,
    is_behind: bool,
    has_failed: bool,
}

impl State {
    pub fn of(entries: &[Entry], seed: u64) -> Result<Self> {
        let Some(Entry::Start { parameters, measure, cases }) = entries.first() else {
            bail!("the log of the search has no start");
        };
        // A search that goes on must not draw the numbers that it began with.
        let seed = gavel_os::files::fingerprint(&(seed, entries.len())) as u64;
        let ranges = parameters.iter().map(|(_, parameter)| parameter.clone()).collect();
        let mut state = Self {
            parameters: parameters.clone(),
            search: Search::new(ranges, *measure, *cases, seed),
            search_time: Duration::ZERO,
            finished_runs: 0,
            passed: 0,
            checks: HashMap::new(),
        };
        entries.iter().try_for_each(|entry| state.apply(entry))?;
        state.search.refit();
        Ok(state)
    }

    pub fn apply(&mut self, entry: &Entry) -> Result<()> {
        const DAMAGED: &str = "the log of the search is damaged; give another --seed";
        match entry {
            Entry::Start { .. } | Entry::End(_) => {}
            Entry::Trial(trial) => {
                ensure!(trial.point.len() == self.parameters.len(), DAMAGED);
                self.search.add_trial(trial.clone());
            }
            &Entry::Run { trial, case, ref result, elapsed } => {
                ensure!(trial < self.search.trials.len(), DAMAGED);
                self.search.tell(Observation { trial, case, score: result.score });
                self.search_time = elapsed;
                self.finished_runs += 1;
                self.passed += usize::from(result.score.is_some());
            }
            Entry::Check { trial, result } => {
                _ = self.checks.insert((*trial, result.input), result.clone())
            }
        }
        Ok(())
    }

    pub fn spent(&self) -> Spent {
        Spent {
            search_runs: self.search.runs,
            search_time: self.search_time,
            check_runs: self.checks.len(),
        }
    }

    pub fn values(&self, trial: usize) -> Values {
        self.parameters
            .iter()
            .map(|(name, _)| name.clone())
            .zip(self.search.values(trial))
            .collect()
    }

    pub fn summaries(&self) -> Vec<TrialSummary> {
        let Some(winner) = self.search.winner() else { return Vec::new() };
        let failing = self.search.failing_trials();
        let summaries = self.search.estimates.ranked.iter().map(|&estimate| TrialSummary {
            values: self.values(estimate.trial),
            gain: estimate.quality - winner.quality,
            runs: estimate.runs,
            is_winner: estimate.trial == winner.trial,
            is_behind: self.search.is_clearly_behind(estimate, winner),
            has_failed: failing.contains(&estimate.trial),
        });
        summaries.collect()
    }
}
