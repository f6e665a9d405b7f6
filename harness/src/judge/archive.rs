//! Builds and judges many problems, in parallel across problems and cases alike.

use super::{CaseReport, Judge, ProblemReport, Solitude, Verdict, cache, limits};
use crate::build::{self, Artifacts, Profile};
use crate::cancel::Cancel;
use crate::report::evidence;
use crate::workspace::cases::{Case, Suite};
use crate::workspace::{Problem, Role, Workspace};
use crate::{files, ui};
use anyhow::{Result, bail, ensure};
use glob::Pattern;
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{fs, thread};

const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);

pub struct Options {
    pub profile: Profile,
    pub filters: Vec<Pattern>,
    pub fail_fast: bool,
    pub use_cache: bool,
}

pub enum Event<'a> {
    Progress {
        done: usize,
        total: usize,
    },
    /// These arrive in the order of the problems.
    Finished(&'a ProblemReport),
}

/// What the workers of one run share.
pub struct Session<'a> {
    workspace: &'a Workspace,
    options: &'a Options,
    solitude: Solitude,
    cancel: Cancel,
    done: AtomicUsize,
}

pub fn judge_all(
    workspace: &Workspace,
    problems: &[Problem],
    options: &Options,
    cancel: &Cancel,
    mut notify: impl FnMut(Event),
) -> Result<Vec<ProblemReport>> {
    let (artifacts, suites) = thread::scope(|scope| {
        let load = |problem: &Problem| problem.buildable().and_then(|_| Suite::load(&problem.name));
        let loading = scope.spawn(move || problems.par_iter().map(load).collect::<Vec<_>>());
        let roles = [Role::Checker, Role::Interactor];
        (build::build(workspace, problems, &roles, options.profile, cancel), loading.join())
    });
    let (artifacts, suites) =
        (artifacts?, suites.unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
    check_filters(&options.filters, &suites)?;
    let total = suites.iter().flatten().map(|suite| options.selected(suite).len()).sum();
    let (session, scratch) =
        (Session::new(workspace, options, total, cancel), files::scratch_dir()?);
    let (sender, finished) = mpsc::channel();
    let mut reports = Vec::new();
    thread::scope(|scope| {
        scope.spawn(|| {
            let work = problems.par_iter().zip(suites).enumerate().with_max_len(1);
            work.for_each_with(sender, |sender, (index, (problem, suite))| {
                let report = session.judge_problem(problem, suite, &artifacts, scratch.path());
                session.note(report.verdict);
                _ = sender.send((index, report));
            });
        });
        let mut early = BTreeMap::new();
        loop {
            match finished.recv_timeout(PROGRESS_INTERVAL) {
                Ok((index, report)) => drop(early.insert(index, report)),
                Err(RecvTimeoutError::Timeout) => {
                    notify(Event::Progress { done: session.done.load(Ordering::Relaxed), total });
                }
                Err(RecvTimeoutError::Disconnected) => break,
            }
            while let Some(report) = early.remove(&reports.len()) {
                notify(Event::Finished(&report));
                reports.push(report);
            }
        }
    });
    Ok(reports)
}

fn matches(filter: &Pattern, case: &Case) -> bool {
    filter.matches(&case.name) || filter.as_str() == case.name
}

fn check_filters(filters: &[Pattern], suites: &[Result<Suite>]) -> Result<()> {
    let cases = || suites.iter().flatten().flat_map(|suite| &suite.cases);
    // A problem that cannot be read reports that, which says more.
    let unmatched = filters.iter().find(|filter| !cases().any(|case| matches(filter, case)));
    let Some(filter) = unmatched.filter(|_| suites.iter().all(Result::is_ok)) else {
        return Ok(());
    };
    match crate::text::nearest(filter.as_str(), cases().map(|case| case.name.as_str())) {
        Some(nearest) => bail!("no case matches `{filter}`; did you mean `{nearest}`?"),
        None => {
            bail!("no case matches `{filter}`; a pattern such as 'sample*' must match a whole name")
        }
    }
}

impl Options {
    fn selected<'a>(&self, suite: &'a Suite) -> Vec<&'a Case> {
        let wanted = |case: &&Case| {
            self.filters.is_empty() || self.filters.iter().any(|it| matches(it, case))
        };
        suite.cases.iter().filter(wanted).collect()
    }
}

impl<'a> Session<'a> {
    pub fn new(
        workspace: &'a Workspace,
        options: &'a Options,
        cases: usize,
        cancel: &Cancel,
    ) -> Self {
        let solitude = Solitude::new(cases > 1 && rayon::current_num_threads() > 1);
        Self { workspace, options, solitude, cancel: cancel.child(), done: AtomicUsize::new(0) }
    }

