//! Judges many problems. Some threads build them in order, while the pool judges the cases of
//! those that are built.

use super::passes::Passes;
use super::{Company, Engine};
use crate::build::{BuildError, Built, Warning};
use crate::grade::Judged;
use crate::plan::{Entry, Job, Jury, Plan, Profile, Program, Setup};
use crate::report::{self, CaseReport, SolutionReport, View};
use crate::verdict::Verdict;
use anyhow::Result;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Duration;
use std::{fs, thread};

const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);

/// Is given each case's name and output.
pub type OutputKeeper<'a> = &'a (dyn Fn(&str, &[u8]) -> Result<()> + Sync);

pub struct Batch<'a> {
    pub plans: &'a [&'a Plan],
    pub profile: Profile,
    pub fail_fast: bool,
    pub use_cache: bool,
    pub view: View,
    pub keep_output: Option<OutputKeeper<'a>>,
}

pub enum Event {
    Progress {
        done: usize,
        total: usize,
    },
    /// A report for each entry of a plan. These arrive in the order of the plans.
    Finished(Vec<SolutionReport>),
}

/// What the threads of one batch share.
struct Shared<'a> {
    engine: &'a Engine<'a>,
    batch: &'a Batch<'a>,
    company: Company,
    /// Each plan's index with each of its entries.
    queue: Vec<(usize, &'a Entry)>,
    next_in_queue: AtomicUsize,
    juries: Vec<OnceLock<Result<Jury<Program>, String>>>,
    done: AtomicUsize,
}

/// One built solution, whose cases are being judged. Its report goes out with the last of them.
struct Trial<'a> {
    shared: &'a Shared<'a>,
    plan: &'a Plan,
    entry: &'a Entry,
    warnings: Vec<Warning>,
    source: Vec<(PathBuf, String)>,
    setup: Setup,
    passes: Passes,
    /// With their places among the cases.
    reports: Mutex<Vec<(usize, CaseReport)>>,
    place_in_queue: usize,
    sender: Sender<(usize, SolutionReport)>,
}

impl Engine<'_> {
    pub fn judge_batch(&self, batch: &Batch, mut notify: impl FnMut(Event)) {
        let plans = batch.plans;
        let total = plans.iter().map(|plan| plan.cases.len() * plan.entries.len()).sum();
        let entries = plans
            .iter()
            .enumerate()
            .flat_map(|(at, plan)| plan.entries.iter().map(move |it| (at, it)));
        let shared = &Shared {
            engine: self,
            batch,
            company: Company::for_cases(total),
            queue: entries.collect(),
            next_in_queue: 0.into(),
            juries: plans.iter().map(|_| OnceLock::new()).collect(),
            done: 0.into(),
        };
        let (sender, finished) = mpsc::channel();
        thread::scope(|scope| {
            scope.spawn(move || shared.work(sender));
            let (mut early, mut next, mut pending) = (BTreeMap::new(), 0, Vec::new());
            loop {
                match finished.recv_timeout(PROGRESS_INTERVAL) {
                    Ok((place, report)) => _ = early.insert(place, report),
                    Err(RecvTimeoutError::Timeout) => {
                        notify(Event::Progress {
                            done: shared.done.load(Ordering::Relaxed),
                            total,
                        });
                    }
                    Err(RecvTimeoutError::Disconnected) => break,
                }
                while let Some(report) = early.remove(&next) {
                    pending.push(report);
                    if pending.len() == plans[shared.queue[next].0].entries.len() {
                        notify(Event::Finished(std::mem::take(&mut pending)));
                    }
                    next += 1;
                }
            }
        });
    }
}

impl<'a> Shared<'a> {
    fn work(&'a self, sender: Sender<(usize, SolutionReport)>) {
        let builders = thread::available_parallelism().map_or(1, usize::from).min(self.queue.len());
        rayon::in_place_scope_fifo(|pool| {
            thread::scope(|scope| {
                for sender in std::iter::repeat_n(sender, builders) {
                    scope.spawn(move || self.build_in_turn(pool, &sender));
                }
            });
        });
    }

    fn build_in_turn(
        &'a self,
        pool: &rayon::ScopeFifo<'a>,
        sender: &Sender<(usize, SolutionReport)>,
    ) {
        loop {
            let place_in_queue = self.next_in_queue.fetch_add(1, Ordering::Relaxed);
            let Some(&(index, entry)) = self.queue.get(place_in_queue) else { return };
            let plan = self.batch.plans[index];
            let (built, setup) = match self.prepare(index, entry) {
                Ok(prepared) => prepared,
                Err(error) => {
                    _ = sender.send((place_in_queue, self.unbuilt(plan, entry, error)));
                    continue;
                }
            };
            _ = fs::remove_dir_all(self.engine.workspace.kept_outputs(&plan.label(entry)));
            let passes = self.passes(plan, entry, &setup);
            let (reports, sender) = (Mutex::default(), sender.clone());
            // The user may go on editing during a long run, and then want to save it.
            let source =
                if plan.settings.goal.is_some() { built.source_text() } else { Vec::new() };
            let warnings = built.warnings;
            let trial = Arc::new(Trial {
                shared: self,
                plan,
                entry,
                warnings,
                source,
                setup,
                passes,
                reports,
                place_in_queue,
                sender,
            });
            for (place, trial) in std::iter::repeat_n(trial, plan.cases.len()).enumerate() {
                pool.spawn_fifo(move |_| {
                    trial.judge(place);
                    Arc::into_inner(trial).into_iter().for_each(Trial::finish);
                });
            }
        }
    }

