//! `tune`: searches a solver's parameters, and then checks the winner on cases that were held out.

mod budget;
mod estimate;
mod key;
mod log;
mod runner;
mod sampler;
mod search;
mod state;
mod summary;
pub mod wording;

pub use key::search_key;
pub use state::Values;
pub use summary::{Subject, Summary, summary};

use anyhow::{Context, Result, bail};
use budget::Budget;
use gavel_judge::history::interval::FEWEST_DIFFERING;
use gavel_judge::history::{Digest, Params, Run, ScoredProblem};
use gavel_judge::results::CaseResult;
use gavel_os::files;
use gavel_workspace::Workspace;
use gavel_workspace::cases::Case;
use gavel_workspace::parameter::as_text;
use log::{Entry, Log};
pub use runner::Runner;

use state::State;
use std::collections::VecDeque;
use std::time::{Duration, Instant};

/// With fewer, the check could never confirm a winner.
pub const FEWEST_CASES: usize = 2 * FEWEST_DIFFERING;
/// A search in which so many runs fail before one passes is a mistake.
const HOPELESS_RUNS: usize = 40;

pub struct Limits {
    pub runs: Option<usize>,
    pub time: Option<Duration>,
}

pub struct Tuning<'a> {
    state: State,
    log: Log,
    budget: Budget,
    searched: Vec<&'a (Digest, Case)>,
    held_out: Vec<&'a (Digest, Case)>,
    /// There is a log of this problem, but it is of another search.
    pub replaces_another: bool,
}

pub struct Progress {
    /// Of the budget, from 0 to 1.
    pub share: f64,
    pub trials: usize,
    pub runs: usize,
    pub best: Option<Values>,
}

/// The runs of the defaults and of the winner on held-out cases.
pub struct Check {
    pub defaults: Run,
    pub winner: Run,
}

impl State {
    /// On the held-out cases that both have met, in the order in which `check` takes them.
    fn check_of(&self, winner: usize) -> Check {
        let mut inputs = Vec::from_iter(
            self.checks.keys().filter(|(trial, _)| *trial == Some(winner)).map(|(_, input)| *input),
        );
        inputs.sort_by_key(|input| input.0);
        let run = |trial| {
            Run::new(
                inputs
                    .iter()
                    .filter_map(|input| self.checks.get(&(trial, *input)))
                    .cloned()
                    .collect(),
            )
        };
        Check { defaults: run(None), winner: run(Some(winner)) }
    }
}

pub fn as_params(values: &Values) -> Params {
    values.iter().map(|(name, value)| (name.clone(), as_text(value))).collect()
}

impl<'a> Tuning<'a> {
    /// Goes on with the search that has the same `setup_key`, problem and seed, if there is one.
    pub fn open(
        workspace: &Workspace,
        problem: &'a ScoredProblem,
        setup_key: u128,
        seed: u64,
        limits: &Limits,
    ) -> Result<Self> {
        // The held-out cases do not depend on the seed, so that no search has seen them.
        let mut searched: Vec<&(Digest, Case)> = problem.cases.iter().collect();
        searched.sort_by_key(|(input, _)| input.0);
        searched.dedup_by_key(|(input, _)| *input);
        let held_out = searched.split_off(searched.len() - budget::held_out(searched.len()));
        searched.sort_by_cached_key(|(input, _)| files::fingerprint(&(seed, input)));

        let parameters = problem.config.tune.clone().into_iter().collect();
        let start = Entry::Start { parameters, measure: problem.measure(), cases: searched.len() };
        let cases: Vec<&Case> = searched.iter().chain(&held_out).map(|(_, case)| case).collect();
        let key = files::fingerprint(&(setup_key, seed, serde_json::to_string(&start)?, cases));
        let has_log = log::latest(workspace, &problem.name)
            .is_some_and(|it| log::read(&it).is_ok_and(|it| it.len() > 1));
        let (mut log, mut entries) = Log::open(workspace, &problem.name, key)?;
        let replaces_another = has_log && entries.is_empty();
        if entries.is_empty() {
            log.add(&start)?;
            entries.push(start);
        }
        let budget = Budget::new(limits.runs, limits.time, held_out.len());
        Ok(Self {
            state: State::of(&entries, seed)?,
            log,
            budget,
            searched,
            held_out,
            replaces_another,
        })
    }

