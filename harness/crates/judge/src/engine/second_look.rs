//! Runs a failed case again, on a build that has overflow checks and line tables, and that notes
//! how far the input had been read at each write.

use super::{Engine, quick_build};
use crate::execute::{self, Run, Wiring};
use crate::grade::findings::{FailingTest, Finding, FirstRun, SecondRun, findings};
use crate::grade::trace::{Panic, Place, Trace};
use crate::report::{self, View};
use crate::results::{CaseResult, Section};
use anyhow::Result;
use gavel_build::plan::{Effort, Job, Plan, Profile, Program, Setup, Source};
use gavel_build::{self as build, Built, Location};
use gavel_os::{Ending, Stop, files};
use gavel_text::units::{MIB, about_time};
use gavel_workspace::Verdict;
use gavel_workspace::cases::Case;
use std::path::PathBuf;
use std::time::Duration;
use std::{fs, thread};

/// The checks and the log slow a solution down.
const SLOWDOWN: u32 = 3;
/// A solution that broke a limit is watched only for an early overflow.
const GLANCE: Duration = Duration::from_millis(500);
/// Printing a backtrace takes memory.
const BACKTRACE_BYTES: u64 = 256 * MIB;

pub struct Overflow {
    /// With the message of the panic.
    pub location: Location,
    pub source_line: Option<String>,
}

/// How a run with overflow checks ended.
pub enum CheckedRun {
    Finished,
    Overflowed(Overflow),
    /// With what happened to it, in words.
    Unfinished(String),
}

