//! One round of judging, from the plans to the summary.

use super::outputs::KeptOutputs;
use super::planning;
use super::printer::Printer;
use super::scoring::Scoring;
use crate::cli::{Format, Judging, Test};
use crate::commands::{WRONG_CALL, connect, scored_pool};
use crate::guard::OutputPath;
use crate::slow_version;
use anyhow::{Result, ensure};
use gavel_build::plan::Effort;
use gavel_build::plan::{MAIN, Plan, Profile, Selection, Solutions};
use gavel_judge::engine::{Batch, Engine, Event};
use gavel_judge::execute::Record;
use gavel_judge::report::human::{self, Layout};
use gavel_judge::report::{json, junit};
use gavel_judge::results::{CaseResult, ProblemResult, SolutionResult};
use gavel_os::{self as os, ui};
use gavel_stress::{described, failing_test};
use gavel_workspace::cases::{Case, Suite};
use gavel_workspace::status::{News, Stamp, Stamper};
use gavel_workspace::{Problem, Verdict, Workspace};
use rayon::prelude::*;
use std::thread;
use std::time::Instant;

/// Each costs a build, and the first failures are the ones that get read.
const SECOND_LOOKS: usize = 3;

#[derive(Clone, Copy, PartialEq)]
pub enum Screen {
    Scrolling,
    /// On a terminal, the whole report is drawn anew so that it fits.
    Fitted,
    /// Every case in full, as with `--verbose`. The caller prints it.
    Everything,
}

pub struct Round<'a> {
    pub judging: &'a Judging,
    /// `None` for the whole archive, whose report does not list each case.
    pub test: Option<&'a Test>,
    pub junit: Option<&'a OutputPath>,
    /// How many problems `--skip-unstarted` left out.
    pub unstarted: Option<usize>,
    pub screen: Screen,
}

/// The reports so far, in the order of the problems.
struct Progress<'a> {
    round: &'a Round<'a>,
    engine: &'a Engine<'a>,
    printer: Printer,
    problems: &'a [Problem],
    plans: &'a [Result<Plan>],
    reports: Vec<ProblemResult>,
    /// Of each problem, from before it was read.
    stamps: Vec<Stamp>,
}

pub struct Played {
    pub exit_code: u8,
    pub reports: Vec<ProblemResult>,
    pub layout: Layout,
}

