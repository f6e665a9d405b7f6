//! Takes jobs through the five steps. Every command judges by way of [`Engine::judge`].

mod batch;
mod evidence;
mod passes;
mod queue;
mod quick_build;
mod second_look;
#[cfg(test)]
mod tests;
mod trial;

pub use crate::grade::findings::FailingTest;
pub use batch::Batch;
pub use queue::Event;
pub use second_look::{CheckedRun, Overflow};

use crate::execute::{self, Wiring, WorkDir, WorkDirs};
use crate::grade::limits::{Circumstances, deserves_second_run};
use crate::grade::{self, Answer, Breach, Cause, Grade, Judged, Step};
use anyhow::{Context, Result};
use gavel_build::plan::{Concurrency, Job, Jury, Plan, Profile, Program, Setup, Source};
use gavel_build::{BuildError, Builder, Built, Request};
use gavel_os::{self as os, Cancel, Usage, files};
use gavel_text::units::Time;
use gavel_workspace::cases::{Case, Data};
use gavel_workspace::config::Protocol;
use gavel_workspace::{Verdict, Workspace};
use parking_lot::{Mutex, RwLock};
use std::collections::HashSet;
use std::ffi::OsString;
use std::fs::TryLockError;
use std::time::Duration;

/// A dialogue that ran out of time is replayed only for this long.
const REPLAY_TIME: Duration = Duration::from_millis(300);

pub struct Engine<'a> {
    pub workspace: &'a Workspace,
    pub builder: Builder<'a>,
    pub work_dirs: WorkDirs,
    pub cancel: Cancel,
    /// Shared by all work, and taken whole by a case that must run alone.
    machine: RwLock<()>,
    /// The solutions that have been started before.
    started: CommandSet,
    /// The solutions that were stopped at the time limit, and broke it again alone.
    slow: CommandSet,
    /// Tells work in the background to give way.
    _at_work: Option<files::Lock>,
}

type CommandSet = Mutex<HashSet<Vec<OsString>>>;

/// Whether a command is building or judging for a user who waits.
pub fn is_any_at_work(workspace: &Workspace) -> bool {
    let file = files::lock_file(&workspace.state.at_work_lock());
    file.is_ok_and(|file| {
        file.try_lock().and_then(|()| file.unlock().map_err(TryLockError::Error)).is_err()
    })
}

impl<'a> Engine<'a> {
    /// `progress` is told what is being built.
    pub fn new(workspace: &'a Workspace, cancel: &Cancel, progress: fn(&str)) -> Result<Self> {
        let at_work = files::lock_shared(&workspace.state.at_work_lock(), cancel)?;
        Self::with(workspace, cancel, progress, Some(at_work))
    }

    pub fn in_background(workspace: &'a Workspace, cancel: &Cancel) -> Result<Self> {
        Self::with(workspace, cancel, |_| {}, None)
    }

    fn with(
        workspace: &'a Workspace,
        cancel: &Cancel,
        progress: fn(&str),
        at_work: Option<files::Lock>,
    ) -> Result<Self> {
        let cancel = cancel.child();
        Ok(Self {
            _at_work: at_work,
            workspace,
            builder: Builder::new(workspace, &cancel, progress)?,
            work_dirs: WorkDirs::new()?,
            cancel,
            machine: RwLock::default(),
            started: CommandSet::default(),
            slow: CommandSet::default(),
        })
    }

    pub fn build(
        &self,
        plan: &Plan,
        source: &Source,
        profile: Profile,
    ) -> Result<Built, BuildError> {
        let _shared = self.machine.read();
        self.builder
            .build(source, Request { problem: &plan.problem, settings: &plan.settings, profile })
    }

    /// A juror that wraps around could accept anything, so it always has the checks.
    pub fn build_jury(&self, plan: &Plan) -> Result<Jury<Program>> {
        let name = &plan.problem.name;
        plan.jury.try_map(|juror| {
            let role = juror.terms.role;
            let built =
                self.build(plan, &juror.program, Profile::CHECKED).map(|built| built.program);
            match juror.terms.is_kit {
                true => built
                    .map_err(|error| error.of_helper(&format!("crates/{name}/{}", role.source()))),
                false => built
                    .map_err(|error| error.of_helper("it"))
                    .with_context(|| format!("the {} in cases/{name}/problem.toml", role.name())),
            }
        })
    }

