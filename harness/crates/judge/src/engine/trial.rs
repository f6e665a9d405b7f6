//! Builds one solution, and judges it on the cases of its problem.

use super::Engine;
use super::batch::Batch;
use super::passes::Passes;
use super::quick_build::{self, QuickBuild};
use crate::cluster::{Cluster, Detail, Solution};
use crate::grade::{Judged, outcome};
use crate::report;
use crate::results::{CaseResult, SolutionResult};
use gavel_build::plan::{Concurrency, Effort, Entry, Job, Jury, Plan, Program, Setup};
use gavel_build::{BuildError, Built};
use gavel_workspace::Verdict;
use parking_lot::Mutex;
use rayon::ScopeFifo;
use std::collections::BTreeMap;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::{fs, thread};

/// The solutions of a problem share its jury, which the first of them builds.
pub type SharedJury = OnceLock<Result<Jury<Program>, String>>;

/// What the trials of one batch share.
pub struct Context<'a> {
    pub engine: &'a Engine<'a>,
    pub batch: &'a Batch<'a>,
    pub concurrency: Concurrency,
    pub cases_done: AtomicUsize,
}

pub struct Trial<'a> {
    pub context: &'a Context<'a>,
    pub plan: &'a Plan,
    pub entry: &'a Entry,
    pub jury: &'a SharedJury,
}

/// The cases of a trial, run on one build.
struct Attempt<'a> {
    trial: &'a Trial<'a>,
    effort: Effort,
    setup: Setup,
    passes: Passes,
    /// A case was too heavy to be judged on a quick build.
    needs_full_build: AtomicBool,
}

impl Trial<'_> {
    pub fn run(&self) -> SolutionResult {
        let Context { engine, batch, cases_done, .. } = self.context;
        let report = match self.build_and_judge() {
            Ok(report) => report,
            Err(_) if engine.cancel.is_set() => {
                SolutionResult::judged(self.plan, self.entry, Vec::new())
            }
            Err(error) => {
                cases_done.fetch_add(self.plan.cases.len(), Ordering::Relaxed);
                SolutionResult::unbuilt(self.entry, error)
            }
        };
        if batch.fail_fast && report.standing == outcome::Standing::Unexpected {
            engine.cancel.set();
        }
        report
    }

    fn build_and_judge(&self) -> Result<SolutionResult, BuildError> {
        let Context { engine, batch, cases_done, .. } = self.context;
        let quick =
            QuickBuild::of(engine, self.plan, self.entry).filter(|_| batch.cluster.is_none());
        if quick.as_ref().is_some_and(|quick| quick.is_worth_trying(batch)) {
            let (report, needs_full_build) = self.attempt(Effort::Incremental)?;
            if !needs_full_build || engine.cancel.is_set() {
                return Ok(report);
            }
            cases_done.fetch_sub(report.cases.len(), Ordering::Relaxed);
        }
        let (report, _) = self.attempt(Effort::Full)?;
        if let Some(quick) = quick {
            quick.learn_from(&report);
        }
        Ok(report)
    }

    /// Also tells whether the report is void, because the solution needs its full build.
    fn attempt(&self, effort: Effort) -> Result<(SolutionResult, bool), BuildError> {
        let (built, mut setup) = self.build(effort)?;
        if effort != Effort::Full {
            quick_build::stop_early(&mut setup.settings);
        }
        // The user may go on editing during a long run, and then want to save it.
        let is_scored = self.plan.settings.goal.is_some();
        let source = if is_scored { built.source_text() } else { Vec::new() };
        let workspace = self.context.engine.workspace;
        _ = fs::remove_dir_all(workspace.state.outputs().join(self.plan.label(self.entry)));

        let passes = self.open_passes(&setup, effort);
        let attempt =
            Attempt { trial: self, effort, setup, passes, needs_full_build: false.into() };
        let mut finished = BTreeMap::new();
        let mut trouble = None;
        match self.context.batch.cluster {
            Some(cluster) => trouble = attempt.judge_on(cluster, &built, &mut finished).err(),
            None => finished = attempt.judge_all(),
        }
        let cases = Vec::from_iter(finished.into_values());
        let covers_all_cases = !self.plan.is_partial && cases.len() == self.plan.cases.len();
        attempt.passes.close(&attempt.setup, &cases, covers_all_cases);
        let report = match trouble {
            Some(error) => SolutionResult {
                skipped: self.plan.cases.len() - cases.len(),
                cases,
                ..SolutionResult::unbuilt(self.entry, error.into())
            },
            None => SolutionResult::judged(self.plan, self.entry, cases),
        };
        let report = SolutionResult { warnings: built.warnings, source, ..report };
        Ok((report, attempt.needs_full_build.into_inner()))
    }

    /// Builds the solution and the jury side by side.
    fn build(&self, effort: Effort) -> Result<(Built, Setup), BuildError> {
        let Context { engine, batch, .. } = self.context;
        let build_jury = || engine.build_jury(self.plan).map_err(|error| format!("{error:#}"));
        let jury = || self.jury.get_or_init(build_jury);
        let built = thread::scope(|scope| {
            if !self.plan.jury.is_empty() {
                scope.spawn(jury);
            }
            engine.build(self.plan, &self.entry.source, batch.profile.with_effort(effort))
        })?;
        let setup = Setup {
            solution: built.program.clone(),
            jury: jury().clone().map_err(BuildError::Trouble)?,
            settings: self.plan.settings.clone(),
        };
        Ok((built, setup))
    }

    fn open_passes(&self, setup: &Setup, effort: Effort) -> Passes {
        let Context { engine, batch, .. } = self.context;
        let dir = engine.workspace.state.passes();
        let path = dir.join(batch.profile.name()).join(self.plan.label(self.entry));
        // A remembered pass has no output, and a score depends on the run.
        let needs_a_run =
            batch.view.verbose || batch.keep_output.is_some() || self.plan.settings.goal.is_some();
        // A pass on one machine says nothing of the time on another.
        let is_like_any_other_run = batch.cluster.is_none() && effort == Effort::Full;
        let knows_all_inputs = self.plan.jury.jurors().all(|juror| !juror.has_files_elsewhere());
        match batch.use_cache && !needs_a_run && is_like_any_other_run && knows_all_inputs {
            true => Passes::open(path, setup),
            false => Passes::bypass(path),
        }
    }
}

