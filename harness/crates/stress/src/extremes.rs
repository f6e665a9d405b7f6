//! Runs a solution on the smallest inputs and the largest, and searches for slower ones. The judge's
//! build is timed, and a second build looks for overflows.

use super::oracles::{Limits, Overflows};
use super::search::{Failures, Order, Round, Wanted, search};
use super::sources::{ExtremeInputs, Listed};
use super::{Found, Summary, Testbed, described};
use anyhow::Result;
use gavel_build::plan::{Profile, Program};
use gavel_input::shared::extreme::RANDOM;
use gavel_workspace::cases::Case;
use std::time::Duration;

/// So many of the problem's own cases may show that an overflow is intended.
const OWN_CASES: usize = 20;
const OWN_CASE_BYTES: u64 = 1 << 20;

#[derive(Clone, Copy, Default)]
pub struct Persistence {
    pub seed: u64,
    /// How long to go on searching, if that is longer than usual.
    pub time: Option<Duration>,
}

pub struct Extremes {
    pub found: Found,
    pub summary: Summary,
    /// The largest input with random values.
    pub random_input: Option<Case>,
    /// The build with checks failed, as on a full disk, so another try may get further.
    pub has_met_trouble: bool,
}

/// `bed` has the build that a judge makes.
pub fn try_extremes(bed: &Testbed, persistence: Persistence) -> Result<Extremes> {
    let bed = &Testbed { helpers: bed.helpers.preferring_description(), ..bed.clone() };
    let (mut source, limits) = (ExtremeInputs::new(bed, persistence), Limits::new(bed));
    let (failures, checked) = std::thread::scope(|scope| {
        let checked = scope.spawn(|| checked_build(bed));
        let failures = search(bed, &mut source, &limits);
        (failures, checked.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    });
    let (mut failures, mut log) = (failures?, source.log);
    let mut inputs = std::mem::take(&mut log.listed);
    let random_input =
        inputs.iter().find(|it| it.0.name == format!("max-{RANDOM}")).map(|it| it.0.clone());
    inputs.extend(log.slowest_searched.take().map(|case| (case, false)));
    let mut summary = log.into_summary();
    summary.warnings.extend(limits.warnings());
    if bed.helpers.described_inputs().is_none() {
        summary.gaps.push(
            "without a whole description of the input, the bounds of its sizes are not known"
                .into(),
        );
    }
    let has_met_trouble = checked.is_err() && bed.plan.entries[0].source.is_rust();
    if failures.sure.is_none() {
        failures.extend(look_for_overflow(bed, checked, inputs, &mut summary.gaps)?);
    }
    summary.has_possible_failure = !failures.possible.is_empty();
    bed.engine.cancel.check()?;
    Ok(Extremes { found: bed.record(failures)?, summary, random_input, has_met_trouble })
}

/// For a problem that cannot make inputs. Also returns where an overflow may still hide.
pub fn look_for_overflow_in_cases(bed: &Testbed) -> Result<(Found, Vec<String>)> {
    let mut gaps = Vec::new();
    if !bed.plan.entries[0].source.is_rust() {
        return Ok((Found::default(), gaps));
    }
    let failures = look_for_overflow(bed, checked_build(bed), Vec::new(), &mut gaps)?;
    Ok((bed.record(failures)?, gaps))
}

/// The error says why there is none.
fn checked_build(bed: &Testbed) -> Result<Program, String> {
    let source = &bed.plan.entries[0].source;
    if !source.is_rust() {
        return Err("that takes a solution in Rust".into());
    }
    let built = bed.engine.build(bed.plan, source, Profile::OVERFLOW);
    let cause =
        |error: anyhow::Error| format!("{error:#}").lines().next().unwrap_or_default().to_owned();
    built.map(|it| it.program).map_err(|error| cause(error.of_helper("the build with checks")))
}

/// Each input comes with whether its output was accepted.
fn look_for_overflow(
    bed: &Testbed,
    checked: Result<Program, String>,
    mut inputs: Vec<(Case, bool)>,
    gaps: &mut Vec<String>,
) -> Result<Failures> {
    let oracle = match checked {
        Ok(checked) => Overflows::new(bed, checked),
        Err(cause) => {
            gaps.push(format!("overflows were not looked for: {cause}"));
            return Ok(Failures::default());
        }
    };
    let (generated, own): (Vec<_>, Vec<_>) =
        bed.suite.cases.iter().partition(|it| described::is_generated(it));
    let own = own.into_iter().filter(|case| case.input.size() <= OWN_CASE_BYTES).take(OWN_CASES);
    let has_jury = !bed.setup.jury.is_empty();
    inputs.splice(
        ..0,
        own.chain(generated).map(|case| (case.clone(), has_jury || case.answer.is_some())),
    );
    // Those that can show an overflow to be intended come first.
    let (judged, unjudged): (Vec<_>, Vec<_>) =
        inputs.into_iter().partition(|(_, is_judged)| *is_judged);
    let order = |(case, _)| Order::stored(case);
    let round = |cases: Vec<_>| Round {
        orders: cases.into_iter().map(order).collect(),
        wanted: Wanted::New,
        deadline: None,
    };
    let mut source =
        Listed::new("looking for overflows", [judged, unjudged].into_iter().map(round));
    let failures = search(bed, &mut source, &oracle)?;
    gaps.extend(oracle.gaps());
    Ok(failures)
}