    fn note(&self, verdict: Verdict) {
        if self.options.fail_fast && verdict.is_failure() {
            self.cancel.set();
        }
    }

    fn judge_problem(
        &self,
        problem: &Problem,
        suite: Result<Suite>,
        artifacts: &Artifacts,
        scratch: &Path,
    ) -> ProblemReport {
        let name = &problem.name;
        let report = suite.and_then(|suite| match artifacts.solution(problem) {
            Err(messages) => Ok(ProblemReport::unjudged(name, Verdict::CompileError, messages)),
            Ok(solution) => match Judge::new(
                self.workspace,
                problem,
                &suite,
                (solution, artifacts),
                scratch,
                &self.cancel,
            ) {
                Err(_) if self.cancel.is_set() => {
                    Ok(ProblemReport::judged(name, Vec::new(), suite.cases.len().max(1)))
                }
                judge => self.judge_suite(name, &judge?, &suite),
            },
        });
        report.unwrap_or_else(|error| {
            ProblemReport::unjudged(name, Verdict::Error, format!("{error:#}"))
        })
    }

    pub fn judge_suite(&self, name: &str, judge: &Judge, suite: &Suite) -> Result<ProblemReport> {
        let add_case = || format!("`{} add-case {name}`", ui::program());
        ensure!(
            !suite.cases.is_empty(),
            "nothing to check: cases/{name} has no cases; add one with {}, or as NAME.in and NAME.out there",
            add_case()
        );
        let selected = self.options.selected(suite);
        ensure!(!selected.is_empty(), "none of its cases matches --case");
        let cases =
            self.judge_cases(name, judge, &selected, selected.len() == suite.cases.len())?;
        let skipped = selected.len() - cases.len();
        let mut report = ProblemReport::judged(name, cases, skipped);
        if report.verdict == Verdict::Unchecked
            && !suite.cases.iter().any(|case| judge.can_check(case))
        {
            report.verdict = Verdict::Error;
            report.message = Some(format!(
                "nothing to check: no case in cases/{name} has an answer; put a NAME.out beside a NAME.in, or use {}",
                add_case()
            ));
        }
        Ok(report)
    }

    fn judge_cases(
        &self,
        name: &str,
        judge: &Judge,
        cases: &[&Case],
        all: bool,
    ) -> Result<Vec<CaseReport>> {
        let path = self.workspace.state.join("passes").join(self.options.profile.name()).join(name);
        let kept_outputs = self.workspace.kept_outputs(name);
        _ = fs::remove_dir_all(&kept_outputs);
        let digest = self.options.use_cache.then(|| cache::judge_digest(judge)).transpose()?;
        let mut passes = if digest.is_some() { cache::load(&path) } else { cache::Passes::new() };
        let judge_case = |case: &&Case| {
            let key = || cache::key(digest?, case).ok();
            let before = key();
            let mut report = match before.and_then(|key| passes.get(&key)) {
                Some(&usage) => CaseReport {
                    cached: true,
                    ..CaseReport::new(&case.name, Verdict::Accepted, usage, None)
                },
                None => {
                    let outcome = judge.judge(case, &self.solitude, &self.cancel)?;
                    self.note(outcome.verdict);
                    evidence::report(case, outcome, &judge.config, &kept_outputs)
                }
            };
            if !report.verdict.is_failure() {
                report.hints.extend(limits::close_call(report.usage, &judge.config));
            }
            self.done.fetch_add(1, Ordering::Relaxed);
            // A file that changed during the run may not be the one that passed.
            let passed = report.verdict == Verdict::Accepted && (report.cached || key() == before);
            Some((before.map(|key| (key, passed)), report))
        };
        let (keys, reports): (Vec<_>, Vec<CaseReport>) =
            cases.par_iter().with_max_len(1).filter_map(judge_case).unzip();
        if digest.is_none() {
            // A remembered pass must not hide what a fresh run has just shown.
            if reports.iter().any(|report| report.verdict.is_failure()) {
                cache::forget(&path);
            }
        } else if reports.iter().any(|report| !report.cached)
            && cache::judge_digest(judge).ok() == digest
        {
            if all && reports.len() == cases.len() {
                passes.clear();
            }
            let results = || {
                keys.iter().zip(&reports).filter_map(|(key, report)| Some(((*key)?, report.usage)))
            };
            passes.extend(
                results().filter(|((_, passed), _)| *passed).map(|((key, _), usage)| (key, usage)),
            );
            // Two cases may have one content, and a flaky solution may pass only one of them.
            results()
                .filter(|((_, passed), _)| !passed)
                .for_each(|((key, _), _)| _ = passes.remove(&key));
            cache::save(&path, &passes);
        }
        Ok(reports)
    }
}