impl Round<'_> {
    pub fn play(&self, engine: &Engine, problems: &[Problem]) -> Result<Played> {
        let started = Instant::now();
        if let ([problem], Some(_)) = (problems, self.test) {
            described::set_aside_misfits(engine.workspace, &problem.name)?;
        }
        let stamper = Stamper::default();
        let (stamps, plans) = thread::scope(|scope| {
            // rustc takes a moment to tell its version. The first build reports any error.
            scope.spawn(|| _ = engine.builder.toolchain());
            let stamps = problems.par_iter().map(|problem| stamper.stamp(&problem.name)).collect();
            (stamps, planning::plans(problems, &self.selection(engine.workspace)))
        });
        let mut plans = plans?;
        let params = self.test.map(|test| test.params.values()).unwrap_or_default();
        for plan in plans.iter_mut().flatten() {
            plan.settings.params.extend(params.clone());
        }
        let ready: Vec<&Plan> = plans.iter().flatten().collect();
        if let ([plan], Some(_)) = (ready.as_slice(), self.test) {
            planning::warn_of_misfit(&plan.problem, &plan.cases);
        }
        let scoring = Scoring::new(engine.workspace, &ready, self.test)?;
        let printer = Printer::new(self, problems);
        let mut progress = Progress {
            round: self,
            engine,
            printer,
            problems,
            plans: &plans,
            reports: Vec::new(),
            stamps,
        };
        let summary = |reports: &[ProblemResult]| {
            human::summary(
                reports,
                self.unstarted.unwrap_or(0),
                started.elapsed(),
                os::interrupted(),
            )
        };

        let kept = KeptOutputs::new(engine.workspace, problems, &ready, self.test)?;
        progress.judge(&ready, &scoring, &kept, &summary)?;
        progress.take_second_looks();
        ensure!(!is_outdated(engine), "a newer run replaces this one");

        let Progress { printer, mut reports, .. } = progress;
        let concluded =
            scoring.conclude(engine.workspace, &mut reports, kept.into_page_cases(), |text| {
                printer.remark(text)
            });
        printer.finish(&reports, &summary(&reports), engine.workspace);
        self.write_documents(&reports, concluded.as_ref().err())?;
        let exit_code = match concluded {
            Ok(()) => reports.iter().map(ProblemResult::exit_code).max().unwrap_or(0),
            Err(error) => {
                ui::error(error);
                WRONG_CALL
            }
        };
        Ok(Played { exit_code, reports, layout: printer.layout })
    }

    fn selection(&self, workspace: &Workspace) -> Selection {
        let solutions = match self.test {
            _ if self.judging.all_solutions => Solutions::All,
            Some(test) => Solutions::one(workspace, &test.solution),
            None => Solutions::Main,
        };
        Selection { solutions, cases: self.test.map(|it| it.cases.clone()).unwrap_or_default() }
    }

    fn profile(&self) -> Profile {
        if self.judging.checked { Profile::CHECKED } else { Profile::RELEASE }
    }

    fn takes_second_looks(&self) -> bool {
        !self.judging.no_second_look && !self.judging.all_solutions
    }

    fn write_documents(
        &self,
        reports: &[ProblemResult],
        error: Option<&anyhow::Error>,
    ) -> Result<()> {
        if let Some(path) = self.junit {
            path.write(&junit::document(reports)?)?;
        }
        if self.judging.format == Format::Json {
            let error = match error {
                _ if os::interrupted() => Some("interrupted".into()),
                error => error.map(|error| format!("{error:#}")),
            };
            ui::emit(&json::document(reports, self.unstarted, error.as_deref())?)?;
        }
        Ok(())
    }
}

