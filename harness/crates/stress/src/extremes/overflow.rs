//! The build that looks for overflow, and the overflows that an answer shows to be harmless.

use gavel_build::Location;
use gavel_build::plan::{Concurrency, Job, Plan, Profile, Program, Setup};
use gavel_judge::engine::Engine;
use gavel_workspace::Verdict;
use gavel_workspace::cases::Case;

/// So many of the problem's own cases may show that an overflow is harmless.
const OWN_CASES: usize = 20;
const OWN_CASE_BYTES: u64 = 1 << 20;

/// `None` for a solution in another language.
pub fn checked_build(engine: &Engine, plan: &Plan) -> Option<Program> {
    let source = Some(&plan.entries[0].source).filter(|source| source.is_rust())?;
    engine.build(plan, source, Profile::OVERFLOW).ok().map(|built| built.program)
}

/// The problem's own cases that overflow and still pass, each with the place.
pub fn harmless_overflows(
    engine: &Engine,
    plan: &Plan,
    setup: &Setup,
    checked: &Program,
    cases: &[Case],
) -> Vec<(String, Location)> {
    let harmless = |case: &Case| {
        let overflow = engine.overflow_on(plan, checked, case)?;
        let judged = engine.judge(Job { setup, case }, Concurrency::Alone)?;
        (judged.grade.verdict == Verdict::Accepted).then(|| (case.name.clone(), overflow.location))
    };
    let small = cases.iter().filter(|case| case.input.size() <= OWN_CASE_BYTES).take(OWN_CASES);
    small.filter_map(harmless).collect()
}

pub fn harmless_overflow_warning((case, place): &(String, Location)) -> String {
    let Location { file, line, message, .. } = place;
    format!(
        "{file}:{line} overflows on `{case}` ({message}), and the output is right all the same; make sure that you mean it to wrap around"
    )
}