    /// Runs the case a second time, alone, if load may have decided it. `None` if cancelled.
    pub fn judge(&self, job: Job, concurrency: Concurrency) -> Option<Judged> {
        let command = &job.setup.solution.command;
        let may_be_scanned = os::SCANS_NEW_PROGRAMS && !self.started.lock().contains(command);
        let shared = self.machine.read();
        let judged = self.judge_once(job, Wiring::Plain)?;
        drop(shared);
        if may_be_scanned {
            self.started.lock().insert(command.clone());
        }
        let Cause::Breach(breach) = &judged.grade.cause else { return Some(judged) };
        let is_doubtful = || {
            let during = Circumstances {
                others_ran: concurrency == Concurrency::WithOthers,
                may_be_scanned,
                is_known_to_be_slow: self.slow.lock().contains(command),
            };
            deserves_second_run(breach, judged.stopped(), during)
        };
        if !is_doubtful() {
            return Some(judged);
        }
        let _alone = self.machine.write();
        // Another case may have settled it during the wait.
        if !is_doubtful() {
            return Some(judged);
        }
        let second = self.judge_once(job, Wiring::Plain)?;
        if second.grade.cause == Cause::Breach(Breach::Cpu) && judged.stopped().is_some() {
            self.slow.lock().insert(command.clone());
        }
        Some(second)
    }

    /// Listening in would slow a dialogue down and change where it blocks, so it is recorded in a
    /// run of its own. A run that ends otherwise is no record of the first.
    pub fn add_transcript(&self, job: Job, judged: &mut Judged) {
        let Some(dialogue) = judged.record.as_mut().and_then(|it| it.dialogue.as_mut()) else {
            return;
        };
        let mut setup = job.setup.clone();
        let Some(interactor) =
            setup.jury.interactor.as_mut().filter(|it| it.terms.protocol != Protocol::Ahc)
        else {
            return;
        };
        let ran_out_of_time = judged.grade.verdict == Verdict::TimeLimit
            || dialogue.interactor.run.stopped == Some(os::Stop::Idle)
            || dialogue.interactor.run.stopped == Some(os::Stop::Cpu);
        if ran_out_of_time {
            interactor.terms.time = Time(REPLAY_TIME);
            setup.settings.stop_after(REPLAY_TIME);
        }
        let _shared = self.machine.read();
        let replay = self.judge_once(Job { setup: &setup, ..job }, Wiring::Recorded);
        let alike =
            |replay: &Judged| ran_out_of_time || replay.grade.verdict == judged.grade.verdict;
        dialogue.transcript = replay.filter(alike).and_then(|it| it.record?.dialogue?.transcript);
    }

    fn judge_once(&self, job: Job, wiring: Wiring) -> Option<Judged> {
        let judged = self
            .cancel
            .check()
            .and_then(|()| self.judge_passes(job, wiring, &self.work_dirs.take()?));
        match judged {
            Ok(judged) => Some(judged),
            Err(_) if self.cancel.is_set() => None,
            Err(error) => Some(Judged {
                grade: Grade::new(Verdict::Error, Cause::Trouble(format!("{error:#}"))),
                usage: Usage::default(),
                pass: 1,
                record: None,
                answer: None,
            }),
        }
    }

    fn judge_passes(&self, job: Job, wiring: Wiring, work_dir: &WorkDir) -> Result<Judged> {
        let setup = job.setup;
        let cancel = &self.cancel;
        let mut usage = Usage::default();
        let mut pass = 1;
        let mut later_case = None;
        loop {
            let job = Job { setup, case: later_case.as_ref().unwrap_or(job.case) };
            let mut record = execute::attempt(job, wiring, work_dir, cancel)?;
            usage = usage.max(record.solution.usage);
            let compared = job.case.answer.as_ref().filter(|_| setup.jury.is_empty());
            let text =
                compared.map(|answer| answer.read().map(|text| text.into_owned())).transpose()?;
            let others = job.case.other_answers.iter().filter(|_| compared.is_some());
            let others = others.map(Data::read).collect::<Result<Vec<_>>>()?;
            let answer = match (&text, &job.case.answer) {
                (Some(first), _) => Answer::Text { first, others: &others },
                (None, Some(_)) => Answer::Unread,
                (None, None) => Answer::Missing,
            };
            let next_input = loop {
                match grade::grade(setup, &record, answer, pass) {
                    Step::AskChecker => {
                        let checker = setup.jury.checker.as_ref().context("there is no checker")?;
                        let output = record.output.as_deref().unwrap_or_default();
                        record.checker =
                            Some(execute::check(checker, job, output, work_dir, cancel)?);
                    }
                    Step::NextPass(input) => break input,
                    Step::Done(grade) => {
                        return Ok(Judged {
                            grade,
                            usage,
                            pass,
                            record: Some(record),
                            answer: text,
                        });
                    }
                }
            };
            work_dir.clear_solution_dir()?;
            later_case = Some(Case { input: Data::Bytes(next_input), ..job.case.clone() });
            pass += 1;
        }
    }

    /// A solution with the problem's jury and settings.
    pub fn set_up(&self, plan: &Plan, solution: Program) -> Result<Setup> {
        Ok(Setup { solution, jury: self.build_jury(plan)?, settings: plan.settings.clone() })
    }
}