impl Progress<'_> {
    fn judge(
        &mut self,
        ready: &[&Plan],
        scoring: &Scoring,
        kept: &KeptOutputs,
        summary: &dyn Fn(&[ProblemResult]) -> String,
    ) -> Result<()> {
        let Self { round, engine, .. } = *self;
        let judging = round.judging;
        let keep =
            |case: &Case, report: &CaseResult, record: &Record| kept.keep(case, report, record);
        let has_scores = ready.iter().any(|plan| plan.settings.goal.is_some());
        let scored_pool = has_scores.then(|| scored_pool(&judging.jobs)).transpose()?;
        let cluster = connect(&judging.cluster, engine)?;
        let batch = Batch {
            plans: ready,
            profile: round.profile(),
            is_being_edited: round.test.is_some() && self.problems.len() == 1,
            fail_fast: judging.fail_fast,
            use_cache: !judging.no_cache,
            view: self.printer.layout.view,
            keep_output: if kept.is_wanted() { Some(&keep) } else { None },
            scored_pool: scored_pool.as_ref(),
            cluster: cluster.as_ref(),
        };
        let mut countdown = ui::Countdown::default();
        self.add_unplanned();
        let mut judge_all = || {
            engine.judge_batch(&batch, |event| match event {
                Event::Progress { done, total } => countdown.show(done, total, "cases"),
                Event::Finished(solutions) => {
                    let mut report = self.gather(solutions);
                    scoring.add_shares(&mut report);
                    self.add(report);
                    self.add_unplanned();
                }
            });
            let wants_second_look = self.reports.iter().any(deserves_second_look);
            if wants_second_look && !is_outdated(engine) {
                self.printer.redraw(&self.reports, &summary(&self.reports));
            }
            wants_second_look
        };
        match ready {
            [plan] if batch.is_being_edited && round.takes_second_looks() && !batch.fail_fast => {
                engine.expecting_failure(plan, judge_all);
            }
            _ => _ = judge_all(),
        }
        Ok(())
    }

    fn next_problem(&self) -> &Problem {
        &self.problems[self.reports.len()]
    }

    fn gather(&self, mut solutions: Vec<SolutionResult>) -> ProblemResult {
        let lead = solutions.remove(0);
        let further = self.round.judging.all_solutions.then_some(solutions);
        ProblemResult { further, ..ProblemResult::of(&self.next_problem().name, lead) }
    }

    /// Reports on the problems that have no plan, up to the next one that has.
    fn add_unplanned(&mut self) {
        while let Some(Err(error)) = self.plans.get(self.reports.len()) {
            self.add(planning::unplanned(
                self.engine,
                self.next_problem(),
                &self.round.selection(self.engine.workspace),
                error,
            ));
            if self.round.judging.fail_fast {
                self.engine.cancel.set();
            }
        }
    }

    fn add(&mut self, mut report: ProblemResult) {
        report.is_unstarted = shows_as_unstarted(&report.lead, self.next_problem());
        planning::suggest_crate(&mut report);
        if let ([problem], Some(_)) = (self.problems, self.round.test)
            && self.is_whole_verdict(&report)
        {
            slow_version::keep_if_only_slow(
                self.engine.workspace,
                problem,
                &mut report.lead,
                self.stamps[0],
            );
        }
        if !is_outdated(self.engine) {
            self.printer.problem(&report);
        }
        if self.is_whole_verdict(&report) {
            self.engine.builder.note(
                &report.name,
                self.stamps[self.reports.len()],
                News::Judged(report.lead.verdict),
            );
        }
        self.reports.push(report);
    }

    /// Whether it is that of the main solution on all of its cases, built as a judge would.
    fn is_whole_verdict(&self, report: &ProblemResult) -> bool {
        let covers_all_cases =
            self.round.test.is_none_or(|test| test.cases.is_empty()) && !self.round.judging.checked;
        covers_all_cases && report.lead.name == MAIN && report.lead.verdict != Verdict::Skipped
    }

    fn take_second_looks(&mut self) {
        if !self.round.takes_second_looks()
            || self.engine.cancel.is_set_from_above()
            || os::interrupted()
        {
            return;
        }
        // `--fail-fast` may have set it.
        self.engine.cancel.clear();
        let failing = self
            .reports
            .iter_mut()
            .zip(self.plans)
            .filter(|(report, _)| deserves_second_look(report));
        for (report, plan) in failing.take(SECOND_LOOKS) {
            let failure = report.lead.cases.iter_mut().find(|case| case.verdict.is_failure());
            if let (Some(failure), Ok(plan)) = (failure, plan)
                && let Some(case) = plan.cases.iter().find(|case| case.name == failure.name)
            {
                ui::status("taking a second look");
                let is_worth_splitting =
                    matches!(failure.verdict, Verdict::WrongAnswer | Verdict::RuntimeError);
                let profile = self.round.profile().with_effort(Effort::Incremental);
                let test =
                    is_worth_splitting.then(|| failing_test(self.engine, plan, profile, case));
                self.engine.second_look(
                    plan,
                    case,
                    failure,
                    test.flatten(),
                    self.printer.layout.view,
                );
                self.printer.second_look(report);
            }
        }
    }
}

fn deserves_second_look(report: &ProblemResult) -> bool {
    !report.is_unstarted && report.lead.surprise().is_some()
}

/// Such a failure gets one short line. The message of an ERROR is about the cases, which matters
/// whether or not work has begun.
fn shows_as_unstarted(lead: &SolutionResult, problem: &Problem) -> bool {
    let lacks_cases = || Suite::load(&problem.name).is_ok_and(|suite| suite.cases.is_empty());
    let has_failed = lead.verdict.is_failure() && (lead.verdict != Verdict::Error || lacks_cases());
    has_failed && lead.name == MAIN && problem.is_unstarted()
}

/// Under `--watch`, an edit has made this round pointless.
fn is_outdated(engine: &Engine) -> bool {
    engine.cancel.is_set_from_above() && !os::interrupted()
}