impl Engine<'_> {
    /// A solution that has just failed is likely to fail again, so its second look is built while
    /// `judge` runs. `judge` returns whether a second look is wanted.
    pub fn expecting_failure(&self, plan: &Plan, judge: impl FnOnce() -> bool) {
        if fs::remove_file(self.workspace.state.failure_mark(&plan.problem.name)).is_err() {
            judge();
            return;
        }
        thread::scope(|scope| {
            scope.spawn(|| {
                // The verdict's own libraries must not wait for these.
                let quick = Profile::RELEASE.with_effort(Effort::Incremental);
                self.builder.build_libraries(plan.problem.buildable().ok()?, quick).ok()?;
                self.build_for_second_look(plan, &plan.entries[0].source, Effort::Unoptimised)
            });
            if !judge() {
                self.cancel.set();
            }
        });
    }

    pub fn build_for_second_look(
        &self,
        plan: &Plan,
        source: &Source,
        effort: Effort,
    ) -> Option<Built> {
        let profile = Profile::OVERFLOW.with_effort(effort);
        let build = |source: &Source| self.build(plan, source, profile).ok();
        let traced = if can_trace(plan, source) { build(&Source::Traced) } else { None };
        traced.or_else(|| build(source))
    }

    /// Adds what it finds to `failure`. `None` if it could not look. Nothing that goes wrong here is worth the user's attention.
    pub fn second_look(
        &self,
        plan: &Plan,
        case: &Case,
        failure: &mut CaseResult,
        test: Option<FailingTest>,
        view: View,
    ) -> Option<()> {
        let source = &plan.entries[0].source;
        let input = case.input.read().ok()?;
        let test = Vec::from_iter(test.map(Finding::FailingTest));
        failure.second_look = report::second_look(&test, &input, line_at, view);
        if !source.is_rust() || !Verdict::CASE_FAILURES.contains(&failure.verdict) {
            return None;
        }
        let finished = matches!(failure.verdict, Verdict::WrongAnswer | Verdict::RuntimeError);
        let is_light = finished && quick_build::is_light(failure.usage, &plan.settings);
        let effort = if is_light { Effort::Unoptimised } else { Effort::Incremental };
        if is_light {
            _ = files::replace(&self.workspace.state.failure_mark(&plan.problem.name), b"");
        }
        let built = self.build_for_second_look(plan, source, effort)?;
        let time = if finished { plan.settings.time_limit.0 * SLOWDOWN } else { GLANCE };
        let setup = self.set_up(plan, built.program).ok()?;
        let (mut found, _) =
            self.run_again(setup, case, time, finished.then_some(failure.first_run)).ok()?;
        let is_vaguer = |it: &Finding| {
            matches!(it, Finding::ReadBeforeWrongOutput(_) | Finding::ReadAtCrash(_))
        };
        found.retain(|finding| test.is_empty() || !is_vaguer(finding));
        failure.second_look.extend(report::second_look(&found, &input, line_at, view));
        let debug_output =
            finished.then(|| self.debug_output(plan, case, effort, failure.first_run)).flatten();
        failure.second_look.extend(debug_output.map(|text| {
            Section::tail("stderr with debug assertions, as under --checked", text.as_bytes(), view)
        }));
        for finding in &found {
            match (finding, failure.locations.first_mut()) {
                (Finding::Overflow { message, place }, _) => {
                    failure.locations.push(place.with_message(format!("overflow: {message}")));
                }
                // The panic may have been in a library, whose source is of no use to an editor.
                (Finding::Frames(frames), Some(panic)) if !self.is_own_source(&panic.file) => {
                    *panic = frames[0].place.with_message(panic.message.clone());
                }
                _ => {}
            }
        }
        Some(())
    }

    /// What the solution prints only under `cfg(debug_assertions)`. That is a run of its own, since
    /// such code may also read another input, or be too slow to reach an overflow.
    fn debug_output(
        &self,
        plan: &Plan,
        case: &Case,
        effort: Effort,
        first: FirstRun,
    ) -> Option<String> {
        let may_have_some = |path: &PathBuf| {
            let is_users = !path
                .components()
                .any(|it| ["contest", "kit"].iter().any(|ours| it.as_os_str() == *ours));
            is_users
                && files::has_extension(path, &["rs"])
                && files::read_text(path).is_ok_and(|it| it.contains("debug_assert"))
        };
        self.builder.files_read().iter().any(may_have_some).then_some(())?;
        let built =
            self.build(plan, &plan.entries[0].source, Profile::CHECKED.with_effort(effort)).ok()?;
        let mut setup = self.set_up(plan, built.program).ok()?;
        setup.settings.stop_after(plan.settings.time_limit.0);
        let job = Job { setup: &setup, case };
        let record =
            execute::attempt(job, Wiring::Plain, &self.work_dirs.take().ok()?, &self.cancel)
                .ok()?;
        let stderr = &record.solution.stderr;
        let is_overflow = Panic::first_overflow(&stderr.last_words()).is_some();
        let text = stderr.text();
        let text = text.split("\nthread '").next().filter(|_| is_overflow).unwrap_or(&text);
        (text.len() as u64 > first.stderr_bytes + 1).then(|| text.to_owned())
    }

    /// `checked` is the solution's build with [`Profile::OVERFLOW`].
    pub fn run_checked(&self, setup: &Setup, checked: &Program, case: &Case) -> Result<CheckedRun> {
        let time = setup.settings.time_limit.0 * SLOWDOWN;
        let _shared = self.machine.read();
        let (found, run) =
            self.run_again(Setup { solution: checked.clone(), ..setup.clone() }, case, time, None)?;
        let overflow = found.into_iter().find_map(|finding| {
            let Finding::Overflow { message, place } = finding else { return None };
            Some(Overflow { source_line: line_at(&place), location: place.with_message(message) })
        });
        Ok(match (overflow, run.stopped) {
            (Some(overflow), _) => CheckedRun::Overflowed(overflow),
            (None, None) if run.ending == Ending::SUCCESS => CheckedRun::Finished,
            (None, None) => CheckedRun::Unfinished(report::crash_cause(&run)),
            // The interactor had heard enough.
            (None, Some(Stop::Dismissed)) => CheckedRun::Finished,
            (None, Some(_)) => {
                CheckedRun::Unfinished(format!("was stopped after {}", about_time(run.usage.wall)))
            }
        })
    }

    /// Without a first run that finished, only an overflow can be found.
    fn run_again(
        &self,
        mut setup: Setup,
        case: &Case,
        time: Duration,
        first: Option<FirstRun>,
    ) -> Result<(Vec<Finding>, Run)> {
        let work_dir = self.work_dirs.take()?;
        let settings = &mut setup.settings;
        settings.stop_after(time);
        settings.stops.memory_bytes += BACKTRACE_BYTES;
        let log = work_dir.path("trace");
        settings.env.push(("GAVEL_TRACE".into(), log.to_string_lossy().into()));
        settings.env.push(("RUST_BACKTRACE".into(), "1".into()));
        let job = Job { setup: &setup, case };
        let record = execute::attempt(job, Wiring::Plain, &work_dir, &self.cancel)?;

        let input = case.input.read()?;
        let stderr = record.solution.stderr.text();
        let second = SecondRun {
            input: &input,
            output: record.output.as_deref().unwrap_or_default(),
            ending: &record.solution.ending,
            stderr: &stderr,
            trace: fs::read(log).ok().map(|log| Trace::parse(&log)),
        };
        let found = findings(first.unwrap_or_default(), second, |file| self.is_own_source(file));
        Ok((found, record.solution))
    }

    fn is_own_source(&self, file: &str) -> bool {
        let root = &self.workspace.root;
        let path = files::normalize(&root.join(file));
        let was_read =
            self.builder.files_read().iter().any(|read| files::normalize(&root.join(read)) == path);
        was_read && !path.starts_with(root.join("crates/contest"))
    }
}

fn line_at(place: &Place) -> Option<String> {
    let source = files::read_text(place.file.as_ref()).ok()?;
    source.lines().nth(place.line.checked_sub(1)?).map(String::from)
}

/// The traced build has a `main` of its own, which reads and writes the standard streams once.
fn can_trace(plan: &Plan, source: &Source) -> bool {
    let settings = &plan.settings;
    let is_plain =
        settings.input_file.is_none() && settings.output_file.is_none() && settings.passes == 1;
    matches!(source, Source::Main)
        && is_plain
        && plan.jury.interactor.is_none()
        && plan
            .problem
            .manifest
            .as_ref()
            .is_ok_and(|manifest| build::calls_only_solve(manifest, settings))
}
