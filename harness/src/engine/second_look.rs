//! Runs a failed case again, on a build that has overflow checks and line tables, and that notes
//! how far the input had been read at each write.

use super::Engine;
use crate::build;
use crate::execute::{self, Wiring};
use crate::files;
use crate::grade::findings::{SecondRun, findings};
use crate::grade::trace::Trace;
use crate::plan::{Job, Plan, Profile, Source};
use crate::report::{self, CaseReport, Section, View};
use crate::units::MIB;
use crate::verdict::Verdict;
use std::fs;
use std::time::Duration;

/// The checks and the log slow a solution down.
const SLOWDOWN: u32 = 3;
/// A solution that broke a limit is watched only for an early overflow.
const GLANCE: Duration = Duration::from_millis(500);
/// Printing a backtrace takes memory.
const BACKTRACE_BYTES: u64 = 256 * MIB;

impl Engine<'_> {
    /// `None` if it could not look. Nothing that goes wrong here is worth the user's attention.
    pub fn second_look(
        &self,
        plan: &Plan,
        source: &Source,
        failure: &CaseReport,
        view: View,
    ) -> Option<Vec<Section>> {
        let case = plan.cases.iter().find(|case| case.name == failure.name)?;
        if !source.is_rust() || !Verdict::CASE_FAILURES.contains(&failure.verdict) {
            return None;
        }
        let build = |source: &Source| self.build(plan, source, Profile::SECOND_LOOK).ok();
        let traced = can_trace(plan, source).then(|| build(&Source::Traced)).flatten();
        let mut setup = self.set_up(plan, traced.or_else(|| build(source))?.program).ok()?;
        let (desk, settings) = (self.desks.take().ok()?, &mut setup.settings);
        let finished = matches!(failure.verdict, Verdict::WrongAnswer | Verdict::RuntimeError);
        settings.stop_after(if finished { settings.time_limit.0 * SLOWDOWN } else { GLANCE });
        settings.stops.memory_bytes += BACKTRACE_BYTES;
        let log = desk.path("trace");
        settings.env.push(("GAVEL_TRACE".into(), log.to_str()?.into()));
        settings.env.push(("RUST_BACKTRACE".into(), "1".into()));
        let record =
            execute::attempt(Job { setup: &setup, case }, Wiring::Plain, &desk, &self.cancel)
                .ok()?;

        let (input, stderr) = (case.input.read().ok()?, record.solution.stderr.text());
        let second = SecondRun {
            input: &input,
            output: record.output.as_deref().unwrap_or_default(),
            ending: &record.solution.ending,
            stderr: &stderr,
            trace: fs::read(log).ok().filter(|_| finished).map(|log| Trace::parse(&log)),
        };
        let root = &self.workspace.root;
        let read = self.builder.files_read();
        let own: Vec<_> = read.iter().map(|path| files::normalize(&root.join(path))).collect();
        let is_own = |file: &str| {
            let path = files::normalize(&root.join(file));
            own.contains(&path) && !path.starts_with(root.join("crates/contest"))
        };
        Some(report::second_look(&findings(failure.first_run, second, is_own), &input, view))
    }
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
