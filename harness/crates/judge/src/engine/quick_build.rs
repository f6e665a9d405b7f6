//! After an edit, an incremental build is ready much sooner than the build that a judge makes, but
//! it can run slower. So its verdicts count only while every case takes no time worth measuring.
//! Otherwise all cases run again on the full build, and later edits go to that build directly.
//! Its stack frames differ too, so its passes are never remembered, and only `test` of one problem
//! uses it.

use super::Engine;
use super::batch::Batch;
use crate::grade::{Breach, Cause, Judged};
use crate::results::SolutionResult;
use gavel_build::Request;
use gavel_build::plan::{Entry, Plan, Settings, Source};
use gavel_os::{self as os, Usage, files};
use gavel_workspace::Verdict;
use std::fs;
use std::path::PathBuf;
use std::time::Duration;

/// A run on a quick build is void long before these times.
const CPU_STOP: Duration = Duration::from_millis(50);
const WALL_STOP: Duration = Duration::from_millis(300);

pub struct QuickBuild<'a> {
    engine: &'a Engine<'a>,
    plan: &'a Plan,
    /// This file exists while the problem is known to have a heavy case.
    heavy_mark: PathBuf,
}

impl<'a> QuickBuild<'a> {
    /// `None` for a solution that always gets the full build.
    pub fn of(engine: &'a Engine<'a>, plan: &'a Plan, entry: &Entry) -> Option<Self> {
        let applies = matches!(entry.source, Source::Main) && plan.settings.goal.is_none();
        let heavy_mark = engine.workspace.state.heavy_case_mark(&plan.problem.name);
        applies.then_some(Self { engine, plan, heavy_mark })
    }

    pub fn is_worth_trying(&self, batch: &Batch) -> bool {
        let problem = &self.plan.problem;
        let full = Request { problem, settings: &self.plan.settings, profile: batch.profile };
        batch.is_being_edited
            && !self.heavy_mark.exists()
            && !self.engine.builder.is_main_current(full)
    }

    /// `report` is that of the full build.
    pub fn learn_from(&self, report: &SolutionResult) {
        let settings = &self.plan.settings;
        // One endless loop says nothing about the next version of the solution.
        let ended_normally = [Verdict::Accepted, Verdict::WrongAnswer, Verdict::Unchecked];
        let mut finished =
            report.cases.iter().filter(|case| ended_normally.contains(&case.verdict));
        if finished.any(|case| !is_light(case.usage, settings)) {
            if !self.heavy_mark.exists() {
                _ = files::replace(&self.heavy_mark, b"");
            }
        } else if report.verdict == Verdict::Accepted && !self.plan.is_partial {
            _ = fs::remove_file(&self.heavy_mark);
        }
    }
}

pub fn stop_early(settings: &mut Settings) {
    settings.stops.cpu = settings.stops.cpu.min(CPU_STOP);
    settings.stops.wall = settings.stops.wall.min(WALL_STOP);
}

/// Whether the full build would give the same verdict, in about the same time.
pub fn is_conclusive(judged: &Judged, settings: &Settings) -> bool {
    let broke_a_limit =
        matches!(&judged.grade.cause, Cause::Breach(breach) if *breach != Breach::Crash);
    let was_stopped_early = matches!(judged.stopped(), Some(os::Stop::Cpu | os::Stop::Idle));
    is_light(judged.usage, settings) && !broke_a_limit && !was_stopped_early
}

/// Stack frames differ between builds, so a run must also stay far below the memory limits.
pub fn is_light(usage: Usage, settings: &Settings) -> bool {
    let room = settings.memory_limit.0.min(settings.stops.stack_bytes);
    usage.cpu <= os::NEGLIGIBLE_CPU_TIME && usage.peak_bytes <= room / 4
}