    pub fn progress(&self) -> Progress {
        let spent = self.state.spent();
        Progress {
            share: self.budget.progress(spent).min(1.0),
            trials: self.state.search.estimates.ranked.len(),
            runs: self.state.finished_runs + spent.check_runs,
            best: self.state.search.winner().map(|winner| self.state.values(winner.trial)),
        }
    }

    pub fn search(&mut self, runner: &mut Runner, mut show: impl FnMut(&Self)) -> Result<()> {
        let searched = self.search_until_spent(runner, &mut show);
        self.state.search.refit();
        searched
    }

    /// Results count in the order in which their runs were started, so that a seed repeats a search.
    fn search_until_spent(
        &mut self,
        runner: &mut Runner,
        show: &mut impl FnMut(&Self),
    ) -> Result<()> {
        let earlier_time = self.state.search_time;
        let started = Instant::now();
        let mut logged_trials = self.state.search.trials.len();
        let mut running = VecDeque::new();
        let mut failure = None;
        loop {
            while running.len() < runner.capacity() {
                let progress = self.budget.progress(self.state.spent());
                let task = if progress < 1.0 { self.state.search.ask(progress)? } else { None };
                let Some(task) = task else { break };
                for trial in &self.state.search.trials[logged_trials..] {
                    self.log.add(&Entry::Trial(trial.clone()))?;
                    logged_trials += 1;
                }
                runner.start(
                    &self.searched[task.case].1,
                    as_params(&self.state.values(task.trial)),
                )?;
                running.push_back(task);
            }
            let Some(task) = running.pop_front() else { break };
            let report = runner.next()?;
            let elapsed = earlier_time + started.elapsed();
            self.record(&Entry::Run {
                trial: task.trial,
                case: task.case,
                result: result_of(&report)?,
                elapsed,
            })?;
            failure = Some(report);
            if self.state.passed == 0 && self.state.finished_runs >= HOPELESS_RUNS {
                break;
            }
            show(self);
        }
        if let Some(report) = failure.filter(|_| self.state.passed == 0) {
            self.log.discard();
            let cause = report.message.unwrap_or_default();
            bail!(
                "every run so far has failed, the last with {} on case {}: {cause}",
                report.verdict.code(),
                report.name
            );
        }
        Ok(())
    }

    /// The two take turns, so that a change in the machine's load meets both alike.
    pub fn check(
        &mut self,
        runner: &mut Runner,
        mut show: impl FnMut(usize, usize),
    ) -> Result<Check> {
        let winner = self.state.search.winner().context("no trial has a result")?.trial;
        let cases = self.held_out[..self.budget.checked_cases(self.state.spent())].to_vec();
        let mut running = Vec::new();
        for (input, case) in &cases {
            for trial in [None, Some(winner)] {
                if !self.state.checks.contains_key(&(trial, *input)) {
                    let values = trial.map(|trial| self.state.values(trial)).unwrap_or_default();
                    runner.start(case, as_params(&values))?;
                    running.push(trial);
                }
            }
        }
        for (done, &trial) in running.iter().enumerate() {
            show(done, running.len());
            self.record(&Entry::Check { trial, result: result_of(&runner.next()?)? })?;
        }
        Ok(self.state.check_of(winner))
    }

    /// Notes that the check has run to its end.
    pub fn end(&mut self, subject: Subject) -> Result<()> {
        self.log.add(&Entry::End(subject))
    }

    fn record(&mut self, entry: &Entry) -> Result<()> {
        self.log.add(entry)?;
        self.state.apply(entry)
    }
}

fn result_of(report: &CaseResult) -> Result<gavel_judge::history::RunCase> {
    report
        .as_run_case()
        .with_context(|| format!("the input of case {} cannot be read", report.name))
}