impl Attempt<'_> {
    /// The cases that finished, by their places. They begin in their order, which `--fail-fast`
    /// relies on.
    fn judge_all(&self) -> BTreeMap<usize, CaseResult> {
        let finished = &Mutex::new(BTreeMap::new());
        let judge = &|at, case| {
            if let Some(report) = self.judge(Job { setup: &self.setup, case }) {
                finished.lock().insert(at, report);
            }
        };
        let start_all = |scope: &_| {
            for (at, case) in self.trial.plan.cases.iter().enumerate() {
                ScopeFifo::spawn_fifo(scope, move |_| judge(at, case));
            }
        };
        // In a parallel iterator a thread of the pool would wait too. It would take up a case of a
        // later problem meanwhile, and so hold back this report.
        let scored_pool = self.trial.context.batch.scored_pool;
        match scored_pool.filter(|_| self.setup.settings.goal.is_some()) {
            Some(pool) => pool.in_place_scope_fifo(start_all),
            None => rayon::in_place_scope_fifo(start_all),
        }
        std::mem::take(&mut finished.lock())
    }

    /// `reports` keeps the cases that finished, also if the cluster fails.
    fn judge_on(
        &self,
        cluster: &Cluster,
        built: &Built,
        reports: &mut BTreeMap<usize, CaseResult>,
    ) -> anyhow::Result<()> {
        let Trial { context: Context { engine, batch, .. }, plan, entry, .. } = *self.trial;
        let detail = match batch.keep_output {
            _ if batch.view.verbose => Detail::Everything,
            Some(_) => Detail::Outputs,
            None => Detail::Failures,
        };
        let solution = Solution { plan, entry, profile: batch.profile, built };
        let remote = cluster.offer(engine.workspace, &engine.builder, &solution, detail)?;
        let job = |at: usize| Job { setup: &self.setup, case: &plan.cases[at] };
        remote.start((0..plan.cases.len()).map(|at| (at, job(at))), Concurrency::WithOthers)?;
        while reports.len() < plan.cases.len() {
            let (at, judged) = match remote.next(&engine.cancel) {
                Err(_) if engine.cancel.is_set() => break,
                finished => finished?,
            };
            reports.insert(at, self.count(self.report(job(at), &judged)));
        }
        Ok(())
    }

    fn judge(&self, job: Job) -> Option<CaseResult> {
        let key = self.passes.key(job);
        let report = match key.and_then(|key| self.passes.recall(key)) {
            Some(usage) => report::remembered(job, usage),
            None => self.report(job, &self.with_transcript(job, self.run(job)?)),
        };
        // A file that changed during the run may not be the one that passed.
        if let Some(key) = key
            && report.verdict == Verdict::Accepted
            && (report.cached || self.passes.key(job) == Some(key))
        {
            self.passes.confirm(key, report.usage);
        }
        Some(self.count(report))
    }

    fn count(&self, report: CaseResult) -> CaseResult {
        let Context { engine, batch, cases_done, .. } = self.trial.context;
        if batch.fail_fast && outcome::stops_the_run(self.trial.entry, &report.name, report.verdict)
        {
            engine.cancel.set();
        }
        cases_done.fetch_add(1, Ordering::Relaxed);
        report
    }

    fn run(&self, job: Job) -> Option<Judged> {
        let Context { engine, concurrency, .. } = self.trial.context;
        if self.effort == Effort::Full {
            return engine.judge(job, *concurrency);
        }
        if self.needs_full_build.load(Ordering::Relaxed) {
            return None;
        }
        // The full build gives the second run that a doubtful case gets.
        let judged = engine.judge(job, Concurrency::Alone)?;
        if quick_build::is_conclusive(&judged, &job.setup.settings) {
            return Some(judged);
        }
        self.needs_full_build.store(true, Ordering::Relaxed);
        None
    }

    fn with_transcript(&self, job: Job, mut judged: Judged) -> Judged {
        let Trial { context: Context { engine, batch, .. }, entry, .. } = self.trial;
        let is_surprise =
            entry.expectation.broken_by(&job.case.name, judged.grade.verdict).is_some();
        if batch.view.verbose || is_surprise {
            engine.add_transcript(job, &mut judged);
        }
        judged
    }

    fn report(&self, job: Job, judged: &Judged) -> CaseResult {
        let Trial { context: Context { engine, batch, .. }, plan, entry, .. } = self.trial;
        let report = engine.report_case(plan, entry, job, judged, batch.view);
        if let Some((keep, record)) = batch.keep_output.zip(judged.record.as_ref())
            && let Err(error) = keep(job.case, &report, record)
        {
            return CaseResult::trouble(&job.case.name, format!("{error:#}"));
        }
        report
    }
}