    fn prepare(&self, index: usize, entry: &Entry) -> Result<(Built, Setup), BuildError> {
        let plan = self.batch.plans[index];
        let build_jury = || self.engine.build_jury(plan).map_err(|error| format!("{error:#}"));
        let jury = || self.juries[index].get_or_init(build_jury);
        let built = thread::scope(|scope| {
            if !plan.jury.is_empty() {
                scope.spawn(jury);
            }
            self.engine.build(plan, &entry.source, self.batch.profile)
        })?;
        let jury = jury().clone().map_err(BuildError::Trouble)?;
        let setup =
            Setup { solution: built.program.clone(), jury, settings: plan.settings.clone() };
        Ok((built, setup))
    }

    fn unbuilt(&self, plan: &Plan, entry: &Entry, error: BuildError) -> SolutionReport {
        let report = match error {
            _ if self.engine.cancel.is_set() => SolutionReport::judged(plan, entry, Vec::new()),
            error => SolutionReport::unbuilt(entry, error),
        };
        self.note(entry, report.verdict);
        self.done.fetch_add(plan.cases.len(), Ordering::Relaxed);
        report
    }

    fn passes(&self, plan: &Plan, entry: &Entry, setup: &Setup) -> Passes {
        let batch = self.batch;
        let path = self
            .engine
            .workspace
            .state
            .join("passes")
            .join(batch.profile.name())
            .join(plan.label(entry));
        // A remembered pass has no output, and a score depends on the run.
        let needs_a_run =
            batch.view.verbose || batch.keep_output.is_some() || plan.settings.goal.is_some();
        Passes::open(path, (batch.use_cache && !needs_a_run).then(|| setup.key()))
    }

    fn note(&self, entry: &Entry, verdict: Verdict) {
        if self.batch.fail_fast && verdict.is_failure() && !entry.expectation.allows(verdict) {
            self.engine.cancel.set();
        }
    }
}

impl Trial<'_> {
    fn judge(&self, place: usize) {
        let job = Job { setup: &self.setup, case: &self.plan.cases[place] };
        let key = self.passes.key(job);
        let report = match key.and_then(|key| self.passes.recall(key)) {
            Some(usage) => report::remembered(job, usage),
            None => {
                let Some(judged) = self.shared.engine.judge(job, self.shared.company) else {
                    return;
                };
                self.report(job, judged)
            }
        };
        // A file that changed during the run may not be the one that passed.
        if report.verdict == Verdict::Accepted && (report.cached || self.passes.key(job) == key) {
            key.inspect(|&key| self.passes.confirm(key, report.usage));
        }
        self.shared.note(self.entry, report.verdict);
        self.shared.done.fetch_add(1, Ordering::Relaxed);
        self.reports.lock().unwrap_or_else(PoisonError::into_inner).push((place, report));
    }

    fn report(&self, job: Job, mut judged: Judged) -> CaseReport {
        let (engine, batch) = (self.shared.engine, self.shared.batch);
        let verdict = judged.grade.verdict;
        if batch.view.verbose || (verdict.is_failure() && !self.entry.expectation.allows(verdict)) {
            engine.add_transcript(job, &mut judged);
        }
        let output = judged.record.as_ref().and_then(|record| record.output.as_deref());
        let kept = batch.keep_output.zip(output).map(|(keep, output)| keep(&job.case.name, output));
        let keep_in = engine.workspace.kept_outputs(&self.plan.label(self.entry));
        match kept {
            Some(Err(error)) => CaseReport::trouble(&job.case.name, format!("{error:#}")),
            _ => report::case(job, &judged, batch.view, &keep_in),
        }
    }

    fn finish(self) {
        let mut reports = self.reports.into_inner().unwrap_or_else(PoisonError::into_inner);
        reports.sort_by_key(|(place, _)| *place);
        let cases: Vec<CaseReport> = reports.into_iter().map(|(_, report)| report).collect();
        let covers_all = !self.plan.is_partial && cases.len() == self.plan.cases.len();
        self.passes.close(&self.setup, &cases, covers_all);
        let report = SolutionReport::judged(self.plan, self.entry, cases);
        self.shared.note(self.entry, report.verdict);
        let (warnings, source) = (self.warnings, self.source);
        _ = self.sender.send((self.place_in_queue, SolutionReport { warnings, source, ..report }));
    }
}
